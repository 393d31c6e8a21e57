"""The paper's three series of simulations, and its analyses of variance."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..models import DeltaModel
from ..models.schedule import PAPER_BLOCKS
from ..sweeps import sweep

RATES = ("gain", "learning_rate", "interference_rate", "forgetting_rate")
LEVELS = [round(0.1 + 0.3 * i, 1) for i in range(18)]
RETENTIONS = [0, 50, 100]
PAIRS = (("learning_rate", "interference_rate"), ("gain", "learning_rate"), ("gain", "interference_rate"))
RUNS_IN_A_CELL = 20

# Series 2 and 3 have Schmidt's rates, which are the model's defaults.
NOISY_DESIGNS: dict[int, dict[str, list[Any]]] = {
    2: {"random_factor": [0.1, 1, 10], "block": [100, 50, 25, 1], "retention_trials": RETENTIONS},
    3: {"random_factor": [1, 5, 10], "pause": [0, 1, 2, 3, 4, 5, 10], "retention_trials": RETENTIONS},
}


@dataclass(frozen=True)
class Statistic:
    """An F value that the paper gives: once, or twice for a series that it ran twice."""

    name: str
    series: int
    term: str
    degrees: tuple[int, int]
    published: tuple[float, ...]


STATISTICS = (
    Statistic("factor × schedule", 2, "random_factor:block", (6, 684), (18.8, 14.2)),
    Statistic("factor", 3, "random_factor", (2, 1197), (27.1,)),
    Statistic("factor × pause", 3, "random_factor:pause", (12, 1197), (3.7,)),
    Statistic("pause × retention", 3, "pause:retention_trials", (12, 1197), (4.1,)),
)


def series_1() -> pd.DataFrame:
    """Each rate alone and in three pairs, with the others at 1. `varied` says which."""
    tables = []
    for names in [*zip(RATES), *PAIRS]:
        grid = (
            dict.fromkeys(RATES, 1.0)
            | dict.fromkeys(names, LEVELS)
            | {"block": PAPER_BLOCKS, "retention_trials": RETENTIONS}
        )
        tables.append(sweep(DeltaModel, grid, paired=False, workers=1, progress=False).assign(varied=" ".join(names)))
    return pd.concat(tables, ignore_index=True)


def noisy_series(number: int, noise: str, repeats: int, seed: int) -> pd.DataFrame:
    """The series, `repeats` times over. Every run has a seed of its own."""
    count = repeats * RUNS_IN_A_CELL
    first = (4 * seed + 2 * (number == 3) + (noise == "additive")) * 10**6
    runs = sweep(
        DeltaModel,
        {"noise": noise, **NOISY_DESIGNS[number]},
        seeds=range(first, first + count),
        paired=False,
        workers=1,
        progress=False,
    )
    return runs.assign(repeat=runs["run"] % count // RUNS_IN_A_CELL)


def anovas(number: int, runs: pd.DataFrame, each: Callable[[], Any] = lambda: None) -> pd.DataFrame:
    """A full three-way ANOVA of correct identification for each repeat. The cells are equal, so all types agree."""
    from statsmodels.formula.api import ols
    from statsmodels.stats.anova import anova_lm

    factors, tables = list(NOISY_DESIGNS[number]), []
    for repeat, rows in runs.astype(dict.fromkeys(factors, "category")).groupby("repeat"):
        table = anova_lm(ols(f"correct ~ {' * '.join(factors)}", rows).fit()).rename(columns={"PR(>F)": "p"})
        tables.append(table.reset_index(names="term").assign(series=number, noise=rows["noise"].iloc[0], repeat=repeat))
        each()
    return pd.concat(tables, ignore_index=True)[
        ["series", "noise", "repeat", "term", "df", "sum_sq", "mean_sq", "F", "p"]
    ]


def spread(tables: pd.DataFrame, statistic: Statistic, noise: str) -> pd.DataFrame:
    """One term's row from every repeat."""
    return tables[
        (tables["series"] == statistic.series) & (tables["noise"] == noise) & (tables["term"] == statistic.term)
    ]
