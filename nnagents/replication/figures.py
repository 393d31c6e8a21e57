"""The paper's six figures, and ours."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

from ..models.delta import READINGS
from .census import SCHEDULES
from .claims import curves
from .series import LEVELS, PAIRS, RATES, STATISTICS, spread

LABELS = dict(
    zip(RATES, ["Activation (gain) a", "Learning rate g", "Interference rate l", "Forgetting rate f"], strict=True)
)
STYLES: dict[str, dict[str, Any]] = {
    name: {"color": colormaps["viridis"](0.85 * i / 5), "marker": "os^Dvo"[i], "markersize": 4}
    for i, name in enumerate(SCHEDULES)
}
CORRECT = "Correct identification"


def all_figures(
    series_1: pd.DataFrame, series_2: pd.DataFrame, anovas: pd.DataFrame, sampled: pd.DataFrame
) -> Iterator[tuple[str, str, Figure]]:
    """Each with its file's name and its caption."""
    after = "after 100 retention trials, with the other rates at 1"
    for number, name in enumerate(RATES[:3], 1):
        yield f"figure-{number}", f"Figure {number}. {LABELS[name]}, {after}.", _rate(series_1, name)
    yield "forgetting", f"Not drawn in the paper: the forgetting rate, {after}.", _rate(series_1, RATES[3])
    yield "figure-4", f"Figure 4. Learning against interference, {after}.", _surfaces(series_1, PAIRS[0])
    yield "figure-5", f"Figure 5. Activation against learning, {after}.", _surfaces(series_1, PAIRS[1])
    yield (
        "activation-interference",
        f"Not drawn in the paper: activation against interference, {after}.",
        _surfaces(series_1, PAIRS[2]),
    )
    yield (
        "figure-6",
        "Figure 6. Random factor against schedule under both readings: means of the first two repeats of series 2, "
        "with 95% intervals.",
        _noise(series_2[series_2["repeat"] < 2]),
    )
    yield "spread-of-f", "Our F values, one from each repeat, and the published ones.", _spreads(anovas)
    yield (
        "census",
        "The census. Left: the commonest orderings, best schedule first. Right: each set of rates, massed against "
        "distributed.",
        _census(sampled),
    )


def _figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def _rate(series_1: pd.DataFrame, name: str) -> Figure:
    figure = _figure(6, 3.8)
    axes = figure.subplots()
    for schedule, values in curves(series_1, name).items():
        axes.plot(values, label=schedule, **STYLES[schedule])
    axes.set(xlabel=LABELS[name], ylabel=CORRECT, ylim=(-0.02, 1.02))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(title="Schedule", loc="outside right center", frameon=False, reverse=True)
    return figure


def _surfaces(series_1: pd.DataFrame, names: tuple[str, str]) -> Figure:
    figure, table = _figure(10, 3.4), curves(series_1, *names)
    panels = figure.subplots(1, 3, sharey=True)
    for axes, letter, schedule in zip(panels, "abc", ("B100", "B50", "B1"), strict=True):
        surface = table[schedule].unstack(names[0])
        mesh = axes.pcolormesh(LEVELS, LEVELS, surface, vmin=0, vmax=1, rasterized=True)
        axes.clabel(
            axes.contour(LEVELS, LEVELS, surface, [0.5, 0.9], colors=["white", "black"], linewidths=0.8), fontsize=8
        )
        axes.set(title=f"({letter}) {schedule}", xlabel=LABELS[names[0]], aspect="equal")
    panels[0].set_ylabel(LABELS[names[1]])
    figure.colorbar(mesh, ax=panels, label=CORRECT, shrink=0.85)
    return figure


def _noise(series_2: pd.DataFrame) -> Figure:
    figure = _figure(8.5, 6)
    panels = figure.subplots(2, 2, sharex=True, sharey="row")
    for row, measure in zip(panels, ("correct", "incorrect"), strict=True):
        for axes, noise in zip(row, READINGS, strict=True):
            for block, runs in series_2[series_2["noise"] == noise].groupby("block"):
                cells = runs.groupby("random_factor")[measure]
                axes.errorbar(
                    cells.mean().index,
                    cells.mean(),
                    1.96 * cells.sem(),
                    capsize=3,
                    label=f"B{block}",
                    **STYLES[f"B{block}"],
                )
            axes.set(xscale="log")
            axes.set_xticks([0.1, 1, 10], ["0.1", "1", "10"])
            axes.minorticks_off()
            axes.spines[["top", "right"]].set_visible(False)
        row[0].set_ylabel(f"{measure.capitalize()} identification")
    for column, title in zip(panels.T, ("Multiplicative (the paper's wording)", "Additive (fitted)"), strict=True):
        column[0].set_title(title)
        column[1].set_xlabel("Random factor")
    figure.legend(
        *panels[0, 0].get_legend_handles_labels(), title="Schedule", loc="outside right center", frameon=False
    )
    return figure


def _spreads(anovas: pd.DataFrame) -> Figure:
    figure = _figure(10, 3)
    panels = figure.subplots(1, len(STATISTICS))
    for axes, statistic in zip(panels, STATISTICS, strict=True):
        values = [spread(anovas, statistic, noise)["F"] for noise in READINGS]
        bins = np.histogram_bin_edges(np.concatenate(values), 30)
        for noise, colour, each in zip(READINGS, ("#0072b2", "#e69f00"), values, strict=True):
            axes.hist(each, bins, color=colour, alpha=0.7, label=noise)
        axes.vlines(statistic.published, 0, 1, transform=axes.get_xaxis_transform(), colors="black", label="published")
        axes.set(title=statistic.name, xlabel=f"F{statistic.degrees}")
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("Repeats")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    return figure


def _census(sampled: pd.DataFrame) -> Figure:
    figure = _figure(10, 4)
    bars, square = figure.subplots(1, 2)
    shares = 100 * sampled["ordering"].value_counts(normalize=True).head(10)[::-1]
    bars.bar_label(bars.barh(shares.index, shares, color="#0072b2"), fmt="%.2f", padding=2, fontsize=8)
    bars.set(xlabel="Share of the sets (%)", xlim=(0, 115))
    bars.tick_params(axis="y", labelsize=8)
    bars.spines[["top", "right"]].set_visible(False)
    square.scatter(sampled["B100"], sampled["B1"], s=3, alpha=0.4, color="#0072b2", linewidths=0, rasterized=True)
    square.axline((0, 0), slope=1, color="grey", linewidth=0.8)
    square.text(0.66, 0.3, "massed is better", ha="center", color="grey")
    square.set(
        xlabel=f"{CORRECT}, B100", ylabel=f"{CORRECT}, B1", xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal"
    )
    return figure
