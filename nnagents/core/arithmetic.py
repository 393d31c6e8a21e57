"""The few operations beside + - * / that a pure rule and elementary.py are built from.

They take plain numbers, and the stand-ins that record a calculation or turn it into machine code.
"""

import math
from typing import Any

from .chance import UNIT, splitmix

ROUNDER = 6755399441055744.0  # 1.5 * 2^52: a sum with this has no bits left for a fraction
_IN_TWO_FACTORS = {float(k): (math.ldexp(1, k // 2), math.ldexp(1, k - k // 2)) for k in range(-1100, 1101)}


class StandIn:
    """Takes a number's place in an agent and hears of every operation on it."""

    __slots__ = ()
    notes_functions = True  # it hears of exp and the like as one operation, and not of their arithmetic

    def apply(self, operation: str, *operands: Any) -> Any:
        """Stand in for the result of one of the `OPERATIONS`."""
        raise NotImplementedError

    def __neg__(self) -> Any:
        return self.apply("neg", self)

    def __pos__(self) -> Any:
        return self

    def __abs__(self) -> Any:
        return self.apply("abs", self)

    def __invert__(self) -> Any:
        return self.apply("not", self)


def _overload(method: str, operation: str, swapped: bool) -> None:
    def heard(self: StandIn, other: Any) -> Any:
        return self.apply(operation, other, self) if swapped else self.apply(operation, self, other)

    setattr(StandIn, f"__{method}__", heard)


for _name in ("add", "sub", "mul", "truediv", "pow", "and", "or"):
    _overload(_name, _name, swapped=False)
    _overload(f"r{_name}", _name, swapped=True)
for _name in ("lt", "le", "eq", "ne"):
    _overload(_name, _name, swapped=False)
_overload("gt", "lt", swapped=True)
_overload("ge", "le", swapped=True)


def sqrt(x: float) -> float:
    """The square root, or NaN for a negative number."""
    if isinstance(x, StandIn):
        return x.apply("sqrt", x)
    return math.nan if x < 0 else math.sqrt(x)


def times_two_to(x: float, k: float) -> float:
    """x * 2^k for a whole k up to ±1100. It takes two factors, so that neither overflows."""
    if type(k) is not float:
        return k.apply("times_two_to", x, k)  # type: ignore[attr-defined]
    first, second = _IN_TWO_FACTORS[k] if k == k else (k, k)
    return x * first * second


def binary_exponent(x: float) -> float:
    """The whole k for which x / 2^k is from 1 to just under 2, if x is finite and at least 2^-1022."""
    return x.apply("binary_exponent", x) if isinstance(x, StandIn) else math.frexp(x)[1] - 1.0


def where(condition: Any, if_true: float, if_false: float) -> float:
    """A pure rule's `if`. Both values are worked out first. Comparisons may be joined with &, | and ~."""
    if type(condition) is not bool:
        if isinstance(condition, StandIn):
            return condition.apply("where", condition, if_true, if_false)
        condition = is_true(condition)
    return if_true if condition else if_false


def is_true(condition: Any) -> bool:
    """As `bool`, except that Python's ~True, the whole number -2, is false."""
    return bool(condition) and not (type(condition) is int and condition == -2)


def maximum(a: float, b: float) -> float:
    """A pure rule's `max`."""
    return where(a < b, b, a)


def minimum(a: float, b: float) -> float:
    """A pure rule's `min`."""
    return where(b < a, b, a)


def draw(key: float, n: float) -> float:
    """The n-th random number in [0, 1) of a stream."""
    if isinstance(key, StandIn):
        return key.apply("draw", key, n)
    return splitmix(int(key * UNIT), int(n))
