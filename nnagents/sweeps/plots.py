"""What a sweep found, as a figure."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..core.parameters import Choice
from ..core.spelling import option
from .summary import headline, summarise
from .table import by_setting, measures, numbered

MOST_CURVES = 12


def plot_sweep(table: pd.DataFrame, measure: str | None = None, by: str | Sequence[str] | None = None) -> Any:
    """A matplotlib Figure: curves with bands if several steps were kept, a heat map for two parameters, or points.

    `by` is as for `summarise`.
    """
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.5), layout="constrained", dpi=130)
    axes, (rows, names) = figure.subplots(), numbered(table, by)
    if rows.index.has_duplicates and measures(rows) and measure in (None, *measures(rows)):
        _curves(axes, rows, names, measure or measures(rows)[0])
    else:
        summary = summarise(table, by)
        measure = Choice(option("measure"), None, options=list(summary.columns.drop(names))).check(
            measure or headline(table)
        )
        is_full_grid = len(names) == 2 and summary[names].nunique(dropna=False).prod() == len(summary)
        (_heat_map if is_full_grid else _points)(axes, summary, names, measure)
    # A $ in a user's name is not mathematics.
    for words in figure.findobj(lambda artist: hasattr(artist, "set_parse_math")):
        words.set_parse_math("mathdefault" in words.get_text())  # type: ignore[attr-defined]
    return figure


def caption(values: Any) -> str:
    return ", ".join(f"{value:g}" if isinstance(value, float) else str(value) for value in values) or "all runs"


def _curves(axes: Any, table: pd.DataFrame, names: list[str], measure: str) -> None:
    settings = by_setting(table, names)
    if settings.ngroups > MOST_CURVES:
        instead = f", or plot {option('measure', 'success_rate')}" if "solved_at" in table else ""
        raise ValueError(
            f"{settings.ngroups} curves would be unreadable: pick at most {MOST_CURVES} settings{instead}."
        )
    for values, rows in settings:
        # A run that stopped early keeps its last value, or the curve would show only the stragglers.
        # At a step that only other runs report, it lies on its own line.
        runs = rows.set_index("step", append=True)[measure].astype(float).unstack(0).sort_index().interpolate("index")
        low, middle, high = runs.quantile([0.25, 0.5, 0.75], axis=1).to_numpy()
        (line,) = axes.plot(runs.index, middle, label=caption(values if names else ()))
        axes.fill_between(runs.index, low, high, color=line.get_color(), alpha=0.2, linewidth=0)
    axes.set(xlabel="step", ylabel=f"{measure} (median and quartiles)")
    axes.legend(title=", ".join(names), frameon=False)


def _heat_map(axes: Any, summary: pd.DataFrame, names: list[str], measure: str) -> None:
    (columns, across), (rows, up) = (
        pd.factorize(summary[name], sort=pd.api.types.is_numeric_dtype(summary[name]), use_na_sentinel=False)
        for name in names
    )
    grid = np.empty((len(up), len(across)))
    grid[rows, columns] = summary[measure]
    limits = {"vmin": 0, "vmax": 1} if measure == "success_rate" else {}
    axes.figure.colorbar(axes.imshow(grid, origin="lower", aspect="auto", **limits), label=measure)
    for axis, values, name in zip((axes.xaxis, axes.yaxis), (across, up), names, strict=True):
        stride = -(-len(values) // 12)
        axis.set_ticks(range(0, len(values), stride), [caption([value]) for value in values[::stride]])
        axis.set_label_text(name)
    if max(len(caption([value])) for value in across) > 8:
        axes.figure.autofmt_xdate(rotation=25)


def _points(axes: Any, summary: pd.DataFrame, names: list[str], measure: str) -> None:
    numeric = len(names) == 1 and pd.api.types.is_numeric_dtype(summary[names[0]])
    summary = summary.sort_values(names) if numeric else summary
    places = summary[names[0]] if numeric else [caption(values) for values in summary[names].to_numpy(object)]
    bars = (summary[["success_low", "success_high"]].T - summary[measure]).abs() if measure == "success_rate" else None
    axes.errorbar(places, summary[measure], yerr=bars, fmt="o-" if numeric else "o", capsize=3)
    axes.set(xlabel=", ".join(names), ylabel=measure + " (95% interval)" * (bars is not None))
    if not numeric:
        axes.figure.autofmt_xdate(rotation=25)
