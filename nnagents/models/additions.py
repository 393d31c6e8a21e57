"""What users add to a model: attributes, agents of their own, and Mesa's events. Saved, or else named on loading."""

import logging
from typing import Any

from ..core.base_agent import Agent
from .base import BaseModel
from .plain_data import from_plain, what_is_plain

log = logging.getLogger("nnagents")
_MESAS = ("model", "unique_id")


def own_attributes(model: BaseModel) -> dict[str, Any]:
    """Those that a subclass or a script has given it."""
    return {name: value for name, value in vars(model).items() if name not in model._our_attributes}


def other_agents(model: BaseModel) -> list[Any]:
    """Those that are neither nodes nor links."""
    return [agent for agent in model.agents if not isinstance(agent, Agent)]


def additions(model: BaseModel) -> dict[str, Any]:
    """As plain data, with the names of all the attributes."""
    return {
        "owners": {
            owner: {"values": what_is_plain(attributes), "names": list(attributes)}
            for owner, (_, attributes) in _owners(model).items()
        },
        "events": model._pending_events(),
    }


def restore_additions(model: BaseModel, saved: dict[str, Any] | None, agents: dict[str, Agent]) -> None:
    """Give them to a model that its constructor has made. None stands for a file that never held any."""
    owners = _owners(model)
    lost = [] if saved else [f"{owner}.{name}" for owner, (_, attributes) in owners.items() for name in attributes]
    for owner, held in saved["owners"].items() if saved else ():
        if owner not in owners:
            lost.append(owner)
            continue
        lost += [f"{owner}.{name}" for name in held["names"] if name not in held["values"]]
        target = owners[owner][0]
        for name, value in held["values"].items():
            is_method = hasattr(getattr(type(target), name, None), "__get__")
            if is_method or name.startswith("__") or name in (model._our_attributes if target is model else _MESAS):
                raise ValueError(f"{owner}.{name} is not an attribute of your own")
            vars(target)[name] = from_plain(value, agents)
    if saved and saved["events"] > model._pending_events():
        lost.append("the events that were scheduled after it was made")
    if lost:
        log.warning(f"These could not be saved, and are as in a new model: {', '.join(lost[:20])}.")


def _owners(model: BaseModel) -> dict[str, tuple[Any, dict[str, Any]]]:
    owners: dict[str, tuple[Any, dict[str, Any]]] = {"model": (model, own_attributes(model))}
    for agent in other_agents(model):
        attributes = {name: value for name, value in vars(agent).items() if name not in _MESAS}
        owners[f"{type(agent).__name__} {agent.unique_id}"] = agent, attributes
    return owners
