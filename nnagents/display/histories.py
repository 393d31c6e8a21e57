"""What a run has measured, step by step."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..models import DeltaModel
from ..tasks.task import MEASURED_ROWS, Task
from .colours import BLACK, BLUE, ORANGE
from .plots import Axis, Line, Mark, Plot
from .stages import trial_stretches
from .thinning import Curves


def error_plot(curves: Curves, marks: Sequence[Mark] = (), log: bool = False) -> Plot:
    """NetLogo's plot, with the held-out error if there is one."""
    task = curves.model.task
    lines = [Line("training", error_curve(curves, "epoch_error", task), BLACK)]
    if count := len(task.held_out):
        name = "held out" if count <= MEASURED_ROWS else f"{MEASURED_ROWS} of {count:,} held out"
        lines.append(Line(name, error_curve(curves, "test_error", task), ORANGE))
    return Plot("Error vs. Epochs", steps_axis(curves.model), error_axis(task.error_name, log), lines, marks=marks)


def error_curve(curves: Curves, column: str, task: Task) -> np.ndarray:
    """A column of errors, in the task's units."""
    points = curves.of(column)
    return np.column_stack([points[:, 0], list(map(task.error_in_units, points[:, 1].tolist()))])


def error_axis(name: str, log: bool) -> Axis:
    """From 0, unless it is logarithmic."""
    return Axis(name[0].upper() + name[1:], None if log else 0, log=log)


def steps_axis(model: Any, end: int | None = None) -> Axis:
    """Up to a known `end`, or else growing with the run."""
    return Axis(f"{model.TICK.title()}s", 0, end or (10 if model.progress.ticks < 10 else None), whole=True)


def trial_plots(curves: Curves, marks: Sequence[Mark] = ()) -> list[Plot]:
    """The delta network's outputs and weights over its whole schedule."""
    model: DeltaModel = curves.model
    steps, stretches = steps_axis(model, model.runner.last_step), trial_stretches(model)

    def plot(title: str, axis: Axis, first: str, second: str) -> Plot:
        lines = [Line(first, curves.of(first), BLUE), Line(second, curves.of(second), ORANGE)]
        return Plot(title, steps, axis, lines, stretches, marks)

    return [
        plot("Identification", Axis("Output", 0, 1), "correct", "incorrect"),
        plot("Weights", Axis("Weight"), "w1", "w2"),
    ]
