"""Searches for rates with which the noise-free delta network gives chosen performances."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import least_squares
from scipy.stats import qmc

from ..core.parameters import Number, Settings, refusal
from ..engines.compiled import ManyRuns
from ..models import DeltaModel
from ..runs.runner import Runner
from .series import RATES
from .targets import schedules_of

_SCOUTS, _STARTS = 2048, 32
_DISTINCT = np.log(1.25)  # two answers differ by at least a quarter in some rate
_NUDGE = 1e-7


def fit(
    targets: Any,
    *,
    answers: int = 5,
    tolerance: float = 0.001,
    bounds: tuple[float, float] = (0.01, 10.0),
    seed: int = 0,
    target: str | None = None,
    **reading: Any,
) -> pd.DataFrame:
    """Up to `answers` distinct sets of rates that come within `tolerance` of every target, or else the nearest miss.

    `targets` maps schedules ("B25", or one written out) to correct identifications. Or it is a DataFrame or a file
    with a column `correct`, or another that `target` names, and any of block, pause, learning_trials, retention_trials
    and schedule. `reading` is as for `read_table`. Each row of the result has the rates, the performances that they
    give, the largest `miss`, and whether that counts as `reached`. Its `attrs["targets"]` has the mean scores.
    """
    answers = Number("answers", None, low=1, high=_STARTS, whole=True).check(answers)
    tolerance = Number("tolerance", None, low=0, high=1).check(tolerance)
    limits = np.log([Number("bounds", None, low=1e-9, high=1e6).check(bound) for bound in np.ravel(bounds).tolist()])
    if len(limits) != 2 or limits[0] >= limits[1]:
        raise refusal("bounds", bounds, "a low and then a higher number")
    schedules, wanted = schedules_of(targets, target, reading)
    performance = Performance(list(schedules.values()))

    def misses(point: np.ndarray) -> np.ndarray:
        return performance(np.exp(point[None]))[0] - wanted

    def slopes(point: np.ndarray) -> np.ndarray:
        here, *nudged = performance(np.exp(np.vstack([point, point + _NUDGE * np.eye(len(RATES))])))
        return (np.array(nudged) - here).T / _NUDGE

    def rank(point: np.ndarray) -> tuple[bool, float]:
        off = misses(point)
        return abs(off).max() > tolerance, np.square(off).sum()

    scouts = qmc.scale(qmc.Sobol(len(RATES), rng=seed).random(_SCOUTS), *limits)
    starts = scouts[np.argsort(np.square(performance(np.exp(scouts)) - wanted).sum(axis=1))[:_STARTS]]
    ends = [least_squares(misses, start, slopes, bounds=limits, max_nfev=100).x for start in starts]
    ends.sort(key=rank)
    kept = ends[:1]
    for point in ends:
        if (
            len(kept) < answers
            and abs(misses(point)).max() <= tolerance
            and all(abs(point - other).max() > _DISTINCT for other in kept)
        ):
            kept.append(point)
    given = performance(np.exp(kept))
    miss = abs(given - wanted).max(axis=1)
    found = pd.DataFrame(np.hstack([np.exp(kept), given]), columns=[*RATES, *schedules])
    found.attrs["targets"] = dict(zip(schedules, wanted.tolist(), strict=True))
    return found.assign(miss=miss, reached=miss <= tolerance)


class Performance:
    """Correct identification under each schedule, for many sets of rates at once. One recording serves them all."""

    def __init__(self, schedules: list[Settings]) -> None:
        self.activities = [DeltaModel.activity_for(DeltaModel.resolve(schedule)) for schedule in schedules]
        self.runs = ManyRuns(DeltaModel().network)

    def __call__(self, rates: np.ndarray) -> np.ndarray:
        keys, columns = np.zeros(len(rates)), []
        for activity in self.activities:
            engine = self.runs.start(keys, dict(zip(RATES, rates.T, strict=True)))
            columns.append(Runner(activity, keys).to_the_end(engine).measures["correct"])
        return np.column_stack(columns)
