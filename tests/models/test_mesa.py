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
    assert ends[0] == ends[1] and all("lack the agent reporters" in message for message in caplog.messages)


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


class Teacher(mesa.Agent):
    turns = 0

    def step(self):
        self.turns += 1
        self.model.learning_rate = 0.5 / self.turns


class Taught(MultilayerModel):
    def __init__(self, rng, **settings):
        super().__init__(rng=rng, **settings)
        Teacher(self)

    def step(self):
        self.agents_by_type[Teacher].do("step")
        super().step()


def saved_and_loaded(model, folder):
    model.save(folder / "run.json")
    return load(folder / "run.json", model=type(model))


def pickled(model, folder):
    return pickle.loads(pickle.dumps(model))


@pytest.mark.parametrize("duplicate", [saved_and_loaded, pickled])
def test_a_subclasss_other_agents_go_on(duplicate, tmp_path, caplog):
    model = Taught(rng=1, examples_per_epoch=5)
    model.step()
    twin = duplicate(model, tmp_path)
    twin.step()
    assert (model.learning_rate, twin.learning_rate, len(twin.agents)) == (0.5, 0.25, 16) and not caplog.text


@pytest.mark.parametrize("duplicate", [pickled, lambda model, _: copy.deepcopy(model)])
def test_a_copys_attributes_refer_to_the_copy(duplicate):
    model = MultilayerModel()
    gone = model.link("in1", "h1")
    gone.remove()
    model.mine = model.agents.select(lambda agent: agent.name == "h1"), {model.node("h2")}, gone, model.predict
    twin = duplicate(model, None)
    selected, (node,), link, method = twin.mine
    assert (list(selected), node, link.source) == ([twin.node("h1")], twin.node("h2"), twin.node("in1"))
    assert method.__self__ is twin


@pytest.mark.skipif(not hasattr(mesa.Model, "schedule_event"), reason="it came with Mesa 3.5")
def test_scheduled_events_happen_once_across_a_save(tmp_path, caplog):
    class Scheduling(MultilayerModel):
        def __init__(self, **settings):
            super().__init__(**settings)
            self.times = []
            self.schedule_event(self.note, at=3)
            self.schedule_event(self.note, at=7)
            self.schedule_recurring(self.note, mesa.time.Schedule(interval=2, start=2, count=4))

        def note(self):
            self.times.append(self.time)

    model = Scheduling(**SHORT)
    model.run_until(5)
    loaded = saved_and_loaded(model, tmp_path)
    loaded.run_until(12)
    assert loaded.times == [2, 3, 4, 6, 7, 8] and loaded.epoch == 12 and not caplog.text
    model.schedule_event(model.note, at=9)
    assert saved_and_loaded(model, tmp_path).epoch == 5 and "events that were scheduled" in caplog.text
