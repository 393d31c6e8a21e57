"""What a sweep found, as a figure."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..core.parameters import Choice
from ..core.spelling import option
from ..tables.frame import listed
from .curves import caption, draw_curves
from .summary import AVERAGES, headline, summarise, usual_tests
from .table import measures, numbered


def plot_sweep(
    table: pd.DataFrame,
    measure: str | Sequence[str] | None = None,
    by: str | Sequence[str] | None = None,
    average: str | None = None,
) -> Any:
    """A matplotlib Figure: curves with bands if several steps were kept, a heat map for two parameters, or points.

    A protocol's runs get a curve for each test, or each of several measures, with the stages shaded. Curves show the
    median and quartiles or, with `average="mean"`, the mean and its 95% interval. `by` is as for `summarise`.
    """
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.5), layout="constrained", dpi=130)
    rows, names = numbered(table, by)
    wanted = [] if measure is None else listed(option("measure"), measure)
    if rows.index.has_duplicates and measures(rows) and set(wanted) <= set(measures(rows)):
        names = [name for name in names if name not in ("stage", "stage_name")]
        draw_curves(figure, rows, names, wanted or usual_tests(rows) or measures(rows)[:1], average or "median")
    else:
        summary = summarise(table, by, average)
        names = list(summary.columns[: summary.columns.get_loc("runs")])
        shown = Choice(option("measure"), None, options=list(summary.columns.drop(names)))
        wanted = list(map(shown.check, wanted or usual_tests(rows) or [headline(table)]))
        is_full_grid = len(names) == 2 and summary[names].nunique(dropna=False).prod() == len(summary)
        if is_full_grid:
            figure.set_figwidth(7 if len(wanted) == 1 else 5 * len(wanted))
            for axes, name in zip(figure.subplots(1, len(wanted), squeeze=False)[0], wanted, strict=True):
                _heat_map(axes, summary, names, name)
        else:
            _points(figure.subplots(), summary, names, wanted, average)
    # A $ in a user's name is not mathematics.
    for words in figure.findobj(lambda artist: hasattr(artist, "set_parse_math")):
        words.set_parse_math("mathdefault" in words.get_text())  # type: ignore[attr-defined]
    return figure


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


def _points(axes: Any, summary: pd.DataFrame, names: list[str], wanted: list[str], average: str | None) -> None:
    numeric = len(names) == 1 and pd.api.types.is_numeric_dtype(summary[names[0]])
    summary = summary.sort_values(names) if numeric else summary
    places = summary[names[0]] if numeric else [caption(values) for values in summary[names].to_numpy(object)]
    spread = ""
    for measure in wanted:
        ends = [f"{measure.replace('success_rate', 'success')}_{end}" for end in ("low", "high")]
        bars = (summary[ends].T - summary[measure]).abs() if ends[0] in summary else None
        if bars is not None:
            spread = f" ({'95% interval' if measure == 'success_rate' else AVERAGES[str(average)]})"
        axes.errorbar(places, summary[measure], yerr=bars, fmt="o-" if numeric else "o", capsize=3, label=measure)
    axes.set(xlabel=", ".join(names), ylabel=(wanted[0] if len(wanted) == 1 else "") + spread)
    if len(wanted) > 1:
        axes.legend(frameon=False)
    if not numeric:
        axes.figure.autofmt_xdate(rotation=25)
