import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from nnagents import Link, MultilayerModel, Node, Number, Phase, Repeat, Rule, check_rule, load, sweep
from nnagents.core.base_agent import Agent
from nnagents.models.checking import gradient_angle
from nnagents.models.delta import PRACTICE
from nnagents.rules import BUILT_IN
from nnagents.rules.delta import DELTA

pytestmark = pytest.mark.slow

every_rule = pytest.mark.parametrize("rule", BUILT_IN, ids=lambda rule: rule.name)


@every_rule
def test_it_passes_the_check(rule):
    report = check_rule(rule)
    assert report.ok and report.engines_agree, report
    assert max(report.angles) < (0.01 if rule.name == "backprop" else 90)


@every_rule
def test_it_solves_xor_in_90_seeds_of_100(rule):
    runs = sweep(MultilayerModel, {"rule": rule, "hidden": 8}, seeds=100, max_steps=200, stop="solved", workers=1)
    assert runs["solved_at"].count() >= 90


@every_rule
def test_one_seed_gives_every_rule_the_same_start(rule):
    ours, backprop = (MultilayerModel(rule=each, random_seed=5) for each in (rule, "backprop"))
    assert [link.weight for link in ours.links] == [link.weight for link in backprop.links]
    ours.step_examples(9)
    backprop.step_examples(9)
    assert [node.activation for node in ours.network.inputs] == [node.activation for node in backprop.network.inputs]


def test_node_perturbations_mean_update_approaches_the_gradient():
    model = MultilayerModel(rule="node-perturbation", hidden=4, weight_range=2, random_seed=0)
    few, more, many = (gradient_angle(model, repeats) for repeats in (2, 50, 2000))
    assert few > more > many and many < 5


def test_feedback_alignments_angle_shrinks_with_training():
    """In the first layer, since the last one gets the true gradient anyway."""
    angles = []
    for seed in range(10):
        model = MultilayerModel(rule="feedback-alignment", hidden=8, random_seed=seed, engine="compiled")
        before = gradient_angle(model, repeats=1, links=model.links[:24])
        for _ in range(50):
            model.step()
        angles.append((before, gradient_angle(model, repeats=1, links=model.links[:24])))
    before, after = np.mean(angles, axis=0)
    assert before > 70 and after < 45


def test_contrastive_hebbian_against_a_matrix_calculation():
    model = MultilayerModel(rule="contrastive-hebbian", hidden=3, weight_range=1, random_seed=0)
    w, v = (
        np.array([link.weight for link in model.links[:9]]).reshape(3, 3),
        np.array([k.weight for k in model.links[9:]]),
    )
    x, y, phases = np.array([1.0, 0.0, 1.0]), 0.0, []
    for clamped in (False, True):
        for _ in range(5):
            h = 1 / (1 + np.exp(-(w @ x + v[1:] * y)))
            y = 1.0 if clamped else 1 / (1 + np.exp(-(v[0] + v[1:] @ h)))
        phases.append(np.r_[np.outer(h, x).ravel(), y, h * y])
    model.learn([0, 1], [1])
    assert [link.change for link in model.links] == pytest.approx(0.5 * (phases[1] - phases[0]))


def test_predictive_coding_against_a_matrix_calculation():
    model = MultilayerModel(rule="predictive-coding", hidden=3, weight_range=1, random_seed=0)
    w, v = (
        np.array([link.weight for link in model.links[:9]]).reshape(3, 3),
        np.array([k.weight for k in model.links[9:]]),
    )
    x = np.array([1.0, 0.0, 1.0])
    h = predicted = 1 / (1 + np.exp(-w @ x))
    for step in range(11):
        y = 1 / (1 + np.exp(-(v[0] + v[1:] @ h)))
        delta = (1 - y) * y * (1 - y)
        h = h + 0.2 * (v[1:] * delta - (h - predicted)) * (step < 10)
    expected = np.r_[np.outer((h - predicted) * predicted * (1 - predicted), x).ravel(), delta, h * delta]
    model.learn([0, 1], [1])
    assert [link.change for link in model.links] == pytest.approx(0.5 * expected)


def trespasses(rule):
    """Every attribute of one agent that a method of another touches, messages apart."""
    found = set()

    def watched(base):
        def note(agent, name):
            caller = sys._getframe(2).f_locals.get("self")
            if isinstance(caller, Agent) and (caller is not agent or name == "model"):
                found.add(name)

        class Watched(base):
            def __getattribute__(self, name):
                note(self, name)
                return super().__getattribute__(name)

            def __setattr__(self, name, value):
                note(self, name)
                super().__setattr__(name, value)

        return Watched

    parts = {"respond": rule.respond, "learn": rule.learn, "parameters": rule.parameters.values()}
    spied = Rule("spied", node=watched(rule.node), link=watched(rule.link), **parts)
    model = MultilayerModel(rule=spied, hidden="2-2", momentum=0.5, weight_decay=0.1, batch_size=2)
    found.clear()
    model.step_examples(3)
    assert found >= {"forward", "receive"}
    return found - {"forward", "backward", "receive", "receive_back", "__class__"}


@pytest.mark.parametrize("rule", [*BUILT_IN, DELTA, PRACTICE], ids=lambda rule: rule.name)
def test_no_agent_reads_another(rule):
    assert trespasses(rule) == set()


def test_the_watch_does_catch_a_nosy_agent():
    class Nosy(Link):
        def weight_change(self):
            return self.destination.gradient * self.model.learning_rate

    assert trespasses(Rule("nosy", link=Nosy)) == {"gradient", "model"}


def test_the_check_finds_faults():
    class Uphill(Link):
        def weight_change(self):
            return -super().weight_change()

    class Unseeded(Link):
        def weight_change(self):
            return np.random.random()

    class Sharing(Link):
        def weight_change(self):
            return self.random.random()

    uphill, unseeded, sharing = (
        check_rule(Rule("x", link=link), seeds=1, epochs=1) for link in (Uphill, Unseeded, Sharing)
    )
    assert not uphill.learns and uphill.angles[0] > 179 and "not marked pure" in str(uphill)
    assert "180.0° at the start, none after" in str(replace(uphill, angles=(180.0, math.nan)))
    assert not unseeded.reproducible
    assert sharing.reproducible and not sharing.order_independent


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"link": Node}, "a subclass of Link"),
        ({"link": type("Slip", (Link,), {"weight_chnage": lambda self: 0})}, "Did you mean 'weight_change'"),
        ({"node": type("Leaky", (Node,), {"slope": 0.1})}, "Leaky.slope has the name"),
        ({"learn": [Phase("updat", "links")]}, "Did you mean 'update'"),
        ({"learn": [Repeat("often", [Phase("propagate")])]}, "times is 'often'"),
        ({"learn": Phase("update", "links")}, r"learn is .* a list of phases"),
        ({"respond": ["propagate"]}, "must be a Phase"),
        ({"parameters": Number("decay", 1)}, "or a list of Number"),
        ({"pure": "no"}, "True or False"),
        ({"link": type("Late", (Link,), {"delay": 2})}, "Late.delay has the name"),
        ({"parameters": {"weight": 1}}, "cannot call a parameter 'weight'"),
        ({"parameters": {"hidden": 1}}, "the model uses that name"),
        ({"parameters": [Number("decay", -1, low=0)]}, "decay is -1"),
    ],
)
def test_a_bad_rule_is_named(parts, message):
    with pytest.raises(ValueError, match=message):
        MultilayerModel(rule=Rule("bad", **parts))


def test_a_scripts_own_rule_reaches_other_processes(tmp_path):
    (tmp_path / "script.py").write_text(
        "import mesa\nfrom nnagents import *\n"
        "class Mine(Link):\n    def weight_change(self): return self.share * super().weight_change()\n"
        "if __name__ == '__main__':\n"
        "    grid = {'rule': Rule('mine', link=Mine, parameters={'share': 1}), 'share': 0.5, 'random_seed': 1}\n"
        "    print(mesa.batch_run(MultilayerModel, grid, number_processes=2, max_steps=1)[0]['epoch_error'])\n"
    )
    model = MultilayerModel(learning_rate=0.25, random_seed=1)
    model.step()
    assert float(subprocess.check_output([sys.executable, tmp_path / "script.py"])) == model.epoch_error


def test_a_rule_may_have_its_own_use_for_loss(tmp_path):
    rule = Rule("lossy", parameters={"loss": 0.0})
    MultilayerModel(rule=rule, loss=0.25).save(tmp_path / "run.json")
    assert load(tmp_path / "run.json", rule=rule).links[0].loss == 0.25
