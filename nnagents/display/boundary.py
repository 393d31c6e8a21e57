"""What a network with two inputs does all over their plane."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.readable import signed
from ..tasks.task import Task
from .answers import activations, class_names, classes_of, places_of, some_of
from .colours import SIGNED, levels, of_series

_MOST_POINTS = 200


@dataclass(frozen=True)
class Boundary:
    """Each map is a square of places in a list of colours, top row first. The `points` are shares of the square."""

    axes: list[str]
    ends: np.ndarray  # the lowest and the highest of each input, in the user's units
    output: np.ndarray
    colours: list[str]  # of the output and the points
    key: dict[str, str]  # what some of those stand for
    points: np.ndarray  # across, up, and the target's colour
    rows: str  # which those are
    hidden: dict[str, np.ndarray]  # in the colours SIGNED, each from its lowest possible activation to its highest


def has_boundary(model: Any) -> bool:
    """Whether its answer follows from two inputs alone."""
    task = getattr(model, "task", None)
    if task is None or (task.inputs, len(task.column_names)) != (2, 2) or not task.outputs or len(task.examples) < 3:
        return False
    return not any(node.delayed_incoming for node in model.nodes)


def boundary(model: Any, side: int, most_hidden: int = 0) -> Boundary:
    """From `side` x `side` answers. A task with several targets shows its first, unless they are classes."""
    task: Task = model.task
    rows = task.training_sample.table
    low, high = rows[:, :2].min(axis=0), rows[:, :2].max(axis=0)
    margin = (0.25 if len(rows) <= 4 else 0.06) * np.where(high > low, high - low, 1.0)
    low, high = low - margin, high + margin
    centres = (np.arange(side) + 0.5) / side
    x, y = np.meshgrid(low[0] + centres * (high - low)[0], high[1] - centres * (high - low)[1])
    fields = activations(model, np.column_stack([x.ravel(), y.ravel()]))
    outputs = fields[:, places_of(model, model.network.outputs)]
    rows = rows[task.has_target(rows)]
    rows = rows[some_of(len(rows), _MOST_POINTS)]
    colours, key, (of_outputs, of_targets) = _coloured(task, outputs, rows[:, 2 : 2 + task.outputs])
    hidden = [node for node in model.nodes if not node.is_input and not node.is_output][:most_hidden]
    return Boundary(
        task.input_names,
        np.array([_in_units(task, low), _in_units(task, high)]).T,
        of_outputs.reshape(side, side),
        colours,
        key,
        np.column_stack([(rows[:, :2] - low) / (high - low), of_targets]),
        "the training rows"
        if len(rows) == len(task.examples)
        else f"{len(rows)} of {len(task.examples):,} training rows",
        {
            node.name: levels(field, -1.0 if field.min() < 0 else 0.0, max(1.0, field.max())).reshape(side, side)
            for node, field in zip(hidden, fields[:, places_of(model, hidden)].T, strict=True)
        },
    )


def _coloured(task: Task, outputs: np.ndarray, targets: np.ndarray) -> tuple[list[str], dict[str, str], list[Any]]:
    names = class_names(task)
    if task.scoring.is_one_of_many:
        colours = [of_series(number) for number in range(len(names))]
        return colours, dict(zip(names, colours, strict=True)), [classes_of(task, each) for each in (outputs, targets)]
    first = targets[:, 0]
    ends = (task.scoring.off, 1.0) if task.scoring.has_accuracy else (np.nanmin(first), np.nanmax(first))
    names = names or [f"{task.output_names[0]} {_first_answer(task, end)}" for end in ends]
    key = dict(zip(names, (SIGNED[0], SIGNED[-1]), strict=True))
    return SIGNED, key, [levels(each[:, 0], *ends) for each in (outputs, targets)]


def _first_answer(task: Task, output: float) -> str:
    return signed(np.ravel(task.decode([output] * task.outputs))[0])


def _in_units(task: Task, inputs: np.ndarray) -> list[float]:
    columns = task.input_columns
    return [x * c.scale + c.offset for x, c in zip(inputs, columns, strict=True)] if columns else inputs.tolist()
