"""Long curves with few points, and with every spike."""

import math
import numbers
from typing import Any

import numpy as np

from .plots import as_points

MOST_POINTS = 500  # more would slow the page, and not show


def thinned(points: np.ndarray) -> np.ndarray:
    """The first, the last, and the lowest and highest of each stretch.

    Stretches are a power of two long, so points stay put as the curve grows, and thinning again loses no extreme.
    """
    if len(points) <= MOST_POINTS:
        return points
    steps, values = points.T
    stretches = steps // 2 ** math.ceil(math.log2(2 * (steps[-1] - steps[0]) / (MOST_POINTS - 6)))
    rising = np.lexsort((values, stretches))
    firsts = np.flatnonzero(np.diff(stretches, prepend=-1))
    return points[np.unique([0, len(points) - 1, *rising[firsts], *rising[firsts - 1]])]


class Curves:
    """A model's history, thinned. Each row is read once, so a long run is as quick to draw as a short one."""

    def __init__(self, model: Any) -> None:
        self.model = model
        self._read: dict[str, tuple[int, np.ndarray]] = {}

    def of(self, column: str) -> np.ndarray:
        """Steps and values, where the value is a finite number."""
        history = self.model.datacollector.model_vars
        done, points = self._read.get(column, (0, as_points([])))
        steps, values = history[self.model.TICK][done:], history[column][done:]
        new = as_points([row for row in zip(steps, values, strict=False) if isinstance(row[1], float | numbers.Real)])
        self._read[column] = done + len(steps), thinned(np.vstack([points, new[np.isfinite(new[:, 1])]]))
        return self._read[column][1]
