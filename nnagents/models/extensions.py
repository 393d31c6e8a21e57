"""Makes users' own rules, activations, tasks, wirings and protocols known by name, to models and commands."""

import contextlib
import inspect
import os
import runpy
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from ..core.activations import ACTIVATIONS, Activation
from ..core.parameters import label, refusal
from ..core.rule import Rule
from ..core.usercode import located
from ..core.wiring import WIRINGS, Wiring
from ..rules import RULES
from ..runs.protocols import PROTOCOLS, Protocol
from ..tasks import TASKS, Task, built_in_task

Extension = TypeVar("Extension", Rule, Activation, Task, Wiring, Protocol)
EXTENSIONS = Rule | Activation | Task | Wiring | Protocol
OWN = " (own)"
LOADED: dict[Path, dict[str, Any]] = {}  # users' files with their top-level names, in the order in which they were run

_REGISTRIES: dict[type, dict[str, Any]] = {
    Rule: RULES,
    Activation: ACTIVATIONS,
    Task: TASKS,
    Wiring: WIRINGS,
    Protocol: PROTOCOLS,
}
_OURS: dict[type, dict[str, Any]] = {Rule: dict(RULES), Activation: dict(ACTIVATIONS), Wiring: {}, Protocol: {}}


def _kind(extension: Any) -> type:
    return next(kind for kind in _REGISTRIES if isinstance(extension, kind))


def _ours_by_that_name(extension: Any) -> Any:
    if isinstance(extension, Task):
        with contextlib.suppress(ValueError):
            return built_in_task(extension.name)
        return None
    return _OURS[_kind(extension)].get(extension.name)


def is_built_in(extension: Rule | Activation | Task | Wiring | Protocol) -> bool:
    """Whether its name alone brings it back."""
    ours = _ours_by_that_name(extension)
    return ours is extension or (
        isinstance(extension, Task) and ours is not None and ours.to_json() == extension.to_json()
    )


def row_label(value: Any) -> Any:
    """A setting as a sweep's row shows it. Something of the user's own is never shown as one of ours."""
    is_namesake = isinstance(value, EXTENSIONS) and _ours_by_that_name(value) is not None and not is_built_in(value)
    return value.name + OWN if is_namesake else label(value)


def register(extension: Extension) -> Extension:
    """Make a rule, an activation, a task, a wiring or a protocol known by its name."""
    if not isinstance(extension, EXTENSIONS):
        raise refusal("What is registered", extension, "a Rule, an Activation, a task, a Wiring or a Protocol")
    if _ours_by_that_name(extension) is not None and not is_built_in(extension):
        kind = _kind(extension).__name__.lower()
        raise ValueError(f"The name {extension.name!r} is taken by a built-in {kind}. Choose another.")
    _REGISTRIES[_kind(extension)][extension.name] = extension
    return extension


def load_extensions(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Run a user's file, and register every rule, activation, task, wiring and protocol named at its top level.

    Gives all the names that it has there.
    """
    file = Path(path).expanduser().resolve()
    if not file.is_file():
        raise ValueError(f"There is no file {str(path)!r} to load.")
    sys.path.append(str(file.parent))  # for its neighbours
    try:
        names = runpy.run_path(str(file))
    except Exception as error:
        raise ValueError(f"{path} cannot be loaded. {located(error, [file])}") from error
    found = [value for value in names.values() if isinstance(value, EXTENSIONS)]
    if not found and not models_in(names):
        raise ValueError(
            f"{path} defines nothing to load. Give your rule or model a name there, as in "
            "MINE = Rule('mine', link=MyLink)."
        )
    offered = [*found, *(each for value in names.values() if isinstance(value, list) for each in value)]
    for kind in (Protocol, Wiring) if models_in(names) else ():  # its page offers them by name
        called = [each.name for each in {id(each): each for each in offered if isinstance(each, kind)}.values()]
        if twice := [name for name in called if called.count(name) > 1]:
            raise ValueError(f"{path} has two {kind.__name__.lower()}s called {twice[0]!r}. Give each its own name=.")
    for extension in found:
        register(extension)  # type: ignore[type-var]
    LOADED[file] = names
    return names


def models_in(names: Mapping[str, Any]) -> dict[str, Any]:
    """Among a file's names: models, its own subclasses of models, and a function called `model`."""
    from .base import BaseModel  # which needs this module

    return {
        name: value
        for name, value in names.items()
        if isinstance(value, BaseModel)
        or (isinstance(value, type) and issubclass(value, BaseModel) and value.__module__ == names["__name__"])
        or (name == "model" and inspect.isfunction(value))
    }
