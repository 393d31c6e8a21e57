"""The same calls as `AgentEngine`: for one model, whose agents stay up to date, and for many runs without agents."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from operator import attrgetter, call
from typing import Any

import numpy as np

from ...core.agents import LABELS, WIRING, Link
from ...core.network import Network
from ..agents import NotCompilable, Work, require_finite
from .kernel import MANY_LANES, ONE_LANE, draws, replay
from .program import Program, assemble
from .purity import before_setup, require_marked_pure, surroundings, wiring
from .recording import Layout, record

_FEWEST_FOR_LANES = 6
_MOST_REGISTERS_FOR_LANES = 200_000  # 50 MB


class Programs:
    """Records each kind of work when it is first asked for, and replays it."""

    def __init__(self, layout: Layout) -> None:
        require_marked_pure(layout.network)
        self.layout = layout
        places = enumerate(layout.slots, len(layout.parameters))
        self.weights = np.array(
            [place for place, (agent, name) in places if name == "weight" and isinstance(agent, Link)]
        )
        self._programs: dict[tuple[str, int], Program] = {}

    def run(
        self,
        work: Work,
        state: np.ndarray,
        table: np.ndarray,
        rows: np.ndarray | None,
        total: Any = 0.0,
        each: bool = False,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The new state and the results. Without `rows` it only looks, at the whole table."""
        key = (work.__name__, table.shape[1])
        if key not in self._programs:
            self._programs[key] = assemble(record(self.layout, work, table.shape[1]), keeps_state=rows is not None)
        program = self._programs[key]
        after = np.empty_like(state[:0] if rows is None else state)
        rows = np.ascontiguousarray(np.arange(len(table))[None] if rows is None else rows, np.int32)
        totals = np.full((len(state), rows.shape[1] if each else 1, len(program.results)), total)
        wide = len(state) >= _FEWEST_FOR_LANES and program.registers <= _MOST_REGISTERS_FOR_LANES
        code = (program.steps, program.last_steps, program.constants, program.results, program.registers)
        replay(*code, MANY_LANES if wide else ONE_LANE, state, after, table, rows, totals)
        return after, totals


class CompiledEngine:
    draws = staticmethod(draws)

    def __init__(self, network: Network) -> None:
        self.network = network
        self._has_surroundings = bool(surroundings(network))
        self._structure: Any = None
        self._seen: Any = None

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Takes in any edits to the agents, and hands them their new state only if all went well."""
        if self._seen is None or self._glance() != self._seen:
            self._study()
        layout = self.programs.layout
        before = self.state = layout.read()
        yield
        if self.state is not before:
            require_finite([abs(self.state[0, self.programs.weights]).max()])
            layout.write(self.state, before)

    def _glance(self) -> Any:
        """Everything but the row of numbers. If this is as it was, the recordings still hold."""
        agents, around = self.network.agents, self._has_surroundings and surroundings(self.network)
        values, sizes = list(map(call, self._getters, agents)), list(map(len, map(vars, agents)))
        return values, sizes, dict(self.network.parameters), around

    def _study(self) -> None:
        layout = Layout(self.network)
        structure = (layout.structure, wiring(self.network), surroundings(self.network))
        if structure != self._structure:
            self.programs, self._structure = Programs(layout), structure
        slots = set(layout.slots)
        self._getters = [
            attrgetter(
                *(
                    name
                    for name in [*agent.state_names(), *WIRING - LABELS]
                    if (agent, name) not in slots and hasattr(agent, name)
                )
            )
            for agent in self.network.agents
        ]
        self._seen = self._glance()

    def train(self, work: Work, table: np.ndarray, rows: np.ndarray, total: float) -> float:
        self.state, totals = self.programs.run(work, self.state, table, rows, total)
        require_finite([totals.item()])
        return totals.item()

    def each(self, work: Work, table: np.ndarray) -> np.ndarray:
        return self.programs.run(work, self.state, table, None, each=True)[1][0]

    def means(self, work: Work, table: np.ndarray) -> list[float]:
        totals = self.programs.run(work, self.state, table, None)[1][0, 0].tolist()
        require_finite(totals)
        return [total / len(table) for total in totals]


class ManyRuns:
    """Runs that differ only in seed and numeric parameters. Results are arrays."""

    draws = staticmethod(draws)

    def __init__(self, network: Network) -> None:
        layout = Layout(network)
        self.programs = Programs(layout)
        for _, name, _ in layout.fixed:
            if name in layout.parameters:
                raise NotCompilable(
                    f"Rule {network.rule.name!r} changes the parameter {name!r} in setup(). To compile, keep the "
                    "result under another name."
                )
        blank = dict(zip(network.agents, before_setup(network), strict=True))
        state = [blank[agent].get(name, 0.0) for agent, name in layout.slots]
        self._blank = np.array([network.parameters[name] for name in layout.parameters] + state, dtype=float)

    def start(self, set_up: Work, keys: np.ndarray, parameters: Mapping[str, np.ndarray]) -> None:
        """Begin a run for each key."""
        self.state = np.tile(self._blank, (len(keys), 1))
        for name, values in parameters.items():
            self.state[:, self.programs.layout.parameters.index(name)] = values
        self.failed = np.zeros(len(keys), bool)  # their numbers have stopped being finite
        self.train(set_up, keys.reshape(-1, 1), np.arange(len(keys))[:, None])

    def keep(self, which: np.ndarray) -> None:
        self.state, self.failed = self.state[which], self.failed[which]

    def train(self, work: Work, table: np.ndarray, rows: np.ndarray) -> np.ndarray:
        self.state, totals = self.programs.run(work, self.state, table, rows)
        self.failed |= ~(np.isfinite(totals[:, 0, 0]) & np.isfinite(self.state[:, self.programs.weights]).all(axis=1))
        return totals[:, 0, 0]

    def means(self, work: Work, table: np.ndarray) -> list[np.ndarray]:
        totals = self.programs.run(work, self.state, table, None)[1][:, 0]
        self.failed |= ~np.isfinite(totals).all(axis=1)
        return list(totals.T / len(table))
