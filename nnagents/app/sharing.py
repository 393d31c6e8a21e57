"""A model's settings as a link and as a script, and its history as a table."""

import csv
import io
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ..core.files import as_cell
from ..core.parameters import Parameter, Settings, check_names, label, refusal
from ..models import BaseModel
from ..models.extensions import EXTENSIONS, is_built_in
from ..tasks import TASKS, named_task
from ..tasks.dataset import Dataset
from .model_pages import MODEL_PAGES


def essential_settings(model: BaseModel) -> Settings:
    """The few settings that, with the seed, build the same model."""
    settings = {name: value for name, value in model.settings.items() if name not in ("engine", "random_seed")}
    given = {
        name: v
        for name, v in settings.items()
        if v is not None and name not in model.chosen and not _is_default(model.parameters[name], v)
    }
    while differing := {
        name: settings[name] for name, v in type(model).resolve(given).items() if settings.get(name, v) != v
    }:
        given |= differing
    return given


def _is_default(parameter: Parameter, value: Any) -> bool:
    return parameter.default is not None and value == parameter.check(parameter.default)


def parse_setting(parameter: Parameter, text: str) -> Any:
    """As `Parameter.parse`, but text from a page never names a file on the server."""
    if parameter.name != "target_function":
        return parameter.parse(text)
    task = named_task(text.strip())
    if task is None:
        raise refusal(parameter.name, text, "a task's name, such as xor (a table has to be uploaded)", TASKS)
    return task


def address(page: str, model: BaseModel) -> str:
    settings = essential_settings(model) | {"random_seed": model.random_seed}
    return f"/{page}?" + urlencode({name: label(value) for name, value in settings.items()})


def model_at(page: str, query: str) -> BaseModel:
    texts = dict(parse_qsl(query))
    texts.pop("engine", None)
    declared = MODEL_PAGES[page].declared(texts)
    check_names(texts, [name for name in declared if name != "protocol"], MODEL_PAGES[page].__name__)
    return MODEL_PAGES[page](**{name: parse_setting(declared[name], text) for name, text in texts.items()})


def script(model: BaseModel) -> str:
    """Python that builds this model with its present settings, and trains it as far as it has got."""
    imports, notes, arguments = [type(model).__name__], [], []
    for name, value in (essential_settings(model) | {"random_seed": model.random_seed}).items():
        code = repr(label(value))
        if isinstance(value, Dataset) and value.source:
            imports.append("read_table")
            code = f"read_table({', '.join(f'{key}={option!r}' for key, option in value.source.items())})"
        elif isinstance(value, EXTENSIONS) and not is_built_in(value):
            notes.append(f"# {name} is your own: import {code} from your file, and pass it in place of its name.\n")
        arguments.append(f"    {name}={code},\n")
    return (
        f"from nnagents import {', '.join(imports)}\n\n{''.join(notes)}"
        f"model = {type(model).__name__}(\n{''.join(arguments)})\n"
        f"# With these settings from the start: changes made mid-run are not repeated.\n"
        f"for _ in range({model.progress.ticks}):\n    model.step()\n"
        f"print(model.{next(iter(model.MEASURES))})\n"
    )


def history(model: BaseModel) -> str:
    columns = model.datacollector.model_vars
    text = io.StringIO()
    csv.writer(text).writerows([map(as_cell, columns), *zip(*columns.values(), strict=True)])
    return text.getvalue()
