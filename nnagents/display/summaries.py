"""A sweep's summary as a plot."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..core.readable import percent, readable
from ..sweeps.summary import AVERAGES
from .colours import SKY, of_series
from .plots import Axis, Bars, Cells, Line, Plot, Series

_MOST_BARS = 20  # of a number's values; more make a curve


def caption(values: Any) -> str:
    """Some settings' values, as a label."""
    return ", ".join(f"{value:g}" if isinstance(value, float) else str(value) for value in values) or "all runs"


def is_full_grid(summary: pd.DataFrame, names: Sequence[str]) -> bool:
    """Whether it has every combination of two parameters."""
    return len(names) == 2 and summary[names].nunique(dropna=False).prod() == len(summary)


def summary_plot(
    summary: pd.DataFrame,
    names: Sequence[str],
    measures: Sequence[str],
    average: str | None,
    as_bars: bool = False,
    spell: Callable[[str], str] = str,
) -> Plot:
    """A heat map of the first measure for two parameters, a curve for a number, and otherwise or `as_bars` bars.

    `spell` gives a column's name as it is to be shown.
    """
    if is_full_grid(summary, names):
        return _heat_map(summary, names, measures[0], average, spell)
    is_number = len(names) == 1 and pd.api.types.is_numeric_dtype(summary[names[0]])
    is_curve = is_number and not (as_bars and len(summary) <= _MOST_BARS)
    summary = summary.sort_values(list(names)) if is_curve else summary
    series: list[Series] = []
    meaning = ""
    for number, measure in enumerate(measures):
        values, spread = summary[measure].to_numpy(float), _spread(summary, measure)
        if spread is not None:
            meaning = _meaning(measure, average)
        if is_curve:
            points = np.column_stack([summary[names[0]], values])
            series.append(Line(spell(measure), points, of_series(number), "marked", spread))
        else:
            colour = of_series(number) if len(measures) > 1 else SKY
            series.append(Bars(spell(measure), values, [_text(measure, value) for value in values], colour, spread))
    low, high = (0, 1) if all(map(_is_share, measures)) and (as_bars or not is_curve) else (None, None)
    measured = Axis(((spell(measures[0]) if len(measures) == 1 else "") + meaning).strip(), low, high)
    varied = ", ".join(map(spell, names))
    if is_curve:
        return Plot("Summary", Axis(varied, log=_suits_log(summary[names[0]].to_numpy(float))), measured, series)
    return Plot(
        "Summary", measured, Axis(varied, categories=list(map(caption, summary[names].to_numpy(object)))), series
    )


def _spread(summary: pd.DataFrame, measure: str) -> np.ndarray | None:
    ends = [f"{measure.removesuffix('_rate')}_{end}" for end in ("low", "high")]
    return summary[ends].to_numpy(float) if ends[0] in summary else None


def _meaning(measure: str, average: str | None) -> str:
    return f" ({'95% interval' if measure == 'success_rate' else AVERAGES[str(average)]})"


def _suits_log(values: np.ndarray) -> bool:
    """Whether sorted values span a factor of 30, and lie more evenly on a logarithmic axis, as 0.01, 0.1 and 1 do."""
    if not (values[0] > 0 and values[-1] >= 30 * values[0]) or len(values) < 3:
        return False
    linear, logarithmic = (np.diff(places).max() / np.ptp(places) for places in (values, np.log(values)))
    return bool(logarithmic < linear)


def _heat_map(
    summary: pd.DataFrame, names: Sequence[str], measure: str, average: str | None, spell: Callable[[str], str]
) -> Plot:
    (columns, across), (rows, up) = (
        pd.factorize(summary[name], sort=pd.api.types.is_numeric_dtype(summary[name]), use_na_sentinel=False)
        for name in names
    )
    grid = np.empty((len(up), len(across)))
    grid[rows, columns] = summary[measure]
    known = grid[np.isfinite(grid)] if np.isfinite(grid).any() else np.zeros(1)
    low, high = (0, 1) if measure == "success_rate" else (known.min(), known.max())
    name, texts = spell(measure), [[_text(measure, value) for value in row] for row in grid]
    if (spread := _spread(summary, measure)) is not None:
        name += _meaning(measure, average)
        for row, column, ends in zip(rows, columns, spread, strict=True):
            written = (f"{end:.0%}" if _is_share(measure) else as_written(end, 3) for end in ends)
            interval = "no spread" if ends[0] == ends[1] else " to ".join(written)  # which is not certainty
            texts[row][column] += "" if np.isnan(ends).any() else f"\n{interval}"
    cells = Cells(name, grid, texts, low, high)
    x, y = (
        Axis(spell(name), categories=[caption([value]) for value in values], rises=True)
        for name, values in zip(names, (across, up), strict=True)
    )
    return Plot("Summary", x, y, [cells])


def _is_share(measure: str) -> bool:
    return measure == "success_rate" or measure.endswith("accuracy")


def as_written(value: float, digits: int = 4) -> str:
    """A summary's number. It is infinite for a time that too few runs have reached."""
    return readable(value, digits) if np.isfinite(value) else "none" if np.isnan(value) else "not reached"


def _text(measure: str, value: float) -> str:
    return percent(value) if _is_share(measure) and np.isfinite(value) else as_written(value, 3)
