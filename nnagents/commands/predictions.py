"""A table of new examples, with a trained network's answers beside them."""

import logging
from typing import Any

from ..models import DeltaModel
from ..sweeps.results import as_csv
from ..tasks.cells import lines
from ..tasks.table import read_frame

log = logging.getLogger("nnagents")


def predictions(model: Any, path: str, reading: dict[str, Any]) -> str:
    if isinstance(model, DeltaModel):
        raise ValueError("--predict is for the multilayer and perceptron models.")
    names = model.task.column_names
    labels = [
        column.name
        for column in getattr(model.task, "input_columns", ())
        if any(isinstance(level, str) for level in column.levels)
    ]
    options = {
        name: reading[name]
        for name in ("header", "delimiter", "decimal", "encoding", "sheet", "missing")
        if name in reading
    }
    frame, notes = read_frame(path, only=[name for name in names if name not in labels], **options)
    if absent := [name for name in names if name not in frame]:
        raise ValueError(f"{path} has no column {absent[0]!r}. It needs a header with {', '.join(names)}.")
    complete = frame[names].dropna()
    if len(complete) < len(frame):
        notes.append(f"No prediction for {lines(frame.index.difference(complete.index))}, where an input is missing.")
    try:
        answers = model.predict(complete.to_numpy(object).tolist())
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    for note in notes:
        log.warning(f"{path}: {note}")
    answers = [
        " ".join(map(str, answer))
        if isinstance(answer, list) and len(answer) > 1
        else answer[0]
        if isinstance(answer, list)
        else answer
        for answer in answers
    ]
    column = "prediction"
    while column in frame:
        column = f"new_{column}"
    frame[column] = complete.assign(answer=answers)["answer"].astype(object)
    return as_csv(frame)
