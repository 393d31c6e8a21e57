"""The compiled engine: for many runs without agents, and for one run whose agents stay up to date."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from ...core.network import Network, Snapshot
from ...core.surroundings import agent_classes, own_code, surroundings
from ...core.switches import switches_of
from ..agents import AgentEngine
from ..interface import Engine, NotCompilable, Work, is_data
from .kernel import draws
from .layout import Layout, are_equal
from .program import Keeps
from .programs import CATCHES_AN_ERROR, Job, Programs
from .purity import before_setup, not_compilable

Result = TypeVar("Result")
_RECENT_LAYOUTS = 8


class CompiledEngine:
    """An `Engine` whose runs are the rows of `state`. See interface.py for what each call does.

    Where Python would have raised an error, a run's results are NaN, and it is marked in `raised`.
    """

    draws = staticmethod(draws)

    def __init__(self, programs: Programs, state: np.ndarray) -> None:
        self.programs, self.state = programs, state
        self.raised = np.zeros(len(state), bool)

    def train(self, work: Work, table: np.ndarray, rows: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """Work through the rows, and sum their errors."""
        self.state, results, raised = self.programs.run(Job(work, Keeps.ALL, table, rows), self.state, totals)
        self.raised |= raised
        return results[:, 0, 0]

    def each(self, work: Work, table: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
        """What every row reports."""
        return self._look(work, table, starts, None)

    def totals(self, work: Work, table: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
        """The rows' reports, added up."""
        return self._look(work, table, starts, np.zeros(len(self.state)))[:, 0]

    def weights_are_finite(self) -> np.ndarray:
        """For each run."""
        return np.logical_and.reduce(np.isfinite(self.state.take(self.programs.layout.weights, axis=1)), axis=1)

    @property
    def slots(self) -> np.ndarray:
        """The numbers that each run's agents hold, less the settings."""
        return self.state[:, len(self.programs.layout.parameters) :]

    def show(self, run: int) -> None:
        """Give the network's agents the numbers of one run."""
        self.programs.layout.write_all(self.state[run])

    def keep(self, which: np.ndarray) -> None:
        """Drop the other runs."""
        self.state, self.raised = self.state[which], self.raised[which]

    def _look(self, work: Work, table: np.ndarray, starts: np.ndarray | None, totals: np.ndarray | None) -> np.ndarray:
        keeps = Keeps.NOTHING if starts is None else Keeps.BETWEEN_ROWS
        outcome = self.programs.run(Job(work, keeps, table, np.arange(len(table))[None], starts), self.state, totals)
        self.raised |= outcome.raised
        return outcome.results


class CompiledRun:
    """Takes in any edits to a network's agents or their code, and hands the agents their new state afterwards."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self._known: _Known | None = None

    def run(self, action: Callable[[Engine], Result], now: Snapshot) -> Result:
        """Do something on the compiled engine. If it is refused, the agents are as they were."""
        known = self._known
        row = known.layout.read(now) if known and known.code_is_unchanged() else None
        if known is None or row is None:
            known = self._known = _Known(Layout(self.network, now), known)
            row = known.layout.read(now)
            assert row is not None
        engine = CompiledEngine(known.programs, row)
        result = action(engine)
        if engine.raised[0]:
            self.network.look(lambda: action(AgentEngine(self.network)))  # which raises it, with its place
            raise not_compilable(self.network, CATCHES_AN_ERROR)
        if engine.state is not row:
            known.layout.write(engine.state)
        return result


class _Known:
    """A network's layout and code at one moment, and the programs that hold for them."""

    def __init__(self, layout: Layout, earlier: "_Known | None") -> None:
        self.layout = layout
        self._members = [vars(agent_class) for agent_class in agent_classes(layout.network)]  # these are live views
        self._own_code = own_code(layout.network)
        self._code = [dict(members) for members in self._members], surroundings(self._own_code)
        still_hold = earlier and are_equal(earlier._code, self._code) and layout.is_like(earlier.layout)
        self.programs: Programs = earlier.programs if earlier and still_hold else Programs(layout)

    def code_is_unchanged(self) -> bool:
        return are_equal((self._members, surroundings(self._own_code) if self._own_code else {}), self._code)


class ManyRuns:
    """Starts runs that differ from one network only in their seeds and numeric parameters."""

    def __init__(self, network: Network) -> None:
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
        state = [blank[agent].get(name, 0.0) for agent, name in layout.slots]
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
        return CompiledEngine(programs, np.column_stack([*columns, slots]))

    def _configuration(self) -> Hashable:
        fixed = tuple(
            (name, is_data(value), is_data(value) or value) for name, value in self.network.parameters.items()
        )
        return fixed, switches_of(self.network)


def _set_up(network: Network, key: Sequence[float]) -> Sequence[float]:
    network.set_up(key[0])
    return [0.0]
