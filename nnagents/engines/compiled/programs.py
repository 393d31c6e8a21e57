"""Records each kind of work when it is first asked for, and trusts it only once it has matched the agents."""

from typing import NamedTuple

import numpy as np

from ...core.surroundings import own_code
from ..agents import AgentEngine
from ..interface import Work
from .kernel import MANY_LANES, ONE_LANE, replay
from .layout import Layout
from .program import Keeps, Program, assemble
from .purity import Impure, explaining, not_compilable, require_marked_pure
from .recording import record

_FEWEST_FOR_LANES = 6
_MOST_REGISTERS_FOR_LANES = 200_000  # 50 MB
_TRIED_LINKS = 20_000  # a first trial has this many links' worth of examples, but from two to eight
_BETWEEN_TRIALS = 2_000  # examples, after which users' code is tried again: it may take another path by then
_NO_ROWS = np.zeros(0, bool)

CATCHES_AN_ERROR = Impure(
    "carries on after a division by zero or an overflow, which compiled code cannot",
    "keep it from happening, as in 1 / where(x == 0, 1.0, x)",
)


class Job(NamedTuple):
    """Some rows of a table to work through. With `starts`, it goes back to its first state at those that are marked."""

    work: Work
    keeps: Keeps
    table: np.ndarray
    rows: np.ndarray
    starts: np.ndarray | None = None


class Outcome(NamedTuple):
    """For each run."""

    state: np.ndarray
    results: np.ndarray
    raised: np.ndarray  # whether Python would have


class Programs:
    """The programs of one layout."""

    def __init__(self, layout: Layout) -> None:
        require_marked_pure(layout.network)
        self.layout = layout
        self._has_own_code = bool(own_code(layout.network))
        self._programs: dict[tuple[Work, Keeps, int], Program] = {}
        self._untried = 0  # examples since the last trial

    def run(self, job: Job, state: np.ndarray, totals: np.ndarray | None) -> Outcome:
        """The results are added to `totals` or, without those, given for each row."""
        key = (job.work, job.keeps, job.table.shape[1])
        program = self._programs.get(key)
        if program is None or (self._has_own_code and self._untried >= _BETWEEN_TRIALS and job.keeps is Keeps.ALL):
            half = 1 if program else min(4, max(1, _TRIED_LINKS // 2 // (1 + len(self.layout.weights))))
            program = program or assemble(record(self.layout, job.work, job.table.shape[1]), job.keeps)
            self._try(program, _few_rows(job, half), state[:1])
            self._programs[key], self._untried = program, 0
        self._untried += job.rows.shape[1]
        return _replay(program, job, state, totals)

    def _try(self, program: Program, job: Job, state: np.ndarray) -> None:
        layout, network, examples = self.layout, self.layout.network, job.table[job.rows[0]]

        def on_the_agents() -> list[np.ndarray] | None:
            layout.write_all(state[0])
            try:
                if job.keeps is not Keeps.ALL:
                    return [AgentEngine(network).each(job.work, examples, job.starts)[0]]
                results = [job.work(network, example) for example in examples.tolist()]
            except ArithmeticError:
                return None
            return [np.array(results, float), layout.read_slots()]

        with explaining(network):
            expected = network.look(on_the_agents)
        outcome = _replay(program, job, state, None)
        if outcome.raised[0]:
            if expected is not None:
                raise not_compilable(network, CATCHES_AN_ERROR)
            return
        found = [outcome.results[0], *outcome.state[:, len(layout.parameters) :]]
        if expected is None or not all(
            np.array_equal(*pair, equal_nan=True) for pair in zip(expected, found, strict=True)
        ):
            remedy = "ask neither for a value's type nor whether it `is` another, and add with + in place of sum"
            raise not_compilable(network, Impure("its recording gives other numbers than its agents do", remedy))


def _few_rows(job: Job, half: int) -> Job:
    """So many of the next ones, and as many from all over the table."""
    if job.starts is not None:
        return job._replace(rows=job.rows[:1, : 2 * half], starts=job.starts[: 2 * half])
    spread = [(len(job.table) - 1) * number // max(1, half - 1) for number in range(half)]
    return job._replace(rows=np.array([job.rows[0, :half].tolist() + spread]))


def _replay(program: Program, job: Job, state: np.ndarray, totals: np.ndarray | None) -> Outcome:
    runs, rows = len(state), np.ascontiguousarray(job.rows, np.int32)
    after = np.empty_like(state if job.keeps is Keeps.ALL else state[:0])
    results, raised = (
        np.zeros((runs, rows.shape[1] if totals is None else 1, len(program.results))),
        np.zeros(runs, bool),
    )
    if totals is not None:
        results[:, 0, 0] = totals
    wide = runs >= _FEWEST_FOR_LANES and program.registers <= _MOST_REGISTERS_FOR_LANES
    code = (program.steps, program.last_steps, program.constants, program.results, program.registers)
    examples = (np.ascontiguousarray(job.table, float), rows, _NO_ROWS if job.starts is None else job.starts)
    replay(*code, MANY_LANES if wide else ONE_LANE, state, after, *examples, results, raised)
    return Outcome(after, results, raised)
