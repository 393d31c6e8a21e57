"""A protocol gives what a loop over `step` gives, wherever it runs."""

import copy
import pickle

import mesa
import numpy as np
import pandas as pd
import pytest

from nnagents import (
    Connect,
    Dataset,
    DeltaModel,
    Freeze,
    Group,
    Heal,
    Lesion,
    Link,
    MultilayerModel,
    NetworkModel,
    Node,
    Patterns,
    PerceptronModel,
    Protocol,
    Repeat,
    Rest,
    Rule,
    Train,
    Unfreeze,
    Wiring,
    load,
    plane,
    read_results,
    sweep,
)

pytestmark = pytest.mark.slow

AB = Patterns([[0, 0], [0, 1], [1, 0]], [0, 1, 1], name="AB")
AC = Patterns([[1, 1], [0, 1]], [0, 0], name="AC")
BOTH = Patterns([[0, 0], [0, 1], [1, 0], [1, 1], [0, 1]], [0, 1, 1, 0, 0])
SETTINGS = {"hidden": 4, "examples_per_epoch": 7, "learning_rate": 2.0}
EVERYTHING = Protocol(
    [
        Train(AB, 60, until="AB_error < 0.12"),
        Freeze("in->h"),
        Rest(2, decay=0.01),
        Lesion("h1"),
        Train(AC, 3, learning_rate=0.1, momentum=0.5, examples_per_epoch=4),
        Heal("h1"),
        Unfreeze("h"),
        Repeat(
            2, [Lesion("h", share=0.25), Train([AB, AC], 2), Lesion("in1->h2"), Train("xor", 20, "epoch_error < 0.27")]
        ),
        Heal("h"),
    ],
    name="everything",
    tests=["and"],
)
TESTS = {"AB": AB, "AC": AC, "xor": "xor", "and": "and"}
SCORES = [f"{name}_{score}" for name in TESTS for score in ("error", "accuracy")]
QUIET = {"progress": False, "workers": 1}


def weights(model):
    return [link.weight for link in model.links]


def history(model):
    return model.datacollector.get_model_vars_dataframe()


def lesioned(model):
    return " ".join(agent.name for agent in (*model.nodes, *model.links) if agent.lesioned)


def by_hand(seed, order, drawn):
    """EVERYTHING without a protocol. `drawn` has the node that each share lesioned."""
    model, rows = MultilayerModel(target_function=AB, random_seed=seed, order=order, **SETTINGS), []

    def note(error):
        scores = {f"{name}_{k}": v for name, task in TESTS.items() for k, v in model.evaluate(task).items()}
        rows.append(scores | {"epoch_error": error, "weights": weights(model), "lesioned": lesioned(model)})

    def train(task, steps, until=lambda: False):
        model.target_function = task
        for _ in range(steps):
            model.step()
            note(model.epoch_error)
            if until():
                break

    note(model.epoch_error)
    train(AB, 60, lambda: model.evaluate(AB)["error"] < 0.12)
    from_inputs = [link for link in model.links if link.source.group == "in"]
    for link in from_inputs:
        link.freeze()
    for _ in range(2):
        for link in set(model.links) - set(from_inputs):
            link.weight *= 1 - 0.01
        note(np.nan)
    model.node("h1").lesion()
    model.learning_rate, model.momentum, model.examples_per_epoch = 0.1, 0.5, 4
    train(AC, 3)
    model.learning_rate, model.momentum, model.examples_per_epoch = 2.0, 0.0, 7
    model.node("h1").heal()
    for link in from_inputs:
        link.unfreeze()
    for node in drawn:
        model.node(node).lesion()
        train(BOTH, 2)
        model.link("in1", "h2").lesion()
        train("xor", 20, lambda: model.epoch_error < 0.27)
    return pd.DataFrame(rows)


REPORTERS = {"weights": weights, "lesioned": lesioned}


def run(seed=1, protocol=EVERYTHING, model_class=MultilayerModel, **settings):
    model = model_class(protocol=protocol, random_seed=seed, reporters=REPORTERS, **settings)
    model.run_model()
    return model


def drawn_nodes(rows):
    late = rows[rows["stage"] >= 4]["lesioned"]
    return list(dict.fromkeys(name for names in late for name in names.split() if "->" not in name))


def assert_same(first, second, columns):
    frames = (rows[columns].reset_index(drop=True) for rows in (first, second))
    pd.testing.assert_frame_equal(*frames, check_exact=True, check_dtype=False)


@pytest.mark.parametrize("order", ["random", "shuffled"])
@pytest.mark.parametrize("seed", [1, 2])
def test_every_kind_of_stage_equals_a_loop_by_hand(seed, order, engine):
    model = run(seed, order=order, engine=engine, **SETTINGS)
    rows = history(model)
    assert len(drawn_nodes(rows)) == 2
    assert_same(rows, by_hand(seed, order, drawn_nodes(rows)), [*SCORES, "epoch_error", *REPORTERS])
    assert (lesioned(model), model.learning_rate, model.finished) == ("in1->h2", 2.0, True)
    assert list(rows.drop_duplicates("stage")["stage_name"]) == ["start", "AB", "rest", "AC", *["AB+AC", "xor"] * 2]
    assert list(rows["stage_step"][1:]) == list(rows[1:].groupby("stage").cumcount() + 1)


@pytest.mark.parametrize("order", ["random", "shuffled"])
def test_a_sweep_equals_the_loop_although_its_runs_change_stage_at_different_times(order, engine):
    grid = SETTINGS | {"protocol": EVERYTHING, "order": order}
    runs = sweep(MultilayerModel, grid, seeds=8, every=1, reporters=REPORTERS, engine=engine, **QUIET)
    assert runs[runs["stage"] == 1].groupby("run")["step"].max().nunique() > 3
    assert len({tuple(drawn_nodes(rows)) for _, rows in runs.groupby("run")}) > 3
    for seed, rows in runs.groupby("random_seed"):
        assert_same(rows, by_hand(seed, order, drawn_nodes(rows)), [*SCORES, "epoch_error", *REPORTERS])
        assert list(rows["step"]) == list(range(len(rows)))
        assert list(rows["finished"]) == [False] * (len(rows) - 1) + [True]


@pytest.mark.parametrize("options", [{}, {"every": "stage"}, {"every": 5, "max_steps": 23}, {"stop": "stage == 3"}])
@pytest.mark.parametrize("order", ["fixed", "random"])
def test_both_engines_give_one_table(options, order, tmp_path):
    grid = SETTINGS | {"protocol": EVERYTHING, "order": order, "learning_rate": [1.5, 2.0], "momentum": [0, 0.1]}
    reporters = {"rate": "learning_rate", "tick": lambda model: model.epoch + model.steps, "lesioned": lesioned}
    reporters |= {"seed": lambda model: model.random_seed + model.random.random() + model.rng.random()}
    reporters |= {"now": lambda model: f"{model.stage_name} {model.target_function} {model.AB_error}"}
    tables = [
        sweep(MultilayerModel, grid, seeds=2, engine=engine, reporters=reporters, **options, **QUIET)
        for engine in ("agents", "compiled")
    ]
    pd.testing.assert_frame_equal(*tables, check_exact=True)
    assert set(tables[0]["status"]) == {"ok"} and list(tables[0]["tick"]) == list(2 * tables[0]["step"])
    for _ in range(2):
        path = sweep(MultilayerModel, grid, seeds=2, out=tmp_path / "runs.csv", **options, **QUIET)
    pd.testing.assert_frame_equal(read_results(path), tables[0].drop(columns=list(reporters)), check_exact=True)


def test_every_stage_reports_the_ends():
    grid = SETTINGS | {"protocol": EVERYTHING}
    each, ends, some = (sweep(MultilayerModel, grid, seeds=3, every=every, **QUIET) for every in (1, "stage", 4))
    is_end = ~each.duplicated(["run", "stage"], keep="last")
    assert_same(ends, each[is_end], list(each))
    assert_same(some, each[is_end | (each["step"] % 4 == 0)], list(each))


@pytest.mark.parametrize("order", ["random", "fixed"])
def test_a_run_goes_on_from_a_save_at_any_point(order, engine, tmp_path):
    settings = SETTINGS | {"order": order, "engine": engine}
    whole = run(**settings)
    model = MultilayerModel(protocol=EVERYTHING, random_seed=1, reporters=REPORTERS, **settings)
    moves = [lambda: model.step_examples(3), lambda: model.step_phase(), lambda: model.step()]
    for turn in range(10_000):
        if model.stopped:
            break
        moves[turn % 3]()
        if model.stage > 1 or turn < 4:
            model.save(tmp_path / "run.json")
            before = model.settings | {"stage": model.stage_name, "target_function": model.target_function}
            model = load(tmp_path / "run.json", reporters=REPORTERS)
            after = model.settings | {"stage": model.stage_name, "target_function": model.target_function}
            assert after | {"protocol": None} == before | {"protocol": None}
    assert_same(history(model), history(whole), list(history(whole)))
    assert (weights(model), lesioned(model), model.learning_rate) == (weights(whole), lesioned(whole), 2.0)


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_goes_on_in_mid_stage(copied):
    model = MultilayerModel(protocol=EVERYTHING, random_seed=1, reporters={"rate": "learning_rate"}, **SETTINGS)
    while model.stage < 3:
        model.step()
    twin = copied(model)
    model.run_model(), twin.run_model()
    assert_same(history(model), history(twin), list(history(model)))


def test_a_run_opens_without_its_reporters_and_keeps_their_history(tmp_path, caplog):
    model = run(**SETTINGS)
    model.save(tmp_path / "run.json")
    assert list(history(load(tmp_path / "run.json"))["lesioned"]) == list(history(model)["lesioned"])
    assert "no reporter to go on with it" in caplog.text


def test_batch_run_ends_with_the_protocol():
    grid = SETTINGS | {"protocol": EVERYTHING, "random_seed": [1, 2], "reporters": [REPORTERS]}
    rows = pd.DataFrame(mesa.batch_run(MultilayerModel, grid, display_progress=False))
    ours = sweep(MultilayerModel, SETTINGS | {"protocol": EVERYTHING}, seeds=[1, 2], reporters=REPORTERS, **QUIET)
    assert_same(rows, ours, [*SCORES, "stage", "stage_step", "finished", "weights"])


def test_workers_get_the_protocol_and_the_reporters():
    grid, reporters = SETTINGS | {"protocol": EVERYTHING}, {"first": lambda model: model.links[0].weight}
    one, two = (
        sweep(MultilayerModel, grid, seeds=70, reporters=reporters, workers=workers, progress=False)
        for workers in (1, 2)
    )
    pd.testing.assert_frame_equal(one, two, check_exact=True)


class Noting(Node):
    def backpropagate(self):
        self.model.shown.append(self.target)
        super().backpropagate()


def targets_shown(stages, **settings):
    wiring = Wiring([Group("in", 1, "input"), Group("out", 1, "output", node=Noting)], [Connect("in", "out")])
    model = NetworkModel(wiring=wiring, protocol=Protocol(stages), **settings)
    model.shown = []
    model.run_model()
    return model.shown


def test_in_a_fixed_order_a_stage_starts_at_its_first_row_and_tasks_take_turns():
    low, high = Patterns([0] * 4, [1, 2, 3, 4], name="low"), Patterns([0] * 2, [10, 20], name="high")
    stages = [Train(low, 1), Train(low, 2), Train([low, high], 2)]
    assert targets_shown(stages, order="fixed", examples_per_epoch=3) == [1, 2, 3, 1, 2, 3, 4, 1, 2, 1, 10, 2, 3, 20, 4]
    assert targets_shown([Train(low, 1), Train(low, 1, order="fixed")], examples_per_epoch=3)[3:] == [1, 2, 3]


def test_interleaved_sequences_stay_whole():
    first = Patterns([0] * 5, [1, 2, 3, 4, 5], name="first", sequences="aaabb")
    second = Patterns([0] * 2, [6, 7], name="second", sequences="aa")
    shown = targets_shown([Train([first, second], 20)], examples_per_epoch=7, random_seed=1)
    text = "".join(str(int(target)) for target in shown)
    assert [text.count(sequence) for sequence in ("123", "45", "67")] == [20] * 3
    assert targets_shown([Train([first, second], 1)], examples_per_epoch=7, order="fixed") == [1, 2, 3, 6, 7, 4, 5]


def test_a_stage_s_settings_hold_for_it_alone_and_one_set_by_hand_stays():
    protocol = Protocol([Train("or", 2, learning_rate=0.1), Train("or", 1), Train("or", 2, learning_rate=0.2), Rest(1)])
    reporters = {"rate": "learning_rate", "of_link": lambda model: model.links[0].learning_rate}
    model = MultilayerModel(protocol=protocol, reporters=reporters, examples_per_epoch=2)
    for _ in range(4):
        model.step()
    model.learning_rate = 0.7
    model.run_model()
    assert list(history(model)["rate"]) == list(history(model)["of_link"]) == [0.5, 0.1, 0.1, 0.5, 0.2, 0.7, 0.7]


def test_each_stage_is_solved_anew():
    protocol = Protocol([Train("or", 50, "solved"), Rest(1, decay=1), Train("or", 50, "solved")])
    ends = history(run(protocol=protocol, engine="compiled")).groupby("stage").last()
    assert list(ends["solved_at"][[1, 3]]) == list(ends["epoch"][[1, 3]])
    assert 2 < ends["stage_step"][3] < 50


def test_shares_are_drawn_evenly_from_those_that_are_left():
    protocol = Protocol([Train("or", 1), Repeat(4, [Lesion("h", share=0.25), Rest(1)]), Heal("h", 0.5), Rest(1)])
    grid = {"protocol": protocol, "hidden": 4, "examples_per_epoch": 1}
    runs = sweep(MultilayerModel, grid, seeds=200, every="stage", reporters={"lesioned": lesioned}, **QUIET)
    assert list(runs["lesioned"].str.split().str.len()) == [0, 0, 1, 2, 3, 4, 2] * 200
    assert runs[runs["stage"] == 2]["lesioned"].value_counts().between(30, 70).sum() == 4


def test_a_task_with_held_out_rows_is_tested_on_those_and_a_large_one_on_all_at_the_end(engine):
    large = plane("circle", points=3000)
    protocol = Protocol([Train("moons", 2)], tests=[large])
    grid = {"protocol": protocol, "hidden": 2, "examples_per_epoch": 20}
    runs = sweep(MultilayerModel, grid, every=1, engine=engine, **QUIET)
    model = MultilayerModel(**grid, random_seed=0, engine=engine)
    model.run_model()
    held_out = Patterns(large.held_out[:, :2], large.held_out[:, 2])
    assert runs[f"{large.name}_error"].iloc[-1] == model.evaluate(held_out)["error"]
    assert getattr(model, f"{large.name}_error") == model.evaluate(held_out)["error"]
    assert list(runs["moons_error"]) == list(runs["test_error"]) and list(runs["sampled"]) == [True, True, False]


def test_tables_keep_the_coding_of_the_first(tmp_path):
    first = Dataset(pd.DataFrame({"x": np.arange(40.0)}), np.arange(40.0) / 4, name="first")
    second = Dataset(pd.DataFrame({"x": np.arange(40.0, 80)}), np.arange(40.0, 80) / 4, name="second")
    settings = {"hidden": 0, "examples_per_epoch": 50, "random_seed": 1}
    model = MultilayerModel(
        protocol=Protocol([Train(first, 2), Train(second, 2), Train([first, second], 200)]), **settings
    )
    twin = MultilayerModel(target_function=first, **settings)
    for task in (first, first, second, second):
        twin.target_function = task
        model.step(), twin.step()
    assert weights(model) == weights(twin) and model.second_error == twin.test_error
    model.step()
    model.save(tmp_path / "run.json")
    model = load(tmp_path / "run.json")
    model.run_model()
    assert model.predict([60]) == pytest.approx(15, abs=0.01)


def test_the_perceptron_follows_a_protocol(engine):
    model = run(
        protocol=Protocol([Train("or", 2), Train("and", 2)], tests=["xor"]), model_class=PerceptronModel, engine=engine
    )
    twin = PerceptronModel(target_function="or", random_seed=1)
    for task in ("or", "or", "and", "and"):
        twin.target_function = task
        twin.step()
    assert weights(model) == weights(twin)
    assert (model.and_accuracy, model.or_error) == (1, twin.evaluate("or")["error"])


def test_a_schedule_is_a_protocol(engine, tmp_path):
    protocol = Protocol([Repeat(3, [Train("learning", 4), Train("pause", 2)]), Train(["learning", "retention"], 5)])
    settings = {"random_factor": 0.5, "random_seed": 1, "engine": engine}
    short = DeltaModel(schedule="3x(4L 2P) L R L R L", reporters={"kind": "trial_kind"}, **settings)
    model = DeltaModel(protocol=protocol, reporters={"kind": "trial_kind"}, **settings)
    for _ in range(5):
        model.step()
    model.save(tmp_path / "run.json")
    model = load(tmp_path / "run.json", reporters={"kind": "trial_kind"})
    model.run_model(), short.run_model()
    assert_same(history(model), history(short), list(history(short)))
    assert model.learning_error == pytest.approx((1 - model.correct) ** 2)
    runs = sweep(
        DeltaModel, {"protocol": protocol, "random_factor": 0.5}, seeds=[1, 2], every=1, engine=engine, **QUIET
    )
    assert_same(runs[runs["random_seed"] == 1], history(model), ["correct", "stage", "pause_error", "finished"])


def test_the_delta_network_takes_criteria_rests_and_lesions():
    stages = [Train("learning", 99, "correct > 0.95"), Rest(3, decay=0.5), Lesion("in2"), Train("pause", 2, gain=2)]
    grid = {"protocol": Protocol(stages), "learning_rate": [0.5, 1, 2]}
    plain, compiled = (sweep(DeltaModel, grid, every="stage", engine=e, **QUIET) for e in ("agents", "compiled"))
    pd.testing.assert_frame_equal(plain, compiled, check_exact=True)
    learnt, rested = (plain[plain["stage"] == stage].reset_index() for stage in (1, 2))
    assert learnt["step"].nunique() == 3 and list(rested["w1"]) == list(learnt["w1"] / 8)


@pytest.mark.parametrize("reporters", [None, {"weights": weights}])
def test_a_run_that_diverges_in_a_stage_keeps_the_last_stage_s_end(reporters):
    protocol = Protocol([Train("xor", 2), Lesion("h1"), Train("xor", 3, learning_rate=1e6)])
    grid = {"protocol": protocol, "output_activation": "linear", "examples_per_epoch": 50}
    plain, compiled = (
        sweep(MultilayerModel, grid, seeds=3, engine=engine, reporters=reporters, **QUIET)
        for engine in ("agents", "compiled")
    )
    pd.testing.assert_frame_equal(plain, compiled, check_exact=True)
    assert plain[["step", "stage", "status"]].drop_duplicates().to_numpy().tolist() == [[2, 1, "diverged"]]
    model = run(protocol=protocol, output_activation="linear")
    assert (model.diverged, model.stage, lesioned(model), model.learning_rate) == (True, 1, "", 0.01)


def test_a_first_step_that_fails_takes_its_stage_s_edits_back():
    class Failing(Link):
        def weight_change(self):
            if self.learning_rate == 0.1:
                raise KeyboardInterrupt
            return super().weight_change()

    protocol = Protocol([Train("or", 1), Lesion("h1"), Train("and", 1, learning_rate=0.1)])
    model = MultilayerModel(protocol=protocol, rule=Rule("failing", link=Failing), examples_per_epoch=2)
    with pytest.raises(KeyboardInterrupt):
        model.run_model()
    assert (model.stage, model.target_function, lesioned(model), model.links[0].learning_rate) == (1, "or", "", 0.5)


def test_a_lesion_method_of_the_user_s_is_called_in_a_sweep(caplog):
    class Wiped(Link):
        def lesion(self):
            self.weight = 0.0

    protocol = Protocol([Train("or", 1), Lesion("bias->out1"), Rest(1)])
    grid = {"protocol": protocol, "rule": Rule("wiped", link=Wiped, pure=True), "examples_per_epoch": 2}
    runs = sweep(MultilayerModel, grid, seeds=2, reporters={"w": lambda m: m.link("bias", "out1").weight}, **QUIET)
    assert list(runs["w"]) == [0, 0] and "lesion() of its own" in caplog.text


def test_a_subclass_may_make_its_own_protocol():
    class Paused(MultilayerModel):
        def __init__(self, pause=0, **settings):
            super().__init__(protocol=Protocol([Train("or", 2), Rest(pause, 0.1), Train("and", 1)]), **settings)
            self.datacollector = mesa.DataCollector({"or_error": "or_error"})
            self.datacollector.collect(self)

    runs = sweep(Paused, {"pause": [0, 2], "examples_per_epoch": 5}, every="stage", **QUIET)
    assert list(zip(runs["stage"], runs["step"], strict=True)) == [
        (0, 0),
        (1, 2),
        (3, 3),
        (0, 0),
        (1, 2),
        (2, 4),
        (3, 5),
    ]
    assert runs[["or_error", "and_error"]].notna().all(axis=None)


WIDE = Patterns([[0, 0, 1]], [1], name="wide")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: [Train(AB, 1), Train(WIDE, 1)], "'wide' needs 3 inputs and 1 output, but .* 2 inputs"),
        (lambda: [Train([AB, WIDE], 1)], "'wide' needs 3 inputs"),
        (lambda: [Train(AB, 1), Lesion("h9"), Rest(1)], "“lesion h9” names no node, link or group"),
        (lambda: [Train(AB, 1), Freeze("in1->out1"), Rest(1)], "names no node, link or group"),
        (lambda: [Train(AB, 1), Freeze("in"), Rest(1)], "no links to act on"),
        (lambda: [Train(AB, 1), Train(Patterns([[1, 1]], [1], name="AB"), 1)], "two different tasks called 'AB'"),
        (lambda: [Repeat(10**6, [Repeat(10**6, [Train(AB, 1)])])], "1,000,000,000,000 steps"),
        (lambda: [Train(AB, 1), Repeat(10**9, [Heal("h")])], "stages, but may have at most 10,000,000"),
        (lambda: [Train(AB, 10_000_001)], "steps of Train is 10000001"),
        (lambda: [Rest(3)], "needs a Train"),
        (lambda: [Train("xro", 1)], "Did you mean 'xor'"),
        (lambda: [Train(AB, 1), Train("xro", 1)], "Did you mean 'xor'"),
        (lambda: [Train(AB, 1, until="AB_acuracy > 0.9")], "Did you mean 'AB_accuracy'"),
        (lambda: [Train(AB, 1, until="test_error < 0.1")], "The measure in until"),
        (lambda: [Train(AB, 1, until="AB_accuracy = 1")], "until is 'AB_accuracy = 1'"),
        (lambda: [Train(AB, 1, until="accuracy >= 95")], "a share from 0 to 1"),
        (lambda: [Train(AB, 1, learning_rat=0.1)], "Did you mean 'learning_rate'"),
        (lambda: [Train(AB, 1, learning_rate=-1)], "learning_rate of AB is -1"),
        (lambda: [Train(AB, 1, hidden=3)], "cannot set hidden"),
        (lambda: [Train(Patterns([[1, 1]], [1], name="test"), 1)], "measured as test_error"),
        (lambda: [Train(AB, 1), Train(Patterns([[1, 1]], [5]), 1)], "beyond 0 to 1"),
        (lambda: [Train(AB, 1), Train(Patterns([[1, 1]]), 1)], "learns from targets"),
        (lambda: [Train(AB, 1), "rest"], "A stage is 'rest'"),
        (lambda: [Train(AB, 1), Rest(1, decay=2)], "decay is 2"),
        (lambda: [Train(AB, 1), Lesion(1)], "a name"),
    ],
)
def test_a_protocol_that_cannot_work_is_refused_before_anything_runs(make, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        MultilayerModel(protocol=Protocol(make()))
    with pytest.raises(ValueError, match=message):
        sweep(MultilayerModel, {"protocol": [Protocol([Train("or", 1)]), Protocol(make())]}, out=tmp_path / "runs.csv")
    assert not list(tmp_path.iterdir())


def test_what_does_not_go_with_a_protocol_is_refused():
    protocol = Protocol([Train("or", 1)], name="p")
    for call, message in [
        (lambda: MultilayerModel(protocol=protocol, target_function="or"), "names its own tasks"),
        (lambda: setattr(MultilayerModel(protocol=protocol), "target_function", "and"), "the protocol says"),
        (lambda: DeltaModel(protocol=protocol, block=3), "a protocol replaces block"),
        (lambda: DeltaModel(protocol=Protocol([Train(WIDE, 1)])), "does not suit the delta network"),
        (lambda: MultilayerModel(protocol=[Train("or", 1)]), "your own Protocol"),
        (lambda: sweep(MultilayerModel, {}, every="stage"), "needs a protocol"),
        (lambda: sweep(MultilayerModel, {"protocol": Protocol([Train("or", 1), Lesion("h1")])}), r"Put Rest\(1\)"),
        (lambda: sweep(MultilayerModel, {"protocol": [protocol, Protocol([Train("or", 2)], "p")]}), "two different"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_a_file_is_refused_for_another_protocol_of_the_same_name(tmp_path):
    def swept(task):
        grid = {"protocol": Protocol([Train("or", 1), Train(task, 1)], "p")}
        return sweep(MultilayerModel, grid, max_steps=1, out=tmp_path / "runs.csv", **QUIET)

    named = [Patterns([[1, 1]], [target], name="=cmd") for target in (0, 1)]
    assert "=cmd_error" in read_results(swept(named[0])) and ",=cmd" not in swept(named[0]).read_text()
    with pytest.raises(ValueError, match="different experiment"):
        swept(named[1])


def test_a_setting_that_every_stage_replaces_is_pointed_out(caplog):
    protocol = Protocol([Train("or", 1, learning_rate=0.1, momentum=0.5), Train("or", 1, learning_rate=0.2)], "p")
    MultilayerModel(protocol=protocol, momentum=0.1)
    assert not caplog.messages
    sweep(MultilayerModel, {"protocol": protocol, "learning_rate": [0.3, 0.4]}, **QUIET)
    assert caplog.messages == [
        "The learning_rate that you gave has no effect: every Train of protocol 'p' sets its own."
    ]


def test_a_loaded_run_scores_its_tasks_as_the_saved_one_did(tmp_path):
    bits, classes = Patterns(np.eye(3), 1 - np.eye(3), name="B"), Patterns(np.eye(3), np.eye(3), name="C")
    protocol = Protocol([Train(bits, 2), Train(classes, 60, "C_accuracy == 1", examples_per_epoch=np.int64(10))])
    model = MultilayerModel(protocol=protocol, examples_per_epoch=10, random_seed=0)
    model.save(tmp_path / "run.json")
    again = load(tmp_path / "run.json")
    model.run_model(), again.run_model()
    assert_same(history(model), history(again), list(history(model)))


def test_a_finished_run_of_the_user_s_rule_opens(tmp_path):
    rule = Rule("mine", link=type("Mine", (Link,), {}), pure=True)
    model = MultilayerModel(
        protocol=Protocol([Train(["or", "xor"], 2, order="fixed")]), rule=rule, examples_per_epoch=4
    )
    model.run_model()
    model.save(tmp_path / "run.json")
    assert weights(load(tmp_path / "run.json", rule=rule)) == weights(model)


def test_an_edit_takes_several_names():
    protocol = Protocol([Train("or", 1), Lesion(["h1", "in2 -> h"]), Rest(1)])
    assert lesioned(run(protocol=protocol, examples_per_epoch=1)) == "h1 in2->h1 in2->h2"


def test_a_subclass_s_protocol_has_its_columns_although_the_first_run_has_none():
    class Optional(MultilayerModel):
        def __init__(self, staged=False, **settings):
            super().__init__(protocol=Protocol([Train("or", 2)]) if staged else None, **settings)

    runs = sweep(Optional, {"staged": [False, True], "examples_per_epoch": 1}, max_steps=2, **QUIET)
    assert list(runs["or_error"].notna()) == [False, True]
