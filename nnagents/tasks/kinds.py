"""The kinds of target. Each knows what a right answer is, and which outputs suit it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.activations import LINEAR, SIGMOID, TANH, Activation
from ..core.arithmetic import maximum, where


@dataclass(frozen=True, eq=False)
class Kind:
    """Targets that are any numbers, so that an answer is nearer or further but never right."""

    output_activation: Activation = LINEAR
    off: float = 0.0  # of a bit, whose on is 1
    has_accuracy = False
    is_one_of_many = False

    def is_right(self, outputs: Sequence[float], targets: Sequence[float]) -> float:
        """1 or 0. A target of NaN is no reason for either. The compiled engine records this too."""
        return 0.0

    def describe(self, outputs: Sequence[float], names: Sequence[str]) -> str:
        """Outputs, or targets, as a person would read them."""
        return " ".join(f"{output:g}" for output in outputs)


@dataclass(frozen=True, eq=False)
class Bits(Kind):
    """Each target is `off` or 1."""

    output_activation: Activation = SIGMOID
    has_accuracy = True

    @property
    def threshold(self) -> float:
        """An output above this answers 1."""
        return (self.off + 1.0) / 2

    def is_right(self, outputs: Sequence[float], targets: Sequence[float]) -> float:
        """Whether every output is on its target's side of the threshold."""
        right = 1.0
        for output, target in zip(outputs, targets, strict=True):
            right = where(where(output > self.threshold, target < 1.0, target >= 1.0), 0.0, right)
        return right

    def describe(self, outputs: Sequence[float], names: Sequence[str]) -> str:
        """Such as "1 0 1"."""
        bits = [output if math.isnan(output) else 1.0 if output > self.threshold else self.off for output in outputs]
        return super().describe(bits, names)


@dataclass(frozen=True, eq=False)
class Classes(Bits):
    """One target is 1, and the others 0."""

    is_one_of_many = True

    def is_right(self, outputs: Sequence[float], targets: Sequence[float]) -> float:
        """Whether the right class's output is the highest."""
        own = rival = -math.inf
        for output, target in zip(outputs, targets, strict=True):
            own, rival = where(target == 1.0, output, own), where(target == 1.0, rival, maximum(rival, output))
        return where(own > rival, 1.0, 0.0)

    def describe(self, outputs: Sequence[float], names: Sequence[str]) -> str:
        """The name of the highest output."""
        return "nan" if np.isnan(outputs).any() else names[int(np.argmax(outputs))]


KINDS: dict[str, Kind] = {
    "bits": Bits(),
    "signs": Bits(TANH, off=-1.0),
    "classes": Classes(),
    "numbers": Kind(),
    "unsupervised": Kind(),
}
