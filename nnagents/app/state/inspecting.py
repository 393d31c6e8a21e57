"""What the inspector says of one agent."""

from collections import Counter
from typing import Any

import numpy as np

from ...core.agents import Link
from ...core.base_agent import Agent
from ...core.state import state_of
from ...display.networks import captions_of
from ...display.plots import Axis, Line, Plot, as_points
from .replay import Replay
from .trainer import LIVE_LINKS, Trainer
from .working import number

MOST_MESSAGES = 40
_FEW_SAMPLES = 50  # are not joined up, since the way between them is not known
_BOOKKEEPING = ("stream_key", "stream_position", "frozen", "lesioned", "has_target", "taught")
_BATCH_BOOKKEEPING = ("batch_sum", "batch_count")


def full_names(model: Any) -> dict[str, str]:
    """For each node: its name, with what its task calls it if that differs."""
    captions = captions_of(model)
    names = {node.name: captions.get(node.name, node.name) for node in model.nodes}
    return {name: name if words == name else f"{name} ({words})" for name, words in names.items()}


def why_no_example(trainer: Trainer) -> str | None:
    """If its messages and arithmetic cannot be shown."""
    if trainer.is_large:
        return f"Messages, arithmetic and history are kept for networks of up to {LIVE_LINKS:,} links."
    if trainer.is_fast:
        return "Stop, or slow down, to see its messages and arithmetic."
    if trainer.tested or trainer.replay.stretches:
        return None
    if trainer.model.stopped:
        return "The run is over, and the messages and arithmetic of its last example were not kept."
    return "Train for one example to see its messages and arithmetic."


def example_for(trainer: Trainer, agent: Agent) -> tuple[Replay, str]:
    """The one on show, and words for it. A link works nothing out for a drawing, so it has the last that was learnt."""
    test = trainer.tested
    if test and (test.targets or not isinstance(agent, Link) or not trainer.replay.stretches):
        return trainer.replay.of_test(test.inputs), f"for {test.name}"
    return trainer.replay, trainer.replay.named("in the last example" + " that it learnt" * bool(test))


def why_no_arithmetic(agent: Agent) -> str:
    """If it has worked out nothing in the example on show."""
    if agent.lesioned:
        return "None: it is lesioned."
    if isinstance(agent, Link):
        learning = "It is frozen." if agent.frozen else "Its own sums come when it learns."
        is_plain = type(agent).transmit is Link.transmit and type(agent).transmit_back is Link.transmit_back
        passing = "its weight times each message" if is_plain else "what its rule makes of each message"
        return f"It passes on {passing}, as below. {learning}"
    return "None: an input passes on what it is given." if agent in agent.model.network.inputs else "None yet."


def state_rows(trainer: Trainer, agent: Agent) -> list[list[str]]:
    """Its variables, less the settings and the bookkeeping."""
    unused = {*_BOOKKEEPING, *trainer.model.network.parameters}
    unused |= {*_BATCH_BOOKKEEPING} if getattr(agent, "batch_size", 1) == 1 else set()
    unused |= set() if getattr(agent, "has_target", False) else {"target"}
    unused |= {"change"} if agent.lesioned or getattr(agent, "frozen", False) else set()  # none is applied
    return [[name, _shown(value)] for name, value in state_of(agent).items() if name not in unused]


def message_rows(trainer: Trainer, agent: Agent) -> list[list[str]]:
    """The last from each sender in each direction: who sent it, which way, what was sent and what arrived."""
    rows, names = {}, full_names(trainer.model)
    for _, messages in example_for(trainer, agent)[0].messages():
        for message in messages:
            link = message.link
            sender, receiver = (link.destination, link.source) if message.backward else (link.source, link.destination)
            if agent is link or (agent is receiver and message.delivered is not None):
                going = "back" if message.backward else "delayed" if link.delay else "forward"
                arrived = "kept" if message.delivered is None else number(message.delivered)
                rows[sender.name, going] = [names[sender.name], going, number(message.sent), arrived]
    return list(rows.values())


def weights_picture(trainer: Trainer, agent: Agent) -> tuple[str, np.ndarray] | None:
    """The grid that sends a node most of its links, and their weights in its shape."""
    links = [link for link in getattr(agent, "incoming", ()) if link.source.pos]
    for group, count in Counter(link.source.group for link in links).most_common(1):
        weights = np.full(trainer.model.network.wiring.group(group).size, np.nan)
        for link in (link for link in links if link.source.group == group):
            weights[link.source.pos] = np.nan if link.lesioned else link.weight
        return (group, weights) if count > 1 else None
    return None


def history_plot(trainer: Trainer, agent: Agent) -> Plot:
    """Its weight or activation, as it was at the ends of frames."""
    name = "weight" if isinstance(agent, Link) else "activation"
    points = as_points(trainer.history.of(agent))
    line = Line(name, points, style="dotted" if len(points) < _FEW_SAMPLES else "plain")
    return Plot("History", Axis("Examples (some of them)", whole=True), Axis(name), [line])


def _shown(value: Any) -> str:
    return number(value) if isinstance(value, float) else str(value)[:60]
