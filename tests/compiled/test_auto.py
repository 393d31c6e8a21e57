"""By default a model compiles when that pays, and nobody can tell."""

import functools
import random
import sys
from unittest import mock

import mesa
import numpy as np
import pytest

from nnagents import Connect, DeltaModel, Group, Link, MultilayerModel, NetworkModel, Node, Rule, Wiring, load, where
from nnagents.core.state import state_of
from nnagents.engines.choice import Engines


@pytest.fixture(autouse=True)
def llvm_has_paid_for_itself(monkeypatch, caplog):
    monkeypatch.setattr(Engines, "_turns_in_this_process", 10**9)
    yield
    assert not caplog.get_records("call")


def is_compiled(model):
    return model.engines._compiled is not None


def whole(model):
    states = [item for agent in (*model.nodes, *model.links) for item in state_of(agent).items()]
    return [(name, repr(value)) for name, value in states if not callable(value)], model.datacollector.model_vars


def pair(model_class=MultilayerModel, **settings):
    return model_class(random_seed=1, **settings), model_class(random_seed=1, engine="agents", **settings)


def test_it_compiles_when_that_pays(monkeypatch):
    long, short, delta = MultilayerModel(), MultilayerModel(examples_per_epoch=20), DeltaModel()
    long.step(), short.step(), delta.run_model()
    assert (long.engine, is_compiled(long), is_compiled(short), is_compiled(delta)) == ("auto", True, False, False)
    for _ in range(20):
        short.step()
    assert is_compiled(short)
    monkeypatch.setattr(Engines, "_turns_in_this_process", 0)
    first = MultilayerModel()
    first.step()
    assert not is_compiled(first)


def test_batch_run_compiles_and_gives_the_agents_rows():
    with mock.patch.object(Engines, "_ready", autospec=True, side_effect=Engines._ready) as ready:
        rows = mesa.batch_run(MultilayerModel, {"random_seed": 1, "engine": [None, "agents"]}, max_steps=3)
    assert rows[0]["epoch_error"] == rows[1]["epoch_error"] and ready.call_args.args[0]._compiled


def set_twice(model):
    for factor in (2, 3):  # the second number may be given the memory of the weight that was there
        model.links[0].weight = 0.1 * factor * model.epoch


class Lazy(Link):
    def weight_change(self):
        return 0.0


EDITS = [
    set_twice,
    lambda model: setattr(model.links[1], "learning_rate", 0.1),
    lambda model: setattr(model.links[6], "weight", 1),
    lambda model: setattr(model.links[7], "carries_back", False),
    lambda model: setattr(model, "momentum", 0.5 - model.momentum),
    lambda model: setattr(model, "learning_rate", model.learning_rate * 0.9),
    lambda model: setattr(model.node("h1"), "function", abs),
    lambda model: setattr(model.node("h2"), "note", model.epoch),
    lambda model: setattr(model.links[2], "weight_change", lambda: 1e-4),
    lambda model: setattr(model.links[3], "transmit", lambda signal: signal),
    lambda model: setattr(model.links[5], "__class__", Lazy if type(model.links[5]) is Link else type(model.links[5])),
    lambda model: setattr(model.links[0], "weight", np.float32(0.1)),
    lambda model: setattr(model.links[0], "note", 10**400),
    lambda model: setattr(model.network, "learn", lambda: 0.25),
    lambda model: model.node("h1").lesion(),
    lambda model: model.links[4].freeze(),
    lambda model: model.add_node("h"),
    lambda model: model.step_phase(),
    lambda model: model.learn([1, 1], [0]),
    lambda model: model.predict([[0, 1]] * 40),
    lambda model: model.accuracy,
]


@pytest.mark.parametrize("seed", range(len(EDITS)))
def test_the_agents_are_up_to_date_whatever_is_edited(seed):
    auto, agents = pair(rule=["backprop", "feedback-alignment"][seed % 2])
    for edit in [lambda model: None, EDITS[seed], EDITS[seed], *random.Random(seed).sample(EDITS, 2)]:
        for model in (auto, agents):
            edit(model)
            model.step()
        assert whole(auto) == whole(agents) and (auto.epoch > 1 or is_compiled(auto))


class Counting(Link):
    count = 0
    fired = False

    def weight_change(self):
        self.count, self.fired = where(self.signal > 0.5, self.count + 1, self.count), self.signal > 0.5
        return super().weight_change()


def test_whole_numbers_and_truths_stay_so():
    auto, agents = pair(rule=Rule("counting", link=Counting, pure=True))
    for model in (auto, agents) * 2:
        model.step()
    assert is_compiled(auto), auto.why_not_compiled
    assert whole(auto) == whole(agents) and type(auto.links[0].count) is int


SEEN = []


class Logging(Link):
    def weight_change(self):
        SEEN.append(self.signal)
        return super().weight_change()


class Printing(Link):
    def weight_change(self):
        print(self.signal)
        return super().weight_change()


class Drawing(Link):
    def weight_change(self):
        return super().weight_change() * random.random()


@pytest.mark.parametrize("link", [Logging, Printing, Drawing])
@pytest.mark.parametrize("pure", [True, False])
def test_code_with_effects_is_run_as_often_as_on_the_agents(link, pure, capsys):
    seen = []
    for model in pair(rule=Rule("mine", link=link, pure=pure)):
        random.seed(0), SEEN.clear()
        model.step(), model.step()
        seen.append((whole(model), list(SEEN), capsys.readouterr().out, random.random()))
    assert seen[0] == seen[1]


def test_a_wiring_s_class_that_nobody_marked_pure_stays_on_the_agents_until_speed_is_asked_for():
    groups = [Group("in", 2, role="input"), Group("out", 1, role="output", node=type("Mine", (Node,), {}))]
    model = NetworkModel(wiring=Wiring(groups, [Connect("in", "out")]), examples_per_epoch=2000)
    model.step()
    assert not is_compiled(model) and "Mine" in model.why_not_compiled
    model.engine = "auto"
    model.step()
    assert is_compiled(model) and model.why_not_compiled is None


@pytest.mark.parametrize("kind", ["wrapper", "mock"])
def test_a_spy_put_on_our_class_in_mid_run_sees_every_call(kind, monkeypatch):
    model, calls, original = MultilayerModel(), [], Link.weight_change
    model.step()

    @functools.wraps(original)
    def spy(self):
        calls.append(self.signal)
        return original(self)

    monkeypatch.setattr(
        Link, "weight_change", spy if kind == "wrapper" else mock.Mock(side_effect=lambda: calls.append(0.0) or 0.0)
    )
    model.step()
    assert len(calls) == 9 * 500 and {type(signal) for signal in calls} == {float}


def test_a_debugger_finds_the_agents_at_work():
    model, reached = MultilayerModel(), set()
    model.step()
    tracer = sys.gettrace()
    sys.settrace(lambda frame, *_: reached.add(frame.f_code.co_name))
    try:
        model.step()
    finally:
        sys.settrace(tracer)
    assert "backpropagate" in reached


def test_a_saved_run_stays_quiet(tmp_path):
    rule = Rule("unmarked", link=Lazy)
    MultilayerModel(rule=rule).save(tmp_path / "run.json")
    model = load(tmp_path / "run.json", rule=rule)
    model.step()
    assert model.engine == "auto" and "not marked pure" in model.why_not_compiled


@pytest.mark.skipif(not hasattr(mesa.Model, "schedule_event"), reason="needs Mesa 3.5")
def test_events_come_when_they_do_in_a_plain_mesa_model():
    def times(base):
        class Scheduling(base):
            def step(self):
                super().step()
                self.seen.append(("step", self.time, self.steps))
                if self.steps in (2, 5):
                    self.schedule_event(self.note, after=0), self.schedule_event(self.note, after=1.5)

            def note(self):
                self.seen.append(("event", self.time, self.steps))

        model = Scheduling()
        model.seen = []
        for move in [model.step] * 6 + [lambda: model.run_for(2.5)] + [model.step] * 3:
            move()
            model.seen.append(model.time)
        return model.seen

    assert times(MultilayerModel) == times(mesa.Model)


def test_a_wrapper_of_our_function_is_the_user_s_code():
    def wrapped(function, gain):
        return functools.wraps(function)(lambda z: function(gain[0] * z))

    auto, agents = pair()
    for model in (auto, agents):
        gain = [1.0]
        model.node("h1").function = wrapped(model.node("h1").function, gain)
        for gain[0] in (1.0, 2.0, 3.0):
            model.step()
    assert whole(auto) == whole(agents)


SCALE = 1.0


def test_a_global_may_change_at_every_step(monkeypatch):
    rule = Rule("mine", link=type("Mine", (Link,), {"weight_change": lambda self: SCALE}), pure=True)
    model = MultilayerModel(rule=rule, hidden=0, examples_per_epoch=1, weight_range=0, engine="compiled")
    for step in range(40):
        monkeypatch.setitem(globals(), "SCALE", float(step))
        model.step()
    assert model.links[0].weight == sum(range(40)) and not hasattr(model.network.snapshot().agents.before, "before")


def test_recordings_that_are_wasted_become_rare():
    model, recordings = MultilayerModel(hidden=4, examples_per_epoch=300), []
    for step in range(64):
        model.links[step % 9].lesioned = not model.links[step % 9].lesioned
        model.step()
        recordings.append(is_compiled(model))
    assert 2 <= sum(recordings) <= 8


def test_the_history_s_columns_may_be_rearranged():
    model, twin = pair()
    model.datacollector.model_vars = dict(sorted(model.datacollector.model_vars.items()))
    model.step(), twin.step()
    assert model.datacollector.model_vars == twin.datacollector.model_vars


def test_compiling_ahead_records_once_for_like_models_and_anew_for_another():
    from nnagents.engines.compiled import programs

    def recordings(seed, edit=lambda model: None):
        model, plain = (MultilayerModel(hidden=7, random_seed=seed, **more) for more in ({}, {"engine": "agents"}))
        edit(model), edit(plain)
        with mock.patch.object(programs, "record", wraps=programs.record) as record:
            model.engines.compile_ahead(lambda: model._undone(model.step))
            assert whole(model) == whole(plain)
            model.step(), plain.step()
        assert is_compiled(model) and whole(model) == whole(plain)
        return record.call_count

    assert [recordings(1), recordings(2)] == [2, 0]
    assert recordings(3, lambda model: model.links[0].freeze()) == 2
    assert recordings(3, lambda model: model.links[1].freeze()) == 2
    assert [recordings(3, lambda model, n=n: model.links[n].remove()) for n in (0, 1, 1)] == [2, 2, 0]


def test_a_few_rows_are_compiled_once_they_add_up_but_not_after_each_edit():
    from nnagents.engines.agents import AgentEngine

    rows = [[0, 1], [0.3, -2], [1, 1], [0, 0]]
    model, plain = pair(hidden=8, reporters={"answers": lambda model: model.activations(rows).to_numpy().tolist()})

    def rows_on_the_agents(action):
        action(plain)
        with mock.patch.object(AgentEngine, "each", autospec=True, side_effect=AgentEngine.each) as each:
            action(model)
        assert whole(model) == whole(plain)
        return sum(len(call.args[2]) for call in each.call_args_list)

    def train(model):
        for _ in range(60):
            model.step()

    assert rows_on_the_agents(train) >= 100
    assert rows_on_the_agents(train) == 0
    model.links[0].weight = plain.links[0].weight = 3.0
    assert model.activations(rows).equals(plain.activations(rows))
    model.links[0].lesioned = plain.links[0].lesioned = True
    assert rows_on_the_agents(lambda model: [model.predict(rows) for _ in range(50)]) == 200
    assert model.activations(rows).equals(plain.activations(rows))
