"""A model's figures."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..core.pictured import Pictured, pictures


class Plotted(Pictured):
    """Each method gives a matplotlib figure of the model as it is now, and changes nothing.

    Given `ax`, it draws there and gives that back. Where a figure has several panels, `ax` may be a list of axes.
    """

    def plot(self, measure: str | Sequence[str] | None = None, *, ax: Any = None) -> Any:
        """Its history, with a protocol's stages shaded: by default its reporters, and its tests or its error."""
        return pictures().plot(self, measure, ax)

    def plot_weights(self, ax: Any = None) -> Any:
        """A matrix for each connection, or on single axes one of them all.

        Nodes that learn from two inputs without targets, as in Kohonen's map, are first shown over their data.
        """
        return pictures().plot_weights(self, ax)

    def plot_boundary(self, ax: Any = None) -> Any:
        """The answer all over the plane of two inputs, under the training examples."""
        return pictures().plot_boundary(self, ax)

    def plot_representations(self, group: str | None = None, *, ax: Any = None) -> Any:
        """Each pattern on two principal components, and their tree: by default, in the first hidden group."""
        return pictures().plot_representations(self, group, ax)


class TextTable(list[list[str]]):
    """A heading and then rows, which a notebook shows as a table."""

    def _repr_html_(self) -> str:
        # The classes keep a notebook from taking a $ in a name for mathematics.
        frame = pd.DataFrame(self[1:], columns=self[0])
        return frame.to_html(index=False, max_rows=60, border=0, classes="tex2jax_ignore mathjax_ignore")
