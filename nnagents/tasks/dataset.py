"""Users' data: coded and scaled for the network, and turned back into their own units."""

import logging
import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..core.parameters import SEED, Choice, Number, did_you_mean, refusal
from ..core.readable import readable
from ..core.spelling import option
from ..tables.cells import lines
from ..tables.frame import require_distinct_columns
from .task import Task, plain_labels

log = logging.getLogger("nnagents")

TINY = 20  # rows; so few are not split
MOST_NUMBERED_CLASSES = 20
MOST_LEVELS = 1_000
_BY_POSITION = "To pair them by position, give the targets as targets.to_numpy()."


@dataclass(frozen=True)
class Column:
    """A number, as (value - offset) / scale, or one of some `levels`, as one node each (or one node for both)."""

    name: str
    offset: float = 0.0
    scale: float = 1.0
    levels: Sequence[Any] = ()
    one_node: bool = False

    @property
    def node_names(self) -> list[str]:
        """One for each of its nodes."""
        return [f"{self.name}={level}" for level in (self.levels[1:] if self.one_node else self.levels)] or [self.name]

    def encode(self, values: Sequence[Any]) -> np.ndarray:
        """A row of its nodes' activations for each value."""
        if not self.levels:
            numbers = pd.to_numeric(np.asarray(values, dtype=object), errors="coerce").astype(float)
            if not np.isfinite(numbers).all():
                raise refusal(self.name, _level(list(values)[np.isfinite(numbers).argmin()]), "a finite number")
            return ((numbers - self.offset) / self.scale)[:, None]
        places = {str(level): i for i, level in enumerate(self.levels)}
        try:
            hot = np.eye(len(places))[[places[str(_level(value))] for value in values]]
        except KeyError as unknown:
            raise refusal(self.name, unknown.args[0], f"one of {', '.join(list(places)[:30])}", places) from None
        return hot[:, 1:] if self.one_node else hot

    def decode(self, nodes: Sequence[float]) -> Any:
        """The value of its nodes' activations."""
        if not self.levels:
            return nodes[0] * self.scale + self.offset
        return self.levels[int(nodes[0] > 0.5) if self.one_node else int(np.argmax(nodes))]


class Dataset(Task):
    """Examples from arrays or DataFrames, a row each. Two pandas objects with the same index are paired by it.

    `kind` is "classification" or "regression"; left out, text and a few whole numbers are classes. A share `held_out`
    (a fifth, or none of a tiny table) is chosen by `split_seed` and never trained on, so every run on one data set is
    tested on the same rows.
    """

    def __init__(
        self,
        inputs: Any,
        targets: Any,
        *,
        name: str = "data",
        kind: str | None = None,
        held_out: float | None = None,
        split_seed: int = 0,
        notes: Sequence[str] = (),
    ) -> None:
        if not isinstance(name, str):
            raise refusal(option("name"), name, "text")
        self.notes = list(notes)
        x, y = _frame(inputs, "in"), _frame(targets, "out")
        if len(x) != len(y):
            raise ValueError(f"There are {len(x):,} rows of inputs but {len(y):,} of targets.")
        both_are_pandas = all(isinstance(each, pd.DataFrame | pd.Series) for each in (inputs, targets))
        if both_are_pandas and paired_by_index(x.index, y.index):
            self.notes.append(f"Paired the inputs and targets by their index, whose order differs. {_BY_POSITION}")
            y = y.reindex(x.index)
        x, y = self._complete_rows(x, y)
        testing = _split(x, held_out, split_seed)
        self.input_columns = [self._input_column(column, ~testing) for _, column in x.items()]
        self.target_columns = self._target_columns(y, kind, ~testing)
        table = np.hstack([_encode(self.input_columns, x), _encode(self.target_columns, y)])
        self._adopt(name, table[~testing], table[testing])
        self.is_held_out, self.labels = testing, plain_labels(x.index)
        for note in self.notes:
            log.warning(f"{name}: {note}")

    def _adopt(self, name: str, examples: Any, held_out: Any) -> None:
        first = self.target_columns[0]
        kind = "bits" if first.one_node else "classes" if first.levels else "numbers"
        names = [node for column in self.input_columns for node in column.node_names]
        super().__init__(name, kind, len(names), examples, held_out)
        self.input_names, self.column_names = names, [column.name for column in self.input_columns]
        self.output_names = (
            list(map(str, first.levels))
            if kind == "classes"
            else [n for c in self.target_columns for n in c.node_names]
        )
        self.source: dict[str, Any] = {}  # read_table's arguments, if it came from there

    def _complete_rows(self, x: pd.DataFrame, y: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        gaps = np.hstack([x.isna(), y.isna()]).astype(bool)
        gappy = gaps.any(axis=1)
        columns = ", ".join(map(repr, x.columns.append(y.columns)[gaps.any(axis=0)][:8]))
        if (~gappy).sum() < 2:
            raise ValueError("Fewer than two rows are complete." + f" Values are missing in {columns}." * bool(columns))
        if gappy.any():
            where = lines(x.index[gappy], x.index.name or "row")
            self.notes.append(f"Left out {gappy.sum():,} of {len(x):,} rows for missing values in {columns}: {where}.")
        return x[~gappy], y[~gappy]

    def _input_column(self, values: pd.Series, training: np.ndarray) -> Column:
        if not pd.api.types.is_numeric_dtype(values):
            return Column(values.name, levels=self._levels(values))
        low, high = float(values[training].min()), float(values[training].max())
        if low == high == 1:  # a bit that is always on, such as a context, stays on
            return Column(values.name)
        return Column(values.name, low, high - low or 1.0)

    def _target_columns(self, y: pd.DataFrame, kind: str | None, training: np.ndarray) -> list[Column]:
        numeric = all(map(pd.api.types.is_numeric_dtype, y.dtypes))
        first, bits = y.iloc[:, 0], bool(y.isin([0, 1]).all(axis=None))
        if kind is None:
            few = y.shape[1] == 1 and first.nunique() <= min(MOST_NUMBERED_CLASSES, len(y) / 2)
            kind = (
                "classification"
                if bits or not numeric or (few and not (first.astype(float) % 1).any())
                else "regression"
            )
            if kind == "classification" and numeric and not bits:
                self.notes.append(
                    f"Took the {first.nunique()} values of {first.name!r} for classes. For a quantity, give "
                    f"{option('kind', 'regression')}."
                )
        if Choice(option("kind"), None, options=("classification", "regression")).check(kind) == "regression":
            if not numeric:
                raise ValueError(f"A regression needs numbers, but the target {first.name!r} is text.")
            known = y[training].astype(float)
            return [
                Column(name, float(column.mean()), float(column.std(ddof=0)) or 1.0) for name, column in known.items()
            ]
        if y.shape[1] > 1:
            if not bits:
                raise ValueError("Several target columns must be all 0 and 1, or a regression.")
            return [Column(name, levels=[0, 1], one_node=True) for name in y.columns]
        levels = self._levels(first)
        if len(levels) < 2 or (not numeric and len(levels) > max(TINY, 0.9 * len(y))):
            raise ValueError(
                f"The target {first.name!r} has {len(levels):,} different value{'s' * (len(levels) > 1)} in "
                f"{len(y):,} rows, so it holds no classes to learn. Name another with {option('target', ...)}"
            )
        return [Column(first.name, levels=levels, one_node=len(levels) == 2)]

    def _levels(self, values: pd.Series) -> list[Any]:
        levels = sorted({_level(value) for value in values.unique()}, key=lambda level: (isinstance(level, str), level))
        if len(levels) > MOST_LEVELS:
            raise ValueError(
                f"Column {values.name!r} has {len(levels):,} different labels, but at most {MOST_LEVELS:,} are allowed."
            )
        seen: dict[str, Any] = {}
        for level in levels:
            if (
                twin := seen.setdefault(unicodedata.normalize("NFKC", str(level)).casefold().rstrip(".,;:!"), level)
            ) != level:
                self.notes.append(
                    f"Took {twin!r} and {level!r} in {values.name!r} for different labels. If they are one, spell "
                    "them alike."
                )
        return levels

    def encode(self, inputs: Any) -> list[float]:
        """A row as a list, or by the columns' names."""
        return _encode_row("inputs", self.input_columns, inputs)

    def encode_targets(self, targets: Any) -> list[float]:
        """The same for its targets."""
        return _encode_row("targets", self.target_columns, targets)

    def decode(self, outputs: Sequence[float]) -> Any:
        """A class, or a number in the table's units."""
        values = _decode(self.target_columns, outputs)
        return values if len(values) > 1 else values[0]

    def describe(self, outputs: Sequence[float]) -> str:
        """The same as text."""
        return " ".join(map(_text, _decode(self.target_columns, outputs)))

    def describe_inputs(self, inputs: Sequence[float]) -> list[str]:
        """Each input column's value, as it could be typed."""
        values = _decode(self.input_columns, inputs)
        return [_text(value).replace(",", "") if isinstance(value, float) else str(value) for value in values]

    @property
    def error_name(self) -> str:
        """Several quantities have no units in common."""
        if self.kind != "numbers":
            return "error"
        return f"RMS error in {self.output_names[0]}" if self.outputs == 1 else "squared error in standard deviations"

    def error_in_units(self, error: float) -> float:
        """For one quantity, the root of the mean squared error, in the table's units."""
        is_quantity = self.kind == "numbers" and self.outputs == 1
        return math.sqrt(error) * self.target_columns[0].scale if is_quantity else error

    def to_json(self) -> dict[str, Any]:
        """As plain data, with its coding."""
        columns = {
            "input_columns": list(map(asdict, self.input_columns)),
            "target_columns": list(map(asdict, self.target_columns)),
        }
        rows = {"is_held_out": None if self.is_held_out is None else self.is_held_out.tolist(), "labels": self.labels}
        return super().to_json() | columns | rows | {"notes": self.notes, "source": self.source}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        """The data set that `to_json` wrote."""
        dataset = cls.__new__(cls)
        dataset.input_columns = [Column(**column) for column in saved["input_columns"]]
        dataset.target_columns = [Column(**column) for column in saved["target_columns"]]
        dataset._adopt(saved["name"], saved["examples"], saved["held_out"])
        if saved.get("is_held_out"):  # format 1 did not have it
            dataset.is_held_out, dataset.labels = np.array(saved["is_held_out"], bool), saved["labels"]
        dataset.notes, dataset.source = list(saved["notes"]), dict(saved["source"])
        return dataset


def paired_by_index(inputs: pd.Index, targets: pd.Index) -> bool:
    """Whether the targets have to be put in the order of the inputs' index. Labels that partly match are refused."""
    if targets.equals(inputs):
        return False
    ours, theirs, counting = set(inputs), set(targets), pd.RangeIndex(len(targets))
    if ours == theirs and len(ours) == len(targets):
        return True
    if ours.isdisjoint(theirs) or counting.equals(inputs) or counting.equals(targets):
        return False  # such labels say nothing about which rows belong together
    raise ValueError(
        "The inputs and targets cannot be paired by their index: its labels repeat, or only some are in both. "
        + _BY_POSITION
    )


def _frame(values: Any, prefix: str) -> pd.DataFrame:
    if np.ndim(values) not in (1, 2) or not np.size(values):
        raise ValueError(
            f"Inputs and targets need one row for each example, but one of them has the shape {np.shape(values)}."
        )
    frame = pd.DataFrame(values).infer_objects()
    frame = frame.set_axis(
        [name if isinstance(name, str) else f"{prefix}{i + 1}" for i, name in enumerate(frame.columns)], axis=1
    )
    require_distinct_columns(frame)
    return frame.replace([math.inf, -math.inf], math.nan)


def _split(x: pd.DataFrame, share: float | None, seed: int) -> np.ndarray:
    """Which rows are held out."""
    if share is None:
        levels = x.nunique()
        truth_table = levels.max() == 2 and len(x) == 2 ** int((levels == 2).sum()) and not x.duplicated().any()
        share = 0.0 if len(x) <= TINY or truth_table else 0.2
    count = round(Number(option("held_out"), None, low=0, high=0.9).check(share) * len(x))
    seed = replace(SEED, name=option("split_seed")).check(seed)
    return np.random.default_rng(seed).permutation(len(x)) < min(count, len(x) - 1)


def _level(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if isinstance(value, float | int) else str(value).strip()


def _text(value: Any) -> str:
    return readable(value, 5) if isinstance(value, float) else str(value)


def _encode(columns: Sequence[Column], frame: pd.DataFrame) -> np.ndarray:
    return np.hstack([column.encode(frame[column.name].tolist()) for column in columns])


def _encode_row(what: str, columns: Sequence[Column], row: Any) -> list[float]:
    if isinstance(row, Mapping | pd.Series) and any(isinstance(key, str) for key in dict(row)):
        for column in columns:
            if column.name not in row:
                raise ValueError(f"The {what} lack {column.name!r}.{did_you_mean(column.name, map(str, dict(row)))}")
        row = [row[column.name] for column in columns]
    values = list(row.values()) if isinstance(row, Mapping) else [row] if np.ndim(row) == 0 else list(row)
    if len(values) != len(columns):
        raise refusal(what, row, f"one value each for {', '.join(column.name for column in columns[:30])}")
    return [float(node) for column, value in zip(columns, values, strict=True) for node in column.encode([value])[0]]


def _decode(columns: Sequence[Column], nodes: Sequence[float]) -> list[Any]:
    rest = iter(nodes)
    return [column.decode([next(rest) for _ in column.node_names]) for column in columns]
