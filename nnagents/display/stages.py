"""The stages of a protocol or a run, as stretches of its steps."""

import bisect
import functools
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from ..core.parameters import Settings, label
from ..core.readable import counted, readable
from ..models import DeltaModel
from ..models.delta import Practice
from ..models.schedule import KINDS
from ..runs.course import timeline_of
from ..runs.protocols import Protocol, described, periods_in, steps_in, total
from ..runs.stages import Edit, Period, Rest
from .colours import STAGES, of_stage
from .plots import Axis, Mark, Plot, Stretch
from .room import shortened

MOST_STRETCHES = 500  # more would be narrower than a pixel


class Block(NamedTuple):
    """A stage that takes steps or, in a long protocol, several. `edits` come before it, and may have no steps after."""

    name: str
    details: list[str]
    colour: str
    steps: int
    periods: range  # their numbers
    edits: str


class Attempt(NamedTuple):
    """A stage with an `until` that has ended: by meeting that, or else at its limit."""

    number: int
    name: str
    steps: int
    is_met: bool


@functools.lru_cache(maxsize=16)
def blocks_of(protocol: Protocol) -> list[Block]:
    """Each repeat is written out, if the stages can then be told apart."""
    if total(protocol.stages, lambda stage: 1) <= MOST_STRETCHES:
        timeline = timeline_of(protocol)
        parts: list[Sequence[Any]] = [[timeline.stages[place]] for place in timeline.order]
    else:
        parts = [[part] for part in protocol.stages] if len(protocol.stages) <= MOST_STRETCHES else [protocol.stages]
    named = [name for name in tasks_in_turn(protocol) if any(name == each.name for each in protocol.written_periods)]
    blocks, colours, edits, first = [], {name: of_stage(n) for n, name in enumerate(named)}, list[str](), 1
    for part in parts:
        steps = steps_in(part)
        periods = range(first, first := first + periods_in(part))
        if steps:
            is_one = len(part) == 1 and isinstance(part[0], Period)
            name, details = (
                (part[0].name, details_of(part[0], part[0].settings))
                if is_one
                else (shortened(described(part), 40), [])
            )
            colour = colours.setdefault(name, of_stage(len(colours)))
            blocks.append(Block(name, details, colour, steps, periods, shortened(", ".join(edits), 40)))
            edits = []
        elif total(part, lambda stage: isinstance(stage, Edit)):
            edits.append(described(part))
    return blocks + [Block("", [], "", 0, range(first, first + 1), shortened(", ".join(edits), 40))] * bool(edits)


def tasks_in_turn(protocol: Protocol) -> list[str]:
    """The order of their colours, whichever is trained first. Tests come last, after tasks that name no stage."""
    tests, stages = set(map(label, protocol.tests)), {period.name for period in protocol.written_periods}
    return sorted(protocol.tasks, key=lambda name: (name in tests, name not in stages, name))


def details_of(period: Period, settings: Settings) -> list[str]:
    """How it ends, and these settings."""
    settings = settings | ({"decay": period.decay} if isinstance(period, Rest) and period.decay else {})
    values = [f"{name} {readable(value, 3) if isinstance(value, float) else value}" for name, value in settings.items()]
    return [f"until {period.until}"] * bool(period.until) + values


def has_fixed_length(protocol: Protocol) -> bool:
    """Whether no stage can end early."""
    return not any(isinstance(stage, Period) and stage.until for stage in protocol.distinct_stages)


def protocol_plot(protocol: Protocol) -> Plot:
    """Its stages in a row, each as long as it may last."""
    blocks = blocks_of(protocol)
    stretches, marks = _ending_at(blocks, list(accumulate(block.steps for block in blocks)))
    lines = ([counted(block.steps, "step"), *block.details] for block in blocks)
    stretches = [each._replace(details=details) for each, details in zip(stretches, lines, strict=False)]
    steps = "Steps" + ", if no stage ends early" * (not has_fixed_length(protocol))
    tests = shortened(", ".join(map(label, protocol.tests)), 40)
    title = shortened(protocol.name, 60) + f" (also tested on {tests})" * bool(tests)
    return Plot(title, Axis(steps, 0, protocol.steps, whole=True), Axis(hidden=True), [], stretches, marks)


def stages_of(model: Any) -> tuple[list[Stretch], list[Mark]]:
    """A run's stages and its protocol's edits. If their lengths are not known beforehand, only those so far."""
    course = model.runner.course
    if not course:
        return _trial_stretches(model.runner.activity) if isinstance(model, DeltaModel) else [], []
    blocks, history = blocks_of(course.protocol), model.datacollector.model_vars
    if len(blocks) == 1 and not blocks[0].edits:
        return [], []
    if has_fixed_length(course.protocol):
        return _ending_at(blocks, list(accumulate(block.steps for block in blocks)))
    begun = [block for block in blocks if block.periods[0] <= course.number or model.finished]
    return _ending_at(begun, [history[model.TICK][bisect.bisect(history["stage"], b.periods[-1]) - 1] for b in begun])


def attempts_of(model: Any) -> list[Attempt]:
    """Of its protocol, so far."""
    course, history = model.runner.course, model.datacollector.model_vars
    if has_fixed_length(course.protocol):
        return []
    last_rows = {bisect.bisect(history["stage"], number) - 1 for number in range(1, course.number + 1)}
    ends = [row for row in sorted(last_rows) if history["stage_over"][row] and history["until_met"][row] in (0, 1)]
    return [
        Attempt(*(history[name][row] for name in ("stage", "stage_name", "stage_step", "until_met"))) for row in ends
    ]


def _ending_at(blocks: list[Block], ends: list[int]) -> tuple[list[Stretch], list[Mark]]:
    placed = list(zip(blocks, [0, *ends], ends, strict=False))
    return (
        [Stretch(block.name, start, end, block.colour) for block, start, end in placed if block.steps],
        [Mark(start, block.edits) for block, start, _ in placed if block.edits],
    )


@functools.lru_cache(maxsize=16)
def _trial_stretches(practice: Practice) -> list[Stretch]:
    """Learning, pauses and retention. Those that take turns too quickly to be seen are one stretch."""
    kinds = practice.kinds
    names = [*KINDS, "in quick turns"]
    starts = np.flatnonzero(np.diff(kinds, prepend=-1))
    if len(starts) > MOST_STRETCHES:
        lengths = np.diff(starts, append=len(kinds))
        kinds = np.where(np.repeat(lengths, lengths) < len(kinds) / MOST_STRETCHES, len(KINDS), kinds)
        starts = np.flatnonzero(np.diff(kinds, prepend=-1))
    ends = [*starts[1:].tolist(), len(kinds)]
    return [Stretch(names[kinds[a]], a, b, STAGES[kinds[a]]) for a, b in zip(starts.tolist(), ends, strict=True)]
