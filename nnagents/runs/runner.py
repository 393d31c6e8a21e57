"""Takes runs through their steps on an engine. One model's run is a batch of one."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ..core.chance import EXAMPLE_STREAM, RowNumbers, stream_keys
from ..core.network import Network
from ..engines.agents import AgentEngine
from ..engines.interface import Engine, PerRun
from .activities import Activity, Measures, is_any
from .course import Course
from .stages import Rest
from .work import Learn, fade

_COUNTS = ("ticks", "shown", "skipped")


class Progress(NamedTuple):
    """How far some runs have got. Arrays have a value for each run."""

    error_this_tick: PerRun  # summed over its examples so far
    measures: Measures  # at the end of the last tick
    scored_this_tick: PerRun = 0  # how many of them count in that
    # These three differ between runs only if a stage has ended early for some.
    ticks: PerRun = 0
    shown: PerRun = 0  # examples, in all
    skipped: PerRun = 0  # in the stream of examples, so as to begin with a whole pass
    ticks_this_stage: int = 0
    shown_this_tick: int = 0
    phase: int = 0  # the next one of the example under way
    has_learnt: bool = False
    is_finite: PerRun = True
    has_run_away: PerRun = False

    @property
    def diverged(self) -> np.ndarray:
        """For each run, whether its latest advance went wrong."""
        return np.logical_not(self.is_finite) | self.has_run_away

    def only(self, which: np.ndarray) -> "Progress":
        """Of some of the runs."""
        arrays: dict[str, Any] = {name: only(each, which) for name, each in self._asdict().items() if np.ndim(each)}
        return self._replace(**arrays, measures={name: only(each, which) for name, each in self.measures.items()})

    def of_one(self, which: np.ndarray) -> "Progress":
        """Of the one run that is marked, as its own model would have it."""
        one = self.only(which)
        counts = {name: np.asarray(getattr(one, name)).item() for name in _COUNTS}
        return one._replace(**counts, measures={name: values[0] for name, values in one.measures.items()})

    @staticmethod
    def joined(parts: Sequence["Progress"], sizes: Sequence[int]) -> "Progress":
        """Of several groups of runs together, each at the end of one and the same stage."""

        def join(values: Sequence[Any]) -> np.ndarray:
            return np.concatenate([np.broadcast_to(each, size) for each, size in zip(values, sizes, strict=True)])

        counts = {name: join([getattr(part, name) for part in parts]) for name in _COUNTS}
        measures = {name: join([part.measures[name] for part in parts]) for name in parts[0].measures}
        return Progress(0.0, measures, **counts, has_learnt=True)  # type: ignore[arg-type]


def only(values: Any, which: np.ndarray) -> np.ndarray:
    """Some runs' part of a value for each run, or of one for all."""
    return np.broadcast_to(values, len(which))[which]


@np.errstate(invalid="ignore")
def _mean_or_nan(errors: PerRun, scored: PerRun) -> PerRun:
    """NaN for a run in which no example had a target."""
    return np.divide(errors, scored)


@dataclass(frozen=True)
class Runner:
    """Each call takes the runs' progress and gives the next. The engine holds their weights.

    The activity says which examples come when. A tick is one of its steps, such as an epoch. With a protocol, the
    `course` says which stage that belongs to, and what else is measured.
    """

    activity: Activity
    keys: np.ndarray  # of each run's stream of examples
    course: Course | None = None

    @classmethod
    def for_seeds(cls, activity: Activity, seeds: Sequence[int] | np.ndarray, course: Course | None = None) -> Self:
        """The runner of the runs with these seeds."""
        return cls(activity, stream_keys(seeds, EXAMPLE_STREAM), course)

    @property
    def last_step(self) -> int | None:
        """The latest at which the runs end by themselves, if they do."""
        return self.course.protocol.steps if self.course else self.activity.last_step

    @cached_property
    def rest(self) -> Rest | None:
        """The stage under way, if it is one."""
        return self.course.period if self.course and isinstance(self.course.period, Rest) else None

    @cached_property
    def measured_rows(self) -> int:
        """About how many are looked at after each tick."""
        tasks = {self.activity.task, *(self.course.tests.values() if self.course else ())} - {None}
        return sum(len(task.training_sample.table) + len(task.test_sample.table) for task in tasks if task.outputs) or 2

    def examples_in(self, most: float) -> int:
        """About how many go through the network if at most so many are to be learnt."""
        length = 0 if self.rest else self.activity.step_length
        return int(most) if most < length else length + self.measured_rows

    def begin(self, engine: Engine, earlier: Progress | None = None) -> Progress:
        """Measure the networks as they are. After an `earlier` activity the counts go on, with a fresh tick."""
        now, course = earlier or Progress(0.0, {}), self.course
        if self.rest and course:  # which is measured on the task before it
            return now._replace(measures=now.measures | course.place(0, np.False_), ticks_this_stage=0)
        measures = self.activity.measure(engine, now.ticks, None, {})
        if course and earlier:  # the tests stay as the last step left them
            measures |= {name: now.measures[name] for name in course.columns.keys() & now.measures}
            measures |= course.place(0, np.False_)
        elif course:
            measures |= course.measure(engine, self.activity, measures) | course.place(0, np.True_)
        skipped = now.skipped + self.activity.to_skip(now.shown + now.skipped, is_stage=bool(course))
        return self._judged(measures, True, now.ticks, now.shown, skipped, 0, now.has_learnt)

    def train(self, engine: Engine, now: Progress, count: int, ticks: int = 1) -> Progress:
        """Show `count` examples. If that completes the tick under way, it counts as so many `ticks`.

        In a rest, it is a whole tick without examples.
        """
        activity = self.activity
        if rest := self.rest:
            if rest.decay:
                engine.train(fade, np.array([[1.0 - rest.decay]]), np.zeros((1, 1), int), 0.0)
            return self._end_tick(engine, now, math.nan, True, 0, 1)
        rows = activity.rows(self.keys, now.shown + now.skipped, count)
        errors = engine.train(activity.work, activity.examples, rows, now.error_this_tick)
        return self._after(engine, now, rows, errors, ticks)

    def measure_now(self, engine: Engine, names: Collection[str]) -> Measures:
        """At least those of the named measures that the network alone decides, over every row."""
        tests = self.course.measure_now(engine, self.activity, names) if self.course else {}
        return tests if tests.keys() >= set(names) else self.activity.measure_now(engine, names) | tests

    def to_the_end(self, engine: Engine) -> Progress:
        """All the steps in one go, for an activity that ends by itself and can skip measures."""
        steps = self.activity.last_step
        assert steps is not None and self.activity.can_skip_measures
        return self.train(engine, Progress(0.0, {}), steps * self.activity.step_length, steps)

    def run_phase(self, network: Network, now: Progress) -> Progress:
        """The next phase of one run's next example, on its agents."""
        engine = AgentEngine(network)
        if self.rest:
            return self.train(engine, now, 0)
        if now.phase == 0:
            self.activity.work.present(network, self.next_example(now))
        network.run_phase(now.phase)
        if now.phase + 1 < len(network.phases):
            return now._replace(phase=now.phase + 1, has_learnt=True, is_finite=engine.weights_are_finite())
        return self._after(engine, now, self._next_row(now), now.error_this_tick + network.error, ticks=1)

    def learn(self, engine: Engine, now: Progress, work: Learn, example: Sequence[float]) -> Progress:
        """Show every run an example that is no part of any tick."""
        errors = engine.train(work, np.array([example]), np.zeros((1, 1), int), 0.0)
        return now._replace(has_learnt=True, is_finite=(abs(errors) < math.inf) & engine.weights_are_finite())

    def next_example(self, now: Progress) -> list[float]:
        """Of the first run: the one under way, or else the next."""
        return self.activity.examples[self._next_row(now)[0, 0]].tolist()

    def _next_row(self, now: Progress) -> np.ndarray:
        return np.asarray(self.activity.rows(self.keys, now.shown + now.skipped, 1))

    def _after(self, engine: Engine, now: Progress, rows: RowNumbers, errors: PerRun, ticks: int) -> Progress:
        count, scored = rows.shape[1], now.scored_this_tick + self.activity.count_scored(rows)
        is_finite = (abs(errors) < math.inf) & engine.weights_are_finite()
        if (shown := now.shown_this_tick + count) < self.activity.step_length:
            within: dict[str, Any] = {"error_this_tick": errors, "scored_this_tick": scored, "shown_this_tick": shown}
            return now._replace(**within, shown=now.shown + count, phase=0, has_learnt=True, is_finite=is_finite)
        error = errors / scored if type(scored) is int and scored else _mean_or_nan(errors, scored)
        return self._end_tick(engine, now, error, is_finite, count, ticks)

    def _end_tick(
        self, engine: Engine, now: Progress, error: PerRun, is_finite: Any, examples: int, ticks: int
    ) -> Progress:
        tick, in_stage = now.ticks + ticks, now.ticks_this_stage + ticks
        measures = self.activity.measure(engine, tick, error, now.measures)
        if self.course:
            measures |= self.course.measure(engine, self.activity, measures)
            measures |= self._place(engine, self.course, measures, in_stage)
        has_learnt = now.has_learnt or examples > 0
        return self._judged(measures, is_finite, tick, now.shown + examples, now.skipped, in_stage, has_learnt)

    def _place(self, engine: Engine, course: Course, measures: Measures, in_stage: int) -> Measures:
        assert course.period
        is_last, until = np.bool_(in_stage >= course.period.steps), course.until
        if until is None:
            return course.place(in_stage, is_last)
        is_met = until.is_met(measures)
        if is_any(is_met) and measures.get("sampled"):  # a sample proves nothing of the other rows
            is_met = is_met & until.is_met(measures | self.measure_now(engine, [until.measure]))
        return course.place(in_stage, is_last | is_met, np.float64(1.0) * is_met)

    def _judged(
        self, measures: Measures, is_finite: Any, ticks: Any, shown: Any, skipped: Any, in_stage: int, has_learnt: bool
    ) -> Progress:
        """The progress at the end of a tick, with the verdict on its measures."""
        for name in (*self.activity.must_be_finite, *(self.course.columns if self.course else ())):
            if name in measures:
                is_finite = is_finite & (abs(measures[name]) < math.inf)
        has_run_away = self.activity.has_run_away(measures)
        return Progress(0.0, measures, 0, ticks, shown, skipped, in_stage, 0, 0, has_learnt, is_finite, has_run_away)
