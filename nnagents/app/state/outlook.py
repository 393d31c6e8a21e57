"""What can be said of a run that is not learning: what has been proved, or seen in a copy that was trained ahead."""

from typing import Any, NamedTuple

from ...core.readable import percent
from ...core.spelling import option
from .foresight import GOOD_ACCURACY, Foresight
from .separability import cannot_be_split

_LOW_RATE, _HIGH_RATE = 0.05, 2


class Status(NamedTuple):
    """A sentence or three, whose `tone` is "good", "bad", "waiting" or none."""

    words: str
    tone: str = ""


def task_name(model: Any) -> str:
    """Some would pass for a word of the sentence."""
    return f"“{model.target_function}”" if model.target_function in ("and", "or", "nor") else model.target_function


def outlook(model: Any, copy: Foresight | None, new_start: str) -> Status:
    """It has no words if nothing is known. `new_start` says how to get new weights."""
    if model.learning_rate == 0:
        return Status(f"Nothing is learnt while {option('learning_rate')} is 0.", "bad")
    if cannot_be_split(model):
        line = "straight line" if model.task.inputs == 2 else "flat boundary"
        layer = "a hidden layer" + " that is not linear" * any(not link.source.is_input for link in model.links)
        return Status(f"No {line} splits {model.target_function}: it takes {layer}.", "bad")
    if copy is None or copy.progress.ticks <= model.progress.ticks:
        return Status("")
    task, epoch, accuracy = task_name(model), f"epoch {copy.progress.ticks:,}", copy.progress.measures["accuracy"]
    if copy.has_diverged:
        return Status(f"A copy trained ahead diverges near {epoch}. Try a lower {option('learning_rate')}.", "bad")
    if copy.has_learnt and model.task.is_truth_table:
        return Status(f"Keep training: a copy trained ahead learns {task} at {epoch}.")
    if copy.progress.ticks < copy.horizon and not copy.has_learnt:
        return Status("A copy is being trained ahead, to see whether this plateau ends.")
    if accuracy > GOOD_ACCURACY and not model.task.is_truth_table:
        return Status(f"Keep training: a copy trained ahead has {percent(accuracy)} right at {epoch}.")
    advice = _advice(model, new_start)
    if model.task.is_truth_table:
        so_far = f"A long plateau: a copy trained ahead had not learnt {task} by {epoch}."
        return Status(f"{so_far} Whether it would later is not known. {advice}", "waiting")
    return Status(f"A copy trained ahead to {epoch} got at best {percent(copy.best_accuracy)} right. {advice}")


def _advice(model: Any, new_start: str) -> str:
    if any(agent.lesioned for agent in model.network.agents):
        return "Try healing the lesion."
    if not set(model.network.first_agents) <= set(model.network.agents):
        return "Try setup, to have back what was removed."
    if any(link.frozen for link in model.links):
        return "Try unfreezing the links."
    if model.settings.get("weight_range") == 0:
        return f"Try a {option('weight_range')} above 0, so that the hidden nodes start unlike each other."
    if not _LOW_RATE <= model.learning_rate <= _HIGH_RATE:
        return f"Try a {'higher' if model.learning_rate < _LOW_RATE else 'lower'} {option('learning_rate')}."
    return f"Try {new_start}, or more hidden nodes."
