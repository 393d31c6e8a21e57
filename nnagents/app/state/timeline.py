"""A protocol as a row of stages, with the run's place in it."""

from collections.abc import Sequence
from typing import Any

from ...core.readable import counted
from ...display.stages import Attempt, Block, attempts_of, blocks_of, details_of
from ...runs.protocols import Protocol
from .typed import caption

_MOST_WITH_LENGTHS = 6  # stages, which have room for those beside their names


def stages(protocol: Protocol, attempts: Sequence[Attempt] = ()) -> list[dict[str, Any]]:
    """Each is as wide as it may last, or else wide enough to be seen. The `attempts` say how long some took."""
    blocks, found = blocks_of(protocol), []
    lengths = {range(attempt.number, attempt.number + 1): attempt.steps for attempt in attempts}
    for block in blocks:
        took = f" (took {lengths[block.periods]:,})" if block.periods in lengths and block.steps else ""
        found.append(
            {"name": block.name + took * (len(blocks) <= _MOST_WITH_LENGTHS), "help": _help(block) + took}
            | {"colour": block.colour, "edits": block.edits}
            | {"share": block.steps and max(block.steps / protocol.steps, 0.25 / len(blocks))}
        )
    return found


def timeline(model: Any) -> dict[str, Any]:
    """The stages, which one is under way, how much of that is done, and the same in words."""
    course, tick = model.runner.course, model.TICK
    blocks, period, steps = blocks_of(course.protocol), course.period, model.progress.ticks_this_stage
    found = {"stages": stages(course.protocol, attempts_of(model)), "present": None, "done": 0}
    if not period:
        return found | {"words": f"{counted(course.protocol.periods, 'stage')}, not yet begun."}
    present = next(place for place, block in enumerate(blocks) if course.number in block.periods)
    block = blocks[present]
    is_over = model.progress.measures["stage_over"]
    done = (course.number - block.periods[0] + (1 if is_over else steps / period.steps)) / len(block.periods)
    held = [] if model.finished else period.settings  # whose last values, perhaps from a slider, are gone by then
    details = details_of(period, {name: model.settings[name] for name in held})
    limit = f"{'at most ' * bool(period.until)}{counted(period.steps, tick)}"
    words = f"Stage {course.number:,} of {course.protocol.periods:,}: {period.name}, {steps:,} of {limit}"
    if period.until and is_over:
        words, details = f"{words}, criterion {'met' if model.progress.measures['until_met'] else 'not met'}", []
    return found | {
        "present": present,
        "done": round(done, 3),
        "words": ", ".join([words, *map(_as_on_sliders, details)]) + ".",
    }


def _as_on_sliders(detail: str) -> str:
    name, _, value = detail.partition(" ")
    return f"{caption(name)} {value}"


def _help(block: Block) -> str:
    stage = ", ".join([f"{block.name}: {counted(block.steps, 'step')}", *map(_as_on_sliders, block.details)]) * bool(
        block.steps
    )
    return ", then ".join(filter(None, [block.edits, stage]))
