"""What the Experiments page says of a sweep, as far as it has got."""

import math
from functools import cached_property
from typing import Any

import pandas as pd

from ...core.readable import counted, percent, readable
from ...display.plots import Plot
from ...display.summaries import summary_plot
from ...sweeps import summarise
from ...sweeps.summary import headline
from ...sweeps.table import measures
from .page_sweep import PageSweep
from .status import Status
from .typed import caption, shown

MOST_LISTED = 200
_HEADS = {"solved": "solved (95% interval)", "median_solved_at": "median solved-at"}


def progress(sweep: PageSweep) -> Status:
    """How far it is."""
    runs = f"{sweep.done:,} of {sweep.total:,} runs"
    if sweep.is_running:
        return Status(f"Running: {sweep.progress():.1%} of the steps are taken, and {runs} are in.")
    if sweep.failure:
        return Status(f"Stopped after {runs}: {sweep.failure}", "bad")
    if sweep.done == sweep.total:
        return Status(f"Finished: {runs}.", "good")
    seeds = sweep.done * sweep.options["seeds"] // sweep.total
    return Status(f"Cancelled: {runs}" + f", which is {counted(seeds, 'seed')} for each setting" * bool(seeds) + ".")


class Results:
    """Of the rows that a sweep had when this was made."""

    def __init__(self, sweep: PageSweep) -> None:
        self.sweep, self.table, self.names = sweep, sweep.table, list(sweep.varied)

    @property
    def description(self) -> str:
        """The model, and what was the same for all runs."""
        sweep, exhibit = self.sweep, self.sweep.exhibit
        first = exhibit.resolve(sweep.fixed | {name: values[0] for name, values in sweep.varied.items()})
        main = ["protocol" if first["protocol"] else "target_function", *exhibit.settings(sweep.fixed)]
        fixed = [f"{caption(n)} {shown(first[n])}" for n in dict.fromkeys(main) if n in first and n not in self.names]
        length = f", {counted(sweep.options['max_steps'], 'epoch')}" if "max_steps" in sweep.options else ""
        others = f"With {', '.join(fixed)}; otherwise the defaults" if fixed else "Otherwise the defaults"
        return f"{exhibit.title}{length}, {counted(self.table['random_seed'].nunique(), 'seed')} a setting. {others}."

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each setting."""
        return summarise(self.table, self.names, average="mean")

    @property
    def measures(self) -> list[str]:
        """Those that can be drawn, the usual one first."""
        found = [headline(self.table), *["success_rate"] * ("success_rate" in self.summary), *measures(self.table)]
        return [name for name in dict.fromkeys(found) if name in self.summary]

    @property
    def measure(self) -> str:
        """The chosen one, or else the usual one."""
        return next(name for name in [self.sweep.measure, *self.measures] if name and name in self.measures)

    def plot(self) -> Plot:
        """Of that measure."""
        return summary_plot(self.summary, self.names, [self.measure], "mean", as_bars=True, spell=caption)

    @cached_property
    def settings_table(self) -> list[list[str]]:
        """A heading, and then the summary in short."""
        summary = self.summary
        if "solved" in summary:
            rates = summary[["success_rate", "success_low", "success_high"]].to_numpy()
            summary = summary.assign(solved=[f"{percent(rate)} ({low:.0%} to {high:.0%})" for rate, low, high in rates])
        troubles = [name for name in ("diverged", "failed") if summary[name].any()]
        columns = [*self.names, "runs", *troubles, "solved", "median_solved_at", *measures(self.table)]
        return _cells(summary[[name for name in columns if name in summary]])

    @property
    def runs(self) -> pd.DataFrame:
        """Of the chosen setting, or of all, with the unsolved ones first."""
        runs, setting = self.table, self.sweep.setting
        runs = runs if setting is None else runs[runs["run"] // self.sweep.options["seeds"] == setting]
        if "solved_at" in runs:
            runs = runs.sort_values("solved_at", ascending=False, na_position="first", kind="stable")
        return runs

    @property
    def runs_caption(self) -> str:
        """It says if some are left out."""
        count, which = len(self.runs), "" if self.sweep.setting is None else " of this setting"
        cut = f"The first {MOST_LISTED} of {count:,} runs{which}; the CSV has all"
        return f"{cut if count > MOST_LISTED else counted(count, 'run') + which} (click one to open it)"

    @property
    def runs_table(self) -> list[list[str]]:
        """A heading, and then the first runs."""
        runs = self.runs.head(MOST_LISTED)
        columns = [*self.names, "random_seed", *["solved_at"] * ("solved_at" in runs), *measures(runs)[:1]]
        return _cells(runs[[*columns, *["status"] * bool((runs["status"] != "ok").any())]])


def _cells(frame: pd.DataFrame) -> list[list[str]]:
    def cell(value: Any) -> str:
        return str(value) if not isinstance(value, float) else readable(value) if math.isfinite(value) else "none"

    return [
        [_HEADS.get(name, caption(name)) for name in frame],
        *(list(map(cell, row)) for row in frame.to_numpy(object)),
    ]
