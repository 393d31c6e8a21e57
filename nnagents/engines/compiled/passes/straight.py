"""All of an example's operations in one piece, so that the processor's own registers can hold their values."""

from collections import defaultdict

import numpy as np

from ..recording import Operation
from .needs import GIVEN, count_uses
from .program import Call, Piece, Registers


def in_one_piece(operations: list[Operation], wanted: dict[int, int], registers: Registers) -> list[Call]:
    """State is loaded where it is first used, and stored as soon as it is made."""
    uses = count_uses(operations, wanted.values())
    registers.place(np.array([n for n, each in enumerate(operations) if each is GIVEN and (uses[n] or n in wanted)]))
    targets = defaultdict(list)
    for target, number in wanted.items():
        targets[number].append(target)
    piece: list[Operation] = []
    in_piece: dict[int, int] = {}

    def value(number: int) -> int:
        if number not in in_piece:
            in_piece[number] = len(piece)
            piece.append(("load", int(registers.of[number])))
        return in_piece[number]

    for number, operation in enumerate(operations):
        if uses[number] and operation is not GIVEN:
            piece.append((operation[0], *[value(operand) for operand in operation[1:]]))
            in_piece[number] = len(piece) - 1
        for target in targets.get(number, ()):
            if uses[target]:
                value(target)  # the old one, while it is still there
            piece.append(("store", int(registers.of[target]), value(number)))
    return [Call(Piece(tuple(piece)), np.zeros((1, 0), int))]
