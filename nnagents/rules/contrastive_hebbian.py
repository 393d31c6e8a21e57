"""Contrastive Hebbian learning: Movellan (1991), Contrastive Hebbian learning in the continuous Hopfield model.

    a_j = f(sum_i w_ij a_i + sum_k w_jk a_k)
    change of w_ij = rate (a_i a_j when clamped - a_i a_j when free)

Links carry activations both ways. The network settles twice: freely, which gives its answer, and then with the
outputs clamped to their targets.
"""

from collections.abc import Sequence

from ..core.agents import Link, Node
from ..core.arithmetic import where
from ..core.parameters import Number, Settings
from ..core.rule import UPDATE, Phase, Repeat, Rule


class SettlingNode(Node):
    """Hears the nodes on both sides, and tells both its activation."""

    def rest(self) -> None:
        """Forget what the last example left waiting."""
        self.inbox = self.back_inbox = 0.0

    def settle(self) -> None:
        """One pass of the free phase."""
        if not self.is_input:
            self.receive(self.back_inbox)
            self.back_inbox = 0.0
        self.propagate()
        self.send_back(self.activation)

    def settle_clamped(self) -> None:
        """The same, with each output that has a target held to it."""
        if self.is_output:
            unclamped = self.activate(self.collect() + self.back_inbox)
            self.activation, self.back_inbox = where(self.has_target, self.target, unclamped), 0.0
            self.send(self.activation)
            self.send_back(self.activation)
        else:
            self.settle()


class HebbianLink(Link):
    """What comes back, and is kept as `gradient`, is here the activation of the node ahead."""

    free_product = 0.0
    taught = 1.0  # 0 for an example without targets, in which the two phases differ only by further settling

    def remember(self, taught: float) -> None:
        """Note the product at the end of the free phase."""
        self.free_product, self.taught = self.signal * self.gradient, taught

    def weight_change(self) -> float:
        """The clamped product less the free one."""
        return self.taught * self.learning_rate * (self.signal * self.gradient - self.free_product)


def _suggest(usual: Settings, sizes: Sequence[int]) -> Settings:
    """Hidden layers that feed each other lock into one state, and a linear output drives tanh nodes the same way."""
    one_layer = {"hidden": max(sizes[1:-1], default=0)}
    rate = 0.05 if usual["batch_size"] == 1 else 0.01
    is_regression = usual["target_function"].kind == "numbers"
    return one_layer | ({"activation": "sigmoid", "learning_rate": rate} if is_regression else {})


CONTRASTIVE_HEBBIAN = Rule(
    "contrastive-hebbian",
    node=SettlingNode,
    link=HebbianLink,
    respond=[Phase("rest", "neurons"), Repeat("settling_steps", [Phase("settle")])],
    learn=[Phase("remember", "links", broadcast="taught"), Repeat("settling_steps", [Phase("settle_clamped")]), UPDATE],
    parameters=[
        Number(
            "settling_steps", 5, "Passes through the layers to settle.", low=2, high=100, whole=True, slider=(2, 20, 1)
        )
    ],
    suggest=_suggest,
    needs=["targets", "no-softmax", "squared-error"],
    pure=True,
)
