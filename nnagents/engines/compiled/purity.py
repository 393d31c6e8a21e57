"""Notices where a rule does something that a recording would miss."""

import pickle
import random
import traceback
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import mesa
import numpy as np

from ...core.agents import WIRING
from ...core.network import Network
from ...core.usercode import is_ours, reachable
from ..agents import NotCompilable

_PACKAGE = str(Path(__file__).parents[2])


class Impure(BaseException):
    """Not an Exception, so that a rule's own `except` cannot swallow it."""

    def __init__(self, deed: str, remedy: str = "keep to arithmetic on the agent's own numbers") -> None:
        self.deed, self.remedy = deed, remedy


def require_marked_pure(network: Network) -> None:
    for part in (network.rule, *network.activations):
        if not part.pure:
            kind = type(part).__name__
            raise NotCompilable(
                f"{kind} {part.name!r} is not marked pure. If it is only arithmetic on an agent's own numbers, "
                f"{kind}(..., pure=True) compiles it."
            )


@contextmanager
def explaining(network: Network) -> Iterator[None]:
    try:
        yield
    except (Impure, Exception) as error:
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if not frame.filename.startswith(_PACKAGE) and "contextlib" not in frame.filename
        ]
        place = f" in {frames[0].name} ({Path(frames[0].filename).name}, line {frames[0].lineno})" if frames else ""
        found = (
            error
            if isinstance(error, Impure)
            else Impure(
                f"cannot be recorded ({type(error).__name__}: {error})",
                "use only + - * / **, comparisons and the functions of nnagents",
            )
        )
        raise NotCompilable(
            f"Rule {network.rule.name!r} (or its activation) is marked pure, but {found.deed}{place}. To compile, "
            f"{found.remedy}."
        ) from error


class _OutOfReach:
    def __getattr__(self, name: str) -> NoReturn:
        if name in ("random", "rng"):
            raise Impure(f"draws from self.{name}", "draw with self.uniform() or self.normal()")
        raise Impure(f"reads model.{name}", "make that a parameter of the rule")

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise Impure(f"changes model.{name}")


class _Nursery(_OutOfReach):
    """All that Mesa needs of a model to make an agent."""

    def register_agent(self, agent: Any) -> None:
        agent.unique_id = vars(self)["born"] = vars(self).get("born", 0) + 1


def before_setup(network: Network) -> list[dict[str, Any]]:
    """The agents' states as they are made. Runs can share them only if they owe nothing to the model or to chance."""

    def made() -> list[dict[str, Any]]:
        nursery: Any = _Nursery()
        sizes = [len(layer) for layer in network.layers]
        try:
            blank = Network(
                nursery, sizes, network.rule, network.parameters, *network.activations, bias=bool(network.bias)
            )
        except Impure as impure:
            raise Impure(impure.deed, "move that from __init__ to setup(), and " + impure.remedy) from impure
        return [agent.state for agent in blank.agents]

    with explaining(network):
        states = made()
        if _users_code(network) and made() != states:
            raise Impure(
                "makes its agents differently each time", "draw in setup(), with self.uniform() or self.normal()"
            )
    return states


@contextmanager
def watching(network: Network) -> Iterator[bool]:
    """Hides the model from users' agents, and checks that nothing around them changes. Yields True for our own."""
    if not _users_code(network):
        yield True
        return
    for agent in network.agents:
        agent.model = _OutOfReach()
    try:
        before, wired = surroundings(network) | _generators(), wiring(network)
        yield False
        for name, value in (surroundings(network) | _generators()).items():
            if before.get(name) != value:
                raise Impure(
                    f"changes {name}, which is not its state",
                    "keep numbers in its state, and draw with self.uniform() or self.normal()",
                )
        if wiring(network) != wired:
            raise Impure("changes the wiring")
    finally:
        for agent in network.agents:
            agent.model = network.model


def wiring(network: Network) -> list[Any]:
    return [getattr(agent, name, None) for agent in network.agents for name in WIRING]


def surroundings(network: Network) -> dict[str, Any]:
    """The globals and the like that a recording takes as constants."""
    return {name: _look_at(value) for name, value in reachable(_users_code(network)).items()}


def _users_code(network: Network) -> list[Any]:
    code = [network.rule.node, network.rule.link, *(f for a in network.activations for f in (a.function, a.slope))]
    return [part for part in code if not is_ours(part)]


def _generators() -> dict[str, Any]:
    return {
        "Python's random generator": random.getstate(),
        "NumPy's random generator": pickle.dumps(np.random.get_state()),
    }


def _look_at(value: Any, depth: int = 2) -> Any:
    """Enough of a value to tell if it has changed. A stand-in that has got in shows by its identity."""
    if type(value) in (int, float, bool, str):
        return repr(value)
    if isinstance(value, np.ndarray):
        return value.tobytes()
    if depth and isinstance(value, list | tuple | set | deque | dict):
        return len(value), [
            _look_at(item, depth - 1) for item in (value.values() if isinstance(value, dict) else value)
        ]
    if depth and isinstance(value, mesa.Model):
        return _look_at(vars(value), depth)
    return id(value)
