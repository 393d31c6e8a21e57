"""One model on the compiled engine, with its agents up to date after each step."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from ...core.network import Network, Snapshot
from ...core.state import Copy, are_equal
from ...core.surroundings import agent_classes, own_code, surroundings
from ..agents import AgentEngine
from ..caution import NETWORK_METHODS, require_unnoticeable
from ..interface import Engine, NotCompilable
from .engine import CompiledEngine
from .layout import Layout
from .programs import CATCHES_AN_ERROR, Programs
from .purity import not_compilable, require_marked_pure
from .writer import Stepped, Writer

Result = TypeVar("Result")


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
        self._writer, self._written_count = Writer(self.layout, self.programs.written), 0
        if not self._read(now):
            raise NotCompilable("An agent holds a whole number that is too large for a float.")

    def share_recordings(self) -> None:
        """With the next network that is built alike, or the last."""
        self.programs.share(self._code)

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
        is_unpatched = NETWORK_METHODS.isdisjoint(vars(self.network))
        return list(map(tuple, self._members)), is_unpatched, self._own_code and surroundings(self._own_code)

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
        if len(written) != self._written_count:
            self._writer, self._written_count = Writer(self.programs.layout, written), len(written)
        stepped = Stepped(self._before.roll, self._before, self._writer, row, self._writer.write(row))
        stepped.roll.known(stepped)
        self._row, self._now = row, (stepped, parameters)
