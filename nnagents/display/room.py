"""Finds room for labels, so that none covers another."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import NamedTuple

LETTER, LINE = 7.2, 15  # the most that a label needs for a character, and for a line, in pixels
SMALL_LINE = 13  # of a label in a plot
_MOST_WRAPPED = 8  # categories


class Box(NamedTuple):
    """A rectangle by its middle. In a picture, y runs downwards."""

    x: float
    y: float
    width: float
    height: float

    @property
    def left(self) -> float:
        """Its lowest x."""
        return self.x - self.width / 2

    @property
    def right(self) -> float:
        """Its highest x."""
        return self.x + self.width / 2

    @property
    def top(self) -> float:
        """Its lowest y."""
        return self.y - self.height / 2

    @property
    def bottom(self) -> float:
        """Its highest y."""
        return self.y + self.height / 2

    def meets(self, other: "Box") -> bool:
        """Whether the two overlap."""
        across, down = abs(self.x - other.x), abs(self.y - other.y)
        return 2 * across < self.width + other.width and 2 * down < self.height + other.height


def label_box(x: float, y: float, letters: int, lines: int = 1) -> Box:
    """For a label with its middle there."""
    return Box(x, y, letters * LETTER + 6, lines * LINE + 2)


def shortened(text: str, letters: int) -> str:
    """Less its middle if it is too long, since names often differ only at their ends."""
    start = (letters - 1) // 3 + 1
    return text if len(text) <= letters else f"{text[:start]}…{text[len(text) - (letters - 1 - start) :]}"


def wrapped(names: Sequence[str], letters: int) -> list[str]:
    """Those of a few categories, with the long ones broken at their blanks. Many have no room for more lines."""
    if len(names) > _MOST_WRAPPED:
        return list(names)
    return [
        name if "\n" in name else textwrap.fill(name, letters, break_long_words=False, max_lines=8, placeholder=" …")
        for name in names
    ]


class Room:
    """What is still free in a picture."""

    def __init__(self, width: float, height: float, taken: Iterable[Box] = ()) -> None:
        self.width, self.height, self.taken = width, height, list(taken)

    def take(self, choices: Iterable[Box]) -> Box | None:
        """The first that is free, if any is."""
        for box in choices:
            is_inside = box.left >= 0 and box.top >= 0 and box.right <= self.width and box.bottom <= self.height
            if is_inside and not any(map(box.meets, self.taken)):
                self.taken.append(box)
                return box
        return None

    def beside(self, x: float, y: float, letters: int) -> tuple[float, float] | None:
        """How far across and down from a dot its label has room, if it has any."""
        width = letters * LETTER
        aside = width / 2 + 5
        near = [(0, -SMALL_LINE), (0, SMALL_LINE), (aside, 0), (-aside, 0)]
        further = [(side, down) for down in (-11, 11) for side in (aside - 3, 3 - aside)]  # any more would be astray
        box = self.take(Box(x + across, y + down, width, SMALL_LINE) for across, down in near + further)
        return box and (box.x - x, box.y - y)

    def copy(self) -> "Room":
        """For labels that are never shown together with some others."""
        return Room(self.width, self.height, self.taken)
