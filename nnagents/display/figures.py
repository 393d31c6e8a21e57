"""Plots as matplotlib figures."""

import io
import math
import textwrap
import threading
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from .colours import BLACK, DEPTH, MISSING, SIGNED
from .plots import BARS_SHARE, MOST_EDGED, Axis, Bars, Cells, Dots, Line, Plot, label_offsets
from .room import wrapped

_LETTER_INCHES = 0.07  # of a small label
_MOST_TICKS, _MOST_NUMBERED_CELLS, _MOST_KEYED_STAGES = 24, 200, 8
_LONG_NAME = 32  # letters; a key with such a name would cover the curves
_MOST_INSIDE = 4  # names in a key; with more it stands beside the axes
_LINE_LETTERS = 24  # of a category's name
_KEY_LETTERS, _KEY_LINE_INCHES = 56, 0.17
_DODGE_POINTS = 2.5
_STYLES = {"plain": "-", "dashed": "--", "marked": "o-", "dotted": "o:"}
_SETTINGS_LOCK = threading.Lock()  # matplotlib's are global


class NotebookFigure(Figure):
    """It shows itself in a notebook. Since pyplot does not know it, it is shown once."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=180)
        return picture.getvalue(), {"width": round(90 * self.get_figwidth())}


def new_figure(width: float, height: float, layout: Any = "constrained") -> Any:
    """Of so many inches."""
    return NotebookFigure(figsize=(width, height), layout=layout, dpi=130)


def as_svg(figure: Figure) -> str:
    """Its words stay text, and it names no other file."""
    picture = io.StringIO()
    with _SETTINGS_LOCK, matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "nnagents"}):
        figure.savefig(picture, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return picture.getvalue()[picture.getvalue().index("<svg") :]


def figure_of(plots: Sequence[Plot], ax: Any, size: tuple[float, float]) -> Any:
    """A figure with a panel of this size for each plot. Given axes, it draws there and gives those back."""
    across = min(len(plots), 2 if len(plots) == 4 else 3)
    down = math.ceil(len(plots) / across)
    if ax is None:
        height = size[1] + _KEY_LINE_INCHES * max(map(_lines_of_key_below, plots))
        figure = new_figure(size[0] * across, height * down)
        panels = [figure.add_subplot(down, across, place + 1) for place in range(len(plots))]
    elif np.size(ax) == len(plots):
        panels = list(np.ravel(ax))
    else:
        titles = "; ".join(plot.title for plot in plots)
        raise ValueError(f"ax has {np.size(ax)} axes, but needs one for each of these {len(plots)} plots: {titles}.")
    for axes, plot in zip(panels, plots, strict=True):
        draw(plot, axes)
        add_key(axes, plot)
        keep_as_text(axes)
    return figure if ax is None else ax


def keep_as_text(drawing: Any) -> None:
    """A $ in a user's name is not mathematics. The ticks of a logarithmic axis are."""
    for words in drawing.findobj(Text):
        if "$" in words.get_text() and "mathdefault" not in words.get_text():
            words.set_parse_math(False)


def draw(plot: Plot, axes: Any) -> None:
    """All but its key."""
    for number, series in enumerate(plot.series):
        if isinstance(series, Line):
            _line(axes, series, _DODGE_POINTS * (number - (len(plot.series) - 1) / 2))
        elif isinstance(series, Dots):
            axes.scatter(*series.points.T, s=(0.9 * series.size) ** 2, color=series.colour, label=series.name)
        elif isinstance(series, Bars):
            _bars(axes, series, number, len(plot.series))
        else:
            _cells(axes, series)
    for name, axis in (("x", plot.x), ("y", plot.y)):
        _axis(axes, name, axis)
    if plot.y.categories and not plot.y.rises:
        axes.set_ylim(len(plot.y.categories) - 0.5, -0.5)
    if (plot.y.low, plot.y.high) == (0, 1):
        axes.set_ylim(-0.02, 1.03)  # or a curve along an edge is hardly seen
    if plot.x.high and any(isinstance(each, Line) and each.has_whiskers for each in plot.series):
        _make_room_for_dodging(axes, len(plot.series))
    if plot.square:
        axes.set_aspect(1)
    is_tree = bool(plot.y.categories) and all(isinstance(series, Line) for series in plot.series)
    axes.spines[["top", "right", *["left"] * is_tree]].set_visible(False)  # it would hide a join of like leaves
    _stages(axes, plot)
    _dot_labels(axes, plot)
    axes.set_title(plot.title, fontsize="medium", pad=16 if plot.stretches else 6)


def add_key(axes: Any, plot: Plot) -> None:
    """Of its series, and of any stages that had no room for their names."""
    drawn = {each.get_label(): each for each in (*axes.lines, *axes.collections, *axes.containers)}
    key = {each.name: drawn[each.name] for each in plot.keyed} | unnamed_stages(axes, plot)
    place: dict[str, Any] = {}
    if _lines_of_key_below(plot):
        below = axes.transAxes + ScaledTranslation(0, -0.45, axes.figure.dpi_scale_trans)  # the axis's name too
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": below}
    elif plot.square or len(key) > _MOST_INSIDE or not plot.series or max(map(len, key), default=0) > _LONG_NAME:
        place = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    if key:
        names = [textwrap.fill(name, _KEY_LETTERS) for name in key]
        axes.legend(key.values(), names, title=plot.key_title, fontsize="small", edgecolor="none", **place)


def _lines_of_key_below(plot: Plot) -> int:
    """It stands there if bars or bands fill the axes, or if its names would leave no width for them."""
    names = [each.name for each in plot.keyed]
    has_bands = any(isinstance(each, Line) and each.spread is not None for each in plot.series)
    is_full = any(isinstance(each, Bars) for each in plot.series) or (has_bands and len(names) <= _MOST_INSIDE)
    is_below = is_full or any(len(name) > _LONG_NAME for name in names)
    return sum(len(textwrap.wrap(name, _KEY_LETTERS)) for name in names) * is_below


def unnamed_stages(axes: Any, plot: Plot) -> dict[str, Patch]:
    """A key's entries for them, with their details if those had no room either."""
    written, key = {words.get_gid() for words in axes.texts}, {}
    for each in plot.stretches:
        if f"{'details' if each.details else 'name'} of {each.name}" not in written:
            label = f"{each.name}: {', '.join(each.details)}" if each.details else f"stage {each.name}"
            key[label] = Patch(facecolor=each.colour, edgecolor="#bbbbbb")
    return dict(list(key.items())[:_MOST_KEYED_STAGES])


def _line(axes: Any, line: Line, dodge: float) -> None:
    """Whiskers and their points stand `dodge` points to the right, or one line's would hide another's."""
    x, y = line.points.T
    style = "o" if len(x) == 1 else _STYLES[line.style]
    (drawn,) = axes.plot(x, y, style, color=line.colour, label=line.name, markersize=4)
    if line.spread is not None and line.has_whiskers:
        aside = axes.transData + ScaledTranslation(dodge / 72, 0, axes.figure.dpi_scale_trans)
        for artist in (drawn, axes.vlines(x, *line.spread.T, color=line.colour)):
            artist.set_transform(aside)
    elif line.spread is not None:
        axes.fill_between(x, *line.spread.T, color=line.colour, alpha=0.2, linewidth=0)


def _make_room_for_dodging(axes: Any, count: int) -> None:
    low, high = axes.get_xlim()
    margin = (high - low) * _DODGE_POINTS * (count + 2) / 72 / _inches(axes)[0]  # twice theirs, as the axes may shrink
    axes.set_xlim(low - margin, high + margin)


def _bars(axes: Any, bars: Bars, number: int, count: int) -> None:
    places = np.arange(len(bars.values)) + BARS_SHARE * ((number + 0.5) / count - 0.5)
    values = np.where(np.isfinite(bars.values), bars.values, np.nan)
    axes.barh(places, values, BARS_SHARE / count, color=bars.colour, label=bars.name)
    if bars.spread is not None:
        axes.hlines(places, *bars.spread.T, color=BLACK)
    for place, text in zip(places, bars.texts, strict=True):
        axes.text(1.01, place, text, transform=axes.get_yaxis_transform(), va="center", fontsize="small")


def _cells(axes: Any, cells: Cells) -> None:
    colours = ListedColormap(SIGNED if cells.is_signed else DEPTH).with_extremes(bad=MISSING)
    limits = {"vmin": cells.low, "vmax": cells.high}
    image = axes.imshow(cells.values, colours, origin="lower", aspect="auto", interpolation="none", **limits)
    bar = axes.figure.colorbar(image, ax=axes, label=cells.name)
    wide, high = _inches(axes)
    labels = cells.labels(wide / _LETTER_INCHES, high / (2 * _LETTER_INCHES))
    if any("\n" in text for row in cells.texts for text in row) and not any("\n" in t for row in labels for t in row):
        bar.set_label(cells.name.rpartition(" (")[0] or cells.name)  # the intervals that it names have no room
    if labels and cells.values.size <= _MOST_NUMBERED_CELLS:
        for (row, column), value in np.ndenumerate(cells.values):
            ink = "white" if cells.is_signed and abs(value) > 0.6 * cells.high else "black"
            axes.text(column, row, labels[row][column], ha="center", va="center", fontsize="small", color=ink)


def _axis(axes: Any, name: str, axis: Axis) -> None:
    drawn = getattr(axes, f"{name}axis")
    axes.set(**{f"{name}label": axis.name} | ({f"{name}scale": "log"} if axis.log else {}))
    if axis.low is not None or axis.high is not None:
        getattr(axes, f"set_{name}lim")(axis.low, axis.high)
    if axis.whole:
        drawn.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if axis.hidden:
        drawn.set_visible(False)
        axes.spines["left" if name == "y" else "bottom"].set_visible(False)
    if axis.categories:
        stride = math.ceil(len(axis.categories) / min(_MOST_TICKS, 7 * _inches(axes)["xy".index(name)]))
        letters = int(0.7 * _inches(axes)[0] / _LETTER_INCHES / len(axis.categories[::stride]))  # side by side
        labels = wrapped(axis.categories[::stride], max(1, letters) if name == "x" else _LINE_LETTERS)
        is_tight = name == "x" and max(len(line) for label in labels for line in label.split("\n")) > letters
        slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if is_tight else {}
        drawn.set_ticks(range(0, len(axis.categories), stride), labels, fontsize="small", parse_math=False, **slant)


def _stages(axes: Any, plot: Plot) -> None:
    """Names stand above the stretches that are wide enough, and marks stand upright beside their lines."""
    limits, above = axes.get_xlim(), {"transform": axes.get_xaxis_transform(), "fontsize": "small"}
    letters_a_step = _inches(axes)[0] / _LETTER_INCHES / np.ptp(limits)
    edge = "white" if len(plot.stretches) <= MOST_EDGED else "none"
    for each in plot.stretches:
        axes.axvspan(each.start, each.end, facecolor=each.colour, edgecolor=edge, zorder=0)
        middle, letters = (each.start + each.end) / 2, (each.end - each.start) * letters_a_step
        if len(each.name) < letters:
            axes.text(middle, 1.0, each.name, ha="center", va="bottom", gid=f"name of {each.name}", **above)
        lines = [textwrap.fill(line, int(letters)) for line in each.details if max(map(len, line.split())) < letters]
        if lines:
            axes.text(middle, 0.5, "\n".join(lines), ha="center", va="center", gid=f"details of {each.name}", **above)
    for mark in plot.marks:
        axes.axvline(mark.place, color=BLACK, linestyle=":", linewidth=1)
        ground = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0}  # or a curve would cross it out
        axes.text(mark.place, 0.98, mark.text, rotation=90, ha="left", va="top", bbox=ground, **above)


def _dot_labels(axes: Any, plot: Plot) -> None:
    """Each takes a side of its dot that is free, or else is left out."""
    size = 100 * (np.full(2, _inches(axes).min()) if plot.square else _inches(axes))
    offsets = label_offsets(plot, np.array([axes.get_xlim(), axes.get_ylim()]), size)
    for dots, of_series in zip(plot.series, offsets, strict=True):
        for place, offset in enumerate(of_series):
            if offset and isinstance(dots, Dots):
                aside = {"xytext": (0.72 * offset[0], -0.72 * offset[1]), "textcoords": "offset points"}
                axes.annotate(
                    dots.labels[place], dots.points[place], ha="center", va="center", fontsize="small", **aside
                )


def _inches(axes: Any) -> np.ndarray:
    return axes.bbox.size / axes.figure.dpi
