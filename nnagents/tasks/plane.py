"""Two classes of points in the square from -1 to 1."""

import numpy as np

from ..core.elementary import cos, sin
from ..core.parameters import Choice, Number
from .task import Task

Points = tuple[np.ndarray, np.ndarray]
_cos, _sin = np.vectorize(cos), np.vectorize(sin)  # ours, so that the points are the same on every machine
_NORMAL_TAIL = 3.65


def _circle(side: np.ndarray, along: np.ndarray, across: np.ndarray) -> Points:
    radius = np.where(side, 0.45 * np.sqrt(across), 0.65 + 0.3 * across)
    return radius * _cos(2 * np.pi * along), radius * _sin(2 * np.pi * along)


def _moons(side: np.ndarray, along: np.ndarray, across: np.ndarray) -> Points:
    sign, radius = 2 * side - 1, 0.52 + 0.14 * across
    return sign * (radius * _cos(np.pi * along) - 0.3), sign * (radius * _sin(np.pi * along) - 0.15)


def _spiral(side: np.ndarray, along: np.ndarray, across: np.ndarray) -> Points:
    radius, angle = 0.05 + 0.9 * along, 3.5 * np.pi * along + np.pi * side
    return radius * _sin(angle), radius * _cos(angle)


def _jitter(rng: np.random.Generator, points: int) -> np.ndarray:
    """NumPy takes a logarithm from the C library for the far tails, so their last bits are rounded away."""
    normal = rng.standard_normal((points, 2))
    return np.where(np.abs(normal) > _NORMAL_TAIL, normal.round(11), normal)


SHAPES = {"circle": _circle, "moons": _moons, "spiral": _spiral}


def plane(shape: str, noise: float = 0.0, points: int = 500, seed: int = 0) -> Task:
    """`noise` is the spread of a normal jitter on both coordinates. A fifth of the points is held out."""
    place = Choice("shape", None, options=SHAPES).check(shape)
    noise = Number("noise", None, low=0, high=1).check(noise)
    points = Number("points", None, low=10, high=1_000_000, whole=True).check(points)
    rng = np.random.default_rng(seed := Number("seed", None, low=0, whole=True).check(seed))
    side = np.arange(points) % 2
    xy = np.column_stack(place(side, rng.random(points), rng.random(points))) + noise * _jitter(rng, points)
    rows = np.column_stack([xy, side])
    name = (f"{shape}-{noise}" if noise else shape) + (
        f" ({points} points, seed {seed})" * ((points, seed) != (500, 0))
    )
    return Task(name, "bits", 2, rows[points // 5 :], rows[: points // 5])
