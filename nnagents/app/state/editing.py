"""What can be done to one agent by hand."""

from typing import Any

from ...core.agents import Link
from ...core.parameters import Number
from ...core.readable import readable
from .session import Session


def inspected(session: Session) -> Any:
    """The node or link that was clicked, or else the last node."""
    return session.model.network.named(session.selected) or session.model.nodes[-1]


def set_lesion(session: Session, agent: Any, on: bool) -> None:
    """Lesion or heal it."""
    was = "lesioned" if agent.lesioned else "healed"
    (agent.lesion if on else agent.heal)()
    session.trainer.note(agent.name, "lesioned" if on else "healed", was)


def set_frozen(session: Session, link: Link, on: bool) -> None:
    """Freeze or unfreeze it."""
    was = "frozen" if link.frozen else "unfrozen"
    (link.freeze if on else link.unfreeze)()
    session.trainer.note(f"{link.name} is", "frozen" if on else "unfrozen", was)


def set_weight(session: Session, link: Link, text: str) -> None:
    """Empty text changes nothing."""
    if text.strip():
        weight = Number("The weight", None).parse(text)
        session.before_edit("setting a weight")
        link.weight = weight
        session.trainer.note(f"{link.name} set to", readable(weight))
