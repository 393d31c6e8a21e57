"""NetLogo's perceptron (Rand & Wilensky 2006): one threshold node, with inputs and targets of -1 and +1.

    output = +1 if the weighted sum is above 0, else -1
    change of w_i = rate (target - output) input_i

Its weights draw one straight line, so it learns or, and, nor and nand, but never xor.
"""

import functools
from dataclasses import replace
from typing import Any

from ..core.activations import Activation
from ..core.arithmetic import where
from ..core.blueprint import SQUARED_ERROR
from ..core.parameters import Settings, refusal
from ..core.spelling import option
from ..core.wiring import Wiring
from ..rules.delta import DELTA
from ..runs.activities import Training
from ..tasks import TWO_INPUT, Task
from ..tasks.dataset import Dataset
from .configured import Fixed
from .multilayer import layers
from .network import NetworkModel

SIGN = Activation("sign", lambda z: where(z > 0.0, 1.0, -1.0), lambda z, a: 0.0, pure=True)


class PerceptronModel(NetworkModel):
    """A `NetworkModel` with no hidden nodes and the delta rule. Rows of 0 and 1 are taken as -1 and +1."""

    target_function = replace(
        NetworkModel.target_function,
        default="or",
        options=TWO_INPUT,
        spellings="a function of bits or its name (such as or, xor, and)",
    )
    learning_rate = replace(NetworkModel.learning_rate, default=0.005)
    weight_range = replace(NetworkModel.weight_range, default=0.05)
    wiring = Fixed("layers")
    activation = output_activation = Fixed(SIGN)
    loss = Fixed(SQUARED_ERROR)
    rule = Fixed(DELTA)

    @classmethod
    def wiring_for(cls, settings: Settings) -> Wiring:
        """The inputs and the bias feed the output."""
        return layers(settings["target_function"].inputs, "0", settings["target_function"].outputs)

    @classmethod
    def activity_for(cls, settings: Settings, tasks: tuple[Task, ...] = ()) -> Training:
        """The task in signs, with NetLogo's error of half the squared miss."""
        training = super().activity_for(settings, tasks)
        return replace(training, task=_in_signs(training.task), error_scale=0.5)

    @classmethod
    def choose(cls, settings: Settings) -> Settings:
        """Nothing: the defaults are NetLogo's."""
        return {}


class Signed(Task):
    """A function of bits with -1 for 0."""

    def __init__(self, task: Task) -> None:
        super().__init__(task.name, "signs", task.inputs, [_signs(row) for row in task.examples.tolist()])
        self.labels, self.sequences, self._in_bits = task.labels, task.sequences, task
        self.input_names, self.column_names, self.output_names = task.input_names, task.column_names, task.output_names

    def encode(self, inputs: Any) -> list[float]:
        """Bits may be written either way."""
        return _signs(self._in_bits.encode(inputs))

    def encode_targets(self, targets: Any) -> list[float]:
        """So may the targets."""
        return _signs(super().encode_targets(targets))


@functools.lru_cache(maxsize=16)
def _in_signs(task: Task) -> Task:
    if isinstance(task, Dataset) or not task.is_truth_table:
        allowed = "a function of bits for the perceptron; try MultilayerModel(hidden=0)"
        raise refusal(option("target_function"), task.name, allowed)
    return Signed(task)


def _signs(row: list[float]) -> list[float]:
    """A row with other numbers is a point in the plane, whose 0 is 0."""
    return [value or -1.0 for value in row] if all(value in (-1, 0, 1) or value != value for value in row) else row
