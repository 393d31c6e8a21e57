import itertools
import math
import random

import numpy as np
import pytest

import nnagents
from nnagents import Activation, DeltaModel, Link, MultilayerModel, PerceptronModel, Rule, sweep
from nnagents.core.state import state_of
from nnagents.rules import BUILT_IN


def bits(model):
    states = [
        {name: float(v).hex() if isinstance(v, float | int) else v for name, v in state_of(a).items()}
        for a in model.network.agents
    ]
    return states, {name: list(values) for name, values in model.datacollector.model_vars.items()}


def random_settings(pick):
    options = {
        "momentum": pick.choice([0, 0.7]),
        "weight_decay": pick.choice([0, 0.01]),
        "batch_size": pick.choice([1, 1, 3]),
        "order": pick.choice(["random", "shuffled", "fixed"]),
        "examples_per_epoch": pick.randint(1, 12),
        "learning_rate": pick.choice([None, None, 0, 30.0]),
    }
    if pick.random() < 0.1:
        return PerceptronModel, options | {"target_function": pick.choice(["xor", "and"])}
    if pick.random() < 0.1:
        return DeltaModel, {
            "schedule": "2L P L R",
            "random_factor": pick.choice([0, 2]),
            "noise": pick.choice(["additive", "multiplicative"]),
        }
    return MultilayerModel, options | {
        "rule": pick.choice(BUILT_IN),
        "hidden": [pick.randint(1, 4) for _ in range(pick.randint(0, 3))],
        "activation": pick.choice(["sigmoid", "tanh", "relu", "linear"]),
        "output_activation": pick.choice(["sigmoid", "tanh", "relu", "linear"]),
        "target_function": pick.choice(["xor", "parity-3", "encoder-3", nnagents.plane("moons", points=10)]),
    }


@pytest.mark.parametrize("seed", range(80))
def test_the_engines_agree_to_the_last_bit(seed):
    model_class, settings = random_settings(random.Random(seed))
    results = []
    for engine in ("agents", "compiled"):
        model, pick = model_class(**settings, random_seed=seed, engine=engine), random.Random(seed)
        for _ in range(5):
            model.step()
            link, node = pick.choice(model.links), pick.choice(model.nodes)
            pick.choice([link.freeze, link.lesion, node.lesion, node.heal, model.step_phase, lambda: None])()
            setattr(
                *pick.choice(
                    [
                        (link, "weight", 0.5),
                        (link, "learning_rate", 0.2),
                        (model, "learning_rate", 0.3),
                        (link, "weight", link.weight),
                    ]
                )
            )
        results.append(bits(model))
    assert results[0] == results[1]


@pytest.mark.parametrize("seed", range(30))
def test_runs_side_by_side_are_the_agents_runs(seed):
    model_class, settings = random_settings(random.Random(seed))
    rows = [settings | {"learning_rate": rate} for rate in (0.05, 0.3, 200.0)]
    agents, compiled = (
        sweep(model_class, rows, seeds=3, max_steps=4, every=2, engine=engine, workers=1)
        for engine in ("agents", "compiled")
    )
    assert compiled.equals(agents)


def pure(change, **members):
    return Rule("mine", link=type("Mine", (Link,), {"weight_change": change, **members}), pure=True)


def every_operation(self):
    x, y, n = self.signal + 0.3, self.weight, nnagents
    self.older, self.old, self.newest = self.old, self.newest, y
    self.left, self.right = self.right, self.left
    total = (
        n.exp(-x) + n.log(x) * n.sqrt(x) - n.tanh(y) / n.cos(y) + n.sin(y) ** 2 + 2**y + x**1.7 + abs(y) + (+y) + 1 / x
    )
    tests = (x < 1) + 2 * (x <= 0.3) + 4 * (x > y) + 8 * (x >= 1.3) + 16 * (x == 0.3) + 32 * (x != 1.3)
    return 1e-3 * (
        total + tests + n.maximum(x, y) - n.minimum(x, y) + self.normal() + self.older * self.left + np.float64(2) * x
    )


def test_a_users_pure_rule_compiles():
    rule = pure(every_operation, newest=0.0, old=0.0, older=0.0, left=1.0, right=2.0)
    softsign = Activation(
        "softsign", lambda z: 0.5 + z / (2 + 2 * abs(z)), lambda z, a: 0.5 / (1 + abs(z)) ** 2, pure=True
    )
    models = [
        MultilayerModel(rule=rule, activation=softsign, examples_per_epoch=7, random_seed=1, engine=e)
        for e in ("agents", "compiled")
    ]
    for model in models * 3:
        model.step()
    assert models[0].epoch == 3 and bits(models[0]) == bits(models[1])


@pytest.mark.parametrize(
    "change",
    [
        lambda self: nnagents.where(1 / self.signal > 0, 0.0, 0.0),
        lambda self: [1 / (self.signal + self.signal), 0.0][1],
        lambda self: 0 * (1 / (10 + self.weight) ** 400),
    ],
)
def test_where_python_raises_both_engines_diverge(change, engine):
    model = MultilayerModel(rule=pure(change), engine=engine)
    model.step()
    assert (model.diverged, model.epoch) == (True, 0)


COUNTER, LOG, TICKET, GENERATOR, SCALE = 0, [], itertools.count(), np.random.default_rng(0), 1.0


def counts(self):
    global COUNTER
    COUNTER += 1
    return 0.0


def swallows(self):
    try:
        return math.tanh(self.signal)
    except Exception:
        return 0.0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda self: 1.0 if self.signal > 0 else 0.0, r"branches on a value.*test_engine.py, line \d+.*where"),
        (lambda self: max(self.signal, 0.1), "branches on a value"),
        (lambda self: math.exp(self.signal), "plain number"),
        (swallows, "plain number"),
        (lambda self: {0.5: 1.0}.get(self.learning_rate, 0.0), "plain number"),
        (lambda self: self.signal * np.float32(0.1), "float32"),
        (lambda self: np.exp(self.signal), "cannot be recorded"),
        (lambda self: self.model.learning_rate, "reads model.learning_rate"),
        (lambda self: self.random.random(), "draws from self.random"),
        (lambda self: self.rng.random(), "draws from self.rng"),
        (lambda self: random.random(), "randomness of its own"),
        (lambda self: float(random.random() > 2), "Python's random generator"),
        (lambda self: GENERATOR.random(), "randomness of its own"),
        (lambda self: next(TICKET) * 1e-9, "a counter"),
        (counts, "changes COUNTER"),
        (lambda self: LOG.append(self.signal) or 0.0, "changes LOG"),
        (lambda self: setattr(self, "trace", 1.0) or 0.0, "new attribute 'trace'"),
        (lambda self: setattr(self, "learning_rate", self.learning_rate * 0.9) or 0.0, "changes 'learning_rate'"),
        (lambda self: self.freeze() or 0.0, "changes 'frozen'"),
    ],
)
def test_a_rule_wrongly_marked_pure_is_caught(change, message, caplog):
    model = MultilayerModel(rule=pure(change), engine="compiled", examples_per_epoch=2)
    before = bits(model)
    with pytest.raises(ValueError, match=message):
        model.step()
    assert bits(model) == before
    model.engine = "auto"
    model.step()
    model.step()
    assert model.epoch == 2 and len(caplog.messages) == 1


def test_an_unmarked_rule_stays_on_the_agents(caplog):
    with pytest.raises(ValueError, match="pure=True"):
        MultilayerModel(rule=Rule("x"), engine="compiled")
    MultilayerModel(rule=Rule("x"), engine="auto").step()
    assert sum("pure=True" in logged for logged in caplog.messages) == 1


def test_a_global_changed_between_steps_takes_effect(engine, monkeypatch):
    model = MultilayerModel(rule=pure(lambda self: SCALE), examples_per_epoch=1, weight_range=0, engine=engine)
    model.step()
    monkeypatch.setitem(globals(), "SCALE", 10.0)
    model.step()
    assert model.links[0].weight == 11
