"""A model's settings as a link and as a script, and its history as a table and a figure."""

import contextlib
import csv
import io
from collections import defaultdict
from dataclasses import replace
from itertools import zip_longest
from typing import Any
from urllib.parse import parse_qsl, urlencode

import numpy as np

from ...core.files import as_cell
from ...core.parameters import SEED, Settings, check_names, label
from ...core.pictured import pictures
from ...display.answers import has_rule_line, rule_learned
from ...display.histories import run_plots
from ...display.room import shortened
from ...models import BaseModel, DeltaModel
from ...models.extensions import EXTENSIONS, LOADED, is_built_in
from ...models.saving import to_text
from ...models.schedule import KINDS
from ...runs.protocols import protocol_named
from ...tasks.dataset import Dataset
from ...tasks.task import numbers
from . import comparing
from .changes import Changes
from .exhibits import Exhibit
from .kept import Kept
from .schedules import schedules_plot
from .session import Session
from .trainer import Trainer, edits_from_json
from .typed import caption, parse

_RECORD = "changes_on_the_page"
_WHERE = "An address at 127.0.0.1 works for whoever runs nnagents on their own computer, at that port."
_LAST_ROW = "print(model.datacollector.get_model_vars_dataframe().iloc[-1])\n"


def address(session: Session) -> str:
    """The page's path, with the run's settings and its seed."""
    if not _can_be_made_by_names(session):
        return f"/{session.exhibit.path}"
    settings = session.exhibit.given_for(session.model) | {"random_seed": session.model.random_seed}
    return f"/{session.exhibit.path}?" + urlencode({name: label(value) for name, value in settings.items()})


def can_be_named(exhibit: Exhibit, given: Settings) -> bool:
    """Not a model that was handed over as it was, or that has a protocol which its file does not name."""
    protocol = given.get("protocol")
    return bool(exhibit.call and (not protocol or protocol_named(protocol.name, exhibit.choices.get("protocol", {}))))


def has_own_task(given: Settings) -> bool:
    """Which a link cannot carry."""
    return "target_function" in given and not is_built_in(given["target_function"])


def _can_be_made_by_names(session: Session) -> bool:
    return can_be_named(session.exhibit, session.exhibit.given_for(session.model))


def about_link(session: Session) -> str:
    """What it holds, and what it cannot."""
    if not _can_be_made_by_names(session):
        return "The link only names this page. To pass the run on, save it."
    given = session.exhibit.given_for(session.model)
    lacking = " It cannot carry your own task: send a saved run instead." * has_own_task(given)
    changed = " It does not repeat what was changed by hand." * bool(session.trainer.changes.made)
    waiting = f" It lacks what waits for setup: {', '.join(map(caption, session.waiting))}." * bool(session.waiting)
    return (
        f"The link holds this run's settings and seed, and opens it at its start.{waiting}{changed}{lacking} {_WHERE}"
    )


def model_at(exhibit: Exhibit, query: str) -> BaseModel:
    """The model of a link, at its start."""
    texts = dict(parse_qsl(query))
    texts.pop("engine", None)
    seed = parse(SEED, texts.pop("random_seed"), {}) if "random_seed" in texts else None

    def values(names: Any, parameters: Any) -> dict[str, Any]:
        return {name: parse(parameters[name], texts[name], exhibit.choices.get(name, {})) for name in names}

    declared = exhibit.parameters(
        values(texts.keys() & {"rule"} & exhibit.parameters({}).keys(), exhibit.parameters({}))
    )
    check_names(texts, declared, exhibit.title)
    return exhibit.build(values(texts, declared), seed)


def script(session: Session) -> str:
    """Python that builds this model with its present settings, and trains it as far as it has got."""
    model, call = session.model, session.exhibit.call
    if not (call and _can_be_made_by_names(session)):
        return 'from nnagents import load\n\nmodel = load("run.json")  # after you have pressed save run\n'
    imports, loading, arguments = {call.imported}, [], []
    for keyword, value in (session.exhibit.given_for(model) | {"random_seed": model.random_seed}).items():
        code = repr(label(value))
        source = getattr(getattr(value, "origin", None) or value, "source", None)
        if isinstance(value, Dataset) and source:
            imports.add("read_table")
            code = f"read_table({', '.join(f'{key}={option!r}' for key, option in source.items())})"
        elif isinstance(value, EXTENSIONS) and not is_built_in(value) and keyword not in session.exhibit.choices:
            imports.add("load_extensions")
            loading = [f"load_extensions({str(path)!r})\n" for path in LOADED]
        arguments.append(f"    {keyword}={code},\n")
    is_changed = bool(session.trainer.changes.made or session.trainer.changes.known_from)
    note = "# Not the page's very run: what was changed by hand is not repeated. For that, save the run and load it.\n"
    part, task = model.progress.shown_this_tick, getattr(model, "task", None)
    is_scaled = task is not None and task.error_name != "error"
    last = "  # the plot's last point" * (not is_changed)
    last = "  # the mean squared error, of the target in standard deviations" if is_scaled else last
    return "".join(
        [
            f"from nnagents import {', '.join(sorted(imports))}\n\n",
            *loading,
            note * is_changed,
            f"model = {call.start}\n{''.join(arguments)})\n",
            f"for _ in range({model.progress.ticks}):\n    model.step()\n",
            f"model.step_examples({part})\n" * bool(part),
            f"print(model.{next(iter(model.MEASURES))}){last}\n" if session.exhibit.is_netlogo else _LAST_ROW,
        ]
    )


def history(trainer: Trainer) -> str:
    """As CSV, with what was changed by hand after each row, and the kind of each of a schedule's trials."""
    model, columns = trainer.model, dict(trainer.model.datacollector.model_vars)
    if isinstance(model, DeltaModel) and not model.protocol:
        columns["trial_kind"] = [None, *(KINDS[kind] for kind in model.trial_kinds[: model.trial])]
    if trainer.changes.made:
        changes = defaultdict(list)
        for change in trainer.changes.made:
            changes[int(change.tick)].append(f"{change.subject} {change.became}")
        columns["changed_by_hand"] = ["; ".join(changes.get(tick, ())) for tick in columns[model.TICK]]
    text = io.StringIO()
    rows = (map(as_cell, row) for row in zip_longest(*columns.values()))
    csv.writer(text).writerows([map(as_cell, columns), *rows])
    return text.getvalue()


def plots(session: Session) -> str:
    """The run's curves as SVG, with what was done by hand. Then come any comparison, and the page's own plot."""
    found = run_plots(session.trainer.curves, session.trainer.marks, session.log_scale, session.exhibit.reported)
    if session.kept and (measure := comparing.compared(session)):
        found.append(comparing.comparison(session, measure, session.log_scale))
    if session.exhibit.is_netlogo and isinstance(session.model, DeltaModel):
        given = session.exhibit.given_for(session.model)  # as its curves have them, and not those that wait
        plot, own = schedules_plot(given), f"\nyours: {shortened(given.get('schedule', ''), 50)}"
        found.append(replace(plot, title=plot.title + own * ("schedule" in given)))
    if has_rule_line(session.model):
        found.append(rule_learned(session.model))
    return pictures().history_svg(found)


def saved_run(session: Session) -> str:
    """What the page has noted and kept travels as an attribute of the model, as a user's own would."""
    trainer, attributes = session.trainer, vars(session.model)
    attributes[_RECORD] = trainer.changes.to_json() | {
        "until": trainer.now,
        "stored": {name: row.tolist() for name, row in trainer.stored.items()},
        "repeats": trainer.repeats,
        "recalls": [list(each) for each in trainer.recalls.items()],
        "edits_at_start": trainer.edits_at_start,
        "drawing": None if session.drawing is None else session.drawing.tolist(),
        "kept": [vars(curve) for curve in session.kept],
        "compared": session.compared,
    }
    try:
        return to_text(trainer.model)
    finally:
        del attributes[_RECORD]


def take_up_record(session: Session) -> None:
    """Of a run that was just opened. Its changes no longer hold if it has been trained elsewhere since."""
    trainer, record = session.trainer, vars(session.model).pop(_RECORD, {})
    with contextlib.suppress(ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        if record["until"] == trainer.now:
            trainer.changes = Changes.from_json(record)
            trainer.recalls = {int(count): float(share) for count, share in record["recalls"]}
            trainer.repeats, stored = tuple(map(str, record.get("repeats", ()))), record["stored"].items()
            trainer.stored = {name: np.array(numbers(name, row, trainer.model.task.inputs)) for name, row in stored}
        trainer.edits_at_start = edits_from_json(record["edits_at_start"])
        saved = tuple(map(Kept.from_json, record["kept"][: comparing.MOST_KEPT]))
        own = (curve for curve in session.kept if not any(map(curve.is_same, saved)))
        session.kept = (*saved, *own)[: comparing.MOST_KEPT]
        session.compared = str(record.get("compared") or "") or None
        if record["drawing"]:
            session.drawing = np.array(numbers("The drawing", record["drawing"], trainer.model.task.inputs))
