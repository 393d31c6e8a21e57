"""The network's answers for rows that it has never seen, in the user's units."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...core.readable import counted
from ...display.networks import captions_of
from ...models import predictions
from ...tables.notation import Notation
from ...tables.numerals import numbers_among, typed_number
from ...tasks.columns import Column
from ...tasks.dataset import Dataset
from .session import Session
from .table_file import Upload
from .typed import shown

MOST_BOXES = 60


@dataclass(frozen=True)
class Entry:
    """An input column's box, or its chooser if it has `levels`."""

    name: str
    text: str
    levels: list[str]
    is_date: bool = False
    notation: Notation | None = None

    @property
    def caption(self) -> str:
        """It differs from any setting's, even if the column is called "seed"."""
        return f"{self.name} ="


def can_predict(model: Any) -> bool:
    """Whether there are any other rows to ask about."""
    task = model.task
    has_other_rows = bool(task.input_columns) or not task.is_truth_table
    return bool(task.outputs) and task.sequences is None and has_other_rows


def entries(session: Session) -> list[Entry]:
    """What has not been typed is as in the task's first row."""
    task = session.model.task
    usual = task.describe_inputs(task.all_rows.table[0, : task.inputs].tolist())
    columns = task.input_columns or list(map(Column, task.column_names))
    found = []
    for column, text in zip(columns, usual, strict=True):
        typed, levels = session.new_row.get(column.name), list(map(str, column.levels))
        is_fitting = typed in levels if levels else isinstance(typed, str if column.is_date else float)
        is_fitting &= not _is_missing(task, typed, column.notation)  # it may have been typed before that was said
        found.append(Entry(column.name, shown(typed) if is_fitting else text, levels, column.is_date, column.notation))
    return found


def set_entry(session: Session, entry: Entry, text: str) -> None:
    """A label, a date or a number. A table's emptied box gets what a missing value would."""
    task, text = session.model.task, text.strip()
    value = text if _is_missing(task, text, entry.notation) else _parsed(entry, text)
    if _is_missing(task, value, entry.notation):
        value = task.usual_row()[task.column_names.index(entry.name)]
    session.new_row = session.new_row | {entry.name: value}


def _parsed(entry: Entry, text: str) -> str | float:
    if entry.is_date:
        Column(entry.name, is_date=True).encode([text])
    return text if entry.levels or entry.is_date else typed_number(entry.name, text, entry.notation or Notation())


def _is_missing(task: Any, value: Any, notation: Notation | None) -> bool:
    marks = predictions.marks_of_missing(task)
    return isinstance(task, Dataset) and value in ("", *marks, *numbers_among(marks, notation or Notation()))


def answered(model: Any) -> str:
    """What a prediction is of."""
    names = [captions_of(model).get(node.name, node.name) for node in model.network.outputs]
    return (getattr(model.task, "source", None) or {}).get("target") or (names[0] if len(names) == 1 else "answer")


def answer(session: Session) -> str:
    """For the row in the boxes, from the network as it is now."""
    if any(entry.caption in session.drafts for entry in entries(session)):
        return "none until the red box is mended"
    return session.model.task.describe(session.model.outputs(_row(session)))


def beyond_training(session: Session) -> str:
    """A word on any numbers that lie outside those of the training rows."""
    if not session.model.progress.has_learnt:
        return "The network has not been trained yet."
    words, _ = predictions.beyond_training(session.model, np.array([session.model.task.encode(_row(session))]))
    return words and f"{words}."


def _row(session: Session) -> list[Any]:
    return [entry.text if entry.levels or entry.is_date else float(entry.text) for entry in entries(session)]


def answer_table(session: Session, upload: Upload) -> str:
    """The table as CSV, with a column of predictions. It stays on the page, so that its options can be mended."""
    session.new_table = upload = replace(upload, notes=())
    table, notes = predictions.predictions(session.model, upload.name, upload.options, upload.data)
    rows, epochs = counted(table.iloc[:, -1].count(), "row"), counted(session.model.epoch, "epoch")
    done = f"{rows} of {upload.name} got a prediction after {epochs}."
    session.new_table = replace(upload, notes=(done, *notes))
    return predictions.as_csv(table)
