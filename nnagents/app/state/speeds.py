"""The stops of the speed slider."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Speed:
    """A stop of the speed slider."""

    name: str
    unit: str
    seconds: float  # between frames
    ticks: float = 1  # in a frame, at most

    def seconds_a_change(self, changes: int) -> float:
        """For a network that settles by so many."""
        return min(max(0.1, self.seconds), (3 if self.unit == "tick" else 30) / max(1, changes))


SPEEDS = (
    Speed("slow motion", "phase", 2.4),
    Speed("phase by phase", "phase", 0.9),
    Speed("example by example", "example", 0.4),
    Speed("slower", "tick", 0.25),
    Speed("normal speed", "tick", 0.025),
    Speed("faster", "tick", 0.025, ticks=5),
    Speed("fastest", "tick", 0.025, ticks=math.inf),
)
NORMAL = 4
