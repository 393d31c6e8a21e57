"""A plot as plain data. figures.py draws one with matplotlib, and the dashboard with ECharts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .colours import BLACK
from .room import Box, Room

BARS_SHARE = 0.7  # of a category's height
MOST_EDGED = 40  # stretches; more get no lines between them


@dataclass(frozen=True)
class Axis:
    """With `categories`, a place on it is the number of one of them."""

    name: str = ""
    low: float | None = None
    high: float | None = None
    log: bool = False
    whole: bool = False  # its ticks are whole numbers
    categories: Sequence[str] = ()
    hidden: bool = False
    rises: bool = False  # its first category is the lowest, where a list has it at the top


@dataclass(frozen=True)
class Line:
    """Rows of x and y, which NaN breaks. `spread` has a low and a high y for each.

    The `style` is "plain", "dashed", "marked" or "dotted". The last two mark each point, and show a spread as
    whiskers, where the others have a band.
    """

    name: str
    points: np.ndarray
    colour: str = BLACK
    style: str = "plain"
    spread: np.ndarray | None = None

    @property
    def has_whiskers(self) -> bool:
        """Whether its points are marked, and so would have them."""
        return self.style in ("marked", "dotted")


@dataclass(frozen=True)
class Dots:
    """Rows of x and y, perhaps with a label each. The `size` is a diameter in pixels. At 0 it has only labels."""

    name: str
    points: np.ndarray
    colour: str = BLACK
    size: float = 6
    labels: Sequence[str] = ()


@dataclass(frozen=True)
class Bars:
    """One for each category of the y axis, with its value printed as in `texts`. NaN has no bar."""

    name: str
    values: np.ndarray
    texts: Sequence[str]
    colour: str = BLACK
    spread: np.ndarray | None = None


@dataclass(frozen=True)
class Cells:
    """A heat map: a row for each category of the y axis, and a column for each of the x axis.

    It may lack `texts`. One may have a second line, for its interval.
    """

    name: str
    values: np.ndarray
    texts: Sequence[Sequence[str]]
    low: float
    high: float
    is_signed: bool = False  # it is red above 0 and blue below, as weights are

    def labels(self, letters: float, lines: float) -> list[list[str]]:
        """As much of the texts as fits in a map that is so many letters wide and lines high. That may be nothing."""
        rows, columns = self.values.shape
        for count in (2, 1) if 2.5 * rows <= lines else (1,):
            kept = [[text.split("\n")[:count] for text in row] for row in self.texts]
            if kept and columns * (1 + max(len(line) for row in kept for text in row for line in text)) <= letters:
                return [["\n".join(text) for text in row] for row in kept]
        return []


class Stretch(NamedTuple):
    """A shaded part of the x axis. A figure writes as many of its `details` in it as fit."""

    name: str
    start: float
    end: float
    colour: str
    details: Sequence[str] = ()


@dataclass(frozen=True)
class Mark:
    """Something that happened at a place on the x axis."""

    place: float
    text: str


Series = Line | Dots | Bars | Cells


@dataclass(frozen=True)
class Plot:
    """Series with names get a key if there are several, or if it `is_keyed`. A `square` plot has one scale."""

    title: str
    x: Axis
    y: Axis
    series: Sequence[Series] = ()
    stretches: Sequence[Stretch] = ()
    marks: Sequence[Mark] = ()
    square: bool = False
    is_keyed: bool = False
    key_title: str = ""

    @property
    def keyed(self) -> list[Line | Dots | Bars]:
        """The series that its key names."""
        named = [each for each in self.series if each.name and not isinstance(each, Cells)]
        return named if len(named) > 1 or self.is_keyed else []


def label_offsets(plot: Plot, limits: np.ndarray, size: np.ndarray) -> list[list[tuple[float, float] | None]]:
    """For each series' labels: how many pixels across and down from its dot each one has room, if it has any.

    The axes are of that `size` in pixels, and the rows of `limits` are the ends of x and of y.
    """
    all_dots = [each if isinstance(each, Dots) else Dots("", as_points([])) for each in plot.series]
    corner, span = (limits[0, 0], limits[1, 1]), np.ptp(limits, axis=1) * (1, -1)
    spots = [((each.points[: len(each.labels)] - corner) / span * size).tolist() for each in all_dots]
    room = Room(size[0], size[1], (Box(x, y, 7, 7) for of_series in spots for x, y in of_series))
    return [
        [room.beside(x, y, len(label)) if each.size else (0, 0) for (x, y), label in zip(at, each.labels, strict=True)]
        for at, each in zip(spots, all_dots, strict=True)
    ]


def shared_scale(y: Axis, plots: Sequence[Plot]) -> Axis:
    """With round ends that hold the curves of all these plots. On scales of their own, unlike curves look alike."""
    lines = [each for plot in plots for each in plot.series if isinstance(each, Line)]
    parts = [line.points[:, 1] for line in lines] + [line.spread.ravel() for line in lines if line.spread is not None]
    values = np.ma.masked_invalid(np.concatenate([[np.nan if y.low is None else y.low], *parts])).compressed()
    if not len(values) or not np.ptp(values):
        return y
    step = 10 ** np.floor(np.log10(np.ptp(values))) / 2
    low, high = (float(f"{step * end:.12g}") for end in (np.floor(values.min() / step), np.ceil(values.max() / step)))
    return replace(y, low=low if y.low is None else y.low, high=high)


def axis_names(values: Any) -> tuple[str, str]:
    """Across and up, for a row of numbers. Only a pandas Series has any."""
    is_named = isinstance(values, pd.Series)
    return (str(values.index.name or ""), str(values.name or "")) if is_named else ("", "")


def as_points(rows: Sequence[Sequence[float]] | np.ndarray) -> np.ndarray:
    """Rows of x and y, even if there are none."""
    return np.array(rows, float).reshape(-1, 2)
