"""What the three models share: stepping by tick, example or phase, on either engine, and stopping safely."""

import functools
import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import mesa
import numpy as np

from ..core.agents import Link, Node
from ..core.chance import AGENT_STREAM, EXAMPLE_STREAM, stream_keys
from ..core.network import Network
from ..core.parameters import Number, Settings, did_you_mean
from ..core.rule import Phase
from ..engines.agents import AgentEngine, NotCompilable, require_finite
from .configured import ConfiguredModel

log = logging.getLogger("nnagents")

Measures = dict[str, Any]  # floats, with NaN for "none"; in a sweep, arrays of them
_EXAMPLES = Number("examples", None, low=1, whole=True)


@dataclass(frozen=True)
class Progress:
    ticks: int = 0
    shown: int = 0  # examples, in all
    shown_this_tick: int = 0
    error_this_tick: float = 0.0
    phase: int = 0  # the next one of the example under way
    measures: Measures = field(default_factory=dict)


class NetworkModel(ConfiguredModel):
    TICK: ClassVar[str]  # what a step is called
    MEASURES: ClassVar[dict[str, type]]
    MEASURES_EVERY_TICK: ClassVar[bool] = True  # False if no measure depends on an earlier one

    def __init_subclass__(cls, **options: Any) -> None:
        """The tick count and the measures become attributes: `model.epoch`, `model.epoch_error`."""
        super().__init_subclass__(**options)
        if "TICK" in vars(cls):
            setattr(cls, cls.TICK, property(lambda model: model.progress.ticks))
        for name, kind in vars(cls).get("MEASURES", {}).items():
            setattr(cls, name, property(functools.partial(_measured, name, kind)))

    def __init__(self, *, rng: Any = None, **given: Any) -> None:
        super().__init__(rng=rng, **given)
        self.network = self.build()
        self.nodes, self.links = self.network.nodes, self.network.links
        self._named = {agent.name: agent for agent in self.network.agents}
        self.example_keys = stream_keys([self.random_seed], EXAMPLE_STREAM)
        self._agent_engine = AgentEngine(self.network)
        self._compiled_engine: Any = None
        self.why_not_compiled: str | None = None
        self.diverged = False
        self.set_up(stream_keys([self.random_seed], AGENT_STREAM).tolist())
        self.progress = Progress()
        self._measure_afresh()
        columns = (self.TICK, *self.MEASURES, "diverged", "random_seed")
        self.datacollector = mesa.DataCollector({name: name for name in columns})
        self.datacollector.collect(self)

    # What each model defines. Sweeps call these too, with an engine that holds many runs.

    @classmethod
    def extent(cls, settings: Settings) -> tuple[list[int], int, int | None]:
        """The layers' sizes, the examples in a tick and the last tick, without building anything."""
        raise NotImplementedError

    def build(self) -> Network:
        raise NotImplementedError

    @property
    def examples(self) -> np.ndarray:
        """The table that `rows` picks from."""
        raise NotImplementedError

    def rows(self, engine: Any, keys: np.ndarray, start: int, count: int) -> np.ndarray:
        raise NotImplementedError

    def measure(self, engine: Any, ticks: int, error: Any, before: Measures) -> Measures:
        """`error` is the mean over the tick's examples, and `before` the last measures. At the start both are empty."""
        raise NotImplementedError

    @property
    def tick_length(self) -> int:
        return 1

    @property
    def last_tick(self) -> int | None:
        """When the model stops itself, if it ever does."""
        return None

    # The work that an engine does, or records.

    def set_up(self, key: Sequence[float]) -> Sequence[float]:
        self.network.setup(key[0])
        return [0.0]

    def present(self, example: Sequence[float]) -> None:
        self.network.present(example)

    def train_on(self, example: Sequence[float]) -> Sequence[float]:
        self.present(example)
        return [self.network.learn()]

    def respond_to(self, inputs: Sequence[float]) -> Sequence[float]:
        """The activations of the hidden nodes, then the outputs."""
        self.network.present(inputs)
        self.network.respond()
        return [node.activation for node in self.nodes if node.incoming]

    # Stepping.

    def step(self) -> None:
        """One tick, or the rest of the one under way."""
        if self.stopped:
            self.running = False  # a step late, or Mesa 3.3's batch_run would miss the last row
            return
        tick = self.progress.ticks
        while self.progress.ticks == tick and not self.diverged:
            self.step_examples(self.tick_length)

    def step_examples(self, count: int = 1) -> None:
        """Up to `count` examples, but not past the end of the tick. An example under way is finished, and no more."""
        count = _EXAMPLES.check(count)
        if self.progress.phase:
            while self.progress.phase and not self.diverged:
                self.step_phase()
        elif not self.stopped:
            count = max(1, min(count, self.tick_length - self.progress.shown_this_tick))
            self._attempt(lambda engine: self._train(engine, count), fast=True)

    def step_phase(self) -> Phase:
        """The next phase of the next example. Gives that phase."""
        phase = self.network.phases[self.progress.phase]
        if not self.stopped:
            self._attempt(self._run_phase)
        return phase

    @property
    def stopped(self) -> bool:
        return self.diverged or self.progress.ticks == self.last_tick

    @property
    def next_example(self) -> list[float]:
        return self.examples[self.rows(self._agent_engine, self.example_keys, self.progress.shown, 1)[0, 0]].tolist()

    def _train(self, engine: Any, count: int) -> Progress:
        rows = self.rows(engine, self.example_keys, self.progress.shown, count)
        return self._after(
            engine, count, engine.train(self.train_on, self.examples, rows, self.progress.error_this_tick)
        )

    def _run_phase(self, engine: Any) -> Progress:
        now = self.progress
        if now.phase == 0:
            self.present(self.next_example)
        self.network.run_phase(now.phase)
        if now.phase + 1 < len(self.network.phases):
            return replace(now, phase=now.phase + 1)
        require_finite([now.error_this_tick + self.network.error])
        return self._after(engine, 1, now.error_this_tick + self.network.error)

    def _after(self, engine: Any, count: int, error: float) -> Progress:
        now = self.progress
        shown = now.shown_this_tick + count
        if shown < self.tick_length:
            return Progress(now.ticks, now.shown + count, shown, error, measures=now.measures)
        return Progress(
            now.ticks + 1, now.shown + count, measures=self.measure(engine, now.ticks + 1, error / shown, now.measures)
        )

    def _attempt(self, advance: Callable[[Any], Progress], fast: bool = False) -> None:
        tick = self.progress.ticks
        try:
            self.progress = self.on_engine(advance, fast)
        except ArithmeticError as error:
            self.diverged = True
            log.warning(
                f"The run diverged in {self.TICK} {tick + 1}: {error}. It has stopped, and keeps its last finite "
                "weights. Try a lower learning_rate."
            )
        if self.diverged or self.progress.ticks > tick:
            self.datacollector.collect(self)

    def _measure_afresh(self) -> None:
        try:
            measures = self.on_engine(lambda engine: self.measure(engine, self.progress.ticks, None, {}))
        except ArithmeticError as error:
            raise ValueError(f"With these settings the network cannot give an answer: {error}.") from error
        self.progress = replace(self.progress, measures=measures)

    # Engines.

    def on_engine(self, action: Callable[[Any], Any], fast: bool = True) -> Any:
        """Do something with the engine in force, all of it or none."""
        wanted = self._settings["engine"]
        if fast and (wanted == "compiled" or (wanted == "auto" and not self.why_not_compiled)):
            try:
                if self._compiled_engine is None:
                    from ..engines.compiled import CompiledEngine  # loads Numba

                    self.require_own_class()
                    self._compiled_engine = CompiledEngine(self.network)
                with self._compiled_engine.all_or_nothing():
                    return action(self._compiled_engine)
            except NotCompilable as reason:
                if wanted == "compiled":
                    raise
                self.why_not_compiled = str(reason)
                log.warning(f"Running on the agents. {reason}")
        with self._agent_engine.all_or_nothing():
            return action(self._agent_engine)

    @classmethod
    def require_own_class(cls) -> None:
        if cls.__module__.rpartition(".")[0] != __package__:
            raise NotCompilable(
                f"{cls.__name__} is a subclass of a model, and a recording cannot see what it changes. "
                "To compile, put the change in a Rule(..., pure=True)."
            )

    # Looking and editing.

    def _change(self, name: str, value: Any) -> None:
        super()._change(name, value)
        if name in self.network.parameters:
            self.network.set_parameter(name, value)

    def node(self, name: str) -> Node:
        agent = self._named.get(name)
        if not isinstance(agent, Node):
            names = [node.name for node in self.nodes]
            hint = did_you_mean(name, names) or f" The nodes go from {names[0]!r} to {names[-1]!r}."
            raise ValueError(f"There is no node {name!r}.{hint}")
        return agent

    def link(self, source: str, destination: str) -> Link:
        agent = self._named.get(f"{self.node(source).name}->{self.node(destination).name}")
        if not isinstance(agent, Link):
            raise ValueError(f"There is no link from {source} to {destination}: links lead to the next layer only.")
        return agent

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write everything that `load` needs to go on with this run."""
        from .saving import save

        save(self, path)


def _measured(name: str, kind: type, model: NetworkModel) -> Any:
    value = model.progress.measures[name]
    return kind(value) if value == value else None
