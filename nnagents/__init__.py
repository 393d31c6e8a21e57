"""Neural networks as agent-based models. Names load when first used, so that --help need not wait for Mesa."""

import importlib
from typing import Any

_EXPORTS = {
    "core.activations": ["Activation", "sigmoid"],
    "core.agents": ["Link", "Node"],
    "core.arithmetic": ["cos", "exp", "log", "maximum", "minimum", "sin", "sqrt", "tanh", "where"],
    "core.parameters": ["Choice", "Number"],
    "core.rule": ["BACKPROPAGATE", "PROPAGATE", "UPDATE", "Phase", "Repeat", "Rule"],
    "tasks": ["Task", "plane", "target_function"],
    "tasks.dataset": ["Dataset"],
    "tasks.table": ["read_table"],
    "models": ["DeltaModel", "MultilayerModel", "PerceptronModel"],
    "models.saving": ["load"],
    "models.checking": ["check_rule"],
    "models.extensions": ["register"],
    "sweeps": ["plot_sweep", "read_results", "summarise", "sweep"],
    "replication": ["census", "fit", "replicate"],
}
_HOME = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'nnagents' has no attribute {name!r}")
    return getattr(importlib.import_module(f".{_HOME[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
