"""What all models share: stepping by tick, example or phase, each wholly or not at all."""

import logging
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, TypeVar

from ..core.blueprint import Blueprint
from ..core.chance import AGENT_STREAM, stream_keys
from ..core.graph import LINK_PARAMETERS
from ..core.network import Network, Snapshot
from ..core.parameters import Number, Settings
from ..core.readable import counted
from ..core.rule import Phase
from ..core.spelling import option
from ..core.usercode import is_ours, place_of
from ..core.wiring import Wiring
from ..engines.choice import Engines
from ..engines.interface import Engine
from ..runs.runner import Progress, Runner
from .courses import course_for, measures_of
from .measures import Measure, plain_values
from .mesa_model import Collector, clear_history
from .plotted import Plotted
from .reporters import checked_reporters, for_collector
from .staged import StagedModel
from .structure import StructureMixin
from .undoing import UndoableModel

log = logging.getLogger("nnagents")
Result = TypeVar("Result")
_REST = Phase("rest", "links")
_EXAMPLES = Number("examples", None, low=1, whole=True)


class BaseModel(StructureMixin, Plotted, StagedModel, UndoableModel):
    """A subclass gives the wiring, the `rule` and what a step is. The `runner` takes the `network` through."""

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
    def blueprint_for(cls, settings: Settings) -> Blueprint:
        """The wiring with its rule, activations and loss."""
        parts = cls.FIXED | settings
        names = (parts.keys() & {"rule", "activation", "output_activation", "loss"}) - parts["rule"].parameters.keys()
        return Blueprint(cls.wiring_for(settings), **{name: parts[name] for name in names})

    def __init__(self, *, rng: Any = None, reporters: Mapping[str, Any] | None = None, **kwargs: Any) -> None:
        """Make the agents, draw their weights, and take the first measures. `reporters` add columns to the history."""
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
        self.engines = Engines(self.network, asked_for_speed=kwargs.get("engine") is not None)
        self.network.set_up(key)
        self.network.require_delivery()
        self._outside_stage = {}
        course = settings["protocol"] and course_for(self, settings["protocol"])
        self._measures = self.MEASURES | (measures_of(course) if course else {})
        activity = self.activity_for(settings, course.present_tasks if course else ())
        self._begin(Runner.for_seeds(activity, [self.random_seed], course))
        recorded = {name: partial(measure.recorded) for name, measure in self._measures.items()}
        ours = {self.TICK: self.TICK} | recorded | {name: name for name in ("diverged", "random_seed")}
        own = for_collector(checked_reporters(reporters, ours), self)
        self.datacollector = Collector(ours | own)
        if not own and is_ours(type(self)):
            self.datacollector.take_rows_from(BaseModel._row)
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
            self._train(math.inf)

    def step_examples(self, count: int = 1) -> None:
        """Up to `count` examples, but not past the end of the tick. An example under way is finished, and no more.

        A run that diverges keeps the examples before the one that went wrong, whatever the `count`.
        """
        count = _EXAMPLES.check(count)
        if self.progress.phase:
            self._finish_example()
        elif not self.stopped:
            self._train(count)

    def step_phase(self) -> Phase:
        """The next phase of the next example, or a whole step of rest. Gives that phase."""
        phase = self.network.phases[self.progress.phase]
        if not self.stopped:
            self._advance(lambda _: self.runner.run_phase(self.network, self.progress), "agents")
        return _REST if self.runner.rest else phase

    @property
    def stopped(self) -> bool:
        """Whether the run has diverged or reached its end."""
        return self.diverged or bool(self.progress.measures.get("finished"))

    @property
    def why_not_compiled(self) -> str | None:
        """The reason, if `engine="auto"` has come to compile and could not."""
        return self.engines.why_not_compiled

    def on_engine(self, action: Callable[[Engine], Result], examples: int | None = None) -> Result:
        """Look at about so many examples through the engine in force: by default, as many as a step measures."""
        return self.engines.run(self.engine, action, self.runner.measured_rows if examples is None else examples)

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

    def _row(self) -> list[Any]:
        """Of the history: what our own reporters give."""
        now = self.progress
        return [
            now.ticks,
            *plain_values(self._measures.values(), now.measures),
            self.diverged,
            self._settings["random_seed"],
        ]

    def _measure_start_again(self) -> None:
        """Before the first example, have the history start from the network and the task as they have been changed."""
        self._begin(self.runner)
        clear_history(self.datacollector)
        self.datacollector.collect(self)

    def _finish_example(self) -> None:
        """If one is under way."""
        while self.progress.phase and not self.diverged:
            self.step_phase()

    def _train(self, most: float) -> None:
        def train(engine: Engine) -> Progress:
            runner, now = self.runner, self.progress
            return runner.train(engine, now, int(max(1, min(most, runner.activity.step_length - now.shown_this_tick))))

        in_halves = partial(self._train_in_halves, int(most)) if 1 < most < math.inf else None
        self._advance(train, self._settings["engine"], most, if_diverging=in_halves)

    def _train_in_halves(self, count: int) -> None:
        """To find the example at which it diverges."""
        tick = self.progress.ticks
        self._train(count // 2)
        if self.progress.ticks == tick and not self.diverged:
            self._train(count - count // 2)

    def _begin(self, runner: Runner, earlier: Progress | None = None) -> None:
        """Take up an activity, and measure the network on it."""
        try:
            progress = _unless_diverged(self.on_engine(partial(runner.begin, earlier=earlier), runner.measured_rows))
        except ArithmeticError as error:
            raise ValueError(f"With these settings the network cannot give an answer: {_cause(error)}.") from error
        self.runner, self.progress = runner, progress

    def _advance(
        self,
        action: Callable[[Engine], Progress],
        engine_name: str,
        most: float = 1,
        *,
        in_protocol: bool = True,
        if_diverging: Callable[[], None] | None = None,
    ) -> None:
        """Have the named engine make progress of at `most` so many examples, and record it.

        A run that diverges is put back, and stops, unless there is something else to try `if_diverging`.
        """

        def attempt(before: Snapshot) -> None:
            place = self.runner, self.progress, self._settings, self._outside_stage
            tick, now = self.progress.ticks, before
            try:
                if in_protocol and self.progress.measures.get("stage_over"):
                    now = self._begin_stage(before, engine_name)
                examples = self.runner.examples_in(most)
                self.__dict__["progress"] = _unless_diverged(self.engines.run(engine_name, action, examples, now))
            except ArithmeticError as error:
                self.network.restore(before)
                self.runner, self.progress, self._settings, self._outside_stage = place
                if if_diverging:
                    if_diverging()
                    return
                self._diverge(error)
            if self.diverged or self.progress.ticks > tick:
                self._collect()
                if self.runner.course and self.progress.measures["finished"] and not self.diverged:
                    self._end_protocol(self.runner.course)

        self._wholly(attempt, with_streams=False)  # the engines add them if need be

    def _begin_stage(self, before: Snapshot, engine_name: str) -> Snapshot:
        """A stage begins with its first step, so that until then the model is as the last step left it."""
        course, progress = self.runner.course, self.progress
        assert course and course.following
        before.mesa_streams = self.network.mesa_streams
        course.make_edits(self.network, self.random_seed)
        self._take_up(replace(course, number=course.following))
        begin = partial(self.runner.begin, earlier=progress)
        self.progress = _unless_diverged(self.engines.run(engine_name, begin, self.runner.measured_rows))
        return self.network.snapshot()

    def _diverge(self, error: ArithmeticError) -> None:
        advice = "" if isinstance(error, ZeroDivisionError) else f" Try a lower {option('learning_rate')}."
        part = self.progress.shown_this_tick
        when = f"{counted(part, 'example')} into that {self.TICK}" if part else "before"
        self.diverged = True
        self.why_diverged = (
            f"The run diverged in {self.TICK} {self.progress.ticks + 1}: {_cause(error)}. It has stopped, and keeps "
            f"the weights from {when}.{advice}"
        )
        log.warning(self.why_diverged)

    def _take_step(self, step: Callable[[], None]) -> None:
        if self.progress.phase or type(self).step is not BaseModel.step:  # then it is more than one `_advance`
            take = super()._take_step
            self._wholly(lambda _: take(step))
        else:
            super()._take_step(step)

    def _change(self, name: str, value: Any) -> None:
        record = partial(super()._change, name, value)

        def change(_: Snapshot) -> None:
            record()
            self._outside_stage = {other: own for other, own in self._outside_stage.items() if other != name}
            if name in self.network.parameters:
                self.network.set_parameter(name, value)
            else:
                self._renew_activity()

        if name == "engine":
            record()
            self.engines.ask_for_speed()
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
