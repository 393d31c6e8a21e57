"""What a sweep found, as a figure."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..core.parameters import Choice
from ..core.spelling import option
from ..sweeps.summary import headline, summarise, usual_tests
from ..sweeps.table import measures, numbered
from ..tables.frame import listed
from .plots import Axis, Bars
from .summaries import is_full_grid, summary_plot
from .sweep_curves import Panels, curve_panels


def plot_sweep(
    table: pd.DataFrame,
    measure: str | Sequence[str] | None = None,
    by: str | Sequence[str] | None = None,
    average: str | None = None,
    *,
    ax: Any = None,
) -> Any:
    """A matplotlib Figure: curves with bands if several steps were kept, a heat map for two parameters, points for a
    number, or bars.

    A protocol's runs get a curve for each test, or each of several measures, with the stages shaded. Curves show the
    median and quartiles or, with `average="mean"`, the mean and its 95% interval. `by` is as for `summarise`. Given
    `ax`, which is matplotlib axes for each panel, it draws there and gives those back.
    """
    from . import figures  # importing this name should not load matplotlib

    rows, names = numbered(table, by)
    wanted = [] if measure is None else listed(option("measure"), measure)
    if rows.index.has_duplicates and measures(rows) and set(wanted) <= set(measures(rows)):
        names = [name for name in names if name not in ("stage", "stage_name")]
        panels = curve_panels(rows, names, wanted or usual_tests(rows) or measures(rows)[:1], average or "median")
        return (
            _side_by_side(panels) if ax is None and panels.plots[1:] else figures.figure_of(panels.plots, ax, (7, 4.5))
        )
    summary = summarise(table, by, average)
    names = list(summary.columns[: summary.columns.get_loc("runs")])
    shown = Choice(option("measure"), None, options=list(summary.columns.drop(names)))
    wanted = list(map(shown.check, wanted or usual_tests(rows) or [headline(table)]))
    groups = [[name] for name in wanted] if is_full_grid(summary, names) else [wanted]
    plots = [replace(summary_plot(summary, names, group, average), title="") for group in groups]
    bars = sum(len(each.values) for each in plots[0].series if isinstance(each, Bars))
    height = float(np.clip(1.2 + 0.22 * bars, 2.5, 40)) if bars else 4.5
    return figures.figure_of(plots, ax, (5 if plots[1:] else 7, height))


def _side_by_side(panels: Panels) -> Any:
    """They share their axes and their key."""
    from . import figures

    first, down = panels.plots[0], math.ceil(len(panels.plots) / panels.across)
    figure, key = figures.new_figure(1 + 3.4 * panels.across, 1 + 2.6 * down), dict[str, Any]()
    grid = figure.subplots(down, panels.across, sharex=True, sharey=True, squeeze=False).ravel()
    for axes, plot in zip(grid, panels.plots, strict=False):
        figures.draw(replace(plot, x=Axis(), y=Axis()), axes)
        axes.title.set_wrap(True)
        axes.tick_params(labelbottom=True)
        key |= {line.get_label(): line for line in axes.lines if first.is_keyed} | figures.unnamed_stages(axes, plot)
    for unused in grid[len(panels.plots) :]:
        unused.remove()
    figure.supxlabel(max((plot.x.name for plot in panels.plots), key=len), fontsize="medium")
    figure.supylabel(first.y.name, fontsize="medium")
    if key:
        figure.legend(key.values(), key.keys(), title=first.key_title, loc="outside right upper", frameon=False)
    figures.keep_as_text(figure)
    return figure
