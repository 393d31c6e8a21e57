"""A `Batch` of one model, which a sweep steps as a script would."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.usercode import located
from ..engines.interface import NotCompilable
from ..models import BaseModel
from ..runs.activities import Measures
from ..runs.stopping import DIVERGED, OK, Report


class Alone:
    """Its measures are the named columns of the model's DataCollector, and those of its protocol."""

    can_skip_measures = False

    def __init__(self, model: BaseModel, member: int, names: Sequence[str]) -> None:
        self.model, self.names, self._status = model, names, OK
        if model.runner.course:  # the last row is of the network as the last step left it
            model.runner = replace(model.runner, course=replace(model.runner.course, makes_last_edits=False))
        self._now = self._before = Report(np.array([member]), 0, self._measures())

    @property
    def failed(self) -> np.ndarray:
        """Whether its latest step went wrong."""
        return np.array([self._status != OK])

    @property
    def has_ended(self) -> bool:
        """Whether it has stopped itself."""
        return not self.model.running or (bool(self.model.runner.course) and self.model.stopped)

    def report(self) -> Report:
        """The last row of its history."""
        return self._now

    def measures_of_every_row(self) -> Measures:
        """The same, with any that came from a sample taken again."""
        model, measures = self.model, self._now.measures
        reporters = model.datacollector.model_reporters
        # Not those that a subclass reports in its own way. It may also have edited the network since it collected.
        ours = [
            name
            for name, measure in model._measures.items()
            if name in measures and (name not in reporters or measure.is_read_by(reporters[name]))
        ]
        again = model.on_engine(lambda engine: model.runner.measure_now(engine, ours))
        return measures | {name: again[name] for name in ours if name in again} | {"sampled": False}

    def failures(self) -> Report:
        """Its row before the step that failed."""
        return self._before._replace(status=np.array([self._status], object))

    def advance(self, going: np.ndarray, steps: int) -> bool:
        """Step it."""
        if not going[0]:
            return False
        self._before = self._now
        try:
            self.model.step()
            self._status = DIVERGED if self.model.diverged else OK
        except NotCompilable:
            raise
        except Exception as error:
            self._status = status_of(error)
        self._now = Report(self._now.members, self._now.step + 1, self._measures())
        return True

    def look(self, member: int, action: Callable[[Any], Any]) -> Any:
        """Do something with the model, and undo it."""
        return self.model._undone(lambda: action(self.model))

    def _measures(self) -> Measures:
        model, history = self.model, self.model.datacollector.model_vars
        last = {name: history[name][-1] for name in self.names if history.get(name)}
        of_protocol = [name for name in model._measures if name not in model.MEASURES]
        measures = {name: each for name, each in model.progress.measures.items() if name in of_protocol} | last
        return {name: value for name, value in measures.items() if value is not None}


def status_of(error: Exception) -> str:
    """An error as a row shows it."""
    return " ".join(located(error, ()).split())
