"""What `nnagents train` prints at the end."""

import math
from typing import Any

from ..app.state.foresight import GOOD_ACCURACY, Foresight
from ..app.state.outlook import outlook
from ..app.state.scores import Scores
from ..core.readable import counted, percent
from ..core.spelling import option
from ..display.answers import Answers, class_names
from ..models import NetworkModel
from ..tasks.baselines import baseline, has_uneven_classes, what_is_learnt
from ..tasks.dataset import Dataset

_MOST_ROWS = 32


def report(model: Any) -> str:
    """Its chosen settings, its answers if they are few, its measures, and what to make of them."""
    chosen = " ".join(option(name, value) for name, value in model.chosen.items()) or "nothing"
    ticks = counted(model.progress.ticks, model.TICK)
    blocks = [[f"{type(model).__name__} after {ticks}. Left out, so chosen: {chosen}"]]
    task = getattr(model, "task", None)
    if task is not None and not len(task.held_out) and len(task.examples) <= _MOST_ROWS:
        blocks.append(_aligned(model.truth_table()))
    blocks.append(_measures(model))
    if isinstance(task, Dataset) and not model.protocol:
        blocks += _about_table(model, task)
    if isinstance(model, NetworkModel) and (advice := _advice(model)):
        blocks.append([advice])
    return "\n\n".join(map("\n".join, blocks))


def _measures(model: Any) -> list[str]:
    width, lines = max(15, *(len(name) + 2 for name in model._measures)), []
    for name in model._measures:
        value = getattr(model, name)
        can_be_solved = name == "solved_at" and model.task.outputs and not len(model.task.held_out)
        if name != "sampled" and (value is not None or can_be_solved):
            shown = "not solved" if value is None else f"{value:.6g}" if isinstance(value, float) else value
            lines.append(f"{name:<{width}}{shown}")
    return lines


def _about_table(model: Any, table: Dataset) -> list[list[str]]:
    blocks = [[what_is_learnt(table), f"{Scores.over_every_row(model)} {baseline(table).words}"]]
    if has_uneven_classes(table):
        answers = Answers.of(model, every_row=True)
        counts = answers.confusion()
        rows = [
            [name, f"{row.sum():,}", percent(row[place] / row.sum())]
            for place, (name, row) in enumerate(zip(class_names(table), counts, strict=True))
            if row.sum()
        ]
        blocks.append([f"Each class, in {answers.rows}:", *_aligned([["class", "rows", "found"], *rows[:_MOST_ROWS]])])
        blocks[-1] += [f"and {len(rows) - _MOST_ROWS:,} more"] * (len(rows) > _MOST_ROWS)
    return blocks


def _advice(model: NetworkModel) -> str:
    """A table with noise is never solved, so it gets advice only while it does no better than its baseline."""
    task = model.task
    if model.protocol or model.diverged or not model.epoch or model.solved_at is not None or not task.outputs:
        return ""
    if isinstance(task, Dataset) and not task.is_truth_table:
        if baseline(task).is_beaten_by(Scores.over_every_row(model).measures):
            return ""
        return "It does no better than that. Check the target and the inputs, or train for more epochs."
    if not task.scoring.has_accuracy or (model.accuracy > GOOD_ACCURACY and not task.is_truth_table):
        return ""
    copy = None if model.why_not_compiled or model.engine == "agents" else Foresight(model, since_tick=0)
    if copy:
        copy.advance(math.inf)
    return outlook(model, copy, f"another {option('random_seed')}").words


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)) for row in rows]
