"""How a run was really trained: its settings at the start, and what was done to it by hand since."""

from dataclasses import dataclass, field, replace
from itertools import groupby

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
            steps = [f"{change.became} from {tick_name} {int(change.tick):,}" for change in changes]
            steps = steps if len(steps) <= 2 else [f"{len(steps) - 1} changes", steps[-1]]
            if steps:
                facts[subject] = ", ".join([facts[subject], *steps] if subject in facts else steps)
        return facts | ({"settings": f"unknown before {tick_name} {int(self.known_from):,}"} if self.known_from else {})

    def marks(self, span: float) -> list[Mark]:
        """For a plot of so many ticks. Changes too near to tell apart, as in a slider's drag, share one."""
        marks: list[list[Change]] = []
        for change in self.made:
            if marks and change.tick - marks[-1][0].tick < 0.08 * span:
                marks[-1].append(change)
            else:
                marks.append([change])
        return [Mark(near[0].tick, _together(near)) for near in marks]


def _together(changes: list[Change]) -> str:
    words = [f"{subject} {list(each)[-1].became}" for subject, each in groupby(changes, lambda change: change.subject)]
    return ", ".join(words) if len(words) <= 2 else f"{words[0]} and {len(words) - 1} more"
