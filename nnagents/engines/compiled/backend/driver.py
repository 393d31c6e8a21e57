"""A function that takes runs through their examples, and calls a program's pieces for each. All programs share it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from ....core.chance import UNIT, random_row, splitmix
from ..passes.program import CACHE_LINE, FIRST_RESULT, RAISED
from .floats import Bits, Floats
from .text import Array, Function, Whole

# An array is handed over as Python's `id` of it, which takes a twentieth of the time that `.ctypes.data` does. NumPy's
# binary interface fixes that the address of its items follows the head that all objects have.
_DATA_OFFSET = object.__basicsize__


class Arguments(NamedTuple):
    """Whole numbers. An array that does not apply is 0."""

    # The program: arrays, each with its count of rows.
    calls: Any  # rows of a piece's address, its table's address and the count of that table's rows
    call_count: Any
    last_calls: Any
    last_call_count: Any
    loads: Any
    load_count: Any
    stores: Any
    store_count: Any
    constants: Any
    constant_count: Any
    result_count: Any
    # The runs.
    memory: Any  # for the registers, with a cache line to spare
    state: Any  # a row for each run
    keeps_state: Any
    runs: Any
    row_size: Any  # 0 if one row serves all
    results: Any  # for each run, their sums or else those of each example. NaN for a run that has `raised`
    gives_each: Any
    raised: Any
    # The examples.
    table: Any
    columns: Any
    examples: Any
    rows: Any  # of the table: a list for each run, or one for all. Without them, they are drawn
    rows_stride: Any  # from one run's list to the next
    keys: Any  # of each run's random stream
    positions: Any  # in those streams
    positions_stride: Any
    table_size: Any
    restarts: Any  # marks the examples that find a run as it started
    # How much of that this call does. The registers carry a block of runs from one call to the next.
    first_run: Any
    end_run: Any
    first_example: Any
    end_example: Any


class Driver:
    """Writes the function, which takes the address of its `Arguments`. Runs go in blocks of so many lanes."""

    def __init__(self, lanes: int, name: str) -> None:
        self.function = function = Function(name, "ptr %arguments")
        self.lanes, listed = lanes, Array(function, "%arguments", "i64")
        self.given = given = Arguments(*(listed[place] for place in range(len(Arguments._fields))))
        self.offsets = Array(function, function.value(f"alloca <{lanes} x i64>, align 16"), "i64")  # in the table
        self.streams = Array(function, function.value(f"alloca <{2 * lanes} x i64>, align 16"), "i64")
        self.registers = Array.at((_data(given.memory) + CACHE_LINE - 1) & -CACHE_LINE, "double")
        self.first_sum = given.result_count + FIRST_RESULT
        self.first_column = self.first_sum + given.result_count
        with function.loop(given.first_run, given.end_run, lanes) as self.first_of_block:
            with function.when(given.first_example.compare("eq", 0)):
                self._begin_block()
            with function.when(given.keys):
                self._find_streams()
            with function.loop(given.first_example, given.end_example) as example:
                with function.when(given.restarts), function.when(_array(given.restarts, "i8")[example]):
                    self._load(given.stores, given.store_count)
                self._fetch(example)
                self._call_pieces(is_last=(example + 1).compare("eq", given.examples))
                self._keep_results(example)
            with function.when(given.end_example.compare("eq", given.examples)):
                self._end_block()

    @contextmanager
    def _each_lane(self) -> Iterator[tuple[Whole, Whole]]:
        """With its run. Spare lanes repeat the last."""
        with self.function.loop(0, self.lanes) as lane:
            yield lane, (self.first_of_block + lane).at_most(self.given.runs - 1)

    def _begin_block(self) -> None:
        function, given, registers, lanes = self.function, self.given, self.registers, self.lanes
        registers.store(RAISED, "zeroinitializer", lanes)
        constants = _array(given.constants)
        with function.loop(0, given.constant_count * 2, 2) as pair:
            register = Whole(function, function.value(f"fptosi double {constants.load(pair + 1)} to i64"))
            registers.store(register * lanes, function.spread("double", constants.load(pair), lanes), lanes)
        self._load(given.loads, given.load_count)
        results = _array(given.results)
        with self._each_lane() as (lane, run), function.loop(0, given.result_count) as result:
            registers.store((self.first_sum + result) * lanes + lane, results.load(run * given.result_count + result))

    def _load(self, pairs: Whole, count: Whole) -> None:
        places, before = _array(pairs, "i64"), _array(self.given.state)
        with self._each_lane() as (lane, run), self.function.loop(0, count * 2, 2) as pair:
            value = before.load(run * self.given.row_size + places[pair])
            self.registers.store(places[pair + 1] * self.lanes + lane, value)

    def _find_streams(self) -> None:
        function, given = self.function, self.given
        with self._each_lane() as (lane, run):
            key: Any = Floats(function, _array(given.keys).load(run, 1), 1)
            self.streams.store(lane, (key * UNIT).cut(), 1)
            self.streams.store(lane + self.lanes, _array(given.positions, "i64")[run * given.positions_stride])

    def _fetch(self, example: Whole) -> None:
        function, given, lanes = self.function, self.given, self.lanes
        table, is_shared = _array(given.table), (given.rows_stride + given.keys).compare("eq", 0)
        with function.when(is_shared):
            start = _array(given.rows, "i64")[example] * given.columns
            with function.loop(0, given.columns) as column:
                values = function.spread("double", table.load(start + column), lanes)
                self.registers.store((self.first_column + column) * lanes, values, lanes)
        with function.when(given.rows_stride), self._each_lane() as (lane, run):
            self.offsets.store(lane, _array(given.rows, "i64")[run * given.rows_stride + example] * given.columns)
        with function.when(given.keys):
            keys, positions = (Bits(function, self.streams.load(place, lanes), lanes) for place in (0, lanes))
            size = Bits(function, function.spread("i64", given.table_size.name, lanes), lanes).as_floats("sitofp")
            rows = random_row(splitmix(keys, positions + example), size).cut()
            self.offsets.store(0, rows * given.columns, lanes)
        with function.when(given.rows_stride + given.keys), function.loop(0, given.columns) as column:
            values = function.vector("double", [table.load(self.offsets[lane] + column) for lane in range(lanes)])
            self.registers.store((self.first_column + column) * lanes, values, lanes)

    def _call_pieces(self, is_last: str) -> None:
        function, given = self.function, self.given
        state = _array(given.state)
        calls = _array(given.last_calls.where(is_last, given.calls), "i64")
        with function.loop(0, given.last_call_count.where(is_last, given.call_count) * 3, 3) as call:
            code, table = (Array.at(calls[call + place], "i8").pointer for place in (0, 1))
            arguments = f"ptr {self.registers.pointer}, ptr {table}, i64 {calls[call + 2]}, ptr {state.pointer}"
            function.lines.append(f"call void {code}({arguments})")

    def _keep_results(self, example: Whole) -> None:
        function, given, registers, lanes = self.function, self.given, self.registers, self.lanes
        with function.loop(0, given.result_count) as result:
            places = [(result + first) * lanes for first in (self.first_sum, FIRST_RESULT)]
            total, value = (Floats(function, registers.load(place, lanes), lanes) for place in places)
            registers.store(places[0], total.apply("add", total, value), lanes)
        with function.when(given.gives_each), self._each_lane() as (lane, run):
            self._give(FIRST_RESULT, lane, run * given.examples + example)

    def _give(self, first_register: Whole | int, lane: Whole, row: Whole) -> None:
        given = self.given
        with self.function.loop(0, given.result_count) as result:
            value = self.registers.load((result + first_register) * self.lanes + lane)
            _array(given.results).store(row * given.result_count + result, value)

    def _end_block(self) -> None:
        function, given, registers = self.function, self.given, self.registers
        with self._each_lane() as (lane, run):
            has_raised = function.value(f"fcmp une double {registers.load(lane + RAISED)}, 0.0")
            _array(given.raised, "i8").store(run, function.value(f"zext i1 {has_raised} to i8"))
            with function.when(given.gives_each.compare("eq", 0)):
                self._give(self.first_sum, lane, run)
            with function.when(given.keeps_state):
                places, after = _array(given.stores, "i64"), _array(given.state)
                with function.loop(0, given.store_count * 2, 2) as pair:
                    value = registers.load(places[pair + 1] * self.lanes + lane)
                    after.store(run * given.row_size + places[pair], value)


def _data(array: Whole) -> Whole:
    return Array.at(array + _DATA_OFFSET, "i64")[0]


def _array(array: Whole, kind: str = "double") -> Array:
    return Array.at(_data(array), kind)
