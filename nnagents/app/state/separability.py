"""Whether a network without hidden nodes, or with linear ones, could give every answer of a task."""

import functools
from typing import Any

import numpy as np

from ...core.activations import LINEAR, SOFTMAX
from ...models import PerceptronModel
from ...models.extensions import is_built_in
from ...tasks import Task

_MOST_CELLS = 100_000  # more would hold up the page


def cannot_be_split(model: Any) -> bool:
    """True only if that is proven: each output draws one straight line, and some output's targets fit none."""
    task, blueprint = model.task, model.network.blueprint
    are_ours = all(map(is_built_in, [blueprint.rule, *blueprint.activations])) and not blueprint.own_classes
    draws_lines = isinstance(model, PerceptronModel) or (are_ours and SOFTMAX not in blueprint.activations)
    linear = _linear_groups(model)
    if not draws_lines or any(
        link.delay or not (link.source.is_input or link.source.group in linear) for link in model.links
    ):
        return False
    is_of_bits = task.scoring.has_accuracy and not task.scoring.is_one_of_many and not task.has_gaps
    return is_of_bits and task.examples.size * task.outputs <= _MOST_CELLS and not _is_separable(task)


def _linear_groups(model: Any) -> set[str]:
    """The hidden ones that only pass on a sum. With a rule that settles, they would hear the outputs too."""
    blueprint, rule = model.network.blueprint, model.network.rule
    if [phase.method for phase in rule.phases(rule.respond, model.network.parameters)] != ["propagate"]:
        return set()
    return {g.name for g in blueprint.wiring.groups if g.role == "hidden" and blueprint.activation_of(g) is LINEAR}


@functools.lru_cache(maxsize=8)
def _is_separable(task: Task) -> bool:
    from scipy.optimize import linprog

    inputs = np.column_stack([task.examples[:, : task.inputs], np.ones(len(task.examples))])
    for targets in task.targets_of(task.examples).T:
        # Are there weights with side * (weights . inputs) >= 1 in every row?
        sides = np.where(targets == 1, 1.0, -1.0)[:, None]
        found = linprog(np.zeros(task.inputs + 1), -sides * inputs, -np.ones(len(inputs)), bounds=(None, None))
        if found.status == 2:  # infeasible
            return False
    return True
