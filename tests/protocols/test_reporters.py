import mesa
import numpy as np
import pandas as pd
import pytest

from nnagents import MultilayerModel, read_results, summarise, sweep

GRID, QUIET = {"examples_per_epoch": 5}, {"progress": False, "workers": 1}


def test_a_sweep_calls_reporters_only_for_its_rows_and_still_compiles():
    calls = []
    reporters = {"error": lambda model: calls.append((model.random_seed, model.epoch)) or model.evaluate("or")["error"]}
    runs = sweep(MultilayerModel, GRID, seeds=3, max_steps=5, every=4, reporters=reporters, engine="compiled", **QUIET)
    assert sorted(calls) == [(seed, step) for seed in range(3) for step in (0, 4, 5)]
    model = MultilayerModel(**GRID, random_seed=2, reporters=reporters)
    for _ in range(5):
        model.step()
    assert list(runs["error"][-3:]) == [model.datacollector.model_vars["error"][step] for step in (0, 4, 5)]


def test_what_a_reporter_does_to_the_network_is_undone(engine):
    def damaged(model):
        model.node("h1").lesion()
        model.links[0].weight = 9.0
        if engine == "agents":
            model.learning_rate = 0.1
            model.step_examples(1)
        return model.evaluate()["error"]

    options = {"seeds": 2, "max_steps": 3, "every": 1, "engine": engine} | QUIET
    plain, looked_at = (
        sweep(MultilayerModel, GRID, **options),
        sweep(MultilayerModel, GRID, reporters={"d": damaged}, **options),
    )
    pd.testing.assert_frame_equal(plain, looked_at.drop(columns="d"), check_exact=True)
    model = MultilayerModel(**GRID, random_seed=1, reporters={"d": damaged}, engine=engine)
    for _ in range(3):
        model.step()
    assert model.datacollector.model_vars["d"] == list(looked_at["d"][-4:])


def test_a_reporter_may_give_a_table_but_not_to_a_file(tmp_path):
    options = {"seeds": 2, "max_steps": 1, "reporters": {"inside": lambda model: model.activations()}} | QUIET
    runs = sweep(MultilayerModel, GRID, **options)
    assert [cell.shape for cell in runs["inside"]] == [(4, 6)] * 2 and summarise(runs)["runs"].item() == 2
    assert not np.array_equal(*runs["inside"])
    with pytest.raises(ValueError, match="'inside' gives a DataFrame"):
        sweep(MultilayerModel, GRID, out=tmp_path / "runs.csv", **options)


@pytest.mark.parametrize("text", ["0110", "-1", "1e3", " 7", "True", "inf", "=1+1", "'quoted'", "1.2.3"])
def test_a_reporters_text_comes_back_from_a_file_as_it_was(text, tmp_path):
    options = {"seeds": 2, "max_steps": 1, "reporters": {"said": lambda model: text}, "out": tmp_path / "runs.csv"}
    for _ in ("written", "checked on resuming"):
        assert list(read_results(sweep(MultilayerModel, GRID, **options, **QUIET))["said"]) == [text] * 2


def test_a_reporter_that_reads_the_history_gets_its_own_run_s(caplog):
    reporters = {"sum": lambda model: sum(model.datacollector.model_vars["epoch_error"])}
    runs = sweep(MultilayerModel, GRID, seeds=2, max_steps=2, every=1, reporters=reporters, **QUIET)
    assert list(runs["sum"]) == pytest.approx(list(runs.groupby("run")["epoch_error"].cumsum()))
    assert "reads the model's history" in caplog.text


def test_a_reporter_that_fails_is_named_in_its_run_s_status(engine):
    reporters = {"inverse": lambda model: 1 / model.random_seed}
    runs = sweep(MultilayerModel, GRID, seeds=2, max_steps=1, reporters=reporters, engine=engine, **QUIET)
    assert list(runs["status"]) == ["ZeroDivisionError: division by zero (in the reporter 'inverse')", "ok"]


@pytest.mark.parametrize(
    ("reporters", "message"),
    [({"accuracy": len}, "cannot be called 'accuracy'"), ({"a": 1}, "a function of the model"), ([len], "a dict")],
)
def test_bad_reporters_are_refused(reporters, message):
    with pytest.raises(ValueError, match=message):
        MultilayerModel(reporters=reporters)
    with pytest.raises(ValueError, match=message):
        sweep(MultilayerModel, {}, reporters=reporters)


def test_a_sweep_says_that_it_leaves_agent_reporters_out(caplog):
    class Watched(MultilayerModel):
        def __init__(self, **settings):
            super().__init__(**settings)
            self.datacollector = mesa.DataCollector({"accuracy": "accuracy"}, {"is_lesioned": "lesioned"})
            self.datacollector.collect(self)

    sweep(Watched, GRID, max_steps=1, **QUIET)
    assert "lack the agent reporters and tables is_lesioned" in caplog.text


def test_a_reporter_s_own_error_shows():
    with pytest.raises(ValueError, match="There is no node 'h9'"):
        MultilayerModel(reporters={"h9": lambda model: model.node("h9").activation})


@pytest.mark.parametrize(("reporters", "message"), [({"solved": len}, "called 'solved'"), ({"w": "epoh"}, "'epoh'")])
def test_a_sweep_refuses_a_reporter_that_would_spoil_its_results(reporters, message):
    with pytest.raises(ValueError, match=message):
        sweep(MultilayerModel, {}, reporters=reporters)
