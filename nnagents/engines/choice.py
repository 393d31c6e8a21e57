"""Picks the engine for one model, and falls back on the agents where it may."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from ..core.network import Network, Snapshot
from .agents import AgentEngine
from .interface import Engine, NotCompilable

if TYPE_CHECKING:
    from .compiled import CompiledRun

log = logging.getLogger("nnagents")
Result = TypeVar("Result")


class Engines:
    """Both engines of one network."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.agents: Engine = AgentEngine(network)
        self.why_not_compiled: str | None = None
        self.is_busy = False
        self._compiled: CompiledRun | None = None

    def run(self, wanted: str, action: Callable[[Engine], Result], now: Snapshot | None = None) -> Result:
        """Do something on "agents", "compiled" or "auto". `now` is a snapshot, if the caller has just taken one."""
        was_busy = self.is_busy
        try:
            self.is_busy = True
            return self._run("agents" if was_busy else wanted, action, now)
        finally:
            self.is_busy = was_busy

    def _run(self, wanted: str, action: Callable[[Engine], Result], now: Snapshot | None) -> Result:
        if wanted == "compiled" or (wanted == "auto" and not self.why_not_compiled):
            try:
                if self._compiled is None:
                    from .compiled import CompiledRun  # loads Numba

                    self._compiled = CompiledRun(self.network)
                return self._compiled.run(action, now or self.network.snapshot(with_streams=False))
            except NotCompilable as reason:
                if wanted == "compiled":
                    raise
                self.why_not_compiled = str(reason)
                log.warning(f"Running on the agents. {reason}")
        if now and not now.mesa_streams:  # only the agents themselves can draw from those
            now.mesa_streams = self.network.mesa_streams
        try:
            return action(self.agents)
        except TypeError as error:
            if "unsupported operand" in str(error) and "NoneType" in str(error):
                error.add_note(f"(Does a method of the rule {self.network.rule.name!r} lack its return?)")
            raise
