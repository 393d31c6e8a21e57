"""The page of any model, in NetLogo's style. All of it follows from the model's own description."""

import json

from ...display.histories import run_plots
from ..state import testing
from ..state.timeline import timeline
from ..widgets.components import Timeline
from ..widgets.controls import button, setting, switch
from ..widgets.elements import box, chart, live
from ..widgets.tab import Tab
from .laboratory import laboratory
from .parts import go_buttons, run_status, seed_controls, test_controls
from .world import world


def general_page(tab: Tab) -> None:
    """Its controls, its view and timeline, the laboratory, and its plots along the bottom."""
    session = tab.session
    with box("column left compact"):
        with box("strip"):
            button(tab, "setup", session.setup, runs=True)
        go_buttons(tab, "train")
        if session.model.protocol and session.model.runner.course.protocol.periods > 1:
            is_off = session.model.stopped
            button(
                tab, "train to the stage's end", session.trainer.step_stage, runs=True, look="small", disabled=is_off
            )
        for name in session.at_hand:
            setting(tab, name)
        with box("strip"):
            seed_controls(tab)
        live(tab, run_status)
    with box("column middle"):
        world(tab)
        with box("strip below-view"):
            live(tab, _timeline)
            switch(tab, "show-weights?", "show_weights")
    with box("strip plots"):
        live(tab, _plots)
    with box("column right"):
        if testing.is_of_use(session.model):
            test_controls(tab)
        laboratory(tab)


def _timeline(tab: Tab) -> None:
    if tab.session.model.protocol:
        Timeline(spec=json.dumps(timeline(tab.session.model)))


def _plots(tab: Tab) -> None:
    session, trainer = tab.session, tab.session.trainer
    # A user's reporter may count or print, so it is not called unasked.
    reporters = session.exhibit.extras.get("reporters", {}) if session.exhibit.is_classic else {}
    needs = [trainer, trainer.model.progress, trainer.changes, trainer.is_fast]
    now = tab.remembered("measures since an edit", needs, lambda: trainer.measures_since_edit(reporters))
    for plot in run_plots(trainer.curves, trainer.marks, session.log_scale, session.exhibit.reported, now):
        chart(tab, plot)
