"""NetLogo's multilayer network (Rand & Wilensky 2006), with any layers, rule and task. By default it learns xor:

    inputs      hidden     output     Each input feeds both hidden nodes, and they feed the output. The node `bias`,
    in1, in2 -> h1, h2  -> out1       always 1, feeds all three, which are sigmoids. The nine weights start within ±0.1.

No straight line parts xor's 1s from its 0s, so no single node can learn it. Each hidden node draws a line of its own,
and the output combines the two.

setup   `MultilayerModel()` makes the agents of `wiring_for`, below.
train   `step()` is an epoch: 500 examples, drawn at random from the four. For each, the nodes `propagate` from first to
        last, then `backpropagate` from last to first, and then the links `update` their weights, at a rate of 0.5.
        Those three methods are in core/agents.py.
test    `predict([0, 1])` only propagates, and gives the output's activation. Above 0.5, that counts as 1.

The ±0.1 and the 0.5 are `NETLOGO` in choices.py, and the other settings are declared in network.py.

From `step` to the agents (a debugger first passes through Mesa's clock):

    BaseModel.step, _train, _advance   models/base.py      the epoch happens wholly or not at all
    Engines.run                        engines/choice.py   picks the engine: under a debugger, the agents themselves
    Runner.train                       runs/runner.py      draws the examples, and measures afterwards
    AgentEngine.train                  engines/agents.py   loops over them, doing its `work`, which is
    Learn                              runs/work.py        present one example, and call
    Network.learn                      core/network.py     which calls the method of each phase on each agent
    PROPAGATE, BACKPROPAGATE, UPDATE   core/rule.py        the phases, which name those methods
    Node.propagate                     core/agents.py
"""

import functools
import re
from typing import Any

import numpy as np

from ..core.parameters import Converted, Settings
from ..core.wiring import Group, Wiring, in_layers
from . import choices
from .configured import Fixed
from .network import NetworkModel


def _spelling_of_layers(value: Any) -> str | None:
    if isinstance(value, str) and re.fullmatch(r"\[.+\]", value):  # a list, as it is typed
        value = [size.strip() for size in value[1:-1].split(",")]
    parts = list(value) if isinstance(value, list | tuple | range | np.ndarray) else [value]
    text = "-".join(str(int(p)) if isinstance(p, float) and p % 1 == 0 else str(p) for p in parts or [0])
    return text if re.fullmatch(r"0|[1-9][0-9]{0,17}(-[1-9][0-9]{0,17})*", text) else None


class MultilayerModel(NetworkModel):
    """A `NetworkModel` in layers, each fully connected to the next. It takes `hidden` in place of `wiring`."""

    hidden = Converted(
        "hidden",
        None,
        "The sizes of the hidden layers.",
        convert=_spelling_of_layers,
        spellings='a number of nodes, several as in "4-2" or [4, 2], or 0 for no hidden layer',
    )
    wiring = Fixed("layers")  # so it is no keyword here

    @classmethod
    def wiring_for(cls, settings: Settings) -> Wiring:
        """As many inputs and outputs as the task has, and the hidden layers between them."""
        task = settings["target_function"]
        if not task.outputs:
            raise ValueError(f"{task.name!r} has no targets to say how many outputs there are. Use a NetworkModel.")
        return layers(task.inputs, cls.PARAMETERS["hidden"].check(settings["hidden"]), task.outputs)

    @classmethod
    def choose(cls, settings: Settings) -> Settings:
        """Values for settings that were left out: NetLogo's for a problem like its own, and others elsewhere."""
        hidden = {"hidden": settings["hidden"] or choices.hidden_layers(settings["target_function"])}
        return hidden | super().choose(settings | hidden)


@functools.lru_cache(maxsize=64)
def layers(inputs: int, hidden: str, outputs: int) -> Wiring:
    """The groups are "in", "h" and "out". Several hidden ones are "layer1", "layer2"..., with nodes h1, h2..."""
    sizes = [int(size) for size in hidden.split("-") if size != "0"]
    names = ["h"] if len(sizes) == 1 else [f"layer{number + 1}" for number in range(len(sizes))]
    return in_layers(
        Group("in", inputs, role="input"),
        *(Group(name, size, prefix="h") for name, size in zip(names, sizes, strict=True)),
        Group("out", outputs, role="output"),
    )
