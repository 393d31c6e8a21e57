"""A sweep taken a few seeds at a time over all its settings, so that what is done is a fair sample of the whole."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .experiment import Experiment
from .running import run_groups

_FEWEST_SEEDS = 8  # side by side, fewer take about as long


def rounds(experiment: Experiment, watch: Callable[[np.ndarray, Any], None]) -> Iterator[pd.DataFrame]:
    """The rows of each round. At every step `watch` gets some runs' numbers, and the share of each that is done."""
    design, chunk = experiment.design, experiment.chunk
    plan, seeds = replace(experiment.plan, watch=watch), len(design.seeds)
    size = max(min(_FEWEST_SEEDS, chunk), chunk // design.setting_count)
    for first in range(0, seeds, size):
        runs = np.add.outer(np.arange(design.setting_count) * seeds, np.arange(first, min(first + size, seeds))).ravel()
        pieces = np.split(runs, range(chunk, len(runs), chunk))
        yield pd.concat([run_groups(plan, design.groups(piece))[0] for piece in pieces], ignore_index=True)
