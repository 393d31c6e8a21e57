"""What every engine offers."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from ..core.chance import RowNumbers
from ..core.network import Network

PerRun = Any  # an array with a value for each run, or one value for all. One model's are single values, for speed


class Work(Protocol):
    """Equal works share a recording."""

    def __call__(self, network: Network, row: Sequence[float], /) -> Sequence[float]:
        """Put one row of a table through a network, and report some numbers."""


class NotCompilable(ValueError):
    """Says why a model cannot run on the compiled engine."""


class Engine(Protocol):
    """Holds one model's run, or many runs."""

    def train(self, work: Work, table: np.ndarray, rows: RowNumbers, totals: PerRun) -> PerRun:
        """Work through each run's rows of the table, and add the first number that each reports to the run's total.

        One list of `rows` serves all runs.
        """

    def each(self, work: Work, table: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
        """What every row reports, as runs by rows by numbers. Changes nothing.

        Each row meets the network as it is now. With `starts`, only the rows marked there do, and the others go on from
        the row before.
        """

    def totals(self, work: Work, table: np.ndarray, starts: np.ndarray | None = None) -> Sequence[PerRun]:
        """Each number that `each` gives, added up over the rows in order."""

    def weights_are_finite(self) -> PerRun:
        """For each run."""


def is_data(value: object) -> bool:
    """Whether a parameter can vary without a new recording. A zero cannot, so that `if self.momentum:` works."""
    return type(value) is float and value != 0
