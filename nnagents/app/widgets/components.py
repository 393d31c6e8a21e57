"""The Vue files as Solara's components. Each file says what it does."""

from collections.abc import Callable
from typing import Any

import solara

Callback = Callable[[Any], None]


@solara.component_vue("vue/address.vue")
def Address(place: str, event_arrived: Callback, event_moved: Callback) -> None:
    """The address bar, the browser's history, and the token by which the tab finds its workspace."""


@solara.component_vue("vue/button.vue")
def Button(spec: str, event_pressed: Callback) -> None:
    """Plain, or a toggle."""


@solara.component_vue("vue/chart.vue")
def Chart(frame: str, option: str, event_saved: Callback) -> None:
    """An ECharts `option`, in a `frame` of heading, key and axes' names."""


@solara.component_vue("vue/clicks.vue")
def DoubleClickGuard() -> None:
    """Keeps the second click of a double one from whatever the first has brought under the pointer, and from a
    button that is to act `once`.
    """


@solara.component_vue("vue/control.vue")
def Control(spec: str, event_changed: Callback) -> None:
    """A slider, chooser, switch or box."""


@solara.component_vue("vue/copyable.vue")
def Copyable(caption: str, words: str) -> None:
    """Text with a button that copies it."""


@solara.component_vue("vue/dialog.vue")
def Dialog(lines: str, event_closed: Callback) -> None:
    """It is open while it has lines."""


@solara.component_vue("vue/download.vue")
def Download(file: str) -> None:
    """Saves each new file."""


@solara.component_vue("vue/grid.vue")
def Grid(spec: str, event_painted: Callback) -> None:
    """Coloured cells, which may be drawn on."""


@solara.component_vue("vue/maps.vue")
def Maps(spec: str) -> None:
    """The decision boundary and the hidden nodes' maps."""


@solara.component_vue("vue/network.vue")
def NetworkView(plan: str, scene: str, event_picked: Callback, event_resized: Callback) -> None:
    """NetLogo's view."""


@solara.component_vue("vue/reveal.vue")
def Reveal(subject: str) -> None:
    """When that changes it scrolls the box around it into sight, which in a narrow window is far down."""


@solara.component_vue("vue/table.vue")
def Table(spec: str, event_picked: Callback) -> None:
    """Its rows may be clickable."""


@solara.component_vue("vue/ticker.vue")
def Ticker(beat: str, event_due: Callback) -> None:
    """Asks for the next frame."""


@solara.component_vue("vue/timeline.vue")
def Timeline(spec: str) -> None:
    """A protocol's stages in a row."""


@solara.component_vue("vue/upload.vue")
def Upload(caption: str, accept: str, limit: int, event_sent: Callable[..., None]) -> None:
    """Sends a file in pieces."""
