"""Finds what a user's classes and functions depend on."""

import inspect
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import CodeType
from typing import Any

_LIBRARIES = ("nnagents", "mesa", "builtins", "typing", "numpy", "math", "random", "logging")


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
            members = {name: code.__globals__[name] for name in names_in(code.__code__) if name in code.__globals__}
            members |= inspect.getclosurevars(code).nonlocals
            members |= {f"default {i} of {code.__qualname__}": value for i, value in enumerate(code.__defaults__ or ())}
        used = names_in(code.__code__) if inspect.isfunction(code) else []
        for name, value in list(members.items()):
            members |= _contents(name, value, used)
        for name, value in members.items():
            found[name if found.get(name, value) is value else f"{name} ({len(found)})"] = value
        waiting += members.values()
    return found


def _contents(name: str, value: Any, used: list[str], depth: int = 3) -> dict[str, Any]:
    """Of a module or an object that holds settings."""
    if inspect.ismodule(value):
        inside = (
            {}
            if value.__name__.partition(".")[0] in _LIBRARIES
            else {key: vars(value)[key] for key in used if key in vars(value)}
        )
    else:
        inside = {} if callable(value) or is_ours(type(value)) else getattr(value, "__dict__", {})
    found = {f"{name}.{key}": part for key, part in inside.items()}
    for key, part in list(found.items()) if depth else ():
        found |= _contents(key, part, used, depth - 1)
    return found


def names_in(code: CodeType) -> list[str]:
    return [
        *code.co_names,
        *(name for inner in code.co_consts if isinstance(inner, CodeType) for name in names_in(inner)),
    ]


def located(error: BaseException, files: Iterable[Any]) -> str:
    """An error on one line, with its place if that is in one of these files."""
    paths = {Path(file).expanduser().resolve() for file in files}
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename) in paths]
    place = f"{Path(frames[-1].filename).name}, line {frames[-1].lineno}: " if frames else ""
    return " ".join([f"{place}{type(error).__name__}: {error}", *getattr(error, "__notes__", ())])
