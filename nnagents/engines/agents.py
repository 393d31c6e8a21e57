"""How a model gets examples through its agents. `compiled/` offers the same calls, faster."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from ..core.chance import draws
from ..core.network import Network

Work = Callable[[Sequence[float]], Sequence[float]]  # puts one example through the agents and reports some numbers


class NotCompilable(ValueError):
    """Says why a model cannot run on the compiled engine."""


def is_data(value: object) -> bool:
    """Whether a parameter can vary without a new recording. A zero cannot, so that `if self.momentum:` works."""
    return type(value) is float and value != 0


def require_finite(numbers: Iterable[float]) -> None:
    if not all(map(math.isfinite, numbers)):
        raise FloatingPointError("its numbers stopped being finite")


class AgentEngine:
    draws = staticmethod(draws)

    def __init__(self, network: Network) -> None:
        self.network = network

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If anything goes wrong inside, the agents are left as they were."""
        before = self.network.snapshot()
        try:
            yield
            require_finite(link.weight for link in self.network.links)
        except BaseException as error:
            if isinstance(error, TypeError) and "NoneType" in str(error):
                error.add_note(f"(Does a method of the rule {self.network.rule.name!r} lack its return?)")
            self.network.restore(before)
            raise

    def train(self, work: Work, table: np.ndarray, rows: np.ndarray, total: float) -> float:
        """Work through the rows in turn, and add the first number that each reports to `total`."""
        for example in table[rows[0]].tolist():
            total += work(example)[0]
        require_finite([total])
        return total

    def each(self, work: Work, table: np.ndarray) -> np.ndarray:
        """What each row of the table reports. Changes nothing."""
        with self.network.looking():
            return np.array([work(example) for example in table.tolist()], dtype=float)

    def means(self, work: Work, table: np.ndarray) -> list[float]:
        with np.errstate(all="ignore"):
            totals = self.each(work, table).cumsum(axis=0)[-1]  # adds in order, as the compiled engine does
        require_finite(totals)
        return (totals / len(table)).tolist()
