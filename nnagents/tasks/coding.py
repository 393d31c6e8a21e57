"""A network keeps the coding that it was trained with: scaling, labels, the order of columns and the targets' units."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..tables.notation import unit_factor
from .columns import Column
from .dataset import Dataset
from .patterns import Patterns
from .task import Task


def recode(task: Task, like: Task) -> Task:
    """The task's rows as a network that has learnt `like` takes them. What cannot be coded so is refused."""
    if not isinstance(task, Dataset) and not isinstance(like, Dataset):
        return _patterns_like(task, like) if isinstance(task, Patterns) else task
    theirs, ours = _columns(task), _columns(like)
    if theirs == ours and type(task) is type(like):
        return task
    by_name = isinstance(task, Dataset) and isinstance(like, Dataset)
    x, y = np.hsplit(np.vstack([task.examples, task.held_out]), [task.inputs])
    try:
        inputs = _recoded("input", x, theirs[0], ours[0], by_name)
        targets = _recoded("target", y, theirs[1], ours[1], by_name and len(ours[1]) > 1)
    except ValueError as error:
        raise ValueError(
            f"{task.name!r} cannot be coded like {like.name!r}, which this network has learnt. {error} "
            "Make a new model."
        ) from None
    examples, held_out = np.vsplit(np.hstack([inputs, targets]), [len(task.examples)])
    if isinstance(like, Dataset):
        saved = like.to_json() | {"name": task.name, "examples": examples, "held_out": held_out, "source": {}}
        recoded: Task = Dataset.from_json(saved | {"notes": getattr(task, "notes", [])})
    else:
        kind = task.kind if np.array_equal(targets, y) else "numbers"
        recoded = Task(task.name, kind, like.inputs, examples, held_out)
    recoded.origin, recoded.labels, recoded.is_held_out = task, task.labels, task.is_held_out
    return recoded


def _patterns_like(task: Patterns, like: Task) -> Task:
    """Columns with the network's names take its order, and targets that suit its kind are scored as that."""
    inputs, outputs = (
        [names.index(name) for name in needed] if set(names) == set(needed) else list(range(len(names)))
        for names, needed in ((task.input_names, like.input_names), (task.output_names, like.output_names))
    )
    places = inputs + [task.inputs + place for place in outputs]
    kind = like.kind if like.scoring.has_accuracy and like.kind in task.could_be else task.kind
    if places == sorted(places) and kind == task.kind:
        return task
    names = {
        "input_names": [task.input_names[i] for i in inputs],
        "output_names": [task.output_names[i] for i in outputs],
    }
    recoded = Patterns.from_json(task.to_json() | names | {"examples": task.examples[:, places], "kind": kind})
    recoded.origin = task
    return recoded


def _columns(task: Task) -> tuple[list[Column], list[Column]]:
    if isinstance(task, Dataset):
        return task.input_columns, task.target_columns
    if task.sequences is not None or task.has_gaps:
        raise ValueError(f"{task.name!r} has sequences or lacks targets, so it cannot share a network with a table.")
    return [Column(name) for name in task.input_names], [Column(name) for name in task.output_names]


def _recoded(role: str, nodes: np.ndarray, old: Sequence[Column], new: Sequence[Column], by_name: bool) -> np.ndarray:
    names, needed = [column.name for column in old], [column.name for column in new]
    if set(names) != set(needed) if by_name else len(names) != len(needed):
        raise ValueError(f"Its {role}s are {', '.join(names[:30])}, but the network's are {', '.join(needed[:30])}.")
    parts = np.hsplit(nodes, np.cumsum([len(column.node_names) for column in old])[:-1])
    places = [names.index(name) for name in needed] if by_name else range(len(new))
    return np.hstack([_column(parts[place], old[place], column) for place, column in zip(places, new, strict=True)])


def _column(nodes: np.ndarray, old: Column, new: Column) -> np.ndarray:
    factor = unit_factor(old.name, old.notation, new.notation)
    if old == new and factor == 1:
        return nodes
    values: list[Any] = [old.decode(row) for row in nodes.tolist()]
    if factor != 1:
        values = [value * factor for value in values]
    if new.levels and (factor != 1 or not old.levels):
        values = [round(value, 9) for value in values]  # scaling has left whole numbers a last bit off
    return new.encode(values)
