"""A seed gives the same bits on every machine. If these fail on yours, please report its processor and system."""

import hashlib
import math

import numpy as np
import pytest

from nnagents import DeltaModel, Lesion, MultilayerModel, Protocol, Rest, Train
from nnagents.tasks import built_in_task

DAMAGE = Protocol([Train("xor", 3), Lesion("h", 0.3), Rest(1, 0.1), Train(["or", "and"], 2)])
# At high rates a last bit soon grows into another run, so these would show any difference.
RUNS = {
    "xor": (MultilayerModel, {"learning_rate": 8}),
    "spiral": (MultilayerModel, {"target_function": "spiral-0.05", "hidden": "4-4", "learning_rate": 1}),
    "softmax": (
        MultilayerModel,
        {"target_function": "encoder-4", "loss": "cross-entropy", "rule": "node-perturbation"},
    ),
    "protocol": (MultilayerModel, {"protocol": DAMAGE, "hidden": 5, "order": "shuffled"}),
    "delta": (DeltaModel, {"schedule": "2L 2P 2R", "random_factor": 1}),
}
CHECKSUMS = {
    "xor": "44f285a855463208",
    "spiral": "dd317a46704a8924",
    "softmax": "7c5206c6a628c3b3",
    "protocol": "3ed628cbd9c7c3c6",
    "delta": "ef7006cd349afcb7",
}


def checksum(name, engine):
    model_class, settings = RUNS[name]
    model = model_class(**settings, random_seed=1, engine=engine)
    for _ in range(6):
        model.step()
    numbers = [link.weight for link in model.links] + model.datacollector.model_vars[next(iter(model.MEASURES))][-1:]
    return hashlib.sha256(" ".join(number.hex() for number in numbers).encode()).hexdigest()[:16]


@pytest.mark.parametrize("name", RUNS)
def test_a_run_has_its_checksum_and_calls_no_function_that_may_round_differently(name, engine, monkeypatch):
    built_in_task.cache_clear()
    for module, power in ((math, "pow"), (np, "power")):
        for function in ("exp", "expm1", "log", "log1p", "log2", "tanh", "sin", "cos", power):
            monkeypatch.setattr(module, function, None)
    assert checksum(name, engine) == CHECKSUMS[name]
