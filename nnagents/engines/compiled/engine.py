"""The compiled engine itself."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.chance import RowNumbers
from ..interface import PerRun, Work
from .backend import Outcome
from .passes import Keeps
from .programs import Job, Programs


class CompiledEngine:
    """An `Engine` whose runs are the rows of `state`. See interface.py for what each call does.

    Where Python would have raised an error, a run's results are NaN, and it is marked in `raised`.
    """

    def __init__(self, programs: Programs, state: np.ndarray, is_one_model: bool = False) -> None:
        self.programs, self.state = programs, state
        self._runs: Any = 0 if is_one_model else slice(None)
        self.raised: PerRun = False

    def train(self, work: Work, table: np.ndarray, rows: RowNumbers, totals: PerRun) -> PerRun:
        """Work through the rows, and sum their errors."""
        if self._runs == 0:  # a model's row has to stay, in case the step fails
            self.state = self.state.copy()
        results = self._run(Job(work, Keeps.ALL, table, rows), totals).results
        return results.item() if self._runs == 0 else results[:, 0, 0]

    def each(self, work: Work, table: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
        """What every row reports."""
        return self._run(_looking(work, table, starts), None).results

    def totals(self, work: Work, table: np.ndarray, starts: np.ndarray | None = None) -> Sequence[PerRun]:
        """The rows' reports, added up."""
        results = self._run(_looking(work, table, starts), 0.0).results[self._runs, 0]
        return results.tolist() if results.ndim == 1 else list(results.T)

    def weights_are_finite(self) -> PerRun:
        """For each run."""
        weights = self.state[self._runs].take(self.programs.layout.weights, -1)
        return np.isfinite(weights).all(axis=1) if weights.ndim > 1 else 0 not in np.isfinite(weights).tobytes()

    @property
    def slots(self) -> np.ndarray:
        """The numbers that each run's agents hold, less the settings."""
        return self.state[:, len(self.programs.layout.parameters) :]

    def show(self, run: int) -> None:
        """Give the network's agents the numbers of one run."""
        self.programs.layout.write_all(self.state[run])

    def keep(self, which: np.ndarray) -> None:
        """Drop the other runs."""
        self.state, self.raised = self.state[which], np.broadcast_to(self.raised, len(which))[which]

    def _run(self, job: Job, totals: PerRun | None) -> Outcome:
        outcome = self.programs.run(job, self.state, totals)
        if outcome.raised is not None:
            self.raised = self.raised | outcome.raised[self._runs]
        return outcome


def _looking(work: Work, table: np.ndarray, starts: np.ndarray | None) -> Job:
    return Job(work, Keeps.NOTHING if starts is None else Keeps.BETWEEN_ROWS, table, _in_turn(len(table)), starts)


@functools.lru_cache(maxsize=8)
def _in_turn(count: int) -> np.ndarray:
    return np.arange(count)[None]
