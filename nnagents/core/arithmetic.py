"""The functions that a pure rule may call. They take plain numbers, and the stand-ins that record a calculation.

Unlike `math`, they never raise: out of range they give infinity or NaN, as compiled code does.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from .chance import UNIT, splitmix


class StandIn:
    """Takes a number's place in an agent and hears of every operation on it."""

    __slots__ = ()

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


def _function(name: str, out_of_range: Callable[[float], float] = lambda x: math.nan) -> Callable[[float], float]:
    plain = getattr(math, name)

    def function(x: float) -> float:
        if type(x) is not float and isinstance(x, StandIn):
            return x.apply(name, x)
        try:
            return plain(x)
        except (OverflowError, ValueError):
            return out_of_range(x)

    function.__name__ = function.__qualname__ = name
    return function


exp = _function("exp", lambda x: math.inf)
log = _function("log", lambda x: -math.inf if x == 0 else math.nan)
sqrt = _function("sqrt")
tanh = _function("tanh")
cos = _function("cos")
sin = _function("sin")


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


OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "truediv", "pow", "neg", "abs")},
    **{name: getattr(operator, name) for name in ("lt", "le", "eq", "ne")},
    "and": lambda a, b: bool(a and b),
    "or": lambda a, b: bool(a or b),
    "not": operator.not_,
    **{function.__name__: function for function in (exp, log, sqrt, tanh, cos, sin, where, draw)},
}
