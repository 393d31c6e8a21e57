"""Which kind of program a job is worth. All kinds give the same numbers."""

import functools
from collections.abc import Hashable

from ...core.operations import LONG
from .backend import Kernel, Processor, RowKernel, this_processor
from .passes import Keeps, Style, assemble
from .recording import Recording

_FEWEST_FOR_LANES = 6  # runs. Fewer go one after another
_FEWEST_FOR_MORE_LANES = 64
_FEWEST_ROWS_FOR_LANES = 64
_STEPS_SHARING_LOADS = 4
_MOST_OPERATIONS_FOR_STRAIGHT = 150  # beyond that, loops are as fast, and take a tenth of the time to compile
_EXAMPLES_BEFORE_MORE_EFFORT = 200_000  # by when the gain of a second kernel would have paid for it
_MOST_CACHED_OPERATIONS = 50_000


class Kernels:
    """Those of one recording. Each is made when it is first needed."""

    def __init__(self, recording: Recording, keeps: Keeps, processor: Processor) -> None:
        self.recording, self.keeps, self.processor = recording, keeps, processor
        self._made: dict[Style, Kernel] = {}
        self._chosen: dict[Hashable, Kernel] = {}
        self._examples = 0

    @functools.cached_property
    def size(self) -> int:
        """How many operations there are, with a long one counted as ten."""
        return sum(10 if each[0] in LONG else 1 for each in self.recording.operations[self.recording.row_size :])

    def for_job(self, runs: int, examples: int) -> Kernel:
        """For so many examples in each of so many runs."""
        job = (
            runs >= _FEWEST_FOR_LANES,
            runs >= _FEWEST_FOR_MORE_LANES,
            runs == 1 and examples >= _FEWEST_ROWS_FOR_LANES,
        )
        self._examples += examples * (1 + runs // 16)
        is_worth_more = self._examples >= _EXAMPLES_BEFORE_MORE_EFFORT
        kernel = self._chosen.get((job, is_worth_more))
        if kernel is None:
            kernel = self._chosen[job, is_worth_more] = self.of_style(self._style(*job, is_worth_more))
        return kernel

    def of_style(self, style: Style) -> Kernel:
        """Whatever the job."""
        if style not in self._made:
            kind = RowKernel if style.is_one_run else Kernel
            self._made[style] = kind(assemble(self.recording, self.keeps, style), style.lanes, self.processor)
        return self._made[style]

    def _style(self, has_some_runs: bool, has_many_runs: bool, is_one_long_run: bool, is_worth_more: bool) -> Style:
        """Lanes fill several vectors, which keep the processor busy while one of them waits for a division."""
        vector = max(4, self.processor.lanes)
        if is_worth_more and is_one_long_run and self.keeps is Keeps.NOTHING:
            return Style(2 * vector, packs=(_STEPS_SHARING_LOADS,), is_one_run=True)
        if is_worth_more and self.size <= _MOST_OPERATIONS_FOR_STRAIGHT:
            return Style(4 * vector if has_many_runs else 2 * vector if has_some_runs else 1, is_straight=True)
        return (
            Style(2 * vector, packs=(_STEPS_SHARING_LOADS,))
            if has_some_runs
            else Style(1, packs=(4 * vector, vector, 2))
        )


def kernels_for(recording: Recording, keeps: Keeps) -> Kernels:
    """Equal recordings share them, so a sweep's chunks and `batch_run`'s models compile once."""
    make = _shared if len(recording.operations) <= _MOST_CACHED_OPERATIONS else Kernels
    return make(recording, keeps, this_processor())


_shared = functools.lru_cache(maxsize=32)(Kernels)
