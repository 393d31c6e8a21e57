"""What a sweep found, as a table and as a plot."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..parameters import Choice

MOST_CURVES = 12


def varied(table: pd.DataFrame) -> list[str]:
    """The parameters that have more than one value."""
    parameters = table.columns[1 : table.columns.get_loc("random_seed")]
    return [name for name in parameters if table[name].nunique(dropna=False) > 1]


def measures(table: pd.DataFrame) -> list[str]:
    columns = table.columns[table.columns.get_loc("step") + 1 : table.columns.get_loc("status")]
    return [
        name for name in columns if name != "solved_at" and table[name].dtype == float and table[name].notna().any()
    ]


def _by_setting(table: pd.DataFrame, names: list[str]) -> Any:
    return table.groupby(names or (lambda _: 0), sort=False, dropna=False)


def summarise(table: pd.DataFrame, by: Sequence[str] | None = None) -> pd.DataFrame:
    """A row for each setting (or each value of the parameters in `by`), from each run's last step.

    `success_rate` has an exact (Clopper-Pearson) 95% interval. `median_solved_at` counts a run that was not solved as
    taking for ever, so it is infinite unless at least half were. The measures are means over the runs that are "ok".
    """
    from scipy.stats import beta

    names, last = varied(table) if by is None else list(by), table.drop_duplicates("run", keep="last")
    ok = last["status"] == "ok"
    runs = last[names].assign(
        runs=1, diverged=last["status"] == "diverged", failed=~ok & (last["status"] != "diverged")
    )
    summary = _by_setting(runs, names)[["runs", "diverged", "failed"]].sum()
    if "solved_at" in last:
        times = _by_setting(runs.assign(time=last["solved_at"].where(ok).fillna(np.inf)), names)["time"]
        solved, count = times.agg(lambda time: np.isfinite(time).sum()).to_numpy(int), summary["runs"].to_numpy()
        summary = summary.assign(
            solved=solved,
            success_rate=solved / count,
            success_low=np.nan_to_num(beta.ppf(0.025, solved, count - solved + 1), nan=0.0),
            success_high=np.nan_to_num(beta.ppf(0.975, solved + 1, count - solved), nan=1.0),
            median_solved_at=times.agg(lambda time: np.quantile(time, 0.5, method="inverted_cdf")).to_numpy(),
        )
    for name in measures(table):
        summary[name] = _by_setting(runs.assign(value=last[name].where(ok)), names)["value"].mean().to_numpy()
    return summary.reset_index(drop=not names)


def headline(table: pd.DataFrame) -> str:
    """The column of the summary that says most."""
    found = measures(table)
    if "test_error" in found:
        return "test_accuracy" if "test_accuracy" in found else "test_error"
    return "success_rate" if "solved_at" in table else next(iter(found), "runs")


def plot_sweep(table: pd.DataFrame, measure: str | None = None) -> Any:
    """A matplotlib Figure: curves with bands if several steps were kept, a heat map for two parameters, or else points."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.5), layout="constrained", dpi=130)
    axes, names = figure.subplots(), varied(table)
    if table["run"].duplicated().any() and measure in (None, *measures(table)):
        _curves(axes, table, names, measure or measures(table)[0])
    else:
        summary = summarise(table)
        measure = Choice("measure", None, options=list(summary.columns.drop(names))).check(measure or headline(table))
        is_full_grid = len(names) == 2 and summary[names].nunique().prod() == len(summary)
        (_heat_map if is_full_grid else _points)(axes, summary, names, measure)
    # A $ in a user's name is not mathematics.
    for words in figure.findobj(lambda artist: hasattr(artist, "set_parse_math")):
        words.set_parse_math("mathdefault" in words.get_text())  # type: ignore[attr-defined]
    return figure


def caption(values: Any) -> str:
    return ", ".join(f"{value:g}" if isinstance(value, float) else str(value) for value in values) or "all runs"


def _curves(axes: Any, table: pd.DataFrame, names: list[str], measure: str) -> None:
    settings = _by_setting(table, names)
    if settings.ngroups > MOST_CURVES:
        raise ValueError(
            f"{settings.ngroups} curves would be unreadable: pick at most {MOST_CURVES} settings, or plot measure='success_rate'."
        )
    for values, rows in settings:
        # A run that stopped early keeps its last value, or the curve would show only the stragglers.
        runs = rows.pivot(index="step", columns="run", values=measure).ffill()
        low, middle, high = runs.quantile([0.25, 0.5, 0.75], axis=1).to_numpy()
        (line,) = axes.plot(runs.index, middle, label=caption(values if names else ()))
        axes.fill_between(runs.index, low, high, color=line.get_color(), alpha=0.2, linewidth=0)
    axes.set(xlabel="step", ylabel=f"{measure} (median and quartiles)")
    axes.legend(title=", ".join(names), frameon=False)


def _heat_map(axes: Any, summary: pd.DataFrame, names: list[str], measure: str) -> None:
    across, up = (pd.unique(summary[name]) for name in names)
    grid = summary.pivot(index=names[1], columns=names[0], values=measure).loc[up, across]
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
