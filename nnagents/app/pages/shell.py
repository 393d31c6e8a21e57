"""The frame around the pages: tabs, undo, the address bar and error messages."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import markdown
import solara

from ...display.room import shortened
from ...models import DeltaModel
from ..state.exhibits import NETLOGO_STYLE
from ..state.library import LIBRARY
from ..state.tabs import TABS
from ..state.workspace import EXPERIMENTS
from ..widgets.components import Address, DoubleClickGuard, Download, Ticker
from ..widgets.controls import button
from ..widgets.elements import box, text
from ..widgets.tab import Tab
from .experiments import experiments_page
from .general import general_page
from .library import about_model, library_page
from .netlogo import delta_page, network_page

HERE = Path(__file__).parent
PAGES = {path: exhibit.title for path, exhibit in NETLOGO_STYLE.items()} | {LIBRARY: "Library"}
STYLE = (HERE / "style.css").read_text(encoding="utf-8")


@solara.component
def Shell() -> None:
    """It is empty until the browser has said which tab it is."""
    tab: Tab | None
    tab, set_tab = solara.use_state(None)
    _, show_version = solara.use_state(0)
    solara.use_effect(lambda: partial(TABS.leave, tab.token) if tab else None, [tab])

    def arrive(page: dict[str, Any]) -> None:
        set_tab(Tab(*TABS.arrive(page["token"], page["address"], page["isLink"]), show_version))  # type: ignore[arg-type]

    with box("nn"):
        solara.Style(STYLE)
        place = tab and {"token": tab.token, "address": tab.space.address, "visits": tab.space.visits}
        moved = tab.handler(tab.space.return_to) if tab else lambda _: None
        Address(place=json.dumps(place), event_arrived=arrive, event_moved=moved)
        DoubleClickGuard()
        if tab:
            tab.keys_taken.clear()
            with tab.space.lock:
                _header(tab)
                _alert(tab)
                _main(tab)
                Download(file=tab.download)
                _SweepWatch(tab, tab.version)


def _header(tab: Tab) -> None:
    space, state = tab.space, tab.space.state
    with box("top", tag="header"):
        text("nnagents", tag="h1")
        with box("tabs", tag="nav", label="Pages"):
            last = space.session.exhibit
            for page, caption in (PAGES | {last.path: shortened(last.title, 24), EXPERIMENTS: "Experiments"}).items():
                button(tab, caption, partial(space.turn_to, page), down=page == space.page, look="tab")
        with box("undoing"):
            # Both are shown, or one would move under the pointer.
            if (state.undoable or state.redoable) and space.page != LIBRARY:
                words, redone = state.undo_caption, "".join(step.what for step in state.redoable[-1:])
                button(tab, words, state.undo, look="small long", help=words, disabled=not state.undoable)
                button(tab, "redo", state.redo, look="small", help=redone, disabled=not state.redoable)
        with box("tabs", tag="nav", label="Views"):
            for caption, info in (("Interface", False), ("Info", True)):
                button(tab, caption, partial(space.turn_to, space.page, info), down=info == space.info, look="tab")


def _alert(tab: Tab) -> None:
    space = tab.space
    with box("alerts", role="alert"):
        if space.alert:
            text(space.alert)
            if space.message:
                button(tab, "dismiss", lambda: None, look="small")  # any action clears the message
            else:
                button(tab, "discard it", space.state.discard_drafts, look="small")


def _main(tab: Tab) -> None:
    space = tab.space
    exhibit = None if space.page in (LIBRARY, EXPERIMENTS) else space.session.exhibit
    if exhibit is None:
        look, page = space.page, library_page if space.page == LIBRARY else experiments_page
    elif issubclass(exhibit.model_class, DeltaModel):
        look, page = "delta", delta_page
    else:
        look, page = (space.page, network_page) if exhibit.is_netlogo else ("general", general_page)
    with box("about" if space.info else f"page {look}", tag="main").key(f"{space.page} {space.info}"):
        if not space.info:
            page(tab)
            return
        if exhibit and not exhibit.is_netlogo:
            about_model(exhibit)
        file = HERE / "info" / f"{space.page.partition('/')[0]}.md"
        html = markdown.markdown(file.read_text(encoding="utf-8"))
        solara.HTML(tag="article", unsafe_innerHTML=html)  # solara.Markdown would ask the internet for KaTeX


@solara.component
def _SweepWatch(tab: Tab, version: int) -> None:
    """A sweep goes on as long as it is asked how far it is, whatever page is on show."""
    asked, set_asked = solara.use_state(0)
    sweep = tab.space.sweep

    def ask(_: int) -> None:
        if sweep:
            sweep.progress()
        set_asked(asked + 1)
        if tab.space.page == EXPERIMENTS:
            tab.redraw()

    # It asks once more after the end, since that may come between this and the drawing of the page.
    has_ended = solara.use_memo(lambda: not (sweep and sweep.is_running), [asked, sweep])
    Ticker(beat=json.dumps({"running": not has_ended, "frame": asked, "seconds": 0.25}), event_due=ask)


@solara.component
def _Bare(children: list[Any] = []) -> Any:  # noqa: B006
    return solara.v.Html(tag="div", children=children)


_PATHS = ["/", *(spelling for path in (*PAGES, EXPERIMENTS) for spelling in (path, path.title()))]
ROUTES = [solara.Route(path, component=Shell, label="nnagents", layout=_Bare) for path in _PATHS]
