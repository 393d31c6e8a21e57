"""Keeps a model's agents up to date with its compiled steps."""

import functools
import keyword
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, groupby
from typing import Any, NamedTuple

import numpy as np

from ...core.bulk import in_bulk
from ...core.state import Copy, Roll
from .layout import Layout, typed


class Writer:
    """Hands the agents some places of a row. It does so after every step, so its loops are written out as code."""

    @in_bulk
    def __init__(self, layout: Layout, places: np.ndarray) -> None:
        """The places are in order."""
        alike: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        for _, of_agent in groupby((places - len(layout.parameters)).tolist(), key=layout.slot_agents.__getitem__):
            slots = list(of_agent)
            alike[tuple(map(layout.slot_names.__getitem__, slots))] += slots
        self._loops = [
            (_loop_that_sets(names), [layout.slot_agents[slot] for slot in slots[:: len(names)]])
            for names, slots in alike.items()
        ]
        self._places = np.fromiter(chain.from_iterable(alike.values()), int) + len(layout.parameters)
        indices = np.flatnonzero(np.isin(self._places, list(layout.whole)))
        self._whole = {int(index): layout.whole[self._places[index]] for index in indices}

    def write(self, row: np.ndarray) -> list[Any]:
        """Gives the objects that the agents now hold."""
        values = typed(row.take(self._places).tolist(), self._whole)
        rest = iter(values)
        for loop, agents in self._loops:
            loop(agents, rest)
        return values


class Stepped(NamedTuple):
    """What the agents hold after compiled steps: what they held `before`, with some places from a row."""

    roll: Roll
    before: Copy
    writer: Writer
    row: np.ndarray
    written: list[Any]  # only to keep them alive

    def restore(self) -> None:
        """Put it all back."""
        self.before.restore()
        self.writer.write(self.row)


@functools.lru_cache(maxsize=256)
def _loop_that_sets(names: tuple[str, ...]) -> Callable[[list[Any], Iterator[Any]], None]:
    is_plain = [name.isidentifier() and name.isascii() and not keyword.iskeyword(name) for name in names]
    targets = [
        f"agent.{name}" if plain else f"vars(agent)[{name!r}]" for name, plain in zip(names, is_plain, strict=True)
    ]
    code: dict[str, Any] = {}
    exec(f"def loop(agents, rest):\n for agent, {', '.join(targets)} in zip(agents{', rest' * len(names)}): pass", code)
    return code["loop"]
