"""Takes runs through an activity on an engine. One model's run is a batch of one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from ..core.chance import EXAMPLE_STREAM, stream_keys
from ..core.network import Network
from ..engines.agents import AgentEngine
from ..engines.interface import Engine
from .activities import Activity, Measures
from .work import Learn


class Progress(NamedTuple):
    """How far some runs have got. Arrays have a value for each run."""

    error_this_tick: np.ndarray  # summed over its examples so far
    measures: Measures  # at the end of the last tick
    scored_this_tick: Any = 0  # how many of them count in that
    ticks: int = 0
    shown: int = 0  # examples, in all
    skipped: int = 0  # in the stream of examples, so as to begin with a whole sequence
    shown_this_tick: int = 0
    phase: int = 0  # the next one of the example under way
    has_learnt: bool = False
    is_finite: Any = True
    has_run_away: Any = False

    @property
    def diverged(self) -> np.ndarray:
        """For each run, whether its latest advance went wrong."""
        return np.logical_not(self.is_finite) | self.has_run_away

    def only(self, which: np.ndarray) -> "Progress":
        """Of some of the runs."""
        arrays: dict[str, Any] = {name: only(each, which) for name, each in self._asdict().items() if np.ndim(each)}
        return self._replace(**arrays, measures={name: only(each, which) for name, each in self.measures.items()})


def only(values: Any, which: np.ndarray) -> np.ndarray:
    """Some runs' part of a value for each run, or of one for all."""
    return np.broadcast_to(values, len(which))[which]


@dataclass(frozen=True)
class Runner:
    """Each call takes the runs' progress and gives the next. The engine holds their weights.

    The activity says which examples come when. A tick is one of its steps, such as an epoch.
    """

    activity: Activity
    keys: np.ndarray  # of each run's stream of examples

    @classmethod
    def for_seeds(cls, activity: Activity, seeds: Sequence[int] | np.ndarray) -> Self:
        """The runner of the runs with these seeds."""
        return cls(activity, stream_keys(seeds, EXAMPLE_STREAM))

    def begin(self, engine: Engine, earlier: Progress | None = None) -> Progress:
        """Measure the networks as they are. After an `earlier` activity the counts go on, with a fresh tick."""
        now = earlier or Progress(np.zeros(len(self.keys)), {})
        skipped = now.skipped + self.activity.to_skip(now.shown + now.skipped)
        measures = self.activity.measure(engine, now.ticks, None, {})
        return self._judged(measures, True, now.ticks, now.shown, skipped, now.has_learnt)

    def train(self, engine: Engine, now: Progress, count: int, ticks: int = 1) -> Progress:
        """Show `count` examples. If that completes the tick under way, it counts as so many `ticks`."""
        activity = self.activity
        rows = activity.rows(engine, self.keys, now.shown + now.skipped, count)
        errors = engine.train(activity.work, activity.examples, rows, now.error_this_tick)
        return self._after(engine, now, rows, errors, ticks)

    def to_the_end(self, engine: Engine) -> Progress:
        """A whole activity in one go, for one that ends by itself and can skip measures."""
        steps = self.activity.last_step
        assert steps is not None and self.activity.can_skip_measures
        return self.train(engine, Progress(np.zeros(len(self.keys)), {}), steps * self.activity.step_length, steps)

    def run_phase(self, network: Network, now: Progress) -> Progress:
        """The next phase of one run's next example, on its agents."""
        engine = AgentEngine(network)
        if now.phase == 0:
            self.activity.work.present(network, self.next_example(engine, now))
        network.run_phase(now.phase)
        if now.phase + 1 < len(network.phases):
            return now._replace(phase=now.phase + 1, has_learnt=True, is_finite=engine.weights_are_finite())
        return self._after(engine, now, self._next_row(engine, now), now.error_this_tick + network.error, ticks=1)

    def learn(self, engine: Engine, now: Progress, work: Learn, example: Sequence[float]) -> Progress:
        """Show every run an example that is no part of the activity."""
        errors = engine.train(work, np.array([example]), np.zeros((1, 1), int), np.zeros(len(self.keys)))
        return now._replace(has_learnt=True, is_finite=np.isfinite(errors) & engine.weights_are_finite())

    def next_example(self, engine: Engine, now: Progress) -> list[float]:
        """Of the first run: the one under way, or else the next."""
        return self.activity.examples[self._next_row(engine, now)[0, 0]].tolist()

    def _next_row(self, engine: Engine, now: Progress) -> np.ndarray:
        return self.activity.rows(engine, self.keys, now.shown + now.skipped, 1)

    def _after(self, engine: Engine, now: Progress, rows: np.ndarray, errors: np.ndarray, ticks: int) -> Progress:
        count, scored = rows.shape[1], now.scored_this_tick + self.activity.count_scored(rows)
        is_finite = np.isfinite(errors) & engine.weights_are_finite()
        if (shown := now.shown_this_tick + count) < self.activity.step_length:
            within: dict[str, Any] = {"error_this_tick": errors, "scored_this_tick": scored, "shown_this_tick": shown}
            return now._replace(**within, shown=now.shown + count, phase=0, has_learnt=True, is_finite=is_finite)
        # The mean error is NaN if no example had a target.
        measures = self.activity.measure(engine, now.ticks + ticks, errors / scored, now.measures)
        return self._judged(measures, is_finite, now.ticks + ticks, now.shown + count, now.skipped, has_learnt=True)

    def _judged(
        self, measures: Measures, is_finite: Any, ticks: int, shown: int, skipped: int, has_learnt: bool
    ) -> Progress:
        """The progress at the end of a tick, with the verdict on its measures."""
        for name in self.activity.must_be_finite:
            if name in measures:
                is_finite = is_finite & np.isfinite(measures[name])
        return Progress(
            np.zeros(len(self.keys)),
            measures,
            ticks=ticks,
            shown=shown,
            skipped=skipped,
            has_learnt=has_learnt,
            is_finite=is_finite,
            has_run_away=self.activity.has_run_away(measures),
        )
