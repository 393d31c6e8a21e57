"""NetLogo's view, with the counter and the speed slider above it."""

import json
import time
from functools import partial
from typing import Any

import solara

from ..state import editing
from ..state.speeds import SPEEDS
from ..state.status import ticks
from ..widgets.components import NetworkView, Ticker
from ..widgets.controls import button, control
from ..widgets.elements import box, live, text
from ..widgets.tab import Tab
from .panels.draw import show_drawing

MOMENTS_A_SECOND = 6
_MOMENTS_SHARE = 0.15  # of the time, at most
_LONGEST_WAIT = 2  # seconds
_NEVER = solara.Reactive(0)  # for a part that is drawn only with the whole page


def world(tab: Tab) -> None:
    """For any model."""
    trainer = tab.session.trainer

    def set_speed(stop: str) -> None:
        trainer.speed = range(len(SPEEDS))[int(stop)]

    with box("strip above-view"):
        live(tab, _ticks, at_each=tab.frame)
        control(tab, "speed", "speed", trainer.speed, set_speed, stops=[speed.name for speed in SPEEDS])
        for unit in ("example", "phase") if trainer.model.TICK == "epoch" else ("phase",):
            is_off = trainer.model.stopped or trainer.has_own_step or (unit == "phase" and trainer.is_large)
            button(tab, f"one {unit}", partial(trainer.step, unit), runs=True, look="small", disabled=is_off)
    with box("world"):
        live(tab, _work_out_answers, at_each=_NEVER)
        live(tab, _view, at_each=tab.frame)
        _Pacer(tab, tab.version)


def _ticks(tab: Tab) -> None:
    text(ticks(tab.session.model), "ticks")


def _work_out_answers(tab: Tab) -> None:
    """For the view. In a large network that is slow, and would hold up a run's last frame."""
    show_drawing(tab)
    trainer = tab.session.trainer
    if not (trainer.tested or trainer.is_fast):
        trainer.replay.answer(is_hurried=False)


def _view(tab: Tab) -> None:
    session, view = tab.session, tab.view

    def pick(thing: str | list[int]) -> None:
        if name := thing if isinstance(thing, str) else view.link_in_matrix(*thing):
            editing.pick(session, name)

    def resize(size: list[int]) -> None:
        width, height = (min(max(int(side), 120), 8_000) for side in size)
        if (width, height) != tab.view_size:
            tab.view_size = width, height
            tab.redraw()

    inspected = editing.inspected(session).name if session.panel == "Inspect" else None
    NetworkView(
        plan=tab.remembered("plan", [view], lambda: json.dumps(view.plan)),
        scene=json.dumps(view.scene(session.show_weights, inspected)),
        event_picked=tab.handler(pick),
        event_resized=resize,
    )


def _next_moment(tab: Tab) -> None:
    """If it is due. On a busy server they come less often, so that a click has less to wait behind."""
    began, trainer = time.monotonic(), tab.session.trainer
    if began >= tab.moment_due or (trainer.running and not trainer.is_fast):
        tab.moment.set(tab.moment.peek() + 1)
        wait = max(1 / MOMENTS_A_SECOND, (time.monotonic() - began) / _MOMENTS_SHARE)
        tab.moment_due = began + min(wait, _LONGEST_WAIT)


@solara.component
def _Pacer(tab: Tab, version: int) -> None:
    """The page asks for each frame once it has the last: no thread, no backlog, and it stops with the tab."""
    trainer, frame = tab.session.trainer, tab.frame.get()
    tab.toggling.get()

    def state() -> Any:
        return trainer.running, trainer.needs_frames, trainer.stage_settings

    def next_frame(after: int) -> None:
        if after == tab.frame.peek():
            before = state()
            tab.space.frame()
            tab.frame.set(after + 1)
            _next_moment(tab)
            if state() != before:
                tab.redraw()

    is_paced = trainer.running and trainer.until is None
    seconds = SPEEDS[trainer.speed if is_paced else -1].seconds
    Ticker(beat=json.dumps({"running": state()[1], "frame": frame, "seconds": seconds}), event_due=next_frame)
