"""What the Learnt panel shows of a network."""

import re
from functools import partial
from typing import Any

import numpy as np

from ...core.readable import percent, signed
from ...display import colours
from ...display.answers import Answers, activations, class_names, in_words, places_of
from ...display.boundary import boundary
from ...display.matrices import MOST_MATRICES, Matrix, written
from ...display.plots import Axis, Line, Plot, axis_names
from ...display.prototypes import prototypes
from ...display.representations import Representations, hidden_groups, row_labels
from ...display.room import shortened
from ...display.structure import BIAS, Structure
from ...tasks import Task
from ...tasks.patterns import Patterns
from .scores import is_quick_to_measure
from .session import Session
from .trainer import Trainer
from .view import as_base64

MOST_ROWS, MOST_MAPS, MOST_CLASSES = 32, 16, 40
_MOST_COLUMNS, _MOST_BITS, _LETTERS_ACROSS = 8, 16, 40
_MOST_WITH_ZEROS = 6  # columns of weights that have room for the 0 of 0.25
_WRONG = "#fdecea"


def sections(session: Session) -> list[str]:
    """Those that its model has something for, the most telling first."""
    model = session.model
    has_hidden, has_labels = bool(hidden_groups(model)), isinstance(model.task, Patterns) and bool(model.task.labels)
    found = (
        ["profile"] * bool(session.exhibit.profiles)
        + ["map"] * bool(prototypes(model))
        + ["hidden"] * (has_hidden and has_labels)
    )
    return list(dict.fromkeys([*found, *["answers"] * bool(model.task.outputs), "weights", *["hidden"] * has_hidden]))


def section(session: Session) -> str:
    """The one on show."""
    known = sections(session)
    return session.section if session.section in known else known[0]


def profile_plots(session: Session) -> list[Plot]:
    """What the model's own file works out from it, against places counted from 1."""
    model, plots = session.model, []
    for title, profile in session.exhibit.profiles.items():
        found = model._undone(partial(profile, model))
        values, (across, up) = np.ravel(found), axis_names(found)
        line = Line(title, np.column_stack([1 + np.arange(len(values)), values]), colours.BLUE, "marked")
        y = Axis(up, 0 if values.min(initial=0) >= 0 else None)
        plots.append(Plot(title, Axis(across, 0, len(values), whole=True), y, [line]))
    return plots


def hidden_group(session: Session) -> str:
    """The one whose representations are on show."""
    known = hidden_groups(session.model)
    return session.group if session.group in known else known[0]


def representation_plots(session: Session) -> list[Plot]:
    """The components follow those that were last drawn."""
    found, trainer = Representations.of(session.model, hidden_group(session)), session.trainer
    trainer.components = found.components(trainer.components)
    return [found.components_plot(trainer.components), *filter(None, [found.tree_plot()])]


def about_weights(structure: Structure, deepest: float) -> str:
    """How to read the matrices."""
    more = sum(connection.source != BIAS for connection in structure.connections) - MOST_MATRICES
    words = f"A row for each source. Red is positive and blue negative, up to {signed(deepest, 3)}."
    words += " Grey is no link, or a lesioned one."
    return words + f" {more:,} more connections are not shown." * (more > 0)


def about_sides(matrix: Matrix) -> str:
    """For a picture, which has no room for every name."""

    def span(names: list[str]) -> str:
        return " to ".join(dict.fromkeys([names[0], names[-1]]))

    *others, last = matrix.sources
    rows = f"{span(others)}, then {BIAS}" if last == BIAS else span(matrix.sources)
    return f"Rows: {rows}. Columns: {span(matrix.destinations)}."


def weights_table(matrix: Matrix, weights: np.ndarray, deepest: float) -> dict[str, Any] | None:
    """If there is room for its numbers. They lie on the pale half of the colours."""
    if weights.shape[1] > _MOST_COLUMNS or not (texts := written(weights)):
        return None
    if weights.shape[1] > _MOST_WITH_ZEROS:
        texts = [[re.sub(r"\b0\.", ".", text) for text in row] for row in texts]
    shades, letters = colours.or_missing(colours.SIGNED), _LETTERS_ACROSS // weights.shape[1]
    return {
        "caption": matrix.title,
        "head": ["from \\ to", *(_heading(name, letters) for name in matrix.destinations)],
        "look": "tight",
        "rows": [[name, *row] for name, row in zip(matrix.sources, texts, strict=True)],
        "grounds": [[None, *(shades[n] for n in row)] for row in colours.levels(weights, -2 * deepest, 2 * deepest)],
    }


def _heading(name: str, letters: int) -> str:
    """A long name gives way to its number, since the caption names the group."""
    number = name[len(name.rstrip("0123456789")) :]
    return number if number and len(name) > letters else shortened(name, letters)


def has_patterns_table(model: Any) -> bool:
    """Whether it has few rows, but too many inputs or too many tasks for a truth table."""
    tasks = listed_tasks(model)
    is_small = sum(len(task.examples) for task in tasks) <= MOST_ROWS and not any(len(t.held_out) for t in tasks)
    return is_small and bool(model.task.outputs) and (len(tasks) > 1 or model.task.inputs > _MOST_COLUMNS)


def patterns_table(model: Any) -> dict[str, Any]:
    """Each row by its name, with the wrong answers marked."""
    rows, grounds, tasks = [], [], listed_tasks(model)
    for task in tasks:
        table, starts, _ = task.training_rows
        outputs = activations(model, table, task, starts)[:, places_of(model, model.network.outputs)].tolist()
        for name, answer, target in zip(
            row_names(task, len(tasks) > 1), outputs, task.targets_of(task.examples).tolist(), strict=True
        ):
            is_wrong = task.scoring.has_accuracy and not task.scoring.is_right(answer, target)
            rows.append([name, *_side_by_side(task, target, answer), "wrong" * is_wrong])
            grounds.append([_WRONG if is_wrong else None] * 4)
    return {
        "caption": "Each pattern",
        "head": ["pattern", "target", "answer", ""],
        "rows": rows,
        "grounds": grounds,
        "look": "wraps",
    }


def row_names(task: Task, with_task: bool) -> list[str]:
    """`with_task`, each says which task it is of."""
    return [f"{task.name}: {n}" if with_task and not n.startswith(task.name) else n for n in row_labels(task)]


def listed_tasks(model: Any) -> list[Task]:
    """Its protocol's tests, or else its task."""
    return list(model.runner.course.tests.values()) if model.protocol else [model.task]


def _side_by_side(task: Task, target: list[float], answer: list[float]) -> list[str]:
    if not task.scoring.has_accuracy:
        return [" ".join(signed(x) for x in np.ravel(task.decode(each))[:4]) for each in (target, answer)]
    words = [in_words(task, each) for each in (target, answer)]
    if not set("".join(words)) <= set("-01 "):
        return words
    if task.outputs <= _MOST_BITS:
        return [each.replace(" ", "") if task.scoring.off == 0 else each for each in words]
    wrong = sum(first != second for first, second in zip(*(each.split() for each in words), strict=True))
    return [f"{task.outputs:,} bits", f"{wrong:,} differ"]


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
        return {"caption": f"Each class, in {found.rows}", "head": ["class", "rows", "found"], "rows": rows}
    return {
        "caption": f"Confusion matrix, of {found.rows}",
        "head": ["true \\ answer", "found", *names],
        "rows": [[name, percent(shares[i, i]) * any(counts[i]), *counts[i].tolist()] for i, name in enumerate(names)],
        "grounds": [[None, None, *(colours.DEPTH[level] for level in row)] for row in colours.levels(shares, 0, 1)],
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


def maps(model: Any, is_fine: bool = False) -> dict[str, Any]:
    """The output and the hidden nodes over the plane of the two inputs. Fine ones take nine times as long."""
    side, thinning = (11, 1) if model.why_not_compiled else (117, 9) if is_fine else (39, 3)
    found, part = boundary(model, side, MOST_MAPS), slice(thinning // 2, None, thinning)
    hidden = sum(not node.is_input and not node.is_output for node in model.nodes)
    return {
        "output": as_base64(found.output),
        "colours": found.colours,
        "key": list(found.key.items()),
        "points": [[round(x, 3), round(y, 3), int(colour)] for x, y, colour in found.points.tolist()],
        "axes": found.axes,
        "ends": [[signed(end, 3) for end in ends] for ends in found.ends],
        "hidden": [[name, as_base64(field[part, part])] for name, field in found.hidden.items()],
        "hiddenColours": colours.SIGNED,
        "more": hidden - len(found.hidden),
    }
