"""Summaries and plots of tables that users have joined, sorted, filtered or added to."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from nnagents import DeltaModel, Link, MultilayerModel, Rule, plot_sweep, summarise, sweep

RATES = {"learning_rate": [0.5, 2.0]}


def runs(grid=RATES, **options):
    options = {"seeds": 6, "max_steps": 3, "every": 1, "progress": False} | options
    return sweep(MultilayerModel, grid | {"examples_per_epoch": 10}, **options)


@pytest.fixture(scope="module")
def whole():
    return runs()


REARRANGED = {
    "joined": lambda table: pd.concat([runs(seeds=range(3)), runs(seeds=range(3, 6))]),
    "joined by setting": lambda table: pd.concat([runs({"learning_rate": rate}) for rate in RATES["learning_rate"]]),
    "overlapping": lambda table: pd.concat([runs(seeds=range(4)), runs(seeds=range(2, 6))]),
    "after a shorter try": lambda table: pd.concat([table, runs(max_steps=1)]),
    "sorted": lambda table: table.sort_values("epoch_error"),
    "reversed": lambda table: table[::-1],
    "shuffled": lambda table: table.sample(frac=1, random_state=0),
    "index reset": lambda table: table.reset_index(),
    "indexed by run": lambda table: table.set_index("run"),
    "columns sorted": lambda table: table.sort_index(axis=1),
    "a column added": lambda table: table.assign(log_error=np.log(table["epoch_error"])),
    "nullable types": lambda table: table.convert_dtypes(),
}


@pytest.mark.parametrize("how", REARRANGED)
def test_a_rearranged_table_gives_the_same_summary_and_curves(whole, how):
    table = REARRANGED[how](whole)
    summary = summarise(table).sort_values("learning_rate")
    ends = whole[whole["step"] == 3].groupby("learning_rate")["epoch_error"]
    assert summary["runs"].tolist() == [6, 6] and summary["epoch_error"].tolist() == pytest.approx(ends.mean().tolist())
    curves = {line.get_label(): line.get_ydata() for line in plot_sweep(table, "epoch_error").axes[0].lines}
    assert curves["2"] == pytest.approx(whole[whole["learning_rate"] == 2].groupby("step")["epoch_error"].median())


def test_a_filtered_table_is_summarised_at_its_own_last_step(whole):
    part = whole[(whole["step"] <= 1) & (whole["random_seed"] > 1)][::-1]
    summary = summarise(part, by=[])
    assert (summary["runs"][0], summary["epoch_error"][0]) == (
        8,
        pytest.approx(part[part["step"] == 1]["epoch_error"].mean()),
    )


@pytest.mark.parametrize(
    ("rates", "scale"), [([0.01, 0.1, 1], "log"), ([0.01, 0.5, 1], "linear"), ([0, 0.1, 10], "linear")]
)
def test_values_in_like_ratios_get_a_logarithmic_axis(rates, scale):
    table = runs({"learning_rate": rates}, seeds=[0], every=None)
    assert plot_sweep(table, "epoch_error").axes[0].get_xscale() == scale


def test_the_whiskers_of_two_curves_stand_apart(whole):
    axes = plot_sweep(whole, "epoch_error").axes[0]
    first, second = (whiskers.get_transform().transform((1, 0))[0] for whiskers in axes.collections)
    assert 2 < second - first < 10


def test_joined_last_rows_are_drawn_as_a_map_in_rising_order():
    grid = {"learning_rate": [0.5, 1.0, 2.0], "momentum": [0.1, 0.5]}
    table = pd.concat([runs(grid, seeds=[seed], every=None) for seed in (0, 1)]).sample(frac=1, random_state=0)
    drawn = plot_sweep(table, "epoch_error").axes[0].images[0].get_array()
    assert np.asarray(drawn) == pytest.approx(table.pivot_table("epoch_error", "momentum", "learning_rate").to_numpy())


def test_a_parameter_that_only_the_second_table_has_is_a_setting(whole):
    summary = summarise(pd.concat([whole, runs({"momentum": [0.1, 0.9]}, seeds=range(10, 13))]))
    assert summary["runs"].tolist() == [6, 6, 3, 3] and summary["momentum"].tolist()[2:] == [0.1, 0.9]


def test_different_runs_with_the_same_settings_need_a_column_that_tells_them_apart():
    def version(factor):
        link = type("Mine", (Link,), {"weight_change": lambda self: factor * Link.weight_change(self)})
        return runs({"rule": Rule("mine", link=link)}, every=None)

    old, new = version(1), version(2)
    with pytest.raises(ValueError, match="Label each table"):
        summarise(pd.concat([old, new]))
    both = pd.concat([old.assign(code="old"), new.assign(code="new")])
    with pytest.raises(ValueError, match=r"by=\['code'\]"):
        plot_sweep(both)
    means = pytest.approx([old["epoch_error"].mean(), new["epoch_error"].mean()])
    assert summarise(both, by="code")["epoch_error"].tolist() == means
    assert [bar.get_width() for bar in plot_sweep(both, "epoch_error", by="code").axes[0].patches] == means


def test_by_takes_one_name_and_mistakes_are_named(whole):
    assert summarise(whole, by="learning_rate").equals(summarise(whole))
    for table, by, message in [
        (whole, "learning_rat", "Did you mean 'learning_rate'"),
        (whole[:0], None, "no rows"),
        (whole.drop(columns="status"), None, "column 'status'"),
        (pd.concat([whole, whole], axis=1), None, "Two columns are called 'run'"),
    ]:
        with pytest.raises(ValueError, match=message):
            summarise(table, by)


def test_a_yes_or_no_column_is_not_averaged(whole):
    marked = whole.copy()
    marked.insert(marked.columns.get_loc("step") + 1, "marked", True)
    for table in (marked, pd.concat([marked, runs(seeds=[9])])):
        assert "marked" not in summarise(table) and "epoch_error" in plot_sweep(table).axes[0].get_ylabel()


def test_a_setting_may_come_twice_if_its_runs_have_other_seeds():
    assert summarise(runs({"learning_rate": [0.5, 0.5]}, paired=False))["runs"].tolist() == [12]


def test_an_interval_ends_where_its_measure_does():
    values = {"test_error": [0, 0, 0.9], "test_accuracy": [1, 1, 0.1], "signed_error": [-0.1, 0, 0.8]}
    values |= {
        "percent_accuracy": [90, 95, 91],
        "crossings": [0, 0, 7],
        "error on xor bits": [0, 0, 1],
        "lead": [0, 0, 1],
    }
    reporters = {name: lambda model, name=name: values[name][model.random_seed] for name in values}
    table = sweep(DeltaModel, {"block": 1}, seeds=3, reporters=reporters, progress=False)
    found = summarise(table, average="mean").iloc[0]
    ends = {name: found[[f"{name}_low", f"{name}_high"]].tolist() for name in values}
    plain = {name: stats.ttest_1samp(each, 0).confidence_interval() for name, each in values.items()}
    assert ends["test_error"] == pytest.approx([0, plain["test_error"].high]) and ends["test_accuracy"] == [0, 1]
    assert ends["crossings"][0] == ends["error on xor bits"][0] == 0
    for name in ("signed_error", "percent_accuracy", "lead"):
        assert ends[name] == pytest.approx(plain[name])
