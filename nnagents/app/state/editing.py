"""What can be done to the network by hand. Agents go by their names, so that a rerun can do the same."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any

from ...core.parameters import Number
from ...core.readable import readable
from .session import Session


def inspected(session: Session) -> Any:
    """The node or link that was clicked, or else the last node."""
    return session.model.network.named(session.selected) or session.model.nodes[-1]


def repeat(session: Session, edits: tuple[Any, ...]) -> None:
    """Those of another run's `edits_at_start` that this network allows. They come and go with the run."""
    undoable = session.undoable
    for edit, arguments in edits:
        with contextlib.suppress(ValueError):
            edit(session, *arguments)
    session.undoable = undoable


def _repeatable(edit: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(edit)
    def noted(session: Session, *arguments: Any) -> None:
        edit(session, *arguments)
        if not session.trainer.has_begun:
            session.trainer.edits_at_start += ((noted, arguments),)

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
        link, weight = _named(session, name), Number("The weight", None).parse(text)
        session.before_edit("setting a weight")
        link.weight = weight
        session.trainer.note(f"{name} set to", readable(weight))


def _named(session: Session, name: str) -> Any:
    if not (agent := session.model.network.named(name)):
        raise ValueError(f"The network has no {name}.")
    return agent
