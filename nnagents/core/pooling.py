"""Messages that a whole group hears, so that its nodes can compete without reading each other."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .arithmetic import maximum


class GroupMessage(NamedTuple):
    """Of the numbers that a group's nodes have told it. Lesioned nodes do not count."""

    sum: float
    maximum: float


class Pool:
    """Gathers a number from each node of a group, and then answers them all."""

    def __init__(self, nodes: Sequence[Any]) -> None:
        self.nodes = nodes
        self.told: dict[Any, tuple[float, Callable[[GroupMessage], None]]] = {}

    def hear(self, node: Any, value: float, then: Callable[[GroupMessage], None]) -> None:
        """Take one node's number. The last one sets off the answers."""
        if node in self.told:
            silent = next(other for other in self.nodes if other not in self.told)
            raise ValueError(
                f"{node.name} called tell_group again before {silent.name} had. All nodes of a group have to call it."
            )
        self.told[node] = value, then
        if len(self.told) < len(self.nodes):
            return
        told, self.told = self.told, {}
        values = [told[node][0] for node in self.nodes if not node.lesioned] or [0.0]
        # Not sum(), whose rounding depends on the Python version.
        message = GroupMessage(functools.reduce(operator.add, values), functools.reduce(maximum, values))
        for node in self.nodes:
            told[node][1](message)
