"""Tells one experiment from another by what it asks for. Code goes by its name: `rerun` checks what it does."""

import dataclasses
import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..core.operations import FUNCTIONS
from ..core.parameters import label
from ..core.wiring import Connect, Group, Wiring
from ..models.extensions import is_built_in
from ..runs.protocols import Protocol
from ..tasks import Task
from .design import Design
from .plan import Plan


def fingerprint(design: Design, plan: Plan) -> str:
    """Covers the settings, seeds, options, data and names. The engine and the workers change no row."""
    stop = plan.stop and [plan.stop.measure, plan.stop.comparison, plan.stop.bound]
    options = [plan.model_class.__name__, plan.max_steps, plan.every, stop, design.is_grid, design.paired]
    options += [list(plan.reporters)] if plan.reporters else []
    digest = hashlib.sha256(json.dumps([options, _hash(np.asarray(design.seeds, np.int64))]).encode())
    for name, values in design.values.items():
        described = {key: _describe(value) for key, value in {id(value): value for value in values}.items()}
        digest.update(json.dumps([name, [described[id(value)] for value in values]]).encode())
    return digest.hexdigest()


def rounding() -> str:
    """Tells this release's maths functions, and this machine's `**`, from others whose last bits may differ."""
    functions = [*FUNCTIONS.values(), lambda x: x**x]
    return _hash(np.array([function(i / 250) for function in functions for i in range(1, 2000)]))[:16]


def without_addresses(text: str) -> str:
    """An object's place in memory shows in its text, and differs from one process to the next."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text)


def _describe(value: Any) -> Any:
    """As plain data. A subclass's keywords may be anything."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, Task) and not is_built_in(value):
        return [value.name, value.kind, _hash(value.training_rows.table), _hash(value.held_out)]
    if isinstance(value, Protocol):
        return _describe(value.to_json(_describe))
    if isinstance(value, Wiring | Group | Connect):
        return [_describe(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, Mapping | list | tuple):
        return list(map(_describe, value.items() if isinstance(value, Mapping) else value))
    if isinstance(value, set | frozenset):
        return sorted(map(_describe, value), key=str)
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers, and a Series
        return _describe(value.tolist())
    return without_addresses(str(getattr(value, "__name__", label(value))))


def _hash(array: np.ndarray) -> str:
    return hashlib.sha256(str(array.shape).encode() + array.tobytes()).hexdigest()
