"""What the Learnt panel shows of a network."""

from typing import Any

import numpy as np

from ...core.readable import percent, signed
from ...display import colours
from ...display.answers import Answers, class_names
from ...display.boundary import boundary
from .scores import is_quick_to_measure
from .trainer import Trainer
from .view import as_text

MOST_ROWS, MOST_MAPS, MOST_CLASSES = 32, 16, 40


def has_truth_table(model: Any) -> bool:
    """Whether its task is small enough to be listed."""
    task = model.task
    return len(task.examples) <= MOST_ROWS and not len(task.held_out) and bool(task.outputs)


def answers(trainer: Trainer) -> Answers:
    """For every row, unless that would hold up the page."""
    return Answers.of(trainer.model, every_row=is_quick_to_measure(trainer.model, trainer.is_fast))


def confusion_table(found: Answers) -> dict[str, Any]:
    """The matrix or, for very many classes, how much of each is right. As the keywords of the widget `table`."""
    names, counts = class_names(found.task), found.confusion()
    shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
    if len(names) > MOST_CLASSES:
        totals = counts.sum(axis=1)
        rows = [
            [name, total, percent(shares[i, i])]
            for i, (name, total) in enumerate(zip(names, totals, strict=True))
            if total
        ]
        return {"caption": f"Each class, in {found.rows}", "head": ["class", "rows", "right"], "rows": rows}
    return {
        "caption": f"Confusion matrix, of {found.rows}",
        "head": ["true \\ answer", *names],
        "rows": [[name, *row] for name, row in zip(names, counts.tolist(), strict=True)],
        "grounds": [[None, *(colours.DEPTH[level] for level in row)] for row in colours.levels(shares, 0, 1)],
    }


def outputs_table(found: Answers) -> dict[str, Any]:
    """For a task with several bits in each answer, how often each is right."""
    scoring: Any = found.task.scoring
    are_right = (found.outputs > scoring.threshold) == (found.targets > scoring.threshold)
    shares = np.ma.masked_array(are_right, np.isnan(found.targets)).mean(axis=0).filled(np.nan)
    rows = [
        [name, percent(share)] for name, share in zip(found.task.output_names, shares, strict=True) if share == share
    ]
    return {"caption": f"Each output, in {found.rows}", "head": ["output", "right"], "rows": rows}


def maps(model: Any) -> dict[str, Any]:
    """The output and the hidden nodes over the plane of the two inputs."""
    side, thinning = (11, 1) if model.why_not_compiled else (39, 3)
    found, part = boundary(model, side, MOST_MAPS), slice(thinning // 2, None, thinning)
    hidden = sum(not node.is_input and not node.is_output for node in model.nodes)
    return {
        "output": as_text(found.output),
        "colours": found.colours,
        "key": list(found.key.items()),
        "points": [[round(x, 3), round(y, 3), int(colour)] for x, y, colour in found.points.tolist()],
        "axes": found.axes,
        "ends": [[signed(end, 3) for end in ends] for ends in found.ends],
        "hidden": [[name, as_text(field[part, part])] for name, field in found.hidden.items()],
        "hiddenColours": colours.SIGNED,
        "more": hidden - len(found.hidden),
    }
