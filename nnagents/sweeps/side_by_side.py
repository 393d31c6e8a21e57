"""A `Batch` of compiled runs that go through their steps side by side.

With a protocol they go stage by stage. A run that ends a stage early waits for the others. Those that then have the
same lesions and freezes share a recording, and take the next stage together.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, NoReturn

import mesa
import numpy as np

from ..core.chance import AGENT_STREAM, stream_keys
from ..core.switches import Switches, set_switches, switches_of
from ..core.usercode import is_ours
from ..engines.compiled import ManyRuns
from ..engines.interface import NotCompilable
from ..models import BaseModel
from ..runs.activities import Measures
from ..runs.runner import Progress, Runner
from ..runs.stages import Edit
from ..runs.stopping import DIVERGED, Report

UNEXPLAINED = "unexplained"  # the status of a run that has to be made again by itself, to see how and when it fails


class Cohort(NamedTuple):
    """Some runs between two stages."""

    members: np.ndarray
    slots: np.ndarray
    progress: Progress
    switches: Switches

    def only(self, which: np.ndarray) -> "Cohort":
        """Some of them."""
        return Cohort(self.members[which], self.slots[which], self.progress.only(which), self.switches)


class SideBySide:
    """Runs that differ from a model only in their seeds and in some numeric settings. The model is used up."""

    def __init__(self, model: BaseModel, seeds: np.ndarray, data: Mapping[str, np.ndarray]) -> None:
        _require_plain_edits(model)
        self.model, self.seeds, self.data = model, seeds, data
        self.members = np.arange(len(seeds))
        self._many = ManyRuns(model.network)
        self.engine = self._many.start(stream_keys(seeds, AGENT_STREAM), data)
        self.runner = Runner.for_seeds(model.runner.activity, seeds, model.runner.course)
        self.progress = self.runner.begin(self.engine)
        self.can_skip_measures = self.runner.activity.can_skip_measures and not self.runner.course
        self._before, self._last_stride = self.progress, 0
        self._through: list[Cohort] = []  # with this stage
        self._waiting: list[Cohort] = []  # for their turn at it

    @property
    def failed(self) -> np.ndarray:
        """For each run, whether its latest advance went wrong."""
        return np.broadcast_to(self.progress.diverged | self.engine.raised, len(self.members))

    @property
    def has_ended(self) -> Any:
        """For each run, whether it is through its protocol."""
        return self.progress.measures.get("finished", False)

    def report(self) -> Report:
        """The measures as they were taken after the last step."""
        return Report(self.members, self.progress.ticks, self.progress.measures)

    def measures_of_every_row(self) -> Measures:
        """The same, with any that came from a sample taken again."""
        measures = self.progress.measures
        if not np.any(measures.get("sampled")):
            return measures
        return measures | self.runner.measure_now(self.engine, measures) | {"sampled": False}

    def failures(self) -> Report:
        """Of the runs that have failed."""
        status = np.where(self.engine.raised | (self._last_stride != 1), UNEXPLAINED, DIVERGED)
        return Report(self.members, self._before.ticks, self._before.measures, status).only(self.failed)

    def advance(self, going: np.ndarray, steps: int) -> bool:
        """Train those that are going and still in their stage, or else the next cohort."""
        is_through = going & self.progress.measures.get("stage_over", False)
        if is_through.any():
            everyone = Cohort(self.members, self.engine.slots, self.progress, switches_of(self.model.network))
            self._through.append(everyone.only(is_through))
        if (staying := going & ~is_through).any():
            self._keep(staying)
            self._before = self.progress
        elif self._waiting or self._through:
            self._waiting = self._waiting or self._next_stage()
            self._take_up(self._waiting.pop())
        else:
            return False
        count, self._last_stride = steps * self.runner.activity.step_length, steps
        self.progress = self.runner.train(self.engine, self.progress, count, steps)
        return True

    def look(self, member: int, action: Callable[[Any], Any]) -> Any:
        """Do something with the model while it holds one run's state, and undo it."""
        model, is_it, seed = self.model, self.members == member, int(self.seeds[member])

        def as_that_run() -> Any:
            data = {name: values.item() for name, values in self._data_of(self.members[is_it]).items()}
            self.engine.show(int(is_it.argmax()))
            model.network.parameters = model.network.parameters | data
            model._settings = model._settings | data | {"random_seed": seed}
            fresh = mesa.Model(rng=seed)
            model.network.mesa_streams = fresh.random.getstate(), fresh.rng.bit_generator.state
            model.runner = replace(self.runner, keys=self.runner.keys[is_it])
            model.progress = self.progress.of_one(is_it)
            model._set_clock(model.progress.ticks)
            model.datacollector = _NoHistory()
            return action(model)

        return model._undone(as_that_run)

    def _keep(self, which: np.ndarray) -> None:
        if not which.all():
            self.engine.keep(which)
            self.members, self.progress = self.members[which], self.progress.only(which)
            self.runner = replace(self.runner, keys=self.runner.keys[which])

    def _next_stage(self) -> list[Cohort]:
        """Move the model on, and sort the runs by what its edits leave of each."""
        course, network = self.runner.course, self.model.network
        assert course and course.following
        is_drawn = any(edit.share is not None for edit, _ in course.timeline.edits_after(course.number))
        alike: defaultdict[Switches, list[Cohort]] = defaultdict(list)
        for cohort in self._through:
            seeds = self.seeds[cohort.members]
            outcomes: defaultdict[Switches, list[int]] = defaultdict(list)
            for place, seed in enumerate(seeds if is_drawn else seeds[:1]):
                set_switches(network, cohort.switches)
                course.make_edits(network, seed)
                outcomes[switches_of(network)].append(place)
            for switches, places in outcomes.items():
                alike[switches].append(cohort.only(np.isin(range(len(seeds)), places)) if is_drawn else cohort)
        self._through = []
        self.model._take_up(replace(course, number=course.following))
        return [_joined(cohorts, switches) for switches, cohorts in alike.items()]

    def _take_up(self, cohort: Cohort) -> None:
        model, self.members, self._before = self.model, cohort.members, cohort.progress
        set_switches(model.network, cohort.switches)
        self.engine = self._many.resume(cohort.slots, self._data_of(cohort.members))
        self.runner = Runner.for_seeds(model.runner.activity, self.seeds[cohort.members], model.runner.course)
        self.progress = self.runner.begin(self.engine, cohort.progress)
        self.engine.raised = self.engine.raised | self.progress.diverged

    def _data_of(self, members: np.ndarray) -> dict[str, np.ndarray]:
        """Less what the stage has set for all runs."""
        return {name: values[members] for name, values in self.data.items() if name not in self.model._outside_stage}


def _joined(cohorts: list[Cohort], switches: Switches) -> Cohort:
    members, slots, progresses, _ = zip(*cohorts, strict=True)
    return Cohort(
        np.concatenate(members), np.concatenate(slots), Progress.joined(progresses, list(map(len, members))), switches
    )


def _require_plain_edits(model: BaseModel) -> None:
    stages = model.runner.course.protocol.distinct_stages if model.runner.course else ()
    for edit in (stage for stage in stages if isinstance(stage, Edit)):
        for agent_class in set(map(type, edit.agents(model.network))):
            if not is_ours(getattr(agent_class, edit.METHOD)):
                raise NotCompilable(f"{agent_class.__name__} has a {edit.METHOD}() of its own, which a protocol calls.")


class _NoHistory:
    def __getattr__(self, name: str) -> NoReturn:
        raise NotCompilable(
            "A reporter reads the model's history, steps it or changes a setting, so it needs a whole model."
        )
