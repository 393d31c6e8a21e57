"""A run as one row of numbers: the parameters that are data, then the agents' numeric state."""

from array import array
from collections import deque
from itertools import chain, compress
from typing import Any

import numpy as np

from ...core.agents import Link
from ...core.base_agent import Agent
from ...core.network import Network, Snapshot
from ...core.state import declaration
from ..interface import NotCompilable, is_data

NUMBERS = (float, int, np.integer, np.bool_)  # not float32, whose arithmetic is another
SWITCHES = ("frozen", "lesioned")  # methods branch on these, so a recording holds for one setting of them


class Layout:
    """Where each number has its place in the row. All else about the agents is fixed, and part of a recording."""

    def __init__(self, network: Network, now: Snapshot) -> None:
        self.network = network
        self.parameters = [name for name, value in network.parameters.items() if is_data(value)]
        self.slots: list[tuple[Agent, str]] = []
        self.shared: list[tuple[Agent, str]] = []  # where an agent holds the model's value of such a parameter
        values, fixed, is_slot = now.agents.values(), [], []
        for (agent, name), value in zip(now.agents.owners(), values, strict=True):
            is_parameter, count = name in network.parameters_of(agent), len(self.slots)
            if is_parameter and name in self.parameters and value == network.parameters[name]:
                self.shared.append((agent, name))
            elif is_parameter or name in SWITCHES or name in declaration(type(agent)).wiring:
                fixed.append(value)
            elif isinstance(value, NUMBERS):
                self.slots.append((agent, name))
            elif isinstance(value, str | None):
                fixed.append(value)
            else:
                kind = type(value).__name__
                raise NotCompilable(f"{agent.name}.{name} is a {kind}. To compile, keep an agent's state in numbers.")
            is_slot.append(len(self.slots) > count)
        self._is_slot, self._is_other = bytes(is_slot), bytes(not each for each in is_slot)
        self._others = self._all_but_the_row(now, values)
        self._structure = (self.parameters, self.slots, self.shared, fixed)

        start = len(self.parameters)
        places = enumerate(self.slots, start)
        self.weights = np.array([i for i, (agent, name) in places if name == "weight" and isinstance(agent, Link)], int)
        self._is_flag = np.array([False] * start + [type(value) is bool for value in compress(values, is_slot)])
        self._owners = np.array([(None, None)] * start + self.slots, dtype=object).T

    def is_like(self, other: "Layout") -> bool:
        """Whether one recording serves both."""
        return _same(self._structure, other._structure)

    def read(self, now: Snapshot) -> np.ndarray | None:
        """The row, unless something else has changed since this layout was made."""
        values = now.agents.values()
        if not _same(self._all_but_the_row(now, values), self._others):
            return None
        try:
            numbers = [*map(now.parameters.__getitem__, self.parameters), *compress(values, self._is_slot)]
            return np.frombuffer(array("d", numbers))[None]
        except TypeError:
            return None

    def read_slots(self) -> np.ndarray:
        """The agents' part of the row, as it is at this moment."""
        return np.array([getattr(agent, name) for agent, name in self.slots], float)

    def write(self, row: np.ndarray, old: np.ndarray) -> None:
        """Hand the agents their part of a row. They have that of `old`."""
        changed = np.flatnonzero(row.view(np.int64) != old.view(np.int64))
        self._write(changed, row[changed])

    def write_all(self, row: np.ndarray) -> None:
        """Make the agents those of any run with this layout."""
        parameters = dict(zip(self.parameters, row.tolist(), strict=False))
        for agent, name in self.shared:
            setattr(agent, name, parameters[name])
        self._write(np.arange(len(parameters), len(row)), row[len(parameters) :])

    def _write(self, places: np.ndarray, numbers: np.ndarray) -> None:
        values = numbers.tolist()
        for flag in self._is_flag[places].nonzero()[0].tolist():
            if values[flag] in (0, 1):
                values[flag] = bool(values[flag])
        deque(map(setattr, *self._owners[:, places].tolist(), values), maxlen=0)

    def _all_but_the_row(self, now: Snapshot, values: list[Any]) -> Any:
        names = list(chain.from_iterable(now.agents.attributes))
        return now.agents.roll, now.parameters, names, list(compress(values, self._is_other))


def _same(first: Any, second: Any) -> bool:
    try:
        return first == second
    except ValueError:  # an array, which is neither equal nor not
        return False
