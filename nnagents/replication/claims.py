"""Each claim of the paper, in our words, with a test that is computed from the data."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .census import SCHEDULES
from .series import RATES, STATISTICS, spread

GOOD = 0.9  # what the tests take for an appropriate performance
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Verdict:
    """A claim, how we test it, and what that gave."""

    claim: str
    test: str
    found: str
    holds: bool


def curves(series_1: pd.DataFrame, *names: str, retention: int = 100) -> pd.DataFrame:
    """Correct identification with a column for each schedule, by the rates that were varied."""
    rows = series_1[(series_1["varied"] == " ".join(names)) & (series_1["retention_trials"] == retention)]
    return rows.pivot(index=list(names), columns="block", values="correct").add_prefix("B")[SCHEDULES]


def _listed(values: pd.Series, form: str = "+.3f") -> str:
    return ", ".join(f"{name} {value:{form}}" for name, value in values.items())


def _rise(table: pd.DataFrame) -> pd.Series:
    return table.iloc[-1] - table.iloc[0]


def without_noise(series_1: pd.DataFrame) -> Iterator[Verdict]:
    """The random factor plays no part here, so these hold or fail under both readings alike."""
    a, g, interference, f = (curves(series_1, name) for name in RATES)
    rise = _rise(a)
    yield Verdict(
        "More activation (gain) gives better performance, except under massed practice. (The text calls that B1; "
        "it means B100.)",
        "From a = 0.1 to 5.2 every schedule rises, and B100 does not.",
        _listed(rise),
        (rise.drop("B100") > 0).all() and rise["B100"] <= 0,
    )
    yield Verdict(
        "A higher learning rate always gives better performance, under any schedule.",
        "No step in g lowers any curve.",
        f"smallest step {g.diff().min(axis=None):+.2g}",
        g.diff().min(axis=None) > -_ROUNDING,
    )
    best = g["B1"] >= g.max(axis=1) - _ROUNDING
    yield Verdict(
        "Over learning rates, B1 performs best.",
        "B1 is highest at every g.",
        f"highest at {best.sum()} of {len(g)} rates",
        best.all(),
    )
    rise = _rise(interference)[["B100", "B1"]]
    yield Verdict(
        "More interference harms massed practice and helps distributed practice.",
        "From l = 0.1 to 5.2, B100 falls and B1 rises.",
        _listed(rise),
        rise["B100"] < 0 < rise["B1"],
    )
    yield Verdict(
        "More forgetting harms every schedule.",
        "No step in f raises any curve.",
        _listed(_rise(f)),
        f.diff().max(axis=None) < _ROUNDING,
    )
    loss = -_rise(f)
    yield Verdict(
        "B1 forgets much less than B50.",
        "From f = 0.1 to 5.2, B1 loses under half as much.",
        _listed(loss[["B50", "B1"]], ".3f"),
        loss["B1"] < loss["B50"] / 2,
    )
    yield Verdict(
        "B100, being lowest already, forgets less than the others.",
        "Its loss over f is the smallest of the six.",
        _listed(loss, ".3f"),
        loss.idxmin() == "B100",
    )
    yield from _surfaces(series_1)
    everything = series_1.pivot(index=["varied", *RATES, "retention_trials"], columns="block", values="correct")
    ahead = everything[1] > everything[100]
    yield Verdict(
        "Distributed practice beats massed practice.",
        "B1 is above B100 in every setting of series 1.",
        f"{ahead.sum():,} of {len(ahead):,} settings",
        ahead.all(),
    )
    early, late = (
        pd.concat([table.diff().abs().iloc[part] for table in (a, g, interference, f)]).mean(axis=None)
        for part in (slice(1, 6), slice(6, None))
    )
    yield Verdict(
        "The network is most sensitive to its parameters where they are small.",
        "The mean step of the curves is larger up to 1.6 than beyond.",
        f"{early:.4f} against {late:.4f}",
        early > late,
    )
    means = series_1.groupby("retention_trials")[["correct", "incorrect"]].mean()
    found = "; ".join(f"{name} {', '.join(f'{mean:.3f}' for mean in means[name])}" for name in means)
    yield Verdict(
        "With longer retention, correct identification falls and incorrect identification improves.",
        "Both means fall from 0 to 50 to 100 retention trials. We read “improves” as fewer false alarms.",
        found,
        (means.diff().dropna() < 0).all(axis=None),
    )


def _surfaces(series_1: pd.DataFrame) -> Iterator[Verdict]:
    g_l, a_g, a_l = (
        curves(series_1, *names)
        for names in (("learning_rate", "interference_rate"), ("gain", "learning_rate"), ("gain", "interference_rate"))
    )
    found = f"best {g_l['B100'].max():.3f}, median {g_l['B100'].median():.3f}"
    yield Verdict(
        "Over g and l, massed practice never performs appropriately.",
        f"B100 never reaches {GOOD}.",
        found,
        g_l["B100"].max() < GOOD,
    )
    spans = pd.Series({name: np.ptp(g_l["B50"].groupby(name).mean()) for name in g_l.index.names})
    yield Verdict(
        "B50 depends strongly on both g and l.",
        "Its mean spans more than 0.1 along each.",
        _listed(spans, ".3f"),
        (spans > 0.1).all(),
    )
    for table, claim in [
        (g_l, "Over g and l, B1 has a large plateau."),
        (a_g, "Over a and g, the plateau is far larger under distributed practice."),
        (a_l, "Over a and l, the distributed network is again best."),
    ]:
        share = (table >= GOOD).mean()[["B100", "B50", "B1"]]
        yield Verdict(
            claim,
            f"B1 is at {GOOD} or above on more than half the surface, and on more of it than B50 and B100.",
            _listed(share, ".0%"),
            share["B1"] > max(0.5, share["B50"], share["B100"]),
        )


def with_noise(series_2: pd.DataFrame, series_3: pd.DataFrame, anovas: pd.DataFrame, noise: str) -> Iterator[Verdict]:
    """The claims of series 2 and 3, under one reading of the random factor."""
    for statistic in STATISTICS:
        rows = spread(anovas, statistic, noise)
        low, high = rows["F"].quantile([0.025, 0.975])
        published = " and ".join(map(str, statistic.published))
        claim = f"Series {statistic.series}, {statistic.name}: F{statistic.degrees} = {published}."
        yield Verdict(
            claim,
            "It lies within the central 95% of our repeats.",
            f"{low:.1f} to {high:.1f} (median {rows['F'].median():.1f})",
            all(low <= value <= high for value in statistic.published),
        )
    significant = pd.Series(
        {statistic.name: (spread(anovas, statistic, noise)["p"] < 0.001).mean() for statistic in STATISTICS}
    )
    yield Verdict(
        "All four effects have p < .001.",
        "Each does in more than half of our repeats.",
        _listed(significant, ".0%"),
        (significant > 0.5).all(),
    )
    cells = series_2.pivot_table(index=["random_factor", "block"], columns="repeat", values="correct").corr()
    agreement = cells.where(cells.index.to_numpy()[:, None] < cells.columns.to_numpy()).stack().dropna()
    yield Verdict(
        "The results with a random factor are replicable.",
        "The twelve means of figure 6 correlate above 0.9 between any two repeats.",
        f"lowest {agreement.min():.4f}, median {agreement.median():.4f}",
        agreement.min() > 0.9,
    )

    def trend(claim: str, what: str, runs: pd.DataFrame, measure: str, sign: int) -> Verdict:
        means = runs.pivot_table(index="random_factor", columns="repeat", values=measure)
        agreeing = (sign * _rise(means) > 0).mean()
        found = f"{', '.join(f'{mean:.3f}' for mean in means.mean(axis=1))}; so in {agreeing:.0%} of repeats"
        return Verdict(
            claim,
            f"From the smallest factor to the largest, {what} {'rises' if sign > 0 else 'falls'} in 95% of repeats.",
            found,
            agreeing >= 0.95,
        )

    yield trend(
        "Noise improves correct identification under massed practice.",
        "B100",
        series_2[series_2["block"] == 100],
        "correct",
        +1,
    )
    yield trend("Noise lowers it under distributed practice.", "B1", series_2[series_2["block"] == 1], "correct", -1)
    yield trend("Noise lowers incorrect identification.", "its mean", series_2, "incorrect", -1)
    yield trend(
        "In series 3, noise has a generally negative effect.", "mean correct identification", series_3, "correct", -1
    )
    by_schedule = (
        series_2.groupby(["repeat", "random_factor", "block"])["correct"].mean().groupby(["repeat", "random_factor"])
    )
    gaps = (by_schedule.max() - by_schedule.min()).reset_index()
    yield trend(
        "Noise generally produces regression effects.",
        "the gap between the best and worst schedule",
        gaps,
        "correct",
        -1,
    )


def conclusion(sampled: pd.DataFrame, fits: dict[str, pd.DataFrame]) -> Iterator[Verdict]:
    """The claim that any performance can be produced, taken in four senses."""
    spans = ", ".join(f"{name} {sampled[name].min():.3f} to {sampled[name].max():.3f}" for name in SCHEDULES)
    covered = (sampled[SCHEDULES].min() < 0.05) & (sampled[SCHEDULES].max() > 0.95)
    yield Verdict(
        "Any performance can be produced: any level, under massed practice.",
        "B100 spans 0.05 to 0.95 in the census.",
        spans.partition(", ")[0],
        covered["B100"],
    )
    yield Verdict(
        "… any level, under every other schedule.",
        "So does each of the others.",
        spans.partition(", ")[2],
        covered.drop("B100").all(),
    )
    strict = {order for order in sampled["ordering"] if "=" not in order}
    found = (
        f"{len(strict)} of 720, not counting those with ties; "
        f"B100 beat B1 in {(sampled['B100'] > sampled['B1']).sum():,} of {len(sampled):,} sets"
    )
    yield Verdict(
        "… any ordering of the schedules.", "All 720 orders of the six occur in the census.", found, len(strict) == 720
    )
    reached = pd.Series({name: table["reached"].iloc[0] for name, table in fits.items()})
    yield Verdict(
        "… any pattern that one might measure.",
        "The fit reaches each of the patterns tried below.",
        f"{reached.sum()} of {len(reached)} reached",
        reached.all(),
    )
