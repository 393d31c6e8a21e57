"""Predictive coding: a variant of Whittington & Bogacz (2017), Neural Computation 29, 1229-1262.

    e_j = x_j - f(z_j)
    x_j += step (sum_k w_jk e_k f'(z_k) - e_j)
    change of w_ij = rate x_i e_j f'(z_j)

Each node has a value x, and the layer before predicts it. With the outputs clamped to their targets, the hidden values
relax until the prediction errors e are small, and each link then learns from the error just ahead of it.

They apply f before the weights: e_j = x_j - sum_i w_ij f(x_i), and the change of w_ij is the plain Hebbian
rate f(x_i) e_j. Here f comes after the weights, as in our other rules: z_j = sum_i w_ij x_i. That puts f'(z_j) in the
weight change, and the numbers are not those of their model.
"""

from collections.abc import Sequence

from ..core.agents import Node
from ..core.arithmetic import where
from ..core.parameters import Number, Settings
from ..core.rule import UPDATE, Phase, Repeat, Rule


class PredictiveNode(Node):
    """Its activation is its value x."""

    prediction = 0.0
    prediction_error = 0.0
    inference_rate: float

    def clamp(self) -> None:
        """Take the answer for the prediction, and hold an output to its target."""
        self.prediction, self.back_inbox = self.activation, 0.0
        if self.is_output:
            self.activation = self.target

    def compare(self) -> None:
        """Work out the prediction error, and send it back."""
        self.prediction_error = self.activation - self.prediction
        self.gradient = self.prediction_error * self.slope(self.net_input, self.prediction)
        self.send_back(self.gradient)

    def relax(self) -> None:
        """Predict again, and move the value."""
        if not self.is_input:
            self.net_input = self.collect()
            self.prediction = self.activate(self.net_input)
            if self.is_output:  # one without a target follows its prediction, and so teaches nothing
                self.activation = where(self.has_target, self.target, self.prediction + self.back_inbox)
            else:
                self.activation = self.activation + self.inference_rate * (self.back_inbox - self.prediction_error)
            self.back_inbox = 0.0
        self.send(self.activation)


def _suggest(usual: Settings, sizes: Sequence[int]) -> Settings:
    """With several hidden layers, large steps make the relaxation overshoot once the weights have grown."""
    return {"inference_rate": 0.05, "learning_rate": round(3 * usual["learning_rate"], 6)} if len(sizes) > 3 else {}


COMPARE = Phase("compare", "neurons", backward=True)

PREDICTIVE_CODING = Rule(
    "predictive-coding",
    node=PredictiveNode,
    learn=[Phase("clamp", "neurons"), Repeat("inference_steps", [COMPARE, Phase("relax")]), COMPARE, UPDATE],
    parameters=[
        Number("inference_steps", 10, "How often the values relax.", low=1, high=100, whole=True, slider=(1, 30, 1)),
        Number("inference_rate", 0.2, "How far they move each time.", low=0, high=1, live=True, slider=(0, 1, 0.01)),
    ],
    suggest=_suggest,
    needs=["targets", "no-loops", "no-softmax", "squared-error"],
    pure=True,
)
