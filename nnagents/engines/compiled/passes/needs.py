"""Which of a recording's operations are needed, and where their values have to end up."""

import enum
from collections.abc import Iterable, Iterator
from itertools import compress, count, repeat
from operator import is_not

from ....core.operations import MAY_RAISE
from ..recording import GIVEN, Operation, Recording


class Keeps(enum.IntEnum):
    """Which of the state that an example changes is written back."""

    NOTHING = enum.auto()
    BETWEEN_ROWS = enum.auto()  # what the next example reads
    ALL = enum.auto()


class Needs:
    """The operations, in which constants count as given, followed by a given one to hold each result.

    What is wanted of an example is a dict: for a given operation, the one whose value is to replace it.
    """

    def __init__(self, recording: Recording, keeps: Keeps) -> None:
        operations, row_size = recording.operations, recording.row_size
        given = row_size + recording.example_size
        self.constants = {n: each for n, each in enumerate(operations[given:], given) if each[0] == "constant"}
        self.operations = [*[GIVEN] * given, *operations[given:], *[GIVEN] * len(recording.results)]
        for number in self.constants:
            self.operations[number] = GIVEN
        self.example = range(row_size, given)
        self.results = range(len(operations), len(self.operations))
        reports = dict(zip(self.results, recording.results, strict=True))
        written = {} if keeps is Keeps.NOTHING else dict(zip(recording.written_places, recording.written, strict=True))
        uses = count_uses(self.operations, (written | reports).values())
        self.read = list(compress(range(row_size), uses))
        self.of_each_example = {place: number for place, number in written.items() if uses[place]} | reports
        self.of_the_last = written | reports if keeps is Keeps.ALL else self.of_each_example


def count_uses(operations: list[Operation], wanted: Iterable[int]) -> list[int]:
    """For each operation, which is needed if that is not 0. One that can end a run on the agents always is."""
    uses = [0] * len(operations)
    for number in wanted:
        uses[number] += 1
    for number in reversed(list(made_by_operations(operations))):
        operation = operations[number]
        if uses[number] or operation[0] in MAY_RAISE:
            uses[number] = uses[number] or 1
            for operand in operation[1:]:
                uses[operand] += 1
    return uses


def made_by_operations(operations: list[Operation]) -> Iterator[int]:
    """The numbers of those that are not given, which in a large network are the fewer."""
    return compress(count(), map(is_not, operations, repeat(GIVEN)))
