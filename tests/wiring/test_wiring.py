import math
import runpy
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from nnagents import (
    UPDATE,
    Connect,
    Group,
    Link,
    MultilayerModel,
    NetworkModel,
    Node,
    Patterns,
    Phase,
    Rule,
    Wiring,
    check_rule,
    load,
    summarise,
    sweep,
    where,
)
from nnagents.rules import BUILT_IN

IN, H, OUT = Group("in", 2, role="input"), Group("h", 3), Group("out", 1, role="output")
LAYERS = [Connect("in", "h"), Connect("h", "out")]
SKIP = Wiring([IN, H, OUT], [*LAYERS, Connect("in", "out")], name="skip")
every_rule = pytest.mark.parametrize("rule", BUILT_IN, ids=lambda rule: rule.name)


def weights(model):
    return {link.name: link.weight for link in model.links}


def echo(delay, **settings):
    """Its output is its input, so many examples late."""
    groups = [Group("in", 1, "input"), Group("out", 1, "output", "linear", bias=False)]
    wiring = Wiring(groups, [Connect("in", "out", delay=delay, weight=1)])
    return NetworkModel(wiring=wiring, **{"target_function": Patterns([1], [1]), "learning_rate": 0} | settings)


@every_rule
def test_layers_as_a_wiring_are_the_multilayer_model(rule):
    settings = {"rule": rule, "random_seed": 4, "examples_per_epoch": 20}
    models = NetworkModel(wiring=Wiring([IN, H, OUT], LAYERS), **settings), MultilayerModel(hidden=3, **settings)
    for model in models:
        model.step()
    assert weights(models[0]) == weights(models[1])


@every_rule
def test_every_rule_learns_with_skip_links(rule):
    runs = sweep(NetworkModel, {"wiring": SKIP, "rule": rule}, seeds=20, max_steps=200, stop="solved", progress=False)
    assert runs["solved_at"].count() > 10 and set(runs["wiring"]) == {"skip"}


@every_rule
def test_every_rule_learns_from_a_delayed_link(rule):
    bits = np.random.default_rng(0).integers(2, size=41)
    task = Patterns(bits[1:], [math.nan, *bits[1:-1]], sequences=[0] * 40)
    wiring = Wiring([Group("in", 1, "input"), H, OUT], [Connect("in", "h", delay=1), Connect("h", "out")])
    grid = {"wiring": wiring, "rule": rule, "target_function": task}
    assert (sweep(NetworkModel, grid, seeds=5, max_steps=20, progress=False)["accuracy"] == 1).all()


def test_groups_take_the_tasks_columns_in_order():
    groups = [Group("a", 1, "input"), Group("y", 1, "output", "linear", False), Group("b", (1, 2), "input")]
    groups.append(Group("z", 2, "output", "linear", bias=False))
    connections = [Connect("a", "y", weight=2), Connect("b", "z", "one-to-one", weight=3, frozen=True)]
    model = NetworkModel(wiring=Wiring(groups, connections), target_function=Patterns([[1, 2, 3]], [[0, 0, 0]]))
    assert model.predict([1, 10, 100]) == [2, 30, 300]
    assert [(node.name, node.group, node.pos) for node in model.nodes][1:4] == [
        ("y1", "y", None),
        ("b1", "b", (0, 0)),
        ("b2", "b", (0, 1)),
    ]
    model.step()
    assert weights(model)["b1->z1"] == 3 and weights(model)["a1->y1"] != 2


def test_a_share_is_drawn_from_the_wirings_seed_alone():
    def links(wiring_seed, run_seed):
        wiring = Wiring(
            [Group("in", 10, "input"), Group("out", 20, "output")], [Connect("in", "out", 0.2)], "", wiring_seed
        )
        model = NetworkModel(wiring=wiring, target_function=Patterns(np.eye(10), np.eye(10, 20)), random_seed=run_seed)
        return {link.name for link in model.links if link.source.group == "in"}

    assert len(links(0, 0)) == 40 and links(0, 0) == links(0, 1) != links(1, 0)


@pytest.mark.parametrize("delay", [1, 3])
def test_a_delayed_link_delivers_late_and_starts_each_sequence_empty(delay, engine):
    model = echo(delay, engine=engine)
    inputs = np.arange(1.0, 41)
    answers = model.predict(Patterns(inputs, inputs, sequences=inputs > 25))
    assert np.ravel(answers).tolist() == [0] * delay + [*inputs[: 25 - delay]] + [0] * delay + [*inputs[25:-delay]]


def test_a_delayed_link_learns_from_what_it_delivered():
    model = echo(1, learning_rate=0.1)
    model.learn([2], [0])
    assert model.predict([[7], [8]]) == [[2], [2]]
    model.learn([5], [3])
    assert model.links[0].weight == pytest.approx(1 + 0.1 * (3 - 2) * 2)
    model.start_sequence()
    assert model.predict([7]) == [0]


@pytest.mark.parametrize("order", ["random", "shuffled", "fixed"])
def test_sequences_are_shown_whole_also_after_a_switch_of_task(order):
    task = Patterns(range(6), [0] * 6, sequences=list("aaabbc"))
    model, shown = echo(1, order=order, random_seed=1), ""
    model.step_examples(4)
    model.target_function = task
    for _ in range(60):
        model.step_examples()
        shown += f"{model.node('in1').activation:g}"
    assert shown.replace("012", "").replace("34", "").replace("5", "") == ""
    assert (shown == "012345" * 10) == (order == "fixed")


@every_rule
def test_a_missing_target_teaches_nothing_and_counts_in_no_error(rule, engine):
    task = Patterns([[0, 1], [1, 1]], [[1, math.nan], [math.nan, math.nan]])
    settings = {"target_function": task, "order": "fixed", "examples_per_epoch": 2, "random_seed": 1}
    model = MultilayerModel(rule=rule, hidden=0, engine=engine, **settings)
    start, error = weights(model), (1 - model.predict([0, 1])[0]) ** 2
    assert model.evaluate()["error"] == error
    model.step_examples()
    taught = weights(model)
    model.step_examples()
    assert model.epoch_error == error and weights(model) == taught != start
    assert all(taught[name] == start[name] for name in start if name.endswith("out2"))


def test_contrastive_hebbian_learning_takes_loops_and_learns_nothing_without_a_target():
    wiring = Wiring([IN, H, OUT], [*LAYERS, Connect("h", "h", [(0, 1), (2, 0)]), Connect("out", "h")])
    model = NetworkModel(wiring=wiring, rule="contrastive-hebbian", weight_range=2, random_seed=0)
    start = weights(model)
    model.learn([0, 1], [math.nan])
    assert weights(model) == start
    runs = sweep(NetworkModel, {"wiring": wiring, "rule": "contrastive-hebbian"}, seeds=10, progress=False)
    assert runs["solved_at"].count() > 5


def test_without_a_delay_a_message_waits_for_the_next_call():
    groups = [Group("in", 1, "input"), Group("out", 1, "output", "linear", bias=False)]
    wiring = Wiring(groups, [Connect("in", "out", weight=1), Connect("out", "out", weight=10)])
    rule = Rule("twice", respond=[Phase("propagate")] * 3, learn=[UPDATE])
    assert NetworkModel(wiring=wiring, rule=rule, target_function=Patterns([1])).predict([1]) == [111]


class Competing(Node):
    def propagate(self):
        self.tell_group(self.collect(), self.compete)

    def receive(self, message):
        super().receive(message)
        self.net_input = self.inbox

    def compete(self, group):
        self.activation = where(self.net_input == group.maximum, 1.0, 0.0)

    def announce(self):
        self.send_back(self.activation)


class Following(Link):
    def weight_change(self):
        return self.learning_rate * self.gradient * (self.signal - self.weight)


def test_winner_take_all_without_targets(engine):
    wiring = Wiring([IN, Group("map", 2, "output", bias=False, node=Competing)], [Connect("in", "map")])
    rule = Rule("competitive", link=Following, learn=[Phase("announce", "map"), UPDATE], pure=True)
    settings = {"wiring": wiring, "target_function": Patterns([[1, 0], [-1, 0]]), "learning_rate": 0.1}
    model = NetworkModel(rule=rule, engine=engine, random_seed=0, **settings)
    model.step()
    assert sorted(model.weights().T.to_numpy().round(6).tolist()) == [[-1, 0], [1, 0]]
    assert (model.epoch_error, model.accuracy, model.solved_at, model.evaluate()["error"]) == (None,) * 4
    runs = sweep(NetworkModel, settings | {"rule": rule}, max_steps=1, engine=engine)
    assert summarise(runs).to_dict("records") == [{"runs": 1, "diverged": 0, "failed": 0}]
    assert check_rule(rule, **settings).ok


def test_edits_act_and_keep_mesa_in_step(engine):
    model = NetworkModel(wiring=Wiring([IN, H, OUT], LAYERS), random_seed=1, examples_per_epoch=10, engine=engine)
    removed, gone = model.link("in1", "h1"), model.node("h2")
    ids, weight = {agent.unique_id for agent in model.agents}, removed.weight
    removed.remove()
    gone.remove()
    added, node = model.connect("in2", "out1", weight=0.1), model.add_node("h")
    model.step()
    assert removed.weight == weight and added.weight != 0.1
    assert node.name == "h4" and {link.name for link in (*node.incoming, *node.outgoing)} == {
        "bias->h4",
        "in1->h4",
        "in2->h4",
        "h4->out1",
    }
    assert set(model.agents) == {*model.nodes, *model.links} and "h2" not in " ".join(weights(model))
    assert len({agent.unique_id for agent in model.agents}) == len(model.agents) and node.unique_id not in ids


def test_an_added_agent_has_a_stream_from_its_name_and_shifts_no_other():
    first, second = (MultilayerModel(random_seed=1) for _ in range(2))
    second.connect("in1", "out1")
    assert first.connect("in2", "out1").weight == second.connect("in2", "out1").weight != weights(second)["in1->out1"]
    assert weights(first).items() <= weights(second).items()


def test_a_rules_edits_are_undone_with_a_step_that_fails():
    class Growing(Node):
        def grow(self):
            self.model.add_node("h")
            self.model.links[0].remove()
            if len(self.model.nodes) == 9:
                raise KeyError("oops")

    rule = Rule("growing", node=Growing, learn=[UPDATE, Phase("grow", "outputs")])
    model = MultilayerModel(rule=rule, examples_per_epoch=2)
    model.step()
    before = weights(model), model.predict([0, 1])
    with pytest.raises(KeyError):
        model.step()
    assert (weights(model), model.predict([0, 1])) == before and len(model.nodes) == 8
    assert set(model.agents) == {*model.nodes, *model.links}


def test_looking_inside():
    task = Patterns([[0, 1], [1, 1]], [1, 0], labels=["odd", "even"])
    model = NetworkModel(wiring=SKIP, target_function=task, weight_range=1, random_seed=0)
    w, seen = model.weights(), model.activations()
    hidden = 1 / (1 + np.exp(-seen[["bias", "in1", "in2"]] @ w.loc[["bias", "in1", "in2"], ["h1", "h2", "h3"]]))
    assert seen.index.tolist() == ["odd", "even"] and seen[["h1", "h2", "h3"]].to_numpy() == pytest.approx(hidden)
    assert model.activations([[1, 1]]).iloc[0].equals(seen.loc["even"]) and np.isnan(w.loc["h1", "h2"])
    outputs = np.ravel(model.predict([[0, 0], [0, 1], [1, 0], [1, 1]]))
    expected = np.mean((outputs - [0, 1, 1, 1]) ** 2), np.mean((outputs > 0.5) == [0, 1, 1, 1])
    assert tuple(model.evaluate("or")) == pytest.approx(expected)
    graph = model.to_networkx()
    assert graph["in1"]["out1"]["weight"] == w.loc["in1", "out1"] and graph.nodes["h2"]["group"] == "h"
    assert nx.is_directed_acyclic_graph(graph) and graph.number_of_edges() == w.count().sum() == 15


def test_two_links_between_the_same_nodes_are_kept_apart():
    model = NetworkModel(wiring=SKIP)
    late = model.connect("in1", "out1", 5, delay=2)
    assert model.link("in1", "out1", delay=2) is late and model.weights().loc["in1 (delay 2)", "out1"] == 5
    assert model.to_networkx()["in1"]["out1"][2]["weight"] == 5
    with pytest.raises(ValueError, match="delay=0 or delay=2"):
        model.link("in1", "out1")


def test_a_wiring_with_code_of_its_own_is_handed_over(tmp_path):
    wiring = Wiring([IN, H, OUT], [Connect("in", "h", link=Following), LAYERS[1]], name="mine")
    model = NetworkModel(wiring=wiring)
    model.save(tmp_path / "run.json")
    with pytest.raises(ValueError, match=r"your own wiring 'mine'.*wiring=\.\.\."):
        load(tmp_path / "run.json")
    assert weights(load(tmp_path / "run.json", wiring=wiring)) == weights(model)


def test_patterns_find_their_kind_and_pair_by_index():
    kinds = [Patterns([0, 1], targets).kind for targets in (np.eye(2), [0, 1], [-1, 1], [0.5, 1], None)]
    assert kinds == ["classes", "bits", "signs", "numbers", "unsupervised"]
    task = Patterns(pd.DataFrame({"x": [1, 2]}, ["a", "b"]), pd.Series([20, 10], ["b", "a"]))
    assert task.examples.tolist() == [[1, 10], [2, 20]]


def test_a_pattern_may_be_laid_out_as_a_grid():
    images = np.arange(12).reshape(2, 2, 3)
    model = MultilayerModel(target_function=Patterns(images, [0, 1]))
    assert model.predict(images[1]) == model.predict(images)[1] == model.predict(list(range(6, 12)))


class Greedy(Node):
    def propagate(self):
        self.activation, self.inbox = self.inbox, 0.0
        self.send(self.activation)


def network(*connections, groups=(IN, H, OUT), **settings):
    return NetworkModel(wiring=Wiring(groups, [*LAYERS, *connections]), **settings)


SOFTMAX_OUT = {"groups": (IN, H, Group("out", 2, "output", "softmax")), "target_function": "encoder-2"}


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: network(Connect("in", "outt")), "no group 'outt'. Did you mean 'out'"),
        (lambda: network(target_function="parity-3"), "'parity-3' needs 3 inputs and 1 output, but .* has 2 inputs"),
        (lambda: network(groups=(IN, H, Group("idle", 2), OUT)), "Nothing from the inputs reaches idle1"),
        (lambda: Wiring([IN, H, OUT], [Connect("in", "h", [(0, 0), (1, 1)]), LAYERS[1]]), "reaches h3"),
        (lambda: network(groups=(IN, Group("h", (10**6, 10**6)), OUT)), "links, but .* at most 250,000"),
        (lambda: network(groups=(IN, H, H, OUT)), "2 groups called 'h'"),
        (lambda: network(groups=(IN, Group("h", 11), Group("h1", 1), OUT)), "2 nodes called 'h11'"),
        (lambda: network(Connect("in", "h", [(0, 0)])), "2 links called 'in1->h1'"),
        (lambda: network(Connect("in", "out", "one-to-one")), "'in' has 2 nodes and 'out' has 1"),
        (lambda: network(Connect("in", "out", [(2, 0)])), r"the place \(2, 0\)"),
        (lambda: network(Connect("h", "in")), "into an input group"),
        (lambda: Connect("in", "h", "one to one"), "Did you mean 'one-to-one'"),
        (lambda: Connect("h", "h", 1), "pattern of .* a share above 0.0 and up to 1.0"),
        (lambda: Connect("in", "h", delay=-1), "delay of Connect"),
        (lambda: Connect(IN, H), "a group's name"),
        (lambda: Group("h", 2, role="outputs"), "Did you mean 'output'"),
        (lambda: Group("h", 0), "The size of group 'h' is 0"),
        (lambda: NetworkModel(), "needs a wiring"),
        (lambda: network(Connect("h", "h")), r"Connect\('h', 'h'\).*'backprop'.*delay=1"),
        (lambda: network(groups=(IN, OUT, H), rule="predictive-coding"), "list the groups in the order"),
        (lambda: network().connect("out1", "h1"), "The link out1->h1 .* delay=1"),
        (lambda: network().connect("in1", "h1"), "a link in1->h1 already"),
        (lambda: network().add_node("out"), "the task decides"),
        (lambda: network().node("in1").remove(), "the task needs it"),
        (lambda: network(target_function=Patterns([[0, 1]])), "'backprop' learns from targets"),
        (lambda: network(rule="contrastive-hebbian", **SOFTMAX_OUT), "not defined for the softmax of group 'out'"),
        (lambda: network(rule="predictive-coding", loss="cross-entropy"), "squared error only"),
        (lambda: network(output_activation="tanh", loss="cross-entropy"), "sigmoid or softmax"),
        (lambda: network(output_activation="softmax"), "would always be 1"),
        (lambda: network(target_function=Patterns([[0, 1]], [2]), loss="cross-entropy"), "targets from 0 to 1"),
        (lambda: network(rule=Rule("r", learn=[Phase("propagate", "link")])), "Did you mean 'links'"),
        (lambda: network(groups=(IN, Group("h", 2, node=Node), OUT), rule="predictive-coding"), "class of group 'h'"),
        (lambda: network(Connect("h", "h", delay=1), rule=Rule("r", node=Greedy)), r"self.collect\(\)"),
        (lambda: Patterns([[0, 1], [1]]), "same length"),
        (lambda: Patterns([[0, math.nan]]), "Row 0 of inputs"),
        (lambda: Patterns([0, 1], [1]), "2 rows of inputs but 1 of targets"),
        (lambda: Patterns([0, 1, 0], sequences=[1, 2, 1]), "sequence 1 have to stand together"),
    ],
)
def test_a_mistake_is_refused_by_name(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()


def test_a_sweep_refuses_a_bad_wiring_before_it_runs():
    with pytest.raises(ValueError, match="delay=1"):
        sweep(NetworkModel, {"wiring": [SKIP, Wiring([IN, H, OUT], [*LAYERS, Connect("h", "h")])]})


def example(name):
    return runpy.run_path(str(Path(__file__).parents[2] / "examples" / f"{name}.py"))


def test_dropout_is_on_in_training_and_off_in_predict():
    model = example("dropout")["model"]
    hidden, w = model.activations([[0.3, 0.1]]).filter(regex="^h"), model.weights()
    assert hidden.iloc[0].tolist() == pytest.approx(np.tanh([1, 0.3, 0.1] @ w.iloc[:3, :32]).tolist())
    assert 4 < sum(node.activation == 0 for node in model.nodes) < 28


def test_direct_feedback_against_a_matrix_calculation():
    settings = {"hidden": "3-2", "activation": "tanh", "target_function": "encoder-2", "learning_rate": 1}
    model = MultilayerModel(rule=example("direct_feedback")["DIRECT"], **settings)
    seen = model.activations([[1, 0]]).iloc[0]
    errors = [1, 0] - seen[["out1", "out2"]]
    model.learn([1, 0], [1, 0])
    for node in model.nodes[3:8]:
        feedback = [node.fixed_uniform(number, -1, 1) for number in range(2)]
        assert model.link("bias", node).change == pytest.approx((1 - seen[node.name] ** 2) * (errors @ feedback))


def test_others_links_each_node_of_a_group_to_all_but_itself():
    groups = [Group("in", 2, role="input"), Group("h", 3), Group("out", 1, role="output")]
    wiring = Wiring(groups, [Connect("in", "h"), Connect("h", "h", "others", delay=1), Connect("h", "out")])
    model = NetworkModel(wiring=wiring)
    assert wiring.link_count == len(model.links) == 4 + 6 + 6 + 3
    model.add_node("h")
    hidden = ["h1", "h2", "h3", "h4"]
    assert np.array_equal(model.weights().loc[hidden, hidden].isna(), np.eye(4))
    with pytest.raises(ValueError, match="for a group's links to itself"):
        Connect("in", "h", "others")
