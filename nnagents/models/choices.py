"""The settings that a model chooses when they are left out.

No fractional number that the user gave is looked at, because a sweep makes these choices once for all such numbers.
"""

import re

from ..core.activations import SIGMOID, SOFTMAX, TANH
from ..core.blueprint import CROSS_ENTROPY
from ..core.parameters import Settings
from ..core.wiring import Wiring
from ..tasks import Task

NETLOGO = {"weight_range": 0.1, "learning_rate": 0.5}  # with sigmoid nodes; they suit its problem and little else
FULL_RATE_BATCH = 8  # a batch's changes are summed, so a larger one gets a lower rate


def hidden_layers(task: Task) -> str:
    """Enough for the task."""
    if _is_gate(task):
        return "2"
    if re.fullmatch(r"encoder-[0-9]+", task.name):
        return str((task.inputs - 1).bit_length())
    if task.inputs == 2 and not task.is_truth_table:
        return "8-8"
    is_standardised = getattr(task, "scaling", None) == "standard"  # the others keep the runs that their seeds gave
    return str(min(32, max(8, 2 * task.inputs, 2 * task.outputs * is_standardised)))


def activations_and_rate(task: Task, wiring: Wiring, settings: Settings) -> Settings:
    """And the range of the starting weights, for a batch of one."""
    hidden = [group for group in wiring.groups if group.role == "hidden"]
    shallow_gate = _is_gate(task) and len(hidden) <= 1
    activation = settings["activation"] or (SIGMOID if shallow_gate else TANH)
    for_the_loss = SOFTMAX if task.scoring.is_one_of_many else SIGMOID
    usual_output = for_the_loss if settings["loss"] == CROSS_ENTROPY else task.scoring.output_activation
    output = settings["output_activation"] or usual_output
    in_hidden = {group.activation or activation for group in hidden} or {activation}
    in_outputs = {group.activation or output for group in wiring.groups if group.role == "output"}
    others = {"weight_range": "fan-in", "learning_rate": 0.1 if in_outputs <= {SIGMOID, TANH, SOFTMAX} else 0.01}
    numbers = NETLOGO if shallow_gate and in_hidden == in_outputs == {SIGMOID} else others
    return {"activation": activation, "output_activation": output} | numbers


def rate_for_batch(rate: float, batch_size: int) -> float:
    """So that a batch moves the weights no further than a few examples do."""
    return rate if batch_size <= FULL_RATE_BATCH else float(f"{rate * FULL_RATE_BATCH / batch_size:.3g}")


def _is_gate(task: Task) -> bool:
    """Whether it is a problem like NetLogo's."""
    return task.inputs <= 2 and task.is_truth_table and task.scoring.off == 0 and task.sequences is None
