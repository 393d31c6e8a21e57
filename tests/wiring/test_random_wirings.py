"""Seeded random wirings, with skips, sparse links, delays, missing targets and edits."""

import contextlib
import itertools
import pickle
import random

import numpy as np
import pytest

from nnagents import Connect, Group, NetworkModel, Patterns, Wiring, load, sweep
from nnagents.core.state import state_of
from nnagents.rules import BUILT_IN

pytestmark = pytest.mark.slow


def random_pattern(pick, source, destination):
    places = list(itertools.product(range(source.count), range(destination.count)))
    patterns = ["all", 0.5, pick.sample(places, pick.randint(1, len(places)))]
    return pick.choice(patterns + ["one-to-one"] * (source.count == destination.count))


def random_wiring(pick, needs, cross_entropy):
    def group(name, role, activations):
        size = pick.choice([1, 2, 3, (2, 2)])
        softmax = ["softmax"] * (size != 1 and "no-softmax" not in needs)
        return Group(name, size, role, pick.choice(activations + softmax), bias=pick.random() < 0.8)

    inputs = [Group(name, pick.randint(1, 2), "input") for name in ["a", "b"][: pick.randint(1, 2)]]
    hidden = [group(name, "hidden", ["sigmoid", "tanh", "linear"]) for name in ["h", "g"][: pick.randint(0, 2)]]
    output_activations = ["sigmoid"] if cross_entropy else ["sigmoid", "tanh", "linear"]
    outputs = [group(name, "output", output_activations) for name in ["y", "z"][: pick.randint(1, 2)]]
    groups, connections = [*inputs, *hidden, *outputs], []
    for turn, destination in list(enumerate(groups))[len(inputs) :]:
        earlier = [source for source in groups[:turn] if not (cross_entropy and source.role == "output")]
        main = pick.choice(earlier)
        connections.append(Connect(main.name, destination.name, pick.choice(["all", 0.6])))
        for source, delay in itertools.product(groups, (0, 1, 3)):
            allowed = delay or (source is not main and (source in earlier or "no-loops" not in needs))
            if allowed and pick.random() < (0.12 if delay else 0.4):
                pattern = random_pattern(pick, source, destination)
                connections.append(Connect(source.name, destination.name, pattern, delay, pick.random() < 0.1))
    return Wiring(groups, connections, seed=pick.randrange(100))


def random_settings(seed, rule):
    pick, numbers = random.Random(seed), np.random.default_rng(seed)
    cross_entropy = "squared-error" not in rule.needs and pick.random() < 0.3
    wiring = random_wiring(pick, rule.needs, cross_entropy)
    targets = numbers.random((7, wiring.count("output"))).round(pick.choice([0, 2]))
    targets[1:][numbers.random(targets[1:].shape) < pick.choice([0, 0.4])] = np.nan
    sequences = pick.choice([None, [0, 0, 0, 0, 0, 1, 1]])
    return {
        "wiring": wiring,
        "target_function": Patterns(numbers.normal(size=(7, wiring.count("input"))), targets, sequences=sequences),
        "rule": rule,
        "loss": "cross-entropy" if cross_entropy else "squared-error",
        "weight_range": 0.7,
        "learning_rate": 0.02,
        "examples_per_epoch": pick.randint(1, 9),
        "order": pick.choice(["random", "shuffled", "fixed"]),
    }


def edit(model, pick):
    def link_two_nodes():
        model.connect(pick.choice(model.nodes), pick.choice(model.nodes), delay=pick.choice([0, 0, 2]))

    edits = [
        link_two_nodes,
        link_two_nodes,
        lambda: model.add_node("h"),
        lambda: pick.choice(model.nodes).remove(),
        lambda: model.links and pick.choice(model.links).remove(),
        lambda: pick.choice(model.nodes).lesion(),
    ]
    with contextlib.suppress(ValueError):  # such as a loop, or an input's removal
        pick.choice(edits)()


def whole(model):
    states = [(agent.name, agent.unique_id, state_of(agent)) for agent in [*model.nodes, *model.links]]
    return states, model.datacollector.model_vars, model.steps


def loss(model, inputs, targets):
    """Worked out here from the outputs alone."""
    total = 0.0
    for node, output, target in zip(model.network.outputs, model.predict(inputs), targets, strict=True):
        if np.isnan(target):
            continue
        if model.loss == "squared-error":
            total += (target - output) ** 2 / 2
        elif not node.lesioned:
            is_softmax = model.network.wiring.group(node.group).activation.name == "softmax"
            total -= target * np.log(output) + (0 if is_softmax else (1 - target) * np.log(1 - output))
    return total


@pytest.mark.parametrize("seed", range(60))
def test_gradients_match_finite_differences(seed):
    """What delayed links deliver was sent before, so it counts as given."""
    model, pick = NetworkModel(**random_settings(seed, BUILT_IN[0]), random_seed=seed), random.Random(seed)
    for _ in range(4):
        edit(model, pick)
        model.step()
    for node in model.network.outputs:
        node.heal()
    inputs, targets = np.hsplit(pick.choice(model.task.examples), [model.task.inputs])
    slopes = []
    for link in model.links:
        weight, losses = link.weight, []
        for link.weight in (weight + 1e-6, weight - 1e-6):
            losses.append(loss(model, inputs, targets))
        link.weight = weight
        slopes.append(0.0 if link.frozen else (losses[0] - losses[1]) / 2e-6)
    before, model.learning_rate = np.array([link.weight for link in model.links]), 1
    model.learn(inputs, targets)
    assert before - [link.weight for link in model.links] == pytest.approx(slopes, abs=1e-6)


@pytest.mark.parametrize("seed", range(60))
def test_the_engines_agree_and_a_saved_run_equals_the_unbroken_one(seed, tmp_path):
    options = {"momentum": 0.5 * (seed % 2), "batch_size": 1 + seed % 3, "random_seed": seed}
    settings, ends = random_settings(seed, BUILT_IN[seed % 5]) | options, []
    for engine, broken in [("agents", False), ("compiled", False), ("agents", True)]:
        model, pick = NetworkModel(**settings, engine=engine), random.Random(seed)
        for turn in range(5):
            model.step()
            edit(model, pick)
            if pick.random() < 0.3:
                model.step_phase()
            if broken and turn % 2:
                model.save(tmp_path / "run.json")
                model = load(tmp_path / "run.json")
            elif broken:
                model = pickle.loads(pickle.dumps(model))
        ends.append(whole(model))
    assert ends[0] == ends[1] == ends[2]


@pytest.mark.parametrize("seed", range(25))
def test_a_compiled_sweep_gives_the_agents_rows(seed):
    settings = random_settings(seed, BUILT_IN[seed % 5]) | {"learning_rate": [0.02, 0.1]}
    agents, compiled = (
        sweep(NetworkModel, settings, seeds=4, max_steps=3, every=1, engine=engine, workers=1, progress=False)
        for engine in ("agents", "compiled")
    )
    assert compiled.equals(agents) and set(agents["status"]) <= {"ok", "diverged"}
