"""What the network has learnt: its answers, its weights, and what its hidden nodes make of each pattern."""

import json
from functools import partial

from ....display import colours
from ....display.answers import class_names
from ....display.boundary import has_boundary
from ....display.matrices import reach
from ....display.prototypes import prototypes_plot
from ....display.representations import hidden_groups
from ...state import learnt as state
from ...widgets.components import Maps
from ...widgets.controls import button, control, switch
from ...widgets.elements import box, chart, grid, live, table, text
from ...widgets.tab import Tab

_QUICK_LINKS = 200  # up to here, the maps keep pace with the view
_FINE_LINKS = 30  # so few draw sharp lines, in which a coarse map would show steps


def learnt(tab: Tab) -> None:
    """The panel."""
    session = tab.session
    section = state.section(session)
    with box("strip sections"):
        for name in state.sections(session):
            button(tab, name, partial(tab.setter("section"), name), down=name == section, look="small")
    with box("live").key(section):
        _SECTIONS[section](tab)


def _answers(tab: Tab) -> None:
    model = tab.session.model
    if has_boundary(model):
        live(tab, _maps, at_each=tab.frame if len(model.links) <= _QUICK_LINKS else tab.moment)
    live(tab, _answers_table)
    switch(tab, "log-scale? (for the error's plot)", "log_scale")


def _maps(tab: Tab) -> None:
    model, trainer = tab.session.model, tab.session.trainer
    Maps(spec=json.dumps(state.maps(model, is_fine=not trainer.running and len(model.links) <= _FINE_LINKS)))


def _answers_table(tab: Tab) -> None:
    trainer, model = tab.session.trainer, tab.session.model
    if state.has_patterns_table(model):
        table(**state.patterns_table(model))
    elif state.has_truth_table(model):
        head, *rows = model.truth_table()
        table("Truth table", head, rows)
    elif class_names(model.task):
        table(**state.confusion_table(state.answers(trainer)))
    elif not model.task.scoring.has_accuracy:
        chart(tab, state.answers(trainer).against_truth())
    else:
        table(**state.outputs_table(state.answers(trainer)))


def _weights(tab: Tab) -> None:
    weights = {matrix: matrix.weights(tab.session.model.links) for matrix in tab.view.matrices}
    deepest = max(map(reach, weights.values()), default=1.0)
    text(state.about_weights(tab.view.structure, deepest), "hint")
    for matrix, values in weights.items():
        if numbers := state.weights_table(matrix, values, deepest):
            table(**numbers)
        else:
            cells = colours.levels(values, -deepest, deepest)
            grid(tab, matrix.title, cells, colours.SIGNED, is_matrix=True, across=state.about_sides(matrix))


def _hidden(tab: Tab) -> None:
    groups = hidden_groups(tab.session.model)
    if len(groups) > 1:
        control(tab, "chooser", "group", state.hidden_group(tab.session), tab.setter("group"), options=groups)
    live(tab, _representations)


def _representations(tab: Tab) -> None:
    for plot in state.representation_plots(tab.session):
        chart(tab, plot)


def _map(tab: Tab) -> None:
    chart(tab, prototypes_plot(tab.session.model))


def _profiles(tab: Tab) -> None:
    with box("live profiles"):
        for plot in state.profile_plots(tab.session):
            chart(tab, plot)


_SECTIONS = {
    "profile": lambda tab: live(tab, _profiles),
    "map": lambda tab: live(tab, _map),
    "answers": _answers,
    "weights": lambda tab: live(tab, _weights),
    "hidden": _hidden,
}
