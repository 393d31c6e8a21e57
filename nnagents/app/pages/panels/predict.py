"""The network's answers for new rows."""

from functools import partial
from pathlib import PurePath

from ....tables.frame import READING_OPTIONS
from ...state import predicting
from ...state.table_file import Upload
from ...widgets.controls import button, control, upload
from ...widgets.elements import box, live, monitor, text
from ...widgets.tab import Tab
from .build import TABLE_FILES, table_options


def predict(tab: Tab) -> None:
    """The panel."""
    session = tab.session
    entries = predicting.entries(session)
    if len(entries) <= predicting.MOST_BOXES:
        live(tab, _answer)
        with box("pairs"):
            for entry in entries:
                kind, spec = ("chooser", {"options": entry.levels}) if entry.levels else ("input", {})
                control(tab, kind, entry.caption, entry.text, partial(predicting.set_entry, session, entry), **spec)
    else:
        text(f"Its {len(entries):,} columns are too many to type. Upload a table.", "hint")
    _new_table(tab)


def _answer(tab: Tab) -> None:
    monitor(f"predicted {predicting.answered(tab.session.model)}", predicting.answer(tab.session))
    text(predicting.beyond_training(tab.session), "hint")


def _new_table(tab: Tab) -> None:
    session = tab.session

    def answer(table: Upload) -> None:
        tab.offer(f"{PurePath(table.name).stem}-predictions.csv", predicting.answer_table(session, table))

    def change(name: str, words: str) -> None:
        answer(session.new_table.with_option(name, words))

    with box("stack").key("table"):
        upload(
            tab, "A table of new rows, to get back with predictions", TABLE_FILES, lambda *file: answer(Upload(*file))
        )
        if table := session.new_table:
            table_options(tab, table, READING_OPTIONS, change)
            button(tab, "predict it again", partial(answer, table), runs=True, look="small")
