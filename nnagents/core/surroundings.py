"""What users' code can reach besides its agent: globals, closures, defaults and all that those hold.

A recording takes these for constants, so it holds only while they stay the same.
"""

import contextlib
import dis
import functools
import io
import pickle
import sys
import warnings
from collections.abc import Iterable
from types import CodeType, FunctionType, ModuleType
from typing import Any

import mesa

from .arithmetic import StandIn
from .network import Network
from .usercode import LIBRARY_FOLDERS, is_ours, names_in

_BY_IDENTITY = (type, FunctionType, CodeType, ModuleType, mesa.Model, mesa.Agent)
_HARMLESS = ("nnagents", "math")
_REACHING_OUT = frozenset({"print", "open", "input", "breakpoint", "exec", "eval", "globals", "__import__"})


def agent_classes(network: Network) -> list[type]:
    """Those in use, and the ones that they are built on."""
    bases = (base for agent_class in dict.fromkeys(map(type, network.agents)) for base in agent_class.__mro__)
    return [base for base in dict.fromkeys(bases) if base not in mesa.Agent.__mro__]


def own_code(network: Network) -> list[Any]:
    """The users' classes and functions that the agents run, those patched into our classes included."""
    classes = agent_classes(network)
    methods = [member for base in classes for member in vars(base).values() if isinstance(member, FunctionType)]
    functions = dict.fromkeys(function for node in network.nodes for function in (node.function, node.slope))
    return [code for code in (*classes, *methods, *functions) if not is_ours(code)]


def surroundings(roots: Iterable[Any]) -> dict[tuple[str, Any], tuple[Any, list[Any]]]:
    """For each name and the code that uses it: the value's content, and the code and models that it mentions."""
    waiting = [root if isinstance(root, type | FunctionType) else _calling(root) for root in roots]
    packages = {_package(root) for root in waiting}
    found, seen = {}, set()
    while waiting:
        code = waiting.pop()
        if isinstance(code, type | FunctionType) and code not in seen and not _is_library(code, packages):
            seen.add(code)
            for name, value in _used_by(code, packages).items():
                found[name, code] = _content(value)
                waiting += found[name, code][1]
    return found


def can_leave_traces(roots: Iterable[Any]) -> bool:
    """Whether this code assigns to a global or a closure, or can reach a list, a dict or the like outside its agent."""
    for (name, code), (content, _) in surroundings(roots).items():
        is_part_of_the_code = name.startswith("the ") or name.endswith("._datasets")  # the second is Mesa's
        if not is_part_of_the_code and (isinstance(content, bytes) or content in ("{}", "set()")):
            return True
        if isinstance(code, FunctionType) and _assigns_outside(code.__code__):
            return True
    return False


def is_self_contained(roots: list[Any]) -> bool:
    """Whether this code can do nothing but work out numbers: it leaves no traces, and uses no library but ours."""
    if can_leave_traces(roots):
        return False
    for (_, code), (_, mentioned) in surroundings(roots).items():
        if isinstance(code, FunctionType) and _reaches_out(code.__code__):
            return False
        for each in mentioned:
            is_code = isinstance(each, type | FunctionType | ModuleType)
            if is_code and _is_library(each, set()) and not is_ours(each) and _package(each) not in _HARMLESS:
                return False
    return True


def _reaches_out(code: CodeType) -> bool:
    imports = any(each.opname == "IMPORT_NAME" for each in dis.get_instructions(code))
    return imports or not _REACHING_OUT.isdisjoint(_globals_in(code))


def _assigns_outside(code: CodeType) -> bool:
    return any(
        each.opname == "STORE_GLOBAL" or (each.opname == "STORE_DEREF" and each.argval in code.co_freevars)
        for each in dis.get_instructions(code)
    )


@functools.lru_cache(maxsize=64)
def _calling(callable_object: Any) -> FunctionType:
    """A function that uses a partial or the like, so that it is looked into as any other value is."""
    function: Any = lambda: callable_object  # noqa: E731
    function.__module__ = "<wrapper>"
    return function


def _used_by(code: Any, packages: set[str]) -> dict[str, Any]:
    if isinstance(code, type):
        bases = {f"base {number}": base for number, base in enumerate(code.__bases__)}
        members = {name: getattr(member, "fget", member) for name, member in vars(code).items()}
        used = {name: member for name, member in members.items() if callable(member) or not name.startswith("__")}
        return {f"{code.__name__}.{name}": member for name, member in used.items()} | bases
    used = {name: code.__globals__[name] for name in _globals_in(code.__code__) if name in code.__globals__}
    for name, cell in zip(code.__code__.co_freevars, code.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # it has no value yet
            used[name] = cell.cell_contents
    modules = [(name, value) for name, value in used.items() if type(value) is ModuleType]
    for prefix, module in modules:
        for name in () if _is_library(module, packages) else sorted(vars(module).keys() & names_in(code.__code__)):
            value = used[f"{prefix}.{name}"] = vars(module)[name]
            if type(value) is ModuleType and all(value is not other for _, other in modules):
                modules.append((f"{prefix}.{name}", value))
    parts = {"code": code.__code__, "defaults": code.__defaults__, "keywords": code.__kwdefaults__, "data": vars(code)}
    return used | {f"the {name} of {code.__name__}": part for name, part in parts.items()}


@functools.lru_cache(maxsize=1024)
def _globals_in(code: CodeType) -> list[str]:
    names = [each.argval for each in dis.get_instructions(code) if each.opname.endswith("_GLOBAL")]
    return names + [name for inner in code.co_consts if isinstance(inner, CodeType) for name in _globals_in(inner)]


def _content(value: Any) -> tuple[Any, list[Any]]:
    if value is None or type(value) in (float, int, bool, str) or (type(value) in (dict, set) and not value):
        return repr(value), []
    if issubclass(type(value), _BY_IDENTITY):
        return None, [value]
    file = io.BytesIO()
    pickler = _Pickler(file)
    pickler.dump(value)
    return file.getvalue(), pickler.mentioned


class _Pickler(pickle.Pickler):
    """Pickle knows how to look into almost any object. Nothing is ever loaded from what it writes."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.mentioned: list[Any] = []

    def reducer_override(self, value: Any) -> Any:
        if value is tuple:
            return NotImplemented
        if issubclass(type(value), _BY_IDENTITY):
            self.mentioned.append(value)
        elif not issubclass(type(value), StandIn):
            with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
                if hasattr(type(value), "__get__") and hasattr(value, "__wrapped__"):  # such as functools.cache
                    return tuple, ([value.__wrapped__],)
                parts = value.__reduce_ex__(4)
                if isinstance(parts, tuple):
                    return tuple, ([*parts[:3], *(list(items or ()) for items in parts[3:5])],)
        return tuple, ([id(value)],)  # a lock or an open file, say


def _package(code: Any) -> str:
    return str(code.__name__ if isinstance(code, ModuleType) else code.__module__).partition(".")[0]


def _is_library(code: Any, own_packages: set[str]) -> bool:
    package = _package(code)
    if package == "nnagents":
        return isinstance(code, ModuleType) or is_ours(code)
    if is_ours(code) or package in sys.builtin_module_names:
        return True
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    return package not in own_packages and file.startswith(LIBRARY_FOLDERS)
