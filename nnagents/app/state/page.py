"""What the state of every page has: typed text that was refused, and a way back from anything that replaces work."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from .errors import described
from .sizes import size_of

MOST_UNDOS, MOST_UNDO_BYTES = 20, 200e6


@dataclass(frozen=True)
class Draft:
    """Text that stays in its box, with the reason why it is not in force, and the `action` that refused it."""

    text: str
    message: str
    action: Callable[[str], Any] | None = None


@dataclass(frozen=True)
class Earlier:
    """A page's attributes from before `what` was done. `left` is what had been made by hand just after it."""

    what: str
    attributes: Mapping[str, Any]
    left: Any = None


class PageState:
    """The attributes that are `UNDONE` get new values and are never altered, so that an earlier one is still whole."""

    UNDONE: ClassVar[tuple[str, ...]]

    def __init__(self) -> None:
        self.drafts: dict[str, Draft] = {}  # by the caption of the box
        self.undoable: list[Earlier] = []
        self.redoable: list[Earlier] = []

    def before(self, what: str, **instead: Any) -> None:
        """Note the present state, less any attributes given `instead`, for undoing what is about to be done.

        What could have been redone can now be undone to, so that no order of clicks loses it.
        """
        undone = [
            Earlier(f"the undo of {each.what.removeprefix('the undo of ')}", each.attributes) for each in self.redoable
        ]
        self.undoable, self.redoable = [*self.undoable, *undone, Earlier(what, self._present() | instead)], []
        del self.undoable[:-MOST_UNDOS]
        while len(self.undoable) > 1 and size_of(self._held(self.undoable)) > MOST_UNDO_BYTES:
            del self.undoable[0]

    def after(self) -> None:
        """An action is over. If it was a step to undo, note what that left."""
        if self.undoable and self.undoable[-1].left is None:
            self.undoable[-1] = replace(self.undoable[-1], left=self.made_by_hand)

    @property
    def made_by_hand(self) -> Any:
        """What the user can change without a step to undo."""
        raise NotImplementedError

    @property
    def undo_caption(self) -> str:
        """It says if more than the last step would be taken back."""
        if not self.undoable:
            return "undo"
        last = self.undoable[-1]
        return f"undo {last.what}" if last.left in (None, self.made_by_hand) else f"undo all from {last.what} on"

    def undo(self) -> None:
        """Go back to before the last thing that replaced some work."""
        self._move(self.undoable, self.redoable)

    def redo(self) -> None:
        """Take back an undo."""
        self._move(self.redoable, self.undoable)

    def amend_steps(self, name: str, change: Callable[[Any], Any]) -> None:
        """Change an attribute in all the steps of undo and redo, so that taking one does not lose new work."""
        self.undoable, self.redoable = (
            [replace(step, attributes={**step.attributes, name: change(step.attributes[name])}) for step in steps]
            for steps in (self.undoable, self.redoable)
        )

    def take_text(self, caption: str, text: str, action: Callable[[str], Any]) -> None:
        """Give a box's text to its action. If that refuses it, it becomes a draft."""
        self.drop_draft(caption)  # first, or undoing the action would bring back a slip that was mended
        try:
            action(text)
        except ValueError as error:
            self.drafts = self.drafts | {caption: Draft(text, described(error), action)}

    def drop_draft(self, *captions: str) -> None:
        """Those boxes show what is in force again."""
        self.drafts = {caption: draft for caption, draft in self.drafts.items() if caption not in captions}

    def discard_drafts(self) -> None:
        """All of them."""
        self.before("discarding")
        self.drafts = {}

    def stop(self) -> None:
        """Whatever is running."""
        raise NotImplementedError

    @property
    def contents(self) -> list[Any]:
        """The objects that it has now for what can be undone."""
        return [getattr(self, name) for name in self.UNDONE]

    @property
    def holdings(self) -> list[Any]:
        """Everything that it keeps alive."""
        return list(self._held([Earlier("", self._present()), *self.undoable, *self.redoable]))

    def _take(self, attributes: Mapping[str, Any]) -> None:
        vars(self).update(attributes)

    def _present(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("drafts", *self.UNDONE)}

    def _move(self, source: list[Earlier], destination: list[Earlier]) -> None:
        if source:
            earlier = source.pop()
            destination.append(Earlier(earlier.what, self._present()))
            self._take(earlier.attributes)

    @staticmethod
    def _held(states: list[Earlier]) -> Iterator[Any]:
        return (value for state in states for value in state.attributes.values())
