"""A loaded or replayed run is the run that it claims to be, or else says so."""

import copy
from pathlib import Path

import numpy as np
import pytest

from nnagents import (
    Activation,
    Connect,
    Group,
    Link,
    MultilayerModel,
    NetworkModel,
    Node,
    Patterns,
    Rule,
    Wiring,
    load,
    sweep,
    tanh,
)

SHORT = {"examples_per_epoch": 10, "random_seed": 1}


def weights(model):
    return [link.weight for link in model.links]


class Cooling(MultilayerModel):
    def __init__(self, cool=0.9, **settings):
        super().__init__(hidden=3, **settings)
        self.factor, self.turns = cool, 0
        self.skip = self.connect("in1", "out1")

    def step(self):
        super().step()
        self.turns += 1
        self.learning_rate *= self.factor(self.turns) if callable(self.factor) else self.factor**self.turns


def test_a_subclass_keeps_its_keywords_and_attributes(tmp_path):
    model = Cooling(0.5, **SHORT)
    model.step()
    model.save(tmp_path / "run.json")
    loaded = load(tmp_path / "run.json", model=Cooling)
    for each in (model, loaded) * 2:
        each.step()
    assert (loaded.factor, loaded.turns, weights(loaded)) == (0.5, 3, weights(model))
    assert loaded.skip is loaded.link("in1", "out1")


def test_what_could_not_be_saved_is_asked_for_or_named(tmp_path, caplog):
    Cooling(cool=np.reciprocal, **SHORT).save(tmp_path / "run.json")
    with pytest.raises(ValueError, match=r"load\(path, cool=\.\.\.\)"):
        load(tmp_path / "run.json", model=Cooling)
    assert load(tmp_path / "run.json", model=Cooling, cool=np.reciprocal).factor is np.reciprocal
    assert "factor" in caplog.text
    with pytest.raises(ValueError, match="your class Cooling"):
        load(tmp_path / "run.json", model=type("Other", (Cooling,), {}))


def test_a_file_of_format_1_says_that_it_lacks_the_keywords(caplog):
    class Reporting(MultilayerModel):
        def __init__(self, cool=0.9, **settings):
            super().__init__(**settings)
            self.cool = cool

    path = Path(__file__).parents[1] / "released/format_1/subclass.json"
    assert load(path, model=Reporting).cool == 0.9 and "cool will be as by default" in caplog.text
    assert load(path, model=Reporting, cool=0.5).cool == 0.5


def scaled(factor):
    class Scaled(Link):
        def weight_change(self):
            return factor * super().weight_change()

    return Rule("mine", link=Scaled)


@pytest.mark.parametrize(
    ("name", "make"),
    [("rule", scaled), ("activation", lambda k: Activation("mine", lambda z: tanh(k * z), lambda z, a: 1 - a * a))],
)
def test_other_code_of_the_same_name_is_refused(name, make, tmp_path):
    model, unsaved = (MultilayerModel(**{name: make(1.0)}, batch_size=50, **SHORT) for _ in range(2))
    model.step_phase()
    model.save(tmp_path / "run.json")
    with pytest.raises(ValueError, match=r"learns differently.*accept_changes=True"):
        load(tmp_path / "run.json", **{name: make(1.01)})
    assert load(tmp_path / "run.json", **{name: make(2.0)}, accept_changes=True).epoch == 0
    loaded = load(tmp_path / "run.json", **{name: make(1.0)})
    for each in (model, unsaved, loaded) * 5:
        each.step()
    assert weights(loaded) == weights(model) == weights(unsaved)


@pytest.mark.parametrize("source", [np.random, np.random.default_rng(0)])
def test_a_rule_with_randomness_of_its_own_saves_and_loads_undisturbed(source, tmp_path):
    rule = Rule("noisy", link=type("Noisy", (Link,), {"weight_change": lambda self: source.random()}))
    state = lambda: str(source.get_state() if source is np.random else source.bit_generator.state)  # noqa: E731
    model, before = MultilayerModel(rule=rule), state()
    model.save(tmp_path / "run.json")
    assert state() == before
    source.random()
    assert weights(load(tmp_path / "run.json", rule=rule)) == weights(model)


def xor(a, b):
    return a and not b


@pytest.mark.parametrize(
    ("model_class", "own"),
    [
        (MultilayerModel, {"target_function": xor}),
        (MultilayerModel, {"rule": Rule("backprop", link=scaled(2).link)}),
        (MultilayerModel, {"activation": Activation("tanh", lambda z: z, lambda z, a: 1.0)}),
        (Cooling, {"cool": lambda turn: 0.5}),
    ],
)
def test_from_row_asks_for_what_is_the_users_own(model_class, own):
    row = sweep(model_class, own | {"examples_per_epoch": 10}, max_steps=2, progress=False).iloc[0]
    with pytest.raises(ValueError, match=rf"from_row\(row, {next(iter(own))}=\.\.\.\)"):
        model_class.from_row(row)
    model = model_class.from_row(row, **own)
    model.step()
    model.step()
    assert model.epoch_error == row["epoch_error"]


def test_from_row_replays_a_keyword_of_none():
    class Optional(MultilayerModel):
        def __init__(self, cool=0.9, **settings):
            super().__init__(**settings)
            self.cool = cool

    rows = sweep(Optional, {"cool": [None, 0.5]}, max_steps=0, progress=False)
    assert [Optional.from_row(row).cool for _, row in rows.iterrows()] == [None, 0.5]


@pytest.mark.parametrize("on_the_model", [True, False])
def test_saving_leaves_no_trace_in_what_a_rule_keeps_elsewhere(on_the_model, tmp_path, caplog):
    seen = []
    changes = [lambda self: seen.append(1) or 0.0, lambda self: self.model.seen.append(1) or 0.0]
    rule = Rule("logging", link=type("Logging", (Link,), {"weight_change": changes[on_the_model]}))
    model = MultilayerModel(rule=rule)
    model.seen = seen
    model.save(tmp_path / "run.json")
    assert load(tmp_path / "run.json", rule=rule).seen == model.seen == seen == []
    assert ("not checked" in caplog.text) != on_the_model


def test_an_added_node_is_not_set_up_again(tmp_path):
    class Sharing(Node):
        def setup(self):
            self.share = 0 if self.is_input else 1 / len(self.incoming)

    model = MultilayerModel(rule=(rule := Rule("sharing", node=Sharing)))
    model.add_node("h")
    model.save(tmp_path / "run.json")
    assert load(tmp_path / "run.json", rule=rule).node("h3").share == 1 / 3


def test_a_task_of_the_users_class_is_handed_over_or_named(tmp_path, caplog):
    class Percent(Patterns):
        def decode(self, outputs):
            return 100 * outputs[0]

    model = MultilayerModel(target_function=(task := Percent([0, 1], [0, 1])))
    model.save(tmp_path / "run.json")
    assert load(tmp_path / "run.json", target_function=task).predict([1]) == model.predict([1])
    assert copy.deepcopy(model).predict([1]) == model.predict([1]) and not caplog.text
    assert load(tmp_path / "run.json").epoch == 0 and "methods of Percent" in caplog.text


def test_saving_leaves_no_trace_in_what_a_wirings_class_keeps_elsewhere(tmp_path):
    seen = []
    logging = type("Logging", (Link,), {"weight_change": lambda self: seen.append(1) or 0.0})
    wiring = Wiring([Group("in", 2, "input"), Group("out", 1, "output")], [Connect("in", "out", link=logging)])
    NetworkModel(wiring=wiring).save(tmp_path / "run.json")
    assert seen == []
