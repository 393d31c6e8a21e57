"""Replays steps over many examples, for several runs side by side.

Each register holds one number for each run in a block, its "lanes". There is no fastmath and no fused multiply-add, and
the functions are the C library's, as Python's are, so every result is the agents' to the last bit.
"""

import math
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from ...core.chance import UNIT, splitmix

MULADD, SUBMUL, ADDDIV, NEGEXP = range(4)  # two operations in one step
MUL, ADD, SUB, NEG, COPY, WHERE, TRUEDIV, EXP, TANH, POW = range(4, 14)
LT, LE, EQ, NE, ABS, LOG, SQRT, COS, SIN, DRAW = range(14, 24)
CODES = {name.lower(): code for name, code in list(globals().items()) if name.isupper() and type(code) is int}

# Numba knows a tuple's length when it compiles, so these give one version of the kernel each.
ONE_LANE, MANY_LANES = (0,), (0,) * 32

_splitmix = numba.njit(splitmix)


def _on_all_lanes(build: Callable[..., Any]) -> Any:
    """One vector instruction. As a loop it would not be vectorised, because a result may overwrite its operand."""

    @intrinsic
    def step(_: Any, r: Any, lanes: Any, to: Any, a: Any, b: Any, c: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            start = context.make_array(r)(context, builder, arguments[0]).data
            vector = ir.VectorType(ir.DoubleType(), len(lanes)).as_pointer()
            result, *operands = (builder.bitcast(builder.gep(start, [offset]), vector) for offset in arguments[2:])
            builder.store(build(builder, *(builder.load(operand, align=8) for operand in operands)), result, align=8)

        return numba.void(r, lanes, to, a, b, c), generate

    return step


_muladd = _on_all_lanes(lambda do, a, b, c: do.fadd(do.fmul(a, b), c))
_submul = _on_all_lanes(lambda do, a, b, c: do.fmul(do.fsub(a, b), c))
_adddiv = _on_all_lanes(lambda do, a, b, c: do.fdiv(c, do.fadd(a, b)))
_mul = _on_all_lanes(lambda do, a, b, c: do.fmul(a, b))
_add = _on_all_lanes(lambda do, a, b, c: do.fadd(a, b))
_sub = _on_all_lanes(lambda do, a, b, c: do.fsub(a, b))
_div = _on_all_lanes(lambda do, a, b, c: do.fdiv(a, b))
_flag_zeros = _on_all_lanes(lambda do, a, b, c: do.select(do.fcmp_ordered("==", a, a.type(None)), a.type(1.0), b))
_flag_zero_sums = _on_all_lanes(lambda do, a, b, c: do.select(do.fcmp_ordered("==", a, do.fneg(b)), a.type(1.0), c))
_neg = _on_all_lanes(lambda do, a, b, c: do.fneg(a))
_copy = _on_all_lanes(lambda do, a, b, c: a)
_where = _on_all_lanes(lambda do, a, b, c: do.select(do.fcmp_unordered("!=", a, a.type(None)), b, c))


@numba.njit(inline="always", error_model="numpy")
def _rare(code: int, x: float, y: float) -> float:
    if code == LT:
        return 1.0 if x < y else 0.0
    if code == LE:
        return 1.0 if x <= y else 0.0
    if code == EQ:
        return 1.0 if x == y else 0.0
    if code == NE:
        return 1.0 if x != y else 0.0
    if code == ABS:
        return abs(x)
    if code == LOG:
        return math.log(x)
    if code == SQRT:
        return math.sqrt(x)
    if code == COS:
        return math.cos(x)
    if code == SIN:
        return math.sin(x)
    return _splitmix(np.uint64(x * UNIT), np.uint64(y))


# Counting references to the arrays would cost more than the steps do.
@numba.njit(error_model="numpy", _nrt=False)  # type: ignore[call-overload]
def _run(steps: np.ndarray, r: np.ndarray, lanes: tuple[int, ...]) -> None:
    width = np.uint64(len(lanes))
    raised = np.uint64(len(r)) - width  # the last register marks the lanes in which Python would have raised
    for i in range(len(steps)):
        code, to, a, b, c = (
            steps[i, 0],
            steps[i, 1] * width,
            steps[i, 2] * width,
            steps[i, 3] * width,
            steps[i, 4] * width,
        )
        if code == MULADD:
            _muladd(r, lanes, to, a, b, c)
        elif code == SUBMUL:
            _submul(r, lanes, to, a, b, c)
        elif code == ADDDIV:
            _flag_zero_sums(r, lanes, raised, a, b, raised)
            _adddiv(r, lanes, to, a, b, c)
        elif code == NEGEXP:
            for lane in range(width):
                r[to + lane] = math.exp(-r[a + lane])
        elif code == MUL:
            _mul(r, lanes, to, a, b, c)
        elif code == ADD:
            _add(r, lanes, to, a, b, c)
        elif code == SUB:
            _sub(r, lanes, to, a, b, c)
        elif code == NEG:
            _neg(r, lanes, to, a, b, c)
        elif code == COPY:
            _copy(r, lanes, to, a, b, c)
        elif code == WHERE:
            _where(r, lanes, to, a, b, c)
        elif code == TRUEDIV:
            _flag_zeros(r, lanes, raised, b, raised, raised)
            _div(r, lanes, to, a, b, c)
        elif code == EXP:
            for lane in range(width):
                r[to + lane] = math.exp(r[a + lane])
        elif code == TANH:
            for lane in range(width):
                r[to + lane] = math.tanh(r[a + lane])
        elif code == POW:
            for lane in range(width):
                x, y = r[a + lane], r[b + lane]
                r[to + lane] = x**y
                if math.isfinite(x) and math.isfinite(y) and math.isinf(r[to + lane]):
                    r[raised + lane] = 1.0
        else:
            for lane in range(width):
                r[to + lane] = _rare(code, r[a + lane], r[b + lane])


@numba.njit(cache=True, nogil=True, error_model="numpy")
def replay(
    steps: np.ndarray,
    last_steps: np.ndarray,
    constants: np.ndarray,
    results: np.ndarray,
    registers: int,
    lanes: tuple[int, ...],
    before: np.ndarray,
    after: np.ndarray,
    table: np.ndarray,
    rows: np.ndarray,
    starts: np.ndarray,
    totals: np.ndarray,
    raised: np.ndarray,
) -> None:
    """Each run starts from its row of `before`, is shown its `rows` of the table, and leaves its state in `after`.

    Results are added to `totals[run, 0]` or, if there is room, kept apart in `totals[run, example]`. They are NaN for a
    run in which Python would have `raised`. One row of `rows` serves all runs, and an empty `after` keeps nothing. An
    example that is marked in `starts` finds the run as it was `before`.
    """
    width, (runs, size), columns = len(lanes), before.shape, table.shape[1]
    memory = np.zeros((registers + 1) * width + 8)
    r = memory[-(memory.ctypes.data // 8) % 8 :][: (registers + 1) * width]  # aligned to a cache line
    grid = r.reshape(registers + 1, width)
    sums = np.empty((len(results), width))
    for i, constant in enumerate(constants):
        grid[size + columns + i] = constant
    for first in range(0, runs, width):
        used = min(width, runs - first)
        for lane in range(width):
            run = first + min(lane, used - 1)  # spare lanes repeat the last run
            grid[:size, lane], sums[:, lane], grid[-1, lane] = before[run], totals[run, 0], 0.0
        for example in range(rows.shape[1]):
            if len(starts) and starts[example]:
                for lane in range(used):
                    grid[:size, lane] = before[first + lane]
            for lane in range(width):
                row = np.uint64(rows[min(first + lane, len(rows) - 1), example])
                for column in range(columns):
                    grid[np.uint64(size + column), lane] = table[row, column]
            _run(steps if example + 1 < rows.shape[1] else last_steps, r, lanes)
            for i in range(len(results)):
                for lane in range(width):
                    sums[i, lane] += grid[results[i], lane]
            if totals.shape[1] > 1:
                for lane in range(used):
                    for i in range(len(results)):
                        totals[first + lane, example, i] = grid[results[i], lane]
        for lane in range(used):
            if totals.shape[1] == 1:
                totals[first + lane, 0] = sums[:, lane]
            if grid[-1, lane]:
                totals[first + lane], raised[first + lane] = np.nan, True
            if len(after):
                after[first + lane] = grid[:size, lane]


def draws(keys: np.ndarray, start: Any, count: int) -> np.ndarray:
    """As `chance.draws`, in one pass over memory."""
    return _draws(keys, np.asarray(start, np.int64).reshape(-1), count)


@numba.njit(cache=True, nogil=True)
def _draws(keys: np.ndarray, starts: np.ndarray, count: int) -> np.ndarray:
    drawn = np.empty((len(keys), count))
    for run, key in enumerate(keys):
        start = starts[min(run, len(starts) - 1)]
        for i in range(count):
            drawn[run, i] = _splitmix(np.uint64(key * UNIT), np.uint64(start + i))
    return drawn


def warm_up() -> None:
    """Load the kernel for one run, or compile it if it is not in the cache yet."""
    draws(np.zeros(1), 0, 1)
    steps, row, flags = np.zeros((0, 5), np.uint32), np.zeros((1, 1)), np.zeros(1, bool)
    code, examples = (steps, steps, row[0], steps[:, 0].copy(), 3), (row, np.zeros((1, 1), np.int32), flags)
    replay(*code, ONE_LANE, row, row, *examples, np.zeros((1, 1, 0)), flags)
