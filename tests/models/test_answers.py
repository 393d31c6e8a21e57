"""What a model says of itself is true of the network as it is now, in the coding that it has learnt."""

import numpy as np
import pandas as pd
import pytest

from nnagents import (
    Dataset,
    DeltaModel,
    Link,
    MultilayerModel,
    Node,
    Patterns,
    PerceptronModel,
    Rule,
    Task,
    load,
    plane,
    sweep,
)
from nnagents.cli import main
from nnagents.rules import BUILT_IN


def trained(epochs, model_class=MultilayerModel, **settings):
    model = model_class(**{"random_seed": 1} | settings)
    for _ in range(epochs):
        model.step()
    return model


def weights(model):
    return [link.weight for link in model.links]


@pytest.mark.parametrize("off", [0, -1])
def test_the_perceptron_takes_either_spelling_of_a_bit(off):
    model = trained(5, PerceptronModel)
    rows = [[off, off], [off, 1], [1, off], [1, 1]]
    assert model.predict(rows) == [[-1], [1], [1], [1]] and model.outputs(rows[0]) == [-1]
    before = weights(model)
    assert model.learn([off, off], [off]) == 0 and weights(model) == before
    model.learn([off, 1], [off])
    assert np.subtract(weights(model), before) == pytest.approx([-0.01, 0.01, -0.01])


def pets(heights, furs=("long", "short"), target="animal"):
    table = pd.DataFrame({"height": np.linspace(*heights, 40), "fur": np.resize(furs, 40)})
    targets = {"animal": np.where(table["height"] > 22, "dog", "cat"), "kg": table["height"] * 0.7}
    return table, pd.Series(targets[target], name=target)


@pytest.mark.parametrize("target", ["animal", "kg"])
def test_a_network_keeps_its_coding_when_the_table_changes(target, tmp_path):
    model = trained(5, target_function=Dataset(*pets((10, 30), target=target)))
    inputs, targets = pets((18, 60), furs=["short"], target=target)
    before, new = model.predict(inputs), Dataset(inputs[["fur", "height"]], targets, name="tall", held_out=0)
    scores = model.evaluate(new)
    model.target_function = new
    model.save(tmp_path / "run.json")
    assert model.predict(inputs) == before == load(tmp_path / "run.json").predict(inputs)
    assert model.predict(new) == pytest.approx(before) and model.evaluate().equals(scores)
    if target == "animal":
        assert model.accuracy == np.mean(targets == before)
    else:
        unit = model.task.target_columns[0].scale
        assert model.epoch_error == pytest.approx(np.mean(((targets - before) / unit) ** 2))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x, y: (x.replace("long", "curly"), y), "fur is 'curly'"),
        (lambda x, y: (x, y.replace("cat", "fox")), "animal is 'fox'"),
        (lambda x, y: (x.rename(columns={"height": "age"}), y), "Its inputs are age, fur"),
    ],
)
def test_what_cannot_be_coded_so_is_refused_unless_nothing_is_learnt_yet(change, message):
    first, other = Dataset(*pets((10, 30)), name="first"), Dataset(*change(*pets((10, 30))), name="other")
    model, untrained = trained(1, target_function=first), trained(0, target_function=first)
    with pytest.raises(ValueError, match=message):
        model.target_function = other
    untrained.target_function = other
    assert (model.target_function, untrained.target_function) == ("first", "other")


def test_resuming_on_another_table_changes_no_prediction(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, heights in [("small", (10, 30)), ("tall", (18, 60))]:
        pd.concat(pets(heights, target="kg"), axis=1).to_csv(f"{name}.csv", index=False)
    first = "train --target-function small.csv --epochs 2 --save run.json --predict tall.csv"
    again = "train --resume run.json --target-function tall.csv --predict tall.csv"
    assert main(first.split()) == 0
    before = capsys.readouterr().out
    assert main(again.split()) == 0
    assert capsys.readouterr().out == before


class Leaky(Node):
    trace = 0.0

    def activate(self, net_input):
        self.trace = 0.9 * self.trace + net_input + self.uniform()
        return self.function(self.trace)


def test_one_row_does_not_leak_into_the_next(engine):
    model = trained(1, rule=Rule("leaky", node=Leaky, pure=True), examples_per_epoch=5, engine=engine)
    assert model.predict([[0, 1]] * 40) == [model.predict([0, 1])] * 40
    rows = [[0, 0], [0, 1], [1, 0], [1, 1]]
    misses = np.ravel([model.predict(row) for row in rows]) - [0, 1, 1, 0]
    model.target_function = Task("backwards", "bits", 2, [[1, 1, 0], [1, 0, 1], [0, 1, 1], [0, 0, 0]])
    assert model.epoch_error == pytest.approx(np.mean(misses**2), rel=1e-12)


def test_measures_are_of_the_network_as_it_is_now(engine):
    model = trained(20, target_function="circle", engine=engine)
    history = model.datacollector.get_model_vars_dataframe()
    model.node("out1").lesion()
    targets = model.task.held_out[:, 2]
    assert history["accuracy"].iloc[-1] > 0.9 and model.accuracy == 0.5
    assert (model.test_accuracy, model.test_error) == (1 - targets.mean(), targets.mean())
    assert model.datacollector.get_model_vars_dataframe().equals(history)
    delta = trained(3, DeltaModel, engine=engine)
    delta.link("in1", "out1").weight = 0.0
    assert (delta.w1, delta.incorrect) == (0, 0.5)


def test_a_rule_may_read_a_measure():
    class Attentive(Link):
        def transmit(self, signal):
            self.seen = self.model.accuracy if self.training else None
            return super().transmit(signal)

    model = trained(1, rule=Rule("attentive", link=Attentive), examples_per_epoch=5)
    assert model.links[0].seen == model.datacollector.model_vars["accuracy"][0]


LARGE = plane("moons", noise=0.2, points=4000)


def test_results_cover_every_row_and_samples_are_marked(engine):
    settings = {"target_function": LARGE, "hidden": 2}
    model = trained(2, **settings, engine=engine)
    right = (np.ravel(model.predict(LARGE.held_out[:, :2])) > 0.5) == LARGE.held_out[:, 2]
    assert len(right) == 800 and model.test_accuracy == right.mean()
    history = model.datacollector.get_model_vars_dataframe()
    assert history["sampled"].all() and history["test_accuracy"].iloc[-1] != right.mean()
    rows = sweep(MultilayerModel, settings, seeds=[1], max_steps=2, every=1, engine=engine)
    assert rows["sampled"].tolist() == [True, True, False]
    assert rows.iloc[-1][["accuracy", "test_accuracy"]].tolist() == [model.accuracy, right.mean()]


def test_train_reports_on_every_row(tmp_path, capsys):
    pd.DataFrame(np.vstack([LARGE.examples, LARGE.held_out]), columns=list("xyz")).to_csv(
        tmp_path / "t.csv", index=False
    )
    assert main(f"train --target-function {tmp_path}/t.csv --hidden 2 --epochs 1 --save {tmp_path}/r.json".split()) == 0
    model = load(tmp_path / "r.json")
    held_out = model.task.held_out
    answers = [model.predict(list(map(float, model.task.describe_inputs(row[:2])))) for row in held_out]
    assert f"test_accuracy  {np.mean(answers == held_out[:, 2]):.6g}\n" in capsys.readouterr().out


def test_a_perfect_sample_is_not_enough_to_be_solved_or_to_stop(engine):
    rows = np.tile([[0.0, 0], [1, 1]], (2500, 1))
    rows[1234] = [0, 1]
    settings = {"target_function": Task("one wrong", "bits", 1, rows), "hidden": 0}
    model = trained(8, **settings, engine=engine)
    assert model.datacollector.model_vars["accuracy"][-1] == 1 and model.epoch_error < 0.01
    assert model.solved_at is None
    runs = sweep(MultilayerModel, settings, max_steps=8, stop="accuracy >= 1", engine=engine)
    assert runs[["step", "accuracy"]].to_numpy().tolist() == [[8, 0.9998]]


LINE = Dataset(np.arange(100.0), 2 * np.arange(100.0) + 1)


@pytest.mark.parametrize("rule", BUILT_IN, ids=lambda rule: rule.name)
def test_the_chosen_rate_suits_the_batch(rule):
    grid = {"target_function": LINE, "rule": rule, "batch_size": [10, 100, 500]}
    runs = sweep(MultilayerModel, grid, seeds=8, every=100, workers=1, progress=False)
    first, last = (runs[runs["step"] == step]["epoch_error"].to_numpy() for step in (0, 100))
    assert (runs["status"] == "ok").all() and (last < first).all()


def test_a_runaway_is_called_diverged_long_before_it_overflows(engine, caplog):
    settings = {"target_function": LINE, "batch_size": 100, "learning_rate": 0.01}
    model = trained(100, **settings, engine=engine)
    assert model.diverged and model.evaluate()["error"] < 1e7 and "lower learning_rate" in caplog.text
    row = sweep(MultilayerModel, settings, seeds=[1], engine=engine).iloc[0]
    assert (row["status"], row["step"]) == ("diverged", model.epoch)


def test_a_division_by_zero_is_named_with_its_line(engine, caplog):
    class Dividing(Link):
        def weight_change(self):
            return 1 / self.signal

    model = trained(1, rule=Rule("dividing", link=Dividing, pure=True), engine=engine)
    line = Dividing.weight_change.__code__.co_firstlineno + 1
    assert f"divided by zero in weight_change (test_answers.py, line {line})" in caplog.text
    assert model.diverged and "learning_rate" not in caplog.text


def test_a_data_sets_rows_are_answered_in_their_own_order(tmp_path):
    inputs, targets = pets((10, 30), target="kg")
    inputs = inputs.set_axis(range(100, 140))
    trained(1, target_function=Dataset(inputs, targets)).save(tmp_path / "run.json")
    model = load(tmp_path / "run.json")
    assert len(model.task.held_out) and model.predict(model.task) == model.predict(inputs)
    assert model.activations().equals(model.activations(inputs))


def test_other_patterns_are_taken_in_the_networks_order_of_columns_and_scored_as_its_kind():
    table = pd.DataFrame({"a": [-1, -1, 1, 1], "b": [-1, 1, -1, 1]})
    model = trained(10, target_function=Patterns(table, table["a"]), hidden=0)
    assert model.evaluate(Patterns(table[["b", "a"]], table["a"])).equals(model.evaluate())
    barely = next(x for x in np.linspace(0, 1, 100) if 0 < model.predict([x, 0])[0] < 0.5)
    assert model.evaluate(Patterns([[barely, 0]], [1]))["accuracy"] == 1


def test_a_sweeps_last_row_shows_what_a_subclass_did_last():
    class Lesioning(MultilayerModel):
        def step(self):
            super().step()
            if self.epoch == 10:
                self.node("out1").lesion()

    rows = sweep(Lesioning, {"target_function": "or"}, max_steps=10, every=9)
    assert rows["accuracy"].tolist()[1:] == [1, 0.25]
