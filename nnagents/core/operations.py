"""The one list of what can be done to a stand-in number, and what each operation means in plain Python."""

import operator
from collections.abc import Callable
from typing import Any

from .arithmetic import draw, sqrt, where
from .elementary import cos, exp, log, sigmoid, sin, tanh

# Those that are themselves made of the others. Machine code for them comes from running them on stand-ins.
FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    function.__name__: function for function in (exp, log, sigmoid, tanh, sin, cos)
}
LONG = {*FUNCTIONS, "pow", "draw"}  # each takes dozens of instructions
MAY_RAISE = ("truediv", "pow")

OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "truediv", "pow", "neg", "abs")},
    **{name: getattr(operator, name) for name in ("lt", "le", "eq", "ne")},
    "and": lambda a, b: bool(a and b),
    "or": lambda a, b: bool(a or b),
    "not": operator.not_,
    **{function.__name__: function for function in (sqrt, where, draw)},
    **FUNCTIONS,
}
