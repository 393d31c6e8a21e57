"""Trains a model a frame's worth at a time, at the speed slider's pace, so that the page never waits for long."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...core.surroundings import own_code
from ...display.histories import steps_axis
from ...display.plots import Mark
from ...display.thinning import Curves
from ...models import BaseModel
from ...models.copying import twin_of
from ...runs.runner import Progress
from ...runs.stages import Rest
from .changes import Change, Changes
from .foresight import Foresight, is_on_plateau
from .history import History
from .replay import Replay
from .scores import Scores
from .speeds import NORMAL, SPEEDS
from .typed import caption, shown

FRAME_SECONDS = 0.008  # of training; the rest of a frame is for drawing
LIVE_LINKS = 20_000  # a larger network has no slow motion, and no history of its agents
REPLAY_FRAMES = 50  # that a rerun is spread over
_INSTANT = 1e-6  # of a tick
_FEW_TICKS = 60  # in a protocol, which at normal speed would be over before it was seen
_FEW_EXAMPLES = 100  # in a whole run, which the agents finish before it could be compiled
_TURNS_IN_A_FRAME = 20_000  # links times examples, on the agents
_FEW_LINKS = 50  # whose frames have time to spare, for training a copy ahead


@dataclass(frozen=True)
class Test:
    """An example that is on show in place of the last one learnt. A drawing has no `targets`.

    If the network settles, it does so from the `start` by the `changes`, each a node's place and its new activation.
    """

    name: str
    inputs: list[float]
    targets: list[float]
    activations: list[float]
    start: list[float] | None = None
    changes: Sequence[tuple[int, float]] = ()


Edit = tuple[str | bool, ...]  # the name of a function in editing.py, and its arguments


def edits_from_json(saved: Any) -> tuple[Edit, ...]:
    """Whatever a file holds there becomes text and truths, or is an error."""
    return tuple(tuple(part if isinstance(part, bool) else str(part) for part in edit) for edit in saved)


class Trainer:
    """One run, with all that the page has noted about it. One that `is_opened` cannot be built again."""

    def __init__(self, model: Any, speed: int | None = None, is_opened: bool = False) -> None:
        self.model, self.is_opened, runner = model, is_opened, model.runner
        self.speed = NORMAL - (bool(runner.course) and runner.last_step <= _FEW_TICKS) if speed is None else speed
        is_short = (runner.last_step or math.inf) * runner.examples_in(math.inf) <= _FEW_EXAMPLES
        if not is_short:
            model.engines.ask_for_speed()  # frames are too short for compiling ever to seem worth it
        self._is_to_compile = is_short and _is_worth_compiling_ahead(model)
        self.forever = False
        self.until: int | None = None  # the tick that "train once", or a rerun, is heading for
        self.replay, self.history, self.curves = Replay(model), History(model), Curves(model)
        unused = ["engine"]
        if protocol := model.settings["protocol"]:
            unused += [*model.replaced_by("protocol"), *protocol.set_by_stages(model.settings, every=True)]
        settings = {name: value for name, value in model.settings_outside_stage.items() if name not in unused}
        settings |= _table_options(settings.get("target_function"))
        self.changes = Changes({caption(name): shown(value) for name, value in settings.items()}, known_from=self.now)
        self.edits_at_start: tuple[Edit, ...] = ()  # made by hand before the first example
        self.stored: dict[str, Any] = {}  # the drawings that it has learnt, by their names
        self.repeats: tuple[str, ...] = ()  # the name of each that was stored when it was in the memory already
        self.draws = 0  # how often a drawing has been left to chance
        self.components: Any = None  # of its hidden representations, as they were last drawn
        self.recalls: dict[int, float] = {}  # of a memory: by the number of patterns stored, the share that it holds
        self.is_stepping = False  # by examples or phases
        self.tested: Test | None = None
        self.dialog: list[str] = []
        self.has_met_plateau = False  # since the last change
        self.foresight: Foresight | None = None
        self._last_stage: int | None = None  # the one to stop after
        self._changed_at = model.progress
        self._is_edited = model.progress.has_learnt  # since the last tick's measures
        self._scores: Scores | None = None
        self._left: dict[Any, Progress] = {}  # for the tasks that were switched from
        self._switched_at = 0.0  # a new task begins its epoch again, which sets `now` back
        self._pace = 500_000 / len(model.network.agents)  # examples a second, until it has been measured

    @property
    def running(self) -> bool:
        """Whether it trains at each frame."""
        return self.is_under_way and not self.dialog

    @property
    def is_under_way(self) -> bool:
        """Whether it has been told to train, and has not got there or been stopped."""
        return (self.forever or self.until is not None) and not self.model.stopped

    @property
    def is_foreseeing(self) -> bool:
        """Whether a copy is being trained ahead."""
        return self.foresight is not None and self.foresight.is_busy

    @property
    def needs_frames(self) -> bool:
        """Whether it has anything to do in the next."""
        return self.running or self.is_foreseeing or self._is_to_compile

    @property
    def stage_settings(self) -> dict[str, Any]:
        """Those that a protocol's present stage holds."""
        course = self.model.runner.course
        return course.settings.get(course.period, {}) if course else {}

    @property
    def is_large(self) -> bool:
        """Whether it has too many links to follow each."""
        return len(self.model.links) > LIVE_LINKS

    @property
    def has_own_step(self) -> bool:
        """Whether a subclass does more in a tick than we do. Then only whole ticks are true to it."""
        return type(self.model).step is not BaseModel.step

    @property
    def is_fast(self) -> bool:
        """Whether examples are going by too quickly to be read."""
        return self.running and (self.until is not None or SPEEDS[self.speed].unit == "tick")

    @property
    def has_begun(self) -> bool:
        """Whether it has had an example, a part of one, or a rest."""
        progress = self.model.progress
        return bool(self.now or progress.has_learnt or progress.phase)

    @property
    def has_work(self) -> bool:
        """Whether a new setup would lose anything."""
        return self.has_begun or self.is_opened or bool(self.changes.made)

    @property
    def now(self) -> float:
        """The ticks so far, and the share of the one under way."""
        progress = self.model.progress
        return progress.ticks + min(0.99, progress.shown_this_tick / self.model.runner.activity.step_length)

    @property
    def marks(self) -> list[Mark]:
        """What was done by hand, for the plots."""
        return self.changes.marks(steps_axis(self.model).high or self.now)

    @property
    def scores(self) -> Scores:
        """Of its task."""
        progress = self.model.progress
        if self._scores is None or (not self.is_fast and (self._scores.sampled or self._scores.as_of is not None)):
            is_as_measured = not (self._is_edited or progress.shown_this_tick or progress.phase)
            self._scores = Scores.of(self.model, is_as_measured, self.is_fast)
        return self._scores

    def measures_since_edit(self, reporters: Mapping[str, Any]) -> dict[str, Any]:
        """Of the network as it is now, if it has been changed by hand since the last tick, as far as they are known."""
        model, made = self.model, self.changes.made
        if not (self.has_begun and made and made[-1].tick >= model.progress.ticks) or model.diverged:
            return {}
        is_known = model.protocol and hasattr(model, "task") and model.runner.course.tests and self.scores.as_of is None
        reported = {name: model._undone(partial(reporter, model)) for name, reporter in reporters.items()}
        return (self.scores.measures if is_known else {}) | reported

    @property
    def is_on_plateau(self) -> bool:
        """Just now."""
        return is_on_plateau(self.model, self._changed_at)

    @property
    def holdings(self) -> list[Any]:
        """Its large parts."""
        return [self.model]

    def copy(self) -> "Trainer":
        """Of a copy of its model, with the record of what was done by hand."""
        twin = Trainer(twin_of(self.model), self.speed, self.is_opened)
        twin.history = self.history.for_twin(twin.model)
        twin.changes, twin.edits_at_start = self.changes, self.edits_at_start
        twin.stored, twin.repeats, twin.recalls, twin.draws = self.stored, self.repeats, self.recalls, self.draws
        return twin

    def toggle(self) -> None:
        """The train button, which also stops a rerun."""
        self.forever, self.until, self.dialog = not self.is_under_way, None, []
        self._last_stage = None

    def stop(self) -> None:
        """Whatever it was heading for."""
        self.forever, self.until = False, None

    def step(self, unit: str) -> None:
        """One phase, example or tick. A long tick goes on over the next frames, and each press adds another."""
        goal = (self.until or self.model.progress.ticks) + 1
        self.forever, self.until = False, goal if unit == "tick" else None
        self._advance(unit, ticks=1)

    def frame(self) -> None:
        """What is due between two drawings."""
        if self._is_to_compile:
            self._compile_ahead()
        elif self.running and self.until is None:
            self._at_the_sliders_speed()
        elif self.running and self.until:
            self._advance("tick", min(self.until - self.model.progress.ticks, math.ceil(self.until / REPLAY_FRAMES)))
        if self.foresight and self.is_foreseeing and (not self.is_fast or len(self.model.links) <= _FEW_LINKS):
            self.foresight.advance(FRAME_SECONDS)

    def step_stage(self) -> None:
        """Train to the end of the protocol's present stage, or else of the next, at the slider's speed."""
        course = self.model.runner.course
        self.forever, self.until, self.dialog = True, None, []
        self._last_stage = course.following if self.model.progress.measures["stage_over"] else course.number

    def note(self, subject: str, became: str, was: str = "") -> None:
        """Something was changed by hand, so what was known of the run's future no longer holds."""
        progress, earlier = self.model.progress, self._changed_at
        last = self.changes.made[-1].tick if self.changes.made else 0
        has_moved = (progress.shown, progress.phase) != (earlier.shown, earlier.phase)
        at = max(self.now, self._switched_at, last + _INSTANT * has_moved)
        self.changes = self.changes.and_then(Change(at, subject, became), was)
        if not self.has_begun:
            self.model._measure_start_again()
            self.history, self.curves = History(self.model), Curves(self.model)
        self._changed_at, self.has_met_plateau, self.foresight = self.model.progress, False, None
        self._is_edited, self._scores, self.tested, self.dialog = True, None, None, []

    def switch_task(self, task: Any) -> None:
        """Coming back to a task before any example of another has been shown finds the run as it was left."""
        model = self.model
        if task in (model.task, model.task.origin):
            return
        model._finish_example()
        self._left = {each: progress for each, progress in self._left.items() if progress.shown == model.progress.shown}
        self._left[model.task.origin or model.task], self._switched_at = model.progress, self.now
        model.target_function = task
        model.progress = self._left.get(model.task.origin or model.task, model.progress)

    def note_edit(self, subject: str, became: str, was: str = "") -> None:
        """The same for a change after which the last example cannot be run again."""
        self.replay.stretches = []
        self.note(subject, became, was)

    def measure_anew(self) -> None:
        """The model may have been changed from outside the page."""
        self._is_edited, self._scores = True, None

    def _at_the_sliders_speed(self) -> None:
        """On its way to the end of a stage that may end at any tick, it takes those one by one."""
        speed, model, deadline = SPEEDS[self.speed], self.model, time.perf_counter() + FRAME_SECONDS
        goal = model.progress.ticks + speed.ticks
        self._advance(speed.unit, speed.ticks)
        while self._last_stage and self.running and speed.unit == "tick" and time.perf_counter() < deadline:
            if model.progress.ticks >= goal:
                break
            self._advance(speed.unit, goal - model.progress.ticks)

    def _compile_ahead(self) -> None:
        """In the first frame, so that the page is up and being read meanwhile."""
        model, self._is_to_compile = self.model, False
        if not self.has_work and not self.has_own_step:
            model.engines.compile_ahead(lambda: model._undone(model.step))

    def _advance(self, unit: str, ticks: float) -> None:
        model, began = self.model, self.model.progress.ticks
        if model.stopped:
            return
        self.tested, self.dialog, self._scores, self.is_stepping = None, [], None, unit != "tick"
        ticks = min(ticks, self._ticks_to_stage_end())
        if self.has_own_step:
            self._whole_ticks(ticks)
        else:
            if unit == "tick" and not model.progress.phase:
                self._all_but_the_last_example(ticks)
            if self.is_large:
                model.step_examples()
            else:
                self.replay.watch(model.step_phase if unit == "phase" else model.step_examples, unit == "phase")
        if not self.is_large:
            self.history.note()
        if self.until is not None and model.progress.ticks >= self.until:
            self.until = None
        if (
            self._last_stage
            and model.progress.measures["stage_over"]
            and model.runner.course.number >= self._last_stage
        ):
            self.forever, self._last_stage = False, None
        if model.progress.ticks > began:
            self._is_edited = model.stopped  # a protocol may end with edits
            self._look_for_plateau()

    def _look_for_plateau(self) -> None:
        model, ahead = self.model, self.foresight
        if model.stopped or model.progress.phase or (ahead and ahead.progress.ticks >= model.progress.ticks):
            return
        self.foresight = None
        if self.is_on_plateau:
            self.has_met_plateau = True
            # A rule that does not compile may count or print whenever it is run.
            self.foresight = (
                None if model.why_not_compiled or self.has_own_step else Foresight(model, self._changed_at.ticks)
            )

    def _ticks_to_stage_end(self) -> float:
        """That may safely be taken in one frame, if it is to stop there."""
        if not self._last_stage:
            return math.inf
        period, progress = self.model.runner.course.period, self.model.progress
        return 1 if progress.measures["stage_over"] or period.until else period.steps - progress.ticks_this_stage

    def _whole_ticks(self, ticks: float) -> None:
        model, deadline = self.model, time.perf_counter() + FRAME_SECONDS
        goal = model.progress.ticks + ticks
        model.step()
        while not model.stopped and model.progress.ticks < goal and time.perf_counter() < deadline:
            model.step()

    def _examples_left(self) -> int:
        """In the tick under way, or else in the next, which may be of another stage. A rest counts as one."""
        model, course = self.model, self.model.runner.course
        if not course or not model.progress.measures["stage_over"]:
            return 1 if model.runner.rest else model.runner.activity.step_length - model.progress.shown_this_tick
        period = course.timeline.period(course.following)
        settings = model.settings_outside_stage | course.settings[period]
        return 1 if isinstance(period, Rest) else settings.get("examples_per_epoch", 1)

    def _all_but_the_last_example(self, ticks: float) -> None:
        """Frames end with a tick where they can. The last example is left for the replay to watch."""
        model, began, shown = self.model, time.perf_counter(), self.model.progress.shown
        seconds = FRAME_SECONDS * (1 + min(5, len(model.links) / 1000))  # reading a big network takes long anyway
        affordable = self._pace * seconds
        goal = min(model.progress.ticks + ticks, model.runner.last_step or math.inf)
        while not model.stopped:
            left = self._examples_left()
            cut_short = left > 2 * affordable
            last = cut_short or model.progress.ticks + 1 >= goal or time.perf_counter() - began > seconds
            count = min(left - 1, int(affordable) + 1 if cut_short else left) if last else left
            if count > 0:
                model.step_examples(count)
            if last:
                break
        if model.progress.shown > shown:
            self._pace = (model.progress.shown - shown) / (time.perf_counter() - began)


def _is_worth_compiling_ahead(model: Any) -> bool:
    """Whether a short run's steps are too slow on the agents. Users' code would be compiled anew at each setup."""
    turns = len(model.links) * model.runner.examples_in(math.inf)
    return turns > _TURNS_IN_A_FRAME and model.engine == "auto" and not own_code(model.network)


def _table_options(task: Any) -> dict[str, Any]:
    """Two runs on one file may differ in how it was read."""
    source = getattr(task, "source", None)
    return source | {"held_out": f"{len(task.held_out):,} rows", "path": ""} if source else {}
