"""Runs the agents' own methods on stand-in numbers, which write down the arithmetic."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NoReturn

import numpy as np

from ...core.agents import Agent
from ...core.arithmetic import StandIn
from ...core.network import Network
from ..agents import NotCompilable, Work, is_data
from .purity import Impure, explaining, watching

SWITCHES = ("frozen", "lesioned")  # methods branch on these, so a recording holds for one setting of them

_NUMBERS = (float, int, np.integer, np.bool_)  # not float32, whose arithmetic is another
Operation = tuple[Any, ...]  # its name, then the numbers of the earlier operations that it takes


class Layout:
    """A run's row of numbers: the parameters that are data, then the agents' numeric state."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.parameters = [name for name, value in network.parameters.items() if is_data(value)]
        self.slots: list[tuple[Agent, str]] = []
        self.shared: list[tuple[Agent, str]] = []  # where an agent holds the model's value of such a parameter
        self.fixed: list[tuple[Agent, str, Any]] = []
        for agent in network.agents:
            given = network.parameters_of(agent)
            for name, value in agent.state.items():
                if name in given and name in self.parameters and value == network.parameters[name]:
                    self.shared.append((agent, name))
                elif name in SWITCHES or name in given or value is None or isinstance(value, str):
                    self.fixed.append((agent, name, value))
                elif isinstance(value, _NUMBERS):
                    self.slots.append((agent, name))
                else:
                    raise NotCompilable(
                        f"{agent.name}.{name} is a {type(value).__name__}. To compile, keep an agent's state in "
                        "numbers."
                    )
        self.structure = (self.parameters, self.slots, self.shared, self.fixed)
        self._owners, self._names = zip(*self.slots, strict=True)
        self._pairs = np.array(self.slots, dtype=object).T

    def read(self) -> np.ndarray:
        parameters = map(self.network.parameters.__getitem__, self.parameters)
        return np.fromiter(chain(parameters, map(getattr, self._owners, self._names)), float)[None]

    def write(self, row: np.ndarray, old: np.ndarray) -> None:
        """One call into C, so it is quick and Ctrl-C cannot leave it half done."""
        changed = np.flatnonzero(row.view(np.int64) != old.view(np.int64))
        deque(
            map(setattr, *self._pairs[:, changed - len(self.parameters)].tolist(), row[0, changed].tolist()), maxlen=0
        )


@dataclass
class Recording:
    """The first operations stand for the row of numbers and then the example's, in order."""

    row_size: int
    example_size: int
    operations: list[Operation] = field(default_factory=list)
    written: dict[int, int] = field(default_factory=dict)  # place in the row: the operation whose value ends up there
    results: list[int] = field(default_factory=list)
    _known: dict[Operation, int] = field(default_factory=dict, compare=False)

    def note(self, operation: Operation) -> int:
        number = self._known.setdefault(operation, len(self.operations))  # the same sum is done only once
        if number == len(self.operations):
            self.operations.append(operation)
        return number

    def number_of(self, value: Any) -> int:
        if isinstance(value, Symbol):
            if value.recording is not self:
                raise Impure("keeps a number outside its state")
            return value.number
        if not isinstance(value, _NUMBERS):
            raise Impure(f"uses a {type(value).__name__} where a plain number should be")
        return self.note(("constant", float(value).hex()))


class Symbol(StandIn):
    __slots__ = ("is_parameter", "number", "recording")
    __array_ufunc__ = None

    def __init__(self, recording: Recording, number: int, is_parameter: bool = False) -> None:
        self.recording, self.number, self.is_parameter = recording, number, is_parameter

    def apply(self, operation: str, *operands: Any) -> "Symbol":
        recording = self.recording
        return Symbol(recording, recording.note((operation, *map(recording.number_of, operands))))

    def __bool__(self) -> bool:
        if self.is_parameter:
            return True
        raise Impure("branches on a value (if, and, or, min, max)", "use nnagents.where, minimum or maximum")

    def __float__(self) -> NoReturn:
        raise Impure(
            "needs a value as a plain number (math, NumPy, int, range, a dict's key)",
            "use exp, log, sqrt, tanh, sin or cos from nnagents",
        )

    __hash__ = __int__ = __index__ = __round__ = __trunc__ = __float__  # type: ignore[assignment]


def record(layout: Layout, work: Work, example_size: int) -> Recording:
    network = layout.network
    with explaining(network), watching(network) as trusted:
        recording = _record(layout, work, example_size)
        if not trusted and _record(layout, work, example_size) != recording:
            raise Impure(
                "does something different the second time, so it has a counter or randomness of its own",
                "keep counters in its state, and draw with self.uniform() or self.normal()",
            )
    return recording


def _record(layout: Layout, work: Work, example_size: int) -> Recording:
    network, first_slot = layout.network, len(layout.parameters)
    row_size = first_slot + len(layout.slots)
    recording = Recording(row_size, example_size, [("given",)] * (row_size + example_size))
    parameters = {name: Symbol(recording, i, is_parameter=True) for i, name in enumerate(layout.parameters)}
    with network.looking():
        for agent, name in layout.shared:
            setattr(agent, name, parameters[name])
        for place, (agent, name) in enumerate(layout.slots, first_slot):
            setattr(agent, name, Symbol(recording, place))
        before = [agent.state for agent in network.agents]
        example: list[Any] = [Symbol(recording, row_size + i) for i in range(example_size)]
        results = work(example)
        recording.results = [recording.number_of(result) for result in results]
        for place, (agent, name) in enumerate(layout.slots, first_slot):
            if (number := recording.number_of(getattr(agent, name))) != place:
                recording.written[place] = number
        _require_only_slots_changed(layout, before)
    return recording


def _require_only_slots_changed(layout: Layout, before: Sequence[dict[str, Any]]) -> None:
    for agent, old in zip(layout.network.agents, before, strict=True):
        for name, value in agent.state.items():
            if name not in old:
                raise Impure(
                    f"makes a new attribute {name!r} as it goes",
                    f"give it a starting value in the class body: {name} = 0.0",
                )
            was = old[name]
            if value is not was and (type(was) is not Symbol or was.is_parameter):
                raise Impure(
                    f"changes {name!r}, which is a parameter, a switch or text",
                    "change only numbers of the agent's own",
                )
