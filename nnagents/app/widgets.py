"""NetLogo's widgets. The Vue files only draw and report; their props are JSON text, which travels fastest."""

import functools
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import ipyvue
import solara

from ..core.parameters import Choice, Number, Parameter
from ..tables.cells import MAX_BYTES, require_small
from .session import Session
from .workspace import Workspace

Callback = Callable[[Any], None]


@solara.component_vue("vue/control.vue")
def _Control(spec: str, event_changed: Callback) -> None: ...


@solara.component_vue("vue/button.vue")
def _Button(spec: str, event_pressed: Callback) -> None: ...


@solara.component_vue("vue/chart.vue")
def _Chart(heading: str, option: str) -> None: ...


@solara.component_vue("vue/table.vue")
def _Table(spec: str, event_picked: Callback) -> None: ...


@solara.component_vue("vue/network.vue")
def NetworkView(plan: str, scene: str, event_picked: Callback) -> None: ...


@solara.component_vue("vue/ticker.vue")
def Ticker(beat: str, event_due: Callback) -> None: ...


@solara.component_vue("vue/dialog.vue")
def Dialog(lines: str, event_closed: Callback) -> None: ...


@solara.component_vue("vue/address.vue")
def Address(address: str) -> None: ...


@solara.component_vue("vue/maps.vue")
def Maps(spec: str) -> None: ...


@solara.component_vue("vue/upload.vue")
def _Upload(caption: str, accept: str, limit: int, event_chosen: Callable[..., None]) -> None: ...


@solara.component_vue("vue/download.vue")
def Download(file: str) -> None: ...


@solara.component_vue("vue/copyable.vue")
def Copyable(caption: str, words: str) -> None: ...


@dataclass(frozen=True, eq=False)
class Bench:
    """What a page's widgets need: the tab's workspace, and ways to redraw all the page or its live parts."""

    space: Workspace
    redraw: Callable[[], None]
    frame: solara.Reactive[int]
    moment: solara.Reactive[int]  # moves on a few times a second, which is enough for curves and tables

    @property
    def session(self) -> Session:
        return self.space.session

    def act(self, action: Callable[..., Any]) -> Callable[..., None]:
        def handler(*arguments: Any) -> None:
            self.session.message = ""
            with self.session.reporting():
                action(*arguments)
            self.redraw()

        return handler

    def store(self, name: str, value: Any) -> Callable[[], None]:
        return lambda: setattr(self.session, name, value)


@solara.component
def Live(bench: Bench, draw: Callable[[Bench], Any], every_frame: bool = False) -> None:
    """Drawn again while the model trains, unlike the rest of the page. Looking may fail in a user's rule."""
    (bench.frame if every_frame else bench.moment).get()
    with box("live"):
        try:
            draw(bench)
        except Exception as error:
            text(f"{type(error).__name__}: {error}", "status bad")


@functools.cache
def _element(tag: str) -> Any:
    """A class for each tag. Otherwise a widget would be reused for whatever next stands in its place, tag and all."""
    return type(tag, (ipyvue.Html,), {}).element  # type: ignore[attr-defined]


def box(classes: str, tag: str = "div", **attributes: str) -> Any:
    return _element(tag)(tag=tag, class_=classes, attributes=attributes)


def text(words: str, classes: str = "", tag: str = "div", **attributes: str) -> None:
    _element(tag)(tag=tag, class_=classes, children=[words], attributes=attributes)


def button(bench: Bench, caption: str, action: Callable[[], Any], **spec: Any) -> None:
    """`down` makes it a toggle, `forever` marks it as NetLogo does, and `look` adds a style."""
    _Button(spec=json.dumps({"caption": caption, **spec}), event_pressed=bench.act(lambda _: action()))


def control(bench: Bench, kind: str, caption: str, value: Any, action: Callback, **spec: Any) -> None:
    """A slider, chooser, switch or input box. The action gets text, or a switch's boolean."""
    spec |= {
        "kind": kind,
        "caption": caption,
        "value": value if kind == "switch" else "" if value is None else str(value),
    }
    _Control(spec=json.dumps(spec | {"refusals": bench.session.refusals}), event_changed=bench.act(action)).key(
        f"{kind} {caption} {spec.get('place')}"
    )


def setting(bench: Bench, name: str, **spec: Any) -> None:
    """The widget that a parameter's declaration calls for."""
    session = bench.session
    parameter: Parameter = session.parameters[name]
    value, kind = session.value(name), "input"
    if isinstance(parameter, Number) and parameter.slider:
        kind, spec["range"] = "slider", parameter.slider
    elif isinstance(parameter, Choice) or name == "target_function":
        uploaded = session.tables if name == "target_function" else ()
        kind, spec["options"] = "chooser", list(dict.fromkeys([*getattr(parameter, "options", ()), *uploaded, value]))
    spec |= {"help": parameter.help, "waiting": name in session.waiting}
    control(bench, kind, name.replace("_", "-"), value, lambda typed: session.set(name, typed), **spec)


def upload(bench: Bench, caption: str, accept: str, receive: Callable[[str, bytes], None]) -> None:
    def chosen(file: dict[str, Any], buffers: Sequence[bytes] = ()) -> None:
        require_small(file["size"])
        receive(file["name"], b"".join(buffers))

    _Upload(caption=caption, accept=accept, limit=MAX_BYTES, event_chosen=bench.act(chosen))


def monitor(caption: str, value: str) -> None:
    with box("monitor"):
        text(caption)
        text(value, tag="output", **{"aria-label": caption, "aria-live": "off"})


def chart(heading: str, option: dict[str, Any]) -> None:
    _Chart(heading=heading, option=json.dumps(option)).key(heading)


def table(
    caption: str, head: Sequence[Any], rows: Sequence[Sequence[Any]], pick: Callback | None = None, **spec: Any
) -> None:
    """`pick` gets the number of a row that is clicked. `shades` gives each cell a depth of colour from 0 to 1."""
    spec |= {"caption": caption, "head": list(map(str, head)), "rows": [list(map(str, row)) for row in rows]}
    _Table(spec=json.dumps(spec | {"pickable": pick is not None}), event_picked=pick or (lambda _: None)).key(caption)
