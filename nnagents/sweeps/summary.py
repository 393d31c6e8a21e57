"""What a sweep found, as a table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from .table import by_setting, measures, numbered


def summarise(table: pd.DataFrame, by: str | Sequence[str] | None = None) -> pd.DataFrame:
    """A row for each setting (or each value of the columns in `by`), from each run's last step.

    `success_rate` has an exact (Clopper-Pearson) 95% interval. `median_solved_at` counts a run that was not solved as
    taking for ever, so it is infinite unless at least half were. The measures are means over the runs that are "ok".
    The table may be sorted, filtered or joined from several. A run that is in it twice counts once.
    """
    from scipy.stats import beta

    table, names = numbered(table, by)
    last = table[table["step"] == table.groupby(level=0)["step"].transform("max")].sort_index()
    ok = last["status"] == "ok"
    runs = last[names].assign(
        runs=1, diverged=last["status"] == "diverged", failed=~ok & (last["status"] != "diverged")
    )
    summary = by_setting(runs, names)[["runs", "diverged", "failed"]].sum()
    if "solved_at" in last:
        times = by_setting(runs.assign(time=last["solved_at"].astype(float).where(ok).fillna(np.inf)), names)["time"]
        solved, count = times.agg(lambda time: np.isfinite(time).sum()).to_numpy(int), summary["runs"].to_numpy()
        summary = summary.assign(
            solved=solved,
            success_rate=solved / count,
            success_low=np.nan_to_num(beta.ppf(0.025, solved, count - solved + 1), nan=0.0),
            success_high=np.nan_to_num(beta.ppf(0.975, solved + 1, count - solved), nan=1.0),
            median_solved_at=times.agg(lambda time: np.quantile(time, 0.5, method="inverted_cdf")).to_numpy(),
        )
    for name in measures(table):
        summary[name] = (
            by_setting(runs.assign(value=last[name].astype(float).where(ok)), names)["value"].mean().to_numpy()
        )
    return summary.reset_index(drop=not names)


def headline(table: pd.DataFrame) -> str:
    """The column of the summary that says most."""
    found = measures(table)
    if "test_error" in found:
        return "test_accuracy" if "test_accuracy" in found else "test_error"
    return "success_rate" if "solved_at" in table else next(iter(found), "runs")
