"""A network's picture."""

from typing import Any


def captions_of(model: Any) -> dict[str, str]:
    """For the inputs and outputs that its task has names for."""
    task, network = getattr(model, "task", None), model.network
    sides = [(network.inputs, task.input_names, "in"), (network.outputs, task.output_names, "out")] if task else []
    return {
        node.name: name
        for nodes, names, usual in sides
        for place, (node, name) in enumerate(zip(nodes, names, strict=False))
        if name != f"{usual}{place + 1}"
    }
