"""Many runs on the compiled engine, without agents of their own."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from ...core.network import Network
from ...core.switches import switches_of
from ..interface import NotCompilable, is_data
from .engine import CompiledEngine
from .layout import Layout
from .programs import Programs
from .purity import before_setup, require_marked_pure

_RECENT_LAYOUTS = 8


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
