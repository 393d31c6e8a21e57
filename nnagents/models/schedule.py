"""Practice schedules: which kind of trial comes when."""

import functools
import re
from typing import Any

import numpy as np

KINDS = ("learning", "pause", "retention")
LEARNING, PAUSE, RETENTION = range(3)
MAX_TRIALS = 1_000_000
PAPER_BLOCKS = (100, 50, 25, 10, 4, 1)

_STRETCH = r"([0-9]{0,9}) ?([LPR])"
_PART = re.compile(rf"([0-9]{{1,9}}) ?X ?\(((?: ?{_STRETCH})+) ?\)|{_STRETCH}")


def in_blocks(learning_trials: int, block: int, pause: int | None, retention_trials: int) -> str:
    """Blocks of learning, each followed by a pause (by default as long as that block was), then retention."""
    whole, rest = divmod(learning_trials, block)
    blocks = [(whole, block), (int(rest > 0), rest)]
    parts = [f"{times}x({size}L {size if pause is None else pause}P)" for times, size in blocks if times]
    return " ".join([*parts, f"{retention_trials}R"])


def spelling(value: Any) -> str | None:
    """A written schedule, tidied, or None if it is not one."""
    if not isinstance(value, str):
        return None
    text = " ".join(value.replace(",", " ").upper().split())
    return None if _PART.sub("", text).strip() or not text else text.replace("X", "x")


@functools.lru_cache(maxsize=64)
def trials(schedule: str) -> np.ndarray:
    """The kind of each trial."""
    parts = []
    for match in _PART.finditer(schedule.upper()):
        stretches = [(int(count or 1), "LPR".index(kind)) for count, kind in re.findall(_STRETCH, match[2] or match[0])]
        parts.append((int(match[1] or 1), stretches))
    length = sum(times * count for times, stretches in parts for count, _ in stretches)
    if not 0 < length <= MAX_TRIALS:
        raise ValueError(
            f"The schedule {schedule[:60]!r} has {length:,} trials, but must have from 1 to {MAX_TRIALS:,}."
        )
    kinds = np.concatenate(
        [np.tile(np.repeat([k for _, k in s], [n for n, _ in s]), times) for times, s in parts if times]
    )
    kinds.flags.writeable = False
    return kinds
