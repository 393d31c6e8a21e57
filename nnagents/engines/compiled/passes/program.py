"""A program is a list of calls to small pieces of code, which work on numbered registers.

Register 0 notes whether Python would have raised an error. Then come the results, their sums, and the example.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..recording import Operation

RAISED, FIRST_RESULT = 0, 1
CACHE_LINE = 64  # bytes
SAME, NEXT, SCATTERED = "same", "next", "scattered"  # how the registers of the steps in a pack lie to each other
IN_ROW = "in row"  # in place of registers, places in the row of a run whose state all lanes share


class Style(NamedTuple):
    """A kind of program."""

    lanes: int  # how many runs go side by side. Each register has a number for each
    is_straight: bool = False
    packs: tuple[int, ...] = ()  # how many like steps may go together
    is_one_run: bool = False  # the lanes are then examples, which change nothing


class Piece(NamedTuple):
    """Operations, as in a recording, and ("load", place) and ("store", place, value). Equal pieces share their code.

    Without `columns`, a place is a register. With them, the piece loops over a table that has a register for each
    place. Each row is then `pack` steps at once, and a column says how the registers of the later ones lie. If they
    are scattered or in the run's row, the table lists them all.
    """

    operations: tuple[Operation, ...]
    columns: tuple[str, ...] = ()
    pack: int = 1


class Call(NamedTuple):
    """A piece, and the table that it loops over. That gives a register as its number times the lanes."""

    piece: Piece
    table: np.ndarray


class Program(NamedTuple):
    """What to do for each example, and around them all."""

    calls: list[Call]
    last_calls: list[Call]  # for the last example, which also writes the state that no later one would read
    loads: np.ndarray  # pairs of a place in the run's row and a register
    stores: np.ndarray
    constants: np.ndarray  # pairs of a value and a register
    results: int
    registers: int


class Registers:
    """Hands out registers. `of` has the one of each operation's value, or -1."""

    def __init__(self, operations: int, results: Sequence[int], example: Sequence[int], alignment: int) -> None:
        self.of = np.full(operations, -1)
        self.count, self._alignment = FIRST_RESULT, 1
        self.of[list(results)] = self.take(len(results))
        self.take(len(results))  # for their sums
        self.of[list(example)] = self.take(len(example))
        self._alignment = alignment

    def take(self, count: int) -> np.ndarray:
        """So many new ones, side by side. A vector that lies across two cache lines would take twice as long."""
        self.count += count + (-self.count % self._alignment if count >= self._alignment else 0)
        return np.arange(self.count - count, self.count)

    def place(self, numbers: np.ndarray) -> None:
        """Give those of these values that have none yet registers side by side, in this order."""
        if new := list(dict.fromkeys(numbers[self.of[numbers] < 0].tolist())):
            self.of[new] = self.take(len(new))
