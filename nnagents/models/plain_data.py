"""Users' values as JSON can hold them, and back. Tuples, arrays and agents go as dicts with a mark."""

import contextlib
from typing import Any

import numpy as np

from ..core.base_agent import Agent


class NotPlain(ValueError):
    """A value that would not come back from a file as it went in."""


def to_plain(value: Any, place: str, strict: bool = True) -> Any:
    """`place` is for the error. If not `strict`, None stands in for what cannot be saved."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or type(value) in (float, int, bool, str):
        return value
    if type(value) is list:
        return [to_plain(item, place, strict) for item in value]
    if type(value) is dict and all(type(key) is str and not key.startswith("$") for key in value):
        return {key: to_plain(item, place, strict) for key, item in value.items()}
    if type(value) is dict:
        return {"$dict": [to_plain(list(item), place, strict) for item in value.items()]}
    if type(value) is tuple:
        return {"$tuple": to_plain(list(value), place, strict)}
    if type(value) is np.ndarray and value.dtype.kind in "biuf":
        return {"$array": [value.ravel().tolist(), value.dtype.name, list(value.shape)]}
    if isinstance(value, Agent) and value in value.model.agents:
        return {"$agent": value.name}
    if strict:
        raise NotPlain(
            f"{place} holds a {type(value).__name__}, but only numbers, text, lists, tuples, dicts and arrays "
            "can be saved."
        )
    return None


def what_is_plain(values: dict[str, Any]) -> dict[str, Any]:
    """Those of some named values that can be saved. Loading says which are missing."""
    plain = {}
    for name, value in values.items():
        with contextlib.suppress(NotPlain):
            plain[name] = to_plain(value, name)
    return plain


def from_plain(value: Any, agents: dict[str, Agent]) -> Any:
    """What `to_plain` was given."""
    if type(value) is list:
        return [from_plain(item, agents) for item in value]
    if type(value) is not dict:
        return value
    if "$dict" in value:
        return dict(from_plain(value["$dict"], agents))
    if "$tuple" in value:
        return tuple(from_plain(value["$tuple"], agents))
    if "$array" in value:
        numbers, dtype, shape = value["$array"]
        if np.dtype(dtype).kind not in "biuf":
            raise ValueError(f"an array cannot be of {dtype}")
        return np.array(numbers, dtype).reshape(shape)
    if "$agent" in value:
        return agents[value["$agent"]]
    return {key: from_plain(item, agents) for key, item in value.items()}
