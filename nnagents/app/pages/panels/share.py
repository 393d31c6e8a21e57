"""Getting a run out of the page, and back in."""

from ...state import sharing
from ...widgets.components import Copyable
from ...widgets.controls import button, upload
from ...widgets.elements import box, live, text
from ...widgets.tab import Tab


def share(tab: Tab) -> None:
    """The panel."""
    session = tab.session
    with box("strip"):
        button(tab, "save run", lambda: tab.offer("run.json", sharing.saved_run(session)))
        button(tab, "history as CSV", lambda: tab.offer("history.csv", sharing.history(session.trainer)))
        button(tab, "view as image", lambda: tab.offer("network.png", None))
        button(tab, "plots as SVG", lambda: tab.offer("plots.svg", sharing.plots(session)))
    upload(tab, "Open a saved run", ".json", tab.space.open_saved)
    Copyable(caption="copy link", words=sharing.address(session))
    text(sharing.about_link(session), "hint")
    live(tab, _script)


def _script(tab: Tab) -> None:
    Copyable(caption="copy as Python", words=sharing.script(tab.session))
