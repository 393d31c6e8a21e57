"""A piece of a program as a function of the registers, a table, the count of its rows, and the first run's state."""

import math
import operator
from collections.abc import Callable
from functools import cache, partial, reduce
from itertools import accumulate
from typing import Any

from ..passes.program import IN_ROW, NEXT, RAISED, SAME, Piece
from .floats import Floats
from .text import Array, Function, Whole


def function_of(piece: Piece, lanes: int, name: str) -> Function:
    """For registers of so many lanes."""
    function = Function(name, "ptr noalias %registers, ptr noalias %table, i64 %rows, ptr noalias %state")
    registers = Array(function, "%registers", "double")
    if not piece.columns:
        _write(piece, registers, lanes, lanes, lambda place: registers.load(place * lanes, lanes), lambda p: p * lanes)
        return function
    table = Array(function, "%table", "i32")
    starts = list(accumulate((1 if how in (NEXT, SAME) else piece.pack for how in piece.columns), initial=0))
    with function.loop(0, Whole(function, "%rows") * starts[-1], starts[-1]) as row:

        @cache
        def home(step: int, place: int) -> Whole:
            if piece.columns[place] == NEXT and step:
                return home(0, place) + step * lanes
            return table[row + starts[place] + step]

        @cache
        def load(step: int, place: int) -> str:
            if piece.columns[place] == IN_ROW:
                return function.spread("double", Array(function, "%state", "double").load(home(step, place)), lanes)
            is_shared = step and piece.columns[place] == SAME
            return load(0, place) if is_shared else registers.load(home(step, place), lanes)

        def load_pack(place: int) -> str:
            if piece.columns[place] == NEXT:
                return registers.load(home(0, place), piece.pack)
            if piece.columns[place] == SAME:
                return function.spread("double", registers.load(home(0, place)), piece.pack)
            return function.vector("double", [registers.load(home(step, place)) for step in range(piece.pack)])

        if lanes == 1:  # the pack's steps are a vector
            _write(piece, registers, lanes, piece.pack, load_pack, partial(home, 0))
        else:  # the runs are, and the steps only share what they load
            for step in range(piece.pack):
                _write(piece, registers, lanes, lanes, partial(load, step), partial(home, step))
    return function


def _write(
    piece: Piece, registers: Array, lanes: int, width: int, load: Callable[[int], str], home: Callable[[int], Any]
) -> None:
    function = registers.function
    values: list[Any] = []
    faults = []
    for name, *operands in piece.operations:
        value = None
        if name == "load":
            value = Floats(function, load(operands[0]), width)
        elif name == "store":
            registers.store(home(operands[0]), values[operands[1]], width)
        else:
            arguments = [values[operand] for operand in operands]
            value = arguments[0].apply(name, *arguments)
            if name == "truediv":
                faults.append(arguments[1] == 0.0)
            elif name == "pow":  # Python raises where it would overflow, or divide by zero
                faults.append(_is_finite(arguments[0]) & _is_finite(arguments[1]) & (abs(value) == math.inf))
        values.append(value)
    if faults:
        _note(reduce(operator.or_, faults), registers, lanes)


def _is_finite(x: Any) -> Any:
    return abs(x) < math.inf


def _note(fault: Floats, registers: Array, lanes: int) -> None:
    function = registers.function
    is_any = function.call("i1", f"llvm.vector.reduce.or.v{fault.width}i1", (fault.truths, fault.truth()))
    with function.when(is_any):
        if lanes == 1:
            registers.store(RAISED, "1.0")
        else:
            before = Floats(function, registers.load(RAISED, lanes), lanes)
            registers.store(RAISED, fault.apply("where", fault, 1.0, before), lanes)
