"""The two kinds of `Batch` that a sweep takes to their ends: compiled runs side by side, and one model by itself."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..core.chance import AGENT_STREAM, stream_keys
from ..core.usercode import located
from ..engines.interface import NotCompilable
from ..models import BaseModel
from ..runs.activities import Measures
from ..runs.runner import Runner
from ..runs.stopping import DIVERGED, OK

UNEXPLAINED = "unexplained"  # the status of a run that has to be made again by itself, to see how and when it fails


class SideBySide:
    """Runs that differ from a model only in their seeds and in some numeric settings."""

    has_ended = False

    def __init__(self, model: BaseModel, seeds: np.ndarray, data: Mapping[str, np.ndarray]) -> None:
        from ..engines.compiled import ManyRuns  # loads Numba

        self.engine = ManyRuns(model.network).start(stream_keys(seeds, AGENT_STREAM), data)
        self.runner = Runner.for_seeds(model.runner.activity, seeds)
        self.progress = self.runner.begin(self.engine)
        self.can_skip_measures = self.runner.activity.can_skip_measures
        self._last_stride = 0

    @property
    def failed(self) -> np.ndarray:
        """For each run, whether its latest advance went wrong."""
        return self.progress.diverged | self.engine.raised

    def measures(self) -> Measures:
        """As they were taken after the last step."""
        return self.progress.measures

    def measures_of_every_row(self) -> Measures:
        """The same, with any that came from a sample taken again."""
        measures = self.measures()
        if not np.any(measures.get("sampled")):
            return measures
        return measures | self.runner.activity.measure_now(self.engine, measures) | {"sampled": False}

    def advance(self, steps: int) -> None:
        """Train all the runs."""
        count, self._last_stride = steps * self.runner.activity.step_length, steps
        self.progress = self.runner.train(self.engine, self.progress, count, steps)

    def statuses(self) -> np.ndarray:
        """For each run that has failed, how."""
        return np.where(self.engine.raised[self.failed] | (self._last_stride != 1), UNEXPLAINED, DIVERGED)

    def keep(self, which: np.ndarray) -> None:
        """Drop the other runs."""
        self.engine.keep(which)
        self.runner, self.progress = replace(self.runner, keys=self.runner.keys[which]), self.progress.only(which)


class Alone:
    """One model, stepped as a script would step it. Its measures are the named columns of its DataCollector."""

    can_skip_measures = False

    def __init__(self, model: BaseModel, names: Sequence[str]) -> None:
        self.model, self.names, self._status = model, names, OK

    @property
    def failed(self) -> np.ndarray:
        """Whether its latest step went wrong."""
        return np.array([self._status != OK])

    @property
    def has_ended(self) -> bool:
        """Whether it has stopped itself."""
        return not self.model.running

    def measures(self) -> Measures:
        """The last row of its history."""
        history = self.model.datacollector.model_vars
        last = {name: history[name][-1] for name in self.names if history.get(name)}
        return {name: value for name, value in last.items() if value is not None}

    def measures_of_every_row(self) -> Measures:
        """The same, with any that came from a sample taken again."""
        model, measures = self.model, self.measures()
        reporters = model.datacollector.model_reporters
        # Not those that a subclass reports in its own way. It may also have edited the network since it collected.
        ours = [
            name for name in measures if name in model.MEASURES and model.MEASURES[name].is_read_by(reporters[name])
        ]
        again = model.on_engine(lambda engine: model.runner.activity.measure_now(engine, ours))
        return measures | {name: again[name] for name in ours if name in again} | {"sampled": False}

    def advance(self, steps: int) -> None:
        """Step it."""
        try:
            for _ in range(steps):
                self.model.step()
            self._status = DIVERGED if self.model.diverged else OK
        except NotCompilable:
            raise
        except Exception as error:
            self._status = status_of(error)

    def statuses(self) -> np.ndarray:
        """How it failed."""
        return np.array([self._status], object)

    def keep(self, which: np.ndarray) -> None:
        """There are no others to drop."""


def status_of(error: Exception) -> str:
    """An error as a row shows it."""
    return " ".join(located(error, ()).split())
