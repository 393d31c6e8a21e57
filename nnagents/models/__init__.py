from .base import NetworkModel
from .delta import DeltaModel
from .multilayer import MultilayerModel
from .perceptron import PerceptronModel

MODELS: dict[str, type[NetworkModel]] = {
    "multilayer": MultilayerModel,
    "perceptron": PerceptronModel,
    "delta": DeltaModel,
}

__all__ = ["MODELS", "DeltaModel", "MultilayerModel", "NetworkModel", "PerceptronModel"]
