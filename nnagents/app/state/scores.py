"""How well a network does, and how far that is known."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...core.readable import percent, readable
from ...tasks.task import MEASURED_ROWS, Task

_QUICK = {True: 20_000_000, False: 100_000}  # links times rows, compiled or not, that hardly hold up a page
_QUICK_WHILE_TRAINING = 0.02  # of that
_MOST_TESTS = 4


def is_quick_to_measure(model: Any, is_training: bool) -> bool:
    """Over every row of its task, or of its protocol's tests."""
    budget = _QUICK[not model.why_not_compiled] * (_QUICK_WHILE_TRAINING if is_training else 1)
    return len(model.links) * _rows(model) <= budget


def _rows(model: Any) -> int:
    tasks = model.runner.course.tests.values() if model.runner.course else [model.task]
    return sum(len(task.all_rows.table) for task in tasks)


@dataclass(frozen=True)
class Scores:
    """They are of the network as it is now and over every row, unless they are `as_of` an earlier tick or `sampled`."""

    task: Task
    tests: Mapping[str, Task]  # a protocol's, which are then what is said
    measures: dict[str, Any]
    as_of: int | None = None
    sampled: bool = False

    @classmethod
    def of(cls, model: Any, is_as_measured: bool, is_training: bool) -> "Scores":
        """`is_as_measured` says that nothing has changed since the last tick's measures."""
        task, course = model.task, model.runner.course
        is_sampled = course.has_large_tests if course else task.is_sampled
        if (is_sampled or not is_as_measured) and is_quick_to_measure(model, is_training):
            return cls.over_every_row(model)
        as_of = None if is_as_measured else model.progress.ticks
        return cls(task, course.tests if course else {}, model.progress.measures, as_of, is_sampled)

    @classmethod
    def over_every_row(cls, model: Any) -> "Scores":
        """However long that takes."""
        course = model.runner.course
        tests, names = (course.tests, list(course.columns)) if course else ({}, ["accuracy", "test_error"])
        return cls(model.task, tests, model.on_engine(lambda on: model.runner.measure_now(on, names), _rows(model)))

    def is_learnt(self, tolerance: float) -> bool:
        """Whether every answer is right now, or for numbers whether they are within the tolerance."""
        is_right = self.measures["accuracy"] == 1 if "accuracy" in self.measures else self.measures["error"] < tolerance
        return bool(is_right) and self.as_of is None

    def __str__(self) -> str:
        words = "; ".join(map(self._of_test, list(self.tests)[:_MOST_TESTS])) or self._of_task()
        words += f", in samples of {MEASURED_ROWS} rows" * self.sampled
        if self.as_of is not None:
            return f"After epoch {self.as_of:,}: {words}."
        return f"{words}." if self.tests else f"{words[0].upper()}{words[1:]}."

    def _of_test(self, name: str) -> str:
        task, accuracy = self.tests[name], self.measures.get(f"{name}_accuracy")
        error = f"{task.error_name} {_error(task, self.measures[f'{name}_error'], 3)}"
        right = "" if accuracy is None else f"{percent(accuracy)} right, "
        return f"{name}{' (held out)' * bool(len(task.held_out))}: {right}{error}"

    def _of_task(self) -> str:
        task, measures = self.task, self.measures
        words = f"{task.error_name} {_error(task, measures['error'])}"
        if "accuracy" in measures:
            words += f", {percent(measures['accuracy'])} right"
        if "test_accuracy" in measures:
            words += f" ({percent(measures['test_accuracy'])} of those held out)"
        elif "test_error" in measures:
            words += f" ({_error(task, measures['test_error'])} held out)"
        return words


def _error(task: Task, error: float, digits: int = 4) -> str:
    """The square of a huge miss is no finite number."""
    return "too large to measure" if math.isinf(error) else readable(task.error_in_units(error), digits)
