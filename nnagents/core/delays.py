"""Links whose messages arrive some examples late."""

import functools

from .agents import Link
from .arithmetic import where

MAX_DELAY = 1_000


class DelayedLink(Link):
    """Delivers what its source sent `delay` examples ago, and learns from that.

    The messages on their way are the numbers `waiting_1`, which is due next, `waiting_2` and so on.
    """

    arriving = 0.0  # from the source, in this example
    due = 0.0  # to the destination, in this example
    _queue: tuple[str, ...]

    def forward(self, signal: float) -> None:
        """Hold the signal back."""
        self.arriving = 0.0 if self.lesioned else signal

    def deliver(self) -> None:
        """Called by the destination whenever it collects its messages, since its source may not have had its turn."""
        super().forward(self.due)

    def begin_example(self) -> None:
        """The oldest message falls due."""
        self.due, self.arriving = getattr(self, self._queue[0]), 0.0

    def move_queue(self) -> None:
        """Called once the network has answered, so that what a rule sends while it learns is not remembered."""
        for name, behind in zip(self._queue, (*self._queue[1:], "arriving"), strict=True):
            setattr(self, name, getattr(self, behind))

    def drop_queue(self, condition: float) -> None:
        """Forget the waiting messages, if the condition holds."""
        for name in self._queue:
            setattr(self, name, where(condition, 0.0, getattr(self, name)))


@functools.lru_cache(maxsize=256)
def delayed(link_class: type[Link], delay: int) -> type[Link]:
    """The class for links of some kind that have this delay."""
    if not delay:
        return link_class
    queue = tuple(f"waiting_{place + 1}" for place in range(delay))
    body = {"__module__": __name__, "_queue": queue, **dict.fromkeys(queue, 0.0)}
    return type(f"Delayed{link_class.__name__}", (DelayedLink, link_class), body)
