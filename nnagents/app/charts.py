"""The plots, as ECharts options."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from ..models import BaseModel, DeltaModel, PerceptronModel
from ..models.schedule import KINDS
from ..tasks.task import MEASURED_ROWS

Option = dict[str, Any]

MOST_POINTS = 400  # more would slow the page, and not show
COLOURS = ["#222222", "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7f7f7f"]
SHADES = dict(zip(KINDS, ["#009e7326", "#e69f0026", "#7f7f7f26"], strict=True))


def curve(model: BaseModel, measure: str) -> list[list[float]]:
    history = model.datacollector.model_vars
    ticks, values = history[model.TICK], history[measure]
    stride = 1 << max(0, math.ceil(math.log2(len(ticks) / MOST_POINTS)))  # a power of two, so that points stay put
    return [
        [ticks[i], values[i]] for i in sorted({*range(0, len(ticks), stride), len(ticks) - 1}) if values[i] is not None
    ]


def line(name: str, points: Sequence[Sequence[float]], **more: Any) -> Option:
    return {"type": "line", "name": name, "data": points, "showSymbol": False, "lineStyle": {"width": 1.5}, **more}


def plot(x: str, y: str, series: list[Option], x_axis: Option | None = None, y_axis: Option | None = None) -> Option:
    legend = len(series) > 1
    return {
        "animation": False,
        "color": COLOURS,
        "grid": {"left": 52, "right": 18, "top": 32 if legend else 12, "bottom": 40},
        "legend": {
            "show": legend,
            "type": "scroll",
            "top": 2,
            "itemWidth": 14,
            "itemHeight": 8,
            "textStyle": {"fontSize": 11},
        },
        "tooltip": {"trigger": "axis", "renderMode": "richText", "confine": True},  # drawn, so a name cannot be HTML
        "xAxis": {
            "type": "value",
            "name": x,
            "nameLocation": "middle",
            "nameGap": 24,
            "splitNumber": 4,
            "axisLabel": {"hideOverlap": True},
            "axisLine": {"onZero": False},
        }
        | (x_axis or {}),
        "yAxis": {
            "type": "value",
            "name": y,
            "nameLocation": "middle",
            "nameGap": 38,
            "splitNumber": 5,
            "axisLine": {"onZero": False},
        }
        | (y_axis or {}),
        "series": series,
    }


def errors(model: Any, kept: Sequence[Any] = (), log: bool = False) -> Option:
    curves = [("this run" if kept else "training", curve(model, "epoch_error"))]
    if len(model.task.held_out):
        curves.append(
            ("held out" + " (sample)" * (len(model.task.held_out) > MEASURED_ROWS), curve(model, "test_error"))
        )
    curves += [(run.name, run.points) for run in kept]
    series = [line(name, [p for p in points if p[1] > 0 or not log]) for name, points in curves]
    last = max((points[-1][0] for _, points in curves if points), default=0)
    return plot(
        "Epochs",
        "Error",
        series,
        {"min": 0, "minInterval": 1, "max": 10 if last < 10 else None},
        {"type": "log"} if log else {"min": 0},
    )


def rule_learned(model: PerceptronModel) -> Option:
    """The four points, and the line on which the weighted sum is 0."""
    bias, w1, w2 = (link.weight for link in model.links)
    ends = []
    if abs(w2) > abs(w1):
        ends = [[x, -(bias + w1 * x) / w2] for x in (-2, 2)]
    elif w1:
        ends = [[-(bias + w2 * y) / w1, y] for y in (-2, 2)]
    examples = model.task.examples.tolist()
    points = [
        {
            "type": "scatter",
            "name": f"target {target:+}",
            "data": [e[:2] for e in examples if e[2] == target],
            "symbolSize": 14,
            "color": colour,
        }
        for target, colour in ((1, "#d62020"), (-1, "#2030d0"))
    ]
    square = {"min": -2, "max": 2, "interval": 1}
    option = plot("input-1", "input-2", [*points, line("rule", ends, color=COLOURS[0])], square, square)
    option["tooltip"]["trigger"] = "item"
    return option


def over_trials(model: DeltaModel, y: str, measures: Sequence[str], y_axis: Option | None = None) -> Option:
    """Two curves over the whole schedule, with its stretches shaded."""
    series = [
        line(name, curve(model, name), color=colour)
        for name, colour in zip(measures, ("#0072b2", "#d55e00"), strict=True)
    ]
    areas: dict[str, list[Any]] = {kind: [] for kind in KINDS}
    stride, start = -(-len(model.trial_kinds) // 1000) | 1, 0
    for kind, run in groupby(model.trial_kinds[::stride].tolist()):
        end = min(start + stride * len(list(run)), len(model.trial_kinds))
        areas[KINDS[kind]].append([{"xAxis": start}, {"xAxis": end}])
        start = end
    option = plot("Trials", y, series, {"min": 0, "max": len(model.trial_kinds), "splitLine": {"show": False}}, y_axis)
    shading = [
        line(
            kind,
            [],
            color=SHADES[kind][:7] + "55",
            markArea={"silent": True, "itemStyle": {"color": SHADES[kind]}, "data": areas[kind]},
        )
        for kind in KINDS
    ]
    option["legend"]["data"] = [*measures, *({"name": kind, "icon": "rect"} for kind in KINDS)]
    return option | {"series": series + shading}


def bars(x: str, y: str, names: Sequence[str], values: dict[str, list[float | None]]) -> Option:
    series = [
        {"type": "bar", "name": name, "data": list(data), "color": colour}
        for (name, data), colour in zip(values.items(), ("#0072b2", "#d55e00"), strict=False)
    ]
    return plot(x, y, series, {"type": "category", "data": list(names)}, {"min": 0, "max": 1})
