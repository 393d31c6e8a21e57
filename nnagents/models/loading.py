"""Opens a saved run, and refuses one that would not be the run that was saved."""

import json
import logging
import math
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.base_agent import Agent
from ..core.network import Network
from ..core.parameters import label
from ..core.spelling import option
from ..core.state import declaration, set_state, state_of
from ..core.wiring import Connect, Group, Wiring
from ..runs.protocols import Protocol
from ..runs.runner import Progress
from ..tasks import Task, built_in_task
from ..tasks.dataset import Dataset
from ..tasks.patterns import Patterns
from . import MODELS, BaseModel
from .additions import restore_additions
from .behaviour import behaves_as
from .extensions import EXTENSIONS, is_built_in
from .mesa_model import NO_RECORDS, restore_records
from .migration import migrated
from .plain_data import from_plain
from .saving import COUNTERS, FORMAT, VERSION, protocol_as_data
from .schedule import KINDS

log = logging.getLogger("nnagents")


class Unloadable(ValueError):
    """A file that is sound, but needs something that is not here."""


def load(path: str | os.PathLike[str], *, accept_changes: bool = False, **own: Any) -> Any:
    """Go on with a saved run. Hand over your own `rule`, `activation`, `output_activation`, `wiring` or `model` class,
    and any `reporters`.

    Code that behaves differently from the code that was saved is refused, unless you `accept_changes`.
    """
    try:
        data = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise ValueError(f"The saved run {str(path)!r} cannot be read: {error.strerror}.") from None
    return from_text(data, str(path), accept_changes, own)


def from_text(
    data: bytes | str, name: str, accept_changes: bool = False, own: dict[str, Any] | None = None
) -> BaseModel:
    """The run in a file's content. `name` is for messages."""
    try:
        saved = json.loads(data)
        if not isinstance(saved, dict) or saved.get("format") != FORMAT:
            raise Unloadable("it is not a run saved by nnagents")
        if saved["version"] > VERSION:
            raise Unloadable(
                f"it has format version {saved['version']}, from a newer nnagents. This one reads up to {VERSION}: "
                "upgrade it"
            )
        return rebuild(saved, own or {}, accept_changes)
    except json.JSONDecodeError as error:
        cause = (
            f"it breaks off or has a slip at line {error.lineno}, column {error.colno}"
            if error.pos
            else "it is no JSON"
        )
        raise ValueError(f"{name} is damaged, or is not a saved run: {cause}.") from None
    except UnicodeDecodeError:
        raise ValueError(f"{name} is damaged, or is not a saved run: it is no text.") from None
    except Unloadable as error:
        raise ValueError(f"{name} cannot be opened: {error}.") from None
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        suspect = "does not go with the code that you handed over, or " if own else ""
        raise ValueError(f"{name} {suspect}is damaged, or is not a saved run: {cause}.") from None


def rebuild(saved: dict[str, Any], own: dict[str, Any], accept_changes: bool = False) -> BaseModel:
    """The model of a run's data, in any format."""
    saved = migrated(saved)
    model = _constructed(saved, dict(own), accept_changes)
    network = model.network
    _return_to_stage(model, saved)
    _repeat_edits(network, saved["edits"])
    agents = {agent.name: agent for agent in network.agents}
    if unknown := saved["agents"].keys() - agents.keys():
        raise ValueError(f"its network has no {min(unknown)}")
    for name, agent in agents.items():
        set_state(agent, _checked_state(agent, from_plain(saved["agents"][name], agents), accept_changes))
    if saved["unique_ids"]:
        *numbers, model._last_id = map(int, saved["unique_ids"])
        for name, number in zip(saved["agents"], numbers, strict=True):
            agents[name].unique_id = number
    (version, state, gauss), numpy_state = saved["mesa_streams"]
    network.mesa_streams = (version, tuple(state), gauss), numpy_state
    network.error = float(saved["error"])
    model.left_out = set(saved["chosen"])
    model.progress = _checked_progress(model, saved["progress"])
    model.diverged, model.why_diverged, model.running = bool(saved["diverged"]), saved["why_diverged"], saved["running"]
    model._skip_to(int(saved["mesa_steps"]))
    restore_additions(model, saved["additions"], agents)
    _restore_history(model, saved, agents)
    if saved["behaviour"] and not accept_changes and not behaves_as(model, saved["behaviour"]):
        raise _changed_code()
    if saved["behaviour"] == {} and not accept_changes:
        log.warning(
            "Your code is taken to be as it was saved. It uses things outside its agents, so that is not checked."
        )
    return model


def _changed_code(detail: str = "learns differently from the code that it was saved with") -> Unloadable:
    return Unloadable(f"your code {detail}. To go on with it all the same, give {option('accept_changes', True)}")


def _constructed(saved: dict[str, Any], own: dict[str, Any], accept_changes: bool) -> BaseModel:
    """A subclass gets the keywords that it got then, and the model has the saved settings whatever it makes of them."""
    base, subclass = MODELS[saved["model"]], saved["subclass"]
    model_class = own.pop("model", base)
    if not (isinstance(model_class, type) and issubclass(model_class, base)):
        raise Unloadable(f"it holds a {base.__name__}, and model is {model_class!r}")
    if subclass and model_class is not base and model_class.__name__ != subclass and not accept_changes:
        raise _changed_code(f"is the class {model_class.__name__}, but it was saved from your class {subclass}")
    if subclass and model_class is base:
        raise Unloadable(f"it was saved from your class {subclass}. Hand it over: load(path, model={subclass})")
    given = {name: _setting(name, value, own, base) for name, value in saved["settings"].items()}
    settings = model_class.resolve(given)
    keywords = from_plain(saved["keywords"], {})
    keywords |= {
        name: own.pop(name) for name in own.keys() & {*model_class.own_keywords(), *(saved["given"] or ()), "reporters"}
    }
    if own:
        raise Unloadable(f"it has no {next(iter(own))} of your own to hand over")
    if saved["given"] is None:
        keywords = given | keywords
        if subclass and (lost := sorted(model_class.own_keywords() - keywords.keys())):
            log.warning(
                f"This run was saved without the keywords of {subclass}, so {', '.join(lost)} will be as by default. "
                f"If it had others, give them again: load(path, model={subclass}, {lost[0]}=...)."
            )
    for name in saved["given"] or ():
        if name not in (*settings, *keywords, "reporters"):  # without those, the history so far is kept
            raise Unloadable(f"its keyword {name} could not be saved. Give it again: load(path, {name}=...)")
        keywords.setdefault(name, settings.get(name))
    model = model_class.__new__(model_class, **keywords)
    model.__dict__["_saved_settings"] = settings
    model_class.__init__(model, **keywords)
    for name, value in settings.items():  # which a subclass's constructor may have changed since
        if value != model.settings[name]:
            setattr(model, name, value)
    return model


def _setting(name: str, value: Any, own: dict[str, Any], base: type[BaseModel]) -> Any:
    if isinstance(value, dict) and "protocol" in value:
        return _protocol(value["protocol"], own)
    if isinstance(value, dict) and "own" in value:
        extension = own.pop(name, None) or getattr(base.PARAMETERS[name], "options", {}).get(value["own"])
        if not isinstance(extension, EXTENSIONS) or label(extension) != value["own"] or is_built_in(extension):
            raise Unloadable(
                f"it uses your own {name} {value['own']!r}. Hand that over with load(path, {name}=...), or with --load"
            )
        return extension
    if isinstance(value, dict) and "wiring" in value:
        parts = value["wiring"]
        groups, connections = [Group(**g) for g in parts["groups"]], [Connect(**c) for c in parts["connections"]]
        wiring = Wiring(groups, connections, parts["name"], parts["seed"])
        if own.get(name) == wiring:
            del own[name]
        return wiring
    if isinstance(value, dict) and value.get("class"):
        if name in own:
            return own.pop(name)
        log.warning(f"The task has its data, but not the methods of {value['class']}. For those, give {name}=...")
    return _task(value) if name == "target_function" and not isinstance(value, Task | None) else value


def _protocol(saved: dict[str, Any], own: dict[str, Any]) -> Protocol:
    """One that is handed over brings back the methods of its tasks' classes, so it has to be the same one."""
    given = own.pop("protocol", None)
    if given is not None:
        if not isinstance(given, Protocol) or json.loads(json.dumps(protocol_as_data(given))) != saved:
            raise Unloadable(f"it was saved with another protocol, {saved['name']!r}, which it holds. Leave yours out")
        return given
    tasks = {}
    for name, task in saved["tasks"].items():
        if isinstance(task, dict) and task["class"]:
            log.warning(f"The task {name!r} has its data, but not the methods of {task['class']}. Give protocol=...")
        tasks[name] = task if task in KINDS else _task(task)
    return Protocol.from_json(saved, tasks.__getitem__)


def _return_to_stage(model: BaseModel, saved: dict[str, Any]) -> None:
    """With its settings and measures. Its edits are in the agents' state."""
    course = model.runner.course
    number = int(saved["progress"]["measures"]["stage"]) if course else 0
    if not course or not number:
        return
    if not 0 < number <= course.protocol.periods:
        raise ValueError(f"its protocol has no stage {number}")
    course = replace(course, number=number)
    model._take_up(course, held=saved["set_by_stage"])
    model.progress = model.progress._replace(
        measures=dict.fromkeys(saved["progress"]["measures"], np.nan) | course.place(0, np.False_)
    )


def _task(saved: Any) -> Task:
    if isinstance(saved, str):
        task = built_in_task(saved)  # a name only: a file must not make us read a path
        if task is None:
            raise ValueError(f"there is no task {saved!r}")
        return task
    parts = saved["task"]
    task_class: Any = Dataset if "input_columns" in parts else Patterns if "sequences" in parts else None
    task = task_class.from_json(parts) if task_class else Task(**parts)
    if not (isinstance(task.name, str) and task.inputs > 0 <= task.outputs):
        raise ValueError("its task makes no sense")
    return task


def _repeat_edits(network: Network, edits: dict[str, Any]) -> None:
    """A subclass's constructor may have made some of them again, and others that were undone later."""
    first, removed, added = set(network.first_agents), set(edits["removed"]), edits["nodes"] | edits["links"]
    for agent in reversed(network.agents):
        if agent.name in removed if agent in first else agent.name not in added:
            network.remove(agent)
    present = {agent.name for agent in network.agents}
    for name, group in edits["nodes"].items():
        if name not in present:
            network.add_node(group, wired=False, saved_as=name)
    for name, (source, destination, delay, fan_in) in edits["links"].items():
        if name not in present:
            network.connect(source, destination, set_up=False, delay=delay).fan_in = int(fan_in)


def _checked_state(agent: Agent, state: dict[str, Any], accept_changes: bool) -> dict[str, Any]:
    fresh, declared = state_of(agent), declaration(type(agent))
    for name in state.keys() - fresh.keys():
        if name in declared.wiring or name.startswith("__") or hasattr(getattr(type(agent), name, None), "__get__"):
            raise ValueError(f"{name!r} is not state of {agent.name}")
    for name in fresh.keys() - state.keys() - set(declared.state_slots):
        if name in declared.starting_state and not accept_changes:
            raise _changed_code(f"gives {agent.name} the state {name!r}, which the file lacks")
    state = {name: state[name] for name in declared.state_slots} | (fresh if accept_changes else {}) | state
    for name in declared.state_slots:
        if isinstance(fresh[name], float | int) and not isinstance(state[name], float | int):
            raise ValueError(f"{agent.name}.{name} is {state[name]!r}, not a number")
    if not math.isfinite(state.get("weight", 0.0)):
        raise ValueError(f"the weight of {agent.name} is not finite")
    return state


def _checked_progress(model: BaseModel, saved: dict[str, Any]) -> Progress:
    counts = {name: saved[name] for name in (*COUNTERS, "scored_this_tick")}
    if not all(type(count) is int and 0 <= count < 2**62 for count in counts.values()):
        raise ValueError(f"its counters are {counts}")
    ends = (
        len(model.network.phases) - 1,
        model.runner.last_step or math.inf,
        model.runner.activity.last_step or math.inf,
    )
    if any(counts[name] > end for name, end in zip(("phase", "ticks", "shown"), ends, strict=True)):
        raise ValueError("it is further on than the model can be")
    # Those that the file lacks stay as the new model has them.
    measures = {
        name: np.float64(saved["measures"][name]) if name in saved["measures"] else fresh
        for name, fresh in model.progress.measures.items()
    }
    error = float(saved["error_this_tick"])
    return Progress(error, **counts, has_learnt=bool(saved["has_learnt"]), measures=measures)


def _restore_history(model: BaseModel, saved: dict[str, Any], agents: dict[str, Agent]) -> None:
    collector, history = model.datacollector, from_plain(saved["history"], agents)
    length = max(map(len, history.values()), default=0)
    for name, values in history.items():
        is_ours = name in (model.TICK, *model.MEASURES) and not saved["subclass"]
        if len(values) < length or (is_ours and not all(isinstance(value, float | int | None) for value in values)):
            raise ValueError(f"its history of {name} is not whole")
    for name in collector.model_vars.keys() - history.keys():
        history[name] = [model.sampled if name == "sampled" else None] * length
    if unreported := sorted(history.keys() - collector.model_vars.keys()):
        log.warning(f"The history of {', '.join(unreported)} is kept, but this model has no reporter to go on with it.")
        collector.model_reporters.update(dict.fromkeys(unreported, lambda model: None))
    collector.model_vars.update({name: list(values) for name, values in history.items()})
    if lost := NO_RECORDS.keys() - saved["records"].keys():
        log.warning(f"The file does not hold the DataCollector's records of {', '.join(sorted(lost))}.")
    restore_records(collector, NO_RECORDS | from_plain(saved["records"], agents), length)
