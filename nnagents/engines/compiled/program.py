"""Turns a recording into steps on registers, without changing a bit of any result.

Steps that nothing needs are dropped, common pairs become one step, registers are reused, and new state is written
in place where the old is no longer needed.
"""

import enum
import functools
from dataclasses import dataclass

import numpy as np

from .kernel import CODES
from .recording import Operation, Recording

_MAY_RAISE = ("truediv", "pow")  # kept even if unused, since on the agents they can end a run
# The outer operation: the inner one, which operand it may be, and the step that does both. It still rounds twice.
_PAIRS = {
    "add": ("mul", (2, 1), "muladd"),
    "mul": ("sub", (2, 1), "submul"),
    "truediv": ("add", (2,), "adddiv"),
    "exp": ("neg", (1,), "negexp"),
}
_MOST_CACHED_OPERATIONS = 20_000


class Keeps(enum.IntEnum):
    """Which of the state that an example changes is written back."""

    NOTHING = enum.auto()
    BETWEEN_ROWS = enum.auto()  # what the next example reads
    ALL = enum.auto()


@dataclass(frozen=True)
class Program:
    """The registers are the run's row, the example, the constants, and then scratch."""

    steps: np.ndarray  # code, result register and three operand registers
    last_steps: np.ndarray  # for the last example, which also writes the state that no later step reads
    constants: np.ndarray
    results: np.ndarray  # registers
    registers: int


def assemble(recording: Recording, keeps: Keeps) -> Program:
    """Programs are cached by their recordings' content, so a sweep's chunks and like models share them."""
    return (_cached if len(recording.operations) <= _MOST_CACHED_OPERATIONS else _assemble)(recording, keeps)


def _assemble(recording: Recording, keeps: Keeps) -> Program:
    operations = list(recording.operations)
    given = recording.row_size + recording.example_size
    constants = [i for i in range(given, len(operations)) if operations[i][0] == "constant"]
    homes = {number: given + i for i, number in enumerate(constants)}
    results = [given + len(constants) + i for i in range(len(recording.results))]
    reports = dict(zip(results, recording.results, strict=True))
    values = np.array([float.fromhex(operations[number][1]) for number in constants], dtype=float)
    for number in constants:
        operations[number] = ("given",)

    def steps_that_write(state: dict[int, int]) -> tuple[np.ndarray, int]:
        return _steps(operations, state | reports, given, homes, results[-1] + 1)

    steps, registers = steps_that_write({} if keeps is Keeps.NOTHING else _carried(operations, recording))
    last_steps, more = steps_that_write(dict(recording.written)) if keeps is Keeps.ALL else (steps, 0)
    return Program(steps, last_steps, values, np.array(results, np.uint32), max(registers, more))


_cached = functools.lru_cache(maxsize=32)(_assemble)


def _carried(operations: list[Operation], recording: Recording) -> dict[int, int]:
    """The state that one example leaves for the next."""
    used = {operand for operation in operations for operand in operation[1:]}
    used |= {number for _, number in recording.written} | set(recording.results)
    return {place: number for place, number in recording.written if place in used}


def _steps(
    operations: list[Operation], wanted: dict[int, int], given: int, homes: dict[int, int], registers: int
) -> tuple[np.ndarray, int]:
    """Steps that leave the value of each wanted operation in its register."""
    operations, wanted = list(operations), dict(wanted)
    for register, number in wanted.items():
        if number < given:  # its own register may be overwritten before the end
            wanted[register] = len(operations)
            operations.append(("copy", number))
    destinations = {number: register for register, number in wanted.items()}
    needed = _in_waves(_fused(operations, set(wanted.values())), destinations, given)
    last_use = {operand: turn for turn, (_, operation) in enumerate(needed) for operand in operation[1:]}
    last_use |= dict.fromkeys(wanted.values(), len(operations))

    homes, steps = dict(homes), []
    free: list[int] = []
    first_scratch = registers
    for turn, (number, (name, *operands)) in enumerate(needed):
        sources = [homes[operand] if operand >= given else operand for operand in operands]
        free += {
            home
            for operand, home in zip(operands, sources, strict=True)
            if home >= first_scratch and last_use[operand] == turn
        }
        home = destinations.get(number)
        if home is None or (home < given and last_use.get(home, 0) > turn):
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


def _in_waves(
    needed: list[tuple[int, Operation]], destinations: dict[int, int], given: int
) -> list[tuple[int, Operation]]:
    """Operations that do not wait for each other go together, like with like, which a processor gets through faster."""
    waves: dict[int, int] = {}
    last_read: dict[int, int] = {}
    for number, operation in needed:
        wave = max([waves.get(operand, 0) for operand in operation[1:]]) + 1
        if (
            destinations.get(number, given) < given
        ):  # after those that read the old value, so that it can be overwritten
            wave = max(wave, last_read.get(destinations[number], 0) + 1)
        waves[number] = wave
        for operand in operation[1:]:
            if operand < given and last_read.get(operand, 0) < wave:
                last_read[operand] = wave
    return sorted(needed, key=lambda item: (waves[item[0]], item[1][0]))


def _fused(operations: list[Operation], wanted: set[int]) -> list[tuple[int, Operation]]:
    """The operations that are needed, in order, with pairs made one step where nothing else uses the inner result."""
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
        inner_name, places, pair = _PAIRS.get(operation[0], ("", (), ""))
        for place in places if uses[number] else ():
            inner = operation[place]
            if operations[inner][0] == inner_name and uses[inner] == 1:
                operations[number] = (pair, *operations[inner][1:], *operation[1:place], *operation[place + 1 :])
                uses[inner] = 0
                break
    return [
        (number, operation) for number, operation in enumerate(operations) if uses[number] and operation[0] != "given"
    ]
