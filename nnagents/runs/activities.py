"""An activity says what a step is: which examples come when, and what is measured afterwards."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np

from ..core.chance import Position, RowNumbers, example_rows
from ..engines.interface import Engine, PerRun
from ..tasks.task import Rows, Task
from .work import Assess, Learn, presenter

# By name, a number for each run or one for all. A measure that does not apply is left out.
Measures = dict[str, Any]
RUNAWAY = 1e6  # an error this many times the first is beyond recovery, and far short of overflow
_NEVER = math.nan
_assessment = cache(Assess)


def is_any(truths: PerRun) -> bool:
    """For any run. `np.any` takes long over a single truth."""
    return bool(truths.any() if type(truths) is np.ndarray else truths)


def _plain(values: np.ndarray) -> PerRun:
    return values if values.ndim else values.item()


class Activity(ABC):
    """A `Runner` takes any of these through an engine."""

    step_length: int  # in examples
    task: Any = None  # if it has one, which its measures cover
    error_scale = 1.0
    last_step: int | None = None  # if it ends by itself
    must_be_finite: Collection[str] = ()  # of the measures
    can_skip_measures = False  # True if none depends on an earlier one

    @property
    def rows_in_memory(self) -> int:
        """How many row numbers each run needs at once, for a step."""
        return self.step_length

    @property
    def without_meaning(self) -> set[str]:
        """Measures for which a table of these runs needs no column."""
        return set()

    @property
    @abstractmethod
    def numbers(self) -> Collection[str]:
        """Its measures that have values, and that a criterion can therefore be about."""

    @property
    @abstractmethod
    def examples(self) -> np.ndarray:
        """The table that `rows` picks from."""

    @property
    @abstractmethod
    def work(self) -> Learn:
        """What is done with each example."""

    @abstractmethod
    def rows(self, keys: np.ndarray, start: Position, count: int) -> RowNumbers:
        """For each run's key, which rows are examples number start to start + count."""

    @abstractmethod
    def measure(self, engine: Engine, step: int, error: PerRun | None, before: Measures) -> Measures:
        """`error` is the mean over the step's examples, and `before` the last measures. At the start both are empty."""

    @abstractmethod
    def measure_now(self, engine: Engine, names: Collection[str]) -> Measures:
        """At least those of the named measures that the network alone decides, over every row."""

    def count_scored(self, rows: RowNumbers) -> Any:
        """How many of each run's rows count in its error."""
        return rows.shape[1]

    def to_skip(self, position: Position, is_stage: bool) -> Position:
        """How many examples to leave out if it begins, perhaps as a protocol's stage, at this place in their stream."""
        return 0

    def has_run_away(self, measures: Measures) -> Any:
        """For each run, whether it has diverged although its numbers are finite."""
        return False

    def score(
        self, engine: Engine, task: Task, rows: Rows, error: str = "error", accuracy: str = "accuracy"
    ) -> Measures:
        """The mean error and accuracy, under these names, over some rows of any task that fits the network."""
        if not rows.scored:
            return {}
        errors, rights = engine.totals(_assessment(presenter(task), task.scoring), rows.table, rows.starts)
        mean = self.error_scale * (errors / rows.scored)
        return {error: mean, accuracy: rights / rows.scored} if task.scoring.has_accuracy else {error: mean}


@dataclass(frozen=True)
class Training(Activity):
    """One task, an epoch at a time, with no end."""

    task: Task = field()  # with no default, unlike an activity's
    step_length: int
    order: str
    tolerance: float
    error_scale: float = 1.0
    must_be_finite = ("error", "test_error")

    @property
    def rows_in_memory(self) -> int:
        """Rows that are drawn one by one need none, and shuffling needs whole passes."""
        if self.order == "random" and self.task.sequences is None and not self.task.has_gaps:
            return 0
        return self.step_length + len(self.examples)

    @property
    def without_meaning(self) -> set[str]:
        """Without targets, an empty `solved_at` would look like failure."""
        scores = set() if self.task.outputs else {"epoch_error", "accuracy", "test_error", "test_accuracy", "solved_at"}
        return scores if self.task.is_sampled and self.task.outputs else scores | {"sampled"}

    @property
    def numbers(self) -> Collection[str]:
        """Those that the task has."""
        errors = ["epoch_error", "solved_at", *["test_error"] * bool(len(self.task.held_out))]
        accuracies = ["accuracy", *["test_accuracy"] * bool(len(self.task.held_out))]
        return errors * bool(self.task.outputs) + accuracies * self.task.scoring.has_accuracy

    @cached_property
    def examples(self) -> np.ndarray:
        """The task's training rows."""
        return self.task.training_rows.table

    @cached_property
    def work(self) -> Learn:
        """Each is learnt."""
        return Learn(presenter(self.task))

    def rows(self, keys: np.ndarray, start: Position, count: int) -> RowNumbers:
        """In the chosen `order`."""
        return example_rows(keys, start, count, len(self.examples), self.order, self.task.sequences)

    def measure(self, engine: Engine, step: int, error: PerRun | None, before: Measures) -> Measures:
        """The epoch's error, and scores on the task's samples."""
        task = self.task
        measures = self.measure_samples(engine)
        measures["sampled"] = task.is_sampled
        if not task.outputs:
            return measures
        measures["epoch_error"] = measures["error"] if error is None else self.error_scale * error
        measures["ceiling"] = before["ceiling"] if before else RUNAWAY * self._usual_error(measures["error"])
        solved_at = measures["solved_at"] = before.get("solved_at", _NEVER)
        newly = (solved_at != solved_at) & (measures["epoch_error"] < self.tolerance)
        if is_any(newly):
            if task.scoring.has_accuracy:
                newly &= self.is_all_right(engine, measures["accuracy"])
            measures["solved_at"] = _plain(np.where(newly, step, solved_at))
        return measures

    def measure_now(self, engine: Engine, names: Collection[str]) -> Measures:
        """The accuracy, and the scores on what is held out."""
        training = self.task.training_rows if "accuracy" in names else None
        test = self.task.test_rows if "test_error" in names or "test_accuracy" in names else None
        return self._scores(engine, training, test)

    def measure_samples(self, engine: Engine) -> Measures:
        """The same, more quickly if the task is large."""
        return self._scores(engine, self.task.training_sample, self.task.test_sample)

    def is_all_right(self, engine: Engine, sampled_accuracy: PerRun) -> PerRun:
        """A sample without a mistake proves nothing of the other rows."""
        if self.task.is_sampled and is_any(sampled_accuracy == 1):
            return self.measure_now(engine, ["accuracy"])["accuracy"] == 1
        return sampled_accuracy == 1

    def count_scored(self, rows: RowNumbers) -> Any:
        """Those with a target."""
        if not self.task.has_gaps or not self.task.outputs:
            return rows.shape[1] if self.task.outputs else 0
        counts = self._has_target[np.asarray(rows)].sum(axis=1)
        return counts[0] if len(counts) == 1 else counts

    def to_skip(self, position: Position, is_stage: bool) -> Position:
        """Sequences are shown whole, so they begin with a pass. So does a stage in a fixed order."""
        begins_a_pass = self.task.sequences is not None or (is_stage and self.order == "fixed")
        return -position % len(self.examples) if begins_a_pass else 0

    def has_run_away(self, measures: Measures) -> Any:
        """Whether the error over the task has grown a millionfold."""
        return "error" in measures and measures["error"] > measures["ceiling"]

    @cached_property
    def _has_target(self) -> np.ndarray:
        return self.task.has_target(self.examples)

    def _scores(self, engine: Engine, training: Rows | None, test: Rows | None) -> Measures:
        measures = self.score(engine, self.task, training) if training else {}
        if test and test.scored:
            measures |= self.score(engine, self.task, test, "test_error", "test_accuracy")
        return measures

    def _usual_error(self, first: PerRun) -> PerRun:
        """The first error, unless that happens to be small for the task."""
        targets = self.task.targets_of(self.task.examples)
        return _plain(np.maximum(first, max(1.0, np.nansum(targets * targets) / len(targets))))
