"""How a run was really trained: its settings at the start, and what was done to it by hand since."""

from dataclasses import astuple, dataclass, field, replace
from typing import Any

from ...display.plots import Mark

_MOST = 1_000


@dataclass(frozen=True)
class Change:
    """At some `tick`, which may be a fraction, a setting or an agent became something."""

    tick: float
    subject: str
    became: str


@dataclass(frozen=True)
class Changes:
    """All as text, under the captions that the page has. The `start` of a run that was opened half-way is unknown."""

    start: dict[str, str]
    made: tuple[Change, ...] = field(default=())
    known_from: float = 0

    def and_then(self, change: Change, was: str = "") -> "Changes":
        """Of those between two examples only the last counts, and none if it puts things back as they `was`."""
        if change.subject in self.start and not change.tick:
            return replace(self, start=self.start | {change.subject: change.became})
        made = [each for each in self.made if (each.tick, each.subject) != (change.tick, change.subject)]
        earlier = [each.became for each in made if each.subject == change.subject]
        if change.became != (earlier[-1] if earlier else self.start.get(change.subject, was)):
            made.append(change)
        return replace(self, made=tuple(made[-_MOST:]))

    def facts(self, now: float, tick_name: str) -> dict[str, str]:
        """For each subject, what it has been during the training up to `now`."""
        facts = dict(self.start)
        for subject in dict.fromkeys(change.subject for change in self.made):
            changes = [change for change in self.made if change.subject == subject and change.tick < now]
            steps = [f"{change.became} {_when(change.tick, tick_name)}" for change in changes]
            steps = steps if len(steps) <= 2 else [steps[0], "…", steps[-1]]
            if steps:
                facts[subject] = ", ".join([facts[subject], *steps] if subject in facts else steps)
        return facts | ({"settings": f"unknown before {tick_name} {int(self.known_from):,}"} if self.known_from else {})

    def marks(self, span: float) -> list[Mark]:
        """For a plot of so many ticks. Changes too near for a label each share the first one's."""
        clusters: list[list[Change]] = []
        for change in self.made:
            if clusters and change.tick - clusters[-1][0].tick < 0.08 * span:
                clusters[-1].append(change)
            else:
                clusters.append([change])
        marks = []
        for first, *later in clusters:
            ticks = list(dict.fromkeys(change.tick for change in later if change.tick != first.tick))
            marks += [Mark(first.tick, _together([first, *later])), *(Mark(tick, "") for tick in ticks[-3:])]
        return marks

    def to_json(self) -> dict[str, Any]:
        """As plain data."""
        return {"start": self.start, "made": [list(astuple(each)) for each in self.made], "known_from": self.known_from}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Changes":
        """Whatever a file holds there becomes text and numbers, or is an error."""
        made = tuple(
            Change(int(1e6 * tick + 0.5) / 1e6, str(subject), str(new)) for tick, subject, new in saved["made"]
        )
        return cls({str(k): str(v) for k, v in saved["start"].items()}, made[-_MOST:], int(saved["known_from"]))


def _when(tick: float, tick_name: str) -> str:
    if tick % 1:
        return f"during {tick_name} {int(tick) + 1:,}"
    return f"after {tick_name} {int(tick):,}" if tick else "from the start"


def _together(changes: list[Change]) -> str:
    values: dict[str, list[str]] = {}
    for change in changes:
        values.setdefault(change.subject, []).append(change.became)
    words = [
        f"{subject} " + (" → ".join(each) if len(each) <= 2 else f"{each[0]} … {each[-1]}")
        for subject, each in values.items()
    ]
    return ", ".join(words) if len(words) <= 2 else f"{words[0]} and {len(words) - 1} more changes"
