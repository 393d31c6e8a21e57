"""The Library page's models: the classics, and those in the files that were loaded."""

import functools
import inspect
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...core.pictured import pictures
from ...library import CLASSICS, choices_in, classic, module_of
from ...models import BaseModel
from ...models.extensions import LOADED, models_in
from .exhibits import Call, Exhibit

LIBRARY = "library"
_HEADING = re.compile(r"(What it is|Things to notice|Things to try)[.:]( |$)")
_MARKED = re.compile(r"`([^`]+)`|\*\*(\w(?:[^*`]*\S)?)\*\*")
_BREAK = re.compile(r"\n\s*\n|\n(?= *(?:[-*]|[0-9]{1,2}[.)]) )")


def exhibits() -> dict[str, Exhibit]:
    """By their paths."""
    return _exhibits(tuple((file, id(names)) for file, names in LOADED.items()))


def without_cards() -> list[str]:
    """A word on each loaded file that has protocols or wirings, but no model to show them in."""
    return [
        f"{file.name} has no card, since it has no model, nor a function called model that makes one."
        for file, names in LOADED.items()
        if any(choices_in(names).values()) and not models_in(names)
    ]


def unused(title: str, others: dict[str, Exhibit]) -> tuple[str, str]:
    """A path and a title that none of the others has."""
    for number in range(1, 2 * len(others) + 2):
        numbered = title if number == 1 else f"{title} {number}"
        path = f"{LIBRARY}/{re.sub('[^a-z0-9]+', '-', numbered.lower()).strip('-') or 'model'}"
        if path not in others and all(numbered != each.title for each in others.values()):
            break
    return path, numbered


def sentence(exhibit: Exhibit) -> str:
    """The first line of what it says about itself."""
    return exhibit.about.partition("\n")[0] or f"A {exhibit.model_class.__name__} of your own."


def paragraphs(exhibit: Exhibit) -> Iterator[tuple[str, str]]:
    """The rest, each paragraph with its heading if it has one. An item of a list is a paragraph."""
    for paragraph in _BREAK.split(exhibit.about.partition("\n")[2]):
        words = " ".join(paragraph.split())
        if heading := _HEADING.match(words):
            yield heading[1], words[heading.end() :]
        elif words:
            yield "", words


def marked_up(words: str) -> list[tuple[str, str]]:
    """A paragraph's parts, each with its tag: `code` and **bold** are as in Markdown."""
    parts = zip(itertools.cycle(["span", "code", "strong"]), _MARKED.split(words))
    return [(tag, part) for tag, part in parts if part]


@functools.cache
def picture(exhibit: Exhibit) -> str:
    """Of its network, as SVG."""
    return pictures().small_svg(exhibit.first or exhibit.example)


@functools.lru_cache(maxsize=1)
def _exhibits(files: tuple[tuple[Path, int], ...]) -> dict[str, Exhibit]:
    found = {}
    for name in CLASSICS:
        path, names, call = f"{LIBRARY}/{name}", vars(module_of(name)), Call("classic", f"classic({name!r},")
        found[path] = Exhibit(path, name.title(), functools.partial(classic, name), call, **_described(names))
    for file, _ in files:
        for name, model in models_in(LOADED[file]).items():
            exhibit = _loaded(*unused(file.stem if name == "model" else name, found), model, file, name)
            found[exhibit.path] = exhibit
    return found


def _loaded(path: str, title: str, model: Any, file: Path, name: str) -> Exhibit:
    described = _described(LOADED[file])
    if inspect.isfunction(model) and not inspect.getfullargspec(model).varkw:  # it could not be told a seed
        model = model()
    if isinstance(model, BaseModel):
        return Exhibit.of_model(path, title, model, **described)
    if isinstance(model, type) and vars(model).get("__doc__"):
        described["about"] = inspect.cleandoc(vars(model)["__doc__"])
    return Exhibit(
        path, title, model, Call("load_extensions", f"load_extensions({str(file)!r})[{name!r}]("), **described
    )


def _described(names: dict[str, Any]) -> dict[str, Any]:
    about = inspect.cleandoc(names.get("__doc__") or "")
    plots = {name.lower(): names[name] for name in ("TRACES", "PROFILES", "REPORTED") if name in names}
    return {"about": about, "choices": choices_in(names), **plots}
