"""What can be done to the network by hand. Agents go by their names, so that a rerun can do the same."""

import contextlib
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from ...core.agents import Link
from ...core.chance import SHARE_STREAM, stream_keys
from ...core.parameters import Number
from ...core.readable import percent, readable
from ...core.wiring import link_name
from ...runs.stages import Freeze, Lesion, Unfreeze
from .session import Session
from .trainer import Edit

SET_TO = "set to"  # in the note of a weight
_REPEATABLE: dict[Any, Callable[..., None]] = {}  # by their names, which saved runs hold


def inspected(session: Session) -> Any:
    """The node or link that was clicked, or else the last node."""
    return session.model.network.named(session.selected) or session.model.nodes[-1]


def repeat(session: Session, edits: tuple[Edit, ...]) -> None:
    """Those of another run's `edits_at_start` that this network allows. They come and go with the run."""
    undoable = session.undoable
    for name, *arguments in edits:
        with contextlib.suppress(ValueError):
            _REPEATABLE[name](session, *arguments)
    session.undoable = undoable


def _repeatable(edit: Callable[..., None]) -> Callable[..., None]:
    @wraps(edit)
    def noted(session: Session, *arguments: Any) -> None:
        edit(session, *arguments)
        if not session.trainer.has_begun:
            session.trainer.edits_at_start += ((edit.__name__, *arguments),)

    _REPEATABLE[edit.__name__] = noted
    return noted


@_repeatable
def set_lesion(session: Session, name: str, on: bool) -> None:
    """Lesion or heal a node or a link."""
    agent = _named(session, name)
    was = "lesioned" if agent.lesioned else "healed"
    (agent.lesion if on else agent.heal)()
    session.trainer.note(name, "lesioned" if on else "healed", was)


@_repeatable
def set_frozen(session: Session, name: str, on: bool) -> None:
    """Freeze or unfreeze a link."""
    link = _named(session, name)
    was = "frozen" if link.frozen else "unfrozen"
    (link.freeze if on else link.unfreeze)()
    session.trainer.note(f"{name} is", "frozen" if on else "unfrozen", was)


@_repeatable
def set_weight(session: Session, name: str, text: str) -> None:
    """Empty text changes nothing."""
    if text.strip():
        link, weight = _named(session, name), Number(f"The weight of {name}", None).parse(text)
        session.before_edit("setting a weight")
        link.weight = weight
        session.trainer.note(f"{name} {SET_TO}", readable(weight))


def kin_of(agent: Any) -> str:
    """A node's group or a link's connection, as a protocol names it."""
    return link_name(agent.source.group, agent.destination.group) if isinstance(agent, Link) else agent.group


def has_tenths(session: Session, kin: str) -> bool:
    """Whether they are so many that one of them is no more than a tenth."""
    return len(Lesion(kin).agents(session.model.network)) >= 10


@_repeatable
def lesion_some(session: Session, kin: str) -> None:
    """Another tenth of them, drawn from the run's seed."""
    model, lesion = session.model, Lesion(kin, share=0.1)
    lesion.require_known(model.network)
    session.before_edit("the lesion")
    lesion.apply(model.network, stream_keys([model.random_seed], SHARE_STREAM), turn=0)
    agents = lesion.agents(model.network)
    session.trainer.note(kin, f"{percent(sum(agent.lesioned for agent in agents) / len(agents))} lesioned")


@_repeatable
def heal_all(session: Session) -> None:
    """Every node and link."""
    session.before_edit("healing")
    for agent in session.model.network.agents:
        agent.heal()
    session.trainer.note("all", "healed")


@_repeatable
def set_all_frozen(session: Session, kin: str, on: bool) -> None:
    """The links of a connection."""
    (Freeze if on else Unfreeze)(kin).apply(session.model.network, None, turn=0)
    session.trainer.note(f"all {kin}", "frozen" if on else "unfrozen")


def can_remove(agent: Any) -> bool:
    """The task needs its inputs and outputs."""
    return isinstance(agent, Link) or agent.group == "bias" or not (agent.is_input or agent.is_output)


@_repeatable
def remove(session: Session, name: str) -> None:
    """A link, or a node with its links."""
    agent = _named(session, name)
    _rewire(session, f"removing {name}", agent.remove)
    session.selected = agent.destination.name if isinstance(agent, Link) else None
    session.trainer.note_edit(name, "removed", "added")


def group_to_grow(session: Session) -> str | None:
    """The inspected node's if that can have another, and otherwise the first that can."""
    agent, groups = inspected(session), session.model.network.wiring.groups
    names = [group.name for group in groups if group.role == "hidden" and isinstance(group.size, int)]
    return agent.group if getattr(agent, "group", None) in names else next(iter(names), None)


@_repeatable
def add_node(session: Session, group: str) -> None:
    """It is linked as the others of its group were."""
    session.selected = _rewire(session, "adding a node", partial(session.model.add_node, group)).name
    session.trainer.note_edit(session.selected, "added", "removed")


@_repeatable
def connect(session: Session, source: str, destination: str) -> None:
    """A loop that the rule does not allow within one example gets a delay of 1."""
    model = session.model

    def add() -> Link:
        start, end = model.node(source), model.node(destination)
        try:
            return model.connect(start, end)
        except ValueError:
            if model.nodes.index(start) < model.nodes.index(end) or model.network.named(link_name(source, destination)):
                raise
            return model.connect(start, end, delay=1)

    session.selected = _rewire(session, "linking", add).name
    session.trainer.note_edit(session.selected, "added", "removed")


def toggle_linking(session: Session) -> None:
    """The next two nodes that are clicked get a link."""
    session.linking = () if session.linking is None else None


def pick(session: Session, name: str) -> None:
    """A click in the view inspects an agent, or else picks an end for a new link."""
    if session.linking is None:
        session.selected, session.panel = name, "Inspect"
    elif session.linking and not isinstance(_named(session, name), Link):
        (source,), session.linking = session.linking, None
        connect(session, source, name)
    elif not isinstance(_named(session, name), Link):
        session.linking, session.selected = (name,), name


def _rewire(session: Session, what: str, edit: Callable[[], Any]) -> Any:
    """Between examples. One that is refused leaves nothing to undo."""
    if session.model.progress.phase:
        session.trainer.step("example")
    steps = session.undoable, session.redoable
    session.before_edit(what)
    try:
        return edit()
    except ValueError:
        session.undoable, session.redoable = steps
        raise


def _named(session: Session, name: str) -> Any:
    if not (agent := session.model.network.named(name)):
        raise ValueError(f"The network has no {name}.")
    return agent
