"""Users' data: coded and scaled for the network, and turned back into their own units."""

import logging
import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..core.parameters import SEED, Choice, Number, did_you_mean, refusal
from ..core.readable import counted, readable
from ..core.spelling import option
from ..tables.cells import lines
from ..tables.dates import in_years
from ..tables.frame import require_distinct_columns
from .columns import Column, as_level, encode_frame
from .task import Task, plain_labels

log = logging.getLogger("nnagents")

TINY = 20  # rows; so few are not split
MOST_NUMBERED_CLASSES = 20
MOST_LEVELS, MOST_LABEL_CELLS = 1_000, 20 * 10**6  # in a column; and rows times labels, in all
SCALINGS = ("standard", "range")
_BY_POSITION = "To pair them by position, give the targets as targets.to_numpy()."


class UnfitTarget(ValueError):
    """The column to be learnt is most likely the wrong one."""


class Dataset(Task):
    """Examples from arrays or DataFrames, a row each. Two pandas objects with the same index are paired by it.

    `kind` is "classification" or "regression"; left out, text and a few whole numbers are classes. A share `held_out`
    (a fifth, or none of a tiny table) is chosen by `split_seed` and never trained on, so every run on one data set is
    tested on the same rows. Numeric inputs are standardised, and missing ones filled in from the training rows. With
    `scaling="range"` they go from 0 to 1, and a row with a missing one is left out.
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
        scaling: str | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        if not isinstance(name, str):
            raise refusal(option("name"), name, "text")
        self.notes = list(notes)
        self.scaling = Choice(option("scaling"), None, options=SCALINGS).check(scaling or SCALINGS[0])
        self._given: tuple[Any, Any, dict[str, Any]] = (
            inputs,
            targets,
            {"name": name, "kind": kind, "held_out": held_out, "split_seed": split_seed},
        )
        x, y = _frame(inputs, "in"), _frame(targets, "out")
        if len(x) != len(y):
            raise ValueError(f"There are {len(x):,} rows of inputs but {len(y):,} of targets.")
        both_are_pandas = all(isinstance(each, pd.DataFrame | pd.Series) for each in (inputs, targets))
        if both_are_pandas and paired_by_index(x.index, y.index):
            self.notes.append(f"Paired the inputs and targets by their index, whose order differs. {_BY_POSITION}")
            y = y.reindex(x.index)
        x, y = self._complete_rows(x, y)
        testing = _split(x, held_out, split_seed)
        self.input_columns: list[Column] = [self._input_column(column, ~testing) for _, column in x.items()]
        x = self._filled_in(x, ~testing)
        self.target_columns = self._target_columns(y, kind, ~testing)
        _require_few_labels([*self.input_columns, *self.target_columns], len(x))
        table = np.hstack([encode_frame(self.input_columns, x), encode_frame(self.target_columns, y)])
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

    def in_range(self) -> "Dataset":
        """The same data with `scaling="range"`. One from a saved run keeps the coding that it has."""
        if self.scaling == "range" or not hasattr(self, "_given"):
            return self
        inputs, targets, options = self._given
        return Dataset(inputs, targets, scaling="range", **options)

    def usual_row(self) -> list[Any]:
        """Each input's mean or commonest label among the training rows. It stands in for a missing one."""
        return _decode(self.input_columns, self.examples[:, : self.inputs].mean(axis=0).tolist())

    def _complete_rows(self, x: pd.DataFrame, y: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Those with their targets, and some inputs or else all."""
        needed = x.isna() if self.scaling == "range" else x.isna().mul(x.isna().all(axis=1), axis=0)
        gaps = np.hstack([needed, y.isna()]).astype(bool)
        gappy = gaps.any(axis=1)
        columns = ", ".join(map(repr, x.columns.append(y.columns)[gaps.any(axis=0)][:8]))
        if (~gappy).sum() < 2:
            raise ValueError("Fewer than two rows are complete." + f" Values are missing in {columns}." * bool(columns))
        if gappy.any():
            where = lines(x.index[gappy], x.index.name or "row")
            self.notes.append(f"Left out {gappy.sum():,} of {len(x):,} rows for missing values in {columns}: {where}.")
        return x[~gappy], y[~gappy]

    def _filled_in(self, x: pd.DataFrame, training: np.ndarray) -> pd.DataFrame:
        gappy, usual = x.columns[x.isna().any()], {}
        for name in gappy:
            known = x[name][training].dropna()
            usual[name] = known.value_counts().idxmax() if _is_of_labels(known) else known.mean()
        if usual:
            self.notes.append(
                f"Filled in {x.isna().to_numpy().sum():,} missing values in {', '.join(map(repr, gappy[:8]))}"
                f"{' and others' * (len(gappy) > 8)} with the training rows' mean or commonest label."
            )
        return x.astype({name: float for name in gappy if pd.api.types.is_numeric_dtype(x[name])}).fillna(usual)

    def _input_column(self, values: pd.Series, training: np.ndarray) -> Column:
        if values[training].isna().all():
            raise ValueError(f"Column {values.name!r} has no value in any training row. Leave it out.")
        if _is_of_labels(values):
            return Column(values.name, levels=self._levels(values.dropna()))
        is_date = pd.api.types.is_datetime64_any_dtype(values)
        known = in_years(values[training].dropna()) if is_date else values[training].dropna().to_numpy(float)
        low, high, mean = float(known.min()), float(known.max()), float(known.mean())
        if low == high == 1:  # a bit that is always on, such as a context, stays on
            return Column(values.name)
        if self.scaling == "range" or np.isin(known, (low, high)).all():  # two values are a bit
            return Column(values.name, low, high - low or 1.0, is_date=is_date)
        return Column(values.name, mean, float(known.std()), is_date=is_date)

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
        if len(levels) < 2 or (not numeric and len(levels) > max(TINY, len(y) / 2)):
            raise UnfitTarget(
                f"The target {first.name!r} has {counted(len(levels), 'different value')} in "
                f"{len(y):,} rows, so it holds no classes to learn."
            )
        if len(levels) == len(y) > 2:
            self.notes.append(f"Each row has its own value of the target {first.name!r}, and so is a class of its own.")
        return [Column(first.name, levels=levels, one_node=len(levels) == 2)]

    def _levels(self, values: pd.Series) -> list[Any]:
        levels = sorted(
            {as_level(value) for value in values.unique()}, key=lambda level: (isinstance(level, str), level)
        )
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
        zeros = (1e-9 * column.scale for column in self.input_columns)  # scaling leaves a 0 a last bit off
        values = [0.0 if isinstance(v, float) and abs(v) < zero else v for v, zero in zip(values, zeros, strict=True)]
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
        return (
            super().to_json() | columns | rows | {"notes": self.notes, "source": self.source, "scaling": self.scaling}
        )

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        """The data set that `to_json` wrote."""
        dataset = cls.__new__(cls)
        dataset.input_columns = list(map(Column.from_json, saved["input_columns"]))
        dataset.target_columns = list(map(Column.from_json, saved["target_columns"]))
        dataset._adopt(saved["name"], saved["examples"], saved["held_out"])
        if saved.get("is_held_out"):  # format 1 did not have it
            dataset.is_held_out, dataset.labels = np.array(saved["is_held_out"], bool), saved["labels"]
        dataset.scaling = saved.get("scaling", "range")  # up to format 3 there was no other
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


def _is_of_labels(values: pd.Series) -> bool:
    return not (pd.api.types.is_numeric_dtype(values) or pd.api.types.is_datetime64_any_dtype(values))


def _require_few_labels(columns: list[Column], rows: int) -> None:
    """Each label takes a number in every row, so a small file could fill the memory."""
    labels, worst = sum(len(column.levels) for column in columns), max(columns, key=lambda column: len(column.levels))
    if labels * rows > MOST_LABEL_CELLS:
        raise ValueError(
            f"{labels:,} labels in {rows:,} rows make {labels * rows:,} cells, but at most {MOST_LABEL_CELLS:,} are "
            f"allowed. Column {worst.name!r} has {len(worst.levels):,} of them: leave it out, or use fewer rows."
        )


def _split(x: pd.DataFrame, share: float | None, seed: int) -> np.ndarray:
    """Which rows are held out."""
    if share is None:
        levels = x.nunique()
        truth_table = levels.max() == 2 and len(x) == 2 ** int((levels == 2).sum()) and not x.duplicated().any()
        share = 0.0 if len(x) <= TINY or truth_table else 0.2
    count = round(Number(option("held_out"), None, low=0, high=0.9).check(share) * len(x))
    seed = replace(SEED, name=option("split_seed")).check(seed)
    return np.random.default_rng(seed).permutation(len(x)) < min(count, len(x) - 1)


def _text(value: Any) -> str:
    return readable(value, 5) if isinstance(value, float) else str(value)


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
