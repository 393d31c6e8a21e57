"""What a sweep found, as a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..core.parameters import Choice
from ..core.spelling import option
from ..runs.stopping import DIVERGED, OK
from .results import is_failure
from .table import by_setting, has_stages, measures, numbered, tests

# The summary's own columns.
COUNTS = ["runs", "diverged", "failed", "solved", "success_rate", "success_low", "success_high"]
COUNTS += ["median_solved_at", "median_solved_after"]
_SHARES = ("accuracy", "correct")  # the endings of measures that lie between 0 and 1
_SIZES = {"error", "count", "crossings", "length", "distance", "step"}  # words in the names of some that start at 0
AVERAGES = {"mean": "mean and 95% interval", "median": "median and quartiles"}


def summarise(table: pd.DataFrame, by: str | Sequence[str] | None = None, average: str | None = None) -> pd.DataFrame:
    """A row for each setting (or each value of the columns in `by`), from each run's last step.

    If the table has several stages of a protocol's runs, there is a row for each stage too, from its last step. A stage
    with an `until` counts as solved when that is met, and `median_solved_after` counts from the stage's start.

    `success_rate` has an exact (Clopper-Pearson) 95% interval. `median_solved_at` counts a run that was not solved as
    taking for ever, so it is infinite unless at least half were. The measures are means over the runs that are "ok".
    With `average="mean"` each also has the ends of its 95% interval (Student's t), as NAME_low and NAME_high; with
    `average="median"` they are medians and quartiles. The table may be sorted, filtered or joined from several. A run
    that is in it twice counts once.
    """
    table, names = numbered(table, by)
    if has_stages(table) and ({"stage", "stage_name"} & set(names) or _has_several_stages(table)):
        names = [name for name in names if name not in ("stage", "stage_name")]
        last, names = _ends_of_stages(table, names), [*names, "stage", "stage_name"]
    else:
        last = table[table["step"] == table.groupby(level=0)["step"].transform("max")].sort_index()
    ok = last["status"] == OK
    runs = last[names].assign(runs=1, diverged=last["status"] == DIVERGED, failed=is_failure(last["status"]))
    summary = by_setting(runs, names)[["runs", "diverged", "failed"]].sum()

    def each_setting(values: pd.Series) -> Any:
        return by_setting(runs.assign(value=values.astype(float)), names)["value"]

    if (times := _times_to_solve(last, has_stages(table))) is not None:
        name_of_median = "median_solved_after" if has_stages(table) else "median_solved_at"
        success = _success(each_setting(times.where(ok).fillna(np.inf)), name_of_median).set_axis(summary.index)
        has_goal = each_setting(times.notna() | ~ok).max() > 0
        summary = pd.concat([summary, success.where(has_goal, axis=0)], axis=1)
    for name in averaged(table):
        low, middle, high = averages(each_setting(last[name].astype(float).where(ok)), average or "mean", name)
        summary = summary.assign(**{name: middle} | ({f"{name}_low": low, f"{name}_high": high} if average else {}))
    return summary.reset_index(drop=not names)


def averaged(table: pd.DataFrame) -> list[str]:
    """The columns of which a summary has averages."""
    return [*["stage_step"] * has_stages(table), *measures(table)]


def averages(groups: Any, average: str, measure: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each group of values, or each column of a table: the low end, the average and the high end."""
    from scipy.stats import t

    if Choice(option("average"), None, options=list(AVERAGES)).check(average) == "median":
        low, middle, high = (groups.quantile(share).to_numpy() for share in (0.25, 0.5, 0.75))
        return low, middle, high
    mean, margin = groups.mean().to_numpy(), groups.sem().to_numpy() * t.ppf(0.975, groups.count().to_numpy() - 1)
    # A user's measure may have such a name and other limits, so the values have to bear them out.
    starts_at_0 = measure.endswith(_SHARES) or not _SIZES.isdisjoint(measure.replace("_", " ").split())
    floor = np.where(starts_at_0 & (groups.min().to_numpy() >= 0), 0, -np.inf)
    ceiling = np.where(measure.endswith(_SHARES) & (groups.max().to_numpy() <= 1), 1, np.inf)
    return np.maximum(mean - margin, floor), mean, np.minimum(mean + margin, ceiling)


def _ends_of_stages(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Each run's last row of each stage. A failure counts only in the stage in which it happened."""
    table = table.sort_values("step").sort_index(kind="stable")
    last = table[~table.set_index("stage", append=True).index.duplicated(keep="last")]
    is_through = last["stage_over"].astype(bool) & ~last["finished"].astype(bool)
    known = dict(iter(by_setting(last, names)))
    # One that fails in a stage's first step has no row of that stage.
    unseen = last[is_through & (last["status"] != OK) & ~last.index.duplicated(keep="last")]
    parts = [last.assign(status=last["status"].mask(is_through, OK))]
    for setting, failed in by_setting(unseen, names):
        for stage, rows in failed.groupby("stage"):
            later = known.get(setting, last[:0]).sort_values("stage")
            later = later[later["stage"] > stage]
            number, name = later[["stage", "stage_name"]].iloc[0] if len(later) else (stage + 1, "(no row)")
            parts.append(rows.assign(stage=number, stage_name=name))
    last = pd.concat(parts).sort_values("stage", kind="stable").sort_index(kind="stable")
    return last[last["stage"] != 0]


def _times_to_solve(last: pd.DataFrame, is_staged: bool) -> pd.Series | None:
    """Infinite for a run that is not solved, and NaN where there is nothing to solve, as in a rest."""
    times = last["solved_at"].astype(float).fillna(np.inf) if "solved_at" in last else None
    if not is_staged:
        return times
    steps, is_met = last["stage_step"].astype(float).fillna(last["step"]), last["until_met"].astype(float)
    to_criterion = steps.where(is_met == 1, np.inf).where(is_met.notna())
    if times is None or "epoch_error" not in last:
        return to_criterion if is_met.notna().any() else None
    return to_criterion.where(is_met.notna(), (times - last["step"] + steps).where(last["epoch_error"].notna()))


def _has_several_stages(table: pd.DataFrame) -> bool:
    return bool(table["stage"].groupby(level=0).nunique().max() > 1)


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
