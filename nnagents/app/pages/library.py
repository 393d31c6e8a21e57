"""The Library page, and the Info of its models."""

import base64
import json
from functools import partial

from ..state import library
from ..state.errors import described
from ..state.exhibits import Exhibit
from ..state.timeline import stages
from ..widgets.components import Timeline
from ..widgets.controls import button
from ..widgets.elements import box, text
from ..widgets.tab import Tab


def library_page(tab: Tab) -> None:
    """A card for each model, the user's own first."""
    exhibits = [exhibit for exhibit in tab.space.exhibits.values() if not exhibit.is_netlogo]
    for words in library.without_cards():
        with box("card"):
            text(words, "hint")
    for exhibit in sorted(exhibits, key=lambda each: bool(each.call and each.call.imported == "classic")):
        with box("card", tag="section", label=exhibit.title):
            button(tab, exhibit.title, partial(tab.space.turn_to, exhibit.path), look="card-title")
            try:
                _card(exhibit)
            except Exception as error:  # a user's model may fail as it is made
                text(described(error), "status bad")


def _card(exhibit: Exhibit) -> None:
    picture = base64.b64encode(library.picture(exhibit).encode()).decode()
    text(library.sentence(exhibit), "sentence")
    box("", tag="img", alt="Its network", src=f"data:image/svg+xml;base64,{picture}")
    if protocol := exhibit.own.get("protocol"):
        Timeline(spec=json.dumps({"stages": stages(protocol), "present": None}))


def about_model(exhibit: Exhibit) -> None:
    """Its docstring, which stays text."""
    with box("", tag="article"):
        text(library.sentence(exhibit), tag="h2")
        for heading, words in library.paragraphs(exhibit):
            if heading:
                text(heading, tag="h2")
            with box("", tag="p"):
                for tag, part in library.marked_up(words):
                    text(part, tag=tag)
