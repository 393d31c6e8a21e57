"""What the page says about a run. It is either measured, worked out, or seen in a copy that was trained ahead."""

from typing import Any, NamedTuple

from ...core.readable import counted, percent
from ...models import DeltaModel
from .foresight import GOOD_ACCURACY, Foresight
from .separability import cannot_be_split
from .session import Session
from .typed import caption, shown

_EPOCHS_TO_TRY = 20  # at a task that is proven to be beyond the network, before the page says so


class Status(NamedTuple):
    """A sentence or three, whose `tone` is "good", "bad", "waiting" or none."""

    words: str
    tone: str = ""


def ticks(model: Any) -> str:
    """NetLogo's counter."""
    part = model.progress.shown_this_tick
    return f"ticks: {model.progress.ticks:,}" + (f" + {counted(part, 'example')}" if part else "")


def status(session: Session) -> Status:
    """The line under the view."""
    model = session.model
    if model.diverged:
        cause = model.why_diverged.replace("The run diverged", "Diverged", 1)
        return Status(f"{cause} Press setup to start again.", "bad")
    if session.waiting:
        return Status(_waiting(session), "waiting")
    if session.linking is not None:
        end = f"that {session.linking[0]} is to feed" if session.linking else "that the new link is to start from"
        return Status(f"Click the node {end}.", "waiting")
    if isinstance(model, DeltaModel) and model.finished:
        return Status("The schedule is finished. Press setup to start again.", "good")
    if isinstance(model, DeltaModel):
        return Status(f"{model.trial:,} of {model.runner.last_step:,} trials are done.")
    finished = "The protocol is finished. " * model.stopped
    if not (model.runner.course.tests if model.protocol else model.task.outputs):
        return Status(f"{finished}The task has no targets, so there is no error to measure.")
    if model.protocol:
        return Status(f"{finished}{session.trainer.scores}")
    scores, trainer = session.trainer.scores, session.trainer
    if model.solved_at is not None and scores.is_learnt(model.tolerance):
        return Status(f"Learnt {_task_name(model)} at epoch {model.solved_at:,}. {scores}", "good")
    has_tried = trainer.has_met_plateau or (model.epoch >= _EPOCHS_TO_TRY and cannot_be_split(model))
    if has_tried and scores.measures["accuracy"] <= GOOD_ACCURACY:
        words, tone = _outlook(session)
        return Status(f"{scores} {words}".strip(), tone)
    return Status(str(scores))


def _waiting(session: Session) -> str:
    names = [name for name in session.waiting if name in session.given] or session.waiting
    values = {caption(name): shown(session.model.settings_outside_stage.get(name)) for name in names}
    still = ", ".join(f"{name} {value}" if value else f"no {name}" for name, value in values.items())
    if session.panel == "Compare" and (session.kept or session.model.progress.ticks):
        return f"Press rerun to apply {', '.join(values)}, with the same seed."
    return f"Press setup to apply {', '.join(values)}. This run still has {still}."


def _task_name(model: Any) -> str:
    """Some would pass for a word of the sentence."""
    return f"“{model.target_function}”" if model.target_function in ("and", "or", "nor") else model.target_function


def _outlook(session: Session) -> Status:
    model, copy = session.model, session.trainer.foresight
    if model.learning_rate == 0:
        return Status("Nothing is learnt while learning-rate is 0.", "bad")
    if cannot_be_split(model):
        line = "straight line" if model.task.inputs == 2 else "flat boundary"
        return Status(f"No {line} splits {model.target_function}: it takes a hidden layer.", "bad")
    if copy is None:
        return Status("The error is hardly falling just now." * session.trainer.is_on_plateau)
    if copy.progress.ticks <= model.progress.ticks:
        return Status("")
    return _foreseen(copy, session)


def _foreseen(copy: Foresight, session: Session) -> Status:
    task, epoch, accuracy = (
        _task_name(session.model),
        f"epoch {copy.progress.ticks:,}",
        copy.progress.measures["accuracy"],
    )
    if copy.has_diverged:
        return Status(f"A copy trained ahead diverges near {epoch}. Try a lower learning-rate.", "bad")
    if copy.has_learnt and session.model.task.is_truth_table:
        return Status(f"Keep training: a copy trained ahead learns {task} at {epoch}.")
    if copy.progress.ticks < copy.horizon and not copy.has_learnt:
        return Status("A copy is being trained ahead, to see whether this plateau ends.")
    if accuracy > GOOD_ACCURACY:
        return Status(f"Keep training: a copy trained ahead has {percent(accuracy)} right at {epoch}.")
    if session.model.task.is_truth_table:
        return Status(
            f"A long plateau: a copy trained ahead had not learnt {task} by {epoch}. {_advice(session)}", "bad"
        )
    return Status(
        f"A copy trained ahead to {epoch} got at best {percent(copy.best_accuracy)} right. {_advice(session)}"
    )


def _advice(session: Session) -> str:
    model = session.model
    if any(agent.lesioned for agent in model.network.agents):
        return "Try healing the lesion."
    if any(link.frozen for link in model.links):
        return "Try unfreezing the links."
    if model.learning_rate < 0.05:
        return "Try a higher learning-rate."
    again = "switching off keep-seed? and pressing setup" if session.keep_seed else "setup, for new weights"
    return f"Try {again}, or more hidden nodes."
