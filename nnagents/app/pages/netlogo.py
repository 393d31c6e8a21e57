"""The interfaces of the multilayer network, the perceptron and the delta network, laid out as NetLogo's."""

from functools import partial

from ...display.answers import has_rule_line, rule_learned
from ...display.histories import trial_plots
from ..state.schedules import about_schedules, schedules_plot
from ..widgets.controls import button, setting, switch
from ..widgets.elements import box, chart, live, monitor, text
from ..widgets.tab import Tab
from .laboratory import laboratory
from .parts import errors, go_buttons, output_monitor, run_status, seed_controls, test_controls
from .world import world

_PLACEHOLDERS = {"pause": "= block", "schedule": "or write: 10x(5L 2P) 50R"}


def network_page(tab: Tab) -> None:
    """Set up, train and test."""
    session, model = tab.session, tab.session.model
    with box("column left"):
        text("1. Setup neural net:", "note", tag="h2")
        with box("strip"):
            button(tab, "setup", session.setup, runs=True)
        text("2. Train neural net:", "note", tag="h2")
        go_buttons(tab, "train")
        setting(tab, "learning_rate")
        setting(tab, "examples_per_epoch")
        live(tab, errors)
    with box("column middle"):
        world(tab)
        with box("strip"):
            setting(tab, "target_function")
            switch(tab, "show-weights?", "show_weights")
            live(tab, output_monitor)
        with box("strip"):
            seed_controls(tab)
        live(tab, run_status)
    with box("column right"):
        text("3. Test neural net:", "note", tag="h2")
        test_controls(tab)
        has_line = has_rule_line(model)
        laboratory(tab, "Rule" * has_line)
        if has_line and not session.panel:
            live(tab, _rule_learned)


def delta_page(tab: Tab) -> None:
    """A schedule, trial by trial."""
    session = tab.session
    with box("column left compact"):
        with box("strip"):
            button(tab, "setup", session.setup, runs=True)
            if session.exhibit.is_netlogo:
                button(tab, "Schmidt's values", partial(session.reset, "Schmidt's values"), look="once")
        go_buttons(tab, "go")
        for name in session.parameters:
            setting(tab, name, placeholder=_PLACEHOLDERS.get(name))
    with box("column middle delta"):
        world(tab)
        live(tab, _trial_plots)
        live(tab, run_status)
    with box("column right"):
        with box("strip"):
            live(tab, _trial_monitors)
        with box("strip wrapping"):
            seed_controls(tab)
            switch(tab, "show-weights?", "show_weights")
        laboratory(tab, "Schedules" * session.exhibit.is_netlogo)
        if session.exhibit.is_netlogo and not session.panel:
            text(about_schedules(session.given, bool(session.trainer.changes.made)), "hint")
            chart(tab, schedules_plot(session.given))


def _rule_learned(tab: Tab) -> None:
    chart(tab, rule_learned(tab.session.model))


def _trial_monitors(tab: Tab) -> None:
    model = tab.session.model
    monitor("trial", model.trial_kind or "none yet")
    monitor("correct", f"{model.correct:.6f}")
    monitor("incorrect", f"{model.incorrect:.6f}")


def _trial_plots(tab: Tab) -> None:
    for plot in trial_plots(tab.session.trainer.curves, tab.session.trainer.marks):
        chart(tab, plot)
