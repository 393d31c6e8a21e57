import math
from concurrent.futures import ThreadPoolExecutor

import mesa
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from nnagents import (
    DeltaModel,
    Link,
    MultilayerModel,
    Node,
    Rule,
    minimum,
    plot_sweep,
    read_results,
    summarise,
    sweep,
    where,
)

SHORT = {"examples_per_epoch": 20}
GRID = {"rule": ["backprop", "node-perturbation"], "learning_rate": [0.1, 0.5], "hidden": ["2", "3-2"], **SHORT}


def test_it_gives_batch_runs_numbers():
    ours = sweep(MultilayerModel, GRID, seeds=range(3), max_steps=5)
    theirs = pd.DataFrame(
        mesa.batch_run(MultilayerModel, GRID | {"random_seed": range(3)}, max_steps=5, display_progress=False)
    )
    columns = [*GRID, "random_seed", "epoch_error", "accuracy"]
    assert ours[columns].to_numpy().tolist() == theirs[columns].to_numpy().tolist()
    assert set(ours["status"]) == {"ok"} and set(ours["step"]) == {5}


def test_a_model_that_stops_itself_runs_to_its_end(engine):
    grid = {"retention_trials": [0, 900], "random_factor": 1.0}
    ours = sweep(DeltaModel, grid, seeds=[4], every=150, engine=engine)
    assert ours["step"].tolist() == [0, 150, 200, *range(0, 1100, 150), 1100]
    theirs = mesa.batch_run(DeltaModel, grid | {"random_seed": 4}, max_steps=2000, display_progress=False)
    assert ours[ours["finished"]]["correct"].tolist() == [row["correct"] for row in theirs]


@pytest.mark.slow
def test_a_row_depends_on_nothing_else_and_replays(tmp_path):
    options = {"seeds": 40, "max_steps": 3, "paired": False}
    table = sweep(MultilayerModel, GRID, workers=1, **options)
    assert table["random_seed"].is_unique
    assert sweep(MultilayerModel, GRID, workers=2, **options).equals(table)
    with ThreadPoolExecutor(2) as executor:
        path = sweep(MultilayerModel, GRID, executor=executor, out=tmp_path / "runs.csv", **options)
    pd.testing.assert_frame_equal(read_results(path), table, check_exact=True)
    for _, row in read_results(path)[::37].iterrows():
        model = MultilayerModel.from_row(row)
        for _ in range(row["step"]):
            model.step()
        assert model.epoch_error == row["epoch_error"]


def test_a_list_of_settings_shows_what_was_chosen():
    table = sweep(
        MultilayerModel, [{"learning_rate": 0.2}, {"rule": "node-perturbation", "perturbation": 0.3}], max_steps=1
    )
    assert table["learning_rate"].tolist() == [0.2, 0.5]
    assert table["rule"].tolist() == ["backprop", "node-perturbation"]
    assert MultilayerModel.from_row(table.iloc[0]).rule == "backprop"


def test_a_stop_condition(engine):
    table = sweep(
        MultilayerModel, {"target_function": "or"}, seeds=2, stop="epoch_error < 0.01", every=1, engine=engine
    )
    for _, run in table.groupby("run"):
        assert (run["epoch_error"] < 0.01).tolist() == [False] * (len(run) - 1) + [True]


def test_runs_that_diverge_or_raise_become_rows():
    class Fussy(Link):
        def weight_change(self):
            if self.learning_rate == 0.2:
                raise KeyError("no")
            return super().weight_change()

    grid = {"rule": Rule("fussy", link=Fussy), "output_activation": "linear", "learning_rate": [0.1, 0.2, 1e9], **SHORT}
    assert sweep(MultilayerModel, grid, max_steps=5)["status"].tolist() == ["ok", "KeyError: 'no'", "diverged"]


def test_a_long_stride_still_finds_the_step_at_which_a_run_diverged():
    grid = {"learning_rate": [1.0, 1e308], "random_factor": 1e308, "noise": "additive"}
    agents, compiled = (sweep(DeltaModel, grid, seeds=4, engine=engine) for engine in ("agents", "compiled"))
    assert "diverged" in set(agents["status"]) and compiled.equals(agents)


@pytest.mark.slow
def test_a_local_rule_reaches_the_workers_and_says_once_why_it_is_slow(caplog):
    class Halved(Link):
        def weight_change(self):
            return self.share * super().weight_change()

    rule = Rule("halved", link=Halved, parameters={"share": 1.0})
    table = sweep(MultilayerModel, {"rule": rule, "share": 0.5, **SHORT}, seeds=70, max_steps=2, workers=2)
    assert table["epoch_error"].equals(
        sweep(MultilayerModel, {"learning_rate": 0.25, **SHORT}, seeds=70, max_steps=2)["epoch_error"]
    )
    assert len(caplog.messages) == 1 and "pure=True" in caplog.text
    with pytest.raises(ValueError, match="not marked pure"):
        sweep(MultilayerModel, {"rule": rule}, engine="compiled")


def test_a_subclass_brings_its_own_keywords_and_measures():
    class Annealed(MultilayerModel):
        def __init__(self, cooling=1.0, **settings):
            self.cooling = cooling
            super().__init__(**settings)
            self.datacollector = mesa.DataCollector({"rate": "learning_rate"})
            self.datacollector.collect(self)

        def step(self):
            self.learning_rate *= self.cooling
            super().step()

    table = sweep(Annealed, {"cooling": [1.0, 0.5], **SHORT}, max_steps=2)
    assert table["rate"].tolist() == [0.5, 0.125]
    assert Annealed.from_row(table.iloc[1]).cooling == 0.5


@pytest.mark.parametrize(
    ("grid", "options", "message"),
    [
        ({"learning_rate": [0.1, -1]}, {}, "learning_rate is -1"),
        ({"learning_rat": [0.1]}, {}, "Did you mean"),
        ({"hidden": [2, "600-600"]}, {}, "at most 250,000"),
        ({"rule": ["backprop", "node-perturbation"], "perturbation": 0.2}, {}, "the rule is 'backprop'"),
        ({"target_function": [lambda a, b: a, lambda a, b: b]}, {}, "two different values called"),
        ({"hidden": []}, {}, "hidden is empty"),
        ({"hidden": range(1, 10**6)}, {"seeds": range(10**30)}, "at most 10,000,000"),
        ({"random_seed": [1]}, {"seeds": 2}, "not both"),
        ({}, {"seeds": [1, 1]}, "twice"),
        ({"random_seed": [1, 1]}, {}, "random_seed has 1 twice"),
        ({"learning_rate": [1, 0.5, 1.0]}, {}, "learning_rate has 1.0 twice"),
        ({"hidden": [2, "2"]}, {}, "hidden has '2' twice"),
        (
            {"rule": [Rule("own", link=Link, parameters={"forgetting": 0.1}), "backprop"], "forgetting": 0.2},
            {},
            "no parameter 'forgetting' with rule 'backprop'. To give each rule its own, use a list of dicts",
        ),
        ({"rule": ["backprop", "backprop"]}, {}, "rule has 'backprop' twice"),
        ([{"hidden": 2, "random_seed": 1}, {"hidden": 2, "random_seed": 2}] * 2, {}, "Setting 3 repeats"),
        (pd.DataFrame([[2, 3]], columns=["hidden", "hidden"]), {}, "Two columns are called 'hidden'"),
        ({}, {"stop": "error < 1"}, "Did you mean"),
        ({}, {"every": 0}, "every is 0"),
    ],
)
def test_everything_is_checked_before_anything_runs(grid, options, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        sweep(MultilayerModel, grid, out=tmp_path / "runs.csv", **options)
    assert not list(tmp_path.iterdir())


def test_the_summary_counts_unsolved_runs():
    solved_at = [10, 20, 30, math.nan, math.nan, 5, math.nan, math.nan, math.nan, 7]
    table = pd.DataFrame(
        {
            "run": range(10),
            "hidden": ["2"] * 5 + ["3"] * 5,
            "random_seed": [*range(5)] * 2,
            "step": 50,
            "epoch_error": np.arange(10.0),
            "solved_at": solved_at,
            "status": ["ok"] * 9 + ["diverged"],
        }
    )
    summary = summarise(table)
    assert summary[["solved", "diverged", "median_solved_at", "epoch_error"]].to_numpy().tolist() == [
        [3, 0, 30, 2],
        [1, 1, math.inf, 6.5],
    ]
    assert summary.loc[0, ["success_low", "success_high"]].tolist() == pytest.approx(
        stats.binomtest(3, 5).proportion_ci()
    )


def test_plots_draw_the_tables_numbers():
    table = sweep(
        MultilayerModel, {"learning_rate": [0.1, 0.5], "hidden": [2, 3, 4], **SHORT}, seeds=5, max_steps=2, every=1
    )
    first = table.query("learning_rate == 0.1 and hidden == '2'")
    assert plot_sweep(table).axes[0].lines[0].get_ydata() == pytest.approx(
        first.groupby("step")["epoch_error"].median()
    )
    heat = plot_sweep(table[table["step"] == 2], "epoch_error").axes[0].images[0].get_array()
    assert heat.shape == (3, 2) and heat[0, 0] == pytest.approx(first[first["step"] == 2]["epoch_error"].mean())


def test_workers_choose_the_same_defaults():
    grid = {"activation": ["sigmoid", "tanh"], "output_activation": ["sigmoid", "tanh", "linear"], **SHORT}
    with ThreadPoolExecutor(1) as executor:  # its jobs are pickled, as a process's are
        assert sweep(MultilayerModel, grid, max_steps=2, executor=executor).equals(
            sweep(MultilayerModel, grid, max_steps=2, engine="agents")
        )


class DrawsWhenMade(Link):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.feedback = self.random.uniform(-1, 1)

    def transmit_back(self, gradient):
        return self.feedback * gradient


class CapsItsRate(Link):
    def setup(self):
        self.learning_rate = minimum(self.learning_rate, 0.3)


class HasItsOwnRate(Node):
    learning_rate = 0.5

    def local_gradient(self, error):
        return self.learning_rate * error


class TakesRoots(Link):
    def weight_change(self):
        push = super().weight_change()
        return 0.01 * where(push > 0, push**0.5, -((-push) ** 0.5))


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ({"link": DrawsWhenMade}, "from __init__ to setup"),
        ({"link": CapsItsRate}, "changes the parameter"),
        ({"node": HasItsOwnRate}, ""),
        ({"link": TakesRoots}, ""),
    ],
)
def test_runs_side_by_side_share_nothing(parts, reason, caplog):
    grid = {"rule": Rule("mine", **parts, pure=True), "learning_rate": [0.5, 0.1], **SHORT}
    auto, agents = (sweep(MultilayerModel, grid, seeds=2, max_steps=2, engine=engine) for engine in ("auto", "agents"))
    assert auto.equals(agents) and set(auto["status"]) == {"ok"}
    assert reason in caplog.text and bool(reason) == bool(caplog.text)


def test_a_row_is_replayed_rightly_or_not_at_all(tmp_path):
    path = sweep(MultilayerModel, {"weight_range": [0.3, "fan-in"]}, max_steps=0, out=tmp_path / "runs.csv")
    assert [MultilayerModel.from_row(row).weight_range for _, row in read_results(path).iterrows()] == [0.3, "fan-in"]
    with pytest.raises(ValueError, match="Pass it again"):
        MultilayerModel.from_row({"target_function": "runs.csv", "random_seed": 0})
