"""`nnagents train`"""

import argparse
import io
import math
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

from ..core.files import name_for_old, require_free, write_atomically
from ..core.parameters import Choice, Number, Parameter, check_names
from ..core.spelling import on_command_line, option
from ..models import MODELS, NetworkModel
from ..models.loading import load
from ..models.predictions import as_csv, predictions
from ..models.saving import SIGNATURE
from ..rules import RULES
from ..tasks import names_a_table
from ..tasks.table import OPTIONS, read_table
from .report import report
from .tables import add_table_options, table_options

DEFAULT_EPOCHS = 100


def _parameters() -> dict[str, dict[str, Parameter]]:
    """Under a heading for --help. A name that several share stands under the first."""
    sections = {f"{name} model": model.declared({}) for name, model in MODELS.items()}
    sections |= {f"rule {name}": rule.parameters for name, rule in RULES.items()}
    listed: set[str] = set()
    for heading, parameters in sections.items():
        sections[heading] = {name: parameter for name, parameter in parameters.items() if name not in listed}
        listed |= parameters.keys()
    return sections


def add_options(parser: argparse.ArgumentParser) -> None:
    """Those of the command, of every model and rule, and of a table."""
    parser.add_argument("--model", help=f"{', '.join(MODELS)} (default: multilayer, or network with --wiring)")
    parser.add_argument(
        "--epochs",
        "--steps",
        metavar="N",
        help=f"how many to add (default: {DEFAULT_EPOCHS}, or all of a protocol or of the delta network's schedule)",
    )
    parser.add_argument(
        "--save",
        metavar="FILE",
        help="write the run there at the end, or on Ctrl-C; another run there is kept beside it",
    )
    parser.add_argument("--resume", metavar="FILE", help="go on with a saved run")
    parser.add_argument(
        "--accept-changes", action="store_true", help="resume it although your rule now behaves differently"
    )
    parser.add_argument(
        "--predict",
        metavar="TABLE",
        help="print this table as CSV with the network's answers; after --resume, trains only if --epochs says so",
    )
    for heading, parameters in _parameters().items():
        group = parser.add_argument_group(heading)
        for name, parameter in parameters.items():
            if on_command_line(name) in parser._option_string_actions or name in OPTIONS:
                raise ValueError(
                    f"The parameter {name!r} of {heading} has the name of an option of this command. Rename it."
                )
            default = "" if parameter.default is None else f" Default: {parameter.default}."
            words = f"{parameter.help} {parameter.allowed[0].upper()}{parameter.allowed[1:]}.{default}"
            group.add_argument(on_command_line(name), metavar="X", help=words.replace("%", "%%"))
    add_table_options(parser, "a table as --target-function", OPTIONS)


def run(options: argparse.Namespace) -> None:
    """Train, save, report and predict."""
    reading = table_options(options)
    steps = None if options.epochs is None else Number("--epochs", None, low=0, whole=True).parse(options.epochs)
    if options.save:
        require_free(Path(options.save), unless_it_starts=SIGNATURE)
    model = _model(options, reading)
    resumed = _content(options.resume)
    if options.predict:
        if not isinstance(model, NetworkModel):
            raise ValueError("--predict is not for the delta model, which has no task.")
        predictions(model, options.predict, reading)  # so that a bad table fails before the wait
    if steps is None:
        left = (model.runner.last_step or math.inf) - model.progress.ticks
        steps = 0 if options.resume and options.predict else left
    try:
        _train(model, DEFAULT_EPOCHS if steps == math.inf else steps)
    finally:
        if options.save:
            _save(model, options.save, resumed)
    print(report(model), file=sys.stderr if options.predict else sys.stdout)
    if options.predict:
        answers, notes = predictions(model, options.predict, reading)
        sys.stderr.writelines(f"{options.predict}: {note}\n" for note in notes)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # so that no cell is changed
        sys.stdout.write(as_csv(answers))
    if model.diverged:
        raise ValueError(f"The run diverged after {model.TICK} {model.progress.ticks}, so it cannot go on.")


def _model(options: argparse.Namespace, reading: dict[str, Any]) -> Any:
    texts = {
        name: text
        for section in _parameters().values()
        for name in section
        if (text := getattr(options, name)) is not None
    }
    resumed = load(options.resume, accept_changes=options.accept_changes) if options.resume else None
    model_class = Choice("--model", None, options=MODELS).check(
        options.model or ("network" if "wiring" in texts else "multilayer")
    )
    if resumed and options.model and type(resumed) is not model_class:
        raise ValueError(f"{options.resume} holds a {type(resumed).__name__}, but --model is {options.model}.")
    if "rule" in texts:
        Choice("--rule", None, options=RULES).check(texts["rule"])
    declared = resumed.parameters if resumed else model_class.declared(texts)
    check_names(map(option, texts), list(map(option, declared)), (type(resumed) if resumed else model_class).__name__)
    is_table = names_a_table(texts.get("target_function", ""))
    if reading and not (is_table or options.predict):
        raise ValueError(f"{option(next(iter(reading)))} is about a table, but --target-function does not name one.")
    settings = {
        name: read_table(text, **reading)
        if is_table and name == "target_function"
        else replace(declared[name], name=option(name)).parse(text)
        for name, text in texts.items()
    }
    model = resumed or model_class(**settings)
    for name, value in settings.items() if resumed else ():
        if value != model.settings[name]:
            setattr(model, name, value)
    return model


def _train(model: Any, steps: int) -> None:
    headline = next(iter(model.MEASURES))
    with logging_redirect_tqdm(), tqdm(total=steps, unit=model.TICK, disable=not steps) as bar:
        while bar.n < steps and not model.stopped:
            model.step()
            bar.set_postfix({headline: model.MEASURES[headline].recorded(model)}, refresh=False)
            bar.update()


def _content(path: str | None) -> bytes:
    file = Path(path or "").expanduser()
    return file.read_bytes() if file.is_file() else b""


def _save(model: Any, path: str, resumed: bytes) -> None:
    """Keeps the run that was there, unless this one carries it on. A diverged one does not: it can go no further."""
    old, kept = _content(path), None
    if old and (old != resumed or model.diverged):
        kept = name_for_old(Path(path).expanduser())
        write_atomically(kept, old)
    model.save(path)
    print(f"Saved {model.TICK} {model.progress.ticks:,} in {path}", file=sys.stderr)
    if kept and _content(path) == old:
        kept.unlink()
    elif kept:
        print(f"The run that was there is now {kept}", file=sys.stderr)
