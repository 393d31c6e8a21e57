"""Each wave as a loop over a table of registers.

Values get their registers in the order in which a wave first meets them. So like steps mostly find theirs side by side,
and a single run can take several of them in one vector.
"""

import functools
from collections import defaultdict
from itertools import count, groupby

import numpy as np

from ....core.operations import LONG
from ..recording import Operation
from .program import IN_ROW, NEXT, SAME, SCATTERED, Call, Piece, Registers, Style
from .waves import Shape, Wave, in_waves


def in_loops(
    operations: list[Operation], wanted: dict[int, int], registers: Registers, style: Style, row_size: int
) -> list[Call]:
    """The first `row_size` operations are the run's state."""
    waves, size = in_waves(operations, wanted)
    last_read = np.zeros(size, int)
    for wave in waves:
        last_read[wave.steps[:, 1:]] = wave.level
    made = np.full(size, -1)  # the registers of values that steps make. Given ones keep theirs in `registers`
    spare: defaultdict[int, list[np.ndarray]] = defaultdict(list)  # blocks of registers, by their length
    in_use: defaultdict[int, list[np.ndarray]] = defaultdict(list)  # and by the last level that reads them

    def homes(numbers: np.ndarray) -> np.ndarray:
        return np.where(made[numbers] >= 0, made[numbers], registers.of.take(numbers, mode="clip"))

    calls = []
    for level, of_level in groupby(waves, key=lambda wave: wave.level):
        for wave in of_level:
            order = _order(wave, homes(wave.steps[:, 1:]), registers) if len(wave.steps) > 1 else [0]
            steps = wave.steps[order]
            in_row = steps.max(axis=0) < row_size * style.is_one_run
            for column in steps.T[1:][~in_row[1:]]:
                registers.place(column[made[column] < 0])
            read = homes(steps[:, 1:])
            if wave.targets is not None:
                registers.place(wave.targets[order])
                written = registers.of[wave.targets[order]]
            else:
                written = spare[len(steps)].pop() if spare[len(steps)] else registers.take(len(steps))
                in_use[max(level, last_read[steps[:, 0]].max())].append(written)
            made[steps[:, 0]] = written
            calls += _calls(wave.shape, np.where(in_row, steps, np.column_stack([written, read])), in_row, style)
        for block in in_use.pop(level, ()):
            spare[len(block)].append(block)
    return calls


def _order(wave: Wave, read: np.ndarray, registers: Registers) -> np.ndarray:
    """Steps go by the registers that they overwrite, or else by the column that has the most different ones."""
    if wave.targets is not None and (written := registers.of[wave.targets]).min() >= 0:
        return written.argsort()
    in_order = np.sort(read, axis=0)
    variety = np.where(in_order[0] >= 0, (in_order[1:] != in_order[:-1]).sum(axis=0), -1)
    return read[:, variety.argmax()].argsort(kind="stable") if variety.max() > 0 else np.arange(len(read))


def _calls(shape: Shape, table: np.ndarray, in_row: np.ndarray, style: Style) -> list[Call]:
    """As many steps as can go in packs, the largest first, and then the others one by one."""
    operations, calls, scale = _operations(shape), [], np.where(in_row, 1, style.lanes)
    gains_from_packs = style.lanes == 1 or shape[0] not in LONG  # which would only be more code
    for pack in (pack for pack in style.packs if pack <= len(table) and gains_from_packs):
        gaps = np.diff(table, axis=0)
        is_next, is_same = (((gaps == gap).mean(axis=0) > 0.5) & ~in_row for gap in (1, 0))
        is_next[0], is_same[0] = True, False  # what a pack writes has to lie side by side
        follows = (gaps[:, is_next] == 1).all(axis=1) & (gaps[:, is_same] == 0).all(axis=1)
        starts = np.flatnonzero(np.append(True, ~follows))
        lengths = np.diff(starts, append=len(table))
        in_pack = np.arange(len(table)) < np.repeat(starts + lengths - lengths % pack, lengths)
        if in_pack.any():
            columns = tuple(np.select([is_next, is_same, in_row], [NEXT, SAME, IN_ROW], SCATTERED).tolist())
            packed = (table[in_pack] * scale).reshape(-1, pack, len(columns))
            listed = [packed[:, : 1 if how in (NEXT, SAME) else pack, place] for place, how in enumerate(columns)]
            calls.append(Call(Piece(operations, columns, pack), np.hstack(listed)))
            table = table[~in_pack]
    if len(table):
        calls.append(Call(Piece(operations, tuple(IN_ROW if each else NEXT for each in in_row)), table * scale))
    return calls


@functools.lru_cache(maxsize=1024)
def _operations(shape: Shape) -> tuple[Operation, ...]:
    """Those of a piece that reads places 1, 2 and so on, and writes place 0."""
    operations: list[Operation] = []
    places = count(1)

    def value(part: Shape) -> int:
        if not part:
            operations.append(("load", next(places)))
        elif part[0] == "copy":
            return value(part[1])
        else:
            operations.append((part[0], *[value(inner) for inner in part[1:]]))
        return len(operations) - 1

    result = value(shape)
    return (*operations, ("store", 0, result))
