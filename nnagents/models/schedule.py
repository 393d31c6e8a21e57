"""Practice schedules, which are a short way to write a protocol of the delta network's three kinds of trial."""

import functools
import re
from typing import Any

import numpy as np

from ..core.rule import Repeat
from ..core.spelling import option
from ..runs.course import Timeline
from ..runs.protocols import Protocol
from ..runs.stages import Train
from ..tasks import Task

KINDS = ("learning", "pause", "retention")
LEARNING, PAUSE, RETENTION = range(3)
STIMULUS, DISTRACTOR = (1.0, 1.0), (1.0, 0.0)
TASKS = {
    "learning": Task("learning", "bits", 2, [[*STIMULUS, 1]]),
    "pause": Task("pause", "bits", 2, [[*DISTRACTOR, 0]]),
    "retention": Task("retention", "bits", 2, [[*DISTRACTOR, 0]]),
}
MAX_TRIALS = 1_000_000
SPELLINGS = 'counts of learning, pause and retention trials, as in "50L 20P 10x(5L 1P) 100R"'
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
    """A written schedule, tidied, or None if it is no text. A slip in it is pointed out."""
    if not isinstance(value, str) or not value.strip(", "):
        return None
    text = " ".join(re.sub("[×*]", "X", value).replace(",", " ").upper().split())
    for slip in re.sub(r" ?X ?\(", "X(", _PART.sub(" ", text)).replace("X", "x").split():
        raise ValueError(f"{option('schedule')} has {_fault(text, slip)}. It must be {SPELLINGS}.")
    return text.replace("X", "x")


def _fault(text: str, slip: str) -> str:
    if text.count("(") > text.count(")"):
        return f"a bracket that is not closed at {slip[:20]!r}"
    if re.search(r"\([^)]*\(", text):
        return "a bracket within a bracket, so write the inner repeats out"
    if re.search(r"(^|[^X ]|[^0-9 ] ?X) ?\(", text):
        return "a bracket without a count and an x before it"
    return f"a slip {'within the bracket ' * ('(' in slip)}at {slip[:20]!r}"


@functools.lru_cache(maxsize=64)
def as_protocol(schedule: str) -> Protocol:
    """So "10x(5L 1P)" is Repeat(10, [Train("learning", 5), Train("pause", 1)])."""
    parts = []
    for match in _PART.finditer(schedule.upper()):
        stretches = [(int(count or 1), "LPR".index(kind)) for count, kind in re.findall(_STRETCH, match[2] or match[0])]
        parts.append((int(match[1] or 1), [(count, kind) for count, kind in stretches if count]))
    length = sum(times * count for times, stretches in parts for count, _ in stretches)
    if not 0 < length <= MAX_TRIALS:
        raise ValueError(
            f"The schedule {schedule[:60]!r} has {length:,} trials, but must have from 1 to {MAX_TRIALS:,}."
        )
    repeats = [
        Repeat(times, [Train(TASKS[KINDS[kind]], count) for count, kind in each]) for times, each in parts if times
    ]
    return Protocol(repeats, name=schedule)


@functools.lru_cache(maxsize=64)
def trials(protocol: Protocol) -> np.ndarray:
    """The kind of each trial of a schedule's protocol."""
    timeline = Timeline(protocol)
    kinds, counts = np.array([(KINDS.index(stage.name), stage.steps) for stage in timeline.stages]).T
    in_order = np.repeat(kinds[timeline.order], counts[timeline.order])
    in_order.flags.writeable = False
    return in_order
