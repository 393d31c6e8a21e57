"""Activation functions, each beside its derivative."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .arithmetic import maximum, where
from .elementary import exp, sigmoid, tanh


@dataclass(frozen=True)
class Activation:
    """`function(z)` gives the activation a; `slope(z, a)` gives its derivative from whichever is handier.

    Mark it `pure` if both are only arithmetic, and it will compile.
    """

    name: str
    function: Callable[[float], float]
    slope: Callable[[float, float], float]
    pure: bool = False

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Ours are pickled by name. A copy in a worker would not be known as ours, and would get other defaults."""
        return self.name.upper() if globals().get(self.name.upper()) is self else super().__reduce_ex__(protocol)


# sigmoid(z) = 1 / (1 + exp(-z))
SIGMOID = Activation("sigmoid", sigmoid, lambda z, a: a * (1.0 - a), pure=True)
TANH = Activation("tanh", tanh, lambda z, a: 1.0 - a * a, pure=True)
RELU = Activation("relu", lambda z: maximum(z, 0.0), lambda z, a: where(z > 0.0, 1.0, 0.0), pure=True)
LINEAR = Activation("linear", lambda z: z, lambda z, a: 1.0, pure=True)
SOFTMAX = Activation("softmax", exp, lambda z, a: a, pure=True)  # the rest is the whole group's work: see softmax.py

ACTIVATIONS = {activation.name: activation for activation in (SIGMOID, TANH, RELU, LINEAR, SOFTMAX)}
