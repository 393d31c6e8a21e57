"""Takes a batch of runs each to its end: its last step, its criterion, or its failure."""

import typing
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from .activities import Measures
from .criterion import Criterion
from .runner import only

OK, DIVERGED = "ok", "diverged"
EACH_STAGE = "stage"  # as `every`


class Report(NamedTuple):
    """Some runs' measures, each at its `step`. The `members` are their places in the batch as it began."""

    members: np.ndarray
    step: Any
    measures: Measures
    status: Any = OK

    def only(self, which: np.ndarray) -> "Report":
        """Of some of its runs."""
        if which.all():
            return self
        measures = {name: only(values, which) for name, values in self.measures.items()}
        return Report(self.members[which], only(self.step, which), measures, only(self.status, which))


class Batch(typing.Protocol):
    """Some runs. It may have only some of them in hand at a time, and each call is about those."""

    @property
    def failed(self) -> np.ndarray:
        """For each run, whether its latest advance went wrong."""

    @property
    def has_ended(self) -> Any:
        """For each run, whether it has stopped itself."""

    @property
    def can_skip_measures(self) -> bool:
        """Whether it may advance by several steps at once."""

    def report(self) -> Report:
        """The measures as they were taken after the last step."""

    def measures_of_every_row(self) -> Measures:
        """The same, with any that came from a sample taken again."""

    def failures(self) -> Report:
        """Of the runs that have failed: their measures before that, and how they failed."""

    def advance(self, going: np.ndarray, steps: int) -> bool:
        """Drop the runs that are not `going`, and train the others, or else take up more. False if none is left."""


def run_to_end(
    batch: Batch,
    last_step: int,
    stop: Criterion | None,
    every: int | str | None,
    watch: Callable[[Report], None] | None = None,
) -> Iterator[Report]:
    """Reports each run's last step and, with `every`, each such step and each stage's last.

    The last of a run that fails is the one before. The batch is still at a report's step when that is given out.
    `watch` sees every step, reported or not.
    """
    interval = every if isinstance(every, int) else None
    while True:
        now, failed = batch.report(), batch.failed
        if watch:
            watch(now)
        if failed.any():
            yield batch.failures()
        at_end = np.logical_or(now.step == last_step, batch.has_ended)
        done = ~failed & (at_end | stop.is_met(now.measures) if stop else at_end)
        if done.any():
            final = batch.measures_of_every_row()
            if stop:
                done &= at_end | stop.is_met(final)
            yield now._replace(measures=final).only(done)
        going = ~(done | failed)
        if every:
            is_round = now.step % interval == 0 if interval else False
            if (due := going & (is_round | now.measures.get("stage_over", False))).any():
                yield now.only(due)
        stride = min(interval or last_step, last_step - now.step) if batch.can_skip_measures and not stop else 1
        if not batch.advance(going, stride):
            return
