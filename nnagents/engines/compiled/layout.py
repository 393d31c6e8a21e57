"""A run as one row of numbers: the parameters that are data, then the agents' numeric state."""

from array import array
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, compress, count, repeat
from operator import setitem
from typing import Any

import numpy as np

from ...core.agents import Link
from ...core.base_agent import Agent
from ...core.network import Network, Snapshot
from ...core.state import declaration
from ...core.switches import SWITCHES
from ..interface import NotCompilable, is_data

NUMBERS = (float, int, np.integer, np.bool_)  # not float32, whose arithmetic is another
_FIXED, _SHARED, _SLOT = range(3)


class Layout:
    """Where each number has its place in the row. All else about the agents is fixed, and part of a recording."""

    def __init__(self, network: Network, now: Snapshot) -> None:
        self.network = network
        self.parameters = [name for name, value in network.parameters.items() if is_data(value)]
        self.slots: list[tuple[Agent, str]] = []
        self.shared: list[tuple[Agent, str]] = []  # where an agent holds the model's value of such a parameter
        self._roll, values = now.agents.roll, now.agents.values()
        roles, rest = bytearray(), iter(values)
        for agent, names in self._roll.names():
            roles.extend(self._sorted_out(agent, zip(names, rest, strict=False)))
        is_slot, is_fixed = (np.equal(roles, role).tobytes() for role in (_SLOT, _FIXED))
        self._is_slot, self._is_other = is_slot, np.not_equal(roles, _SLOT).tobytes()
        self._structure = (self.parameters, self.slots, self.shared, list(compress(values, is_fixed)))

        start = len(self.parameters)
        places = enumerate(self.slots, start)
        self.weights = np.array([i for i, (agent, name) in places if name == "weight" and isinstance(agent, Link)], int)
        self._is_flag = np.array([False] * start + [type(value) is bool for value in compress(values, is_slot)])
        # For each place in the row: the agent, the name, and the place among the snapshot's values.
        self._homes = np.empty((3, start + len(self.slots)), object)
        self._homes[:2, start:] = np.fromiter(chain.from_iterable(self.slots), object).reshape(-1, 2).T
        self._homes[2, start:] = list(compress(count(), is_slot))
        self._frame = _frame(now)
        self._last = values, self._row_of(now, values)  # what the agents held when last read or written

    def _sorted_out(self, agent: Agent, held: Iterable[tuple[str, Any]]) -> Iterator[int]:
        """The role of each of an agent's values."""
        wiring, given = declaration(type(agent)).wiring, self.network.parameters_of(agent)
        for name, value in held:
            if name in wiring or name in SWITCHES:
                yield _FIXED
            elif name in given:
                is_shared = name in self.parameters and value == self.network.parameters[name]
                if is_shared:
                    self.shared.append((agent, name))
                yield _SHARED if is_shared else _FIXED
            elif isinstance(value, NUMBERS):
                self.slots.append((agent, name))
                yield _SLOT
            elif value is None or isinstance(value, str):
                yield _FIXED
            else:
                kind = type(value).__name__
                raise NotCompilable(f"{agent.name}.{name} is a {kind}. To compile, keep an agent's state in numbers.")

    def others(self) -> list[Any]:
        """What the agents hold at this moment outside the row."""
        return list(compress(self._roll.values(), self._is_other))

    def owner_of_other(self, place: int) -> tuple[Agent, str]:
        """The agent and the name of one of those."""
        owners = ((agent, name) for agent, names in self._roll.names() for name in names)
        return list(compress(owners, self._is_other))[place]

    def is_like(self, other: "Layout") -> bool:
        """Whether one recording serves both."""
        return are_equal(self._structure, other._structure)

    def read(self, now: Snapshot) -> np.ndarray | None:
        """The row, unless something else has changed since this layout was made."""
        values, (last_values, row) = now.agents.values(), self._last
        if not are_equal(_frame(now), self._frame):
            return None
        if not are_equal(values, last_values):
            if not are_equal(*(list(compress(each, self._is_other)) for each in (values, last_values))):
                return None
            try:
                row = self._row_of(now, values)
            except TypeError:  # a number has become something else
                return None
            self._last = values, row
        return row

    def read_slots(self) -> np.ndarray:
        """The agents' part of the row, as it is at this moment."""
        return np.array([getattr(agent, name) for agent, name in self.slots], float)

    def write(self, row: np.ndarray) -> None:
        """Hand the agents their part of a row, in place of the one that was last read."""
        values, old = self._last
        changed = (row.view(np.int64) != old.view(np.int64)).nonzero()[1]
        self._write(changed, row[0].take(changed), values)
        self._last = values, row

    def write_all(self, row: np.ndarray) -> None:
        """Make the agents those of any run with this layout."""
        parameters = dict(zip(self.parameters, row.tolist(), strict=False))
        for agent, name in self.shared:
            setattr(agent, name, parameters[name])
        self._write(np.arange(len(parameters), len(row)), row[len(parameters) :], {})

    def _write(self, places: np.ndarray, numbers: np.ndarray, record: Any) -> None:
        values, (agents, names, in_record) = numbers.tolist(), self._homes.take(places, axis=1).tolist()
        for flag in self._is_flag.take(places).nonzero()[0].tolist():
            if values[flag] in (0, 1):
                values[flag] = bool(values[flag])
        # These loops run in C, which matters for a large network.
        deque(map(setattr, agents, names, values), maxlen=0)
        deque(map(setitem, repeat(record), in_record, values), maxlen=0)

    def _row_of(self, now: Snapshot, values: list[Any]) -> np.ndarray:
        numbers = [*map(now.parameters.__getitem__, self.parameters), *compress(values, self._is_slot)]
        return np.frombuffer(array("d", numbers))[None]


def _frame(now: Snapshot) -> Any:
    """What gives a snapshot's values their meaning."""
    return now.agents.roll, now.parameters, list(chain.from_iterable(filter(None, now.agents.attributes)))


def are_equal(first: Any, second: Any) -> bool:
    """As ==, for containers that may hold arrays."""
    try:
        return first == second
    except ValueError:  # an array, which is neither equal nor not
        return False
