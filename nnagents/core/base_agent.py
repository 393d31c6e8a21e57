"""What nodes and links have in common: a place in Mesa, a random stream, and lesions."""

import math
from collections.abc import Mapping
from typing import Any

import mesa

from .arithmetic import draw, sqrt
from .elementary import cos, log
from .state import declaration, declared


@declared
class Agent(mesa.Agent):
    """A number in a subclass's body is more state: each agent starts with its own copy."""

    lesioned: bool = False
    stream_key: float = 0.0  # of this agent's own random numbers
    stream_position: float = 0.0  # how many of them it has used

    model: Any
    unique_id: int
    pos: Any  # a node's (row, column) in a grid
    name: str
    _network: Any

    def __init__(self, model: mesa.Model, wiring: Mapping[str, Any]) -> None:
        super(Agent, self).__init__(model)  # noqa: UP008 (`declared` makes the class anew, which breaks the short form)
        for name, value in (*declaration(type(self)).starting_state.items(), *wiring.items()):
            setattr(self, name, value)

    def setup(self) -> None:
        """Called once before training, when parameters, starting weights and noise are ready."""

    @property
    def training(self) -> bool:
        """Whether the network is learning from this example. It is not in `predict` or while it is measured."""
        return self._network.training

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        """The next number of this agent's random stream."""
        self.stream_position += 1.0
        return low + (high - low) * draw(self.stream_key, self.stream_position)

    def normal(self, spread: float = 1.0) -> float:
        """A normal random number with mean 0 and this standard deviation."""
        radius = sqrt(-2.0 * log(1.0 - self.uniform()))  # Box-Muller
        return spread * radius * cos(self.uniform(0.0, math.tau))

    def fixed_uniform(self, number: int, low: float = 0.0, high: float = 1.0) -> float:
        """One of this agent's random constants: the same whenever it is asked for by that number."""
        return low + (high - low) * draw(draw(self.stream_key, 0.0), number + 1.0)

    def lesion(self) -> None:
        """Silence this agent in both directions until it is healed."""
        self.lesioned = True

    def heal(self) -> None:
        """Undo a lesion."""
        self.lesioned = False

    def remove(self) -> None:
        """Take this agent out of the network and the model for good. A node's links go with it."""
        self._network.remove(self)

    def __reduce_ex__(self, protocol: Any) -> Any:
        """In a copy of the model, it is that model's agent of the same name."""
        is_present = self._network.named(self.name) is self
        return (_named, (self._network, self.name)) if is_present else object.__reduce_ex__(self, protocol)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


def _named(network: Any, name: str) -> Agent:
    return network.named(name)
