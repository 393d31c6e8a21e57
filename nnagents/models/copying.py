"""Pickle and copy. A model is rebuilt as from a file, and then given the objects that no file could hold.

Those come second, so that they can refer to the new model and its agents.
"""

import copy
from typing import Any

from .additions import other_agents, own_attributes
from .base import BaseModel
from .extensions import EXTENSIONS
from .loading import rebuild
from .mesa_model import NO_RECORDS, records_of, restore_records
from .saving import is_own_code, to_data


def reduced(model: BaseModel) -> tuple[Any, ...]:
    """What `__reduce__` gives."""
    data = to_data(model, strict=False)
    data["additions"]["owners"], data["records"] = {}, NO_RECORDS
    own = {name: value for name, value in model.settings.items() if is_own_code(value) and data["settings"][name]}
    own |= {name: model._given[name] for name in data["given"] if name not in data["keywords"] | model.settings}
    objects = {
        "attributes": own_attributes(model),
        "agents": [(agent, dict(vars(agent))) for agent in model.network.agents if vars(agent)],
        "others": other_agents(model),
        "history": model.datacollector.model_vars,
        "records": records_of(model.datacollector),
    }
    return rebuild, (data, own | {"model": type(model)}), objects


def take_objects(model: BaseModel, objects: dict[str, Any]) -> None:
    """What `__setstate__` does."""
    model.__dict__.update(objects["attributes"])
    for agent, attributes in objects["agents"]:
        agent.__dict__.update(attributes)
    last_id = model._last_id
    for made_again in other_agents(model):
        model.deregister_agent(made_again)
    for agent in objects["others"]:
        number = agent.unique_id
        model.register_agent(agent)
        agent.unique_id = number
    model._last_id = last_id
    history = model.datacollector.model_vars
    history.update({name: list(values) for name, values in objects["history"].items()})
    restore_records(model.datacollector, objects["records"], max(map(len, history.values()), default=0))


def twin_of(model: BaseModel) -> BaseModel:
    """A deep copy that has the original's very rule, wiring, task and protocol, so that the two have equal settings."""
    _, (data, own), objects = reduced(model)
    shared = {name: v for name, v in model.settings.items() if isinstance(v, EXTENSIONS) and data["settings"][name]}
    data["settings"] |= shared
    twin = rebuild(data, copy.deepcopy({name: value for name, value in own.items() if name not in shared}))
    take_objects(twin, copy.deepcopy(objects, {id(model): twin}))
    return twin
