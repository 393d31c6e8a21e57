"""One agent opened up: its state, its messages, its arithmetic and its history."""

from functools import partial
from typing import Any

from ....core.agents import Link
from ....core.base_agent import Agent
from ....display.colours import SIGNED, levels
from ....display.matrices import reach
from ....models import NetworkModel
from ...state import editing, inspecting
from ...widgets.controls import button, control
from ...widgets.elements import afterwards, box, chart, grid, live, table, text
from ...widgets.tab import Tab

_NO_LINK = "(the node itself)"
_SLOW_TURNS = 10_000  # of an example, whose sums the rest of the page is not to wait for


def inspector(tab: Tab) -> None:
    """The panel."""
    session, agent = tab.session, editing.inspected(tab.session)
    is_link = isinstance(agent, Link)
    node = agent.destination if is_link else agent

    def select(name: str) -> None:
        session.selected = node.name if name == _NO_LINK else name

    with box("strip wrapping agents"):
        names = inspecting.full_names(session.model)
        control(tab, "chooser", "node", node.name, select, options=list(names), labels=names)
        sources = {
            link.name: f"from {names[link.source.name]}" + f" (delay {link.delay})" * bool(link.delay)
            for link in node.incoming
        }
        chosen = agent.name if is_link else _NO_LINK
        control(tab, "chooser", "link", chosen, select, options=[_NO_LINK, *sources], labels=sources)
    with box("strip"):
        control(tab, "switch", "lesioned?", agent.lesioned, partial(editing.set_lesion, session, agent.name))
        if is_link:
            control(tab, "switch", "frozen?", agent.frozen, partial(editing.set_frozen, session, agent.name))
            spec = {"placeholder": "a number", "place": agent.name, "draft_of": f"weight of {agent.name}"}
            control(tab, "input", "set weight", None, partial(editing.set_weight, session, agent.name), **spec)
    if isinstance(session.model, NetworkModel):
        _rewiring(tab, agent)
    live(tab, _findings)


def _rewiring(tab: Tab, agent: Agent) -> None:
    session, group = tab.session, editing.group_to_grow(tab.session)
    with box("strip wrapping tools"):
        remove = partial(editing.remove, session, agent.name)
        button(tab, "remove it", remove, look="small once", disabled=not editing.can_remove(agent))
        if group:
            button(tab, f"add a node to {group}", partial(editing.add_node, session, group), look="small")
        link, about = partial(editing.toggle_linking, session), "Then click the two in the view."
        button(tab, "link two nodes", link, down=session.linking is not None, look="small", help=about)
        kin = editing.kin_of(agent)
        if editing.has_tenths(session, kin):
            button(tab, f"lesion 10% of {kin}", partial(editing.lesion_some, session, kin), look="small")
        if isinstance(agent, Link):
            freeze = partial(editing.set_all_frozen, session, kin, not agent.frozen)
            button(tab, f"{'unfreeze' if agent.frozen else 'freeze'} all {kin}", freeze, look="small")
        if any(each.lesioned for each in session.model.network.agents):
            button(tab, "heal all", partial(editing.heal_all, session), look="small")


def _findings(tab: Tab) -> None:
    trainer, agent = tab.session.trainer, editing.inspected(tab.session)
    with box("stack"):
        if picture := inspecting.weights_picture(trainer, agent):
            group, weights = picture
            with box("strip pads"):
                grid(tab, f"Its weights from {group}", levels(weights, -reach(weights), reach(weights)), SIGNED)
        if reason := inspecting.why_no_example(trainer):
            text(reason, "hint")
        else:
            _last_example(tab, agent)
    table(
        f"State of {agent.name}" + ", which a test leaves alone" * bool(trainer.tested),
        ["variable", "value"],
        inspecting.state_rows(trainer, agent),
    )
    if not trainer.is_large:
        chart(tab, inspecting.history_plot(trainer, agent))


def _last_example(tab: Tab, agent: Agent) -> None:
    trainer = tab.session.trainer
    replay, subject = inspecting.example_for(trainer, agent)
    text(f"Its arithmetic, {subject}", "note")

    def run_again() -> tuple[list[Any], list[list[str]]]:
        return replay.working(agent), inspecting.message_rows(trainer, agent)

    needs = [agent, trainer.model.progress, trainer.tested, trainer.changes]
    found = afterwards(tab, "the inspector's sums", needs, run_again) if replay.turns > _SLOW_TURNS else run_again()
    if found is None:
        text("Running that example again, to listen in…", "hint")
        return
    latest, rows = found
    with box("working"):
        for phase, lines in latest:
            text(phase, "hint")
            for line in lines:
                text(line, "sum")
        if not latest:
            text(inspecting.why_no_arithmetic(agent), "hint")
    most = inspecting.MOST_MESSAGES
    head = ["from", "going", "sent", "passed on as" if isinstance(agent, Link) else "arrived as"]
    caption = "Messages last received" + f" (the first {most} of {len(rows):,})" * (len(rows) > most)
    table(caption, head, rows[:most], look="tight wraps")
