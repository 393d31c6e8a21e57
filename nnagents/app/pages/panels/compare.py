"""The same run again with another rule or rate, drawn over the curves kept so far."""

from functools import partial

from ....display.histories import measures as measures_of
from ...state import comparing
from ...state.typed import caption
from ...widgets.controls import button, control, setting
from ...widgets.elements import box, chart, live, text
from ...widgets.tab import Tab


def compare(tab: Tab) -> None:
    """The panel."""
    session = tab.session
    text("Keep a curve, change a setting, and rerun with the same seed. Each curve is named by what differs.", "hint")
    with box("strip"):
        button(tab, "keep this curve", partial(comparing.keep, session), look="wide")
        button(tab, "rerun", partial(comparing.rerun, session), runs=True)
        button(tab, "forget", partial(comparing.forget, session), disabled=not session.kept)
    if len(session.kept) > 1:
        with box("strip wrapping tools").key("forgetting"):
            for number, curve in enumerate(session.kept, 1):
                button(tab, f"forget {number}", partial(comparing.forget, session, curve), look="small once")
    measures = {caption(name): name for name in measures_of(session.model)}
    with box("pairs"):
        if measure := comparing.compared(session):
            choose = tab.setter("compared")
            control(tab, "chooser", "measure", caption(measure), lambda m: choose(measures[m]), options=list(measures))
        for name in ("rule", *session.wanted["rule"].parameters) if "rule" in session.parameters else ():
            setting(tab, name)
    live(tab, _curves)


def _curves(tab: Tab) -> None:
    if measure := comparing.compared(tab.session):
        chart(tab, comparing.comparison(tab.session, measure, log=measure == "epoch_error"))
