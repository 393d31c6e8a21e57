"""Turns a recording into steps on registers, without changing a bit of any result.

Steps that nothing needs are dropped, a product used once joins its sum, registers are reused, and new state is written
in place where the old is no longer needed.
"""

from dataclasses import dataclass

import numpy as np

from .kernel import CODES
from .recording import Operation, Recording

_MAY_RAISE = ("truediv", "pow")  # kept even if unused, since on the agents they can end a run


@dataclass(frozen=True)
class Program:
    """The registers are the run's row, the example, the constants, and then scratch."""

    steps: np.ndarray  # code, result register and three operand registers
    last_steps: np.ndarray  # for the last example, which also writes the state that no later step reads
    constants: np.ndarray
    results: np.ndarray  # registers
    registers: int


def assemble(recording: Recording, keeps_state: bool) -> Program:
    operations = list(recording.operations)
    given = recording.row_size + recording.example_size
    constants = [i for i in range(given, len(operations)) if operations[i][0] == "constant"]
    homes = {number: given + i for i, number in enumerate(constants)}
    results = [given + len(constants) + i for i in range(len(recording.results))]
    reports = dict(zip(results, recording.results, strict=True))
    values = np.array([float.fromhex(operations[number][1]) for number in constants], dtype=float)
    for number in constants:
        operations[number] = ("given",)

    steps, registers = _steps(operations, _carried(operations, recording) | reports, given, homes, results[-1] + 1)
    last_steps, more = (
        _steps(operations, recording.written | reports, given, homes, results[-1] + 1) if keeps_state else (steps, 0)
    )
    return Program(steps, last_steps, values, np.array(results, np.uint32), max(registers, more))


def _carried(operations: list[Operation], recording: Recording) -> dict[int, int]:
    """The state that one example leaves for the next."""
    used = {operand for operation in operations for operand in operation[1:]} | {
        *recording.written.values(),
        *recording.results,
    }
    return {place: number for place, number in recording.written.items() if place in used}


def _steps(
    operations: list[Operation], wanted: dict[int, int], given: int, homes: dict[int, int], registers: int
) -> tuple[np.ndarray, int]:
    """Steps that leave the value of each wanted operation in its register."""
    operations, wanted = list(operations), dict(wanted)
    for register, number in wanted.items():
        if number < given:  # its own register may be overwritten before the end
            wanted[register] = len(operations)
            operations.append(("copy", number))
    needed = _fused(operations, set(wanted.values()))
    last_use = {operand: number for number, operation in needed for operand in operation[1:]}
    last_use |= dict.fromkeys(wanted.values(), len(operations))
    destinations = {number: register for register, number in wanted.items()}

    homes, steps = dict(homes), []
    free: list[int] = []
    first_scratch = registers
    for number, (name, *operands) in needed:
        sources = [homes[operand] if operand >= given else operand for operand in operands]
        free += {
            home
            for operand, home in zip(operands, sources, strict=True)
            if home >= first_scratch and last_use[operand] == number
        }
        home = destinations.get(number)
        if home is None or (home < given and last_use.get(home, 0) > number):
            home = free.pop() if free else registers
            registers = max(registers, home + 1)
        homes[number] = home
        steps.append((CODES[name], home, *sources, 0, 0)[:5])
    steps += [
        (CODES["copy"], register, homes[number], 0, 0)
        for register, number in wanted.items()
        if homes[number] != register
    ]
    return np.array(steps, np.uint32).reshape(-1, 5), registers


def _fused(operations: list[Operation], wanted: set[int]) -> list[tuple[int, Operation]]:
    """The operations that are needed, in order, with each product that only one sum uses folded into it."""
    uses = [0] * len(operations)
    for number in wanted:
        uses[number] = 2
    for number in reversed(range(len(operations))):
        if operations[number][0] in _MAY_RAISE:
            uses[number] = 2
        if uses[number]:
            for operand in operations[number][1:]:
                uses[operand] += 1
    for number, operation in enumerate(operations):
        if operation[0] == "add" and uses[number]:
            for product, addend in (operation[:0:-1], operation[1:]):
                if operations[product][0] == "mul" and uses[product] == 1:
                    operations[number], uses[product] = ("muladd", *operations[product][1:], addend), 0
                    break
    return [
        (number, operation) for number, operation in enumerate(operations) if uses[number] and operation[0] != "given"
    ]
