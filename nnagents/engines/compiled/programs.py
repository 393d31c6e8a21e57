"""Records each kind of work when it is first asked for, and trusts it only once it has matched the agents."""

from typing import Any, ClassVar, NamedTuple

import numpy as np

from ...core.bulk import in_bulk
from ...core.chance import RandomRows, RowNumbers
from ...core.state import are_equal
from ...core.surroundings import own_code
from ..agents import AgentEngine
from ..interface import PerRun, Work
from .backend import Kernel, Outcome
from .effort import Kernels, kernels_for
from .layout import Layout
from .passes import Keeps
from .purity import Impure, explaining, not_compilable
from .recording import record

_TRIED_LINKS = 20_000  # a first trial has this many links' worth of examples, but from two to eight
_BETWEEN_TRIALS = 2_000  # examples, after which users' code is tried again: it may take another path by then

CATCHES_AN_ERROR = Impure(
    "carries on after a division by zero or an overflow, which compiled code cannot",
    "keep it from happening, as in 1 / where(x == 0, 1.0, x)",
)


class Job(NamedTuple):
    """Some rows of a table to work through. With `starts`, it goes back to its first state at those that are marked."""

    work: Work
    keeps: Keeps
    table: np.ndarray
    rows: RowNumbers
    starts: np.ndarray | None = None


class Programs:
    """The programs of one layout."""

    _shared: ClassVar[tuple[Any, dict[Any, Kernels]]] = None, {}  # an outline, and what was recorded for it

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._has_own_code = bool(own_code(layout.network))
        self._recorded: dict[tuple[Work, Keeps, int], Kernels] = {}
        self._tried: set[tuple[Work, Keeps, int]] = set()
        self.written = np.zeros(0, int)  # the places in the row that any of them changes
        self._untried = 0  # examples since the last trial

    def share(self, code: Any) -> None:
        """Use the recordings of the last network to share its own, if it had this structure and code, and that is all
        ours. They are still tried.
        """
        if not self._has_own_code:
            outline, (known, recorded) = (code, self.layout.outline()), Programs._shared
            self._recorded = recorded if are_equal(outline, known) else {}
            Programs._shared = outline, self._recorded

    def run(self, job: Job, state: np.ndarray, totals: PerRun | None) -> Outcome:
        """The results are added to `totals` or, without those, given for each row. Training changes `state`."""
        key = (job.work, job.keeps, job.table.shape[1])
        known, count = key in self._tried, job.rows.shape[1]
        kernels = self._recorded.get(key) or kernels_for(record(self.layout, job.work, job.table.shape[1]), job.keeps)
        kernel = kernels.for_job(len(state), count)
        if not known or (self._has_own_code and self._untried >= _BETWEEN_TRIALS and job.keeps is Keeps.ALL):
            half = 1 if known else min(4, max(1, _TRIED_LINKS // 2 // (1 + len(self.layout.weights))))
            self._try(kernel, _few_rows(job, half), state[:1])
            if job.keeps is Keeps.ALL:
                self.written = np.union1d(self.written, np.array(kernels.recording.written_places, int))
            self._recorded[key], self._untried = kernels, 0
            self._tried.add(key)
        self._untried += count
        return kernel.run(state, job.table, job.rows, totals, job.starts, job.keeps is Keeps.ALL)

    @in_bulk
    def _try(self, kernel: Kernel, job: Job, state: np.ndarray) -> None:
        layout, network, examples = self.layout, self.layout.network, job.table[np.asarray(job.rows)[0]]

        def on_the_agents() -> list[np.ndarray] | None:
            layout.write_all(state[0])
            try:
                if job.keeps is not Keeps.ALL:
                    return [AgentEngine(network).each(job.work, examples, job.starts)[0]]
                results = [job.work(network, example) for example in examples.tolist()]
            except ArithmeticError:
                return None
            slots = layout.read_slots()
            layout.note_types(slots)
            return [np.array(results, float), np.array(slots, float)]

        with explaining(network):
            expected = network.look(on_the_agents)
        after = state.copy()
        outcome = kernel.run(after, job.table, job.rows, None, job.starts, job.keeps is Keeps.ALL)
        if outcome.raised is not None:
            if expected is not None:
                raise not_compilable(network, CATCHES_AN_ERROR)
            return
        found = [outcome.results[0], after[0, len(layout.parameters) :]]
        if expected is None or not all(
            np.array_equal(*pair, equal_nan=True) for pair in zip(expected, found, strict=False)
        ):
            remedy = "ask neither for a value's type nor whether it `is` another, and add with + in place of sum"
            raise not_compilable(network, Impure("its recording gives other numbers than its agents do", remedy))


def _few_rows(job: Job, half: int) -> Job:
    """So many of the next ones, and as many from all over the table."""
    rows = job.rows
    if isinstance(rows, RandomRows):
        rows = np.asarray(RandomRows(rows.keys[:1], np.ravel(rows.start)[0], rows.size, (1, half)))
    if job.starts is not None:
        return job._replace(rows=rows[:1, : 2 * half], starts=job.starts[: 2 * half])
    spread = [(len(job.table) - 1) * number // max(1, half - 1) for number in range(half)]
    return job._replace(rows=np.array([rows[0, :half].tolist() + spread]))
