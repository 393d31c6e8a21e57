"""Gathers like steps that do not wait for each other into waves.

A step is a small tree of operations, such as eight more terms of a node's sum. However large a network is, its steps
have only a few shapes, so its machine code is short and quickly made.
"""

import functools
from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from ....core.operations import LONG
from ..recording import Operation
from .needs import GIVEN, count_uses, made_by_operations

Shape = tuple[Any, ...]  # an operation's name and the shapes of its operands, or () for a value in a register
COPY: Shape = ("copy", ())
_MOST_OPERATIONS = 16  # in a step


class Wave(NamedTuple):
    """Steps of one shape. They read only values of lower levels."""

    level: int
    shape: Shape
    steps: np.ndarray  # for each: the operation whose value it makes, and then those that it reads
    targets: np.ndarray | None = None  # the given values that they overwrite, if they do


def in_waves(operations: list[Operation], wanted: dict[int, int]) -> tuple[list[Wave], int]:
    """In order, and the count of the operations that they mention, of which some are copies made here."""
    targets, numbers = np.fromiter(wanted, int), np.fromiter(wanted.values(), int)
    # A value can be made straight into one of its targets. Any others, and those of a given value, get a copy.
    needs_copy = np.ones(len(wanted), bool)
    needs_copy[np.unique(numbers, return_index=True)[1]] = False
    needs_copy |= np.array([operations[number] is GIVEN for number in wanted.values()])
    copies = np.column_stack([len(operations) + np.arange(needs_copy.sum()), numbers[needs_copy]])
    target_of = np.append(np.full(len(operations), -1), targets[needs_copy])
    target_of[numbers[~needs_copy]] = targets[~needs_copy]
    return _with_targets(_waves(operations, wanted.values(), copies), target_of), len(target_of)


def _waves(operations: list[Operation], wanted: Collection[int], copies: np.ndarray) -> list[Wave]:
    """An operation joins the step of the only one that uses it, if there is room."""
    uses = count_uses(operations, wanted)
    shapes: dict[Shape, int] = {}  # by an operation's name and the numbers of its operands' shapes
    levels = [0] * len(operations)
    steps: dict[int, tuple[int, int, tuple[int, ...]]] = {}  # the size, shape and leaves of each that stands so far
    is_read = bytearray(np.bincount(copies[:, 1], minlength=len(operations)) > 0)
    for number in filter(uses.__getitem__, made_by_operations(operations)):
        name, *operands = operations[number]
        size, level = _MOST_OPERATIONS if name in LONG else 1, 1  # so that a long one's code is made only once
        shape = [-1] * len(operands)
        leaves: list[tuple[int, ...]] = [(operand,) for operand in operands]
        for place in reversed(range(len(operands))):  # a sum's next term comes last, and joins before the sum so far
            operand = operands[place]
            is_read[operand] = True
            if uses[operand] == 1 and operand in steps and size + steps[operand][0] <= _MOST_OPERATIONS:
                part, shape[place], leaves[place] = steps.pop(operand)
                size, level = size + part, max(level, levels[operand])
            elif levels[operand] >= level:
                level = levels[operand] + 1
        steps[number], levels[number] = (size, shapes.setdefault((name, *shape), len(shapes)), sum(leaves, ())), level

    nested: list[Shape] = []
    for name, *inner in shapes:
        nested.append((name, *(nested[each] if each >= 0 else () for each in inner)))
    # Steps that nothing waits for, such as the weights' updates, all come last. That makes their waves long.
    last, alike = max(levels) + 1, defaultdict[tuple[int, int], list[int]](list)
    for number, (_, shape_number, read) in steps.items():
        alike[levels[number] if is_read[number] else last, shape_number] += number, *read
    waves = [(level, nested[shape], np.array(alike[level, shape])) for level, shape in sorted(alike)]
    return [
        *(Wave(level, shape, flat.reshape(-1, 1 + _leaves(shape))) for level, shape, flat in waves),
        Wave(last, COPY, copies),
    ]


@functools.lru_cache(maxsize=1024)
def _leaves(shape: Shape) -> int:
    return sum(map(_leaves, shape[1:])) if shape else 1


def _with_targets(waves: list[Wave], target_of: np.ndarray) -> list[Wave]:
    """A step overwrites its target if no other step still needs the old value. Otherwise a copy does so at the end."""
    last_read, readings = np.zeros(len(target_of), int), np.zeros(len(target_of), int)
    for wave in waves:
        read = wave.steps[:, 1:].ravel()
        readings[read[last_read[read] < wave.level]] = 0
        last_read[read] = wave.level
        np.add.at(readings, read, 1)
    split, late = [], []
    for level, shape, steps, _ in waves:
        targets = target_of[steps[:, 0]]
        is_only_reader = readings[targets] == (steps[:, 1:] == targets[:, None]).sum(axis=1)
        in_place = (targets >= 0) & ((last_read[targets] < level) | ((last_read[targets] == level) & is_only_reader))
        split += [Wave(level, shape, steps[in_place], targets[in_place]), Wave(level, shape, steps[~in_place])]
        late.append(steps[(targets >= 0) & ~in_place, 0])
    copied = np.concatenate(late)
    split.append(Wave(waves[-1].level + 1, COPY, np.column_stack([copied, copied]), target_of[copied]))
    return [wave for wave in split if len(wave.steps)]
