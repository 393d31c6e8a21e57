"""Nodes and links. Each knows its own state and the messages that reached it, and nothing else.

    forward:   node.send       ->  link.forward   ->  next node's receive
    backward:  node.send_back  ->  link.backward  ->  previous node's receive_back

As written here they do backpropagation. Other rules override a method or two.
"""

import functools
import math
from typing import Any

import mesa

from .activations import Activation
from .arithmetic import cos, draw, log, sqrt, where

# An agent's state is every attribute but its wiring, which includes the labels that say who it is.
LABELS = frozenset({"model", "unique_id", "pos", "name"})
WIRING = LABELS | {"is_output", "function", "slope", "incoming", "outgoing"}
WIRING |= {"source", "destination", "fan_in", "carries_back"}
# Every link is given these. The values are for a model that has no such parameter.
LINK_PARAMETERS = {"learning_rate": 0.0, "momentum": 0.0, "weight_decay": 0.0, "batch_size": 1, "weight_range": 0.0}


class Agent(mesa.Agent):
    """What nodes and links share. A number in a subclass's body is more state: each agent starts with its own copy."""

    __slots__ = ("draws", "key", "lesioned", "name")  # slots make training twice as fast

    def __init__(self, model: mesa.Model, name: str) -> None:
        super().__init__(model)
        self.name = name
        self.lesioned = False
        self.key = self.draws = 0.0  # this agent's own random stream, and how far it has got
        for attribute in _numbers_in(type(self)):  # type: ignore[arg-type]
            setattr(self, attribute, getattr(type(self), attribute))

    @property
    def state(self) -> dict[str, Any]:
        """What saving, rolling back, compiling and the inspector take this agent to be."""
        return {name: getattr(self, name) for name in self.state_names()}

    @state.setter
    def state(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)
        for name in vars(self).keys() - WIRING - state.keys():
            delattr(self, name)

    def state_names(self) -> list[str]:
        own_class: type = type(self)
        return _state_slots(own_class) + [name for name in vars(self) if name not in WIRING]

    def setup(self) -> None:
        """Called once before training, when parameters, starting weights and noise are ready."""

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        self.draws += 1.0
        return low + (high - low) * draw(self.key, self.draws)

    def normal(self, spread: float = 1.0) -> float:
        radius = sqrt(-2.0 * log(1.0 - self.uniform()))  # Box-Muller
        return spread * radius * cos(self.uniform(0.0, math.tau))

    def lesion(self) -> None:
        """Silence this agent in both directions until it is healed."""
        self.lesioned = True

    def heal(self) -> None:
        self.lesioned = False

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


@functools.lru_cache(maxsize=64)
def _state_slots(agent_class: type) -> list[str]:
    return [name for base in agent_class.__mro__ for name in vars(base).get("__slots__", ()) if name not in WIRING]


@functools.lru_cache(maxsize=64)
def _numbers_in(agent_class: type) -> list[str]:
    return [name for name in dir(agent_class) if name[0] != "_" and isinstance(getattr(agent_class, name), float | int)]


class Node(Agent):
    """The model sets an input node's `activation` and an output node's `target`. The bias is an input that stays 1."""

    __slots__ = (
        "activation",
        "back_inbox",
        "function",
        "gradient",
        "inbox",
        "incoming",
        "is_output",
        "net_input",
        "outgoing",
        "slope",
        "target",
    )

    def __init__(self, model: mesa.Model, name: str, activation: Activation, is_output: bool = False) -> None:
        self.is_output = is_output
        self.function, self.slope = activation.function, activation.slope
        self.incoming: tuple[Link, ...] = ()
        self.outgoing: tuple[Link, ...] = ()
        self.activation = self.target = self.net_input = self.gradient = 0.0
        self.inbox = 0.0  # messages from the layer before, summed as they arrive
        self.back_inbox = 0.0  # and from the layer after
        super().__init__(model, name)

    def propagate(self) -> None:
        if self.incoming:
            self.net_input, self.inbox = self.inbox, 0.0
            self.activation = self.activate(self.net_input)
        self.send(self.activation)

    def backpropagate(self) -> None:
        error = self.target - self.activation if self.is_output else self.back_inbox
        self.back_inbox = 0.0
        self.gradient = self.local_gradient(error)
        self.send_back(self.gradient)

    def activate(self, net_input: float) -> float:
        return self.function(net_input)

    def local_gradient(self, error: float) -> float:
        return self.slope(self.net_input, self.activation) * error

    def send(self, message: float) -> None:
        if self.lesioned:
            message = self.activation = 0.0
        for link in self.outgoing:
            link.forward(message)

    def send_back(self, message: float) -> None:
        if self.lesioned:
            message = self.gradient = 0.0
        for link in self.incoming:
            link.backward(message)

    def receive(self, message: float) -> None:
        self.inbox = self.inbox + message

    def receive_back(self, message: float) -> None:
        self.back_inbox = self.back_inbox + message


class Link(Agent):
    """Keeps what last passed each way, and learns from that alone."""

    __slots__ = (
        *("source", "destination", "fan_in", "carries_back"),
        *("weight", "signal", "gradient", "change", "pending", "waited", "frozen"),
        *LINK_PARAMETERS,
    )
    learning_rate: float
    momentum: float
    weight_decay: float
    batch_size: int
    weight_range: Any

    def __init__(self, model: mesa.Model, source: Node, destination: Node, fan_in: int) -> None:
        self.source, self.destination, self.fan_in = source, destination, fan_in
        self.carries_back = bool(source.incoming)  # inputs and the bias have nothing to learn
        self.weight = 0.0
        self.signal = 0.0  # what last came forward
        self.gradient = 0.0  # what last came back
        self.change = 0.0  # the last one applied to the weight
        self.pending = self.waited = 0.0  # the changes proposed so far in this batch, and how many they are
        self.frozen = False
        super().__init__(model, f"{source.name}->{destination.name}")

    def forward(self, signal: float) -> None:
        if not self.lesioned:
            self.signal = signal
            self.destination.receive(self.transmit(signal))

    def backward(self, gradient: float) -> None:
        if not self.lesioned:
            self.gradient = gradient
            if self.carries_back:
                self.source.receive_back(self.transmit_back(gradient))

    def transmit(self, signal: float) -> float:
        return self.weight * signal

    def transmit_back(self, gradient: float) -> float:
        return self.weight * gradient

    def weight_change(self) -> float:
        return self.learning_rate * self.gradient * self.signal

    def update(self) -> None:
        """Apply the change that the rule proposes. An option that is off costs no arithmetic."""
        if self.frozen or self.lesioned:
            return
        change = self.weight_change()
        if self.batch_size > 1:
            self._add_to_batch(change)
            return
        if self.momentum or self.weight_decay:
            change = self._adjusted(change)
        self.change = change
        self.weight = self.weight + change

    def _adjusted(self, change: float) -> float:
        if self.weight_decay:
            change = change - self.learning_rate * self.weight_decay * self.weight
        return change + self.momentum * self.change if self.momentum else change

    def _add_to_batch(self, change: float) -> None:
        pending, waited = self.pending + change, self.waited + 1.0
        due = waited >= self.batch_size
        self.change = where(due, self._adjusted(pending), self.change)
        self.weight = where(due, self.weight + self.change, self.weight)
        self.pending, self.waited = where(due, 0.0, pending), where(due, 0.0, waited)

    def draw_weight(self) -> None:
        """Number 0 of the link's stream is kept for this, so that a rule's noise cannot move the starting weights."""
        limit = math.sqrt(3 / self.fan_in) if isinstance(self.weight_range, str) else self.weight_range
        self.weight = 2.0 * limit * draw(self.key, 0.0) - limit

    def freeze(self) -> None:
        """Go on carrying messages, but stop learning."""
        self.frozen = True

    def unfreeze(self) -> None:
        self.frozen = False
