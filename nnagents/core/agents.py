"""Nodes and links. Each knows its own state and the messages that reached it, and nothing else.

To learn from one example, the network sets the inputs' `activation` and the outputs' `target`, and then calls

    1. propagate       on each node, first to last:   send       ->  link.forward   ->  the next node's receive
    2. backpropagate   on each node, last to first:   send_back  ->  link.backward  ->  the previous node's receive_back
    3. update          on each link

As written here that is backpropagation, which makes the error E = ½ (target - activation)² of the outputs smaller. A
node's `gradient` is how fast E falls as its net input rises, which is minus the textbook's dE/dz, so changes are added
to the weights. Other rules override a method or two.

Both kinds of agent also have a `name`, and can be `lesioned`, which silences them (base_agent.py). `@declared` notes
their attributes, so that they can be saved, and put back if a step fails (state.py).
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from .arithmetic import draw, where
from .base_agent import Agent
from .pooling import GroupMessage
from .state import declared


@declared
class Node(Agent):
    """Sums the messages that reach it, and sends on a function of the sum. The bias is an input that stays 1."""

    # Its state, as it starts.
    inbox: float = 0.0  # the messages that came forward, summed as they arrive
    net_input: float = 0.0  # that sum, when it was last collected
    activation: float = 0.0
    target: float = 0.0  # what an output should answer. If the example has none, this is set so that the miss is 0
    has_target: bool = False
    back_inbox: float = 0.0  # the messages that came back, summed
    gradient: float = 0.0  # -dE / d net_input

    # Its wiring, which the network gives it.
    group: str
    is_input: bool
    is_output: bool
    function: Callable[[float], float]  # such as the sigmoid
    slope: Callable[[float, float], float]  # the function's derivative, from net_input and activation
    incoming: tuple[Link, ...]
    outgoing: tuple[Link, ...]
    delayed_incoming: tuple[Any, ...]

    def propagate(self) -> None:
        """The forward pass: work out the activation, and send it on."""
        if not self.is_input:
            self.net_input = self.collect()
            self.activation = self.activate(self.net_input)
        self.send(self.activation)

    def backpropagate(self) -> None:
        """The backward pass. An output's share of the error is its miss; a hidden node's is what came back to it."""
        error, self.back_inbox = self.back_inbox, 0.0
        if self.is_output:
            error = error + (self.target - self.activation)
        self.gradient = self.local_gradient(error)
        self.send_back(self.gradient)

    def activate(self, net_input: float) -> float:
        """The activation for a net input."""
        return self.function(net_input)

    def local_gradient(self, error: float) -> float:
        """The chain rule. For a sigmoid the slope is activation * (1 - activation)."""
        return self.slope(self.net_input, self.activation) * error

    def send(self, message: float) -> None:
        """Hand a number to every outgoing link."""
        if self.lesioned:
            message = self.activation = 0.0
        for link in self.outgoing:
            link.forward(message)

    def send_back(self, message: float) -> None:
        """Hand a number to every incoming link."""
        if self.lesioned:
            message = self.gradient = 0.0
        for link in self.incoming:
            link.backward(message)

    def receive(self, message: float) -> None:
        """Called by an incoming link."""
        self.inbox = self.inbox + message

    def receive_back(self, message: float) -> None:
        """Called by an outgoing link."""
        self.back_inbox = self.back_inbox + message

    def collect(self) -> float:
        """Empty the inbox and give its sum, with whatever is due on delayed links."""
        for link in self.delayed_incoming:
            link.deliver()
        total, self.inbox = self.inbox, 0.0
        return total

    def tell_group(self, value: float, then: Callable[[GroupMessage], None]) -> None:
        """Once every node of the group has told it a number, `then` is called with their `sum` and `maximum`."""
        self._network.pools[self.group].hear(self, value, then)


@declared
class Link(Agent):
    """Multiplies what passes by its weight. It keeps what last passed each way, and learns from that alone."""

    # Its state, as it starts.
    weight: float = 0.0
    signal: float = 0.0  # what last came forward: the source's activation
    gradient: float = 0.0  # what last came back: the destination's gradient
    change: float = 0.0  # the last one applied to the weight
    batch_sum: float = 0.0  # the changes proposed so far in this batch
    batch_count: float = 0.0
    frozen: bool = False

    # The model overwrites these with its settings: by default, a learning_rate of 0.5 for xor.
    learning_rate: float = 0.0
    momentum: float = 0.0
    weight_decay: float = 0.0
    batch_size: int = 1
    weight_range: Any = 0.0

    # Its wiring, which the network gives it.
    source: Node
    destination: Node
    delay: int  # in examples; see delays.py
    carries_back: bool  # false if the source is an input, which has no use for it, or if there is a delay
    fan_in: int  # how many nodes, the bias apart, fed the destination when this link was made
    given_weight: float | None  # to start with, in place of a random one

    def forward(self, signal: float) -> None:
        """Called by the source."""
        if not self.lesioned:
            self.signal = signal
            self.destination.receive(self.transmit(signal))

    def backward(self, gradient: float) -> None:
        """Called by the destination."""
        if not self.lesioned:
            self.gradient = gradient
            if self.carries_back:
                self.source.receive_back(self.transmit_back(gradient))

    def transmit(self, signal: float) -> float:
        """What the destination gets of a signal."""
        return self.weight * signal

    def transmit_back(self, gradient: float) -> float:
        """What the source gets of a gradient."""
        return self.weight * gradient

    def weight_change(self) -> float:
        """The learning rule: a step down the slope of the error."""
        return self.learning_rate * self.gradient * self.signal

    def update(self) -> None:
        """Add the change that the rule proposes to the weight. An option that is off costs no arithmetic."""
        if self.frozen or self.lesioned:
            return
        change = self.weight_change()
        if self.batch_size > 1:
            self._add_to_batch(change)
            return
        if self.momentum or self.weight_decay:
            change = self._with_decay_and_momentum(change)
        self.change = change
        self.weight = self.weight + change

    # The rest is for options, and for the start. It plays no part in learning xor.

    def _with_decay_and_momentum(self, change: float) -> float:
        if self.weight_decay:
            change = change - self.learning_rate * self.weight_decay * self.weight
        return change + self.momentum * self.change if self.momentum else change

    def _add_to_batch(self, change: float) -> None:
        # where(a, b, c) is "b if a else c". The fast engine (engines/compiled) cannot follow an `if` on a value.
        total, count = self.batch_sum + change, self.batch_count + 1.0
        full = count >= self.batch_size
        self.change = where(full, self._with_decay_and_momentum(total), self.change)
        self.weight = where(full, self.weight + self.change, self.weight)
        self.batch_sum, self.batch_count = where(full, 0.0, total), where(full, 0.0, count)

    def draw_weight(self) -> None:
        """Start within ± weight_range. The first of the link's random numbers is kept for this, whatever the rule."""
        limit = math.sqrt(3 / self.fan_in) if isinstance(self.weight_range, str) else self.weight_range
        drawn = 2.0 * limit * draw(self.stream_key, 0.0) - limit
        self.weight = drawn if self.given_weight is None else self.given_weight

    def freeze(self) -> None:
        """Go on carrying messages, but stop learning."""
        self.frozen = True

    def unfreeze(self) -> None:
        """Learn again."""
        self.frozen = False
