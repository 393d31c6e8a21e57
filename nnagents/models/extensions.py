"""Makes users' own rules, activations and tasks known by name, to models, the command line and the dashboard."""

import contextlib
import os
import runpy
import sys
from pathlib import Path
from typing import Any, TypeVar

from ..core.activations import ACTIVATIONS, Activation
from ..core.parameters import refusal
from ..core.rule import Rule
from ..core.usercode import located
from ..rules import RULES
from ..tasks import TASKS, Task, built_in_task

Extension = TypeVar("Extension", Rule, Activation, Task)

_OURS: dict[type, dict[str, Any]] = {Rule: dict(RULES), Activation: dict(ACTIVATIONS)}


def _ours_by_that_name(extension: Rule | Activation | Task) -> Any:
    if isinstance(extension, Task):
        with contextlib.suppress(ValueError):
            return built_in_task(extension.name)
        return None
    return _OURS[Rule if isinstance(extension, Rule) else Activation].get(extension.name)


def is_built_in(extension: Rule | Activation | Task) -> bool:
    ours = _ours_by_that_name(extension)
    return ours is extension or (
        isinstance(extension, Task) and ours is not None and ours.to_json() == extension.to_json()
    )


def register(extension: Extension) -> Extension:
    if not isinstance(extension, Rule | Activation | Task):
        raise refusal("What is registered", extension, "a Rule, an Activation or a task")
    if _ours_by_that_name(extension) is not None and not is_built_in(extension):
        raise ValueError(
            f"The name {extension.name!r} is taken by a built-in {type(extension).__name__.lower()}. Choose another."
        )
    registry: Any = (
        RULES if isinstance(extension, Rule) else ACTIVATIONS if isinstance(extension, Activation) else TASKS
    )
    registry[extension.name] = extension
    return extension


def load_extensions(path: str | os.PathLike[str]) -> None:
    """Run a user's file, and register every rule, activation and task that it has given a name at its top level."""
    file = Path(path).expanduser().resolve()
    if not file.is_file():
        raise ValueError(f"There is no file {str(path)!r} to load.")
    sys.path.append(str(file.parent))  # for its neighbours
    try:
        names = runpy.run_path(str(file))
    except Exception as error:
        raise ValueError(f"{path} cannot be loaded. {located(error, [file])}") from error
    found = [value for value in names.values() if isinstance(value, Rule | Activation | Task)]
    if not found:
        raise ValueError(
            f"{path} defines nothing to load. Give your rule a name there, as in MINE = Rule('mine', link=MyLink)."
        )
    for extension in found:
        register(extension)  # type: ignore[type-var]
