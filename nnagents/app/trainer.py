"""Trains a model a frame's worth at a time, at the speed slider's pace, so that the page never waits for long."""

import math
import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..models import BaseModel
from ..runs.work import Respond
from .history import History
from .replay import Replay

FRAME_SECONDS = 0.008  # of training; the rest of a frame is for drawing
LIVE_LINKS = 5_000  # a larger network gets a simpler view
MEASURED_AT_ONCE = 100_000  # links times rows


@dataclass(frozen=True)
class Speed:
    name: str
    unit: str
    seconds: float  # between frames
    ticks: float = 1  # in a frame, at most


SPEEDS = (
    Speed("slow motion", "phase", 2.4),
    Speed("phase by phase", "phase", 0.9),
    Speed("example by example", "example", 0.4),
    Speed("slower", "tick", 0.25),
    Speed("normal speed", "tick", 0.025),
    Speed("faster", "tick", 0.025, ticks=5),
    Speed("fastest", "tick", 0.025, ticks=math.inf),
)
NORMAL = 4
REPLAY_FRAMES = 50  # that a rerun is spread over


class Trainer:
    def __init__(self, model: BaseModel, speed: int = NORMAL) -> None:
        self.model, self.speed = model, speed
        # Naming it asks for speed. Frames are too short for compiling ever to seem worth it.
        model.engine = "auto"  # type: ignore[assignment]
        self.forever = False
        self.until: int | None = None  # the tick that "train once", or a rerun, is heading for
        self.replay, self.history = Replay(model), History(model)
        self.tested: list[float] | None = None  # the activations that the test button put on show
        self.task_since = model.progress  # for telling a stall from a fresh start
        self._pace = 500_000 / len(model.links)  # examples a second, until it has been measured

    @property
    def running(self) -> bool:
        return (self.forever or self.until is not None) and not self.model.stopped

    @property
    def is_large(self) -> bool:
        return len(self.model.links) > LIVE_LINKS

    def toggle(self) -> None:
        self.forever, self.until = not self.running, None

    def stop(self) -> None:
        self.forever, self.until = False, None

    def step(self, unit: str) -> None:
        """One phase, example or tick. A long tick goes on over the next frames."""
        self.stop()
        if unit == "tick":
            self.until = self.model.progress.ticks + 1
        self._advance(unit, ticks=1)

    def frame(self) -> None:
        if self.running:
            if self.until is None:
                self._advance(SPEEDS[self.speed].unit, SPEEDS[self.speed].ticks)
            else:
                self._advance(
                    "tick", min(self.until - self.model.progress.ticks, math.ceil(self.until / REPLAY_FRAMES))
                )

    def _advance(self, unit: str, ticks: float) -> None:
        model = self.model
        if model.stopped:
            return
        self.tested = None
        if unit == "phase" and not self.is_large:
            self.replay.watch(model.step_phase, animate=True)
            self.history.note()
            return
        if unit == "tick" and not model.progress.phase:
            self._all_but_the_last_example(ticks)
        if self.is_large:
            model.step_examples()
        else:
            self.replay.watch(model.step_examples)
            self.history.note()
        if self.until is not None and model.progress.ticks >= self.until:
            self.until = None

    def respond(self, inputs: np.ndarray) -> np.ndarray:
        """The hidden and output activations for many inputs. Changes nothing."""
        activations = self.model.on_engine(lambda engine: engine.each(Respond(all_nodes=True), inputs), len(inputs))[0]
        return activations[:, [not node.is_input for node in self.model.nodes]]

    def measure(self, name: str) -> Any:
        """One of the model's measures: as it is now if that is quick to find, or else as the last step left it."""
        model: Any = self.model
        is_quick = not model.sampled and len(model.links) * len(model.task.all_rows.table) <= MEASURED_AT_ONCE
        return getattr(model, name) if is_quick and not self.running else model.MEASURES[name].recorded(model)

    def _all_but_the_last_example(self, ticks: float) -> None:
        """Frames end with a tick where they can. The last example is left for the replay to watch."""
        model, began, shown = self.model, time.perf_counter(), self.model.progress.shown
        seconds = FRAME_SECONDS * (1 + len(model.links) / 1000)  # reading and drawing a big network takes long anyway
        affordable = self._pace * seconds
        goal = min(model.progress.ticks + ticks, model.runner.activity.last_step or math.inf)
        while not model.stopped:
            left = model.runner.activity.step_length - model.progress.shown_this_tick
            cut_short = left > 2 * affordable
            last = cut_short or model.progress.ticks + 1 >= goal or time.perf_counter() - began > seconds
            count = min(left - 1, int(affordable) + 1 if cut_short else left) if last else left
            if count > 0:
                model.step_examples(count)
            if last:
                break
        if model.progress.shown > shown:
            self._pace = (model.progress.shown - shown) / (time.perf_counter() - began)
