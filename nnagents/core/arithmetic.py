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
        raise NotImplementedError

    def __neg__(self) -> Any:
        return self.apply("neg", self)

    def __pos__(self) -> Any:
        return self

    def __abs__(self) -> Any:
        return self.apply("abs", self)


def _overload(method: str, operation: str, swapped: bool) -> None:
    def heard(self: StandIn, other: Any) -> Any:
        return self.apply(operation, other, self) if swapped else self.apply(operation, self, other)

    setattr(StandIn, f"__{method}__", heard)


for _name in ("add", "sub", "mul", "truediv", "pow"):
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
    """A pure rule's `if`. Both values are worked out first."""
    if isinstance(condition, StandIn):
        return condition.apply("where", condition, if_true, if_false)
    return if_true if condition else if_false


def maximum(a: float, b: float) -> float:
    return where(a < b, b, a)


def minimum(a: float, b: float) -> float:
    return where(b < a, b, a)


def draw(key: float, n: float) -> float:
    """The n-th random number in [0, 1) of a stream."""
    if isinstance(key, StandIn):
        return key.apply("draw", key, n)
    return splitmix(int(key * UNIT), int(n))


OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "truediv", "pow", "neg", "abs")},
    **{name: getattr(operator, name) for name in ("lt", "le", "eq", "ne")},
    **{function.__name__: function for function in (exp, log, sqrt, tanh, cos, sin, where, draw)},
}
