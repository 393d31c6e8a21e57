"""Writes a run as JSON. A file holds only data: it can pick among code that is already here, but never import any."""

import json
import os
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from ..core.activations import Activation
from ..core.agents import Link, Node
from ..core.files import require_free, write_atomically
from ..core.network import Network
from ..core.parameters import label
from ..core.state import state_of
from ..core.usercode import is_ours
from ..core.wiring import Wiring
from ..runs.protocols import Protocol
from ..runs.runner import Progress
from ..tasks import Task
from . import MODELS, BaseModel
from .additions import additions
from .behaviour import behaviour
from .extensions import EXTENSIONS, is_built_in
from .mesa_model import records_of
from .plain_data import to_plain, what_is_plain

FORMAT, VERSION = "nnagents run", 4
SIGNATURE = json.dumps({"format": FORMAT})[:-1]  # how every such file starts
COUNTERS = ("ticks", "shown", "skipped", "ticks_this_stage", "shown_this_tick", "phase")


def save(model: BaseModel, path: str | os.PathLike[str]) -> None:
    """Write the run. It may replace a saved run, but no other file."""
    require_free(Path(path), unless_it_starts=SIGNATURE)
    write_atomically(path, to_text(model))


def to_text(model: BaseModel) -> str:
    """The content of the run's file."""
    has_own_code = any(
        is_own_code(value) and not isinstance(value, Task | Protocol) for value in model.settings.values()
    )
    return json.dumps(to_data(model) | {"behaviour": behaviour(model) if has_own_code else None})


def to_data(model: BaseModel, strict: bool = True) -> dict[str, Any]:
    """The run as plain data. If `strict`, state or history that is not plain is an error."""
    network, collector = model.network, model.datacollector
    kind = next(name for name, base in MODELS.items() if isinstance(model, base))
    # The seed among the settings says all that Mesa's own two keywords could.
    given = model._given | dict.fromkeys(model._given.keys() & {"rng", "scenario"})
    settings = model.settings_outside_stage
    if settings["protocol"]:
        settings |= dict.fromkeys(model.replaced_by("protocol"))
    return {
        "format": FORMAT,
        "version": VERSION,
        "model": kind,
        "subclass": None if type(model) is MODELS[kind] else type(model).__name__,
        "settings": {name: setting_as_data(value) for name, value in settings.items()},
        "set_by_stage": list(model._outside_stage),
        "chosen": list(model.chosen),
        "given": list(given),
        "keywords": what_is_plain(given),
        "additions": additions(model),
        "progress": _progress(model.progress),
        "diverged": model.diverged,
        "why_diverged": model.why_diverged,
        "running": bool(model.running),
        "mesa_steps": model.steps,
        "error": float(network.error),
        "edits": _edits(network),
        "agents": {
            agent.name: {
                name: to_plain(value, f"{agent.name}.{name}", strict) for name, value in state_of(agent).items()
            }
            for agent in network.agents
        },
        "unique_ids": [*(agent.unique_id for agent in network.agents), model._last_id],
        "mesa_streams": network.mesa_streams,
        "history": {
            name: to_plain(values, f"The DataCollector's {name!r}", strict)
            for name, values in collector.model_vars.items()
        },
        "records": what_is_plain(records_of(collector)),
        "behaviour": None,
    }


def is_own_code(value: Any) -> bool:
    """Whether a setting is more than a name or data can bring back."""
    if isinstance(value, Task):
        return not is_ours(type(value))
    if isinstance(value, Protocol):
        return any(map(is_own_code, value.tasks.values()))
    if isinstance(value, Wiring):
        activations = [group.activation for group in value.groups if group.activation]
        classes = [group.node for group in value.groups] + [connect.link for connect in value.connections]
        return any(classes) or any(map(is_own_code, activations))
    return isinstance(value, EXTENSIONS) and not is_built_in(value)


def protocol_as_data(protocol: Protocol) -> dict[str, Any]:
    """With its tasks, of which ours go by name."""
    return protocol.to_json(setting_as_data)


def setting_as_data(value: Any) -> Any:
    """As a file has it."""
    if isinstance(value, Protocol):
        return {"protocol": protocol_as_data(value)}
    if isinstance(value, Task) and (is_own_code(value) or not is_built_in(value)):
        return {"task": value.to_json(), "class": type(value).__name__ if is_own_code(value) else None}
    if is_own_code(value):
        return {"own": value.name}
    if isinstance(value, Wiring):
        parts = {"groups": list(map(_fields, value.groups)), "connections": list(map(_fields, value.connections))}
        return {"wiring": parts | {"name": value.name, "seed": value.seed}}
    return label(value)


def _fields(part: Any) -> dict[str, Any]:
    values = {field.name: getattr(part, field.name) for field in fields(part)}
    return {name: value.name if isinstance(value, Activation) else value for name, value in values.items()}


def _progress(progress: Progress) -> dict[str, Any]:
    measures = {name: float(value) for name, value in progress.measures.items() if name != "stage_name"}
    return {name: getattr(progress, name) for name in (*COUNTERS, "has_learnt")} | {
        "error_this_tick": float(progress.error_this_tick),
        "scored_this_tick": np.asarray(progress.scored_this_tick).item(),
        "measures": {name: None if np.isnan(value) else value for name, value in measures.items()},
    }


def _edits(network: Network) -> dict[str, Any]:
    """How the network differs from the one that its wiring makes."""
    first, present = set(network.first_agents), set(network.agents)
    added = [agent for agent in network.agents if agent not in first]
    return {
        "removed": [agent.name for agent in network.first_agents if agent not in present],
        "nodes": {agent.name: agent.group for agent in added if isinstance(agent, Node)},
        "links": {
            agent.name: [agent.source.name, agent.destination.name, agent.delay, agent.fan_in]
            for agent in added
            if isinstance(agent, Link)
        },
    }
