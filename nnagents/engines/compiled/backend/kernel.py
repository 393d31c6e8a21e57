"""A program's machine code, and calling it."""

import ctypes
import struct
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ....core.chance import RandomRows
from ....core.operations import LONG
from ..passes.program import CACHE_LINE, Call, Piece, Program
from .driver import Arguments, Driver
from .machine import Processor, code_for
from .pieces import function_of

_WORK_A_CALL = 200_000_000  # plain operations: at most a fifth of a second, after which Python can notice a Ctrl-C
_FUNCTION = ctypes.CFUNCTYPE(None, ctypes.c_char_p)
_JOB, _PART = map(Arguments._fields.index, ("memory", "first_run"))
_OF_PROGRAM, _OF_JOB, _OF_PART = (
    struct.Struct(f"{n}q").pack for n in (_JOB, _PART - _JOB, len(Arguments._fields) - _PART)
)
_as_array, _FLOAT, _WHOLE = np.ascontiguousarray, np.dtype(float), np.dtype(np.int64)


class Outcome(NamedTuple):
    """For each run."""

    results: np.ndarray
    raised: np.ndarray | None  # whether Python would have. None if it would for no run


class Kernel:
    """Takes runs through a program in blocks of so many lanes."""

    def __init__(self, program: Program, lanes: int, processor: Processor) -> None:
        self.lanes, self.results = lanes, program.results
        pieces = dict.fromkeys(call.piece for call in (*program.calls, *program.last_calls))
        writers: dict[Any, Any] = {(piece, lanes): partial(function_of, piece, lanes) for piece in pieces}
        driver = code_for(processor, {lanes: lambda name: Driver(lanes, name).function})[lanes]
        self._code = code_for(processor, writers)
        self._owner, self._driver = driver.owner, _FUNCTION(driver.address)
        self._tables: list[np.ndarray] = []
        calls = self._listed(program.calls)
        last_calls = calls if program.last_calls is program.calls else self._listed(program.last_calls)
        pairs = [np.ascontiguousarray(each, np.int64) for each in (program.loads, program.stores)]
        self._arrays = [calls, last_calls, *pairs, program.constants]
        self._program = _OF_PROGRAM(
            *(number for each in self._arrays for number in (id(each), len(each))), program.results
        )
        self._memory = program.registers * lanes + CACHE_LINE // 8
        work = sum(_cost(call.piece) * len(call.table) for call in program.calls)
        self._examples_a_call = 1 + _WORK_A_CALL // ((work + 10) * lanes)

    def run(
        self,
        state: np.ndarray,
        table: np.ndarray,
        rows: np.ndarray | RandomRows,
        totals: Any,
        restarts: np.ndarray | None = None,
        keeps_state: bool = False,
    ) -> Outcome:
        """Each run starts from its row of `state`, and is shown its `rows` of the table. One list of them serves all.

        The results are summed, the first onto `totals`, or without those given for each example. An example that is
        marked in `restarts` finds the run as it started. With `keeps_state`, `state` is changed in place.
        """
        (lists, count), most = rows.shape, self._examples_a_call
        runs, row_size = state.shape if len(state) > 1 else (lists, 0)
        assert state.flags.carray and state.dtype == _FLOAT
        table = _as_array(table, _FLOAT)
        results = np.zeros((runs, count if totals is None else 1, self.results))
        if totals is not None and (type(totals) is not float or totals):
            results[:, 0, 0] = totals
        raised, memory = np.zeros(runs, bool), np.empty(self._memory)
        source: tuple[int, ...]
        if type(rows) is RandomRows:
            keys, positions = _as_array(rows.keys, _FLOAT), _as_array(rows.start, _WHOLE)
            source = 0, 0, id(keys), id(positions), len(positions) > 1, rows.size
        else:
            rows = _as_array(rows, _WHOLE)
            source = id(rows), count * (len(rows) > 1), 0, 0, 0, 0
        restarts = None if restarts is None else _as_array(restarts, bool)
        # In the order of `Arguments`, whose keywords would take too long.
        of_runs = id(memory), id(state), keeps_state, runs, row_size, id(results), totals is None, id(raised)
        of_examples = id(table), table.shape[1], count, *source, 0 if restarts is None else id(restarts)
        arguments = self._program + _OF_JOB(*of_runs, *of_examples)
        if runs * count <= most:
            self._driver(arguments + _OF_PART(0, runs, 0, count))
        else:
            stride = self.lanes * max(1, most // count)
            for run, example in product(range(0, runs, stride), range(0, count, most)):
                self._driver(arguments + _OF_PART(run, min(run + stride, runs), example, min(example + most, count)))
        if 1 not in raised.tobytes():
            return Outcome(results, None)
        results[raised] = np.nan
        return Outcome(results, raised)

    def _listed(self, calls: list[Call]) -> np.ndarray:
        tables = np.concatenate([call.table.ravel() for call in calls]).astype(np.int32)
        self._tables.append(tables)
        starts = tables.ctypes.data + tables.itemsize * np.cumsum([0, *(call.table.size for call in calls)])
        listed = zip(calls, starts.tolist(), strict=False)
        return np.array(
            [(self._code[c.piece, self.lanes].address, start, len(c.table)) for c, start in listed], np.int64
        )


def _cost(piece: Piece) -> int:
    return piece.pack * sum(60 if operation[0] in LONG else 1 for operation in piece.operations)


class RowKernel(Kernel):
    """For examples that leave one run as it is, and so can go side by side."""

    def run(
        self,
        state: np.ndarray,
        table: np.ndarray,
        rows: np.ndarray | RandomRows,
        totals: Any,
        restarts: np.ndarray | None = None,
        keeps_state: bool = False,
    ) -> Outcome:
        """As `Kernel.run`."""
        count = rows.shape[1]
        dealt = np.resize(rows, (self.lanes, -(-count // self.lanes)))
        results, raised = super().run(state, table, dealt, None)
        results = results.reshape(1, -1, self.results)[:, :count]
        if raised is not None:
            results, raised = np.full_like(results, np.nan), np.ones(1, bool)
        with np.errstate(all="ignore"):
            return Outcome(results if totals is None else results.cumsum(axis=1)[:, -1:], raised)
