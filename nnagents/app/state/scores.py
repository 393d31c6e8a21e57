"""How well a network does, and how far that is known."""

from dataclasses import dataclass
from typing import Any

from ...core.readable import percent, readable
from ...engines.interface import Engine
from ...tasks.task import MEASURED_ROWS, Task

_QUICK = {True: 20_000_000, False: 100_000}  # links times rows, compiled or not, that hardly hold up a page
_QUICK_WHILE_TRAINING = 0.02  # of that


def is_quick_to_measure(model: Any, is_training: bool) -> bool:
    """Over every row of its task."""
    budget = _QUICK[not model.why_not_compiled] * (_QUICK_WHILE_TRAINING if is_training else 1)
    return len(model.links) * len(model.task.all_rows.table) <= budget


@dataclass(frozen=True)
class Scores:
    """They are of the network as it is now and over every row, unless they are `as_of` an earlier tick or `sampled`."""

    task: Task
    measures: dict[str, Any]
    as_of: int | None = None
    sampled: bool = False

    @classmethod
    def of(cls, model: Any, is_as_measured: bool, is_training: bool) -> "Scores":
        """`is_as_measured` says that nothing has changed since the last tick's measures."""
        task, activity = model.task, model.runner.activity
        if (task.is_sampled or not is_as_measured) and is_quick_to_measure(model, is_training):

            def measure(engine: Engine) -> dict[str, Any]:
                return activity.measure_now(engine, ("accuracy", "test_error"))

            return cls(task, model.on_engine(measure, len(task.all_rows.table)))
        return cls(task, model.progress.measures, None if is_as_measured else model.progress.ticks, task.is_sampled)

    def is_learnt(self, tolerance: float) -> bool:
        """Whether every answer is right now, or for numbers whether they are within the tolerance."""
        is_right = self.measures["accuracy"] == 1 if "accuracy" in self.measures else self.measures["error"] < tolerance
        return bool(is_right) and self.as_of is None

    def __str__(self) -> str:
        task, measures = self.task, self.measures
        words = f"{task.error_name} {readable(task.error_in_units(measures['error']))}"
        if "accuracy" in measures:
            words += f", {percent(measures['accuracy'])} right"
        if "test_accuracy" in measures:
            words += f" ({percent(measures['test_accuracy'])} of those held out)"
        elif "test_error" in measures:
            words += f" ({readable(task.error_in_units(measures['test_error']))} held out)"
        words += f", in samples of {MEASURED_ROWS} rows" * self.sampled
        return f"{words[0].upper()}{words[1:]}." if self.as_of is None else f"After epoch {self.as_of:,}: {words}."
