import gc
import math
import weakref

import mesa
import numpy as np
import pytest

from nnagents import Link, MultilayerModel, PerceptronModel, Rule, Task, sigmoid
from nnagents.core.state import state_of
from nnagents.tasks import TWO_INPUT


def trained(epochs, model_class=MultilayerModel, **settings):
    model = model_class(**{"random_seed": 1, "examples_per_epoch": 40} | settings)
    for _ in range(epochs):
        model.step()
    return model


def weights(model):
    return [link.weight for link in model.links]


def states(model):
    return [state_of(agent) for agent in model.network.agents]


@pytest.mark.parametrize("seed", range(25))
def test_gradients_agree_with_finite_differences(seed):
    rng = np.random.default_rng(seed)
    inputs, outputs = rng.integers(1, 4, 2)
    model = MultilayerModel(
        target_function=Task("random", "numbers", inputs, np.zeros((1, inputs + outputs))),
        hidden=rng.integers(1, 5, rng.integers(0, 4)).tolist(),
        activation=rng.choice(["sigmoid", "tanh", "relu", "linear"]),
        output_activation=rng.choice(["sigmoid", "tanh", "linear"]),
        weight_range=1,
        learning_rate=1,
        random_seed=seed,
    )
    x, target = rng.normal(size=inputs), rng.normal(size=outputs)

    def half_squared_error(link, nudge):
        link.weight += nudge
        error = ((target - model.predict(x)) ** 2).sum() / 2
        link.weight -= nudge
        return error

    slopes = [(half_squared_error(link, 1e-6) - half_squared_error(link, -1e-6)) / 2e-6 for link in model.links]
    before, error = np.array(weights(model)), 2 * half_squared_error(model.links[0], 0)
    assert model.learn(x, target) == pytest.approx(error)
    assert before - weights(model) == pytest.approx(slopes, abs=1e-7)


def test_every_node_and_link_is_a_mesa_agent():
    model = MultilayerModel(hidden="4-2")
    assert set(model.agents) == {*model.nodes, *model.links}
    assert [node.name for node in model.nodes] == "bias in1 in2 h1 h2 h3 h4 h5 h6 out1".split()  # noqa: SIM905
    assert len(model.links) == 3 * 4 + 5 * 2 + 3


def test_starting_weights_fill_netlogos_ranges():
    for model_class, limit in [(MultilayerModel, 0.1), (PerceptronModel, 0.05)]:
        drawn = np.concatenate([weights(model_class(random_seed=seed)) for seed in range(200)])
        assert -limit <= drawn.min() < -0.97 * limit < 0.97 * limit < drawn.max() < limit


def test_the_seed_decides_the_run_and_is_recorded():
    assert weights(trained(3)) == weights(trained(3)) != weights(trained(3, random_seed=2))
    unseeded = trained(3, random_seed=None)
    recorded = unseeded.datacollector.get_model_vars_dataframe()["random_seed"].iloc[-1]
    assert weights(trained(3, random_seed=recorded)) == weights(unseeded)
    assert weights(trained(3, random_seed=None, rng=np.int64(1))) == weights(trained(3))


@pytest.mark.parametrize("rule", ["backprop", "node-perturbation", "contrastive-hebbian"])
def test_looking_changes_nothing(rule, engine):
    watched = trained(1, rule=rule, engine=engine)
    watched.predict([0, 1])
    watched.truth_table()
    watched.step()
    assert states(watched) == states(trained(2, rule=rule))


def test_phases_examples_and_epochs_add_up_to_the_same_run(engine):
    model = trained(0, engine=engine)
    assert [model.step_phase().method for _ in range(4)] == ["propagate", "backpropagate", "update", "propagate"]
    model.step_examples()
    model.step_examples(7)
    assert (model.epoch, model.progress.shown) == (0, 9)
    model.step()
    assert (states(model), model.epoch_error) == (states(trained(1)), trained(1).epoch_error)


def test_live_settings_act_at_once(engine):
    model = trained(40, examples_per_epoch=500, engine=engine)
    assert (model.accuracy, model.solved_at) == (1, 27)
    model.target_function = "or"
    assert (model.accuracy, model.solved_at) == (0.75, None)
    model.learning_rate, model.examples_per_epoch, before = 0, 3, weights(model)
    model.step()
    assert (weights(model), model.progress.shown) == (before, 20_003)
    with pytest.raises(ValueError, match="hidden cannot change mid-run"):
        model.hidden = 3
    with pytest.raises(ValueError, match="needs 4 inputs"):
        model.target_function = "parity-4"


def test_the_perceptron_learns_all_but_xor_and_xnor():
    unsolved = {name for name in TWO_INPUT if trained(10, PerceptronModel, target_function=name).solved_at is None}
    assert unsolved == {"xor", "xnor"}


@pytest.mark.parametrize("model_class", [MultilayerModel, PerceptronModel])
@pytest.mark.parametrize("processes", [1, 2])
@pytest.mark.slow
def test_batch_run(model_class, processes):
    grid = {"learning_rate": [0.1, 0.5], "random_seed": range(2), "examples_per_epoch": 40}
    rows = mesa.batch_run(model_class, grid, number_processes=processes, max_steps=3, display_progress=False)
    assert len(rows) == 4
    for row in rows:
        alone = trained(3, model_class, learning_rate=row["learning_rate"], random_seed=row["random_seed"])
        assert (row["epoch"], row["epoch_error"]) == (3, alone.epoch_error)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"learning_rate": -1}, "learning_rate is -1, but must be a number of 0 or more"),
        ({"learning_rate": math.nan}, "learning_rate is nan"),
        ({"learning_rate": True}, "learning_rate is True"),
        ({"examples_per_epoch": 2.5}, "must be a whole number from 1 to 1,000,000"),
        ({"learning_rat": 1}, "Did you mean 'learning_rate'"),
        ({"seed": 1}, "Did you mean 'random_seed'"),
        ({"target_function": "xro"}, "Did you mean 'xor'"),
        ({"rule": "backpropagation"}, "Did you mean 'backprop'"),
        ({"hidden": "4-0"}, "hidden is '4-0'"),
        ({"hidden": -1}, "hidden is -1"),
        ({"hidden": 10**12}, "at most 250,000"),
        ({"hidden": "500-500"}, "252,501 links"),
        ({"perturbation": 1}, "parameter of the rule 'node-perturbation'"),
        ({"target_function": "parity-99"}, "from 1 to 16"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        MultilayerModel(**settings)


def test_bad_names_and_inputs_are_named():
    model = MultilayerModel()
    for mistake, message in [
        (lambda: MultilayerModel("xor"), r"keywords only, as in MultilayerModel\(target_function='xor'\)"),
        (lambda: model.step(10), "call it in a loop"),
        (lambda: setattr(model, "ordre", "fixed"), "Did you mean 'order'"),
        (lambda: model.node("out"), "Did you mean 'out1'"),
        (lambda: model.link("in1", "out1"), "no link from in1 to out1"),
        (lambda: setattr(model, "learning_rte", 1), "Did you mean 'learning_rate'"),
        (lambda: model.predict([1]), "a list of 2 finite numbers"),
        (lambda: model.learn([0, 1], [math.inf]), "targets is"),
    ]:
        with pytest.raises(ValueError, match=message):
            mistake()


def test_the_sigmoid_never_overflows():
    assert [sigmoid(z) for z in (-1e308, -710.0, 0.0, 1e308)] == [0, 0, 0.5, 1]


def test_a_diverging_run_stops_and_keeps_its_last_finite_weights(engine, caplog):
    settings = {"activation": "linear", "output_activation": "linear", "learning_rate": 0.8, "examples_per_epoch": 2}
    model = trained(0, engine=engine, **settings)
    model.run_model()
    assert model.diverged and "diverged" in caplog.text
    assert model.epoch > 0 and states(model) == states(trained(model.epoch, **settings))
    assert np.isfinite(weights(model)).all()
    (row,) = mesa.batch_run(MultilayerModel, settings | {"random_seed": 1}, display_progress=False)
    assert (row["diverged"], row["epoch"]) == (True, model.epoch)


def test_an_error_in_a_rule_loses_nothing():
    class Counting(Link):
        def setup(self):
            self.seen = []

        def weight_change(self):
            self.seen.append(self.signal)
            if len(self.seen) == 50:
                raise KeyError("oops")
            return super().weight_change()

    model = trained(1, rule=Rule("counting", link=Counting))
    with pytest.raises(KeyError):
        model.step()
    assert (weights(model), len(model.links[0].seen), model.epoch) == (weights(trained(1)), 40, 1)


def test_a_dropped_model_is_freed():
    reference = weakref.ref(trained(1))
    gc.collect()
    assert reference() is None


def test_netlogos_settings_are_kept_for_its_problem_and_only_that():
    netlogo = {"activation": "sigmoid", "learning_rate": 0.5, "weight_range": 0.1}
    assert netlogo.items() <= MultilayerModel(target_function="nand", hidden=5).chosen.items()
    assert not netlogo.items() & MultilayerModel(hidden="4-4").chosen.items()
    assert "learning_rate" not in MultilayerModel(learning_rate=0.2).chosen


def test_history_starts_with_the_untrained_network():
    model = trained(0)
    error = np.mean([(model.predict([a, b])[0] - (a ^ b)) ** 2 for a in (0, 1) for b in (0, 1)])
    model.step()
    history = model.datacollector.get_model_vars_dataframe()
    assert history["epoch"].tolist() == [0, 1]
    assert history["epoch_error"][0] == pytest.approx(error)


def test_ctrl_c_while_a_look_is_being_undone_is_not_lost(monkeypatch):
    model, presses = MultilayerModel(random_seed=1), [KeyboardInterrupt]
    restore, before = type(model.network).restore, model.links[0].weight

    def interrupted_once(network, snapshot):
        if presses:
            raise presses.pop()
        restore(network, snapshot)

    monkeypatch.setattr(type(model.network), "restore", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        model.network.look(lambda: setattr(model.links[0], "weight", 9.0))
    assert model.links[0].weight == before
