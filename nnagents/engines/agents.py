"""The plain engine, which calls the agents' own methods. See interface.py for what each call does."""

import math

import numpy as np

from ..core.chance import draws
from ..core.network import Network
from .interface import Work


class AgentEngine:
    """An `Engine` for one run."""

    draws = staticmethod(draws)

    def __init__(self, network: Network) -> None:
        self.network = network

    def train(self, work: Work, table: np.ndarray, rows: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """Work through the rows, and sum their errors."""
        network, total = self.network, totals.item()
        for example in table[rows[0]].tolist():
            total += work(network, example)[0]  # in training, the work is `Learn` of runs/work.py
        return np.array([total], float)

    def each(self, work: Work, table: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
        """What every row reports."""
        network, before = self.network, self.network.snapshot()

        def reports() -> np.ndarray:
            found = []
            for number, example in enumerate(table.tolist()):
                if number and (starts is None or starts[number]):
                    network.restore(before)
                found.append(work(network, example))
            return np.array([found], float)

        return network.look(reports, before)

    def totals(self, work: Work, table: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
        """The rows' reports, added up."""
        reports = self.each(work, table, starts)
        with np.errstate(all="ignore"):
            return reports.cumsum(axis=1)[:, -1]  # sum() would not add in order

    def weights_are_finite(self) -> np.ndarray:
        """Whether all are."""
        return np.array([all(math.isfinite(link.weight) for link in self.network.links)])
