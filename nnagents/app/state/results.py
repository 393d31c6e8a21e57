"""What the Experiments page says of a sweep, as far as it has got."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd

from ...core.parameters import label
from ...core.pictured import pictures
from ...core.readable import counted, percent
from ...display.plots import Axis, Line, Plot, shared_scale
from ...display.summaries import as_written, summary_plot
from ...display.sweep_curves import MOST_CURVES, curve_panels
from ...models import NetworkModel
from ...models.extensions import row_label
from ...runs.stopping import OK
from ...sweeps import summarise
from ...sweeps.results import as_csv
from ...sweeps.summary import headline
from ...sweeps.table import by_setting, has_stages, measures, numbered, tests
from ...tasks.baselines import what_is_learnt
from ...tasks.dataset import Dataset
from .outlook import Status
from .page_sweep import PageSweep
from .typed import caption, shown

MOST_LISTED = 200
_MOST_NAMED = 6  # protocols, with their stages
_HEADS = {
    "solved": "solved (95% interval)",
    "median_solved_at": "half solved by epoch",
    "until_met": "stage's criterion met",
}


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
    if not seeds:
        return Status(f"Cancelled: {runs}, as no seed was done for every setting. Shorter runs come in sooner.")
    return Status(f"Cancelled: {runs}, which is {counted(seeds, 'seed')} for each setting.")


class Results:
    """Of the rows that a sweep had when this was made."""

    def __init__(self, sweep: PageSweep) -> None:
        self.sweep, self.table, self.names = sweep, sweep.table, list(sweep.varied)
        self._history, self._curves = sweep.history, dict[str, list[Plot]]()
        if sweep.stages > 1:
            so_far = self.table[self.table["stage"].fillna(0) <= (sweep.stage or sweep.stages)]
            self.table = so_far.drop_duplicates("run", keep="last")
        self._is_about_solving = "solved_at" in self.table and not has_stages(self.table)

    @property
    def description(self) -> str:
        """The model, and what was the same for all runs."""
        sweep, exhibit = self.sweep, self.sweep.exhibit
        first = exhibit.resolve(sweep.fixed | {name: values[0] for name, values in sweep.varied.items()})
        main = ["protocol" if first["protocol"] else "target_function", *sweep.fixed]
        fixed = [f"{caption(n)} {shown(first[n])}" for n in dict.fromkeys(main) if n in first and n not in self.names]
        length = f", {counted(sweep.options['max_steps'], 'epoch')}" if "max_steps" in sweep.options else ""
        others = f"With {', '.join(fixed)}; otherwise the defaults" if fixed else "Otherwise the defaults"
        seeds = counted(self.table["random_seed"].nunique(), "seed")
        return " ".join([f"{exhibit.title}{length}, {seeds} a setting. {others}.", *self._cautions(first)])

    def _cautions(self, first: dict[str, Any]) -> Iterator[str]:
        for name, table in self._tables.items():
            yield f"In {name}: " * ("target_function" in self.names) + what_is_learnt(table)
        if (asked := self.sweep.measure) and caption(asked) != caption(self.measure):
            yield f"There is no “{caption(asked)}” to draw here, so this is {caption(self.measure)}."
        if self.sweep.missing_stage:
            yield f"No end of a stage {self.sweep.missing_stage:,} is kept, so these are from the end of the run."
        if self.sweep.stage:
            yield f"These are from the end of stage {self.sweep.stage}, or of a protocol that has fewer."
            if self.table["stage_name"].nunique() > 1 and "protocol" in self.names:
                named = self.table.groupby("protocol", sort=False)["stage_name"].last().head(_MOST_NAMED)
                yield f"That is {'; '.join(f'“{stage}” in {protocol}' for protocol, stage in named.items())}."
        if self.shows_curves:
            every = f", every {counted(self.sweep.stride or 1, self.sweep.exhibit.model_class.TICK)}"
            yield f"The curves are means with their 95% intervals{every * (self.sweep.stride != 1)}."
        elif self.offers_curves and self.sweep.shows_curves:
            yield "For the curves, press run again: this model's reporters make them slow to measure."
        if self.sweep.unused:
            yield f"Every stage sets its own {', '.join(map(caption, self.sweep.unused))}."
        for name in self.sweep.held_in_stages:
            yield f"Some stages set their own {caption(name)}, and yours holds only in the others."
        if unmet := int(self.table.get("until_met", pd.Series()).eq(0).sum()):
            yield f"In {counted(unmet, 'run')} the stage's criterion was not met, and stage-step is then its limit."
        if earlier := self._missed_earlier:
            yield f"In {counted(earlier, 'run')} an earlier stage ran to its limit without meeting its criterion."
        if getattr(first.get("target_function"), "error_name", "error") != "error":
            yield "Errors are mean squares, with the target in standard deviations."
        if self._chosen:
            chosen = ", ".join(map(caption, self._chosen))
            yield f"The model chose {chosen} to suit each setting: see the table's last columns."
        if first.get("schedule"):
            yield "A written schedule has only the trials that are written in it."
        if first.get("random_factor") == 0 and "random_factor" not in self.names:
            yield "With a random-factor of 0 there is no noise, so all seeds give the same run."

    @property
    def _missed_earlier(self) -> int:
        """The runs that missed a criterion before the stage on show, as far as their stages' ends were kept."""
        ends = self.sweep.table
        if self.sweep.stages <= 1:
            return 0
        is_earlier = ends["stage"] < ends["run"].map(self.table.set_index("run")["stage"])
        return ends["run"][is_earlier & ends["until_met"].eq(0)].nunique()

    @cached_property
    def _chosen(self) -> dict[str, list[Any]]:
        """For each setting that was not varied and yet differs, its values."""
        sweep = self.sweep
        each = [
            sweep.exhibit.resolve(sweep.fixed | dict(zip(self.names, values, strict=True)))
            for values in itertools.product(*sweep.varied.values())
        ]
        left_out = [name for name, p in sweep.exhibit.model_class.PARAMETERS.items() if p.default is None]
        columns = {n: [label(one[n]) for one in each] for n in left_out if n not in (*self.names, *sweep.unused)}
        return {name: values for name, values in columns.items() if len(set(values)) > 1}

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each setting."""
        return summarise(self.table, self.names, average="mean")

    @property
    def measures(self) -> list[str]:
        """Those that can be drawn, the usual one first."""
        solving = ["success_rate", "median_solved_at"] * self._is_about_solving
        found = [*self._findings, headline(self.table), *solving, *self._columns]
        found = [name for name in dict.fromkeys(found) if name in self.summary]
        return [name for name in found if name in measures(self.table)] if self.shows_curves else found

    @property
    def offers_curves(self) -> bool:
        """Whether they would be few enough, and have a measure."""
        return bool(self.sweep.offers_curves and set(self._columns) - {"stage_step"})

    @property
    def shows_curves(self) -> bool:
        """In place of the summary."""
        return self.offers_curves and self.sweep.shows_curves and bool(self.sweep.stride)

    @property
    def _findings(self) -> list[str]:
        """What a model of the library is about: its reporters, or how long its stages take."""
        reported = [name for name in self._columns if name in self.sweep.exhibit.extras.get("reporters", ())]
        ends_early = "stage_step" in self._columns and bool(self.table["until_met"].notna().all())
        return reported + ["stage_step"] * ends_early

    @cached_property
    def _columns(self) -> list[str]:
        """The table's measures. A protocol's tests say what those of its last task would, and by name."""
        of_last_task = NetworkModel.MEASURES if has_stages(self.table) else ()
        can_end_early = has_stages(self.table) and self.table["until_met"].notna().any()
        return [name for name in measures(self.table) if name not in of_last_task] + ["stage_step"] * bool(
            can_end_early
        )

    @property
    def measure(self) -> str:
        """The chosen one, or else the usual one."""
        asked = caption(self.sweep.measure or "")
        return next((name for name in self.measures if caption(name) == asked), self.measures[0])

    def plots(self) -> list[Plot]:
        """Of that measure: its summary, or its mean curves in a plot for each protocol."""
        if not self.shows_curves:
            plot = summary_plot(self.summary, self.names, [self.measure], "mean", as_bars=True, spell=caption)
            return [replace(plot, title=f"At the end of stage {self.sweep.stage}") if self.sweep.stage else plot]
        if self.measure not in self._curves:
            self._curves[self.measure] = self._curves_of(self.measure)
        return self._curves[self.measure]

    def _curves_of(self, measure: str) -> list[Plot]:
        """If only the protocol varies, there is room for its other tests too."""
        alike = [name for name in tests(self._history) if name.rpartition("_")[2] == measure.rpartition("_")[2]]
        is_with_others = self.names == ["protocol"] and measure in alike and len(alike) <= MOST_CURVES
        rows, names = numbered(self._history, self.names)
        plots = curve_panels(rows, names, alike if is_with_others else [measure], "mean", caption).plots
        ticks = f"{self.sweep.exhibit.model_class.TICK.title()}s"
        what = measure.rpartition("_")[2] if is_with_others else caption(measure)
        y = Axis(what, 0, 1) if measure.endswith("accuracy") else Axis(what, 0 if measure.endswith("error") else None)
        y = shared_scale(y, plots) if plots[1:] and y.high is None else y

        def x(plot: Plot) -> Axis:
            ends = [float(each.points[-1, 0]) for each in plot.series if isinstance(each, Line) and len(each.points)]
            return Axis(plot.x.name.replace("step", ticks, 1), 0, max(ends, default=None))

        return [replace(plot, title=plot.title or "Mean curves", x=x(plot), y=y) for plot in plots if plot.series]

    @cached_property
    def settings_table(self) -> list[list[str]]:
        """A heading, and then the summary in short."""
        summary = self.summary.assign(**{name: list(map(shown, values)) for name, values in self._chosen.items()})
        if "solved" in summary:
            rates = summary[["success_rate", "success_low", "success_high"]].to_numpy()
            summary = summary.assign(solved=[f"{percent(rate)} ({low:.0%} to {high:.0%})" for rate, low, high in rates])
        if "stage_step" in self._columns:
            are_met = by_setting(self.table, self.names)["until_met"]
            counts = zip(are_met.sum(), are_met.count(), strict=True)
            summary = summary.assign(until_met=[f"{met:.0f} of {count}" * bool(count) for met, count in counts])
        troubles = [name for name in ("diverged", "failed") if summary[name].any()]
        columns = [
            *self.names,
            "runs",
            *troubles,
            *[headline(self.table)] * (self._is_about_solving and headline(self.table) in self._columns),
            *["solved", "median_solved_at"] * self._is_about_solving,
            "until_met",
            *self._findings,
            *self._columns,
            *self._chosen,
        ]
        return _cells(summary[[name for name in dict.fromkeys(columns) if name in summary]])

    def summary_csv(self) -> str:
        """A row for each setting, with the intervals and with what the model chose."""
        stage = {"at_end_of_stage": self.sweep.stage} if self.sweep.stage else {}
        return as_csv(self._with_tables(self.summary.assign(**stage | self._chosen)))

    def runs_csv(self) -> str:
        """A row for the end of each run, and of each of its stages."""
        return as_csv(self._with_tables(self.sweep.table))

    @property
    def _tables(self) -> dict[str, Dataset]:
        """Those that were learnt, by the names that they have in the rows."""
        usual = self.sweep.exhibit.settings(self.sweep.fixed).get("target_function")
        tasks = self.sweep.varied.get("target_function", [usual])
        return {row_label(task): task for task in tasks if isinstance(task, Dataset)}

    def _with_tables(self, rows: pd.DataFrame) -> pd.DataFrame:
        """A file's name does not say which of its columns were learnt from which."""
        if not (tables := self._tables):
            return rows
        names = rows["target_function"] if "target_function" in rows else pd.Series(next(iter(tables)), rows.index)
        targets = {name: ", ".join(column.name for column in table.target_columns) for name, table in tables.items()}
        inputs = {name: ", ".join(table.column_names) for name, table in tables.items()}
        return rows.assign(table_target=names.map(targets), table_inputs=names.map(inputs))

    def svg(self) -> str:
        """The plots as a picture."""
        return pictures().history_svg(self.plots())

    @property
    def runs(self) -> pd.DataFrame:
        """Of the chosen setting, or of all, with the unsolved ones first."""
        runs, setting = self.table, self.sweep.setting
        runs = runs if setting is None else runs[runs["run"] // self.sweep.options["seeds"] == setting]
        if self._is_about_solving:
            runs = runs.sort_values("solved_at", ascending=False, na_position="first", kind="stable")
        return runs

    @property
    def runs_caption(self) -> str:
        """It says if some are left out."""
        count, which = len(self.runs), "" if self.sweep.setting is None else " of this setting"
        some = f"{MOST_LISTED} that were slowest to be solved" if self._is_about_solving else f"first {MOST_LISTED}"
        cut = f"The {some}, of {count:,} runs{which}; the CSV has all"
        return f"{cut if count > MOST_LISTED else counted(count, 'run') + which} (click one to open it)"

    @property
    def runs_table(self) -> list[list[str]]:
        """A heading, and then the first runs."""
        runs = self.runs.head(MOST_LISTED)
        measure = [self.measure] if self.measure in runs else self._columns[:1]
        columns = [*self.names, "random_seed", *["solved_at"] * self._is_about_solving, *measure]
        if not (is_ok := runs["status"] == OK).all():  # the measures of the others are from before they went wrong
            runs = runs.assign(**{name: runs[name].where(is_ok) for name in measure})
            columns.insert(len(self.names) + 1, "status")
        return _cells(runs[columns])


def _cells(frame: pd.DataFrame) -> list[list[str]]:
    def cell(value: Any) -> str:
        return as_written(value) if isinstance(value, float) else str(value)

    return [
        [_HEADS.get(name, caption(name)) for name in frame],
        *(list(map(cell, row)) for row in frame.to_numpy(object)),
    ]
