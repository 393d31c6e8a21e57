"""Classic experiments, one file each, written as a user would write them: with the public names only.

Each file has a docstring that explains it, `model(**settings)`, which gives its model before the first step, and
`study(seeds)`, which runs it over many seeds and gives a `Finding`.
"""

import importlib
from collections.abc import Mapping
from types import ModuleType
from typing import Any

from ..core.parameters import Choice
from ..core.wiring import Wiring
from ..models import BaseModel
from ..runs.protocols import Protocol, protocol_named

CLASSICS = ("savings", "spacing", "interference", "blocking", "elman", "semantic", "hopfield", "oja", "kohonen")


def classic(name: str, **settings: object) -> BaseModel:
    """The model of a classic experiment, before its first step. Any settings replace its own.

    Its file's protocols and wirings can be given by their names. With a `target_function` it has no protocol, and so
    no end.
    """
    module = module_of(name)
    choices = choices_in(vars(module))
    if protocol := protocol_named(settings.get("protocol"), choices["protocol"]):
        settings["protocol"] = protocol
    if isinstance(wiring := settings.get("wiring"), str):
        settings["wiring"] = choices["wiring"].get(wiring, wiring)
    return module.model(**({"protocol": None} if "target_function" in settings else {}) | settings)


def choices_in(names: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """For the settings `protocol` and `wiring`, those at the top level of a file or in a list there, by their names."""
    values = [each for value in names.values() for each in (value if isinstance(value, list) else [value])]
    kinds = {"protocol": Protocol, "wiring": Wiring}
    return {setting: {v.name: v for v in values if isinstance(v, kind)} for setting, kind in kinds.items()}  # type: ignore[attr-defined]


def module_of(name: str) -> ModuleType:
    """A classic's file."""
    return importlib.import_module(f".{Choice('The classic', None, options=CLASSICS).check(name)}", __name__)
