"""NetLogo's perceptron (Rand & Wilensky 2006): one threshold node, with inputs and targets of -1 and +1."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..core.activations import Activation
from ..core.arithmetic import where
from ..core.network import Network
from ..core.parameters import Settings, refusal
from ..rules.delta import DELTA
from ..tasks import TWO_INPUT, Task
from .supervised import LEARNING_RATE, TARGET_FUNCTION, TRAINING, WEIGHT_RANGE, SupervisedModel

SIGN = Activation("sign", lambda z: where(z > 0.0, 1.0, -1.0), lambda z, a: 0.0, pure=True)


class PerceptronModel(SupervisedModel):
    """A step is an epoch. Its keywords are `PARAMETERS`; docs/reference.md lists them."""

    PARAMETERS = (
        replace(
            TARGET_FUNCTION,
            default="or",
            options=TWO_INPUT,
            spellings="a function of bits or its name (such as or, xor, and)",
        ),
        replace(LEARNING_RATE, default=0.005),
        replace(WEIGHT_RANGE, default=0.05),
        *TRAINING,
    )
    OFF = -1.0
    ERROR_SCALE = 0.5

    @classmethod
    def resolve(cls, given: Mapping[str, Any]) -> Settings:
        settings = super().resolve(given)
        task = settings["target_function"]
        if type(task) is not Task or not task.is_truth_table:
            raise refusal(
                "target_function", task.name, "a function of bits for the perceptron; try MultilayerModel(hidden=0)"
            )
        cls.require_buildable(settings)
        return settings

    def build(self) -> Network:
        return Network(self, [self.task.inputs, self.task.outputs], DELTA, self.agent_parameters(), SIGN, SIGN)
