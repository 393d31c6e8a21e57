"""What will become of a run that has stopped getting better. Only training on can tell, so a copy of it does."""

import math
import time
from typing import Any

import numpy as np

from ...engines.interface import Engine
from ...models import PerceptronModel
from ...runs.runner import Progress

PATIENCE = 40_000  # examples; by then most of the xor runs that learn soon have
GOOD_ACCURACY = 0.9
_FURTHEST, _MOST_WORK = 20_000, 2e8  # epochs, and links times examples: a few seconds of either
_WORK_AT_ONCE = 200_000


def is_on_plateau(model: Any, since: Progress) -> bool:
    """Far from right for long, and the latest quarter of the time `since` no better than the quarter before."""
    now = model.progress
    quarter = min((now.ticks - since.ticks) // 4, 2_000)
    patience = PATIENCE // 10 if isinstance(model, PerceptronModel) else PATIENCE
    if model.runner.course or now.shown - since.shown < patience or not quarter:
        return False
    if now.measures.get("accuracy", 1) > GOOD_ACCURACY:
        return False
    errors = model.datacollector.model_vars["epoch_error"]
    return bool(np.mean(errors[-quarter:]) > 0.95 * np.mean(errors[-2 * quarter : -quarter]))


class Foresight:
    """The copy is only a snapshot and a progress. It borrows the run's agents for a moment at a time."""

    def __init__(self, model: Any, since_tick: int) -> None:
        self.model, self._snapshot = model, model.network.snapshot()
        self.progress: Progress = model.progress._replace(measures=model.progress.measures | {"solved_at": math.nan})
        affordable = _MOST_WORK / len(model.network.agents) / model.runner.examples_in(math.inf)
        furthest = min(_FURTHEST, int(round(affordable, -2)))
        self.horizon = since_tick + max(2 * (self.progress.ticks - since_tick), furthest)
        self.best_accuracy, self.has_diverged = 0.0, False

    @property
    def has_learnt(self) -> bool:
        """A task with noise is never solved, so most of it will do."""
        is_solved = not math.isnan(self.progress.measures["solved_at"])
        return is_solved or (not self.model.task.is_truth_table and self.best_accuracy > GOOD_ACCURACY)

    @property
    def is_busy(self) -> bool:
        """Until it knows, it goes to its `horizon`, and then keeps ahead of the run."""
        goal = max(self.horizon, 2 * self.model.progress.ticks if self.progress.ticks >= self.horizon else 0)
        return not self.has_learnt and not self.has_diverged and self.progress.ticks < goal

    def advance(self, seconds: float) -> None:
        """The run is left as it was."""
        network, runner, deadline = self.model.network, self.model.runner, time.perf_counter() + seconds
        most = max(1, _WORK_AT_ONCE // len(network.agents))

        def train(engine: Engine) -> Progress:
            while True:
                count = min(most, runner.activity.step_length - self.progress.shown_this_tick)
                self.progress = runner.train(engine, self.progress, max(1, count))
                self.best_accuracy = max(self.best_accuracy, self.progress.measures["accuracy"])
                self.has_diverged = not self.progress.is_finite or bool(self.progress.has_run_away)
                if not self.is_busy or time.perf_counter() > deadline:
                    return self.progress

        def as_the_copy() -> None:
            network.restore(self._snapshot)
            self.model.on_engine(train, most)
            self._snapshot = network.snapshot()

        try:
            network.look(as_the_copy)
        except ArithmeticError:
            self.has_diverged = True
