"""Notices where a rule does something that a recording would miss."""

import pickle
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

import mesa
import numpy as np

from ...core.network import Network
from ...core.state import state_of
from ...core.surroundings import own_code, surroundings
from ...core.usercode import place_of
from ..interface import NotCompilable

Result = TypeVar("Result")
_EDITS = ("connect", "add_node", "register_agent", "deregister_agent")


class Impure(BaseException):
    """Not an Exception, so that a rule's own `except` cannot swallow it."""

    def __init__(self, deed: str, remedy: str = "keep to arithmetic on the agent's own numbers") -> None:
        self.deed, self.remedy = deed, remedy


def require_marked_pure(network: Network) -> None:
    """Only what its author has called pure is recorded."""
    parts: list[Any] = [network.rule, *network.blueprint.activations]
    for part in parts:
        if not part.pure:
            kind = type(part).__name__
            raise NotCompilable(
                f"{kind} {part.name!r} is not marked pure. If it is only arithmetic on an agent's own numbers, "
                f"{kind}(..., pure=True) compiles it."
            )


def not_compilable(network: Network, fault: Impure, place: str = "") -> NotCompilable:
    """The error that tells the user of a fault."""
    others = "its activation, or a class of its wiring" if network.blueprint.own_classes else "its activation"
    return NotCompilable(
        f"Rule {network.rule.name!r} (or {others}) is marked pure, but {fault.deed}{place}. To compile, {fault.remedy}."
    )


@contextmanager
def explaining(network: Network) -> Iterator[None]:
    """Whatever goes wrong inside is a reason not to compile."""
    try:
        yield
    except Impure as fault:
        raise not_compilable(network, fault, place_of(fault)) from fault
    except Exception as error:
        remedy = "use only + - * / **, comparisons and the functions of nnagents"
        unrecordable = Impure(f"cannot be recorded ({type(error).__name__}: {error})", remedy)
        raise not_compilable(network, unrecordable, place_of(error)) from error


def watched(network: Network, action: Callable[[], Result]) -> Result:
    """Do something with the model hidden from the agents, and check that nothing around them changes."""

    def hidden() -> Result:
        for agent in network.agents:
            agent.model = _HiddenModel()
        return action()

    before = surroundings(own_code(network)) | _generators()
    result = network.look(hidden)
    for (name, user), (content, mentioned) in (surroundings(own_code(network)) | _generators()).items():
        if any(issubclass(type(each), mesa.Model) for each in mentioned):
            raise Impure(f"reads a model through {name}", "make what it needs a parameter of the rule")
        if before.get((name, user)) != (content, mentioned):
            raise Impure(
                f"changes {name}, which is not its state",
                "keep numbers in its state, and draw with self.uniform() or self.normal()",
            )
    return result


def before_setup(network: Network) -> list[dict[str, Any]]:
    """The agents' states as they are made. Runs can share them only if they owe nothing to the model or to chance."""

    def made() -> list[dict[str, Any]]:
        model: Any = _BareModel()
        try:
            return list(map(state_of, Network(model, network.blueprint, network.parameters, 0.0).agents))
        except Impure as fault:
            raise Impure(fault.deed, "move that from __init__ to setup(), and " + fault.remedy) from fault

    with explaining(network):
        if network.agents != network.first_agents:
            raise Impure("changes the wiring in setup()", "give it a Wiring with just those links")
        states = made()
        if own_code(network) and made() != states:
            raise Impure(
                "makes its agents differently each time", "draw in setup(), with self.uniform() or self.normal()"
            )
    return states


class _HiddenModel:
    def __getattr__(self, name: str) -> NoReturn:
        if name in _EDITS:
            raise Impure("changes the wiring", "do that in a script, between steps")
        if name in ("random", "rng"):
            raise Impure(f"draws from self.{name}", "draw with self.uniform() or self.normal()")
        raise Impure(f"reads model.{name}", "make that a parameter of the rule")

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise Impure(f"changes model.{name}")


class _BareModel(_HiddenModel):
    """All that Mesa needs of a model to make an agent."""

    def register_agent(self, agent: Any) -> None:
        agent.unique_id = vars(self)["last_id"] = vars(self).get("last_id", 0) + 1
        getattr(mesa.Agent, "_ids", {}).pop(self, None)


def _generators() -> dict[tuple[str, Any], tuple[Any, list[Any]]]:
    return {
        ("Python's random generator", None): (random.getstate(), []),
        ("NumPy's random generator", None): (pickle.dumps(np.random.get_state()), []),
    }
