"""Runs the agents' own methods on stand-in numbers, which write down the arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, count, repeat
from operator import is_not
from typing import Any, NoReturn

from ...core.arithmetic import StandIn
from ...core.bulk import in_bulk
from ...core.state import declaration
from ...core.surroundings import own_code
from ..interface import Work
from .layout import NUMBERS, Layout
from .purity import Impure, explaining, watched

Operation = tuple[Any, ...]  # its name, then the numbers of the earlier operations that it takes


@dataclass(frozen=True)
class Recording:
    """Plain data that knows no agent. The first operations stand for the row of numbers and then the example's."""

    row_size: int
    example_size: int
    operations: tuple[Operation, ...]
    written_places: tuple[int, ...]  # in the row
    written: tuple[int, ...]  # for each, the operation whose value ends up there
    results: tuple[int, ...]


GIVEN = ("given",)  # the operation of a number that comes from outside


class Recorder:
    """Numbers the operations as they happen."""

    def __init__(self, given: int) -> None:
        self.operations: list[Operation] = [GIVEN] * given
        self.is_open = True
        self._known: dict[Operation, int] = {}
        self.one = self.number_of(1.0)

    def close(self) -> None:
        """Stand-ins may outlive the recording, and would keep all this in memory."""
        self.is_open, self.operations, self._known = False, [], {}

    def note(self, operation: Operation) -> int:
        """The operation's number. The same sum is done only once."""
        number = self._known.setdefault(operation, len(self.operations))
        if number == len(self.operations):
            self.operations.append(operation)
        return number

    def number_of(self, value: Any) -> int:
        """Of the operation that gives a stand-in or a constant."""
        if isinstance(value, Symbol):
            if value.recorder is not self:
                raise Impure("keeps a number outside its state")
            if value.is_negative:
                raise Impure("uses ~ outside a condition, where Python makes it -1 or -2", "write where(~a, 1.0, 0.0)")
            return value.number
        if not isinstance(value, NUMBERS):
            raise Impure(f"uses a {type(value).__name__} where a plain number should be")
        return self.note(("constant", float(value).hex()))


class Symbol(StandIn):
    """A number that is not known yet."""

    __slots__ = ("is_negative", "is_parameter", "number", "recorder")
    __array_ufunc__ = None

    def __init__(self, recorder: Recorder, number: int, is_parameter: bool = False, is_negative: bool = False) -> None:
        self.recorder, self.number, self.is_parameter = recorder, number, is_parameter
        self.is_negative = is_negative  # a truth that ~ has made -1 or -2 on the agents, and 1 or 0 here

    def apply(self, operation: str, *operands: Any) -> "Symbol":
        """Write down an operation."""
        if operation in ("and", "or", "not"):
            return self._logic(operation, operands)
        if operation == "where":
            operands = (_plain_truth(operands[0]), *operands[1:])
        recorder = self.recorder
        numbers = tuple(map(recorder.number_of, operands))
        if operation == "mul" and recorder.one in numbers:  # as on every link from the bias
            return Symbol(recorder, numbers[numbers[0] == recorder.one])
        return Symbol(recorder, recorder.note((operation, *numbers)))

    def _logic(self, operation: str, operands: Sequence[Any]) -> "Symbol":
        negative = [each.is_negative if isinstance(each, Symbol) else each < 0 for each in operands]
        first, second = _plain_truth(operands[0]), _plain_truth(operands[-1])
        if operation == "not":
            result, is_negative = self.apply("eq", first, 0.0), not negative[0]
        elif operation == "and":
            result, is_negative = self.apply("where", first, second, 0.0), all(negative)
        else:
            result, is_negative = self.apply("where", first, 1.0, second), any(negative)
        return Symbol(self.recorder, result.number, is_negative=is_negative)

    @property  # type: ignore[misc]
    def __class__(self) -> type:  # type: ignore[override]
        """`isinstance` asks for this when its first answer is no."""
        if self.recorder.is_open and not self.is_parameter:
            raise Impure("asks for a value's type (isinstance, np.isscalar)", "take it for a number")
        return float

    def __bool__(self) -> bool:
        if self.is_parameter:
            return True
        raise Impure(
            "branches on a value (if, and, or, not, min, max)",
            "use nnagents.where, minimum or maximum, and join comparisons with &, | and ~",
        )

    def __float__(self) -> NoReturn:
        raise Impure(
            "needs a value as a plain number (math, NumPy, int, range, a dict's key)",
            "use exp, log, sqrt, tanh, sin or cos from nnagents",
        )

    __hash__ = __int__ = __index__ = __round__ = __trunc__ = __float__  # type: ignore[assignment]


def _plain_truth(value: Any) -> Any:
    if isinstance(value, Symbol):
        return Symbol(value.recorder, value.number) if value.is_negative else value
    return value & 1 if type(value) is int else value


@in_bulk
def record(layout: Layout, work: Work, example_size: int) -> Recording:
    """What the agents do with one example. Users' code is watched while it runs, and has to do the same twice."""

    def twice() -> Recording:
        recording = _record(layout, work, example_size)
        if _record(layout, work, example_size) != recording:
            raise Impure(
                "does something different the second time, so it has a counter or randomness of its own",
                "keep counters in its state, and draw with self.uniform() or self.normal()",
            )
        return recording

    with explaining(layout.network):
        return watched(layout.network, twice) if own_code(layout.network) else _record(layout, work, example_size)


def _record(layout: Layout, work: Work, example_size: int) -> Recording:
    network, first_slot = layout.network, len(layout.parameters)
    row_size = first_slot + len(layout.slot_names)
    recorder = Recorder(row_size + example_size)
    parameters = {name: Symbol(recorder, i, is_parameter=True) for i, name in enumerate(layout.parameters)}

    def run() -> Recording:
        layout.write_shared(parameters)
        given = list(map(Symbol, repeat(recorder), range(first_slot, row_size)))
        layout.write_slots(given)
        names, others = [tuple(vars(agent)) for agent in network.agents], layout.others()
        example: list[Any] = [Symbol(recorder, row_size + i) for i in range(example_size)]
        results = tuple(map(recorder.number_of, work(network, example)))
        after = layout.read_slots()
        places = tuple(compress(count(first_slot), map(is_not, given, after)))
        written = tuple(recorder.number_of(after[place - first_slot]) for place in places)
        _require_only_the_row_changed(layout, names, others)
        return Recording(row_size, example_size, tuple(recorder.operations), places, written, results)

    try:
        return network.look(run)
    finally:
        recorder.close()


def _require_only_the_row_changed(layout: Layout, names: list[tuple[str, ...]], others: list[Any]) -> None:
    for agent, known in zip(layout.network.agents, names, strict=True):
        if len(vars(agent)) != len(known):
            name = min(vars(agent).keys() ^ known)
            remedy = f"give it a starting value in the class body: {name} = 0.0"
            raise Impure(f"makes a new attribute {name!r} as it goes", remedy)
    for place in compress(count(), map(is_not, others, layout.others())):
        agent, name = layout.owner_of_other(place)
        if name in declaration(type(agent)).wiring:
            raise Impure("changes the wiring")
        remedy = "change only numbers of the agent's own"
        raise Impure(f"changes {name!r}, which is a parameter, a switch or text", remedy)
