"""The models. Each is a wiring, a rule and a protocol, on the Mesa model in base.py."""

from .base import BaseModel
from .delta import DeltaModel
from .multilayer import MultilayerModel
from .network import NetworkModel
from .perceptron import PerceptronModel

MODELS: dict[str, type[BaseModel]] = {
    "multilayer": MultilayerModel,
    "perceptron": PerceptronModel,
    "delta": DeltaModel,
    "network": NetworkModel,
}

__all__ = ["MODELS", "BaseModel", "DeltaModel", "MultilayerModel", "NetworkModel", "PerceptronModel"]
