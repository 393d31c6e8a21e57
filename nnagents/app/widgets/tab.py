"""What joins one loaded page to its workspace. A reload makes a new one, and the workspace stays."""

import json
from collections import Counter
from collections.abc import Callable
from typing import Any

import solara

from ..state.session import Session
from ..state.view import View
from ..state.workspace import Workspace


class Tab:
    """`version` counts the drawings of the whole page, and `frame` those of the view. `moment` moves on a few times a
    second while the model trains, which is enough for curves and tables. `toggling` counts starts and stops.
    """

    def __init__(self, token: str, space: Workspace, show_version: Callable[[int], None]) -> None:
        self.token, self.space, self._show_version = token, space, show_version
        self.version = 0
        self.frame, self.moment, self.toggling = (solara.Reactive(0) for _ in range(3))
        self.moment_due = 0.0  # by the monotonic clock
        self.answered: dict[str, int] = {}  # for each control, the number of the last change that has been dealt with
        self.arriving = bytearray()  # an upload, so far
        self.download = "null"
        self.view_size = (560, 470)
        self.keys_taken = Counter[str]()  # in the part that is being drawn
        self._remembered: dict[str, tuple[list[Any], Any]] = {}

    @property
    def session(self) -> Session:
        """Of the model on show."""
        return self.space.session

    @property
    def view(self) -> View:
        """Of the network on show."""
        session, model = self.session, self.session.model
        needs = [session.trainer, model.nodes, model.links, getattr(model, "task", None), self.view_size]
        return self.remembered("view", needs, lambda: View(session.trainer, self.view_size, session.exhibit.is_netlogo))

    def remembered(self, name: str, needs: list[Any], make: Callable[[], Any]) -> Any:
        """What `make` gave last time, unless one of the objects that it `needs` is now another."""
        known = self._remembered.get(name)
        if known is None or any(now is not then for now, then in zip(needs, known[0], strict=True)):
            known = self._remembered[name] = needs, make()
        return known[1]

    def key(self, name: str) -> str:
        """For a widget. Two with one key in a part of the page would stop it, and users' names can be anything."""
        self.keys_taken[name] += 1
        return f"{name} {self.keys_taken[name]}"

    def redraw(self) -> None:
        """The whole page."""
        self.version += 1
        self._show_version(self.version)

    def handler(self, action: Callable[..., Any], runs: bool = False, redraws: bool = True) -> Callable[..., None]:
        """For an event. One that `runs` something waits as long as any typed text is refused.

        Without `redraws`, the page is drawn again only for an alert that comes or goes.
        """

        def handle(*arguments: Any) -> None:
            alert = self.space.alert
            (self.space.run if runs else self.space.act)(lambda: action(*arguments))
            if redraws or alert != self.space.alert:
                self.redraw()

        return handle

    def setter(self, name: str) -> Callable[[Any], None]:
        """Of an attribute of the session."""
        return lambda value: setattr(self.session, name, value)

    def offer(self, name: str, text: str | None) -> None:
        """Have the browser save a file. Without text it is the view's picture."""
        self.download = json.dumps({"name": name, "text": text, "number": self.version})
