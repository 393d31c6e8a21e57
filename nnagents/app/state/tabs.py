"""The server's workspaces. A tab that is reloaded or has lost its connection finds its own again, for some hours."""

import secrets
import threading
import time
from collections.abc import Callable

from .sizes import size_of
from .workspace import Workspace

HOURS, MOST_LEFT, MOST_BYTES = 12, 200, 1e9  # for the workspaces that no page is showing


class Tabs:
    """A tab is known by a token that the server gave it, which cannot be guessed."""

    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._spaces: dict[str, Workspace] = {}
        self._pages: dict[str, int] = {}  # how many show each
        self._left: dict[str, tuple[float, float]] = {}  # when, and its size; the oldest first

    def arrive(self, token: str | None, address: str, is_link: bool) -> tuple[str, Workspace]:
        """The token and workspace of a page that has just loaded: by following a link, or else by reloading or Back."""
        with self._lock:
            self._drop_oldest()
            is_known, is_lost = token in self._spaces, bool(token) and token not in self._spaces and not is_link
            token = token if token and is_known else secrets.token_urlsafe(16)
            space = self._spaces.setdefault(token, Workspace())
            self._pages[token] = self._pages.get(token, 0) + 1
            self._left.pop(token, None)
        space.act(lambda: space.return_to(address) if is_known and not is_link else space.follow(address, not is_lost))
        if is_lost:
            space.message = f"The server no longer has this tab's runs, so it starts anew. {space.message}".strip()
        return token, space

    def leave(self, token: str) -> None:
        """One page has gone."""
        space = self._spaces[token]
        with space.lock:
            size = size_of([space])
        with self._lock:
            self._pages[token] -= 1
            if not self._pages[token]:
                self._left[token] = self._clock(), size
                self._drop_oldest()

    def __len__(self) -> int:
        return len(self._spaces)

    def _drop_oldest(self) -> None:
        for token, (left_at, _) in list(self._left.items()):
            # The last to leave stays whatever its size, since it may be in the middle of a reload.
            is_full = len(self._left) > MOST_LEFT or sum(size for _, size in self._left.values()) > MOST_BYTES
            if self._clock() - left_at > 3600 * HOURS or (is_full and len(self._left) > 1):
                del self._left[token], self._pages[token]
                self._spaces.pop(token).close()


TABS = Tabs()
