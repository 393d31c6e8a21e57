"""What the page says about a run. It is either measured, worked out, or seen in a copy that was trained ahead."""

from typing import Any

from ...core.readable import counted
from ...core.spelling import spelt
from ...display.stages import attempts_of
from ...models import DeltaModel
from ...tasks.baselines import baseline, what_is_learnt
from ...tasks.dataset import Dataset
from .editing import SET_TO
from .foresight import GOOD_ACCURACY
from .outlook import Status, outlook, task_name
from .scores import Scores
from .separability import cannot_be_split
from .session import Session
from .typed import caption, on_page, shown

_EPOCHS_TO_TRY = 20  # at a task that is proven to be beyond the network, before the page says so


def ticks(model: Any) -> str:
    """NetLogo's counter."""
    part = model.progress.shown_this_tick
    return f"ticks: {model.progress.ticks:,}" + (f" + {counted(part, 'example')}" if part else "")


def about_table(model: Any) -> str:
    """If its task is one: what is learnt from what, and the score to beat."""
    task = getattr(model, "task", None)
    return f"{what_is_learnt(task)} {baseline(task).words}" if isinstance(task, Dataset) and not model.protocol else ""


def status(session: Session) -> Status:
    """The line under the view."""
    protocol = session.wanted["protocol"]
    overridden = protocol.set_by_stages(session.given, every=True) if protocol else []
    words, tone = _of_the_run(session, [name for name in session.waiting if name not in overridden])
    if protocol and (in_part := [name for name in protocol.set_by_stages(session.given) if name not in overridden]):
        words += f" Some stages keep their own {', '.join(map(caption, in_part))}."
    if overridden:
        return Status(
            f"Each stage sets its own {', '.join(map(caption, overridden))} as it begins. {words}", tone or "waiting"
        )
    return Status(words, tone)


def _of_the_run(session: Session, waiting: list[str]) -> Status:
    model = session.model
    if model.diverged:
        return Status(_diverged(session), "bad")
    if waiting:
        return Status(_waiting(session, waiting) + _chosen_anew(session, waiting), "waiting")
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
        missed = sum(not attempt.is_met for attempt in attempts_of(model))
        cut_off = f" {counted(missed, 'stage')} reached the limit without meeting the criterion." * bool(missed)
        return Status(f"{finished}{session.trainer.scores}{cut_off}")
    scores, trainer = session.trainer.scores, session.trainer
    if model.solved_at is not None and scores.is_learnt(model.tolerance):
        return _learnt(model, scores)
    has_tried = trainer.has_met_plateau or (model.epoch >= _EPOCHS_TO_TRY and cannot_be_split(model))
    if has_tried and scores.measures["accuracy"] <= GOOD_ACCURACY:
        words, tone = _outlook(session)
        return Status(f"{scores} {words}".strip(), tone)
    return Status(str(scores))


def _diverged(session: Session) -> str:
    """If the last change by hand was to a weight, the rate is no likelier a cause than that."""
    model, made = session.model, session.trainer.changes.made
    if made and (last := made[-1]).subject.endswith(SET_TO):
        what_happened = model.why_diverged.partition(" Try ")[0]
        return f"{what_happened} It had {last.subject} {last.became} by hand. Press undo, or setup to start again."
    return f"{model.why_diverged} Press setup to start again."


def _learnt(model: Any, scores: Scores) -> Status:
    """A table's training rows can be learnt by heart, which says nothing of the others."""
    task, when = model.task, f"at epoch {model.solved_at:,}"
    if not isinstance(task, Dataset) or not len(task.held_out):
        return Status(f"Learnt {task_name(model)} {when}. {scores}", "good")
    if baseline(task).is_beaten_by(scores.measures):
        return Status(f"Learnt the training rows {when}. {scores}", "good")
    return Status(f"Learnt the training rows {when}, but does no better than a fixed guess on the others. {scores}")


def _waiting(session: Session, waiting: list[str]) -> str:
    names = [name for name in waiting if name in session.given] or waiting
    values = {caption(name): shown(session.model.settings_outside_stage.get(name)) for name in names}
    replaced = {caption(name): shown(session.model.settings_outside_stage.get(name)) for name in waiting}
    in_force = values if any(values.values()) else {name: value for name, value in replaced.items() if value} or values
    still = ", ".join(f"{name} {value}" if value else f"{name} left empty" for name, value in in_force.items())
    if session.panel == "Compare" and (session.kept or session.model.progress.ticks):
        return f"Press rerun to apply {', '.join(values)}, with the same seed."
    if names == ["target_function"] and shown(session.wanted["target_function"]) in values.values():
        return "Press setup to train on the table as it is now read. This run still has it as it was."
    return f"Press setup to apply {', '.join(values)}. This run still has {still}."


def _chosen_anew(session: Session, waiting: list[str]) -> str:
    """A slider shows the value in force, so the next one is said here."""
    names = [name for name in waiting if name not in session.given and session.parameters[name].live]
    coming = [f"{caption(name)} {shown(session.wanted[name])}" for name in names]
    return f" A new run will have {', '.join(coming)}." * bool(coming)


def _outlook(session: Session) -> Status:
    trainer = session.trainer
    new_start = "switching off keep-seed? and pressing setup" if session.keep_seed else "setup, for new weights"
    with spelt(on_page, ["learning_rate", "weight_range"]):
        found = outlook(session.model, trainer.foresight, new_start)
    if found.words or trainer.foresight:
        return found
    return Status("The error is hardly falling just now." * trainer.is_on_plateau)
