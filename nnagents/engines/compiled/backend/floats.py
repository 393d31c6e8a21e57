"""Stand-ins for vectors of floats, and the instructions for each operation.

No instruction has a flag that would let LLVM reorder or fuse it, so every result is Python's to the last bit.
"""

import struct
from collections.abc import Callable
from typing import Any

from ....core.arithmetic import ROUNDER, StandIn
from ....core.chance import UNIT, splitmix
from ....core.operations import FUNCTIONS
from .text import Function, Whole

POW = "nnagents_pow"  # the C library's, which Python's ** calls too. It is the only function from outside
_PLAIN = {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}
_COMPARISONS = {"lt": "olt", "le": "ole", "eq": "oeq", "ne": "une"}
_MANTISSA_BITS, _BIAS = 52, 1023


class Floats(StandIn):
    """A vector of floats, or of truths, which count as 0 and 1."""

    notes_functions = False

    def __init__(self, function: Function, name: str, width: int, is_truth: bool = False) -> None:
        self.function, self.name, self.width, self.is_truth = function, name, width, is_truth
        self.type, self.truths = f"<{width} x double>", f"<{width} x i1>"

    def apply(self, operation: str, *operands: Any) -> "Floats":
        """Write the instructions for an operation."""
        values = [each if isinstance(each, Floats) else self.constant(each) for each in operands]
        if operation in _PLAIN:
            return self._made(f"{_PLAIN[operation]} {self.type} {values[0]}, {values[1]}")
        if operation in _COMPARISONS:
            return self._made(f"fcmp {_COMPARISONS[operation]} {self.type} {values[0]}, {values[1]}", is_truth=True)
        if operation in ("and", "or"):
            return self._made(f"{operation} {self.truths} {values[0].truth()}, {values[1].truth()}", is_truth=True)
        return (FUNCTIONS | _OTHERS)[operation](*values)

    def constant(self, value: float) -> "Floats":
        """A vector of this width with one number in every lane."""
        return Floats(self.function, f"splat (double 0x{struct.pack('>d', value).hex()})", self.width)

    def truth(self) -> str:
        """Which lanes are not 0."""
        return self.name if self.is_truth else self.apply("ne", self, 0.0).name

    def cut(self) -> "Bits":
        """Each number without its fraction. It has to be within ±2^63."""
        return Bits(
            self.function, self.function.value(f"fptosi {self.type} {self} to <{self.width} x i64>"), self.width
        )

    def bits(self) -> "Bits":
        """Each number's 64 bits."""
        return Bits(
            self.function, self.function.value(f"bitcast {self.type} {self} to <{self.width} x i64>"), self.width
        )

    def __str__(self) -> str:
        if not self.is_truth:
            return self.name
        return self.apply("where", self, 1.0, 0.0).name

    def _made(self, instruction: str, is_truth: bool = False) -> "Floats":
        return Floats(self.function, self.function.value(instruction), self.width, is_truth)

    def _intrinsic(self, name: str) -> "Floats":
        called = self.function.call(self.type, f"llvm.{name}.v{self.width}f64", (self.type, str(self)))
        return Floats(self.function, called, self.width)


class Bits(Whole):
    """A vector of whole numbers that can become floats."""

    def as_floats(self, instruction: str) -> Floats:
        """With the same bits ("bitcast") or the same values ("sitofp")."""
        width = self.width or 1
        return Floats(
            self.function, self.function.value(f"{instruction} {self.type} {self} to <{width} x double>"), width
        )

    def __truediv__(self, other: float) -> Any:
        return self.as_floats("sitofp") / other  # type: ignore[operator]


def _where(condition: Floats, if_true: Floats, if_false: Floats) -> Floats:
    kind = condition.type
    return condition._made(f"select {condition.truths} {condition.truth()}, {kind} {if_true}, {kind} {if_false}")


def _times_two_to(x: Any, k: Any) -> Floats:
    """Each of the two factors is built from its exponent's bits."""
    both = (k + (ROUNDER + 2 * _BIAS)).bits()
    first = both >> 1
    return x * (first << _MANTISSA_BITS).as_floats("bitcast") * ((both - first) << _MANTISSA_BITS).as_floats("bitcast")


def _binary_exponent(x: Any) -> Floats:
    exponent = (x.bits() >> _MANTISSA_BITS) + x.constant(ROUNDER).bits()
    return exponent.as_floats("bitcast") - (ROUNDER + _BIAS)


def _draw(key: Any, n: Any) -> Floats:
    return splitmix((key * UNIT).cut(), n.cut())


def _pow(x: Floats, y: Floats) -> Floats:
    function, results, vectors = x.function, [], (str(x), str(y))
    for lane in range(x.width):
        arguments = [("double", function.value(f"extractelement {x.type} {each}, i32 {lane}")) for each in vectors]
        results.append(function.call("double", POW, *arguments))
    return Floats(function, function.vector("double", results), x.width)


_OTHERS: dict[str, Callable[..., Any]] = {
    "neg": lambda x: x._made(f"fneg {x.type} {x}"),
    "abs": lambda x: x._intrinsic("fabs"),
    "sqrt": lambda x: x._intrinsic("sqrt"),
    "where": _where,
    "times_two_to": _times_two_to,
    "binary_exponent": _binary_exponent,
    "draw": _draw,
    "pow": _pow,
}
