"""A protocol as one model goes through it: its repeats written out, and its tasks as that network sees them."""

import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.chance import SHARE_STREAM, stream_keys
from ..core.network import Network
from ..core.parameters import Settings, label
from ..core.rule import Repeat
from ..engines.interface import Engine
from ..tasks import Task
from .activities import Activity, Measures
from .criterion import Criterion
from .protocols import Protocol
from .stages import Edit, Period, Stage, Train

STAGE_COLUMNS = ("stage", "stage_name", "stage_step", "stage_over", "until_met")
_NO_CRITERION = np.float64("nan")


class Timeline:
    """A protocol's stages in the order in which they come. Those that take steps are periods, numbered from 1."""

    def __init__(self, protocol: Protocol) -> None:
        self.stages: list[Any] = protocol.distinct_stages
        self.order = _written_out(protocol.stages, {stage: place for place, stage in enumerate(self.stages)})
        self.places = np.append(-1, self._places_of(lambda stage: isinstance(stage, Period)))  # of each period
        self._with_steps = self._places_of(lambda stage: isinstance(stage, Period) and stage.steps > 0)
        self._training = self._places_of(lambda stage: isinstance(stage, Train))
        self._shares = self._places_of(lambda stage: isinstance(stage, Edit) and stage.share is not None)

    @property
    def last(self) -> int:
        """The number of the last period that has any steps."""
        return int(self.places.searchsorted(self._with_steps[-1]))

    def period(self, number: int) -> Period:
        """The one with this number."""
        return self.stages[self.order[self.places[number]]]

    def latest_training(self, number: int) -> Train:
        """That period itself, or the last before it that trains, or else the first that does."""
        before = max(0, int(self._training.searchsorted(self.places[number], "right")) - 1)
        return self.stages[self.order[self._training[before]]]

    def after(self, number: int) -> int | None:
        """The number of the next period that has any steps."""
        later = self._with_steps[self._with_steps.searchsorted(self.places[number], "right") :]
        return int(self.places.searchsorted(later[0])) if len(later) else None

    def edits_after(self, number: int) -> list[tuple[Edit, int]]:
        """Those before the next such period or the end, each with the count of shares that were drawn earlier."""
        following = self.after(number)
        places = range(self.places[number] + 1, len(self.order) if following is None else self.places[following])
        stages = ((self.stages[self.order[place]], int(self._shares.searchsorted(place))) for place in places)
        return [(stage, turn) for stage, turn in stages if isinstance(stage, Edit)]

    def _places_of(self, is_wanted: Any) -> np.ndarray:
        return np.flatnonzero(np.array(list(map(is_wanted, self.stages)))[self.order])


timeline_of = functools.lru_cache(maxsize=16)(Timeline)


def _written_out(parts: Sequence[Any], numbers: Mapping[Stage, int]) -> np.ndarray:
    pieces = [np.zeros(0, np.int32)]
    for part in parts:
        if not isinstance(part, Repeat):
            pieces.append(np.array([numbers[part]], np.int32))
        elif part.times and len(once := _written_out(part.phases, numbers)):
            pieces.append(np.tile(once, int(part.times)))
    return np.concatenate(pieces)


@dataclass(frozen=True)
class Course:
    """What a runner needs of a protocol. `number` is that of the period under way, and 0 before the first."""

    protocol: Protocol
    tasks: Mapping[str, Task]  # by name, in the model's coding
    tests: Mapping[str, Task]  # those that have targets, as its nodes see them
    settings: Mapping[Stage, Settings]  # of each period, checked
    number: int = 0
    makes_last_edits: bool = True  # those after the last step

    @property
    def timeline(self) -> Timeline:
        """The protocol's."""
        return timeline_of(self.protocol)

    @functools.cached_property
    def period(self) -> Period | None:
        """The one under way."""
        return self.timeline.period(self.number) if self.number else None

    @functools.cached_property
    def following(self) -> int | None:
        """The number of the next period, if there is one."""
        return self.timeline.after(self.number)

    @functools.cached_property
    def until(self) -> Criterion | None:
        """What ends this period early."""
        return Criterion.parse("until", self.period.until) if self.period and self.period.until else None

    @functools.cached_property
    def columns(self) -> dict[str, tuple[str, str]]:
        """For each of the tests' measures: the task's name, and "error" or "accuracy"."""
        return {
            f"{name}_{score}": (name, score)
            for name, task in self.tests.items()
            for score in ("error", "accuracy")[: 1 + task.scoring.has_accuracy]
        }

    @property
    def present_tasks(self) -> tuple[Task, ...]:
        """Those of this period. A rest is measured on the ones before it."""
        return self.tasks_of(self.timeline.latest_training(self.number))

    def tasks_of(self, stage: Train) -> tuple[Task, ...]:
        """In the model's coding."""
        return tuple(self.tasks[label(task)] for task in stage.tasks)

    def make_edits(self, network: Network, seed: int) -> None:
        """Those that follow this period."""
        for edit, turn in self.timeline.edits_after(self.number):
            edit.apply(network, stream_keys([seed], SHARE_STREAM), turn)

    def place(self, stage_step: int, is_over: Any, until_met: Any = _NO_CRITERION) -> Measures:
        """Where the runs are."""
        return {
            "stage": np.int64(self.number),
            "stage_name": np.str_(self.period.name if self.period else "start"),
            "stage_step": np.int64(stage_step),
            "stage_over": is_over,
            "until_met": until_met,
            "finished": is_over & (self.following is None),
        }

    def measure(self, engine: Engine, activity: Activity, own: Measures) -> Measures:
        """The tests, on samples of any that are large. The activity's `own` measures already cover its task."""
        measures: Measures = {}
        for name, task in self.tests.items():
            if task is activity.task:
                prefix = "test_" if len(task.held_out) else ""
                scores = {score: own[prefix + score] for score in ("error", "accuracy") if prefix + score in own}
            else:
                scores = activity.score(engine, task, task.judged_sample)
            measures |= {f"{name}_{score}": values for score, values in scores.items()}
        return measures | {"sampled": np.True_} if self.has_large_tests else measures

    def measure_now(self, engine: Engine, activity: Activity, names: Collection[str]) -> Measures:
        """At least the named measures of tests, over all the held-out rows of a task that has any, or else all rows."""
        measures: Measures = {}
        for name in dict.fromkeys(self.columns[column][0] for column in names if column in self.columns):
            task = self.tests[name]
            measures |= activity.score(engine, task, task.judged_rows, f"{name}_error", f"{name}_accuracy")
        return measures

    @functools.cached_property
    def has_large_tests(self) -> bool:
        """Whether any is measured on a sample."""
        return any(task.is_sampled for task in self.tests.values())
