"""The frame around the pages: tabs, the address bar and error messages. All its state belongs to one browser tab."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import markdown
import solara

from . import sharing
from .experiments_page import experiments_page
from .model_pages import MODEL_PAGES
from .pages import delta_page, network_page
from .widgets import Address, Bench, Download, Ticker, box, button, text
from .workspace import Workspace

HERE = Path(__file__).parent
PAGES = {"multilayer": "Multilayer", "perceptron": "Perceptron", "delta": "Delta network", "experiments": "Experiments"}
STYLE = (HERE / "style.css").read_text(encoding="utf-8")


@solara.component
def Bare(children: list[Any] = []) -> Any:  # noqa: B006
    return solara.v.Html(tag="div", children=children)


@solara.component
def Shell() -> None:
    router = solara.use_router()
    space = solara.use_memo(lambda: Workspace(router.parts[0] or "multilayer", router.search or ""), [])
    solara.use_effect(lambda: space.close, [])
    _, set_version = solara.use_state(0)
    frame, moment = solara.use_reactive(0), solara.use_reactive(0)
    bench = Bench(space, lambda: set_version(lambda last: last + 1), frame, moment)
    session = space.session

    def next_chunk(_: Any) -> None:
        with space.session.reporting():
            if space.sweep and space.sweep.running:
                space.sweep.advance()
        bench.redraw()

    with box("nn"):
        solara.Style(STYLE)
        Address(address=sharing.address(space.page, session.model) if space.page in MODEL_PAGES else f"/{space.page}")
        Download(file=solara.use_memo(lambda: json.dumps(space.download), [space.download["number"]]))
        beat = {
            "running": bool(space.sweep and space.sweep.running),
            "frame": space.sweep and space.sweep.done,
            "seconds": 0.02,
        }
        Ticker(beat=json.dumps(beat), event_due=next_chunk)
        with box("top", tag="header"):
            text("nnagents", tag="h1")
            with box("tabs", tag="nav", **{"aria-label": "Models"}):
                for page, caption in PAGES.items():
                    button(bench, caption, partial(space.turn_to, page), down=page == space.page, look="tab")
            with box("tabs aside", tag="nav", **{"aria-label": "Views"}):
                for caption, info in (("Interface", False), ("Info", True)):
                    button(
                        bench,
                        caption,
                        partial(setattr, space, "info", info),
                        down=info == space.info,
                        look="tab",
                    )
        with box("alerts", role="alert"):
            if session.message:
                text(session.message)
                button(bench, "dismiss", lambda: None, look="small")
        with box("about" if space.info else f"page {space.page}", tag="main").key(f"{space.page} {space.info}"):
            if space.info:
                html = markdown.markdown((HERE / "info" / f"{space.page}.md").read_text(encoding="utf-8"))
                solara.HTML(tag="article", unsafe_innerHTML=html)  # solara.Markdown would ask the internet for KaTeX
            elif space.page == "experiments":
                experiments_page(bench)
            else:
                (delta_page if space.page == "delta" else network_page)(bench)
