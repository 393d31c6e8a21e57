"""What the network view draws: NetLogo's world, in its own coordinates (y upward)."""

from typing import Any

import numpy as np

from ..core.agents import Node
from ..core.network import Network
from ..models import BaseModel, DeltaModel, PerceptronModel
from .trainer import LIVE_LINKS, SPEEDS, Trainer
from .working import number


def layout(model: BaseModel) -> dict[str, Any]:
    """What stays the same until the next setup."""
    network = model.network
    bias, layers = network.groups["bias"], _layers(network)
    xs = [-6.0, 0.0, 5.0] if len(layers) == 3 else np.linspace(-6, 5, len(layers)).tolist()
    if len(model.links) > LIVE_LINKS:
        return {
            "nodes": [],
            "links": [],
            "layers": [[x, len(layer)] for x, layer in zip(xs, layers, strict=True)],
        }
    perceptron = isinstance(model, PerceptronModel)
    places = dict.fromkeys(bias, (1.5 if perceptron else -4.0, 6.0, 0.5))
    for x, layer in zip(xs, layers, strict=True):
        gap = min(4.0, 9.6 / len(layer))
        middle = 2.0 if perceptron and len(layer) == 2 else 0.0
        radius = min(0.5 if layer[0].is_input else 0.6, 0.42 * gap)
        places |= {node: (x, middle + gap * (i - (len(layer) - 1) / 2), radius) for i, node in enumerate(layer)}
    captions = _captions(model)
    numbers = {node: i for i, node in enumerate(model.nodes)}
    nodes = [
        {"name": node.name, "caption": captions.get(node, node.name), "at": places[node], "mark": _mark(node)}
        for node in model.nodes
    ]
    links = [[numbers[link.source], numbers[link.destination]] for link in model.links]
    return {
        "nodes": nodes,
        "links": links,
        "layers": [],
        "top": 7.2 if bias else 3.2,
        "bottom": -5.2 if bias else -3.4,
    }


def _captions(model: Any) -> dict[Node, str]:
    if isinstance(model, DeltaModel):
        return {}
    names = model.task.input_names + model.task.output_names
    return dict(zip(model.network.inputs + model.network.outputs, names, strict=True))


def _layers(network: Network) -> list[list[Node]]:
    return [nodes for name, nodes in network.groups.items() if nodes and name != "bias"]


def _mark(node: Node) -> str:
    return "1" if node.group == "bias" else "" if node.is_input else "Σ"


def activations(trainer: Trainer) -> list[float]:
    return trainer.tested or [node.activation for node in trainer.model.nodes]


def scene(trainer: Trainer, show_weights: bool, selected: str | None) -> dict[str, Any]:
    """What changes from frame to frame."""
    model = trainer.model
    if trainer.is_large:
        sizes = [
            [abs(link.weight) for node in layer for link in node.incoming[:50]] for layer in _layers(model.network)[1:]
        ]
        return {
            "bands": [f"|w| ≈ {np.mean(band):.3f}" for band in sizes],
            "caption": f"{len(model.links):,} links: too many to draw",
        }
    drawn = {
        "weights": [round(link.weight, 4) for link in model.links],
        "on": [bool(activation > 0.5) for activation in activations(trainer)],
        "lesioned": [agent.name for agent in model.network.agents if agent.lesioned],
        "frozen": [link.name for link in model.links if link.frozen],
        "labelled": show_weights,
        "selected": selected,
    }
    return drawn | _slow_motion(trainer) if trainer.replay.animated and not trainer.tested else drawn


def _slow_motion(trainer: Trainer) -> dict[str, Any]:
    replay, network = trainer.replay, trainer.model.network
    ((phase, messages),) = replay.messages(last_phase_only=True)
    numbers = {link: i for i, link in enumerate(network.links)}
    depths = {node: depth for depth, layer in enumerate(_layers(network)) for node in layer}
    # Messages move in waves, a layer at a time, in the order in which the phase reaches the layers.
    senders = [depths[m.link.destination] if m.backward else depths[m.link.destination] - 1 for m in messages]
    waves = sorted(set(senders), reverse=phase.backward)
    stretch = replay.stretches[-1]
    caption = f"{phase.method.replace('_', ' ')}  (phase {stretch.phases[-1] + 1} of {len(network.phases)})"
    if phase.broadcast is True:
        caption += f": the error {number(network.loss())} is broadcast"
    return {
        "messages": [
            [
                numbers[m.link],
                m.backward,
                waves.index(sender),
                float(m.sent),
                None if m.delivered is None else float(m.delivered),
            ]
            for m, sender in zip(messages, senders, strict=True)
        ],
        "changes": [float(link.change) * (not link.frozen and not link.lesioned) for link in network.links]
        if phase.method == "update"
        else [],
        "values": [float(node.activation) for node in network.nodes],
        "caption": caption,
        "take": replay.count,
        "seconds": 0.8 * max(SPEEDS[trainer.speed].seconds, 0.9 if trainer.running else 2.0),
    }
