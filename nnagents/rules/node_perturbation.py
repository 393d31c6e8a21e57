"""Node perturbation: Werfel, Xie & Seung (2005), Neural Computation 17, 2699-2718.

    change of w_ij = rate a_i n_j (clean error - noisy error) / s^2

The example is run twice, the second time with noise n_j ~ N(0, s^2) on every net input. The squared error, of which
the rule takes half, is broadcast after each. That is all the feedback: nothing travels back from node to node.
"""

from collections.abc import Sequence

from ..core.agents import Link, Node
from ..core.arithmetic import where
from ..core.parameters import Number, Settings
from ..core.rule import UPDATE, Phase, Rule


class PerturbedNode(Node):
    """Tries a nudge, and takes the change in the error for its gradient."""

    nudge = 0.0
    clean_error = 0.0
    perturbation: float

    def remember(self, error: float) -> None:
        """Note the error without noise."""
        self.clean_error = error

    def perturb(self) -> None:
        """Propagate again, with a nudge."""
        if not self.is_input:
            self.nudge = self.normal(self.perturbation)
            if self.is_output and not self.outgoing:  # without a target, it has no effect on the error
                self.nudge = where(self.has_target, self.nudge, 0.0)
            self.receive(self.nudge)
        self.propagate()

    def reward(self, error: float) -> None:
        """Credit the nudge with the change in the error."""
        self.gradient = self.nudge * 0.5 * (self.clean_error - error) / (self.perturbation * self.perturbation)
        self.send_back(self.gradient)


class OneWayLink(Link):
    """Hears its destination, and passes nothing back."""

    def backward(self, gradient: float) -> None:
        """Keep the destination's gradient."""
        self.gradient = gradient


def _suggest(usual: Settings, sizes: Sequence[int]) -> Settings:
    """Every node's noise is in every other's reward, so a larger network needs a lower rate."""
    is_netlogos = usual["weight_range"] == 0.1
    return {} if is_netlogos else {"learning_rate": round(usual["learning_rate"] * min(1, 4 / sum(sizes[1:])), 6)}


NODE_PERTURBATION = Rule(
    "node-perturbation",
    node=PerturbedNode,
    link=OneWayLink,
    learn=[
        Phase("remember", "neurons", broadcast=True),
        Phase("perturb"),
        Phase("reward", "neurons", broadcast=True),
        UPDATE,
    ],
    parameters=[
        Number(
            "perturbation", 0.1, "The spread of the noise on each node.", low=1e-9, live=True, slider=(0.01, 1, 0.01)
        )
    ],
    suggest=_suggest,
    needs=["targets", "no-loops"],
    pure=True,
)
