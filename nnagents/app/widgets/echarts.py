"""A plot as ECharts takes it. Its heading, key and axes' names are HTML around that, where text can wrap."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from ...core.readable import readable
from ...display.colours import BLACK, DEPTH
from ...display.plots import BARS_SHARE, MOST_EDGED, Axis, Bars, Cells, Dots, Line, Plot, Series, label_offsets
from ...display.room import shortened, wrapped

Option = dict[str, Any]

_ROW_PIXELS, _LETTERS_ACROSS, _NAME_LETTERS = 13, 75, 62
_LINE_LETTERS = 30  # of a category's name
_LINES_DOWN = 16  # of a heat map, at the least
_TOOLTIP_LETTERS = 28  # of a name, which leaves room for the value in the narrowest plot
_ENLARGED = 1.8  # times, as chart.vue makes the labels
_SQUARE_PIXELS = 180, 520 / _ENLARGED  # the least that a square plot's axes have, as it is and enlarged
_SHAPES: Option = {"type": "custom", "encode": {"x": [0, 2], "y": [1, 3]}, "tooltip": {"show": False}}
_SMALL = {"fontSize": 11, "color": "#333"}


def frame(plot: Plot) -> Option:
    """All that is around the axes."""
    key: list[Option] = []
    for name, (first, *alike) in groupby(plot.keyed, key=lambda each: each.name):  # as the dots for "now" are
        key.append({"name": name, "colour": BLACK if alike else first.colour, "shape": _shape(first)})
    taken = {each.name for each in plot.keyed}
    stages = {f"{each.name} stage" if each.name in taken else each.name: each.colour for each in plot.stretches}
    key += [{"name": name, "colour": colour, "shape": "patch"} for name, colour in stages.items()]
    measure = "".join(f": {each.name}" for each in plot.series if isinstance(each, Cells))
    rows = len(plot.y.categories) * max(1.1, 0.4 + sum(isinstance(each, Bars) for each in plot.series))
    return {
        "heading": plot.title,
        "more": measure,
        "key": key,
        "keyTitle": plot.key_title,
        "across": plot.x.name,
        "up": plot.y.name,
        "square": plot.square,
        "height": round(rows * _ROW_PIXELS) + 40,
    }


def option(plot: Plot) -> Option:
    """Tooltips are drawn too, so a name in one cannot be HTML."""
    bars = [each for each in plot.series if isinstance(each, Bars)]
    by_axis = all(isinstance(each, Bars if plot.y.categories else Line) for each in plot.series)
    y_axes: list[Option] = [_axis(plot.y) | {"inverse": bool(plot.y.categories) and not plot.y.rises}]
    if plot.y.categories and isinstance(plot.series[0], Line):  # which may pass between the categories
        y_axes.append(_axis(Axis("", -0.5, len(plot.y.categories) - 0.5, hidden=True)) | {"inverse": True})
    if bars:  # their values stand in a column on the right, where no whisker crosses them
        texts = ["\n".join(row) for row in zip(*(each.texts for each in bars), strict=True)]
        y_axes.append(_axis(Axis(categories=texts)) | {"inverse": True, "axisLine": {"show": False}})
    limits = np.array([[axis.low, axis.high] for axis in (plot.x, plot.y)], float)
    small, large = (label_offsets(plot, limits, np.full(2, side)) for side in _SQUARE_PIXELS)
    offsets = [list(zip(*pair, strict=True)) for pair in zip(small, large, strict=True)]
    found: Option = {
        "animation": False,
        "grid": {
            "left": 8,
            "right": 6 if bars else _right_margin(plot),
            "top": 10,
            "bottom": 4,
            "containLabel": True,
        },
        "tooltip": {"trigger": "axis" if by_axis else "item", "renderMode": "richText", "confine": True},
        "xAxis": _axis(plot.x, min(_LINE_LETTERS, _NAME_LETTERS // max(1, len(plot.x.categories))))
        | {"scale": not bars}
        | ({"splitLine": {"show": False}} if plot.stretches else {}),
        "yAxis": y_axes,
        "series": [
            *(_series(each, plot, at) for each, at in zip(plot.series, offsets, strict=True)),
            *_bands(plot),
            _whiskers(plot),
            _background(plot),
        ],
    }
    _fit_across(found["xAxis"])
    for axis in (found["xAxis"], y_axes[0]) if plot.square and not plot.x.whole else ():
        axis["axisLabel"] |= {"showMinLabel": False, "showMaxLabel": False}  # which are no round numbers
        axis["splitNumber"] = 4
    for number, each in enumerate(plot.series):
        if isinstance(each, Cells):
            ends = {"min": each.low, "max": each.high + (each.high == each.low), "dimension": 2}
            key: Option = {
                "show": not _labels(each),
                "text": [readable(each.high, 3), readable(each.low, 3)],
            }
            place = {"right": 0, "top": "middle", "itemWidth": 12, "textStyle": _SMALL}
            found["visualMap"] = ends | key | place | {"seriesIndex": number, "inRange": {"color": DEPTH[12::88]}}
            found["grid"]["right"] += 44 * key["show"]
    return found


def _fit_across(axis: Option) -> None:
    """Long names side by side are broken at their hyphens and blanks, or else slanted."""

    def is_tight(names: list[str]) -> bool:
        return len(names) * max((len(line) for name in names for line in name.split("\n")), default=0) > _NAME_LETTERS

    names = axis.get("data", [])
    if is_tight(names):
        broken = [re.sub(r"(?<=[a-z]{2}[- ])", "\n", name) for name in names]
        axis |= {"axisLabel": axis["axisLabel"] | {"rotate": 40}} if is_tight(broken) else {"data": broken}


def _right_margin(plot: Plot) -> int:
    """For half of the last number on the x axis, or for the label of a mark near it."""
    ends = [abs(each.points[:, 0]).max(initial=0) for each in plot.series if isinstance(each, Line | Dots)]
    largest = plot.x.high or max(filter(np.isfinite, ends), default=0)
    least = 32 if any(mark.text and mark.place > 0.9 * largest for mark in plot.marks) else 16
    return max(least, 4 * len(f"{1.5 * largest:,.0f}")) if largest < 1e10 else 40


def _labels(cells: Cells) -> list[list[str]]:
    return cells.labels(_LETTERS_ACROSS, _LINES_DOWN)


def _shape(series: Series) -> str:
    return "dot" if isinstance(series, Dots) else series.style if isinstance(series, Line) else "patch"


def _axis(axis: Axis, letters: int = _LINE_LETTERS) -> Option:
    if axis.categories:
        labels = _SMALL | {"interval": 0, "lineHeight": _ROW_PIXELS, "hideOverlap": True}
        names = [
            "\n".join(shortened(line, _LINE_LETTERS) for line in name.split("\n"))
            for name in wrapped(axis.categories, letters)
        ]
        return {"type": "category", "data": names, "axisLabel": labels, "axisTick": {"show": False}}
    return {
        "type": "log" if axis.log else "value",
        "show": not axis.hidden,
        "min": axis.low,
        "max": axis.high,
        "scale": True,
        "splitNumber": 4 if axis.high is None else 5,
        "minInterval": int(axis.whole),
        "axisLabel": _SMALL | {"hideOverlap": True, "padding": [0, 4]},
        "axisLine": {"onZero": False, "show": True},
    }


def _series(series: Series, plot: Plot, offsets: list[Any]) -> Option:
    if isinstance(series, Cells):
        labels = _labels(series)
        cells = [
            {"value": [column, row, value if np.isfinite(value) else series.low], "name": series.texts[row][column]}
            | {"label": {"formatter": labels[row][column] if labels else ""}}
            | ({} if np.isfinite(value) else {"itemStyle": {"color": "#eee"}})
            for (row, column), value in np.ndenumerate(series.values)
        ]
        label: Option = {"label": _SMALL | {"show": bool(labels), "lineHeight": _ROW_PIXELS}}
        return {"type": "heatmap", "name": series.name, "data": cells, "tooltip": {"formatter": "{b}"}} | label
    shared = {"name": shortened(series.name, _TOOLTIP_LETTERS), "color": series.colour}
    if isinstance(series, Bars):
        gaps = {"barGap": "0%", "barCategoryGap": f"{1 - BARS_SHARE:.0%}"}
        alone = {"barMaxWidth": 44} if len(plot.series) == 1 else {}
        return shared | {"type": "bar", "data": _listed(series.values)} | gaps | alone
    points = _listed(series.points)
    if isinstance(series, Dots):
        data = [
            {"value": point, "name": name, "label": _label(small) | {"enlarged": _label(large, _ENLARGED)}}
            for point, name, (small, large) in zip(points, series.labels, offsets, strict=False)
        ]
        label = _SMALL | {"formatter": "{b}", "position": "inside"}
        return shared | {"type": "scatter", "data": data or points, "symbolSize": series.size or 0.01, "label": label}
    stroke = {
        "width": 0 if series.style == "dotted" else 1.6,
        "type": "dashed" if series.style == "dashed" else "solid",
    }
    axis = {"yAxisIndex": int(bool(plot.y.categories))}
    marked = series.has_whiskers or len(points) == 1
    return (
        shared | {"type": "line", "data": points, "symbol": "circle", "showSymbol": marked, "lineStyle": stroke} | axis
    )


def _label(offset: tuple[float, float] | None, scale: float = 1) -> Option:
    return {"show": bool(offset), "offset": [scale * side for side in offset or (0, 0)]}


def _whiskers(plot: Plot) -> Option:
    """Each has its two ends, and how far it is off its category's middle."""
    rows = []
    for number, series in enumerate(plot.series):
        if isinstance(series, Bars) and series.spread is not None:
            off = BARS_SHARE * ((number + 0.5) / len(plot.series) - 0.5)
            rows += [[low, row, high, row, off] for row, (low, high) in enumerate(series.spread.tolist())]
        elif isinstance(series, Line) and series.spread is not None and series.has_whiskers:
            rows += [[x, low, x, high, 0] for x, (low, high) in zip(series.points[:, 0], series.spread, strict=True)]
    data = [row for row in np.array(rows).tolist() if np.isfinite(row).all()]
    return _SHAPES | {"data": data, "z": 9}


def _bands(plot: Plot) -> Iterator[Option]:
    """Each is one shape with an `outline`. Its data only make the axes reach it."""
    for line in plot.series:
        if isinstance(line, Line) and line.spread is not None and not line.has_whiskers:
            rows = np.column_stack([line.points[:, 0], line.spread])
            for unbroken in np.ma.clump_unmasked(np.ma.masked_invalid(rows.sum(axis=1))):
                x, low, high = rows[unbroken].T
                outline = np.column_stack([[*x, *x[::-1]], [*low, *high[::-1]]])
                corners = [[*outline.min(axis=0).tolist(), *outline.max(axis=0).tolist()]]
                yield _SHAPES | {"data": corners, "outline": outline.tolist(), "color": line.colour, "clip": True}


def _background(plot: Plot) -> Option:
    edge = {"borderColor": "white", "borderWidth": int(len(plot.stretches) <= MOST_EDGED)}
    areas = [
        [{"xAxis": each.start, "itemStyle": {"color": each.colour} | edge}, {"xAxis": each.end}]
        for each in plot.stretches
    ]
    data = [  # each label stands to the right of its line, over what follows the change
        {"xAxis": mark.place, "name": mark.text, "label": {"position": "insideEndBottom", "show": bool(mark.text)}}
        for mark in plot.marks
    ]
    halo = {"textBorderColor": "white", "textBorderWidth": 3}
    marks = {"data": data, "label": _SMALL | halo | {"formatter": "{b}", "lineHeight": _ROW_PIXELS}}
    return {
        "type": "line",
        "data": [],
        "markArea": {"silent": True, "data": areas, "z": 0},
        "markLine": {"silent": True, "z": 1, "symbol": "none", "precision": 6, "lineStyle": {"color": BLACK}} | marks,
    }


def _listed(values: np.ndarray) -> list[Any]:
    """JSON has no NaN."""
    return np.where(np.isfinite(values), values, None).tolist()  # type: ignore[call-overload]
