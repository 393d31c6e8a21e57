"""An agent's state: what saving, rolling back, compiling and the inspector take it to be.

It is what Node and Link declare with a starting value, the numbers in a subclass's body, and any attribute that a rule
gives an agent as it goes. What they declare without a value is wiring.
"""

import copy
import ctypes
import dataclasses
import functools
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, chain, pairwise, repeat, starmap
from operator import call, iadd
from typing import Any, Protocol, TypeVar

import numpy as np

from .bulk import in_bulk

AgentClass = TypeVar("AgentClass", bound=type)
_IMMUTABLE = frozenset({float, int, bool, str, type(None), np.float64, np.int64, np.bool_})


def declared(agent_class: AgentClass) -> AgentClass:
    """Keep a class's annotated attributes in slots, which makes training twice as fast."""
    return dataclasses.dataclass(slots=True, init=False, repr=False, eq=False, match_args=False)(agent_class)  # type: ignore[return-value]


class Declaration:
    """What the agents of one class hold."""

    def __init__(self, agent_class: type) -> None:
        fields = dataclasses.fields(agent_class)
        self.wiring = {field.name for field in fields if field.default is dataclasses.MISSING}
        self.slots = [name for base in reversed(agent_class.__mro__) for name in vars(base).get("__slots__", ())]
        self.state_slots = [name for name in self.slots if name not in self.wiring]
        members = {name: getattr(agent_class, name) for name in dir(agent_class) if not name.startswith("_")}
        self.starting_state = {field.name: field.default for field in fields if field.name not in self.wiring}
        self.starting_state |= {name: value for name, value in members.items() if isinstance(value, float | int)}
        # Written out as code, as dataclasses do: it is five times as fast as a loop, and runs at every step.
        listed = ", ".join(f"agent.{name}" for name in self.slots)
        code: dict[str, Any] = {}
        exec(f"def read(agent): return {listed}\ndef write(agent, values): {listed} = values", code)
        self.read: Callable[[Any], tuple[Any, ...]] = code["read"]
        self.write: Callable[[Any, Sequence[Any]], None] = code["write"]


declaration: Callable[[type], Declaration] = functools.lru_cache(maxsize=256)(Declaration)


def state_of(agent: Any) -> dict[str, Any]:
    """An agent's state, by name."""
    return {name: getattr(agent, name) for name in declaration(type(agent)).state_slots} | vars(agent)


def set_state(agent: Any, state: Mapping[str, Any]) -> None:
    """Give an agent this state and no other."""
    vars(agent).clear()
    for name, value in state.items():
        setattr(agent, name, value)


class Restorable(Protocol):
    """What some agents held at one moment."""

    @property
    def roll(self) -> "Roll":
        """Which agents."""

    def restore(self) -> None:
        """Put it all back. This can be done any number of times."""


class Roll:
    """Some agents, whose state and wiring can be copied and put back quickly."""

    def __init__(self, agents: Sequence[Any]) -> None:
        self.agents = agents
        declarations = [declaration(type(agent)) for agent in agents]
        self.readers = [each.read for each in declarations]
        self.writers = [each.write for each in declarations]
        self.slices = list(starmap(slice, pairwise(accumulate((len(each.slots) for each in declarations), initial=0))))
        self.attributes = [vars(agent) for agent in agents]
        self._known: tuple[Any, Restorable] | None = None

    def copy(self) -> "Restorable":
        """Of all that the agents hold. They are not read if nothing has touched them since one was made `known`."""
        if self._known and are_equal(self._known[0], self._mark()):
            return self._known[1]
        self._known = None
        return Copy(self)

    def known(self, copy: "Restorable") -> None:
        """Take note that this is what they hold. It has to keep alive every object in their slots."""
        self._known = self._mark(), copy

    def _mark(self) -> Any:
        return b"".join(self._memory), [own.copy() for own in self.attributes] if any(self.attributes) else None

    @functools.cached_property
    @in_bulk
    def _memory(self) -> list[memoryview]:
        """Each agent's class and slots, as addresses. Comparing those is ten times as fast as reading the slots."""
        start = object.__basicsize__ - ctypes.sizeof(ctypes.c_void_p)
        parts = ((ctypes.c_char * (type(agent).__basicsize__ - start), id(agent) + start) for agent in self.agents)
        return [memoryview(kind.from_address(address)) for kind, address in parts]

    def values(self) -> list[Any]:
        """All that the agents hold now, in one list."""
        return _joined(map(dict.values, filter(None, self.attributes)), self.slot_values())

    def slot_values(self) -> list[Any]:
        """Those in their slots. A tuple for each agent would keep the garbage collector busy."""
        return _joined(map(call, self.readers, self.agents), [])

    def owners(self) -> tuple[list[Any], list[str]]:
        """Whose the `values` are, and what they are called: first each agent's slots, then its other attributes."""
        names = [*(declaration(type(agent)).slots for agent in self.agents), *self.attributes]
        return _joined(map(repeat, chain(self.agents, self.agents), map(len, names)), []), _joined(names, [])


class Copy:
    """The state and wiring of some agents at one moment."""

    def __init__(self, roll: Roll) -> None:
        self.roll = roll
        self.slots = roll.slot_values()
        self.is_plain = _IMMUTABLE.issuperset(
            map(type, chain.from_iterable(map(dict.values, filter(None, roll.attributes))))
        )
        self.attributes = self._copied(roll.attributes)

    def restore(self) -> None:
        """Put it all back. This can be done any number of times."""
        roll = self.roll
        deque(
            map(call, roll.writers, roll.agents, map(self.slots.__getitem__, roll.slices)), maxlen=0
        )  # a loop that runs in C
        if any(roll.attributes) or any(self.attributes):
            saved = self.attributes if self.is_plain else self._copied(self.attributes)
            deque(map(dict.clear, roll.attributes), maxlen=0)
            deque(map(dict.update, roll.attributes, saved), maxlen=0)

    def _copied(self, attributes: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
        """Lists and the like must be copied too, but not the agents or the model that they may mention."""
        if self.is_plain:
            nothing: dict[str, Any] = {}
            return [own.copy() if own else nothing for own in attributes]
        agents = self.roll.agents
        return copy.deepcopy(list(attributes), {id(kept): kept for kept in (agents[0].model, *agents)})


def _joined(parts: Iterable[Iterable[Any]], start: list[Any]) -> list[Any]:
    return functools.reduce(iadd, parts, start)


def are_equal(first: Any, second: Any) -> bool:
    """As ==, for containers that may hold arrays."""
    try:
        return first == second
    except ValueError:  # an array, which is neither equal nor not
        return False
