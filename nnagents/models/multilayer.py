"""NetLogo's multilayer network (Rand & Wilensky 2006), with any layers, rule and task."""

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..core.activations import ACTIVATIONS, LINEAR, SIGMOID, TANH, Activation
from ..core.network import Network
from ..core.parameters import Choice, Converted, Parameter, Settings, check_names
from ..core.rule import Rule
from ..rules import RULES
from ..tasks import Task
from .supervised import LEARNING_RATE, TARGET_FUNCTION, TRAINING, WEIGHT_RANGE, SupervisedModel, layer_sizes


def _spell_layers(value: Any) -> str | None:
    parts = list(value) if isinstance(value, list | tuple | range | np.ndarray) else [value]
    text = "-".join(str(int(p)) if isinstance(p, float) and p % 1 == 0 else str(p) for p in parts or [0])
    return text if re.fullmatch(r"0|[1-9][0-9]{0,17}(-[1-9][0-9]{0,17})*", text) else None


RULE = Choice("rule", "backprop", "How the weights change.", options=RULES, kind=Rule)


class MultilayerModel(SupervisedModel):
    """A step is an epoch. Its keywords are `PARAMETERS` and the rule's own; docs/reference.md lists them."""

    PARAMETERS = (
        TARGET_FUNCTION,
        Converted(
            "hidden",
            None,
            "The sizes of the hidden layers.",
            convert=_spell_layers,
            spellings='a number of nodes, several as in "4-2" or [4, 2], or 0 for no hidden layer',
        ),
        Choice("activation", None, "The hidden nodes' function.", options=ACTIVATIONS, kind=Activation),
        Choice("output_activation", None, "The output nodes' function.", options=ACTIVATIONS, kind=Activation),
        RULE,
        LEARNING_RATE,
        WEIGHT_RANGE,
        *TRAINING,
    )

    @classmethod
    def declared(cls, given: Mapping[str, Any]) -> dict[str, Parameter]:
        rule = RULE.check(given.get("rule", RULE.default))
        declared = super().declared(given)
        for name in rule.parameters:
            if name in declared or name in _TAKEN or hasattr(cls, name):
                raise ValueError(f"Rule {rule.name!r} cannot call a parameter {name!r}: the model uses that name.")
        for name in given.keys() - declared.keys() - rule.parameters.keys():
            for other in RULES.values():
                if name in other.parameters and given[name] is not None:
                    raise ValueError(
                        f"{name} is a parameter of the rule {other.name!r}, but the rule is {rule.name!r}."
                    )
        return declared | rule.parameters

    @classmethod
    def resolve(cls, given: Mapping[str, Any]) -> Settings:
        settings = super().resolve(given)
        rule = settings["rule"]
        chosen = _choose(settings)
        if rule.suggest:
            chosen |= rule.suggest(dict(chosen), cls.extent(settings | chosen)[0])
        declared = cls.declared(settings)
        check_names(chosen, declared, f"Rule {rule.name!r} suggests a setting, but {cls.__name__}")
        settings |= {name: declared[name].check(value) for name, value in chosen.items() if given.get(name) is None}
        cls.require_buildable(settings)
        return settings

    def build(self) -> Network:
        settings = self._settings
        sizes = self.extent(settings)[0]
        parameters = self.agent_parameters(*settings["rule"].parameters)
        return Network(self, sizes, settings["rule"], parameters, settings["activation"], settings["output_activation"])


# Attributes of a built model, and columns of a sweep.
_TAKEN = {"epoch", "diverged", "network", "nodes", "links", "parameters", "progress", "datacollector"}
_TAKEN |= {"running", "steps", "time", "seed", "run", "status", "left_out", "example_keys", "why_not_compiled"}


def _choose(settings: Settings) -> Settings:
    """The layout, and the numbers that suit it. NetLogo's suit its own problem and little else.

    No number that the user gave is looked at, because a sweep makes this choice once for all such numbers.
    """
    task: Task = settings["target_function"]
    gate = task.inputs <= 2 and task.is_truth_table
    hidden = settings["hidden"] or ("2" if gate else _enough_hidden(task))
    shallow_gate = gate and len(layer_sizes(hidden)) <= 1
    activation = settings["activation"] or (SIGMOID if shallow_gate else TANH)
    output = settings["output_activation"] or (LINEAR if task.kind == "numbers" else SIGMOID)
    netlogo = shallow_gate and activation is output is SIGMOID
    return {
        "target_function": task,
        "hidden": hidden,
        "activation": activation,
        "output_activation": output,
        "weight_range": 0.1 if netlogo else "fan-in",
        "learning_rate": 0.5 if netlogo else 0.1 if output in (SIGMOID, TANH) else 0.01,
    }


def _enough_hidden(task: Task) -> str:
    if task.name.startswith("encoder-"):
        return str(math.ceil(math.log2(task.inputs)))
    if task.inputs == 2 and not task.is_truth_table:
        return "8-8"
    return str(min(32, max(8, 2 * task.inputs)))
