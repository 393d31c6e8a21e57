"""What the network has learnt: its answers, its decision boundary and its hidden nodes' maps."""

import json
from typing import Any

import numpy as np

from ...tasks.task import MEASURED_ROWS, Task
from .. import charts
from ..trainer import Trainer
from ..widgets import Bench, Live, Maps, chart, control, table

MOST_ROWS, MOST_MAPS, MOST_CLASSES = 32, 16, 20
QUICK_LINKS = 200  # up to here, the maps keep pace with the view


def learnt(bench: Bench) -> None:
    if bench.session.model.task.inputs == 2:
        Live(bench, _maps, every_frame=len(bench.session.model.links) <= QUICK_LINKS)
    Live(bench, _findings)
    control(
        bench,
        "switch",
        "log-scale? (for Error vs. Epochs)",
        bench.session.log_scale,
        lambda on: bench.store("log_scale", on)(),
    )


def _maps(bench: Bench) -> None:
    Maps(spec=json.dumps(maps(bench.session.trainer)))


def _findings(bench: Bench) -> None:
    trainer, task = bench.session.trainer, bench.session.model.task
    if len(task.examples) <= MOST_ROWS and not len(task.held_out):
        head, *rows = trainer.model.truth_table()  # type: ignore[attr-defined]
        table("Truth table", head, rows)
    elif task.kind == "numbers":
        chart("Predicted against true", _scatter(trainer))
    elif task.outputs <= MOST_CLASSES and (task.kind == "classes" or task.outputs == 1):
        names, counts = confusion(trainer)
        shades = [[0, *row] for row in (counts / np.maximum(1, counts.sum(axis=1, keepdims=True))).tolist()]
        rows = [[name, *row] for name, row in zip(names, counts.tolist(), strict=True)]
        table(
            f"Confusion matrix, {_tested_on(task)} examples",
            ["true \\ answer", *names],
            rows,
            shades=shades,
        )


def _tested_on(task: Task) -> str:
    rows, name = (task.held_out, "held-out") if len(task.held_out) else (task.examples, "training")
    return name if len(rows) <= MEASURED_ROWS else f"{MEASURED_ROWS} of the {name}"


def _tested(trainer: Trainer) -> tuple[np.ndarray, np.ndarray]:
    """Targets and outputs, for the held-out examples if there are any."""
    model: Any = trainer.model
    task = model.task
    rows = (task.test_sample if len(task.held_out) else task.training_sample).table
    return rows[:, task.inputs :], trainer.respond(rows[:, : task.inputs])[:, -task.outputs :]


def confusion(trainer: Trainer) -> tuple[list[str], np.ndarray]:
    model: Any = trainer.model
    one_node = model.task.outputs == 1
    names = [
        model.task.describe(pattern)
        for pattern in ([[model.task.scoring.off], [1.0]] if one_node else np.eye(model.task.outputs).tolist())
    ]
    true, given = (
        (side[:, 0] > model.task.scoring.threshold).astype(int) if one_node else side.argmax(axis=1)
        for side in _tested(trainer)
    )
    counts = np.zeros((len(names), len(names)), int)
    np.add.at(counts, (true, given), 1)
    return names, counts


def _scatter(trainer: Trainer) -> charts.Option:
    task = trainer.model.task  # type: ignore[attr-defined]
    points = [[float(np.ravel(task.decode(row))[0]) for row in pair] for pair in zip(*_tested(trainer), strict=True)]
    ends = [[end, end] for end in (min(true for true, _ in points), max(true for true, _ in points))]
    series = [
        charts.line("perfect", ends),
        {"type": "scatter", "name": _tested_on(task), "data": points, "symbolSize": 5},
    ]
    return charts.plot(task.output_names[0], "Prediction", series, {"scale": True}, {"scale": True})


def maps(trainer: Trainer) -> dict[str, Any]:
    """The output and the hidden nodes over the plane of the two inputs, as shades from 0 to 100, top row first."""
    model: Any = trainer.model
    task = model.task
    side, thinning = (11, 1) if model.why_not_compiled else (39, 3)
    data = task.training_sample.table[:200]
    low, high = data[:, :2].min(axis=0), data[:, :2].max(axis=0)
    margin = (0.25 if task.is_truth_table else 0.06) * np.where(high > low, high - low, 1.0)
    low, high = low - margin, high + margin
    centres = (np.arange(side) + 0.5) / side
    x, y = np.meshgrid(low[0] + centres * (high - low)[0], high[1] - centres * (high - low)[1])
    fields = trainer.respond(np.column_stack([x.ravel(), y.ravel()]))
    hidden, outputs, targets = fields[:, : -task.outputs], fields[:, -task.outputs :], data[:, 2:]
    bounds = (targets.min(), targets.max()) if task.kind == "numbers" else (model.task.scoring.off, 1.0)
    classes = task.kind == "classes"
    names = [node.name for node in model.nodes if not node.is_input]
    return {
        "side": side,
        "classes": classes,
        "output": outputs.argmax(axis=1).tolist() if classes else _shades(outputs[:, 0], *bounds),
        "bounds": list(map(float, bounds)),
        "points": np.column_stack(
            [
                ((data[:, :2] - low) / (high - low)).round(3),
                targets.argmax(axis=1) if classes else _shades(targets[:, 0], *bounds),
            ]
        ).tolist(),
        "axes": task.input_names,
        "ends": [
            task.describe_inputs(end.tolist()) if len(task.column_names) == 2 else ["", ""] for end in (low, high)
        ],
        "hidden": [
            {
                "name": name,
                "shades": _shades(
                    field.reshape(side, side)[thinning // 2 :: thinning, thinning // 2 :: thinning].ravel(),
                    -1.0 if field.min() < 0 else 0.0,
                    max(1.0, field.max()),
                ),
            }
            for name, field in zip(names, hidden.T[:MOST_MAPS], strict=False)
        ],
        "more": max(0, hidden.shape[1] - MOST_MAPS),
    }


def _shades(values: np.ndarray, low: float, high: float) -> list[int]:
    return np.nan_to_num(100 * (values - low) / ((high - low) or 1.0)).clip(0, 100).round().astype(int).tolist()
