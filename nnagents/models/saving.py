"""Runs as JSON files. A file holds only data: it can pick among code that is already here, but never import any."""

import json
import math
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ..core.activations import ACTIVATIONS, Activation
from ..core.agents import WIRING, Agent
from ..core.files import require_free, write_atomically
from ..core.parameters import label
from ..core.rule import Rule
from ..rules import RULES
from ..tasks import Task, built_in_task
from ..tasks.dataset import Dataset
from . import MODELS
from .base import NetworkModel, Progress
from .extensions import is_built_in

FORMAT, VERSION = "nnagents run", 1
SIGNATURE = json.dumps({"format": FORMAT})[:-1]  # how every such file starts


class Unloadable(ValueError):
    """A file that is sound, but needs something that is not here."""


def save(model: NetworkModel, path: str | os.PathLike[str]) -> None:
    """Write the run. It may replace a saved run, but no other file."""
    require_free(Path(path), unless_it_starts=SIGNATURE)
    write_atomically(path, to_text(model))


def load(path: str | os.PathLike[str], **own: Any) -> Any:
    """Go on with a saved run. Hand over your own `rule`, `activation`, `output_activation` or `model` class."""
    try:
        data = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise ValueError(f"The saved run {str(path)!r} cannot be read: {error.strerror}.") from None
    return from_text(data, str(path), **own)


def to_text(model: NetworkModel) -> str:
    settings = {name: _saved_setting(value) for name, value in model.settings.items()}
    page = next(name for name, base in MODELS.items() if isinstance(model, base))
    progress = asdict(model.progress) | {
        "measures": {name: _number(value) for name, value in model.progress.measures.items()}
    }
    saved = {
        "format": FORMAT,
        "version": VERSION,
        "model": page,
        "subclass": None if type(model) is MODELS[page] else type(model).__name__,
        "settings": settings,
        "chosen": list(model.chosen),
        "progress": progress,
        "diverged": model.diverged,
        "mesa_steps": model.steps,
        "error": model.network.error,
        "agents": {
            agent.name: {name: _plain(v, f"{agent.name}.{name}") for name, v in agent.state.items()}
            for agent in model.network.agents
        },
        "mesa_streams": model.network.mesa_streams,
        "history": _plain(model.datacollector.model_vars, "the DataCollector's history"),
    }
    return json.dumps(saved)


def _saved_setting(value: Any) -> Any:
    if not isinstance(value, Task | Rule | Activation) or is_built_in(value):
        return label(value)
    return {"task": value.to_json()} if isinstance(value, Task) else {"own": value.name}


def _number(value: Any) -> float | None:
    return None if math.isnan(value) else float(value)


def _plain(value: Any, place: str) -> Any:
    """Refuses whatever would not come back from JSON as it went in."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or type(value) in (float, int, bool, str):
        return value
    if type(value) is list:
        return [_plain(item, place) for item in value]
    if type(value) is dict and all(isinstance(key, str) for key in value):
        return {key: _plain(item, place) for key, item in value.items()}
    raise ValueError(f"{place} holds a {type(value).__name__}, but only numbers, text, lists and dicts can be saved.")


def from_text(data: bytes | str, name: str, **own: Any) -> NetworkModel:
    try:
        saved = json.loads(data)
        if not isinstance(saved, dict) or saved.get("format") != FORMAT:
            raise Unloadable("it is not a run saved by nnagents")
        if saved["version"] > VERSION:
            raise Unloadable(
                f"it has format version {saved['version']}, from a newer nnagents. This one reads up to {VERSION}: "
                "upgrade it"
            )
        return _rebuild(saved, own)
    except Unloadable as error:
        raise ValueError(f"{name} cannot be opened: {error}.") from None
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise ValueError(f"{name} is damaged, or is not a saved run: {cause}.") from None


def _rebuild(saved: dict[str, Any], own: dict[str, Any]) -> NetworkModel:
    base = MODELS[saved["model"]]
    model_class = own.pop("model", base)
    if saved["subclass"] and model_class is base:
        raise Unloadable(
            f"it was saved from your class {saved['subclass']}. Hand it over: load(path, model={saved['subclass']})"
        )
    settings = {name: _setting(name, value, own) for name, value in saved["settings"].items()}
    if own:
        raise Unloadable(f"it has no {next(iter(own))} of your own to hand over")
    model = model_class(**settings)
    model.left_out = set(saved["chosen"])
    for agent in model.network.agents:
        agent.state = _checked_state(agent, saved["agents"][agent.name])
    (version, state, gauss), numpy_state = saved["mesa_streams"]
    model.network.mesa_streams = (version, tuple(state), gauss), numpy_state
    model.network.error, model.diverged = float(saved["error"]), bool(saved["diverged"])
    model.steps = int(saved["mesa_steps"])
    model.progress = _checked_progress(model, saved["progress"])
    _restore_history(model, saved["history"])
    return model


def _setting(name: str, value: Any, own: dict[str, Any]) -> Any:
    if isinstance(value, dict) and "own" in value:
        extension = own.pop(name, None) or (RULES if name == "rule" else ACTIVATIONS).get(value["own"])
        if label(extension) != value["own"] or isinstance(extension, str) or is_built_in(extension):  # type: ignore[arg-type]
            raise Unloadable(
                f"it uses your own {name} {value['own']!r}. Hand that over with load(path, {name}=...), or with --load"
            )
        return extension
    if name != "target_function":
        return value
    if isinstance(value, str):
        task = built_in_task(value)  # a name only: a file must not make us read a path
        if task is None:
            raise ValueError(f"there is no task {value!r}")
        return task
    task = Dataset.from_json(value["task"]) if "input_columns" in value["task"] else Task(**value["task"])
    if not (
        isinstance(task.name, str) and task.kind in ("bits", "classes", "numbers") and task.inputs > 0 < task.outputs
    ):
        raise ValueError("its task makes no sense")
    return task


def _checked_state(agent: Agent, state: dict[str, Any]) -> dict[str, Any]:
    fresh = agent.state
    for name in fresh.keys() | state.keys():
        if name not in fresh and (
            name in WIRING or name.startswith("__") or hasattr(getattr(type(agent), name, None), "__get__")
        ):
            raise ValueError(f"{name!r} is not state of {agent.name}")
        if isinstance(fresh.get(name), float | int) and not isinstance(state[name], float | int):
            raise ValueError(f"{agent.name}.{name} is {state[name]!r}, not a number")
    if not math.isfinite(state.get("weight", 0.0)):
        raise ValueError(f"the weight of {agent.name} is not finite")
    return {name: state[name] for name in fresh | state}


def _checked_progress(model: NetworkModel, saved: dict[str, Any]) -> Progress:
    counts = {name: saved[name] for name in ("ticks", "shown", "shown_this_tick", "phase")}
    if not all(type(count) is int and 0 <= count < 2**62 for count in counts.values()):
        raise ValueError(f"its counters are {counts}")
    if counts["phase"] >= len(model.network.phases) or counts["shown"] > (model.last_tick or math.inf):
        raise ValueError("it is further on than the model can be")
    measures = {
        name: math.nan if (value := saved["measures"][name]) is None else float(value) for name in model.MEASURES
    }
    return Progress(**counts, error_this_tick=float(saved["error_this_tick"]), measures=measures)


def _restore_history(model: NetworkModel, history: dict[str, list[Any]]) -> None:
    collector, length = model.datacollector, model.progress.ticks + 1
    for name in (model.TICK, *model.MEASURES):
        if len(history[name]) < length or not all(
            value is None or isinstance(value, float | int) for value in history[name]
        ):
            raise ValueError(f"its history of {name} is not whole")
    collector.model_vars.update({name: list(history[name]) for name in collector.model_vars})
    if hasattr(collector, "_collection_steps"):  # Mesa 3.5 keeps one for each row
        collector._collection_steps *= len(history[model.TICK])
