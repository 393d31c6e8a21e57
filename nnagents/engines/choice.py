"""Picks the engine for one model, and falls back on the agents where it may."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ..core.network import Network, Snapshot
from .agents import AgentEngine
from .caution import is_debugged
from .interface import Engine, NotCompilable

if TYPE_CHECKING:
    from .compiled import CompiledRun

log = logging.getLogger("nnagents")
Result = TypeVar("Result")

# What compiling costs, as the work that the agents could do meanwhile. A turn is one agent's part in one example.
_EACH_CALL = 2, 60  # examples, and turns besides
_EACH_RECORDING = 100, 3_000
_SURELY_PAID = 8  # times that, since a recording may also need new machine code
_TURNS_TO_LOAD_LLVM = 200_000
_FEW_ROWS = 32  # are answered by the agents sooner than a recording is made


class Engines:
    """Both engines of one network.

    Unless the user `asked_for_speed`, "auto" says nothing, and compiles only once the agents have done as much work as
    that will cost. So a short run does not wait for it, and a long one loses little.
    """

    _turns_in_this_process = 0

    def __init__(self, network: Network, asked_for_speed: bool) -> None:
        self.network, self.asked_for_speed = network, asked_for_speed
        self.agents: Engine = AgentEngine(network)
        self.why_not_compiled: str | None = None
        self.is_busy = False
        self._compiled: CompiledRun | None = None
        self._turns = 0  # since the last recording was made or dropped
        self._patience = 1  # doubles whenever a recording is dropped before it has paid for itself
        self._rows_answered = 0  # a few at a time, while the present recording has held

    def ask_for_speed(self) -> None:
        """What was not tried out of caution is now."""
        if not self.asked_for_speed:
            self.asked_for_speed, self.why_not_compiled = True, None

    def compile_ahead(self, rehearse: Callable[[], object]) -> None:
        """Compile what `rehearse` does, though it would not pay. Like models share most of the cost.

        Unlike asking for speed, this does not have every later edit compiled.
        """
        from .compiled import CompiledRun

        with suppress(NotCompilable):
            self._compiled = CompiledRun(self.network, self.network.snapshot(with_streams=False), is_cautious=True)
            self._compiled.share_recordings()
            rehearse()

    def run(
        self, wanted: str, action: Callable[[Engine], Result], examples: int = 0, now: Snapshot | None = None
    ) -> Result:
        """Do something with about so many examples on "agents", "compiled" or "auto".

        `now` is a snapshot, if the caller has just taken one.
        """
        was_busy = self.is_busy
        try:
            self.is_busy = True
            return self._run("agents" if was_busy else wanted, action, examples, now)
        finally:
            self.is_busy = was_busy

    def answer(self, wanted: str, action: Callable[[Engine], Result], rows: int) -> Result:
        """As `run`. A few rows are compiled only in a compiled run, once they have added up, as a reporter's do."""
        if rows > _FEW_ROWS:
            return self.run(wanted, action, rows)
        if wanted != "agents" and self._compiled and not self.is_busy:
            self._rows_answered += rows
            if self._rows_answered > _EACH_RECORDING[0]:
                now = self.network.snapshot(with_streams=False)
                if self._compiled.take_in(now):
                    return self.run(wanted, action, rows, now)
                self._rows_answered = 0  # it has been edited, and finding that out is slow
        return self.run("agents", action, rows)

    def _ready(self, is_asked: bool, examples: int, now: Snapshot | None) -> "CompiledRun | None":
        """The compiled engine with the agents' present state, if that is wanted or pays."""
        agents = len(self.network.agents)
        turns = examples * agents
        if not is_asked and (turns < _EACH_CALL[0] * agents + _EACH_CALL[1] or is_debugged()):
            return None
        cost = _EACH_RECORDING[0] * agents + _EACH_RECORDING[1]
        if self._compiled:
            if self._compiled.take_in(now or self.network.snapshot(with_streams=False)):
                self._turns += turns
                return self._compiled
            self._patience = 1 if self._turns >= _SURELY_PAID * cost else min(2 * self._patience, 1024)
            self._compiled, self._turns = None, 0
        self._turns += turns
        Engines._turns_in_this_process += turns
        pays = self._turns >= self._patience * cost and Engines._turns_in_this_process >= _TURNS_TO_LOAD_LLVM
        if is_asked or pays:
            from .compiled import CompiledRun

            now = now or self.network.snapshot(with_streams=False)
            self._compiled, self._turns = CompiledRun(self.network, now, is_cautious=not is_asked), turns
            self._rows_answered = 0
        return self._compiled

    def _run(self, wanted: str, action: Callable[[Engine], Result], examples: int, now: Snapshot | None) -> Result:
        if wanted == "compiled" or (wanted == "auto" and not self.why_not_compiled):
            try:
                if compiled := self._ready(wanted == "compiled" or self.asked_for_speed, examples, now):
                    return compiled.run(action)
            except NotCompilable as reason:
                if wanted == "compiled":
                    raise
                self.why_not_compiled, self._compiled = str(reason), None
                if self.asked_for_speed:
                    log.warning(f"Running on the agents. {reason}")
        if now and not now.mesa_streams:  # only the agents themselves can draw from those
            now.mesa_streams = self.network.mesa_streams
        try:
            with np.errstate(all="ignore"):  # a run that overflows says so itself
                return action(self.agents)
        except TypeError as error:
            if "unsupported operand" in str(error) and "NoneType" in str(error):
                error.add_note(f"(Does a method of the rule {self.network.rule.name!r} lack its return?)")
            raise
