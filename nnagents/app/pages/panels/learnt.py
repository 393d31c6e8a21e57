"""What the network has learnt: its answers, its decision boundary and its hidden nodes' maps."""

import json

from ....display.answers import class_names
from ....display.boundary import has_boundary
from ...state import learnt as state
from ...widgets.components import Maps
from ...widgets.controls import switch
from ...widgets.elements import chart, live, table
from ...widgets.tab import Tab

_QUICK_LINKS = 200  # up to here, the maps keep pace with the view


def learnt(tab: Tab) -> None:
    """The panel."""
    model = tab.session.model
    if has_boundary(model):
        live(tab, _maps, every_frame=len(model.links) <= _QUICK_LINKS)
    live(tab, _answers)
    switch(tab, "log-scale? (for Error vs. Epochs)", "log_scale")


def _maps(tab: Tab) -> None:
    Maps(spec=json.dumps(state.maps(tab.session.model)))


def _answers(tab: Tab) -> None:
    trainer, model = tab.session.trainer, tab.session.model
    if state.has_truth_table(model):
        head, *rows = model.truth_table()
        table("Truth table", head, rows)
    elif class_names(model.task):
        table(**state.confusion_table(state.answers(trainer)))
    elif model.task.outputs and not model.task.scoring.has_accuracy:
        chart(state.answers(trainer).against_truth())
    elif model.task.outputs:
        table(**state.outputs_table(state.answers(trainer)))
