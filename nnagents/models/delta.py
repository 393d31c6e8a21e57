"""Wiemeyer's delta network: two inputs and one output under learning, interference and forgetting.

    output = s(w1 in1 + w2 in2), with s(x) = 1 / (1 + exp(-gain x))

    trial       inputs  target  rate
    learning    1, 1    1       learning_rate      (g)
    pause       1, 0    0       interference_rate  (l)
    retention   1, 0    0       forgetting_rate    (f)

Every trial changes a weight by its rate * (target - output) * input. A protocol says which kind comes when,
and is most often written as a schedule.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..core.agents import Link
from ..core.arithmetic import where
from ..core.chance import Position
from ..core.network import Network
from ..core.parameters import Choice, Converted, Number, Settings
from ..core.rule import Rule
from ..core.spelling import option
from ..core.wiring import Group, Wiring, in_layers
from ..engines.interface import Engine
from ..rules.delta import DeltaNode
from ..runs.activities import Activity, Measures
from ..runs.work import Learn, Respond
from ..tasks import Task
from ..tasks.mixing import in_turns
from .base import BaseModel
from .configured import Fixed
from .measures import Measure
from .schedule import (
    DISTRACTOR,
    KINDS,
    LEARNING,
    MAX_TRIALS,
    PAUSE,
    SPELLINGS,
    STIMULUS,
    TASKS,
    as_protocol,
    in_blocks,
    spelling,
    trials,
)

WIRING = in_layers(Group("in", 2, role="input"), Group("out", 1, role="output", bias=False))
READINGS = ("multiplicative", "additive")
BLOCK_SETTINGS = ("learning_trials", "block", "pause", "retention_trials")


class GainNode(DeltaNode):
    """A sigmoid whose steepness is a parameter."""

    gain: float

    def activate(self, net_input: float) -> float:
        """The sigmoid of gain * net input."""
        return self.function(self.gain * net_input)


class PractisingLink(Link):
    """The delta rule, at a rate that depends on the kind of trial."""

    trial_kind = 0.0
    interference_rate: float
    forgetting_rate: float
    random_factor: float
    noise: str

    def weight_change(self) -> float:
        """The delta rule's change, with noise if there is a random factor."""
        unlearning = where(self.trial_kind == PAUSE, self.interference_rate, self.forgetting_rate)
        change = where(self.trial_kind == LEARNING, self.learning_rate, unlearning) * self.gradient * self.signal
        if not self.random_factor:
            return change
        chance = self.random_factor * self.uniform(-1.0, 1.0)
        return change + chance * (self.signal if self.noise == "additive" else change)


def _rate(name: str, default: float, help: str) -> Number:
    return Number(name, default, help, low=0, live=True, slider=(0, 10, 0.1))


def _trials(name: str, default: int | None, help: str, low: int) -> Number:
    return Number(name, default, help, low=low, high=MAX_TRIALS, whole=True, slider=(low, 200, 1))


PRACTICE = Rule(
    "practice",
    node=GainNode,
    link=PractisingLink,
    parameters=[
        _rate("gain", 1.0, "The steepness of the output's sigmoid (the paper's a)."),
        _rate("interference_rate", 6.0, "The rate in a pause (l)."),
        _rate("forgetting_rate", 1.0, "The rate in a retention trial (f)."),
        _rate("random_factor", 0.0, "The size r of the noise on each weight change."),
        Choice(
            "noise",
            READINGS[0],
            "A change is multiplied by 1 + r U(-1, 1), or has r U(-1, 1) added.",
            options=READINGS,
            live=True,
        ),
    ],
    needs=["targets", "no-loops"],
    pure=True,
)


@dataclass(frozen=True, eq=False)
class Practice(Activity):
    """Trials, each followed by a test with the stimulus and the distractor."""

    tasks: tuple[Task, ...]
    order: np.ndarray  # of their rows
    last_step: int | None = None  # left out, the order repeats
    step_length = 1
    numbers = ("correct", "incorrect", "w1", "w2")
    must_be_finite = ("correct", "incorrect")
    can_skip_measures = True

    @cached_property
    def examples(self) -> np.ndarray:
        """Inputs, target and kind. A task of the user's is for learning, unless it has the name of another kind."""
        kinds = [KINDS.index(task.name) if task.name in KINDS else LEARNING for task in self.tasks]
        return np.vstack(
            [np.insert(task.examples, 3, kind, axis=1) for task, kind in zip(self.tasks, kinds, strict=True)]
        )

    @property
    def kinds(self) -> np.ndarray:
        """Of each trial in its `order`."""
        return self.examples[:, -1].astype(int)[self.order]

    @property
    def work(self) -> Learn:
        """The links are told the kind, for their rate."""
        return Learn(_present_trial)

    def rows(self, keys: np.ndarray, start: Position, count: int) -> np.ndarray:
        """The same for every run, since each begins a stage at its first row."""
        return self.order.take((np.ravel(start)[0] + np.arange(count)) % len(self.order))[None]

    def to_skip(self, position: Position, is_stage: bool) -> Position:
        """To the first row."""
        return -position % len(self.order)

    def measure(self, engine: Engine, step: int, error: np.ndarray | None, before: Measures) -> Measures:
        """The test, and whether the schedule is over."""
        return self.measure_now(engine, ()) | {"finished": np.bool_(step == self.last_step)}

    def measure_now(self, engine: Engine, names: Collection[str]) -> Measures:
        """The outputs for the stimulus and the distractor, and the weights."""
        return dict(zip(self.numbers, engine.totals(_test, self.examples[:1]), strict=True))


def _present_trial(network: Network, trial: Sequence[float]) -> None:
    network.present(trial)
    for link in network.links:
        link.trial_kind = trial[-1]


def _test(network: Network, _: Sequence[float]) -> Sequence[float]:
    weights = [node.outgoing[0].weight if node.outgoing else 0.0 for node in network.inputs]
    return [*_RESPOND(network, STIMULUS), *_RESPOND(network, DISTRACTOR), *weights]


_RESPOND = Respond()


class DeltaModel(BaseModel):
    """A step is a trial. The defaults are Schmidt's (1998) parameters."""

    learning_rate = _rate("learning_rate", 2.0, "The rate in a learning trial (g).")
    gain, interference_rate, forgetting_rate, random_factor, noise = PRACTICE.parameters.values()
    learning_trials = _trials("learning_trials", 100, "Learning trials in all.", low=1)
    block = _trials("block", 1, "Learning trials between pauses.", low=1)
    pause = _trials(
        "pause", None, "Interference trials after each block; if left out, as many as the block had.", low=0
    )
    retention_trials = _trials("retention_trials", 100, "Forgetting trials at the end.", low=0)
    schedule = Converted(
        "schedule",
        None,
        "The trials written out, in place of the four settings above.",
        convert=spelling,
        spellings=SPELLINGS,
    )
    rule = Fixed(PRACTICE)

    TICK = "trial"
    correct = Measure("correct", current=True)
    incorrect = Measure("incorrect", current=True)
    w1 = Measure("w1", current=True)
    w2 = Measure("w2", current=True)
    finished = Measure("finished", bool)

    @classmethod
    def wiring_for(cls, settings: Settings) -> Wiring:
        """Two links and no bias. Their weights start at 0."""
        return WIRING

    @classmethod
    def activity_for(cls, settings: Settings, tasks: tuple[Task, ...] = ()) -> Practice:
        """A stage's trials, or else those of the whole schedule, which an engine can then take in one go."""
        if tasks:
            return Practice(tasks, in_turns([len(task.examples) for task in tasks]))
        kinds = trials(as_protocol(settings["schedule"] or in_blocks(*(settings[name] for name in BLOCK_SETTINGS))))
        return Practice(tuple(TASKS.values()), kinds, len(kinds))

    @classmethod
    def resolve(cls, given: Mapping[str, Any]) -> Settings:
        """Check the settings, and that they make one protocol."""
        settings = super().resolve(given)
        for whole in ("protocol", "schedule"):
            for name in cls.replaced_by(whole) if settings[whole] is not None else ():
                if given.get(name) is not None:
                    what = "a written schedule" if whole == "schedule" else "a protocol"
                    raise ValueError(
                        f"{option(whole)} and {option(name)} are both given, but {what} replaces {option(name)}."
                    )
                settings[name] = None
        if not settings["protocol"]:
            cls.activity_for(settings)
        return settings

    @classmethod
    def replaced_by(cls, name: str) -> tuple[str, ...]:
        """The trials come from a protocol, from a written schedule or from blocks."""
        ways = [("protocol",), ("schedule",), BLOCK_SETTINGS]
        return tuple(other for way in ways if name not in way for other in way) if any(name in w for w in ways) else ()

    def _in_own_coding(self, task: Task | str, to_learn: bool) -> Task:
        known = task if isinstance(task, Task) else Choice("A protocol's task", None, options=TASKS).check(task)
        if (known.inputs, known.outputs) != (2, 1) or known.has_gaps or known.sequences is not None:
            raise ValueError(
                f"The task {known.name!r} does not suit the delta network, which needs two inputs and a target in "
                "every row, and no sequences."
            )
        return known

    def _as_seen(self, task: Task) -> Task:
        return task

    @property
    def trial(self) -> int:
        """How many are done."""
        return self.progress.ticks

    @property
    def trial_kinds(self) -> np.ndarray:
        """Of the whole schedule, or of one round of a stage: 0 for learning, 1 for a pause and 2 for retention."""
        practice = self.runner.activity
        assert isinstance(practice, Practice)
        return practice.kinds

    @property
    def trial_kind(self) -> str | None:
        """Of the trial under way, or else of the last one. A rest has none."""
        now, practice = self.progress, self.runner.activity
        if self.runner.rest or not (now.ticks or now.phase):
            return None
        row = practice.rows(self.runner.keys, now.shown + now.skipped - (not now.phase), 1)
        return KINDS[int(practice.examples[np.asarray(row).item(), -1])]
