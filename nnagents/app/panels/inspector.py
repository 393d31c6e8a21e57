"""One agent opened up: its state, its messages, its arithmetic and its history."""

from typing import Any

from ...core.agents import Link
from ...core.base_agent import Agent
from ...core.parameters import Number
from ...core.state import state_of
from .. import charts
from ..trainer import LIVE_LINKS, SPEEDS
from ..widgets import Bench, Live, box, chart, control, table, text
from ..working import number

MOST_MESSAGES = 40
_NO_LINK = "(the node itself)"
_BOOKKEEPING = ("stream_key", "stream_position", "frozen", "lesioned", "has_target", "taught")
_BATCH_BOOKKEEPING = ("batch_sum", "batch_count")


def _selected(bench: Bench) -> Any:
    return next(
        (agent for agent in bench.session.model.network.agents if agent.name == bench.session.selected),
        bench.session.model.nodes[-1],
    )


def inspector(bench: Bench) -> None:
    session, agent = bench.session, _selected(bench)
    is_link = isinstance(agent, Link)
    node = agent.destination if is_link else agent

    def select(name: str) -> None:
        session.selected = node.name if name == _NO_LINK else name

    with box("strip"):
        control(bench, "chooser", "node", node.name, select, options=[node.name for node in session.model.nodes])
        control(
            bench,
            "chooser",
            "link",
            agent.name if is_link else _NO_LINK,
            select,
            options=[_NO_LINK, *(link.name for link in node.incoming)],
        )
    with box("strip"):
        control(bench, "switch", "lesioned?", agent.lesioned, lambda on: agent.lesion() if on else agent.heal())
        if is_link:
            control(bench, "switch", "frozen?", agent.frozen, lambda on: agent.freeze() if on else agent.unfreeze())
            control(
                bench,
                "input",
                "set weight",
                None,
                lambda typed: _set_weight(bench, agent, typed),
                placeholder="a number",
                place=agent.name,
            )
    Live(bench, _findings)


def _set_weight(bench: Bench, link: Link, typed: str) -> None:
    if typed.strip():
        link.weight = Number("weight", None).parse(typed)
        bench.session.refusals += 1  # empties the box


def _findings(bench: Bench) -> None:
    trainer, agent = bench.session.trainer, _selected(bench)
    if trainer.is_large:
        text(f"Messages, arithmetic and history are kept for networks of up to {LIVE_LINKS:,} links.", "hint")
    elif trainer.running and SPEEDS[trainer.speed].unit == "tick":
        text("Stop, or slow down, to see its messages and arithmetic.", "hint")
    elif not trainer.replay.stretches:
        text("Train for one example to see its messages and arithmetic.", "hint")
    else:
        _last_example(bench, agent)
    unused = _BOOKKEEPING + (_BATCH_BOOKKEEPING if getattr(agent, "batch_size", 1) == 1 else ())
    state = [
        [name, _shown(value)]
        for name, value in state_of(agent).items()
        if name not in unused and name not in trainer.model.network.parameters
    ]
    table(f"State of {agent.name}", ["variable", "value"], state)
    if not trainer.is_large:
        name = "weight" if isinstance(agent, Link) else "activation"
        chart("History", charts.plot("Examples", name, [charts.line(name, trainer.history.of(agent))]))


def _last_example(bench: Bench, agent: Agent) -> None:
    replay = bench.session.trainer.replay
    text("Its arithmetic, in the last example", "note")
    latest = dict(replay.working(agent))  # of a repeated phase, the last time round
    with box("working"):
        for phase, lines in latest.items():
            text(phase.method.replace("_", " "), "hint")
            for line in lines:
                text(line, "sum")
        if not latest:
            text("None yet.", "hint")
    received = {}
    for _, messages in replay.messages():
        for message in messages:
            link = message.link
            sender, receiver = (link.destination, link.source) if message.backward else (link.source, link.destination)
            if agent is link or (agent is receiver and message.delivered is not None):
                arrived = "kept" if message.delivered is None else number(message.delivered)
                received[sender.name, message.backward] = [
                    sender.name,
                    "back" if message.backward else "forward",
                    number(message.sent),
                    arrived,
                ]
    table(
        "Messages last received",
        ["from", "going", "sent", "passed on as" if isinstance(agent, Link) else "arrived as"],
        list(received.values())[:MOST_MESSAGES],
    )


def _shown(value: Any) -> str:
    return number(value) if isinstance(value, float) else str(value)[:60]
