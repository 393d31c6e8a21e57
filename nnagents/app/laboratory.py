"""The panels beside the NetLogo page. They stay shut until asked for, so that a beginner is not crowded."""

from ..models import DeltaModel, MultilayerModel
from .panels.build import build
from .panels.compare import compare
from .panels.inspector import inspector
from .panels.learnt import learnt
from .panels.share import share
from .widgets import Bench, box, button, text

PANELS = {
    "Learnt": (learnt, "the truth table, the decision boundary, and what each hidden node stands for"),
    "Inspect": (inspector, "any node or link: its messages and its arithmetic; edit, freeze or lesion it"),
    "Build": (build, "other layers, rules and tasks, or a table of your own"),
    "Compare": (compare, "the same run again, with another rule or rate"),
    "Share": (share, "save and open runs, export them, or copy one as Python"),
}


def laboratory(bench: Bench) -> None:
    session = bench.session
    names = ["Inspect", "Share"] if isinstance(session.model, DeltaModel) else list(PANELS)
    with box("tabs lab", tag="nav", **{"aria-label": "Laboratory"}):
        for name in names:
            is_open = name == session.panel
            button(
                bench,
                name,
                bench.store("panel", None if is_open else name),
                down=is_open,
                look="tab",
                help=PANELS[name][1],
            )
    if session.panel:
        with box("panel", tag="section", **{"aria-label": session.panel}).key(session.panel):
            PANELS[session.panel][0](bench)
    elif isinstance(session.model, MultilayerModel):
        with box("contents", tag="dl"):
            for name in names:
                text(name, tag="dt")
                text(PANELS[name][1], tag="dd")
