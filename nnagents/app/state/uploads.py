"""A user's table: to learn from, or to have answered."""

import contextlib
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from ...tables.frame import READING_OPTIONS, read_frame
from ...tasks.baselines import what_is_learnt
from ...tasks.dataset import Dataset
from ...tasks.table import read_table
from .page import Draft
from .session import Session
from .table_file import READ_FROM, Upload
from .typed import TABLE_CHOICES, as_typed, caption

TABLE = "your table"  # the caption of its draft, while it cannot be read
_LEARNING = ("target", "kind", "inputs", "categorical", "held_out", "missing")
ALL_OPTIONS = tuple(dict.fromkeys([*_LEARNING, *READING_OPTIONS]))  # that have widgets


def table_on_show(session: Session) -> Upload | None:
    """The upload that is being mended, or else the one that the next setup will learn, read just so."""
    if TABLE in session.drafts:
        return session.upload
    upload, wanted = _last_read(session.upload), session.wanted["target_function"]
    wanted = wanted.origin or wanted
    if upload and _is_same(upload.task, wanted):
        return upload
    return replace(READ_FROM[wanted], task=wanted) if wanted in READ_FROM else None


def table_without_file(session: Session) -> dict[str, Any]:
    """How the next setup's table was read, if its file is not here, as a saved run's is not."""
    source = getattr(session.wanted["target_function"], "source", None)
    return source if source and not table_on_show(session) else {}


def new_upload(session: Session, name: str, data: bytes) -> Upload:
    """A file that comes again, as after a cell was mended or for a saved run, keeps the options that it had."""
    for earlier in (table_on_show(session), READ_FROM.get(session.tables[name]) if name in session.tables else None):
        if earlier and earlier.name == name:
            return Upload(name, data, earlier.typed)
    source = table_without_file(session)
    known = [option for option in ALL_OPTIONS if option in source and source["path"] == name]
    typed = {option: as_typed(option, source[option]) for option in known}
    return Upload(name, data, {o: text for o, text in typed.items() if text in TABLE_CHOICES.get(o, [text])})


def _last_read(upload: Upload | None) -> Upload | None:
    return upload.last_read if upload and not upload.task else upload


def _is_same(table: Any, other: Any) -> bool:
    """A run that was opened has a copy of its own, and an option may say only what had been worked out."""
    source = getattr(other, "source", None) or {}
    return table is other or (
        all(table.source.get(name) == source.get(name) for name in ("path", "missing"))
        and _coding(table) == _coding(other)
        and np.array_equal(table.examples, other.examples)
        and np.array_equal(table.held_out, other.held_out)
    )


def _coding(table: Dataset) -> list[dict[str, Any]]:
    """With each column's labels and units."""
    return [asdict(column) for column in (*table.input_columns, *table.target_columns)]


def _was_typed(earlier: Upload, upload: Upload) -> bool:
    changed = {name for name, text in upload.typed.items() if text != earlier.typed.get(name)}
    return earlier.data is upload.data and changed.isdisjoint(["target", *TABLE_CHOICES])


def learn_table(session: Session, upload: Upload) -> None:
    """Make it the task. If it cannot be read it stays on the page with the reason, for its options to be mended."""
    earlier = table_on_show(session) or session.upload
    is_another_file = earlier is None or earlier.data is not upload.data
    if is_another_file and (earlier or session.trainer.has_work):
        session.before(f"uploading {upload.name}")
    if earlier and earlier.name != upload.name:
        session.drop_draft(*map(caption, ALL_OPTIONS))
    with contextlib.suppress(ValueError):
        reading = {name: value for name, value in upload.options.items() if name in READING_OPTIONS}
        upload = replace(upload, columns=tuple(read_frame(upload.name, upload.data, only=[], **reading).frame.columns))
    session.upload = replace(upload, task=None, last_read=_last_read(session.upload))
    try:
        dataset = read_table(upload.name, data=upload.data, **upload.options)
        of_run = session.model.task.origin or session.model.task
        task = of_run if _is_same(dataset, of_run) else dataset  # then the run need not wait for setup
        session.set_value("target_function", task)
    except ValueError as error:
        if earlier and earlier.task and _was_typed(earlier, upload):  # then its box is the place for the reason
            session.upload = earlier
            raise
        session.drafts = session.drafts | {TABLE: Draft("", str(error))}
        return
    READ_FROM[task] = replace(upload, notes=(what_is_learnt(dataset), *dataset.notes), task=None, last_read=None)
    session.upload, session.tables = replace(READ_FROM[task], task=task), session.tables | {task.name: task}
    session.drop_draft(TABLE)


def set_option(session: Session, name: str, text: str) -> None:
    """Read the table on show again."""
    if table := table_on_show(session):
        learn_table(session, table.with_option(name, text))
