"""Measures against steps, with a band for the spread of the runs and a shade for each stage of a protocol."""

import math
from typing import Any

import numpy as np
import pandas as pd

from ..core.spelling import option
from .summary import AVERAGES, averages
from .table import by_setting, has_stages

MOST_CURVES, MOST_PANELS = 12, 24
_MOST_SHADES, _MOST_UPRIGHT_LABELS = 500, 12
_SHADES = ("#ffffff", "#e8e8e8", "#fdf0d5", "#e3eef9", "#e7f3e3", "#f5e6f0")
_NARROWEST_LABEL = 0.012  # of the axis, for each letter of a stage's name


def caption(values: Any) -> str:
    """Some settings' values, as a label."""
    return ", ".join(f"{value:g}" if isinstance(value, float) else str(value) for value in values) or "all runs"


def draw_curves(figure: Any, table: pd.DataFrame, names: list[str], wanted: list[str], average: str) -> None:
    """Several measures get a panel for each setting. One has a curve for each, in a panel for each protocol."""
    of_panels = names if len(wanted) > 1 else [name for name in names if name == "protocol"]
    of_curves = [name for name in names if name not in of_panels]
    panels, curves = by_setting(table, of_panels), by_setting(table, of_curves).ngroups * len(wanted)
    if curves > MOST_CURVES:
        instead = f", or plot {option('measure', 'success_rate')}" if "solved_at" in table else ""
        things = "settings" if len(wanted) == 1 else "measures"
        raise ValueError(f"{curves} curves would be unreadable: pick at most {MOST_CURVES} {things}{instead}.")
    if panels.ngroups > MOST_PANELS:
        raise ValueError(f"{panels.ngroups} panels would be unreadable: pick at most {MOST_PANELS} settings.")
    across = table[of_panels[-1]].nunique(dropna=False) if len(of_panels) > 1 else min(panels.ngroups, 3)
    across = 2 if panels.ngroups == 4 and len(of_panels) == 1 else min(across, 6)
    down = math.ceil(panels.ngroups / across)
    if panels.ngroups > 1:
        figure.set_size_inches(1 + 3.4 * across, 1 + 2.6 * down)
    grid = figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel()
    colours: dict[str, str] = {}
    shades: dict[str, str] = {}
    is_stretched = False
    for axes, (setting, rows) in zip(grid, panels, strict=False):
        if has_stages(rows):
            places = _shade_stages(axes, rows, shades)
            is_stretched |= bool((places != rows["step"]).any())
            rows = rows.assign(step=places)
        for values, of_curve in by_setting(rows, of_curves):
            for measure in (name for name in wanted if len(wanted) == 1 or of_curve[name].notna().any()):
                label = measure if len(wanted) > 1 else caption(values if of_curves else ())
                _curve(axes, of_curve, measure, average, label, colours.setdefault(label, f"C{len(colours)}"))
        axes.set_title(_title(of_panels, setting), fontsize="medium", wrap=True, pad=16 if has_stages(rows) else 6)
    for unused in grid[panels.ngroups :]:
        unused.remove()
    for axes in figure.axes:
        axes.tick_params(labelbottom=True)
    endings = {name.rpartition("_")[2] for name in wanted}
    what = wanted[0] if len(wanted) == 1 else endings.pop() if len(endings) == 1 else "value"
    steps = "step, with each stage as long as its slowest run" if is_stretched else "step"
    lines = {line.get_label(): line for axes in figure.axes for line in axes.lines}
    legend = {"handles": lines.values(), "labels": lines.keys(), "title": ", ".join(of_curves), "frameon": False}
    if panels.ngroups == 1:
        grid[0].set(xlabel=steps, ylabel=f"{what} ({AVERAGES[average]})")
        grid[0].legend(**legend)
    else:
        figure.supxlabel(steps, fontsize="medium")
        figure.supylabel(f"{what} ({AVERAGES[average]})", fontsize="medium")
        if curves > 1:
            figure.legend(**legend, loc="outside right upper")


def _title(names: list[str], values: Any) -> str:
    shown = zip(names, values if names else (), strict=True)
    return ", ".join(caption([value]) if name == "protocol" else f"{name} {caption([value])}" for name, value in shown)


def _curve(axes: Any, rows: pd.DataFrame, measure: str, average: str, label: str, colour: str) -> None:
    by_step = rows.set_index("step", append=True)
    runs = by_step[measure].astype(float).unstack(0).sort_index()
    # A run that stopped early keeps its last value, or the curve would show only the stragglers.
    # At a step that only other runs report, it lies on its own line.
    runs = _in_stages(runs, by_step["stage"].unstack(0).sort_index()) if has_stages(rows) else runs.interpolate("index")
    low, middle, high = averages(runs.T, average, measure)
    if has_stages(rows) and rows["stage_over"].astype(bool).all() and rows["stage_step"].max() > 1:
        # Nothing is known of the way between the stages' ends.
        axes.plot(runs.index, middle, "o:", label=label, color=colour)
        axes.vlines(runs.index, low, high, color=colour)
    else:
        axes.plot(runs.index, middle, label=label, color=colour, marker="." if len(runs) <= 12 else "")
        axes.fill_between(runs.index, low, high, color=colour, alpha=0.2, linewidth=0)


def _in_stages(runs: pd.DataFrame, stages: pd.DataFrame) -> pd.DataFrame:
    """Only the steps at which each run has a row, or has ended its stage and so keeps the value of its last row.

    A measure may jump from one stage to the next, so nothing is interpolated.
    """
    has_row, following = stages.notna(), stages.bfill()
    waits = following.isna() | following.gt(stages.max(axis=1), axis=0)
    last_values = runs.fillna(np.inf).where(has_row).ffill().replace(np.inf, np.nan)  # a gap, as in a rest, stays one
    return last_values[(has_row | waits).all(axis=1)]


def _shade_stages(axes: Any, rows: pd.DataFrame, shades: dict[str, str]) -> pd.Series:
    """Gives each row's place on the axis. Stages that end at a criterion are lined up at their starts."""
    if rows["stage"].isna().any() or rows.groupby("stage")["stage_name"].nunique().max() > 1:
        return rows["step"]  # protocols that are pooled have no stages in common
    stages = rows.assign(start=rows["step"] - rows["stage_step"]).groupby("stage")
    lengths, names = stages["stage_step"].max(), stages["stage_name"].first()
    starts = stages["start"].max()
    if (stages["start"].min() < starts).any():
        starts = starts.iloc[0] + lengths.cumsum() - lengths
    span = (starts + lengths).max() - starts.min()
    are_shown = 1 < (lengths > 0).sum() <= _MOST_SHADES
    for start, length, name in zip(starts, lengths, names, strict=True) if are_shown else ():
        if length:
            shade = shades.setdefault(name, _SHADES[len(shades) % len(_SHADES)])
            axes.axvspan(start, start + length, facecolor=shade, edgecolor="#cccccc", linewidth=0.5, zorder=0)
            if length >= _NARROWEST_LABEL * len(name) * span:
                place = {"transform": axes.get_xaxis_transform(), "ha": "center", "va": "bottom"}
                axes.text(start + length / 2, 1.0, name, **place, fontsize="small", color="#555555")
            elif len(starts) <= _MOST_UPRIGHT_LABELS:
                place = {"transform": axes.get_xaxis_transform(), "ha": "center", "va": "bottom", "rotation": 90}
                axes.text(start + length / 2, 0.02, name, **place, fontsize="small", color="#555555")
    axes.margins(x=0.01)
    return rows["stage"].map(starts) + rows["stage_step"]
