"""Classic experiments, one file each, written as a user would write them: with the public names only.

Each file has a docstring that explains it, `model(**settings)`, which gives its model before the first step, and
`study(seeds)`, which runs it over many seeds and gives a `Finding`.
"""

import importlib
from types import ModuleType

from ..core.parameters import Choice
from ..models import BaseModel

CLASSICS = ("savings", "spacing", "interference", "blocking", "elman", "semantic", "hopfield", "oja", "kohonen")


def classic(name: str, **settings: object) -> BaseModel:
    """The model of a classic experiment, before its first step. Any settings replace its own.

    With a `target_function` it has no protocol, and so no end.
    """
    return module_of(name).model(**({"protocol": None} if "target_function" in settings else {}) | settings)


def module_of(name: str) -> ModuleType:
    """A classic's file."""
    return importlib.import_module(f".{Choice('The classic', None, options=CLASSICS).check(name)}", __name__)
