"""The stages of a run, as stretches of its steps."""

import functools

import numpy as np

from ..models import DeltaModel
from ..models.delta import Practice
from ..models.schedule import KINDS
from .colours import STAGES
from .plots import Stretch

MOST_STRETCHES = 500  # more would be narrower than a pixel


def trial_stretches(model: DeltaModel) -> list[Stretch]:
    """Learning, pauses and retention. Those that take turns too quickly to be seen are one stretch."""
    return _trial_stretches(model.runner.activity)


@functools.lru_cache(maxsize=16)
def _trial_stretches(practice: Practice) -> list[Stretch]:
    kinds = practice.examples[:, -1].astype(int)[practice.order]
    names = [*KINDS, "in quick turns"]
    starts = np.flatnonzero(np.diff(kinds, prepend=-1))
    if len(starts) > MOST_STRETCHES:
        lengths = np.diff(starts, append=len(kinds))
        kinds = np.where(np.repeat(lengths, lengths) < len(kinds) / MOST_STRETCHES, len(KINDS), kinds)
        starts = np.flatnonzero(np.diff(kinds, prepend=-1))
    ends = [*starts[1:].tolist(), len(kinds)]
    return [Stretch(names[kinds[a]], a, b, STAGES[kinds[a]]) for a, b in zip(starts.tolist(), ends, strict=True)]
