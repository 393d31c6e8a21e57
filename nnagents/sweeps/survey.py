"""A look at every structure of a sweep before anything runs: does it work, what does it measure, what will it cost?"""

import contextlib
import logging
import operator
from functools import cached_property
from typing import Any

import numpy as np

from ..core.blueprint import Blueprint
from ..core.parameters import Settings
from ..core.spelling import option
from ..engines.compiled.backend import this_processor
from ..engines.interface import NotCompilable
from ..models import MODELS, BaseModel
from ..models.courses import measures_of
from ..models.extensions import is_built_in
from ..runs.activities import Activity
from ..runs.course import STAGE_COLUMNS, Course
from ..runs.stages import Lesion, Train
from ..runs.stopping import EACH_STAGE
from .design import AlikeRuns, Design
from .plan import Plan
from .running import model_of, quietly
from .side_by_side import SideBySide

log = logging.getLogger("nnagents")

LANES = 32
_CHUNK_SECONDS = 0.5
_SECONDS_A_LINK = {True: 4e-10, False: 6e-7}  # for one example, roughly: compiled or not
_SECONDS_A_MESA_STEP = 1e-4
_SECONDS_TO_RECORD_A_LINK = 1e-4  # which each chunk does anew


class Survey:
    """Raises if any run is bound to fail. A `chunk` of runs is sized for the costliest structure."""

    def __init__(self, design: Design, plan: Plan) -> None:
        self.design, self.plan = design, plan
        self.seconds, self.chunk = 0.0, 16_384
        self.reasons: list[str] = []  # why some will run on the agents
        self._is_ours = plan.model_class in MODELS.values()
        self._own = list(plan.model_class.MEASURES) if self._is_ours else self._collected_by(self._first_model)
        self._of_protocols: dict[str, None] = {}
        self._without_meaning = set(plan.model_class.MEASURES)
        self._compiling: dict[tuple[int, ...], bool] = {}
        for group in design.structures():
            self._take_in(group)
        self._require_known_attributes()
        if plan.every == EACH_STAGE and not self._of_protocols:
            raise ValueError(f"{option('every', EACH_STAGE)} needs a protocol, but these runs have none.")

    @property
    def known_measures(self) -> list[str]:
        """Those of the model and of its protocols, in the order of the columns."""
        first, last = [name for name in STAGE_COLUMNS if name in self._of_protocols], ["finished"]
        tests = [name for name in self._of_protocols if name not in last]
        return list(dict.fromkeys([*first, *self._own, *tests, *last * bool(first)]))

    @property
    def measures(self) -> list[str]:
        """Those that need a column."""
        return [name for name in self.known_measures if name not in self._without_meaning]

    @cached_property
    def _first_model(self) -> BaseModel:
        return model_of(self.plan, self.design.groups(np.arange(1))[0], 0)

    def _collected_by(self, model: BaseModel) -> list[str]:
        """A user's subclass may collect more than our models do."""
        collector = model.datacollector
        by_type = [name for reporters in collector.agenttype_reporters.values() for name in reporters]
        if left_out := [*collector.agent_reporters, *by_type, *collector.tables]:
            log.warning(
                f"A sweep's rows are of runs, not of agents, so they lack the agent reporters and tables "
                f"{', '.join(left_out)}. Give sweep reporters= that read the agents you need, or use mesa.batch_run."
            )
        ours = (model.TICK, "diverged", "random_seed", *self.design.names)
        return [name for name in collector.model_vars if name not in ours]

    def _require_known_attributes(self) -> None:
        """Those that stand for reporters."""
        for name, reporter in self.plan.reporters.items():
            try:
                if isinstance(reporter, operator.attrgetter):
                    reporter(self._first_model)
            except AttributeError as error:
                raise ValueError(f"The reporter {name!r} cannot be read: {error}.") from None

    def _take_in(self, group: AlikeRuns) -> None:
        plan, model_class = self.plan, self.plan.model_class
        undeclared = model_class.own_keywords() - model_class.declared({}).keys()
        settings = model_class.resolve({name: v for name, v in group.settings.items() if name not in undeclared})
        blueprint = model_class.blueprint_for(settings)
        course = model_of(plan, group, 0).runner.course if settings["protocol"] else self._own_course(group)
        activities = self._activities_of(course, settings) if course else [model_class.activity_for(settings)]
        for activity in activities:
            self._without_meaning &= activity.without_meaning
        code = [blueprint.rule, *blueprint.activations, *blueprint.own_classes]
        if (key := tuple(map(id, code))) not in self._compiling:
            self._compiling[key] = plan.engine != "agents" and self._compiles(group, blueprint)

        links, examples = blueprint.wiring.link_count, max(activity.step_length for activity in activities)
        steps = plan.last_step(course.protocol.steps if course else activities[0].last_step)
        tested = sum(len(task.training_sample.table) for task in course.tests.values()) if course else 0
        each = (links + 3) * (examples + tested) * max(steps, 1) * _SECONDS_A_LINK[self._compiling[key]]
        side_by_side = self._compiling[key] and self._is_ours
        if not side_by_side:
            each += steps * _SECONDS_A_MESA_STEP
        self.seconds += each * len(group.runs) * len(self.design.seeds)
        seconds = max(_CHUNK_SECONDS, 20 * links * _SECONDS_TO_RECORD_A_LINK * side_by_side)
        timely = max(seconds / each, LANES if side_by_side and each < 1 else 1)
        in_memory = 10 * links + max(activity.rows_in_memory for activity in activities)
        rows = 1 + (steps / plan.every if isinstance(plan.every, int) else 0)
        rows += min(steps, course.protocol.periods) if course and plan.every else 0
        self.chunk = max(1, int(min(self.chunk, timely, 4e6 / in_memory, 2e5 / rows)))

    def _own_course(self, group: AlikeRuns) -> Course | None:
        """A subclass's constructor may make a protocol. If it fails, its rows will say how."""
        with contextlib.suppress(Exception), quietly():
            return None if self._is_ours else model_of(self.plan, group, 0).runner.course
        return None

    def _activities_of(self, course: Course, settings: Settings) -> list[Activity]:
        self._of_protocols |= dict.fromkeys(measures_of(course))
        if course.has_large_tests:
            self._without_meaning.discard("sampled")
        last_edits = course.timeline.edits_after(course.timeline.last)
        if any(isinstance(edit, Lesion) for edit, _ in last_edits):
            raise ValueError(
                f"Protocol {course.protocol.name!r} takes no step after its last Lesion, so no row would show it. "
                "Put Rest(1) after it."
            )
        return [
            self.plan.model_class.activity_for(settings | course.settings[stage], course.tasks_of(stage))
            for stage in course.protocol.distinct_stages
            if isinstance(stage, Train)
        ]

    def _compiles(self, group: AlikeRuns, blueprint: Blueprint) -> bool:
        """Users' code is tried on one example, so that they hear of a problem before the wait."""
        code: list[Any] = [blueprint.rule, *blueprint.activations]
        parts = [part for part in code if part not in self.plan.model_class.FIXED.values()]
        try:
            this_processor()
            if not blueprint.own_classes and all(map(is_built_in, parts)):
                return True
            with quietly():
                model = model_of(self.plan, group, 0)
                if self._is_ours:
                    batch = SideBySide(model, group.seeds[:1], {})
                    batch.runner.train(batch.engine, batch.progress, 1)
                else:
                    model.engine = "compiled"
                    model.step_examples(1)
        except NotCompilable as reason:
            if self.plan.engine == "compiled":
                raise
            self.reasons.append(str(reason))
            return False
        except Exception:
            return False  # the rule itself fails, and its rows will say how
        return True
