"""Wiemeyer's delta network: two inputs and one output under learning, interference and forgetting."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from ..core.activations import SIGMOID
from ..core.agents import Link
from ..core.arithmetic import where
from ..core.network import Network
from ..core.parameters import ENGINE, SEED, Choice, Converted, Number, Settings
from ..core.rule import Rule
from ..rules.delta import DeltaNode
from .base import Measures, NetworkModel
from .schedule import KINDS, LEARNING, MAX_TRIALS, PAUSE, RETENTION, in_blocks, spelling, trials

# Inputs, target and kind: the stimulus is (1, 1) and the distractor (1, 0).
TRIALS = np.array([[1, 1, 1, LEARNING], [1, 0, 0, PAUSE], [1, 0, 0, RETENTION]], dtype=float)
READINGS = ("multiplicative", "additive")
BLOCK_SETTINGS = ("learning_trials", "block", "pause", "retention_trials")


class GainNode(DeltaNode):
    gain: float

    def activate(self, net_input: float) -> float:
        return self.function(self.gain * net_input)


class PractisingLink(Link):
    """The delta rule, at a rate that depends on the kind of trial."""

    trial_kind = 0.0
    interference_rate: float
    forgetting_rate: float
    random_factor: float
    noise: str

    def weight_change(self) -> float:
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
    pure=True,
)


class DeltaModel(NetworkModel):
    """A step is a trial. The defaults are Schmidt's (1998) parameters; docs/reference.md lists them."""

    PARAMETERS = (
        _rate("learning_rate", 2.0, "The rate in a learning trial (g)."),
        *PRACTICE.parameters.values(),
        _trials("learning_trials", 100, "Learning trials in all.", low=1),
        _trials("block", 1, "Learning trials between pauses.", low=1),
        _trials("pause", None, "Interference trials after each block; if left out, as many as the block had.", low=0),
        _trials("retention_trials", 100, "Forgetting trials at the end.", low=0),
        Converted(
            "schedule",
            None,
            "The trials written out, in place of the four settings above.",
            convert=spelling,
            spellings='counts of learning, pause and retention trials, as in "50L 20P 10x(5L 1P) 100R"',
        ),
        SEED,
        ENGINE,
    )
    TICK = "trial"
    MEASURES: ClassVar = {"correct": float, "incorrect": float, "w1": float, "w2": float, "finished": bool}
    MEASURES_EVERY_TICK = False

    @classmethod
    def resolve(cls, given: Mapping[str, Any]) -> Settings:
        settings = super().resolve(given)
        if settings["schedule"] is not None:
            for name in BLOCK_SETTINGS:
                if given.get(name) is not None:
                    raise ValueError(f"schedule and {name} are both given, but a written schedule replaces {name}.")
                settings[name] = None
        _trial_kinds(settings)
        return settings

    @classmethod
    def without_rivals(cls, name: str, given: Settings) -> Settings:
        rivals = BLOCK_SETTINGS if name == "schedule" else ("schedule",) if name in BLOCK_SETTINGS else ()
        return {key: value for key, value in given.items() if key not in rivals}

    @classmethod
    def extent(cls, settings: Settings) -> tuple[list[int], int, int | None]:
        return [2, 1], 1, len(_trial_kinds(settings))

    def build(self) -> Network:
        self.trial_kinds = _trial_kinds(self._settings)
        parameters = {name: self._settings[name] for name in ("learning_rate", *PRACTICE.parameters)}
        return Network(self, [2, 1], PRACTICE, parameters, SIGMOID, SIGMOID, bias=False)

    @property
    def examples(self) -> np.ndarray:
        return TRIALS

    def rows(self, engine: Any, keys: np.ndarray, start: int, count: int) -> np.ndarray:
        return self.trial_kinds[None, start : start + count].astype(np.int32)

    @property
    def last_tick(self) -> int:
        return len(self.trial_kinds)

    @property
    def trial_kind(self) -> str | None:
        """Of the trial under way, or else of the last one."""
        begun = self.progress.ticks + bool(self.progress.phase)
        return KINDS[self.trial_kinds[begun - 1]] if begun else None

    def present(self, example: Sequence[float]) -> None:
        super().present(example)
        for link in self.links:
            link.trial_kind = example[-1]

    def probe(self, _: Sequence[float]) -> Sequence[float]:
        return [*self.respond_to([1.0, 1.0]), *self.respond_to([1.0, 0.0]), *(link.weight for link in self.links)]

    def measure(self, engine: Any, ticks: int, error: Any, before: Measures) -> Measures:
        values = [*engine.means(self.probe, TRIALS[:1]), float(ticks == self.last_tick)]
        return dict(zip(self.MEASURES, values, strict=True))


def _trial_kinds(settings: Settings) -> np.ndarray:
    return trials(settings["schedule"] or in_blocks(*(settings[name] for name in BLOCK_SETTINGS)))
