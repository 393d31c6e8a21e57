"""Which orderings of the six schedules the model can produce, and how often."""

import numpy as np
import pandas as pd
from scipy.stats import qmc

from ..core.parameters import Number
from ..models import DeltaModel
from ..models.schedule import PAPER_BLOCKS
from ..sweeps import sweep
from .series import LEVELS, RATES

SCHEDULES = [f"B{block}" for block in PAPER_BLOCKS]
TIE = 1e-6  # schedules this close count as equal


def census(samples: int = 8192, seed: int = 0, bounds: tuple[float, float] = (LEVELS[0], LEVELS[-1])) -> pd.DataFrame:
    """Rates spread evenly over the paper's ranges, each with its six correct identifications and their ordering.

    `census()["ordering"].value_counts()` says how often each occurs.
    """
    samples = Number("samples", None, low=1, high=1_000_000, whole=True).check(samples)
    points = pd.DataFrame(qmc.scale(qmc.Halton(len(RATES), rng=seed).random(samples), *bounds), columns=RATES)
    settings = points.merge(pd.Series(PAPER_BLOCKS, name="block"), how="cross")
    correct = sweep(DeltaModel, settings, workers=1, progress=False)["correct"].to_numpy().reshape(samples, -1)
    return points.assign(**dict(zip(SCHEDULES, correct.T, strict=True)), ordering=list(map(ordering, correct)))


def ordering(correct: np.ndarray) -> str:
    """Best first, as in "B1 = B4 > B10 > B25 > B50 > B100"."""
    ranked = np.argsort(-correct)
    tiers = np.split(ranked, np.flatnonzero(-np.diff(correct[ranked]) > TIE) + 1)
    return " > ".join(" = ".join(SCHEDULES[i] for i in sorted(tier, reverse=True)) for tier in tiers)
