"""The Experiments page: choose what to vary, watch it run, and open any run."""

import math
from functools import partial
from typing import Any

import pandas as pd

from ..core.parameters import label
from ..sweeps.curves import caption
from ..sweeps.results import as_csv
from ..sweeps.summary import headline
from ..sweeps.table import measures
from . import charts
from .experiment import NOTHING, SEEDS, STEPS, PageSweep
from .model_pages import MODEL_PAGES
from .widgets import Bench, box, button, chart, control, table, text

MOST_LISTED = 200


def experiments_page(bench: Bench) -> None:
    space, sweep = bench.space, bench.space.sweep
    with box("column left"):
        _form(bench)
    with box("column middle"):
        if sweep is None or not sweep.done:
            text("The results will be drawn here.", "hint empty")
        else:
            chart("Summary", summary_chart(sweep))
            summary = _shortened(sweep)
            table(
                "Each setting (click one to list its runs)",
                _heads(summary),
                _cells(summary),
                bench.act(lambda row: setattr(sweep, "setting", row)),
            )
    with box("column right"):
        if sweep is not None and sweep.done:
            with box("strip"):
                button(bench, "results as CSV", lambda: space.offer("results.csv", as_csv(sweep.table)))
                button(bench, "experiment file", lambda: space.offer("experiment.toml", sweep.as_toml()))
            runs = sweep.listed(MOST_LISTED)
            shown = runs[
                [*sweep.names, "random_seed", *(["solved_at"] if "solved_at" in runs else []), *measures(runs)[:1]]
            ]
            shown = shown if (runs["status"] == "ok").all() else shown.assign(status=runs["status"])
            table(
                "Runs (click one to open it)",
                _heads(shown),
                _cells(shown),
                bench.act(lambda row: space.open_run(sweep, runs.iloc[row])),
            )


def _form(bench: Bench) -> None:
    space, session, form, sweep = bench.space, bench.session, bench.space.form, bench.space.sweep
    control(
        bench,
        "chooser",
        "model",
        space.model_page,
        lambda page: setattr(space, "model_page", {name: name for name in MODEL_PAGES}[page]),
        options=list(MODEL_PAGES),
    )
    given = ", ".join(f"{name.replace('_', '-')} {label(value)}" for name, value in session.given.items())
    text(f"Other settings are as on that model's page: {given or 'the defaults'}.", "hint")
    names = [name.replace("_", "-") for name in session.parameters if name not in ("random_seed", "engine")]
    for axis, word in zip(form.axes, ("vary", "and vary"), strict=True):
        options = names if word == "vary" else [NOTHING, *names]
        control(bench, "chooser", word, axis[0].replace("_", "-"), partial(_choose, bench, axis), options=options)
        if axis[0] != NOTHING:
            control(
                bench,
                "input",
                f"values of {axis[0].replace('_', '-')}",
                axis[1],
                partial(axis.__setitem__, 1),
                placeholder="a, b, c  or  from:to:step",
                place=word,
            )
    with box("strip"):
        control(bench, "input", "seeds", form.seeds, lambda typed: setattr(form, "seeds", SEEDS.parse(typed)))
        if space.model_page != "delta":
            control(bench, "input", "epochs", form.steps, lambda typed: setattr(form, "steps", STEPS.parse(typed)))
    running = sweep is not None and sweep.running
    with box("strip"):
        button(bench, "run", lambda: setattr(space, "sweep", PageSweep(session, form)), disabled=running)
        button(bench, "cancel", sweep.cancel if sweep else lambda: None, disabled=not running)
    if sweep is not None:
        box("", tag="progress", value=str(sweep.done), max=str(sweep.total), **{"aria-label": "Progress"})
        state = "Running" if running else "Finished" if sweep.done == sweep.total else "Cancelled"
        text(f"{state}: {sweep.done:,} of {sweep.total:,} runs.", "status good" if state == "Finished" else "status")


def _choose(bench: Bench, axis: list[str], shown: str) -> None:
    name = shown.replace("-", "_")
    options = list(getattr(bench.session.parameters.get(name), "options", ()))
    axis[:] = name, ", ".join(options[:6])


def _shortened(sweep: PageSweep) -> pd.DataFrame:
    summary = sweep.summary
    if "solved" in summary:
        interval = [
            f"{rate:.0%} ({low:.0%} to {high:.0%})"
            for rate, low, high in summary[["success_rate", "success_low", "success_high"]].to_numpy()
        ]
        summary = summary.assign(solved=interval).drop(
            columns=["success_rate", "success_low", "success_high", "accuracy"], errors="ignore"
        )
    return summary.drop(columns=[name for name in ("diverged", "failed") if not summary[name].any()])


def _heads(frame: pd.DataFrame) -> list[str]:
    return [
        {"random_seed": "seed", "solved": "solved (95% interval)"}.get(name, name.replace("_", "-"))
        for name in frame.columns
    ]


def _cells(frame: pd.DataFrame) -> list[list[str]]:
    def cell(value: Any) -> str:
        return str(value) if not isinstance(value, float) else f"{value:.5g}" if math.isfinite(value) else "none"

    return [list(map(cell, row)) for row in frame.to_numpy(object)]


def summary_chart(sweep: PageSweep) -> charts.Option:
    summary, names, measure = sweep.summary, sweep.names, headline(sweep.table)
    values = [None if math.isnan(value) else value for value in summary[measure].astype(float)]
    axes = [[caption([value]) for value in summary[name]] for name in names]
    across = {"type": "category", "data": list(dict.fromkeys(axes[0]))}
    title = measure.replace("_", " ")
    if len(axes) == 1:
        series = [{"type": "bar", "name": title, "data": values, "color": "#6aaed6", "barMaxWidth": 70}]
        if measure == "success_rate":
            ends = zip(summary["success_low"], summary["success_high"], strict=True)
            whiskers = [[{"coord": [i, low]}, {"coord": [i, high]}] for i, (low, high) in enumerate(ends)]
            series[0]["markLine"] = {
                "silent": True,
                "symbol": "none",
                "lineStyle": {"type": "solid", "color": "#222", "width": 2},
                "data": whiskers,
            }
        return charts.plot(
            "".join(names).replace("_", "-"),
            title,
            series,
            across,
            {"min": 0, "max": 1} if measure == "success_rate" else {},
        )
    up = {"type": "category", "data": list(dict.fromkeys(axes[1])), "nameLocation": "end", "nameGap": 8}
    cells = [[across["data"].index(x), up["data"].index(y), value] for x, y, value in zip(*axes, values, strict=True)]  # type: ignore[attr-defined]
    option = charts.plot(
        names[0].replace("_", "-"),
        names[1].replace("_", "-"),
        [{"type": "heatmap", "name": title, "data": cells}],
        across,
        up,
    )
    known = [value for value in values if value is not None] or [0.0]
    low, high = (0, 1) if measure == "success_rate" else (min(known), max(known))
    scale = {
        "min": low,
        "max": high,
        "precision": 2,
        "calculable": True,
        "right": 0,
        "top": "middle",
        "text": [title, ""],
        "inRange": {"color": ["#440154", "#21918c", "#fde725"]},
    }
    return option | {
        "visualMap": scale,
        "tooltip": option["tooltip"] | {"trigger": "item"},
        "grid": {"left": 20, "right": 100, "top": 30, "bottom": 24, "containLabel": True},
    }
