"""The test button: one example through the network, which is not changed by it."""

from typing import Any

import numpy as np

from ...core.parameters import Number
from ...core.readable import fixed
from ...display.answers import in_words, places_of
from ...runs.work import Respond
from .drawing import grid_of
from .learnt import has_patterns_table, listed_tasks, row_names
from .session import Session
from .trainer import Test, Trainer
from .view import activations

MOST_CHOOSERS = 4  # a task with more inputs is tested by the number of an example


def named_rows(model: Any) -> dict[str, list[float]]:
    """The rows that can be tested by their names, if they are few and have many inputs or tasks."""
    tasks = listed_tasks(model) if has_patterns_table(model) else []
    return {
        name: row
        for task in tasks
        for name, row in zip(row_names(task, len(tasks) > 1), task.examples.tolist(), strict=True)
    }


def chosen_name(session: Session) -> str | None:
    """Of the row that is to be tested, if rows go by names."""
    names = list(named_rows(session.model))
    return session.test_name if session.test_name in names else next(iter(names), None)


def has_choosers(model: Any) -> bool:
    """Whether each input gets a chooser, as in NetLogo."""
    task = model.task
    is_complete = task.inputs <= MOST_CHOOSERS and len(task.examples) == 2**task.inputs
    return (
        task.is_truth_table
        and is_complete
        and len(np.unique(task.examples[:, : task.inputs], axis=0)) == 2**task.inputs
    )


def example_number(model: Any) -> Number:
    """The parameter that picks an example."""
    count = len(model.task.examples) + len(model.task.held_out)
    meaning = "In the order of the table, with the rows that are held out."
    return Number("example", 1, meaning, low=1, high=count, whole=True, slider=(1, count, 1))


def chosen_example(session: Session) -> list[float]:
    """Its inputs, then its targets."""
    task = session.model.task
    if name := chosen_name(session):
        return named_rows(session.model)[name]
    if has_choosers(session.model):
        inputs = [1.0 if place in session.test_bits else task.scoring.off for place in range(task.inputs)]
        return next(row for row in task.examples.tolist() if row[: task.inputs] == inputs)
    return task.all_rows.table[_place(session), : task.inputs + task.outputs].tolist()


def _place(session: Session) -> int:
    return min(session.test_example, len(session.model.task.all_rows.table)) - 1


def _which_row(session: Session) -> list[str]:
    """Of a table. Its number in the file differs from the example's if rows were left out."""
    task, place = session.model.task, _place(session)
    if not (len(task.held_out) or getattr(task, "source", None)) or chosen_name(session) or has_choosers(session.model):
        return []
    is_held_out = place >= len(task.examples) if task.is_held_out is None else task.is_held_out[place]
    row = f"Row {task.labels[place] + 1:,} of the table" if getattr(task, "source", None) and task.labels else "A row"
    return [f"{row}, {'held out' if is_held_out else 'used in training'}."]


def output_text(trainer: Trainer) -> str:
    """For the monitor: a class or a number in the user's units, and otherwise the first activations."""
    if trainer.is_fast:  # as in the view, which has no numbers then
        return "training…"
    model, task, values = trainer.model, trainer.model.task, activations(trainer)
    outputs = [values[place] for place in places_of(model, model.network.outputs)]
    if not trainer.tested and not model.progress.has_learnt:
        return "none yet"
    if task.outputs and (task.scoring.is_one_of_many or not task.scoring.has_accuracy):
        return task.describe(outputs)
    return " ".join(fixed(output, 2) for output in outputs[:3]) + " …" * (len(outputs) > 3)


def run_test(session: Session) -> None:
    """Show the chosen example in the view, and say how the network did. As in NetLogo, training waits for OK."""
    model, task, example = session.model, session.model.task, chosen_example(session)
    values = model.engines.agents.each(Respond(all_nodes=True), np.array([example]))[0, 0]
    inputs, targets = example[: task.inputs], example[task.inputs :]
    outputs = values[places_of(model, model.network.outputs)].tolist()
    is_one_bit = task.outputs == 1 and task.scoring.has_accuracy
    lines = [
        *_which_row(session),
        f"Inputs: {', '.join(task.describe_inputs(inputs)[:20])}{' …' * (len(task.column_names) > 20)}",
        f"Expected answer: {in_words(task, targets)}",
        f"Network's answer: {in_words(task, outputs)}" + f" (output {fixed(outputs[0], 2)})" * is_one_bit,
    ]
    if task.scoring.has_accuracy:
        lines.append(f"The network is {'correct' if task.scoring.is_right(outputs, targets) else 'wrong'}.")
    name = chosen_name(session)
    session.trainer.tested = Test(f"the test of {name}" if name else "the test", inputs, targets, values.tolist())
    session.trainer.dialog = lines


def result_lines(trainer: Trainer) -> list[str]:
    """Of the test whose result is open, if one is."""
    return ["Training waits for OK."] * bool(trainer.dialog and trainer.is_under_way) + trainer.dialog


def is_of_use(model: Any) -> bool:
    """Whether it has several examples with targets, each of which means something alone, and no grid to draw on."""
    task = model.task
    return bool(task.outputs) and len(task.examples) > 1 and task.sequences is None and not grid_of(model)
