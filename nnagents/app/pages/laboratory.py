"""The panels beside the NetLogo page. They stay shut until asked for, so that a beginner is not crowded."""

import json
from functools import partial

from ...models import MultilayerModel
from ..state.panels import panels_for
from ..state.testing import result_lines
from ..widgets.components import Dialog, Reveal
from ..widgets.controls import button
from ..widgets.elements import box, text
from ..widgets.tab import Tab
from .panels.build import build
from .panels.compare import compare
from .panels.draw import draw
from .panels.inspector import inspector
from .panels.learnt import learnt
from .panels.predict import predict
from .panels.share import share

PANELS = {
    "Draw": (draw, "draw on its grid of inputs, and see the answer"),
    "Learnt": (
        learnt,
        "its answers and decision boundary, its weights, and what its hidden nodes make of each pattern",
    ),
    "Inspect": (inspector, "any node or link: its messages and its arithmetic; edit, freeze or lesion it"),
    "Build": (build, "the rest of the model's settings and, for the multilayer network, a table of your own"),
    "Compare": (compare, "the same run again, with another rule or rate"),
    "Predict": (predict, "its answer for a row that you type, or for a table of new rows"),
    "Share": (share, "save and open runs, export them, or copy one as Python"),
}


def laboratory(tab: Tab, home: str = "") -> None:
    """The panels' tabs, a test's result, and the open panel. `home` names what the page has there while none is."""
    session = tab.session
    names = panels_for(session.model)
    with box("tabs lab", tag="nav", label="Laboratory"):
        if home:
            button(tab, home, partial(_open, tab, None), down=not session.panel, look="tab")
        for name in names:
            is_open = name == session.panel
            show = partial(_open, tab, None if is_open and session.exhibit.is_netlogo and not home else name)
            button(tab, name, show, down=is_open, look="tab once", help=PANELS[name][1])
    close = tab.handler(lambda _: setattr(session.trainer, "dialog", []))
    Dialog(lines=json.dumps(result_lines(session.trainer)), event_closed=close).key("dialog")
    Reveal(subject=f"{session.panel} {session.selected}")
    if session.panel and session.panel in names:
        with box("panel", tag="section", label=session.panel).key(session.panel):
            PANELS[session.panel][0](tab)
    elif isinstance(session.model, MultilayerModel):
        with box("contents", tag="dl"):
            for name in names:
                text(name, tag="dt")
                text(PANELS[name][1], tag="dd")


def _open(tab: Tab, panel: str | None) -> None:
    tab.session.panel, tab.session.trainer.dialog = panel, []  # which would take its room
