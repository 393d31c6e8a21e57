"""Softmax, worked out by each node from what its group shares.

a_j = exp(z_j) / sum_k exp(z_k)
d_j = a_j (e_j - sum_k a_k e_k)      for errors e
d_j = t_j - a_j sum_k t_k            for the cross-entropy with targets t
"""

import functools

from .agents import Node
from .arithmetic import where
from .pooling import GroupMessage


class SoftmaxNode(Node):
    """Its `function` is exp, and its `slope` is its activation."""

    def propagate(self) -> None:
        """Two rounds of messages: the largest net input, so that exp cannot overflow, and then the sum."""
        self.net_input = self.collect()
        self.tell_group(self.net_input, self._exponentiate)

    def _exponentiate(self, net_inputs: GroupMessage) -> None:
        self.activation = self.activate(self.net_input - net_inputs.maximum)
        self.tell_group(self.activation, self._normalise)

    def _normalise(self, powers: GroupMessage) -> None:
        if not self.lesioned:
            self.activation = self.activation / powers.sum
        self.send(self.activation)

    def backpropagate(self) -> None:
        """Raising one activation lowers the others, so each node allows for the errors of the whole group."""
        if self.is_output:
            self.receive_back(self.target - self.activation)
        self.tell_group(self.activation * self.back_inbox, self._allow_for_the_others)

    def _allow_for_the_others(self, weighted_errors: GroupMessage) -> None:
        self.gradient = self.local_gradient(self.back_inbox - weighted_errors.sum)
        self.back_inbox = 0.0
        self.send_back(self.gradient)


class CrossEntropyNode(SoftmaxNode):
    """A softmax output whose loss is the cross-entropy. Its `slope` is 1."""

    def backpropagate(self) -> None:
        """The targets' sum is 1 for a class, and 0 for an example without a target."""
        self.tell_group(where(self.has_target, self.target, 0.0), self._compare)

    def _compare(self, targets: GroupMessage) -> None:
        self.gradient = self.local_gradient(where(self.has_target, self.target, 0.0) - self.activation * targets.sum)
        self.send_back(self.gradient)


@functools.lru_cache(maxsize=64)
def with_softmax(node_class: type, cross_entropy: bool) -> type[Node]:
    """The class for nodes of some kind in a softmax group."""
    softmax = CrossEntropyNode if cross_entropy else SoftmaxNode
    if node_class is Node:
        return softmax
    return type(f"Softmax{node_class.__name__}", (node_class, softmax), {"__module__": __name__})
