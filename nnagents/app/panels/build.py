"""The rest of a model's settings, and the user's own table."""

from dataclasses import dataclass, field
from typing import Any

from ...models import MultilayerModel
from ...tables.frame import read_frame
from ...tasks.table import OPTIONS, read_table
from ..session import Session
from ..widgets import Bench, box, button, control, setting, text, upload

_ELSEWHERE = ("target_function", "learning_rate", "examples_per_epoch", "random_seed", "engine")
_AUTO = "(work it out)"
_CHOICES: dict[str, dict[str, Any]] = {
    "kind": {"classification": "classification", "regression": "regression"},
    "header": {"yes": True, "no": False},
    "decimal": {"point": ".", "comma": ","},
    "delimiter": {"comma": ",", "semicolon": ";", "tab": "\t", "space": " "},
}
_LISTS = ("inputs", "missing", "categorical")


@dataclass
class Upload:
    name: str
    data: bytes
    typed: dict[str, str] = field(default_factory=dict)  # the options, as their widgets show them
    columns: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def options(self) -> dict[str, Any]:
        typed = {name: words for name, words in self.typed.items() if words.strip() not in ("", _AUTO)}
        return {
            name: _CHOICES[name][words]
            if name in _CHOICES
            else [w.strip() for w in words.split(",")]
            if name in _LISTS
            else words
            for name, words in typed.items()
        }


def use_table(session: Session, **typed: str) -> None:
    """Read the upload with the options so far. They stay on the page if it fails, so that the user can mend them."""
    table = session.upload
    table.typed |= typed
    table.notes = []
    try:
        dataset = read_table(table.name, data=table.data, **table.options)
    finally:
        reading = {
            name: value
            for name, value in table.options.items()
            if name not in ("target", "inputs", "kind", "categorical")
        }
        table.columns = list(read_frame(table.name, table.data, only=[], **reading)[0].columns)
    task = f"{'Regression' if dataset.kind == 'numbers' else 'Classification'} of {dataset.source['target']}"
    table.notes = [
        f"{task}: {len(dataset.examples):,} rows to train on and {len(dataset.held_out):,} held out.",
        *dataset.notes,
    ]
    session.tables[dataset.name] = dataset
    session.set("target_function", dataset.name)


def build(bench: Bench) -> None:
    session = bench.session
    names = [name for name in session.parameters if name not in _ELSEWHERE]
    for heading, live in (("These need setup", False), ("These act at once", True)):
        text(heading, "note")
        with box("pairs"):
            for name in names:
                if session.parameters[name].live == live:
                    setting(bench, name)
    chosen = [name.replace("_", "-") for name in session.model.chosen if name != "random_seed"]
    with box("strip"):
        text(f"Chosen to suit the task: {', '.join(chosen) or 'nothing'}.", "hint")
        button(bench, "back to defaults", session.reset, look="small")
    if isinstance(session.model, MultilayerModel):
        _own_table(bench)


def _own_table(bench: Bench) -> None:
    session = bench.session

    def receive(name: str, data: bytes) -> None:
        session.upload = Upload(name, data)
        use_table(session)

    upload(bench, "Your own table (CSV, TSV or xlsx)", ".csv,.tsv,.txt,.xlsx", receive)
    table = session.upload
    if table is None:
        return
    for note in table.notes:
        text(note, "hint")
    with box("pairs"):
        for name in ("target", *_CHOICES, *_LISTS, "sheet", "encoding"):
            options = table.columns if name == "target" else _CHOICES.get(name)
            spec = {"placeholder": "a, b, c" * (name in _LISTS)} if options is None else {"options": [_AUTO, *options]}
            value = table.typed.get(name, "" if options is None else _AUTO)
            control(
                bench,
                "input" if options is None else "chooser",
                name,
                value,
                _changer(session, name),
                help=OPTIONS[name],
                **spec,
            )


def _changer(session: Session, name: str) -> Any:
    return lambda words: use_table(session, **{name: words})
