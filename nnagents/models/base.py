"""What all models share: stepping by tick, example or phase, each wholly or not at all."""

import logging
import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, TypeVar

import mesa
import numpy as np

from ..core.blueprint import Blueprint
from ..core.chance import AGENT_STREAM, stream_keys
from ..core.graph import LINK_PARAMETERS
from ..core.network import Network, Snapshot, despite_interrupts
from ..core.parameters import Number, Settings
from ..core.rule import Phase
from ..core.spelling import option
from ..core.usercode import place_of
from ..core.wiring import Wiring
from ..engines.choice import Engines
from ..engines.interface import Engine
from ..runs.activities import Activity
from ..runs.runner import Progress, Runner
from .configured import ConfiguredModel
from .measures import Measure
from .mesa_model import history_mark
from .structure import StructureMixin

log = logging.getLogger("nnagents")
Result = TypeVar("Result")
_EXAMPLES = Number("examples", None, low=1, whole=True)


class BaseModel(StructureMixin, ConfiguredModel):
    """A subclass gives the wiring, the `rule` and the activity. The `runner` takes the `network` through it."""

    TICK: ClassVar[str]  # what a step is called
    MEASURES: ClassVar[dict[str, Measure]]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        members = (member for base in reversed(cls.__mro__) for member in vars(base).values())
        cls.MEASURES = {member.name: member for member in members if isinstance(member, Measure)}

    @classmethod
    def wiring_for(cls, settings: Settings) -> Wiring:
        """What there is."""
        raise NotImplementedError

    @classmethod
    def activity_for(cls, settings: Settings) -> Activity:
        """What happens to it."""
        raise NotImplementedError

    @classmethod
    def blueprint_for(cls, settings: Settings) -> Blueprint:
        """The wiring with its rule, activations and loss."""
        parts = cls.FIXED | settings
        names = (parts.keys() & {"rule", "activation", "output_activation", "loss"}) - parts["rule"].parameters.keys()
        return Blueprint(cls.wiring_for(settings), **{name: parts[name] for name in names})

    def __init__(self, *, rng: Any = None, **kwargs: Any) -> None:
        """Make the agents, draw their weights, and take the first measures."""
        own_attributes = vars(self).keys() - {"_given", "_saved_settings"}
        super().__init__(rng=rng, **kwargs)
        settings, blueprint = self._settings, self.blueprint_for(self._settings)
        parameters = {
            name: settings[name] for name in (*LINK_PARAMETERS, *blueprint.rule.parameters) if name in settings
        }
        key = stream_keys([self.random_seed], AGENT_STREAM).item()
        self.diverged = False
        self.why_diverged: str | None = None
        self.network = Network(self, blueprint, parameters, key)
        self.engines = Engines(self.network)
        self.network.set_up(key)
        self.network.require_delivery()
        self._begin(Runner.for_seeds(self.activity_for(settings), [self.random_seed]))
        recorded = {name: partial(measure.recorded) for name, measure in self.MEASURES.items()}
        others = {name: name for name in ("diverged", "random_seed")}
        self.datacollector = mesa.DataCollector({self.TICK: self.TICK} | recorded | others)
        self.datacollector.collect(self)
        self._our_attributes = vars(self).keys() - own_attributes | {"_our_attributes"}

    def step(self) -> None:
        """One tick, which is an epoch or the delta network's trial, or the rest of the one under way."""
        if self.stopped:
            self.running = False  # a step late, or Mesa 3.3's batch_run would miss the last row
            return
        tick = self.progress.ticks
        self._finish_example()
        if self.progress.ticks == tick and not self.diverged:
            self._train(self.runner.activity.step_length)

    def step_examples(self, count: int = 1) -> None:
        """Up to `count` examples, but not past the end of the tick. An example under way is finished, and no more."""
        count = _EXAMPLES.check(count)
        if self.progress.phase:
            self._finish_example()
        elif not self.stopped:
            self._train(count)

    def step_phase(self) -> Phase:
        """The next phase of the next example. Gives that phase."""
        phase = self.network.phases[self.progress.phase]
        if not self.stopped:
            self._advance(lambda _: self.runner.run_phase(self.network, self.progress), "agents")
        return phase

    @property
    def stopped(self) -> bool:
        """Whether the run has diverged or reached its end."""
        return self.diverged or self.progress.ticks == self.runner.activity.last_step

    @property
    def why_not_compiled(self) -> str | None:
        """The reason, if `engine="auto"` has fallen back on the agents."""
        return self.engines.why_not_compiled

    def on_engine(self, action: Callable[[Engine], Result]) -> Result:
        """Look at the network through the engine in force."""
        return self.engines.run(self.engine, action)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write everything that `load` needs to go on with this run. It may replace a saved run, but no other file."""
        from .saving import save

        save(self, path)

    def __reduce__(self) -> tuple[Any, ...]:
        from .copying import reduced

        return reduced(self)

    def __setstate__(self, objects: dict[str, Any]) -> None:
        from .copying import take_objects

        take_objects(self, objects)

    def _finish_example(self) -> None:
        """If one is under way."""
        while self.progress.phase and not self.diverged:
            self.step_phase()

    def _train(self, most: int) -> None:
        runner, now = self.runner, self.progress
        count = max(1, min(most, runner.activity.step_length - now.shown_this_tick))
        self._advance(lambda engine: runner.train(engine, now, count), self._settings["engine"])

    def _begin(self, runner: Runner, earlier: Progress | None = None) -> None:
        """Take up an activity, and measure the network on it."""
        try:
            progress = _unless_diverged(self.on_engine(lambda engine: runner.begin(engine, earlier)))
        except ArithmeticError as error:
            raise ValueError(f"With these settings the network cannot give an answer: {_cause(error)}.") from error
        self.runner, self.progress = runner, progress

    def _advance(self, action: Callable[[Engine], Progress], engine_name: str) -> None:
        """Have the named engine make some progress, and record it. A run that diverges is put back, and stops."""

        def attempt(before: Snapshot) -> None:
            tick = self.progress.ticks
            try:
                with np.errstate(all="ignore"):
                    self.progress = _unless_diverged(self.engines.run(engine_name, action, before))
            except ArithmeticError as error:
                self.network.restore(before)
                self._diverge(error)
            if self.diverged or self.progress.ticks > tick:
                self._collect()

        self._wholly(attempt, with_streams=False)  # the engines add them if need be

    def _diverge(self, error: ArithmeticError) -> None:
        advice = "" if isinstance(error, ZeroDivisionError) else f" Try a lower {option('learning_rate')}."
        self.diverged = True
        self.why_diverged = (
            f"The run diverged in {self.TICK} {self.progress.ticks + 1}: {_cause(error)}. It has stopped, and keeps "
            f"the weights from before.{advice}"
        )
        log.warning(self.why_diverged)

    def _wholly(self, action: Callable[[Snapshot], None], with_streams: bool = True) -> None:
        """If anything goes wrong inside, Ctrl-C included, the model is put back as it was."""
        attributes, history = self.__dict__.copy(), history_mark(self.datacollector)
        before = self.network.snapshot(with_streams)

        def go_back() -> None:
            self.network.restore(before)
            history()
            self.__dict__.update(attributes)
            for name in vars(self).keys() - attributes.keys():
                del self.__dict__[name]
            if not self._in_mesa_step:
                self._set_clock(self.steps)

        try:
            action(before)
        except BaseException:
            despite_interrupts(go_back)
            raise

    def _take_step(self, step: Callable[[], None]) -> None:
        take = partial(super()._take_step, step)
        if self.progress.phase or type(self).step is not BaseModel.step:  # then it is more than one `_advance`
            self._wholly(lambda _: take())
        else:
            take()

    def _change(self, name: str, value: Any) -> None:
        record = partial(super()._change, name, value)

        def change(_: Snapshot) -> None:
            record()
            if name in self.network.parameters:
                self.network.set_parameter(name, value)
            else:
                self.runner = replace(self.runner, activity=self.activity_for(self._settings))

        if name == "engine":
            record()
        else:
            self._wholly(change, with_streams=False)


def _unless_diverged(progress: Progress) -> Progress:
    if not progress.is_finite or progress.has_run_away:
        cause = "its error grew a millionfold" if progress.is_finite else "its numbers stopped being finite"
        raise FloatingPointError(cause)
    return progress


def _cause(error: ArithmeticError) -> str:
    if isinstance(error, ZeroDivisionError):
        return f"it divided by zero{place_of(error)}"
    return f"a number overflowed{place_of(error)}" if isinstance(error, OverflowError) else str(error)
