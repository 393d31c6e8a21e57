"""Tells one experiment from another, so that their results are never mixed."""

import hashlib
import inspect
from collections.abc import Iterator
from types import CodeType
from typing import Any

import numpy as np

from ..core.activations import Activation
from ..core.parameters import Parameter
from ..core.rule import Phase, Repeat, Rule
from ..core.usercode import is_ours, reachable
from ..models.extensions import is_built_in
from ..tasks import Task
from .design import Design
from .plan import Plan


def fingerprint(design: Design, plan: Plan) -> str:
    """Covers all that the rows depend on, users' data and code included. That is not the engine or the workers."""
    digest = hashlib.sha256()
    known: dict[int, str] = {}

    def describe(value: Any) -> str:
        if isinstance(value, float | int | str):
            return repr(value)
        if id(value) not in known:
            known[id(value)] = hashlib.sha256("\0".join(_parts(value)).encode()).hexdigest()
        return known[id(value)]

    digest.update(
        repr(
            [describe(plan.model_class), plan.max_steps, plan.every, plan.stop, design.is_grid, design.paired]
        ).encode()
    )
    digest.update(np.asarray(design.seeds, np.int64).tobytes())
    for name, values in design.values.items():
        digest.update(repr([name, *map(describe, values)]).encode())
    return digest.hexdigest()


def _parts(value: Any) -> Iterator[str]:
    inner: Any = ()
    if value is None or isinstance(value, str | bytes | int | float | Phase | Repeat):
        yield repr(value)
    elif isinstance(value, Task | Rule | Activation) and is_built_in(value):
        yield value.name
    elif isinstance(value, np.ndarray):
        yield hashlib.sha256(value.tobytes()).hexdigest()
    elif isinstance(value, list | tuple | dict | frozenset):
        inner = (
            list(value.items())
            if isinstance(value, dict)
            else sorted(value, key=repr)
            if isinstance(value, frozenset)
            else value
        )
        yield str(len(inner))
    elif isinstance(value, CodeType):
        inner = [value.co_code, value.co_consts, value.co_names]
    elif isinstance(value, Task):
        inner = [value.name, value.kind, value.examples, value.held_out]
    elif isinstance(value, Rule | Activation | Parameter):
        inner = [part for name, part in vars(value).items() if name not in ("pure", "help")]
    else:
        yield getattr(value, "__name__", type(value).__name__)
        inner = [
            getattr(part, "__code__", part) for part in [value, *reachable([value]).values()] if _is_definition(part)
        ]
    for part in inner:
        yield from _parts(part)


def _is_definition(value: Any) -> bool:
    if isinstance(value, list | tuple | dict):
        return all(map(_is_definition, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str | int | float | np.ndarray) or (inspect.isfunction(value) and not is_ours(value))
