"""The compiled engine: for many runs without agents, and for one run whose agents stay up to date."""

import functools
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from ...core.chance import RowNumbers
from ...core.network import Network, Snapshot
from ...core.state import Copy, are_equal
from ...core.surroundings import agent_classes, own_code, surroundings
from ...core.switches import switches_of
from ..agents import AgentEngine
from ..caution import NETWORK_METHODS, require_unnoticeable
from ..interface import Engine, NotCompilable, PerRun, Work, is_data
from .backend import Outcome
from .layout import Layout
from .passes import Keeps
from .programs import CATCHES_AN_ERROR, Job, Programs
from .purity import before_setup, not_compilable, require_marked_pure
from .writer import Stepped, Writer

Result = TypeVar("Result")
_RECENT_LAYOUTS = 8


class CompiledEngine:
    """An `Engine` whose runs are the rows of `state`. See interface.py for what each call does.

    Where Python would have raised an error, a run's results are NaN, and it is marked in `raised`.
    """

    def __init__(self, programs: Programs, state: np.ndarray, is_one_model: bool = False) -> None:
        self.programs, self.state = programs, state
        self._runs: Any = 0 if is_one_model else slice(None)
        self.raised: PerRun = False

    def train(self, work: Work, table: np.ndarray, rows: RowNumbers, totals: PerRun) -> PerRun:
        """Work through the rows, and sum their errors."""
        if self._runs == 0:  # a model's row has to stay, in case the step fails
            self.state = self.state.copy()
        results = self._run(Job(work, Keeps.ALL, table, rows), totals).results
        return results.item() if self._runs == 0 else results[:, 0, 0]

    def each(self, work: Work, table: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
        """What every row reports."""
        return self._run(_looking(work, table, starts), None).results

    def totals(self, work: Work, table: np.ndarray, starts: np.ndarray | None = None) -> Sequence[PerRun]:
        """The rows' reports, added up."""
        results = self._run(_looking(work, table, starts), 0.0).results[self._runs, 0]
        return results.tolist() if results.ndim == 1 else list(results.T)

    def weights_are_finite(self) -> PerRun:
        """For each run."""
        weights = self.state[self._runs].take(self.programs.layout.weights, -1)
        return np.isfinite(weights).all(axis=1) if weights.ndim > 1 else 0 not in np.isfinite(weights).tobytes()

    @property
    def slots(self) -> np.ndarray:
        """The numbers that each run's agents hold, less the settings."""
        return self.state[:, len(self.programs.layout.parameters) :]

    def show(self, run: int) -> None:
        """Give the network's agents the numbers of one run."""
        self.programs.layout.write_all(self.state[run])

    def keep(self, which: np.ndarray) -> None:
        """Drop the other runs."""
        self.state, self.raised = self.state[which], np.broadcast_to(self.raised, len(which))[which]

    def _run(self, job: Job, totals: PerRun | None) -> Outcome:
        outcome = self.programs.run(job, self.state, totals)
        if outcome.raised is not None:
            self.raised = self.raised | outcome.raised[self._runs]
        return outcome


def _looking(work: Work, table: np.ndarray, starts: np.ndarray | None) -> Job:
    return Job(work, Keeps.NOTHING if starts is None else Keeps.BETWEEN_ROWS, table, _in_turn(len(table)), starts)


@functools.lru_cache(maxsize=8)
def _in_turn(count: int) -> np.ndarray:
    return np.arange(count)[None]


class CompiledRun:
    """One network with its code and structure as they are now. It hands the agents their new state after each use."""

    def __init__(self, network: Network, now: Snapshot, is_cautious: bool) -> None:
        require_marked_pure(network)
        if is_cautious:
            require_unnoticeable(network)
        self.network, self.layout = network, Layout(network, now)
        self.programs = Programs(self.layout)
        self._members = [vars(each).values() for each in (*agent_classes(network), Network)]  # these are live views
        self._own_code = own_code(network)
        self._code = self._code_now()
        self._now: Any = None  # what the agents hold, and the parameters that go with it
        self._writer, self._written = Writer(self.layout, self.programs.written), 0
        if not self._read(now):
            raise NotCompilable("An agent holds a whole number that is too large for a float.")

    def take_in(self, now: Snapshot) -> bool:
        """Read any edits to the agents' numbers. False if anything else has changed, so that it is of no more use."""
        if not are_equal(self._code_now(), self._code):
            return False
        return (self._now and now.agents is self._now[0] and now.parameters == self._now[1]) or self._read(now)

    def run(self, action: Callable[[Engine], Result]) -> Result:
        """Do something on the compiled engine. If it is refused, the agents are as they were."""
        engine = CompiledEngine(self.programs, self._row, is_one_model=True)
        result = action(engine)
        if engine.raised:
            self.network.look(lambda: action(AgentEngine(self.network)))  # which raises it, with its place
            raise not_compilable(self.network, CATCHES_AN_ERROR)
        if engine.state is not self._row:
            self._write(engine.state)
        return result

    def _code_now(self) -> Any:
        is_whole = NETWORK_METHODS.isdisjoint(vars(self.network))
        return list(map(tuple, self._members)), is_whole, self._own_code and surroundings(self._own_code)

    def _read(self, now: Snapshot) -> bool:
        row = self.layout.read(now)
        if row is None:
            layout = Layout(self.network, now)
            if not layout.is_like(self.layout) or (row := layout.read(now)) is None:
                return False
            self.layout = layout
        self._now = None  # so that Ctrl-C cannot leave it at odds with the row
        # Not another's `Stepped`, or a chain of those would grow with every new recording.
        self._row, self._before = row, now.agents if isinstance(now.agents, Copy) else Copy(now.agents.roll)
        self._before.roll.known(self._before)
        self._now = self._before, now.parameters
        return True

    def _write(self, row: np.ndarray) -> None:
        (_, parameters), self._now, written = self._now, None, self.programs.written
        if len(written) != self._written:
            self._writer, self._written = Writer(self.programs.layout, written), len(written)
        stepped = Stepped(self._before.roll, self._before, self._writer, row, self._writer.write(row))
        stepped.roll.known(stepped)
        self._row, self._now = row, (stepped, parameters)


class ManyRuns:
    """Starts runs that differ from one network only in their seeds and numeric parameters."""

    def __init__(self, network: Network) -> None:
        require_marked_pure(network)
        layout = Layout(network, network.snapshot())
        self.network, self.programs = network, Programs(layout)
        self._recent = {self._configuration(): self.programs}
        holders = [(agent, name) for agent in network.agents for name in network.parameters_of(agent)]
        for _, name in set(holders) - set(layout.shared):
            if name in layout.parameters:
                raise NotCompilable(
                    f"Rule {network.rule.name!r} changes the parameter {name!r} in setup(). To compile, keep the "
                    "result under another name."
                )
        blank = dict(zip(network.agents, before_setup(network), strict=True))
        state = [blank[agent].get(name, 0.0) for agent, name in zip(layout.slot_agents, layout.slot_names, strict=True)]
        self._blank = np.array(state, dtype=float)

    def start(self, keys: np.ndarray, parameters: Mapping[str, np.ndarray]) -> CompiledEngine:
        """An engine with a run, set up, for each key."""
        engine = self.resume(np.tile(self._blank, (len(keys), 1)), parameters)
        engine.train(_set_up, keys.reshape(-1, 1), np.arange(len(keys))[:, None], np.zeros(len(keys)))
        return engine

    def resume(self, slots: np.ndarray, parameters: Mapping[str, np.ndarray]) -> CompiledEngine:
        """An engine for runs whose agents hold these numbers, with the network's present switches and settings."""
        configuration = self._configuration()
        programs = self._recent.pop(configuration, None) or Programs(Layout(self.network, self.network.snapshot()))
        self._recent = dict([*self._recent.items(), (configuration, programs)][-_RECENT_LAYOUTS:])
        values: dict[str, Any] = self.network.parameters | dict(parameters)
        columns = [np.broadcast_to(values[name], len(slots)) for name in programs.layout.parameters]
        return CompiledEngine(programs, np.ascontiguousarray(np.column_stack([*columns, slots])))

    def _configuration(self) -> Hashable:
        fixed = tuple(
            (name, is_data(value), is_data(value) or value) for name, value in self.network.parameters.items()
        )
        return fixed, switches_of(self.network)


def _set_up(network: Network, key: Sequence[float]) -> Sequence[float]:
    network.set_up(key[0])
    return [0.0]
