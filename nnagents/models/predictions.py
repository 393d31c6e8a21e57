"""A table of new examples, with a trained network's answers beside them."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.files import as_cell
from ..core.parameters import did_you_mean, label
from ..tables.cells import lines
from ..tables.frame import READING_OPTIONS, listed, read_frame
from ..tables.notation import unit_factor
from ..tasks.columns import Column, encode_frame
from ..tasks.dataset import Dataset


def predictions(
    model: Any, path: str, reading: dict[str, Any], data: bytes | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """The table's own cells as they are, then a column of answers; and notes on how it was read.

    `reading` and `data` are as for `read_frame`.
    """
    names = model.task.column_names
    options = {name: reading[name] for name in READING_OPTIONS if name in reading}
    if learnt := marks_of_missing(model.task):
        options["missing"] = [*learnt, *listed("missing", options.get("missing"))]
    written = read_frame(path, data, verbatim=True, **options).frame
    places = [f"column{i + 1}" for i in range(len(names))]
    has_no_header = list(written) == places
    frame, notes = _read_as_learnt(model.task, places if has_no_header else names, path, data, options)
    if has_no_header:
        frame, written = frame.set_axis(names, axis=1), written.set_axis(names, axis=1)
    if absent := [name for name in names if name not in frame]:
        near = did_you_mean(absent[0], frame.columns).replace("Did you mean", "Should it be what is now")
        raise ValueError(f"{path} has no column {absent[0]!r}. It needs {', '.join(names)}.{near}")
    complete = _filled_in(frame[names], model.task, notes)
    rows = complete.to_numpy(object).tolist()
    try:
        answers = model.predict(rows)
    except ValueError as error:
        raise ValueError(f"{path}{_place_of_refusal(model.task, rows, complete.index)}: {error}") from None
    notes += _note_beyond_training(model, complete)
    answers = [(a[0] if len(a) == 1 else " ".join(map(str, a))) if isinstance(a, list) else a for a in answers]
    column = "prediction"
    while column in frame:
        column = f"new_{column}"
    return written.assign(**{column: pd.Series(answers, complete.index, dtype=object)}), notes


def marks_of_missing(task: Any) -> list[str]:
    """Those that its table was read with, such as -99. They mean the same in new rows."""
    return list(map(str, listed("missing", (getattr(task, "source", None) or {}).get("missing"))))


def _read_as_learnt(
    task: Any, names: list[str], path: str, data: bytes | None, options: dict[str, Any]
) -> tuple[pd.DataFrame, list[str]]:
    """The file calls the task's input columns by these `names`. They come in the units of the training rows."""
    columns = dict(zip(names, task.input_columns or map(Column, names), strict=True))
    numbers = [name for name, column in columns.items() if not any(isinstance(level, str) for level in column.levels)]
    like = {name: column.notation for name, column in columns.items() if column.notation}
    frame, notes, notations = read_frame(path, data, only=numbers, like=like, **options)
    for name, notation in notations.items():
        if (factor := unit_factor(columns[name].name, notation, like.get(name))) != 1:
            frame[name] *= factor
    return frame, notes


def beyond_training(model: Any, inputs: np.ndarray) -> tuple[str, np.ndarray]:
    """Words for any inputs that lie outside those of all its training rows, as in a wrong unit; and in which rows."""
    course = model.runner.course
    names_trained = set(map(label, course.protocol.trained)) if course else set()
    trained = [task for name, task in course.tests.items() if name in names_trained] if course else []
    is_beyond = model.task.is_beyond_training(inputs, trained)
    names = ", ".join(np.array(model.task.input_names)[is_beyond.any(axis=0)][:5])
    return f"Beyond all that it was trained on: {names}" * bool(names), is_beyond.any(axis=1)


def _note_beyond_training(model: Any, frame: pd.DataFrame) -> list[str]:
    if not isinstance(model.task, Dataset) or frame.empty:
        return []
    words, is_beyond = beyond_training(model, encode_frame(model.task.input_columns, frame))
    return [f"{words}, on {lines(frame.index[is_beyond])}."] if words else []


def _filled_in(frame: pd.DataFrame, task: Any, notes: list[str]) -> pd.DataFrame:
    """Only a table has values to stand in for missing ones, and a row needs some of its own."""
    kept = frame.dropna(how="all" if isinstance(task, Dataset) else "any")
    if len(kept) < len(frame):
        notes.append(f"No prediction for {lines(frame.index.difference(kept.index))}, where inputs are missing.")
    if not (gappy := kept.isna().any(axis=1)).any():
        return kept
    notes.append(f"Filled in missing inputs on {lines(kept.index[gappy])} from the training rows.")
    return kept.astype(object).where(kept.notna(), pd.Series(task.usual_row(), frame.columns, object), axis=1)


def _place_of_refusal(task: Any, rows: list[Any], numbers: pd.Index) -> str:
    for number, row in zip(numbers, rows, strict=True):
        try:
            task.encode(row)
        except ValueError:
            return f", line {number}"
    return ""


def as_csv(table: pd.DataFrame) -> str:
    """With no cell that a spreadsheet would take for a formula."""
    cells = table.map(as_cell, na_action="ignore").rename(columns=as_cell)
    return cells.convert_dtypes().to_csv(index=False, lineterminator="\n")
