"""Patterns that are taken as given."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd

from ..core.parameters import Choice, refusal
from ..tables.frame import require_distinct_columns
from .dataset import paired_by_index
from .task import Task, numbers, plain_labels


class Patterns(Task):
    """A task with a row of `inputs` and one of `targets` for each pattern. Nothing is scaled or held out.

    A target of NaN teaches nothing and counts in no error, and without targets the task is unsupervised. `labels` names
    the rows. `sequences` has an id for each row: a sequence is shown whole and in order, and waiting messages are
    dropped at its start. Left out, `kind` is the first of "classes", "bits", "signs" and "numbers" that fits.
    """

    def __init__(
        self,
        inputs: Any,
        targets: Any = None,
        name: str | None = None,
        labels: Any = None,
        sequences: Any = None,
        *,
        kind: str | None = None,
    ) -> None:
        if not isinstance(name, str | None):
            raise refusal("name", name, "text")
        x = _table("inputs", inputs)
        if not np.isfinite(x).all():
            raise ValueError(f"Row {np.isfinite(x).all(axis=1).argmin()} of inputs has a value that is not finite.")
        y = x[:, :0] if targets is None else _checked_targets(_in_order_of(inputs, targets), len(x))
        fitting = _fitting_kinds(y)
        self.could_be = fitting if kind is None else [kind]  # the kinds that it may be scored as
        kind = Choice("The kind of these targets", None, options=fitting).check(kind or fitting[0])
        super().__init__(name or "patterns", str(kind), x.shape[1], np.hstack([x, y]))
        self.input_names = self.column_names = _column_names(inputs) or self.input_names
        self.output_names = _column_names(targets) or self.output_names
        if labels is not None:
            self.labels = plain_labels(_one_each("labels", _in_order_of(inputs, labels), len(x)))
        if sequences is not None:
            self.sequences = _numbered(_one_each("sequences", _in_order_of(inputs, sequences), len(x)))

    def encode(self, inputs: Any) -> list[float]:
        """A row as a list, as a grid, or by the names of the inputs' columns."""
        if isinstance(inputs, Mapping | pd.Series) and all(name in inputs for name in self.input_names):
            inputs = [inputs[name] for name in self.input_names]
        elif isinstance(inputs, Mapping) and list(inputs) == list(range(self.inputs)):
            inputs = list(inputs.values())
        elif self.is_one_row(inputs):
            inputs = np.ravel(inputs)
        return numbers("inputs", inputs, self.inputs)

    def is_one_row(self, rows: Any) -> bool:
        """Whether a list of lists is one pattern laid out as a grid. Rows of the full length are not."""
        if not isinstance(rows, list | tuple | np.ndarray) or not all(np.ndim(row) == 1 for row in rows):
            return False
        return len(rows) > 1 and len(rows[0]) > 1 and {len(rows) * len(row) for row in rows} == {self.inputs}

    def to_json(self) -> dict[str, Any]:
        """As plain data."""
        names = {"input_names": self.input_names, "output_names": self.output_names}
        sequences = None if self.sequences is None else self.sequences.tolist()
        return super().to_json() | names | {"labels": self.labels, "sequences": sequences, "could_be": self.could_be}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        """The patterns that `to_json` wrote."""
        x, y = np.hsplit(np.array(saved["examples"], float), [saved["inputs"]])
        inputs = pd.DataFrame(x, columns=saved["input_names"])
        targets = pd.DataFrame(y, columns=saved["output_names"]) if y.size else None
        patterns = cls(inputs, targets, saved["name"], saved["labels"], saved["sequences"], kind=saved["kind"])
        patterns.could_be = [kind for kind in _fitting_kinds(y) if kind in saved.get("could_be", [saved["kind"]])]
        return patterns


def _column_names(values: Any) -> list[str]:
    if not isinstance(values, pd.DataFrame) or not all(isinstance(column, str) for column in values):
        return []
    require_distinct_columns(values)
    return list(values)


def _table(name: str, values: Any) -> np.ndarray:
    """A single column may be a plain list, and a grid's pattern a list of its rows."""
    try:
        table = np.array(values.astype(float) if isinstance(values, pd.DataFrame | pd.Series) else values, dtype=float)
    except (TypeError, ValueError):
        table = np.zeros(0)
    if not table.ndim or not table.size:
        raise refusal(name, values, "numbers, in a row of the same length for each pattern (for text, use Dataset)")
    return table.reshape(len(table), -1)


def _checked_targets(targets: Any, count: int) -> np.ndarray:
    y = _table("targets", targets)
    if len(y) != count:
        raise ValueError(f"There are {count:,} rows of inputs but {len(y):,} of targets.")
    if np.isinf(y).any():
        raise ValueError(f"Row {np.isinf(y).any(axis=1).argmax()} of targets has an infinite value.")
    if np.isnan(y).all():
        raise ValueError("Every target is missing. For an unsupervised task, leave targets out.")
    return y


def _in_order_of(inputs: Any, values: Any) -> Any:
    both_are_pandas = all(isinstance(each, pd.DataFrame | pd.Series) for each in (inputs, values))
    by_index = both_are_pandas and len(inputs) == len(values) and paired_by_index(inputs.index, values.index)
    return values.reindex(inputs.index) if by_index else values


def _fitting_kinds(y: np.ndarray) -> list[str]:
    if not y.size:
        return ["unsupervised"]
    known, taught = y[~np.isnan(y)], y[~np.isnan(y).all(axis=1)]
    bits = np.isin(known, (0, 1)).all()
    fits = {
        "classes": bits and y.shape[1] > 1 and (taught.sum(axis=1) == 1).all(),
        "bits": bits,
        "signs": np.isin(known, (-1, 1)).all(),
        "numbers": True,
    }
    return [kind for kind in fits if fits[kind]]


def _one_each(name: str, values: Any, count: int) -> list[Any]:
    listed = pd.Series(list(values) if np.iterable(values) else [values], dtype=object)
    if len(listed) != count or listed.isna().any():
        raise refusal(name, values, f"a list with one value for each of the {count:,} rows")
    return [value.item() if isinstance(value, np.generic) else value for value in listed]


def _numbered(ids: list[Any]) -> np.ndarray:
    numbered = pd.factorize(pd.Series(ids, dtype=object))[0]
    for row in np.flatnonzero(np.diff(numbered) < 0) + 1:
        raise ValueError(f"The rows of sequence {ids[row]!r} have to stand together, but it comes again in row {row}.")
    return numbered
