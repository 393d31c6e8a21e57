"""The paper's six schedules side by side, under the sliders' settings."""

import contextlib
import functools
from typing import Any

import numpy as np

from ..core.parameters import Settings
from ..models import DeltaModel
from ..models.schedule import PAPER_BLOCKS
from . import charts

MOST_TRIALS = 50_000  # for one schedule; more would hold up the page


def six_schedules(settings: Settings, seed: int) -> charts.Option:
    shared = settings | {"schedule": None, "block": None, "random_seed": seed, "engine": None}
    ends = [_end(tuple((shared | {"block": block}).items())) for block in PAPER_BLOCKS]
    values = {name: [end[name] for end in ends] for name in ("correct", "incorrect")}
    return charts.bars(
        "Schedule (learning trials in a block)", "Identification", [f"B{block}" for block in PAPER_BLOCKS], values
    )


@functools.lru_cache(maxsize=256)
def _end(settings: tuple[tuple[str, Any], ...]) -> dict[str, float | None]:
    """All the trials in one go, which is much quicker than stepping and measuring each."""

    with contextlib.suppress(ArithmeticError, ValueError), np.errstate(all="ignore"):
        model = DeltaModel(**dict(settings))
        if len(model.trial_kinds) <= MOST_TRIALS:  # one that is too long, or diverges, gets no bar
            end = model.on_engine(model.runner.to_the_end, len(model.trial_kinds))
            if not end.diverged:
                return {name: float(value) for name, value in end.measures.items()}
    return {"correct": None, "incorrect": None}
