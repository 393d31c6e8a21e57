"""The rest of a model's settings, and the user's own table."""

from collections.abc import Callable, Iterable
from functools import partial

from ....models import MultilayerModel
from ....tasks import TABLE_SUFFIXES
from ....tasks.table import OPTIONS
from ...state import uploads
from ...state.building import may_ignore_activation, unused_settings
from ...state.table_file import LISTS, WORK_IT_OUT, Upload
from ...state.typed import TABLE_CHOICES, caption
from ...state.uploads import TABLE
from ...widgets.controls import button, control, setting, upload
from ...widgets.elements import box, text
from ...widgets.tab import Tab

TABLE_FILES = ",".join(TABLE_SUFFIXES)
_ELSEWHERE = ("target_function", "learning_rate", "examples_per_epoch")
_MOST_STAGES = 12  # as they are written


def build(tab: Tab) -> None:
    """The panel."""
    session = tab.session
    if isinstance(session.model, MultilayerModel) and not session.model.protocol:
        _own_table(tab)
    if session.wanted["protocol"]:
        _stages(tab)
    elsewhere = _ELSEWHERE if session.exhibit.is_netlogo else [*session.at_hand, "protocol", "wiring"]
    unused = unused_settings(session)
    left_out = {*elsewhere, *(name for name in unused if caption(name) not in session.drafts)}
    names = [name for name in session.parameters if name not in left_out]
    for heading, is_live in (("These need setup", False), ("These act at once", True)):
        if listed := [name for name in names if session.parameters[name].live == is_live]:
            text(heading, "note")
            with box("pairs").key(heading):
                for name in listed:
                    setting(tab, name)
    protocol, chosen = session.wanted["protocol"], session.model.chosen
    overridden = protocol.set_by_stages(chosen, every=True) if protocol else []
    chosen = [caption(name) for name in chosen if name not in ("random_seed", *unused, *overridden)]
    if "output_activation" in names and may_ignore_activation(session.model):
        text("Its nodes have their own way of answering, which need not use an activation.", "hint")
    with box("strip").key("defaults"):
        text(f"Chosen to suit the task: {', '.join(chosen)}." * bool(chosen), "hint")
        button(tab, "back to defaults", session.reset, look="small once")


def _stages(tab: Tab) -> None:
    session = tab.session
    protocol, is_waiting = session.wanted["protocol"], "protocol" in session.waiting
    periods = protocol.written_periods
    if len(periods) <= _MOST_STAGES:
        text(f"{session.model.TICK.title()}s in each stage (these need setup)", "note")
        with box("pairs").key("stages"):
            for place, (period, times) in enumerate(zip(periods, protocol.repetitions, strict=True)):
                name = f"{place + 1}. {period.name}" + f" ×{times:,}" * (times != 1) + ", at most" * bool(period.until)
                control(tab, "input", name, period.steps, partial(session.set_stage_steps, place), waiting=is_waiting)


def _own_table(tab: Tab) -> None:
    session = tab.session

    def receive(name: str, data: bytes) -> None:
        uploads.learn_table(session, uploads.new_upload(session, name, data))

    with box("stack"):
        upload(tab, "Your own table (CSV, TSV, ARFF or xlsx)", TABLE_FILES, receive)
        if TABLE in session.drafts:
            text(session.drafts[TABLE].message, "status bad")
        if table := uploads.table_on_show(session):
            table_options(tab, table, uploads.ALL_OPTIONS, partial(uploads.set_option, session))
        elif source := uploads.table_without_file(session):
            text(f"The run has the rows of {source['path']}, but not the file. Upload it to see its options.", "hint")


def table_options(tab: Tab, table: Upload, names: Iterable[str], change: Callable[[str, str], None]) -> None:
    """What came of reading a table, and widgets for its options. `change` gets an option's name and its text."""
    for note in table.notes:
        text(note, "hint")
    with box("pairs").key("options"):
        for name in names:
            options = table.columns if name == "target" else TABLE_CHOICES.get(name)
            spec = (
                {"placeholder": "a, b, c" * (name in LISTS)}
                if options is None
                else {"options": [WORK_IT_OUT, *options]}
            )
            kind, unset = ("input", "") if options is None else ("chooser", WORK_IT_OUT)
            control(
                tab,
                kind,
                caption(name),
                table.typed.get(name, unset),
                partial(change, name),
                help=OPTIONS[name],
                **spec,
            )
