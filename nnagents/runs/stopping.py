"""Takes a batch of runs each to its end: its last step, its criterion, or its failure."""

import operator
import re
import typing
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..core.parameters import Choice, Number, refusal
from .activities import Measures
from .runner import only

OK, DIVERGED = "ok", "diverged"
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}


@dataclass(frozen=True)
class Stop:
    """A criterion, such as epoch_error < 0.01."""

    measure: str
    comparison: str
    bound: float

    @classmethod
    def parse(cls, text: Any, measures: list[str]) -> "Stop":
        """From "solved", or one of the measures with a bound."""
        match = isinstance(text, str) and re.fullmatch(
            r"\s*(\w+)\s*(<=?|>=?|==)(.+)", "solved_at >= 0" if text == "solved" else text
        )
        if not match:
            raise refusal("stop", text, '"solved", or a measure and a bound, as in "epoch_error < 0.01"')
        return cls(
            Choice("The measure in stop", None, options=measures).check(match[1]),
            match[2],
            Number("The bound in stop", None).parse(match[3]),
        )

    def is_met(self, measures: Measures) -> Any:
        """For each run."""
        return _COMPARISONS[self.comparison](measures.get(self.measure, np.nan), self.bound)


class Batch(typing.Protocol):
    """Some runs that are at the same step."""

    @property
    def failed(self) -> np.ndarray:
        """For each run, whether its latest advance went wrong."""

    @property
    def has_ended(self) -> bool:
        """Whether the runs have stopped themselves."""

    @property
    def can_skip_measures(self) -> bool:
        """Whether it may advance by several steps at once."""

    def measures(self) -> Measures:
        """As they were taken after the last step."""

    def measures_of_every_row(self) -> Measures:
        """The same, with any that came from a sample taken again."""

    def advance(self, steps: int) -> None:
        """Train all the runs."""

    def statuses(self) -> np.ndarray:
        """For each run that has failed, how."""

    def keep(self, which: np.ndarray) -> None:
        """Drop the other runs."""


class Report(NamedTuple):
    """Some runs' measures at one step. The `members` are their places in the batch as it began."""

    members: np.ndarray
    step: int
    measures: Measures
    status: Any = OK

    def without(self, which: np.ndarray) -> "Report":
        """Less some of its runs."""
        if not which.any():
            return self
        return Report(self.members[~which], self.step, _only(self.measures, ~which), only(self.status, ~which))


def run_to_end(batch: Batch, last_step: int, stop: Stop | None, every: int | None) -> Iterator[Report]:
    """Reports each `every`-th step and each run's last. That of a run that fails is the one before."""
    members, step, stride = np.arange(len(batch.failed)), 0, 0
    before: Measures = {}
    while True:
        measures, failed = batch.measures(), batch.failed
        if failed.any():
            yield Report(members[failed], step - stride, _only(before, failed), batch.statuses())
        at_end = step == last_step or batch.has_ended
        done = ~failed & (at_end or (stop.is_met(measures) if stop else False))
        if done.any():
            final = batch.measures_of_every_row()
            if stop and not at_end:
                done &= stop.is_met(final)
            yield Report(members[done], step, _only(final, done))
        going = ~(done | failed)
        if not going.any():
            return
        before = measures
        if not going.all():
            members, before = members[going], _only(measures, going)
            batch.keep(going)
        if every and step % every == 0:
            yield Report(members, step, before)
        stride = min(every or last_step, last_step - step) if batch.can_skip_measures and not stop else 1
        batch.advance(stride)
        step += stride


def _only(measures: Measures, which: np.ndarray) -> Measures:
    return {name: only(values, which) for name, values in measures.items()}
