"""The plain engine, which calls the agents' own methods. See interface.py for what each call does."""

import math
from collections.abc import Sequence

import numpy as np

from ..core.chance import RowNumbers
from ..core.network import Network
from .interface import PerRun, Work


class AgentEngine:
    """An `Engine` for one run."""

    def __init__(self, network: Network) -> None:
        self.network = network

    def train(self, work: Work, table: np.ndarray, rows: RowNumbers, totals: PerRun) -> PerRun:
        """Work through the rows, and sum their errors."""
        network, total = self.network, float(totals)
        for example in table[np.asarray(rows)[0]].tolist():
            total += work(network, example)[0]  # in training, the work is `Learn` of runs/work.py
        return float(total)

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

    def totals(self, work: Work, table: np.ndarray, starts: np.ndarray | None = None) -> Sequence[PerRun]:
        """The rows' reports, added up."""
        reports = self.each(work, table, starts)
        with np.errstate(all="ignore"):
            return reports[0].cumsum(axis=0)[-1].tolist()  # sum() would not add in order

    def weights_are_finite(self) -> PerRun:
        """Whether all are."""
        return all(math.isfinite(link.weight) for link in self.network.links)
