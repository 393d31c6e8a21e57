"""Our own functions, against mpmath at 120 bits and against the C library's answers at the edges."""

import math
import random

import mpmath
import numpy as np
import pytest

import nnagents

mpmath.mp.prec = 120


def spread(low, high, count=3000):
    chance = random.Random(0)
    return [chance.uniform(low, high) for _ in range(count)]


SMALL = [sign * 10**x for x in spread(-320, 0, 500) for sign in (1, -1)]
ANGLES = spread(-7, 7) + spread(-1e8, 1e8) + SMALL + [float(mpmath.pi / 2 * int(10**x)) for x in spread(0, 7.8)]
CASES = {
    "exp": (mpmath.exp, spread(-745, 709.78) + spread(-1, 1) + SMALL),
    "sigmoid": (lambda x: 1 / (1 + mpmath.exp(-x)), spread(-690, 40) + spread(-4, 4) + SMALL),
    "tanh": (mpmath.tanh, spread(-21, 21) + spread(-0.7, 0.7) + SMALL),
    "log": (mpmath.log, [10**x for x in spread(-323, 308)] + spread(0.5, 2) + spread(0.9999, 1.0001)),
    "sin": (mpmath.sin, ANGLES),
    "cos": (mpmath.cos, ANGLES),
}


@pytest.mark.parametrize("name", CASES)
def test_within_four_units_in_the_last_place(name):
    function, (exact, points) = getattr(nnagents, name), CASES[name]
    truths = [exact(mpmath.mpf(x)) for x in points]
    assert max(abs(function(x) - truth) / math.ulp(float(truth)) for x, truth in zip(points, truths, strict=True)) < 4


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("x", [0.0, -0.0, math.inf, -math.inf, math.nan, 5e-324, -5e-324])
def test_zeros_infinities_and_nan(name, x):
    with np.errstate(all="ignore"):
        expected = float(1 / (1 + np.exp(-x)) if name == "sigmoid" else getattr(np, name)(x))
    assert repr(getattr(nnagents, name)(x)) == repr(expected)


def test_overflow_and_the_ends_of_the_ranges():
    n, largest = nnagents, 709.782712893384
    assert n.exp(largest) == pytest.approx(math.exp(largest), rel=1e-15)
    assert [n.exp(math.nextafter(largest, 800)), n.exp(1e308), n.exp(-745.1), n.exp(-745.2)] == [math.inf] * 2 + [
        5e-324,
        0,
    ]
    assert [n.tanh(1e308), n.tanh(-19.5), n.sigmoid(1e308), n.sigmoid(-1e308), n.log(1), n.exp(0)] == [
        1,
        -1,
        1,
        0,
        0,
        1,
    ]
    assert math.isnan(n.log(-1)) and math.isnan(n.sin(2e15)) and n.cos(1e12) == pytest.approx(math.cos(1e12), abs=2e-4)


def test_other_kinds_of_number_give_floats():
    for function in (getattr(nnagents, name) for name in CASES):
        assert [repr(function(x)) for x in (1, True, np.float32(1), np.int64(1))] == [repr(function(1.0))] * 4


def test_whole_powers_multiply():
    for x in spread(-3, 3, 100):
        square = x * x
        assert [nnagents.power(x, n) for n in (0, 1, 2, 3, 4, -2)] == [
            1,
            x,
            square,
            x * square,
            square * square,
            1 / square,
        ]
    with pytest.raises(ValueError, match="whole number"):
        nnagents.power(2.0, 0.5)
