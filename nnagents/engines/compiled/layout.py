"""A run as one row of numbers: the parameters that are data, then the agents' numeric state."""

import math
from array import array
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, compress, count, islice, repeat
from operator import eq
from typing import Any

import numpy as np

from ...core.agents import Link
from ...core.base_agent import Agent
from ...core.bulk import in_bulk
from ...core.network import Network, Snapshot
from ...core.state import are_equal, declaration
from ...core.switches import SWITCHES
from ..interface import NotCompilable, is_data

NUMBERS = (float, int, np.integer, np.bool_)  # not float32, whose arithmetic is another
_FIXED, _SHARED, _SLOT = range(3)


class Layout:
    """Where each number has its place in the row. All else about the agents is fixed, and part of a recording."""

    @in_bulk
    def __init__(self, network: Network, now: Snapshot) -> None:
        self.network, self.roll = network, now.agents.roll
        self.parameters = [name for name, value in network.parameters.items() if is_data(value)]
        values, agents, names = self.roll.values(), *self.roll.owners()
        roles = np.frombuffer(bytes(map(self._role, agents, names, values)), np.uint8)
        is_fixed, is_shared, self._is_slot = ((roles == role).tobytes() for role in (_FIXED, _SHARED, _SLOT))
        self._is_other = (roles != _SLOT).tobytes()
        self.slot_agents, self.slot_names = (list(compress(each, self._is_slot)) for each in (agents, names))
        # Where an agent holds the model's value of a parameter that is data.
        self._shared = [list(compress(each, is_shared)) for each in (agents, names)]
        self._structure: list[Any] = [self.parameters, self.slot_agents, self.slot_names, self._shared]
        self._structure += [list(compress(values, is_fixed)), list(map(type, self.roll.agents))]
        weights = compress(count(), map(eq, self.slot_names, repeat("weight")))
        self.weights = len(self.parameters) + np.array(
            [n for n in weights if isinstance(self.slot_agents[n], Link)], int
        )
        self.note_types(compress(values, self._is_slot))
        self._frame, self._others = self._frame_of(now), list(compress(values, self._is_other))

    @property
    def shared(self) -> Iterator[tuple[Agent, str]]:
        """The agents that hold the model's value of a parameter that is data, each with that parameter's name."""
        return zip(*self._shared, strict=True)

    def note_types(self, of_slots: Iterable[Any]) -> None:
        """The places in the row of those values that are `whole`: truths and whole numbers, which are to stay so."""
        places = enumerate(map(type, of_slots), len(self.parameters))
        self.whole = {place: kind for place, kind in places if kind is bool or kind is int}

    def _role(self, agent: Agent, name: str, value: Any) -> int:
        if name in declaration(type(agent)).wiring or name in SWITCHES:
            return _FIXED
        if name in self.network.parameters and name in self.network.parameters_of(agent):
            return _SHARED if name in self.parameters and value == self.network.parameters[name] else _FIXED
        if isinstance(value, NUMBERS):
            return _SLOT
        if value is None or isinstance(value, str):
            return _FIXED
        kind = type(value).__name__
        raise NotCompilable(f"{agent.name}.{name} is a {kind}. To compile, keep an agent's state in numbers.")

    def others(self) -> list[Any]:
        """What the agents hold at this moment outside the row."""
        return list(compress(self.roll.values(), self._is_other))

    def owner_of_other(self, place: int) -> tuple[Agent, str]:
        """The agent and the name of one of those."""
        return list(compress(zip(*self.roll.owners(), strict=True), self._is_other))[place]

    def is_like(self, other: "Layout") -> bool:
        """Whether one recording serves both."""
        return are_equal(self._structure, other._structure)

    def outline(self) -> Any:
        """The structure without the agents themselves. It is equal for two networks that one recording serves."""
        network = self.network
        stand_ins = {id(agent): agent.name for agent in network.agents} | {id(network): "", id(network.model): ""}

        def plain(value: Any) -> Any:
            return list(map(plain, value)) if type(value) in (list, tuple) else stand_ins.get(id(value), value)

        return network.blueprint, network.phases, plain(self._structure)

    def read(self, now: Snapshot) -> np.ndarray | None:
        """The row of a snapshot that has just been taken, unless something else has changed since this was made."""
        if not are_equal(self._frame_of(now), self._frame):
            return None
        values = self.roll.values()
        if not are_equal(list(compress(values, self._is_other)), self._others):
            return None
        numbers = [*map(now.parameters.__getitem__, self.parameters), *compress(values, self._is_slot)]
        try:
            are_numbers = all(issubclass(kind, NUMBERS) for kind in set(map(type, numbers)))
            return np.frombuffer(array("d", numbers))[None] if are_numbers else None
        except OverflowError:
            return None

    def read_slots(self) -> list[Any]:
        """The agents' part of the row, as it is at this moment."""
        return list(map(getattr, self.slot_agents, self.slot_names))

    def write_slots(self, values: Iterable[Any]) -> None:
        """Hand the agents their part of a row."""
        deque(map(setattr, self.slot_agents, self.slot_names, values), maxlen=0)  # a loop that runs in C

    def write_shared(self, parameters: Mapping[str, Any]) -> None:
        """Hand them the rest of it, by name."""
        for agent, name in self.shared:
            setattr(agent, name, parameters[name])

    def write_all(self, row: np.ndarray) -> None:
        """Make the agents those of any run with this layout."""
        values = typed(row.tolist(), self.whole)
        self.write_shared(dict(zip(self.parameters, values, strict=False)))
        self.write_slots(islice(values, len(self.parameters), None))

    def _frame_of(self, now: Snapshot) -> Any:
        """What gives the agents' values their meaning."""
        roll = now.agents.roll
        return (
            roll,
            list(map(type, roll.agents)),
            now.parameters,
            list(chain.from_iterable(filter(None, roll.attributes))),
        )


def typed(values: list[Any], whole: Mapping[int, type]) -> list[Any]:
    """Floats as the agents would hold them, with truths and whole numbers in those places."""
    for index, kind in whole.items():
        if math.isfinite(values[index]) and (same := kind(values[index])) == values[index]:
            values[index] = same
    return values
