"""A grid of inputs to draw on, with the network's answer beside it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ....display import colours
from ...state.drawing import DAMAGE, RANDOM_AT_ONCE, Answer, Pad, grid_of
from ...state.speeds import SPEEDS
from ...widgets.controls import button, control
from ...widgets.elements import box, chart, grid, live, text
from ...widgets.tab import Tab

_OWN = "(your drawing)"
_QUICK_LINKS = 5_000  # with more, answering would hold up the training


def draw(tab: Tab) -> None:
    """The panel."""
    pad = _pad(tab)
    with box("strip wrapping tools"):
        options = [*pad.patterns, *[_OWN] * (not pad.name or tab.session.painted is not None)]
        control(tab, "chooser", "pattern", pad.name or _OWN, _shown(tab, pad.choose), options=options)
        tools = [
            ("damage", pad.damage, f"Invert {DAMAGE:.0%} of the cells, chosen by chance."),
            ("invert", pad.invert, "Invert all the cells."),
            ("clear", pad.clear, "Switch all the cells off."),
            ("random", pad.scramble, "Switch each cell on or off by chance."),
            *[("hide half", pad.hide_half, "Leave the lower half neither on nor off.")] * pad.is_memory,
            *[("store it", pad.store, "Have the network learn this pattern too.")] * pad.is_memory,
            *[(f"store {RANDOM_AT_ONCE} random", pad.store_random, "To see how many it can hold.")] * pad.is_memory,
        ]
        for caption, action, about in tools:
            button(tab, caption, _shown(tab, action), look="small", help=about)
    live(tab, _answer)


def _pad(tab: Tab) -> Pad:
    session = tab.session
    return tab.remembered("pad", [session.trainer, session.model.task], lambda: Pad(session))


def _found(tab: Tab) -> tuple[Answer, list[Any]]:
    session, pad = tab.session, _pad(tab)
    needs = [pad, session.drawing, session.model.progress, session.trainer.changes]
    return tab.remembered("answer", needs, lambda: (answer := Answer(pad), answer.plots()))


def show_drawing(tab: Tab) -> None:
    """Have the view show the drawing and its answer, unless it is following training or a test."""
    session, trainer = tab.session, tab.session.trainer
    is_wanted = session.panel == "Draw" or (session.drawing is not None and not session.exhibit.is_netlogo)
    is_taken = trainer.running or trainer.is_stepping or (trainer.tested and trainer.tested.targets)
    if is_wanted and not is_taken and grid_of(session.model):
        trainer.tested = _found(tab)[0].test


def _shown(tab: Tab, change: Callable[..., None]) -> Callable[..., None]:
    def change_and_show(*arguments: Any) -> None:
        change(*arguments)
        tab.session.trainer.tested, tab.session.trainer.is_stepping = None, False

    return change_and_show


def _answer(tab: Tab) -> None:
    if tab.session.trainer.running and len(tab.session.model.links) > _QUICK_LINKS:
        text("The answer will be back when training stops.", "hint")
        return
    pad, (answer, plots) = _pad(tab), _found(tab)
    paint = tab.handler(_shown(tab, lambda stroke: pad.paint(stroke["cells"], stroke["on"])))
    with box("strip pads"):
        cells = colours.levels(pad.drawing[pad.places], pad.low, pad.high).reshape(pad.shape)
        grid(tab, "Draw here", cells, colours.BRIGHTNESS, paint, across="a stroke from white erases")
        if answer.shape:
            ends = (pad.low, pad.high) if pad.is_memory else (min(0, answer.states.min()), 1)
            changes = [[cell, int(colours.levels(np.array(value), *ends))] for cell, value in answer.changes]
            start = colours.levels(answer.states[0], *ends).reshape(answer.shape)
            seconds = SPEEDS[tab.session.trainer.speed].seconds_a_change(len(changes))
            about = "click to see it again" * bool(changes)
            grid(tab, "Its answer", start, colours.BRIGHTNESS, changes=changes, seconds=seconds, across=about)
    text(answer.words, "status answer")
    for plot in plots:
        chart(tab, plot)
