"""Groups of widgets that the pages of several models have."""

import textwrap
from dataclasses import replace
from functools import partial

from ...display.histories import error_plot
from ...display.plots import Line
from ..state import comparing, testing
from ..state.status import about_table, status
from ..widgets.controls import button, control, switch
from ..widgets.elements import box, chart, live, monitor, status_line, text
from ..widgets.tab import Tab

_KEY_LETTERS = 56  # of a kept curve's name, which Compare has in full


def go_buttons(tab: Tab, verb: str) -> None:
    """For ever, and once. Stopping never has to wait."""
    trainer = tab.session.trainer
    with box("strip"):
        live(tab, partial(_forever_button, verb), at_each=tab.toggling)
        button(tab, f"{verb} once", partial(trainer.step, "tick"), runs=True, disabled=trainer.model.stopped)


def _forever_button(verb: str, tab: Tab) -> None:
    trainer = tab.session.trainer
    is_down, is_off = trainer.is_under_way, trainer.model.stopped

    def toggle() -> None:
        trainer.toggle()
        tab.toggling.value += 1  # so that it answers before the whole page is drawn

    redraws = is_down or bool(trainer.dialog)  # after a start, the frames draw all else that changes
    button(tab, verb, toggle, runs=not is_down, redraws=redraws, down=is_down, forever=True, disabled=is_off)


def seed_controls(tab: Tab) -> None:
    """The box and its switch."""
    session = tab.session
    control(tab, "input", "seed", session.model.random_seed, session.set_seed, help="Type one to set up that very run.")
    switch(tab, "keep-seed?", "keep_seed", help="If off, setup draws a new seed.")


def run_status(tab: Tab) -> None:
    """The line under the view."""
    status_line(status(tab.session))
    if words := about_table(tab.session.model):
        text(words, "hint")


def errors(tab: Tab) -> None:
    """This run's curves, with any that were kept."""
    session = tab.session
    plot = error_plot(session.trainer.curves, session.trainer.marks, session.log_scale)
    if session.kept:
        compared = comparing.comparison(session, "epoch_error", session.log_scale)
        drawn = (line for line in compared.series if isinstance(line, Line) and len(line.points))
        lines = [replace(line, name=textwrap.shorten(line.name, _KEY_LETTERS, placeholder=" …")) for line in drawn]
        plot = replace(compared, title=plot.title, series=[*lines, *plot.series[1:]], marks=plot.marks)
    chart(tab, plot)


def output_monitor(tab: Tab) -> None:
    """Of the example on show."""
    monitor("output", testing.output_text(tab.session.trainer))


def test_controls(tab: Tab) -> None:
    """Which example, and the button. The laboratory has what it found."""
    session, task = tab.session, tab.session.model.task

    def set_bit(place: int, bit: str) -> None:
        session.test_bits = session.test_bits - {place} | ({place} if bit == "1" else set())

    with box("strip wrapping testing"):
        if name := testing.chosen_name(session):
            control(
                tab,
                "chooser",
                "pattern",
                name,
                tab.setter("test_name"),
                options=list(testing.named_rows(session.model)),
            )
        elif testing.has_choosers(session.model):
            bits = [f"{task.scoring.off:g}", "1"]
            for place in range(task.inputs):
                value = bits[place in session.test_bits]
                control(tab, "chooser", f"input-{place + 1}", value, partial(set_bit, place), options=bits)
        else:
            number = testing.example_number(session.model)
            chosen, choose = min(session.test_example, int(number.high)), tab.setter("test_example")
            spec = {"range": number.slider, "help": number.help}
            control(tab, "slider", "example", chosen, lambda typed: choose(number.parse(typed or "1")), **spec)
        button(tab, "test", partial(testing.run_test, session), runs=True)
