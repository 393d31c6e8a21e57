"""The delta rule: Widrow & Hoff (1960), Adaptive switching circuits; on a threshold node, the perceptron's rule.

    change of w_i = rate (target - a) a_i

It has no use for the activation's slope, and nothing to say to a hidden layer.
"""

from ..core.agents import Node
from ..core.rule import Rule


class DeltaNode(Node):
    """Passes its error back as it is."""

    def local_gradient(self, error: float) -> float:
        """The error, with no slope."""
        return error


DELTA = Rule("delta", node=DeltaNode, needs=["targets", "no-loops"], pure=True)
