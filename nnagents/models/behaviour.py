"""Tells one version of a user's code from another by what it does with a run's next examples."""

import copy
import math
import random
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from ..core.state import state_of
from ..core.surroundings import can_leave_traces, own_code
from .additions import own_attributes
from .base import BaseModel

_TRIED_LINKS = 50_000  # this many links' worth of examples, but from 2 to 30

Behaviour = dict[str, float]
Result = TypeVar("Result")


def behaviour(model: BaseModel) -> Behaviour:
    """Sums of each number in the agents' state after those examples. Empty if trying them would leave a trace."""
    network = model.network
    is_pure = network.rule.pure and all(activation.pure for activation in network.blueprint.activations)
    # A wiring's classes carry no mark of their own.
    if (not is_pure or network.blueprint.own_classes) and can_leave_traces(own_code(network)):
        return {}
    first, second = _undone(model, lambda: [_tried(model), _tried(model)]) or [None, None]
    return first if first and first == second else {}


def behaves_as(model: BaseModel, saved: Behaviour) -> bool:
    """Whether its behaviour is that, but for another machine's rounding."""
    found = _undone(model, lambda: _tried(model)) or {}
    return all(math.isclose(found.get(name, math.nan), saved[name], rel_tol=1e-7, abs_tol=1e-12) for name in saved)


def _tried(model: BaseModel) -> Behaviour | None:
    network, activity = model.network, model.runner.activity
    count = min(30, max(2, _TRIED_LINKS // (1 + len(network.links))))

    def sums() -> Behaviour:
        for phase in range(model.progress.phase, len(network.phases)) if model.progress.phase else ():
            network.run_phase(phase)
        for row in np.resize(np.linspace(0, len(activity.examples) - 1, min(count, len(activity.examples))), count):
            activity.work(network, activity.examples[int(row)].tolist())
        totals: Behaviour = {}
        for agent in network.agents:
            for name, value in state_of(agent).items():
                if isinstance(value, float | int) and math.isfinite(value):
                    totals[name] = totals.get(name, 0.0) + abs(value)
        return totals

    try:
        return model.engines.run("agents", lambda _: network.look(sums))
    except Exception:  # code that fails is no reason not to save
        return None


def _undone(model: BaseModel, action: Callable[[], Result]) -> Result | None:
    """Does something with copies of the model's own attributes, and puts back the global random generators."""
    python, numpy, attributes = random.getstate(), np.random.get_state(), dict(vars(model))
    kept = {id(each): each for each in (model, *model.network.agents)}
    try:
        copies = copy.deepcopy(own_attributes(model), kept)
    except Exception:  # such as an open file, which the rule may write to
        return None
    try:
        model.__dict__.update(copies)
        return action()
    finally:
        random.setstate(python)
        np.random.set_state(numpy)
        model.__dict__.update(attributes)
