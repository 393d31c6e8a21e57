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

# An agent's state is every attribute but these.
WIRING = frozenset(
    {"model", "unique_id", "pos", "name", "is_output", "function", "slope", "incoming", "outgoing"}
    | {"source", "destination", "fan_in", "carries_back"}
)


class Agent(mesa.Agent):
    """What nodes and links share. A number in the class body is state, and each agent starts with its own copy."""

    lesioned = False
    key = 0.0  # to this agent's own random stream
    draws = 0.0

    def __init__(self, model: mesa.Model, name: str) -> None:
        super().__init__(model)
        self.name = name
        for attribute, value in starting_state(type(self)).items():
            setattr(self, attribute, value)

    @property
    def state(self) -> dict[str, Any]:
        """What saving, rolling back, compiling and the inspector take this agent to be."""
        return {name: value for name, value in vars(self).items() if name not in WIRING}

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
def _state_names(agent_class: type) -> list[str]:
    names = dict.fromkeys(name for base in reversed(agent_class.__mro__) for name in vars(base))
    return [name for name in names if name[0] != "_" and isinstance(getattr(agent_class, name), float | int)]


def starting_state(agent_class: type) -> dict[str, float]:
    return {name: getattr(agent_class, name) for name in _state_names(agent_class)}


class Node(Agent):
    """The model sets an input node's `activation` and an output node's `target`. The bias is an input that stays 1."""

    activation = 0.0
    target = 0.0
    net_input = 0.0
    gradient = 0.0
    inbox = 0.0  # messages from the layer before, summed as they arrive
    back_inbox = 0.0  # and from the layer after

    def __init__(self, model: mesa.Model, name: str, activation: Activation, is_output: bool = False) -> None:
        super().__init__(model, name)
        self.is_output = is_output
        self.function, self.slope = activation.function, activation.slope
        self.incoming: tuple[Link, ...] = ()
        self.outgoing: tuple[Link, ...] = ()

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

    weight = 0.0
    signal = 0.0  # what last came forward
    gradient = 0.0  # what last came back
    change = 0.0  # the last one applied to the weight
    pending = 0.0  # the changes proposed so far in this batch
    waited = 0.0  # and how many they are
    frozen = False

    # The model's parameters of these names replace them.
    learning_rate = 0.0
    momentum = 0.0
    weight_decay = 0.0
    batch_size = 1
    weight_range: Any = 0.0

    def __init__(self, model: mesa.Model, source: Node, destination: Node, fan_in: int, carries_back: bool) -> None:
        super().__init__(model, f"{source.name}->{destination.name}")
        self.source, self.destination = source, destination
        self.fan_in = fan_in
        self.carries_back = carries_back  # inputs and the bias have nothing to learn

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
            change = self.pending = self.pending + change
        if self.weight_decay:
            change = change - self.learning_rate * self.weight_decay * self.weight
        if self.momentum:
            change = change + self.momentum * self.change
        if self.batch_size > 1:
            due = self.waited + 1.0 >= self.batch_size
            self.waited, self.pending = where(due, 0.0, self.waited + 1.0), where(due, 0.0, self.pending)
            self.weight, self.change = where(due, self.weight + change, self.weight), where(due, change, self.change)
        else:
            self.weight, self.change = self.weight + change, change

    def draw_weight(self) -> None:
        """Number 0 of the link's stream is kept for this, so that a rule's noise cannot move the starting weights."""
        limit = math.sqrt(3 / self.fan_in) if isinstance(self.weight_range, str) else self.weight_range
        self.weight = 2.0 * limit * draw(self.key, 0.0) - limit

    def freeze(self) -> None:
        """Go on carrying messages, but stop learning."""
        self.frozen = True

    def unfreeze(self) -> None:
        self.frozen = False
