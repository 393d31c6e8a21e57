"""Finds what a user's classes and functions depend on."""

import inspect
from collections.abc import Iterable
from types import CodeType
from typing import Any

_LIBRARIES = ("nnagents", "mesa", "builtins", "typing", "numpy", "math", "random")


def is_ours(code: Any) -> bool:
    return str(getattr(code, "__module__", "")).partition(".")[0] in _LIBRARIES


def reachable(roots: Iterable[Any]) -> dict[str, Any]:
    """By name: the members of these classes, and the globals, closures and defaults of their functions, and so on."""
    found: dict[str, Any] = {}
    waiting, seen = list(roots), set()
    while waiting:
        code = waiting.pop()
        if id(code) in seen or not (inspect.isclass(code) or inspect.isfunction(code)) or is_ours(code):
            continue
        seen.add(id(code))
        if inspect.isclass(code):
            members = {
                f"{code.__name__}.{name}": getattr(v, "fget", getattr(v, "__func__", v))
                for name, v in vars(code).items()
                if not name.startswith("__") or inspect.isfunction(v)
            }
            waiting += code.__bases__
        else:
            members = {name: code.__globals__[name] for name in _names(code.__code__) if name in code.__globals__}
            members |= inspect.getclosurevars(code).nonlocals
            members |= {f"default {i} of {code.__qualname__}": value for i, value in enumerate(code.__defaults__ or ())}
        for name, value in members.items():
            found[name if found.get(name, value) is value else f"{name} ({len(found)})"] = value
        waiting += members.values()
    return found


def _names(code: CodeType) -> list[str]:
    return [
        *code.co_names,
        *(name for inner in code.co_consts if isinstance(inner, CodeType) for name in _names(inner)),
    ]
