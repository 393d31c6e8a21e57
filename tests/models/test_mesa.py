"""The models do what any Mesa model does."""

import copy
import inspect
import pickle

import mesa
import pytest

from nnagents import DeltaModel, Link, MultilayerModel, NetworkModel, Node, PerceptronModel, Rule, load, sweep

SHORT = {"examples_per_epoch": 10, "random_seed": 1}


def weights(model):
    return [link.weight for link in model.links]


class Wordy(Node):
    def setup(self):
        self.state, self.key, self.pending = "resting", "k", []


class Reporting(MultilayerModel):
    def __init__(self, **settings):
        super().__init__(**settings)
        self.datacollector = mesa.DataCollector(
            {"first": lambda model: model.links[0].weight},
            {"name": "name"},
            {Link: {"weight": "weight"}},
            {"notes": ["epoch"]},
        )
        self.datacollector.collect(self)


class Cooling(MultilayerModel):
    def __init__(self, cool=0.9, **settings):
        super().__init__(**settings)
        self.cool, self.rates = cool, []

    def step(self):
        super().step()
        self.learning_rate *= self.cool
        self.rates.append(self.learning_rate)


def test_common_words_are_free_for_an_agents_state(tmp_path):
    rule = Rule("wordy", node=Wordy)
    model = MultilayerModel(rule=rule, **SHORT)
    model.step()
    model.save(tmp_path / "run.json")
    assert load(tmp_path / "run.json", rule=rule).node("h1").state == "resting"


def test_an_agent_made_later_has_a_new_id(tmp_path):
    model = MultilayerModel()
    model.add_node("h").remove()
    model.save(tmp_path / "run.json")
    for each in (model, load(tmp_path / "run.json")):
        assert mesa.Agent(each).unique_id == 15 + 5 + 1


def test_agent_reports_are_filed_under_their_step_however_it_was_taken():
    model = Reporting(**SHORT)
    model.step_examples(10)
    model.step()
    for _ in range(10 * 3):
        model.step_phase()
    assert model.datacollector.get_agent_vars_dataframe().index.unique("Step").tolist() == [0, 1, 2, 3]
    assert model.steps == 3


@pytest.mark.skipif(not hasattr(mesa.Model, "run_until"), reason="it came with Mesa 3.5")
def test_run_until_counts_from_where_a_loaded_run_was(tmp_path):
    model = MultilayerModel(**SHORT)
    model.run_until(10)
    model.save(tmp_path / "run.json")
    loaded = load(tmp_path / "run.json")
    loaded.run_until(15)
    assert (loaded.epoch, loaded.steps, loaded.time) == (15, 15, 15)


def test_a_subclass_with_its_own_collector_loads_whole(tmp_path):
    model = Reporting(**SHORT)
    model.step()
    model.datacollector.add_table_row("notes", {"epoch": 1})
    model.save(tmp_path / "run.json")
    loaded = load(tmp_path / "run.json", model=Reporting)
    for each in (model, loaded):
        each.step()
    for frame in (
        lambda collector: collector.get_model_vars_dataframe(),
        lambda collector: collector.get_agent_vars_dataframe(),
        lambda collector: collector.get_agenttype_vars_dataframe(Link),
        lambda collector: collector.get_table_dataframe("notes"),
    ):
        assert frame(loaded.datacollector).equals(frame(model.datacollector))


@pytest.mark.parametrize("duplicate", [lambda model: pickle.loads(pickle.dumps(model)), copy.deepcopy])
@pytest.mark.parametrize(
    "make",
    [
        lambda: MultilayerModel(hidden="16-16", rule=Rule("wordy", node=Wordy), **SHORT),
        lambda: Cooling(0.5, engine="compiled", **SHORT),
        lambda: Reporting(**SHORT),
        lambda: PerceptronModel(**SHORT),
        lambda: DeltaModel(random_factor=1),
    ],
)
def test_a_pickled_or_copied_model_goes_on_by_itself(make, duplicate):
    model = make()
    model.step()
    model.links[0].tags = {"not", "for", "JSON"} if model.engine == "agents" else None
    twin, before = duplicate(model), weights(model)
    twin.step()
    assert weights(model) == before != weights(twin)
    model.step()
    assert weights(model) == weights(twin) and twin.links[0].tags == model.links[0].tags


@pytest.mark.parametrize("model_class", [Reporting, Cooling])
def test_a_subclass_compiles(model_class, caplog):
    ends = []
    for engine in ("agents", "compiled"):
        model = model_class(engine=engine, **SHORT)
        for _ in range(3):
            model.step()
        rows = sweep(model_class, {"examples_per_epoch": 10}, seeds=2, max_steps=3, engine=engine, progress=False)
        ends.append((weights(model), rows.to_csv()))
    assert ends[0] == ends[1] and not caplog.messages


def test_solaraviz_shows_steps_and_resets_a_model():
    import ipyvuetify
    import solara
    from mesa.visualization import SolaraViz

    model = solara.reactive(MultilayerModel(**SHORT))
    slider = {"type": "SliderFloat", "value": 0.25, "min": 0, "max": 1, "step": 0.05}
    shown = solara.AppLayout(children=[SolaraViz(model, model_params={"learning_rate": slider})])
    _, page = solara.render(shown, handle_error=False)
    page.find(ipyvuetify.Btn, children=["Step"]).widget.click()
    assert model.value.epoch == 1
    page.find(ipyvuetify.Btn, children=["Reset"]).widget.click()
    assert (model.value.epoch, model.value.learning_rate) == (0, 0.25)
    page.close()


def test_parameters_show_in_the_signature_and_in_dir():
    keywords = {cls: set(inspect.signature(cls).parameters) for cls in (NetworkModel, MultilayerModel, DeltaModel)}
    assert keywords[NetworkModel] ^ keywords[MultilayerModel] == {"wiring", "hidden"}
    assert {"gain", "schedule", "random_seed"} <= keywords[DeltaModel] & set(dir(DeltaModel))
    assert {"learning_rate", "perturbation", "accuracy"} <= set(dir(MultilayerModel(rule="node-perturbation")))


def test_a_value_in_a_subclasss_body_is_its_default():
    class Slow(MultilayerModel):
        learning_rate = 0.125

    assert [model.links[0].learning_rate for model in (Slow(), Slow(learning_rate=1))] == [0.125, 1]
