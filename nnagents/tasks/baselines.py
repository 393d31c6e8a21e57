"""What a table's scores have to be held against: what is learnt from what, and the best that ignores the inputs."""

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..core.readable import percent, readable
from .dataset import Dataset

_MOST_NAMED = 6


class Baseline(NamedTuple):
    """Of always giving the training rows' commonest answer or their mean: on the held-out rows, if there are any."""

    words: str
    measure: str  # of a model, to hold against it
    value: float

    def is_beaten_by(self, measures: Mapping[str, Any]) -> bool:
        """Whether a model's are better."""
        value = measures[self.measure]
        return bool(value > self.value if self.measure.endswith("accuracy") else value < self.value)


def what_is_learnt(table: Dataset) -> str:
    """A sentence."""
    first, names = table.target_columns[0], table.column_names
    targets = ", ".join(column.name for column in table.target_columns[:_MOST_NAMED])
    kind = f"{len(first.levels):,} classes" if first.levels else "a number"
    kind = f" ({kind})" if len(table.target_columns) == 1 else ""
    inputs = ", ".join(names[:_MOST_NAMED]) + f" and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
    others = f"{len(table.held_out):,} more" if len(table.held_out) else "none"
    return f"Learning {targets}{kind} from {inputs}, on {len(table.examples):,} rows, with {others} held out."


@functools.lru_cache(maxsize=8)
def baseline(table: Dataset) -> Baseline:
    """For its kind of target."""
    prefix, rows = ("test_", table.held_out) if len(table.held_out) else ("", table.examples)
    taught, targets = table.targets_of(table.examples), table.targets_of(rows)
    of_rows = " of those held out" * bool(prefix)
    if not table.scoring.has_accuracy:
        error = float(np.square(targets - taught.mean(axis=0)).sum(axis=1).mean())
        words = f"Always answering the mean gives {readable(table.error_in_units(error))}{' held out' * bool(prefix)}."
        return Baseline(words, f"{prefix}error", error)
    answers, counts = np.unique(taught, axis=0, return_counts=True)
    commonest = answers[counts.argmax()]
    share = float((targets == commonest).all(axis=1).mean())
    words = f"Always answering “{table.describe(commonest.tolist())}” gets {percent(share)}{of_rows} right."
    return Baseline(words, f"{prefix}accuracy", share)


def has_uneven_classes(table: Dataset) -> bool:
    """Whether one is twice as common as another, so that the accuracy may hide a class that is never found."""
    if len(table.target_columns) > 1 or not table.scoring.has_accuracy:
        return False
    counts = table.targets_of(table.examples).sum(axis=0)
    counts = np.append(counts, len(table.examples) - counts) if table.outputs == 1 else counts
    return bool(counts.max() >= 2 * counts.min())
