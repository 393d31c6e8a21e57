"""Whether a network can be compiled without anyone noticing.

Recording runs the agents' methods a few extra times, on stand-ins, and compiled steps do not call them at all. Code
that prints, counts or draws from a global generator would show that, so it is compiled only on request.
"""

import sys
from typing import Any

from ..core.network import Network
from ..core.surroundings import agent_classes, is_self_contained, own_code
from ..core.usercode import is_ours
from .interface import NotCompilable

NETWORK_METHODS = frozenset(("present", "learn", "respond", "drop_waiting", "misses", "loss"))  # that are recorded
_TO_ASK = 'To compile it all the same, give engine="auto".'


def require_unnoticeable(network: Network) -> None:
    """Refuse users' code that they have not marked pure, or that can reach anything but its agent."""
    for ours in filter(is_ours, [*agent_classes(network), *type(network).__mro__[:-1]]):
        for name, member in vars(ours).items():
            if not name.startswith("__") and _is_a_patch(member):
                raise NotCompilable(f"{ours.__name__}.{name} has been replaced. {_TO_ASK}")
    if replaced := NETWORK_METHODS.intersection(vars(network)):
        raise NotCompilable(f"network.{min(replaced)} has been replaced. {_TO_ASK}")
    unmarked = [each.__name__ for each in network.blueprint.own_classes if not is_ours(each)]
    if unmarked and is_ours(network.rule.node) and is_ours(network.rule.link):
        raise NotCompilable(f"No rule of yours has marked {unmarked[0]} as pure. {_TO_ASK}")
    if not is_self_contained(own_code(network)):
        raise NotCompilable(f"Your code uses things outside its agents, such as a list, a module or print. {_TO_ASK}")


def is_debugged() -> bool:
    """Whether a breakpoint in an agent's method may be waiting to be hit."""
    monitoring = getattr(sys, "monitoring", None)  # from Python 3.12
    return sys.gettrace() is not None or bool(monitoring and monitoring.get_tool(monitoring.DEBUGGER_ID))


def _is_a_patch(member: Any) -> bool:
    function = getattr(member, "fget", member) if isinstance(member, property) else member
    return callable(function) and not is_ours(function)
