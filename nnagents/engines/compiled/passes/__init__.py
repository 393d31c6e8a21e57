"""Turns a recording into a program, without changing a bit of any result. Knows nothing of LLVM.

program.py       what a program is
needs.py         which operations are needed, and where their values have to end up
straight.py      all of them in one piece, which is fastest for a small network
waves.py         or else: like steps that do not wait for each other, gathered into waves
loops.py         each wave as a loop over a table of registers, on vectors where those lie side by side
"""

import numpy as np

from ....core.bulk import in_bulk
from ..recording import Recording
from .loops import in_loops
from .needs import Keeps, Needs
from .program import CACHE_LINE, Call, Program, Registers, Style
from .straight import in_one_piece


@in_bulk
def assemble(recording: Recording, keeps: Keeps, style: Style) -> Program:
    """The program that does what was recorded, and writes back the state that it `keeps`."""
    needs = Needs(recording, keeps)
    registers = Registers(
        len(needs.operations), needs.results, needs.example, alignment=CACHE_LINE // 8 if style.lanes == 1 else 1
    )

    def calls(wanted: dict[int, int], style: Style) -> list[Call]:
        if style.is_straight:
            return in_one_piece(needs.operations, wanted, registers)
        return in_loops(needs.operations, wanted, registers, style, recording.row_size)

    usual = calls(needs.of_each_example, style)
    last = usual if needs.of_the_last == needs.of_each_example else calls(needs.of_the_last, style._replace(packs=()))
    constants = [
        (float.fromhex(operation[1]), registers.of[number])
        for number, operation in needs.constants.items()
        if registers.of[number] >= 0
    ]
    loaded = np.array([place for place in needs.read if registers.of[place] >= 0], int)
    stored = np.array([place for place in needs.of_the_last if place < recording.row_size], int)
    return Program(
        usual,
        last,
        loads=np.column_stack([loaded, registers.of[loaded]]),
        stores=np.column_stack([stored, registers.of[stored]]),
        constants=np.array(constants, float).reshape(-1, 2),
        results=len(needs.results),
        registers=registers.count,
    )


__all__ = ["Keeps", "Program", "Style", "assemble"]
