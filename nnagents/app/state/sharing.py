"""A model's settings as a link and as a script, and its history as a table."""

import csv
import io
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ...core.files import as_cell
from ...core.parameters import SEED, check_names, label
from ...models import BaseModel
from ...models.extensions import EXTENSIONS, LOADED, is_built_in
from ...tasks.dataset import Dataset
from .exhibits import Exhibit
from .session import Session
from .typed import parse


def address(session: Session) -> str:
    """The page's path, with the run's settings and its seed."""
    settings = session.exhibit.given_for(session.model) | {"random_seed": session.model.random_seed}
    return f"/{session.exhibit.path}?" + urlencode({name: label(value) for name, value in settings.items()})


def about_link(session: Session) -> str:
    """What it holds, and what it cannot."""
    task = session.exhibit.given_for(session.model).get("target_function")
    lacking = " It cannot carry your own task: send a saved run instead." * (task is not None and not is_built_in(task))
    return f"The link holds the settings and the seed, and opens the run at its start.{lacking}"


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
    model, name = session.model, session.exhibit.model_class.__name__
    imports, loading, arguments = {name}, [], []
    for keyword, value in (session.exhibit.given_for(model) | {"random_seed": model.random_seed}).items():
        code = repr(label(value))
        source = getattr(getattr(value, "origin", None) or value, "source", None)
        if isinstance(value, Dataset) and source:
            imports.add("read_table")
            code = f"read_table({', '.join(f'{key}={option!r}' for key, option in source.items())})"
        elif isinstance(value, EXTENSIONS) and not is_built_in(value):
            imports.add("load_extensions")
            loading = [f"load_extensions({str(path)!r})\n" for path in LOADED]
        arguments.append(f"    {keyword}={code},\n")
    note = "# With these settings from the start: changes made mid-run are not repeated.\n"
    part = model.progress.shown_this_tick
    return "".join(
        [
            f"from nnagents import {', '.join(sorted(imports))}\n\n",
            *loading,
            note * bool(session.trainer.changes.made or session.trainer.changes.known_from),
            f"model = {name}(\n{''.join(arguments)})\n",
            f"for _ in range({model.progress.ticks}):\n    model.step()\n",
            f"model.step_examples({part})\n" * bool(part),
            f"print(model.{next(iter(model.MEASURES))})\n",
        ]
    )


def history(model: BaseModel) -> str:
    """As CSV."""
    columns = model.datacollector.model_vars
    text = io.StringIO()
    rows = (map(as_cell, row) for row in zip(*columns.values(), strict=True))
    csv.writer(text).writerows([map(as_cell, columns), *rows])
    return text.getvalue()
