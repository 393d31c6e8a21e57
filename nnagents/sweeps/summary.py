"""What a sweep found, as a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd


def varied(table: pd.DataFrame) -> list[str]:
    """The parameters that have more than one value."""
    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"A sweep's table is needed, not {table!r}. For a file, use read_results(path).")
    parameters = table.columns[1 : table.columns.get_loc("random_seed")]
    return [name for name in parameters if table[name].nunique(dropna=False) > 1]


def measures(table: pd.DataFrame) -> list[str]:
    columns = table.columns[table.columns.get_loc("step") + 1 : table.columns.get_loc("status")]
    return [
        name for name in columns if name != "solved_at" and table[name].dtype == float and table[name].notna().any()
    ]


def by_setting(table: pd.DataFrame, names: list[str]) -> Any:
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
    summary = by_setting(runs, names)[["runs", "diverged", "failed"]].sum()
    if "solved_at" in last:
        times = by_setting(runs.assign(time=last["solved_at"].where(ok).fillna(np.inf)), names)["time"]
        solved, count = times.agg(lambda time: np.isfinite(time).sum()).to_numpy(int), summary["runs"].to_numpy()
        summary = summary.assign(
            solved=solved,
            success_rate=solved / count,
            success_low=np.nan_to_num(beta.ppf(0.025, solved, count - solved + 1), nan=0.0),
            success_high=np.nan_to_num(beta.ppf(0.975, solved + 1, count - solved), nan=1.0),
            median_solved_at=times.agg(lambda time: np.quantile(time, 0.5, method="inverted_cdf")).to_numpy(),
        )
    for name in measures(table):
        summary[name] = by_setting(runs.assign(value=last[name].where(ok)), names)["value"].mean().to_numpy()
    return summary.reset_index(drop=not names)


def headline(table: pd.DataFrame) -> str:
    """The column of the summary that says most."""
    found = measures(table)
    if "test_error" in found:
        return "test_accuracy" if "test_accuracy" in found else "test_error"
    return "success_rate" if "solved_at" in table else next(iter(found), "runs")
