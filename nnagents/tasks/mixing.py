"""Several tasks as one, for interleaved training."""

import functools
from collections.abc import Sequence

import numpy as np

from .dataset import Dataset
from .patterns import Patterns
from .task import Task


@functools.lru_cache(maxsize=16)
def interleaved(tasks: tuple[Task, ...], take_turns: bool) -> Task:
    """The rows of tasks that have one coding, one task after another or else taking turns. Sequences stay whole."""
    first = tasks[0]
    if len(tasks) == 1:
        return first
    name = "+".join(task.name for task in tasks)
    if len({task.outputs for task in tasks}) > 1:
        raise ValueError(f"{name!r} cannot be interleaved: only some of it has targets. Give the rest targets of NaN.")
    units = [np.arange(len(task.examples)) if task.sequences is None else task.sequences for task in tasks]
    counts = [int(numbers[-1]) + 1 for numbers in units]
    ids = np.concatenate([numbers + before for numbers, before in zip(units, np.cumsum([0, *counts]), strict=False)])
    order = in_turns(counts).argsort()[ids].argsort(kind="stable") if take_turns else np.arange(len(ids))
    examples, held_out = np.vstack([task.examples for task in tasks])[order], np.vstack([t.held_out for t in tasks])
    rows = {"name": name, "examples": examples, "held_out": held_out, "labels": None}
    if isinstance(first, Dataset):
        return Dataset.from_json(first.to_json() | rows | {"is_held_out": None, "source": {}, "notes": []})
    kinds = {task.kind for task in tasks}
    kind = first.kind if len(kinds) == 1 else "bits" if kinds == {"bits", "classes"} else "numbers"
    has_sequences = any(task.sequences is not None for task in tasks)
    if len(held_out):
        if has_sequences:
            raise ValueError(f"{name!r} cannot be interleaved: some of it has sequences, and some has held-out rows.")
        return Task(name, kind, first.inputs, examples, held_out)
    labels = [label for task in tasks for label in task.labels or ()]
    return Patterns.from_json(
        rows
        | {"kind": kind, "inputs": first.inputs, "input_names": first.input_names, "output_names": first.output_names}
        | {"sequences": ids[order] if has_sequences else None}
        | ({"labels": [labels[row] for row in order]} if len(labels) == len(order) else {})
    )


def in_turns(counts: Sequence[int]) -> np.ndarray:
    """An order for lists of these lengths, laid end to end, that spreads each evenly among the others."""
    return np.concatenate([np.arange(count) / count for count in counts]).argsort(kind="stable")
