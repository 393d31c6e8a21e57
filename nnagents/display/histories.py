"""What a run has measured, step by step."""

import numbers
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..models import DeltaModel
from ..models.courses import measures_of
from ..runs.course import STAGE_COLUMNS
from ..runs.protocols import total
from ..tasks.task import MEASURED_ROWS, Task
from .colours import BLACK, ORANGE, of_series
from .plots import Axis, Dots, Line, Mark, Plot, Series, as_points
from .stages import attempts_of, has_fixed_length, stages_of, tasks_in_turn
from .thinning import Curves

_NOT_MEASURES = ("solved_at", "random_seed", *STAGE_COLUMNS)
_FEWEST_CRITERIA = 4  # stages with an until; fewer can be read off the other plots


def measures(model: Any) -> list[str]:
    """The columns of its history that make a curve: a protocol's and the user's first."""

    def is_number(value: Any) -> bool:
        return isinstance(value, numbers.Real) and not isinstance(value, bool)

    history = model.datacollector.model_vars
    found = [name for name, values in history.items() if any(map(is_number, (*values[:2], *values[-1:])))]
    found = [name for name in found if name not in (model.TICK, *_NOT_MEASURES)]
    return sorted(found, key=lambda name: name in model.MEASURES)


def run_plots(
    curves: Curves, marks: Sequence[Mark] = (), log: bool = False, title: str = "", now: Mapping[str, Any] | None = None
) -> list[Plot]:
    """Its reporters, perhaps under a `title`, and its tests or its error.

    `marks` are what was done by hand. If that was since the last step, `now` may have the tests' or reporters' values.
    """
    model, course = curves.model, curves.model.runner.course
    ours = model.MEASURES | (measures_of(course) if course else {})
    reported = [name for name in measures(model) if name not in ours]
    present = [now[name] for name in reported] if now and now.keys() >= set(reported) else []
    plots = [_with_present(measures_plot(curves, reported, marks, title), present)] if reported else []
    if isinstance(model, DeltaModel):
        return [*plots, *trial_plots(curves, marks)]
    if course and course.tests:
        return [*plots, *_test_plots(curves, marks, log, now), *_lengths_plot(model)]
    return [*plots, error_plot(curves, marks, log)] if model.task.outputs else plots


def measures_plot(curves: Curves, names: Sequence[str], marks: Sequence[Mark] = (), title: str = "") -> Plot:
    """Any columns of the history."""
    usual = names[0] if len(names) == 1 else "Reporters" if curves.model.MEASURES.keys().isdisjoint(names) else ""
    return _over_steps(curves.model, title or usual, Axis(), {name: curves.of(name) for name in names}, marks)


def error_plot(curves: Curves, marks: Sequence[Mark] = (), log: bool = False) -> Plot:
    """NetLogo's plot, with the held-out error if there is one."""
    task = curves.model.task
    lines = [Line("training", error_curve(curves, "epoch_error", task), BLACK)]
    if count := len(task.held_out):
        name = "held out" if count <= MEASURED_ROWS else f"{MEASURED_ROWS} of {count:,} held out"
        lines.append(Line(name, error_curve(curves, "test_error", task), ORANGE))
    epochs = replace(steps_axis(curves.model), name="Epochs (training: the mean during each)")
    return Plot("Error vs. Epochs", epochs, error_axis(task.error_name, log, lines), lines, marks=marks)


def trial_plots(curves: Curves, marks: Sequence[Mark] = ()) -> list[Plot]:
    """The delta network's outputs and weights over its whole schedule."""
    return [
        _over_steps(curves.model, title, axis, {name: curves.of(name) for name in names}, marks)
        for title, axis, names in (
            ("Identification", Axis("Output", 0, 1), ("correct", "incorrect")),
            ("Weights", Axis("Weight"), ("w1", "w2")),
        )
    ]


def error_curve(curves: Curves, column: str, task: Task) -> np.ndarray:
    """A column of errors, in the task's units."""
    points = curves.of(column)
    return np.column_stack([points[:, 0], list(map(task.error_in_units, points[:, 1].tolist()))])


def error_axis(name: str, log: bool, lines: Sequence[Any]) -> Axis:
    """From 0, or logarithmic if that is wanted and would leave out no point."""
    name = name[0].upper() + name[1:]
    if log and suits_log(lines):
        return Axis(f"{name} (log scale)", log=True)
    return Axis(name + " (no log scale: it reaches 0)" * log, 0)


def suits_log(lines: Sequence[Any]) -> bool:
    """Whether a logarithmic axis has a place for each of their points."""
    return not any((line.points[:, 1] <= 0).any() for line in lines)


def steps_axis(model: Any) -> Axis:
    """Up to its end if that is known, or else growing with the run."""
    end = model.runner.last_step if not model.runner.course or has_fixed_length(model.runner.course.protocol) else None
    return Axis(f"{model.TICK.title()}s", 0, end or (10 if model.progress.ticks < 10 else None), whole=True)


def _test_plots(curves: Curves, marks: Sequence[Mark], log: bool, now: Mapping[str, Any] | None) -> list[Plot]:
    model, course = curves.model, curves.model.runner.course
    now = now if now and all(f"{name}_error" in now for name in course.tests) else None
    sampled = f" in {MEASURED_ROWS} rows" * course.has_large_tests
    errors = {name: error_curve(curves, f"{name}_error", task) for name, task in course.tests.items()}
    present = [task.error_in_units(now[f"{name}_error"]) for name, task in course.tests.items() if now]
    plot = _with_present(_over_steps(model, f"Error{sampled}", Axis(), errors, marks), present)
    plots = [replace(plot, y=error_axis(model.task.error_name, log, plot.series))]
    if all(task.scoring.has_accuracy for task in course.tests.values()):
        shares = {name: curves.of(f"{name}_accuracy") for name in course.tests}
        plot = _over_steps(model, f"Accuracy{sampled}", Axis("Share of rows right", 0, 1), shares, marks)
        plots.insert(0, _with_present(plot, [now[f"{name}_accuracy"] for name in course.tests if now]))
    return [replace(plot, is_keyed=True) for plot in plots]


def _with_present(plot: Plot, values: list[float]) -> Plot:
    """If there are any values, a dot for each of its curves at the last mark."""
    if not values:
        return plot
    dots = [
        Dots("now", as_points([[plot.marks[-1].place, value]]), line.colour, 9)
        for line, value in zip(plot.series, values, strict=True)
        if isinstance(line, Line)
    ]
    return replace(plot, series=[*plot.series, *dots])


def _lengths_plot(model: Any) -> list[Plot]:
    """For a protocol with many stages that end at a criterion: how long each of those took, by its name."""
    course = model.runner.course
    if total(course.protocol.stages, lambda stage: bool(getattr(stage, "until", None))) < _FEWEST_CRITERIA:
        return []
    ends: dict[str, list[Any]] = {period.name: [] for period in course.protocol.written_periods if period.until}
    for attempt in (attempts := attempts_of(model)):
        ends[attempt.name].append([attempt.number, attempt.steps])
    colours = _colours(model, list(ends))
    lines: list[Series] = [Line(name, as_points(points), colours[name], "marked") for name, points in ends.items()]
    if missed := [[attempt.number, attempt.steps] for attempt in attempts if not attempt.is_met]:
        lines.append(Dots("cut off at its limit", as_points(missed), BLACK, 8))
    x, y = (
        Axis("Stage", 0, course.protocol.periods, whole=True),
        Axis(f"{model.TICK.title()}s (log scale)", 1, log=True),
    )
    return [Plot("Length of each stage", x, y, lines, is_keyed=True)]


def _colours(model: Any, names: list[str]) -> dict[str, str]:
    """A protocol's task has one colour in every plot."""
    tasks = tasks_in_turn(model.runner.course.protocol) if model.runner.course else []
    in_turn = dict.fromkeys([*(tasks if set(tasks) & set(names) else ()), *names])
    return {name: of_series(number) for number, name in enumerate(in_turn)}


def _over_steps(model: Any, title: str, y: Axis, curves: Mapping[str, np.ndarray], marks: Sequence[Mark]) -> Plot:
    colours = _colours(model, list(curves))
    lines: list[Line] = []
    for name, points in curves.items():
        hides_another = len(points) > 1 and any(np.array_equal(points, line.points) for line in lines)
        lines.append(Line(name, points, colours[name], "dashed" if hides_another else "plain"))
    stretches, edits = stages_of(model)
    return Plot(title, steps_axis(model), y, lines, stretches, [*edits, *marks])
