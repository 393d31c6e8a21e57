"""A protocol as a row of stages, with the run's place in it."""

from typing import Any

from ...core.readable import counted
from ...display.stages import Block, blocks_of, details_of
from ...runs.protocols import Protocol
from .typed import caption


def stages(protocol: Protocol) -> list[dict[str, Any]]:
    """Each is as wide as it may last, or else wide enough to be seen."""
    blocks = blocks_of(protocol)
    return [
        {"name": block.name, "colour": block.colour, "edits": block.edits, "help": _help(block)}
        | {"share": block.steps and max(block.steps / protocol.steps, 0.25 / len(blocks))}
        for block in blocks
    ]


def timeline(model: Any) -> dict[str, Any]:
    """The stages, which one is under way, how much of that is done, and the same in words."""
    course, tick = model.runner.course, model.TICK
    blocks, period, steps = blocks_of(course.protocol), course.period, model.progress.ticks_this_stage
    found = {"stages": stages(course.protocol), "present": None, "done": 0}
    if not period:
        return found | {"words": f"{counted(course.protocol.periods, 'stage')}, not yet begun."}
    present = next(place for place, block in enumerate(blocks) if course.number in block.periods)
    block = blocks[present]
    is_over = model.progress.measures["stage_over"]
    done = (course.number - block.periods[0] + (1 if is_over else steps / period.steps)) / len(block.periods)
    details = details_of(period, {name: model.settings[name] for name in period.settings})  # a slider may have moved
    limit = f"{'at most ' * bool(period.until)}{counted(period.steps, tick)}"
    words = f"Stage {course.number:,} of {course.protocol.periods:,}: {period.name}, {steps:,} of {limit}"
    if period.until and is_over:
        words, details = f"{words}, criterion {'met' if model.progress.measures['until_met'] else 'not met'}", []
    return found | {
        "present": present,
        "done": round(done, 3),
        "words": ", ".join([words, *map(_as_on_sliders, details * (not model.stopped))]) + ".",
    }


def _as_on_sliders(detail: str) -> str:
    name, _, value = detail.partition(" ")
    return f"{caption(name)} {value}"


def _help(block: Block) -> str:
    stage = ", ".join([f"{block.name}: {counted(block.steps, 'step')}", *map(_as_on_sliders, block.details)]) * bool(
        block.steps
    )
    return ", then ".join(filter(None, [block.edits, stage]))
