"""exp, log, sigmoid, tanh, sin, cos and whole powers as plain arithmetic, which both engines run.

The C library's versions round differently from one system to the next, and do not vectorise. These use only
operations whose result IEEE 754 fixes, so a seed gives the same bits everywhere. Each function is within 4 units in
the last place: sin and cos up to ±1e8, and the others everywhere. They never raise, but give infinity or NaN.
"""

import math
from collections.abc import Sequence
from typing import Any

from .arithmetic import ROUNDER, StandIn, binary_exponent, maximum, minimum, times_two_to, where
from .parameters import Number

# Constants in parts. All but the last have so few bits that their product with a whole number is exact.
_LN_2_HIGH, _LN_2_LOW = 0.6931471805592082, 7.371002565167799e-13
_HALF_PI = (1.5707963109016418, 1.5893254712295857e-08, 6.123233932053594e-17, 6.36831716351095e-25)
_LARGEST_ANGLE = 1e15  # beyond this, floats are too far apart to say where in its turn an angle is

# Taylor's coefficients after the first, for a series in the square, highest first.
_ATANH = [2.0 / n for n in range(21, 2, -2)]
_SINE = [(-1) ** (n // 2) / math.factorial(n) for n in range(17, 2, -2)]
_COSINE = [(-1) ** (n // 2) / math.factorial(n) for n in range(16, 1, -2)]
_EXPONENT = Number("The exponent of power", None, low=-1024, high=1024, whole=True)


def exp(x: float) -> float:
    """e to the power of x."""
    if type(x) is not float or not -746.0 < x < 710.0:  # beyond those it is 0 or infinite
        if _is_noted(x):
            return x.apply("exp", x)  # type: ignore[attr-defined]
        x = minimum(maximum(_plain(x), -746.0), 710.0)
    k, even, odd = _split_exp(x)
    return times_two_to(1.0 + (odd + odd) / (even - odd), k)


def sigmoid(x: float) -> float:
    """The logistic function 1 / (1 + exp(-x)), which rises from 0 to 1. What is below 1e-300 may come out as 0."""
    if type(x) is not float or not -746.0 < x < 746.0:
        if _is_noted(x):
            return x.apply("sigmoid", x)  # type: ignore[attr-defined]
        x = minimum(maximum(_plain(x), -746.0), 746.0)
    k, even, odd = _split_exp(-x)
    below = even - odd  # exp's own denominator. Multiplying by it saves one of two divisions
    return below / (below + times_two_to(1.0, k) * (even + odd))


def tanh(x: float) -> float:
    """The hyperbolic tangent, which rises from -1 to 1."""
    if type(x) is not float or not -20.0 < x < 20.0:  # beyond those it is ±1
        if _is_noted(x):
            return x.apply("tanh", x)  # type: ignore[attr-defined]
        x = minimum(maximum(_plain(x), -20.0), 20.0)
    # (exp(2x) - 1) / (exp(2x) + 1), multiplied out so that nothing cancels: near 0 itself, and else what it lacks of 1.
    sign = where(x < 0.0, -1.0, 1.0)
    k, even, odd = _split_exp((x + x) * sign)
    scale, is_small = times_two_to(1.0, k), k < 2.0
    less, more = 1.0 - scale, 1.0 + scale
    part = where(is_small, more * odd - less * even, 2.0 * (even - odd)) / (more * even - less * odd)
    return sign * where(is_small, part, 1.0 - part)


def log(x: float) -> float:
    """The natural logarithm."""
    if _is_noted(x):
        return x.apply("log", x)  # type: ignore[attr-defined]
    x = _plain(x)
    is_usual = (x > 0.0) & (x < math.inf)
    lift = where(x < 1e-300, 100.0, 0.0)  # the smallest numbers have no exponent of their own
    y = times_two_to(where(is_usual, x, 1.0), lift)
    k = binary_exponent(y * 0.7071067811865476) + 1.0
    f = times_two_to(y, -k) - 1.0  # now x = 2^(k - lift) (1 + f), with 1 + f between 1/√2 and √2
    s = f / (2.0 + f)
    log_of_rest = f - s * (f - _series(_ATANH, s * s))  # 2 atanh(s), whose first term 2s is f - s f
    usual = (k - lift) * _LN_2_HIGH + (log_of_rest + (k - lift) * _LN_2_LOW)
    return where(is_usual, usual, where(x == 0.0, -math.inf, where(x > 0.0, x, math.nan)))


def sin(x: float) -> float:
    """The sine of an angle in radians. Beyond ±1e8 it is only as exact as the angle is, and beyond ±1e15 it is NaN."""
    if _is_noted(x):
        return x.apply("sin", x)  # type: ignore[attr-defined]
    return where(x == 0.0, _plain(x), _sine(_plain(x), 0.0))  # which keeps the sign of a zero


def cos(x: float) -> float:
    """The cosine, over the same range."""
    if _is_noted(x):
        return x.apply("cos", x)  # type: ignore[attr-defined]
    return _sine(_plain(x), 1.0)


def power(x: float, exponent: int) -> float:
    """A whole power, by multiplying. Python's `**` calls the C library, even for a square."""
    left, result = abs(_EXPONENT.check(exponent)), 1.0
    while left:
        left, is_odd = divmod(left, 2)
        result = result * x if is_odd else result
        x = x * x if left else x
    return result if exponent >= 0 else 1.0 / result


def _split_exp(x: float) -> tuple[float, float, float]:
    """exp(x) = 2^k (even + odd) / (even - odd). That is Padé's approximant of degree 6, for what 2^k leaves."""
    k = (x * 1.4426950408889634 + ROUNDER) - ROUNDER  # the whole number nearest to x / ln 2
    r = (x - k * _LN_2_HIGH) - k * _LN_2_LOW
    z = r * r
    return k, 665280.0 + z * (75600.0 + z * (840.0 + z)), r * (332640.0 + z * (10080.0 + z * 42.0))


def _sine(x: float, quarter_turns: float) -> float:
    """Of x and so many quarter turns more."""
    r = where(abs(x) <= _LARGEST_ANGLE, x, math.nan)
    k = (r * 0.6366197723675814 + ROUNDER) - ROUNDER  # the whole number nearest to x / (π/2)
    for part in _HALF_PI:
        r = r - k * part
    k = k + quarter_turns
    quadrant = k - 4.0 * ((k * 0.25 - 0.375 + ROUNDER) - ROUNDER)  # from 0 to 3
    value = where((quadrant == 0.0) | (quadrant == 2.0), r + r * _series(_SINE, r * r), 1.0 + _series(_COSINE, r * r))
    return where(quadrant < 2.0, value, -value)


def _series(coefficients: Sequence[float], z: float) -> float:
    total = z * coefficients[0]
    for coefficient in coefficients[1:]:
        total = z * (total + coefficient)
    return total


def _is_noted(x: Any) -> bool:
    return isinstance(x, StandIn) and x.notes_functions


def _plain(x: Any) -> Any:
    """NumPy's numbers would round in their own way, and warn of overflow."""
    return x if isinstance(x, StandIn) else float(x)
