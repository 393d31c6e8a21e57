"""What the page says about a run: its status line, and the test button's dialog."""

from typing import Any

import numpy as np

from ..core.parameters import Number
from ..models import DeltaModel, PerceptronModel
from ..runs.work import Respond
from ..tasks.task import MEASURED_ROWS
from .session import Session
from .trainer import Trainer

MOST_CHOOSERS = 4  # a task with more inputs is tested by the number of an example
PATIENCE = 40_000  # examples; by then all but a few of the xor runs that will get there have


def ticks(model: Any) -> str:
    part = model.progress.shown_this_tick
    return f"ticks: {model.progress.ticks:,}" + (f" + {part:,} example{'s' * (part > 1)}" if part else "")


def status(session: Session) -> tuple[str, str]:
    """A tone ("good", "bad" or none) and a sentence or two."""
    model = session.model
    if model.diverged:
        return "bad", f"{model.why_diverged.replace('The run diverged', 'Diverged', 1)} Press setup to start again."
    if session.waiting:
        return "waiting", f"Press setup to apply {', '.join(session.waiting).replace('_', '-')}."
    if isinstance(model, DeltaModel):
        return (
            ("good", "The schedule is finished. Press setup to start again.")
            if model.finished
            else ("", f"Trial {model.trial:,} of {model.runner.activity.last_step:,}.")
        )
    accuracy, test_accuracy, test_error = map(session.trainer.measure, ("accuracy", "test_accuracy", "test_error"))
    figures = f"Error {model.epoch_error:.4g}"
    if accuracy is not None:
        figures += f", {accuracy:.0%} right" + ("" if test_accuracy is None else f" ({test_accuracy:.0%} held out)")
    elif test_error is not None:
        figures += f" ({test_error:.4g} held out)"
    if model.sampled:
        figures += f", in samples of {MEASURED_ROWS} rows"
    if model.solved_at is not None and accuracy in (1, None):
        return "good", f"Learnt {model.target_function} at epoch {model.solved_at:,}. {figures}."
    if _has_stalled(session.trainer, accuracy):
        return "bad", f"Stalled at error {model.epoch_error:.2g}. {_advice(session)}"
    return "", f"{figures}."


def _has_stalled(trainer: Trainer, accuracy: float | None) -> bool:
    """Unsolved for long, and the latest quarter of that time no better than the one before."""
    model: Any = trainer.model
    since, now = trainer.task_since, model.progress
    quarter = min((now.ticks - since.ticks) // 4, 2_000)
    patience = PATIENCE // 10 if isinstance(model, PerceptronModel) else PATIENCE
    if now.shown - since.shown < patience or not quarter or accuracy is None or accuracy > 0.9:
        return False
    errors = model.datacollector.model_vars["epoch_error"]
    return bool(np.mean(errors[-quarter:]) > 0.95 * np.mean(errors[-2 * quarter : -quarter]))


def _advice(session: Session) -> str:
    model = session.model
    if model.learning_rate == 0:
        return "Nothing is learnt while learning-rate is 0."
    if any(agent.lesioned for agent in model.network.agents):
        return "What the lesion has left is not enough. Heal it, or try more hidden nodes."
    if not model.network.wiring.count("hidden"):
        return f"One straight line cannot split {model.target_function}. It takes a hidden layer."
    if model.learning_rate < 0.1:
        return "Try a higher learning-rate."
    again = "Switch off keep-seed? and press setup" if session.keep_seed else "Press setup for new weights"
    return f"It looks like a local minimum, as in one xor run in five. {again}, or add hidden nodes."


def has_choosers(model: Any) -> bool:
    task = model.task
    return task.is_truth_table and task.inputs <= MOST_CHOOSERS and len(task.examples) == 2**task.inputs


def example_number(model: Any) -> Number:
    count = len(model.task.examples) + len(model.task.held_out)
    return Number(
        "example",
        1,
        "The training examples come first, then those held out.",
        low=1,
        high=count,
        whole=True,
        slider=(1, count, 1),
    )


def test(session: Session) -> None:
    """Show the chosen inputs in the view, and say how the network did. The run is not touched."""
    model, task = session.model, session.model.task
    if has_choosers(model):
        inputs = [session.test_inputs.get(i, model.task.scoring.off) for i in range(task.inputs)]
        example = next(row for row in model.task.examples.tolist() if row[: task.inputs] == inputs)
    else:
        example = np.vstack([task.examples, task.held_out])[int(session.test_inputs.get(-1, 1)) - 1].tolist()
    session.trainer.tested = model.engines.agents.each(Respond(all_nodes=True), np.array([example]))[0, 0].tolist()
    outputs = session.trainer.tested[-task.outputs :]
    session.dialog = [
        f"Inputs: {', '.join(task.describe_inputs(example[: task.inputs])[:12])}{' …' * (task.inputs > 12)}",
        f"Expected answer: {model.task.describe(example[task.inputs :])}",
        f"Network's answer: {model.task.describe(outputs)}"
        + (f" (output {outputs[0]:.2f})" if task.outputs == 1 and task.scoring.has_accuracy else ""),
    ]
    if task.scoring.has_accuracy:
        right = task.scoring.is_right(outputs, example[task.inputs :])
        session.dialog.append("The network is correct." if right else "The network is wrong.")
