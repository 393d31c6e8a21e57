"""Measures against steps, with a band for the spread of the runs and a shade for each stage of a protocol."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..core.spelling import option
from ..sweeps.summary import AVERAGES, averages
from ..sweeps.table import by_setting, has_stages
from .colours import of_series, of_stage
from .plots import Axis, Line, Plot, Stretch
from .stages import MOST_STRETCHES
from .summaries import caption

MOST_CURVES, MOST_PANELS = 12, 24


class Panels(NamedTuple):
    """Plots that are best shown so many `across`."""

    plots: list[Plot]
    across: int


def curve_panels(
    table: pd.DataFrame, names: list[str], wanted: list[str], average: str, spell: Callable[[str], str] = str
) -> Panels:
    """Several measures get a panel for each setting. One has a curve for each, in a panel for each protocol.

    `spell` gives a column's name as it is to be shown.
    """
    of_panels = names if len(wanted) > 1 else [name for name in names if name == "protocol"]
    of_curves = [name for name in names if name not in of_panels]
    panels, curves = by_setting(table, of_panels), by_setting(table, of_curves).ngroups * len(wanted)
    if curves > MOST_CURVES:
        instead = f", or plot {option('measure', 'success_rate')}" if "solved_at" in table else ""
        things = "settings" if len(wanted) == 1 else "measures"
        raise ValueError(f"{curves} curves would be unreadable: pick at most {MOST_CURVES} {things}{instead}.")
    if panels.ngroups > MOST_PANELS:
        raise ValueError(f"{panels.ngroups} panels would be unreadable: pick at most {MOST_PANELS} settings.")
    endings = {name.rpartition("_")[2] for name in wanted}
    what = spell(wanted[0]) if len(wanted) == 1 else endings.pop() if len(endings) == 1 else "value"
    shades, of_measures = _colours_of_tasks(table, wanted)
    plots, colours = [], {spell(name): colour for name, colour in of_measures.items() if len(wanted) > 1}
    key: dict[str, Any] = {"is_keyed": curves > 1, "key_title": ", ".join(map(spell, of_curves))}
    for setting, rows in panels:
        places, stretches = _lined_up(rows, shades) if has_stages(rows) else (rows["step"], [])
        lines = []
        for values, of_curve in by_setting(rows.assign(step=places, own_step=rows["step"]), of_curves):
            for measure in (name for name in wanted if len(wanted) == 1 or of_curve[name].notna().any()):
                label = spell(measure) if len(wanted) > 1 else caption(values if of_curves else ())
                colour = colours.setdefault(label, of_series(len(colours)))
                lines.append(_curve(of_curve, measure, average, label, colour))
        x = Axis("step" + ", with each stage as long as its slowest run" * bool((places != rows["step"]).any()))
        y = Axis(f"{what} ({AVERAGES[average]})")
        plots.append(Plot(_title(of_panels, setting), x, y, lines, stretches, **key))
    across = table[of_panels[-1]].nunique(dropna=False) if len(of_panels) > 1 else min(panels.ngroups, 3)
    return Panels(plots, 2 if panels.ngroups == 4 and len(of_panels) == 1 else min(across, 6))


def _colours_of_tasks(table: pd.DataFrame, wanted: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """As in the plots of one run: for the stages, and for the measures if each is of a task of its own."""
    stages = set(table["stage_name"].dropna()) if has_stages(table) else set()
    trained = sorted(name for name in stages if f"{name}_error" in table)
    tasks = [name.rpartition("_")[0] for name in wanted]
    in_turn = trained + sorted(set(tasks) - set(trained))
    colours = {name: of_series(in_turn.index(task)) for name, task in zip(wanted, tasks, strict=True)}
    is_by_task = trained and len(set(tasks)) == len(tasks)
    return {name: of_stage(number) for number, name in enumerate(trained)}, colours if is_by_task else {}


def _title(names: list[str], values: Any) -> str:
    shown = zip(names, values if names else (), strict=True)
    return ", ".join(caption([value]) if name == "protocol" else f"{name} {caption([value])}" for name, value in shown)


def _curve(rows: pd.DataFrame, measure: str, average: str, label: str, colour: str) -> Line:
    by_step = rows.set_index("step", append=True)
    runs = by_step[measure].astype(float).unstack(0).sort_index()
    # A run that stopped early keeps its last value, or the curve would show only the stragglers.
    # At a step that only other runs report, it lies on its own line.
    runs = _in_stages(runs, by_step["stage"].unstack(0).sort_index()) if has_stages(rows) else runs.interpolate("index")
    # Of the way between the stages' ends, nothing is known.
    has_only_ends = has_stages(rows) and rows["stage_over"].astype(bool).all() and rows["stage_step"].max() > 1
    if not has_only_ends:
        runs = _with_breaks(runs, rows["own_step"].sort_values().groupby(level=0).diff().max())
    low, middle, high = averages(runs.T, average, measure)
    style = "dotted" if has_only_ends else "marked" if len(runs) <= 12 else "plain"
    return Line(label, np.column_stack([runs.index, middle]), colour, style, np.column_stack([low, high]))


def _with_breaks(runs: pd.DataFrame, stride: float) -> pd.DataFrame:
    """A line would be invented where the runs report no step in common, or wait for a slower setting."""
    steps = runs.index.to_numpy()
    breaks = steps[:-1][np.diff(steps) > stride] + 0.5
    return runs.reindex(np.union1d(steps, breaks)) if len(breaks) else runs


def _in_stages(runs: pd.DataFrame, stages: pd.DataFrame) -> pd.DataFrame:
    """Only the steps at which each run has a row, or has ended its stage and so keeps the value of its last row.

    A measure may jump from one stage to the next, so nothing is interpolated.
    """
    has_row, following = stages.notna(), stages.bfill()
    waits = following.isna() | following.gt(stages.max(axis=1), axis=0)
    last_values = runs.fillna(np.inf).where(has_row).ffill().replace(np.inf, np.nan)  # a gap, as in a rest, stays one
    return last_values[(has_row | waits).all(axis=1)]


def _lined_up(rows: pd.DataFrame, shades: dict[str, str]) -> tuple[pd.Series, list[Stretch]]:
    """Each row's place on the axis, and the stages. Those that end at a criterion are lined up at their starts."""
    if rows["stage"].isna().any() or rows.groupby("stage")["stage_name"].nunique().max() > 1:
        return rows["step"], []  # protocols that are pooled have no stages in common
    stages = rows.assign(start=rows["step"] - rows["stage_step"]).groupby("stage")
    lengths, names = stages["stage_step"].max(), stages["stage_name"].first()
    starts = stages["start"].max()
    if (stages["start"].min() < starts).any():
        starts = starts.iloc[0] + lengths.cumsum() - lengths
    stretches = [
        Stretch(name, start, start + length, shades.setdefault(name, of_stage(len(shades))))
        for start, length, name in zip(starts, lengths, names, strict=True)
        if length
    ]
    return rows["stage"].map(starts) + rows["stage_step"], stretches if 1 < len(stretches) <= MOST_STRETCHES else []
