"""What a sweep found, as a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..core.parameters import Choice
from ..core.spelling import option
from .table import by_setting, has_stages, measures, numbered, tests

AVERAGES = {"mean": "mean and 95% interval", "median": "median and quartiles"}


def summarise(table: pd.DataFrame, by: str | Sequence[str] | None = None, average: str | None = None) -> pd.DataFrame:
    """A row for each setting (or each value of the columns in `by`), from each run's last step.

    If the table has several stages of a protocol's runs, there is a row for each stage too, from its last step.

    `success_rate` has an exact (Clopper-Pearson) 95% interval. `median_solved_at` counts a run that was not solved as
    taking for ever, so it is infinite unless at least half were. The measures are means over the runs that are "ok".
    With `average="mean"` each also has the ends of its 95% interval (Student's t), as NAME_low and NAME_high; with
    `average="median"` they are medians and quartiles. The table may be sorted, filtered or joined from several. A run
    that is in it twice counts once.
    """
    table, names = numbered(table, by)
    by_stage = has_stages(table) and ("stage" in names or bool(by is None and _has_several_stages(table)))
    if by_stage:
        table = table[table["stage"] != 0]
        names = list(dict.fromkeys([*names, "stage", "stage_name"]))
    ends = table.groupby([table.index, table["stage"]] if by_stage else table.index, dropna=False)["step"]
    last = table[table["step"] == ends.transform("max")].sort_values("step").sort_index(kind="stable")
    ok = last["status"] == "ok"
    runs = last[names].assign(
        runs=1, diverged=last["status"] == "diverged", failed=~ok & (last["status"] != "diverged")
    )
    summary = by_setting(runs, names)[["runs", "diverged", "failed"]].sum()

    def each_setting(values: pd.Series) -> Any:
        return by_setting(runs.assign(value=values.astype(float)), names)["value"]

    if "solved_at" in last:
        start = last["step"] - last["stage_step"].fillna(last["step"]) if by_stage else 0
        times = each_setting((last["solved_at"].astype(float) - start).where(ok).fillna(np.inf))
        success = _success(times, "median_solved_after" if by_stage else "median_solved_at").set_axis(summary.index)
        if by_stage and "epoch_error" in last:  # there is nothing to solve in a rest
            success = success.where(each_setting(last["epoch_error"]).count() > 0, axis=0)
        summary = pd.concat([summary, success], axis=1)
    for name in [*["stage_step"] * by_stage, *measures(table)]:
        low, middle, high = averages(each_setting(last[name].astype(float).where(ok)), average or "mean")
        summary = summary.assign(**{name: middle} | ({f"{name}_low": low, f"{name}_high": high} if average else {}))
    return summary.reset_index(drop=not names)


def averages(groups: Any, average: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each group of values, or each column of a table: the low end, the average and the high end."""
    from scipy.stats import t

    if Choice(option("average"), None, options=list(AVERAGES)).check(average) == "median":
        low, middle, high = (groups.quantile(share).to_numpy() for share in (0.25, 0.5, 0.75))
        return low, middle, high
    mean, margin = groups.mean().to_numpy(), groups.sem().to_numpy() * t.ppf(0.975, groups.count().to_numpy() - 1)
    return mean - margin, mean, mean + margin


def _has_several_stages(table: pd.DataFrame) -> bool:
    return bool(table["stage"].where(table["stage"] != 0).groupby(level=0).nunique().max() > 1)


def _success(times: Any, name_of_median: str) -> pd.DataFrame:
    from scipy.stats import beta

    solved, count = times.agg(lambda time: np.isfinite(time).sum()).to_numpy(int), times.size().to_numpy()
    return pd.DataFrame(
        {
            "solved": solved,
            "success_rate": solved / count,
            "success_low": np.nan_to_num(beta.ppf(0.025, solved, count - solved + 1), nan=0.0),
            "success_high": np.nan_to_num(beta.ppf(0.975, solved + 1, count - solved), nan=1.0),
            name_of_median: times.agg(lambda time: np.quantile(time, 0.5, method="inverted_cdf")).to_numpy(),
        }
    )


def headline(table: pd.DataFrame) -> str:
    """The column of the summary that says most."""
    found = measures(table)
    if scores := usual_tests(table):
        return scores[0]
    if "test_error" in found:
        return "test_accuracy" if "test_accuracy" in found else "test_error"
    return "success_rate" if "solved_at" in table else next(iter(found), "runs")


def usual_tests(table: pd.DataFrame) -> list[str]:
    """The tests' accuracies, or their errors if any has no accuracy."""
    found = [name for name in tests(table) if name in measures(table)]
    errors, accuracies = ([name for name in found if name.endswith(score)] for score in ("_error", "_accuracy"))
    return accuracies if len(accuracies) >= len(errors) else errors
