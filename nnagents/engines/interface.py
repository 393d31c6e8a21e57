"""What every engine offers."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from ..core.chance import Position
from ..core.network import Network

# Puts one row of a table through a network and reports some numbers. Equal works share a recording.
Work = Callable[[Network, Sequence[float]], Sequence[float]]


class NotCompilable(ValueError):
    """Says why a model cannot run on the compiled engine."""


class Engine(Protocol):
    """Holds one run or many. The first axis of every array but a `table` is the runs."""

    def draws(self, keys: np.ndarray, start: Position, count: int) -> np.ndarray:
        """For each key, numbers start to start + count of its random stream."""

    def train(self, work: Work, table: np.ndarray, rows: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """Work through each run's rows of the table, and add the first number that each reports to the run's total.

        One list of `rows` serves all runs.
        """

    def each(self, work: Work, table: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
        """What every row reports, as runs by rows by numbers. Changes nothing.

        Each row meets the network as it is now. With `starts`, only the rows marked there do, and the others go on from
        the row before.
        """

    def totals(self, work: Work, table: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
        """As `each`, added up over the rows in order."""

    def weights_are_finite(self) -> np.ndarray:
        """For each run."""


def is_data(value: object) -> bool:
    """Whether a parameter can vary without a new recording. A zero cannot, so that `if self.momentum:` works."""
    return type(value) is float and value != 0
