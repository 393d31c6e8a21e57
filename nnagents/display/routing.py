"""The way that a link takes: straight, bowed, round the groups between its ends, or in a loop."""

import math
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Arrow:
    """A cubic Bézier curve through four rows of x and y, and then a head that ends at the `tip`."""

    curve: np.ndarray
    tip: np.ndarray

    def along(self, shares: np.ndarray) -> np.ndarray:
        """The points at these shares of the curve."""
        rest = 1 - shares
        return np.column_stack([rest**3, 3 * rest**2 * shares, 3 * rest * shares**2, shares**3]) @ self.curve

    def turned(self) -> "Arrow":
        """The same way, backwards."""
        length = math.hypot(*(self.tip - self.curve[3]))
        neck = _rim(np.append(self.curve[0], 0), self.curve[1], length)
        return Arrow(np.array([self.tip, self.curve[2], self.curve[1], neck]), self.curve[0])

    def head(self, width: float) -> np.ndarray:
        """Its three corners, for a shaft of that width."""
        neck, way = self.curve[3], self.tip - self.curve[3]
        barb = np.array([way[1], -way[0]]) * (0.42 + width / 2 / (math.hypot(*way) or 1.0))
        return np.array([neck + barb, self.tip, neck - barb])


def straight(start: np.ndarray, end: np.ndarray, head: float) -> Arrow:
    """Each end is an x, a y and the radius to keep clear of. `head` is the length of the arrow's head."""
    first, neck, tip = _rim(start, end[:2], 0), _rim(end, start[:2], 1 + head), _rim(end, start[:2], 1)
    return Arrow(np.linspace(first, neck, 4), tip)


def bowed(start: np.ndarray, end: np.ndarray, head: float, most: float) -> Arrow:
    """To its own left, by at `most` so much, so that the link back takes the other side."""
    way = end[:2] - start[:2]
    length = math.hypot(*way)
    aside = np.array([way[1], -way[0]]) / (length or 1.0) * min(most, 14 + start[2] + 0.35 * length)
    return _through(start, start[:2] + 0.15 * way + aside, end[:2] - 0.15 * way + aside, end, head)


def round_by(start: np.ndarray, end: np.ndarray, head: float, y: float) -> Arrow:
    """Its middle is at the height `y`."""
    pull, step = (y - (start[1] + end[1]) / 8) / 0.75, 0.16 * (end[0] - start[0])
    return _through(start, np.array([start[0] + step, pull]), np.array([end[0] - step, pull]), end, head)


def hanging(start: np.ndarray, end: np.ndarray, head: float, depth: float) -> Arrow:
    """From right to left, in a loop that hangs so far below its ends, and is wider than a matrix that lies on it."""
    aside = max(40, 230 - 2.5 * (start[0] - end[0]) / 2)
    pull = np.array([aside, depth / 0.75])
    return _through(start, start[:2] + pull, end[:2] + pull * (-1, 1), end, head)


def loop(node: np.ndarray, head: float, reach: float) -> Arrow:
    """From a node to itself, on its right."""
    sides = np.array([[1.0, -0.6], [1.0, 0.6]])
    first, second = node[:2] + sides * (node[2] + reach)
    return _through(node, first, second, node, head)


def _through(start: np.ndarray, first: np.ndarray, second: np.ndarray, end: np.ndarray, head: float) -> Arrow:
    return Arrow(np.array([_rim(start, first, 0), first, second, _rim(end, second, 1 + head)]), _rim(end, second, 1))


def _rim(spot: np.ndarray, towards: np.ndarray, beyond: float) -> np.ndarray:
    way = towards - spot[:2]
    return spot[:2] + way / (math.hypot(*way) or 1.0) * (spot[2] + beyond)
