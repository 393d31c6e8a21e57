import json
from pathlib import Path

import pandas as pd
import pytest

from nnagents import Dataset, DeltaModel, Link, MultilayerModel, PerceptronModel, Rule, load
from nnagents.core.state import state_of
from nnagents.rules import BUILT_IN

SHORT = {"examples_per_epoch": 10, "batch_size": 3, "momentum": 0.5, "order": "shuffled"}
PETS = Dataset(pd.DataFrame({"kg": range(30), "fur": ["long", "short"] * 15}), ["cat"] * 10 + ["dog", "fox"] * 10)


class Dicey(Link):
    previous = None

    def setup(self):
        self.throws = []

    def weight_change(self):
        self.previous = self.model.steps
        self.throws.append(self.random.random() + self.rng.random())
        return super().weight_change() * self.throws[len(self.throws) // 2]


DICEY = Rule("dicey", link=Dicey)


def whole(model):
    return (
        [state_of(agent) for agent in model.network.agents],
        model.datacollector.model_vars,
        repr(model),
        model.chosen,
    )


@pytest.mark.parametrize(
    ("model_class", "settings", "own"),
    [
        *((MultilayerModel, SHORT | {"rule": rule}, {}) for rule in BUILT_IN),
        (MultilayerModel, SHORT | {"rule": DICEY}, {"rule": DICEY}),
        (MultilayerModel, SHORT | {"target_function": PETS}, {}),
        (MultilayerModel, SHORT | {"target_function": lambda a, b, c: (a & b, c)}, {}),
        (MultilayerModel, SHORT | {"target_function": "spiral-0.1", "engine": "compiled"}, {}),
        (PerceptronModel, SHORT, {}),
        (DeltaModel, {"random_factor": 1}, {}),
        (DeltaModel, {"schedule": "9L 9R", "random_factor": 1, "noise": "additive"}, {}),
    ],
)
def test_a_loaded_run_goes_on_exactly(model_class, settings, own, tmp_path):
    model = model_class(random_seed=3, **settings)
    model.step()
    model.links[0].freeze()
    model.learning_rate = 0.3
    model.step_examples(4)
    model.step_phase()
    model.save(tmp_path / "run.json")
    loaded = load(tmp_path / "run.json", **own)
    for _ in range(3):
        model.step()
        loaded.step()
    assert whole(loaded) == whole(model)
    assert [path.name for path in tmp_path.iterdir()] == ["run.json"]


def test_a_loaded_run_predicts_in_the_users_units(tmp_path):
    model = MultilayerModel(target_function=PETS, random_seed=1)
    for _ in range(5):
        model.step()
    model.save(tmp_path / "run.json")
    assert load(tmp_path / "run.json").predict({"fur": "short", "kg": 28}) == "fox"


def test_a_file_of_format_1_opens():
    model = load(Path(__file__).parents[1] / "released/format_1/pets.json")
    again = MultilayerModel(
        rule="feedback-alignment", target_function=PETS.in_range(), hidden=2, examples_per_epoch=10, random_seed=1
    )
    model.step()
    for _ in range(3):
        again.step()
    assert [link.weight for link in model.links] == pytest.approx([link.weight for link in again.links], abs=1e-12)
    assert (model.epoch, len(model.datacollector.get_model_vars_dataframe())) == (3, 4)


@pytest.mark.parametrize("name", ["dicey", "backprop"])
def test_a_users_rule_has_to_be_handed_over(name, tmp_path):
    MultilayerModel(rule=Rule(name, link=Dicey)).save(tmp_path / "run.json")
    with pytest.raises(ValueError, match=rf"your own rule '{name}'.*load\(path, rule="):
        load(tmp_path / "run.json")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda run: run.update(version=run["version"] + 1), "from a newer nnagents"),
        (lambda run: run.pop("format"), "not a run saved by nnagents"),
        (lambda run: run["agents"].pop("h1"), "damaged.*lacks 'h1'"),
        (lambda run: run["agents"]["in1->h1"].pop("weight"), "damaged.*lacks 'weight'"),
        (lambda run: run["agents"]["in1->h1"].update(weight="1"), "not a number"),
        (lambda run: run["agents"]["h1"].update(propagate=1), "not state"),
        (lambda run: run["settings"].update(rule="os.system"), "rule is 'os.system'"),
        (lambda run: run["settings"].update(target_function="secret.csv"), "no task 'secret.csv'"),
        (lambda run: run["progress"].update(ticks=-1), "counters"),
        (lambda run: run["history"].update(epoch=[]), "history"),
    ],
)
def test_a_damaged_file_is_named(damage, message, tmp_path):
    path = tmp_path / "run.json"
    MultilayerModel().save(path)
    run = json.loads(path.read_text())
    damage(run)
    path.write_text(json.dumps(run))
    with pytest.raises(ValueError, match=message):
        load(path)


def test_a_failed_save_leaves_the_old_file(tmp_path):
    path, model = tmp_path / "run.json", MultilayerModel()
    model.save(path)
    before = path.read_bytes()
    model.links[0].tags = {"a set"}
    with pytest.raises(ValueError, match="tags holds a set"):
        model.save(path)
    assert path.read_bytes() == before
    path.write_bytes(before[:100])
    with pytest.raises(ValueError, match="damaged"):
        load(path)
