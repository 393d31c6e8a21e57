"""Messages that a whole group hears, so that its nodes can compete without reading each other."""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from .arithmetic import maximum, where


class GroupMessage:
    """The `sum` and `maximum` of the numbers that a group's nodes have told it. Lesioned nodes do not count."""

    def __init__(self, told: Sequence[tuple[Any, float]]) -> None:
        self._told = told  # each node's position, and its number
        values = [value for _, value in told] or [0.0]
        self.sum = functools.reduce(operator.add, values)  # not sum(), whose rounding depends on the Python version
        self.maximum = functools.reduce(maximum, values)

    @functools.cached_property
    def winner(self) -> tuple[float, float]:
        """The row and column of the node that told the maximum, or of the first that did. NaN if there is none."""
        row = column = math.nan
        for position, value in reversed(self._told):
            if position is None:
                raise ValueError("Only a grid has a winner's position. For a line, give the group the size (1, n).")
            has_won = value == self.maximum
            row, column = where(has_won, float(position[0]), row), where(has_won, float(position[1]), column)
        return row, column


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
        message = GroupMessage([(node.pos, told[node][0]) for node in self.nodes if not node.lesioned])
        for node in self.nodes:
            told[node][1](message)
