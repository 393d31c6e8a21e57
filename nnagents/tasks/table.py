"""A user's table as a task."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ..core.parameters import check_names, refusal
from ..core.spelling import option
from ..tables.frame import MISSING, column_named, listed, read_frame
from .dataset import MOST_LEVELS, Dataset, UnfitTarget

_YEARS = 1500, 2200

OPTIONS = {
    "target": "the column to learn (default: the last)",
    "inputs": "the columns to learn from (default: all others but ids)",
    "kind": "classification or regression (default: text and a few whole numbers are classes)",
    "held_out": "the share of rows kept for testing (default: 0.2, or none of a tiny table)",
    "split_seed": "picks those rows (default: 0)",
    "scaling": "standard, or range: inputs from 0 to 1, and no row with a missing one (default: standard)",
    "name": "what results call it (default: the file's name)",
    "header": "whether the first row holds the names",
    "delimiter": "what parts the cells",
    "decimal": "the decimal mark, . or ,",
    "encoding": "for text that is not UTF-8, UTF-16 or Windows Western",
    "sheet": "which sheet of a workbook",
    "missing": f"what stands for no value, besides an empty cell (default: {' '.join(MISSING)})",
    "categorical": "columns whose numbers are labels",
}


def read_table(
    path: str | os.PathLike[str],
    target: str | None = None,
    *,
    inputs: Sequence[str] | None = None,
    kind: str | None = None,
    held_out: float | None = None,
    split_seed: int = 0,
    scaling: str | None = None,
    name: str | None = None,
    data: bytes | None = None,
    **reading: Any,
) -> Dataset:
    """Read a text, ARFF or xlsx file. By default the target is the last column, and the inputs all the rest but ids.

    `kind`, `held_out`, `split_seed` and `scaling` are as for `Dataset`, and `data` and `reading` as for `read_frame`.
    Whatever is skipped or assumed is logged, and kept in the result's `notes`.
    """
    check_names(reading, OPTIONS, "read_table")
    if not isinstance(target, str | None):
        raise refusal(option("target"), target, "the name of one column")
    named = listed("inputs", inputs)
    if inputs is not None and not 0 < len(set(named)) == len(named):
        raise refusal(option("inputs"), inputs, "one or more columns, each named once")
    only = None if inputs is None else [*named, target]
    offered: dict[str, Any] = {"categorical": ()}
    frame, notes, notations = read_frame(path, data, only=only, **offered | reading)
    file = Path(path).name
    try:
        if frame.shape[1] == 1 and reading.get("delimiter"):
            raise ValueError(f"With {option('delimiter', reading['delimiter'])} it has only one column. Give another.")
        if frame.shape[1] == 1:
            raise ValueError(
                f"It has only one column. If it has more, say what parts them: {option('delimiter', ':')}."
            )
        target = _last_column(frame) if target is None else column_named("target", target, frame)
        chosen = frame.columns.drop(target) if inputs is None else [column_named("inputs", i, frame) for i in named]
        if target in chosen:
            raise ValueError(f"{target!r} is the target, so it cannot be an input too.")
        if inputs is None:
            chosen = _useful(frame[chosen], notes)
        dataset = Dataset(
            frame[chosen],
            frame[target],
            name=file if name in (None, "") else name,
            kind=kind,
            held_out=held_out,
            split_seed=split_seed,
            scaling=scaling,
            notes=notes,
        )
    except ValueError as error:
        remedy = f" Name another with {option('target', ...)}" * isinstance(error, UnfitTarget)
        raise ValueError(f"{file}: {error}{remedy}") from None
    options = {
        "inputs": inputs,
        "kind": kind,
        "held_out": held_out,
        "split_seed": split_seed or None,
        "scaling": scaling,
        "name": name,
        **reading,
    }
    for columns in (dataset.input_columns, dataset.target_columns):
        columns[:] = [replace(column, notation=notations.get(column.name)) for column in columns]
    dataset.labels = frame.index.get_indexer(dataset.labels).tolist()  # counted from 0 as pandas would, not by line
    dataset.source = {"path": file, "target": target} | {
        key: value for key, value in options.items() if value is not None
    }
    return dataset


def _last_column(frame: pd.DataFrame) -> str:
    """Stray cells beside the table make one that has no name and is mostly empty."""
    strays = [name for name in frame if name.startswith("unnamed") and frame[name].isna().mean() > 0.5]
    return [frame.columns[-1], *frame.columns.drop(strays)][-1]


def _useful(frame: pd.DataFrame, notes: list[str]) -> list[str]:
    kept = []
    for name, column in frame.items():
        reason = "is mostly empty" if column.isna().mean() > 0.5 else _like_an_id(column, alone=frame.shape[1] == 1)
        if reason:
            remedy = f" To use it, list the columns in {option('inputs', ...)}" * (
                column.dtype == float or column.nunique() <= MOST_LEVELS
            )
            notes.append(f"Left out column {name!r}, which {reason}.{remedy}")
        else:
            kept.append(name)
    if not kept:
        raise ValueError(" ".join(["No column is left as an input.", *notes]))
    return kept


def _like_an_id(column: pd.Series, alone: bool) -> str | None:
    values, name = column.dropna(), re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(column.name)).lower()
    distinct = values.nunique()
    if (values.dtype == float and (values % 1).any()) or pd.api.types.is_datetime64_any_dtype(values):
        return None
    if re.search(r"(^|[^a-z])(id|uuid)$", name) or (
        distinct == len(values) > 2 and re.fullmatch(r"index|row|no\.?|nr\.?|#|unnamed.*", name)
    ):
        return "is named like an id"
    if values.dtype == float:
        goes_up_by_1 = distinct == len(values) > 8 and values.diff().iloc[1:].eq(1).mean() > 0.9
        return "just counts the rows" if goes_up_by_1 and not alone and not values.between(*_YEARS).all() else None
    if distinct > max(8, len(values) / 2) or distinct == len(values) > 3:
        return "has different text in most rows, like an id"
    return f"has {distinct:,} different labels, like a name" if distinct > MOST_LEVELS else None
