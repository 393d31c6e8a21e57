"""Feedback alignment: Lillicrap, Cownden, Tweed & Akerman (2016), Nature Communications 7, 13276.

    d_j = f'(z_j) sum_k b_jk d_k

As backpropagation, but gradients return through fixed random weights b, so no link need know its forward weight in
order to send one back. The forward weights come to agree with b.
"""

from ..core.agents import Link
from ..core.parameters import Number
from ..core.rule import Rule


class FeedbackLink(Link):
    """Has a second weight, for the way back."""

    feedback_weight = 0.0
    feedback_range: float

    def setup(self) -> None:
        """Draw the feedback weight, once."""
        self.feedback_weight = self.uniform(-self.feedback_range, self.feedback_range)

    def transmit_back(self, gradient: float) -> float:
        """Through the feedback weight."""
        return self.feedback_weight * gradient


FEEDBACK_ALIGNMENT = Rule(
    "feedback-alignment",
    link=FeedbackLink,
    parameters=[
        Number("feedback_range", 1.0, "The fixed feedback weights lie within ± this.", low=0, slider=(0, 2, 0.01))
    ],
    needs=["targets", "no-loops"],
    pure=True,
)
