"""The parts of a page that only show something."""

import functools
import json
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, TypeVar

import ipyvue
import numpy as np
import solara

from ...core.pictured import pictures
from ...display.colours import or_missing
from ...display.plots import Plot
from ..state.errors import described
from ..state.outlook import Status
from ..state.view import as_base64
from . import echarts
from .components import Callback, Chart, Grid, Table, Ticker
from .tab import Tab

Result = TypeVar("Result")


def live(tab: Tab, draw: Callable[[Tab], Any], at_each: solara.Reactive[int] | None = None) -> None:
    """A part that is drawn again without the rest of the page: by default, at each moment of training."""
    _Live(tab, draw, tab.moment if at_each is None else at_each, tab.version)


@solara.component
def _Live(tab: Tab, draw: Callable[[Tab], Any], counter: solara.Reactive[int], version: int) -> None:
    counter.get()
    tab.keys_taken.clear()
    with box("live"), tab.space.lock:
        try:
            draw(tab)
        except Exception as error:  # looking may fail in a user's rule
            status_line(Status(described(error), "bad"))


def afterwards(tab: Tab, name: str, needs: list[Any], make: Callable[[], Result]) -> Result | None:
    """As `Tab.remembered`, for something slow in a live part. It is None until the browser has had the rest."""
    turn = tab.remembered(f"the turn of {name}", needs, lambda: SimpleNamespace(has_come=False))
    if turn.has_come:
        return tab.remembered(name, needs, make)

    def ask(_: int) -> None:
        turn.has_come = True
        tab.moment.value += 1

    Ticker(beat=json.dumps({"running": True, "frame": id(turn), "seconds": 0}), event_due=ask).key(name)
    return None


@functools.cache
def _element(tag: str) -> Any:
    """A class for each tag. Otherwise a widget would be reused for whatever next stands in its place, tag and all."""
    return type(tag, (ipyvue.Html,), {}).element  # type: ignore[attr-defined]


def box(classes: str, tag: str = "div", label: str | None = None, **attributes: str) -> Any:
    """For a `with` block. A screen reader says the `label`."""
    return _element(tag)(tag=tag, class_=classes, attributes=attributes | ({"aria-label": label} if label else {}))


def text(words: str, classes: str = "", tag: str = "div", **attributes: str) -> None:
    """It is never taken for HTML."""
    _element(tag)(tag=tag, class_=classes, children=[words], attributes=attributes)


def status_line(status: Status) -> None:
    """In its tone's colour."""
    text(status.words, f"status {status.tone}")


def monitor(caption: str, value: str) -> None:
    """As in NetLogo."""
    with box("monitor"):
        text(caption)
        text(value, tag="output", title=value, **{"aria-label": caption, "aria-live": "off"})


def chart(tab: Tab, plot: Plot) -> None:
    """It fills the room that is left, and can be saved as a figure."""
    frame, option = (json.dumps(part(plot)) for part in (echarts.frame, echarts.option))
    save = tab.handler(lambda _: tab.offer("plot.svg", pictures().history_svg([plot])))
    Chart(frame=frame, option=option, event_saved=save).key(tab.key(f"chart {plot.title}"))


def grid(
    tab: Tab,
    caption: str,
    places: np.ndarray,
    colours: list[str],
    paint: Callback | None = None,
    is_matrix: bool = False,
    **spec: Any,
) -> None:
    """Each cell is a place among the colours. `changes` are played, and `across` stands under it."""
    rows, columns = places.shape
    aspect = float(np.clip(columns / rows, 1.5 if is_matrix and rows != columns else 0.5, 6))  # matrices lie flat
    spec = {"changes": [], "caption": caption, "shape": places.shape, "aspect": aspect, "paintable": bool(paint)} | spec
    spec |= {"places": as_base64(places), "colours": or_missing(colours)}
    Grid(spec=json.dumps(spec), event_painted=paint or (lambda _: None)).key(tab.key(f"grid {caption}"))


def table(
    caption: str, head: Sequence[Any], rows: Sequence[Sequence[Any]], pick: Callback | None = None, **spec: Any
) -> None:
    """`pick` gets the number of a row that is clicked. `grounds` colours each cell, `chosen` marks a row, and `look`
    styles it.
    """
    spec |= {"caption": caption, "head": list(map(str, head)), "rows": [list(map(str, row)) for row in rows]}
    Table(spec=json.dumps(spec | {"pickable": pick is not None}), event_picked=pick or (lambda _: None))
