"""About how much memory the state holds, so that it can be kept within bounds."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...models import BaseModel
from ...tasks import Task
from .table_file import READ_FROM

_AGENT, _CELL = 3_000, 40  # bytes: an agent with its samples and its machine code, and a value in a history


def size_of(things: Iterable[Any]) -> float:
    """In bytes. What several of them share counts once. An object with large parts lists them as its `holdings`."""
    return sum(map(_own_size, {id(thing): thing for thing in _within(things)}.values()))


def _within(things: Iterable[Any]) -> Iterator[Any]:
    for thing in things:
        yield thing
        if isinstance(thing, BaseModel):
            yield from _within(thing.settings.values())
        elif isinstance(thing, Task):
            yield from _within([READ_FROM.get(thing.origin or thing)])
        elif isinstance(thing, dict | tuple):
            yield from _within(thing.values() if isinstance(thing, dict) else thing)
        else:
            yield from _within(getattr(thing, "holdings", ()))


def _own_size(thing: Any) -> float:
    if isinstance(thing, BaseModel):
        return _AGENT * len(thing.network.agents) + _CELL * sum(map(len, thing.datacollector.model_vars.values()))
    if isinstance(thing, Task):
        return 2 * (thing.examples.nbytes + thing.held_out.nbytes)
    if hasattr(thing, "memory_usage"):
        return _CELL * thing.size
    return len(thing) if isinstance(thing, bytes) else 0
