"""Which of a model's settings are worth offering under Build."""

from typing import Any

import numpy as np

from ...core.agents import Node
from ...models.extensions import is_built_in
from .session import Session


def unused_settings(session: Session) -> list[str]:
    """Those that would make no difference to the next setup."""
    wanted = session.wanted
    left_open = {group.role for group in session.exhibit.model_class.wiring_for(wanted).groups if not group.activation}
    tasks = wanted["protocol"].trained if wanted["protocol"] else [wanted.get("target_function")]
    sequences = getattr(tasks[0], "sequences", None) if len(set(tasks)) == 1 else None
    has_targets = any(getattr(task, "outputs", True) for task in tasks)
    is_of_use = {
        "activation": "hidden" in left_open,
        "output_activation": "output" in left_open and not _is_known_to_ignore_activation(session),
        "order": sequences is None or np.any(sequences),  # a single sequence has one order
        "loss": has_targets,
        "tolerance": has_targets,
        "weight_range": any(link.given_weight is None for link in session.model.links),
    }
    return [name for name, is_used in is_of_use.items() if not is_used]


def may_ignore_activation(model: Any) -> bool:
    """Whether its outputs answer by code that is not the usual, of which that cannot be told."""
    network = model.network
    if is_built_in(network.rule) and not network.blueprint.own_classes:
        return False
    is_propagated = any(each.method == "propagate" and each.agents != "inputs" for each in network.rule.distinct_phases)
    return not is_propagated or any(type(node).propagate is not Node.propagate for node in network.outputs)


def _is_known_to_ignore_activation(session: Session) -> bool:
    """The classics' own ways of answering use none."""
    exhibit = session.exhibit
    return exhibit.is_classic and "rule" not in session.given and may_ignore_activation(exhibit.example)
