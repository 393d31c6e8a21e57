"""Summaries, plots, experiment files and the command line, for runs with protocols."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from nnagents import Lesion, MultilayerModel, Protocol, Repeat, Rest, Train, load, plot_sweep, summarise, sweep
from nnagents.cli import main
from nnagents.runs.protocols import PROTOCOLS
from nnagents.sweeps.file import read_experiment

FIXED = Protocol([Train("or", 3), Rest(2, 0.2), Train("and", 4)], "fixed")
UNTIL = Protocol([Train("or", 40, "or_error < 0.1"), Train("and", 4)], "until")


@pytest.fixture(scope="module")
def runs():
    grid = {"protocol": [FIXED, UNTIL], "hidden": [2, 3], "examples_per_epoch": 40}
    return sweep(MultilayerModel, grid, seeds=6, every=1, progress=False)


def of(runs, protocol, hidden=2):
    return runs[(runs["protocol"] == protocol) & (runs["hidden"] == str(hidden))]


def test_a_summary_has_each_stage_s_end_with_students_interval(runs):
    summary = summarise(runs, average="mean")
    assert list(summary["stage_name"]) == ["or", "rest", "and"] * 2 + ["or", "and"] * 2
    row, ends = summary.iloc[6], of(runs, "until").query("stage == 1").groupby("run").last()
    assert ends["step"].nunique() > 1
    for name in ("and_error", "stage_step"):
        interval = stats.ttest_1samp(ends[name], 0).confidence_interval()
        assert list(row[[f"{name}_low", name, f"{name}_high"]]) == pytest.approx(
            [interval.low, ends[name].mean(), interval.high]
        )
    quartiles = summarise(runs, average="median").iloc[6][["or_error_low", "or_error", "or_error_high"]]
    assert list(quartiles) == pytest.approx(np.percentile(ends["or_error"], [25, 50, 75]))
    assert list(summary["success_rate"].isna()) == list(summary["stage_name"] == "rest")


@pytest.mark.parametrize("by", ["protocol", ["protocol", "stage"], ["protocol", "stage_name"]])
def test_a_summary_by_other_columns_has_every_stage(runs, by):
    summary, ends = summarise(runs, by=by), runs[runs["stage_over"] & (runs["stage"] > 0)]
    assert list(summary["and_error"]) == pytest.approx(list(ends.groupby(["protocol", "stage"])["and_error"].mean()))


def test_a_stage_with_a_criterion_is_solved_by_that():
    protocol = Protocol([Train("and", 25, "and_accuracy == 1")])
    runs = sweep(MultilayerModel, {"protocol": protocol, "examples_per_epoch": 40}, seeds=21, progress=False)
    times, (row,) = runs["step"].where(runs["and_accuracy"] == 1, np.inf), summarise(runs).itertuples()
    assert 0 < row.solved == np.isfinite(times).sum() < 21 and runs["solved_at"].isna().all()
    assert (row.median_solved_after, row.stage_step) == (times.median(), pytest.approx(runs["step"].mean()))


@pytest.mark.parametrize("rate", [2, 1e6])
def test_a_run_that_diverges_counts_against_that_stage_alone(rate):
    protocol = Protocol([Train("or", 20), Train("xor", 3, learning_rate=rate), Train("or", 2)])
    grid = {"protocol": protocol, "output_activation": "linear", "learning_rate": 0.2}
    runs = sweep(MultilayerModel, grid, seeds=20, every="stage", progress=False)
    summary, lost = summarise(runs), runs[runs["status"] != "ok"]["run"].nunique()
    assert lost and summary[["runs", "diverged"]][:2].to_numpy().tolist() == [[20, 0], [20, lost]]
    assert summary["or_error"][0] == pytest.approx(runs[runs["stage"] == 1]["or_error"].mean())


@pytest.mark.parametrize("every", ["stage", 4])
@pytest.mark.parametrize("measure", ["or_error", "epoch_error"])
def test_a_plot_of_fewer_rows_shows_only_points_of_the_whole_curve(every, measure):
    protocol = Protocol([Train("or", 40, "or_error < 0.1"), Rest(5, 0.2), Train("and", 40, "and_error < 0.15")])
    grid = {"protocol": protocol, "examples_per_epoch": 40}
    whole, sparse = (
        dict(
            plot_sweep(sweep(MultilayerModel, grid, seeds=6, every=each), measure, average="mean")
            .axes[0]
            .lines[0]
            .get_xydata()
        )
        for each in (1, every)
    )
    sparse = {step: y for step, y in sparse.items() if step.is_integer() or not np.isnan(y)}  # less the line's breaks
    assert len(sparse) >= 4 and sparse == pytest.approx({step: whole[step] for step in sparse}, nan_ok=True)


def test_a_summary_does_not_depend_on_the_order_of_rows(runs):
    key = ["protocol", "hidden", "stage"]
    tidy, shuffled = (
        summarise(t).sort_values(key, ignore_index=True) for t in (runs, runs.sample(frac=1, random_state=0))
    )
    pd.testing.assert_frame_equal(tidy, shuffled)


def test_time_to_solution_counts_from_the_start_of_a_stage():
    protocol = Protocol([Repeat(2, [Train("or", 50, "solved"), Train("and", 50, "solved")])])
    runs = sweep(MultilayerModel, {"protocol": protocol}, seeds=5, every="stage", progress=False)
    assert list(summarise(runs)["median_solved_after"]) == list(runs.groupby("stage")["stage_step"].median()[1:])


def test_each_setting_has_a_panel_with_its_tests_and_stages(runs):
    panels = plot_sweep(runs, ["or_error", "and_error"], average="mean").axes
    assert [axes.get_title() for axes in panels] == [f"{p}, hidden {h}" for p in ("fixed", "until") for h in (2, 3)]
    rows = of(runs, "fixed", 3)
    for line in panels[1].lines:
        assert line.get_ydata() == pytest.approx(rows.groupby("step")[line.get_label()].mean())
    assert [(shade.get_x(), shade.get_width()) for shade in panels[1].patches] == [(0, 3), (3, 2), (5, 4)]
    assert [text.get_text() for text in panels[1].texts] == ["or", "rest", "and"]
    assert [line.get_label() for line in plot_sweep(runs).axes[0].lines] == ["or_accuracy", "and_accuracy"]


def test_stages_that_end_at_a_criterion_are_lined_up(runs):
    rows = of(runs, "until")
    (line,) = plot_sweep(rows, "or_error", average="mean").axes[0].lines
    longest, ends = rows.query("stage == 1")["step"].max(), rows.query("stage == 1").groupby("run").last()
    assert list(line.get_xdata()) == list(range(longest + 5))
    assert line.get_ydata()[longest] == pytest.approx(ends["or_error"].mean())
    assert line.get_ydata()[-4:] == pytest.approx(rows.query("stage == 2").groupby("stage_step")["or_error"].mean())


def test_no_line_is_invented_where_runs_report_different_steps():
    protocol = Protocol([UNTIL.stages[0], Train("and", 30)])
    rows = sweep(MultilayerModel, {"protocol": protocol, "examples_per_epoch": 40}, seeds=6, every=4, progress=False)
    x, y = plot_sweep(rows, "or_error").axes[0].lines[0].get_data()
    assert np.diff(x[np.isfinite(y)]).max() == 30 and np.diff(x)[np.isfinite(np.diff(y))].max() <= 4


def test_a_rest_is_a_gap_in_the_epoch_error(runs):
    (line,) = plot_sweep(of(runs, "fixed"), "epoch_error").axes[0].lines
    assert list(np.flatnonzero(np.isnan(line.get_ydata()))) == [4, 5]


def test_last_rows_are_bars_with_intervals(runs):
    ends = runs[runs["finished"] & (runs["hidden"] == "2")]
    axes = plot_sweep(ends, "and_error", average="mean").axes[0]
    assert [bar.get_width() for bar in axes.patches] == pytest.approx(ends.groupby("protocol")["and_error"].mean())
    assert axes.get_xlabel() == "and_error (mean and 95% interval)"


FILE = """
seeds = 3
every = "stage"
[grid]
protocol = "p"
examples_per_epoch = 5
[protocols.p]
tests = ["xor"]
stages = [{ train = "or", steps = 9, until = "or_error < 0.2", momentum = 0.5 }, { repeat = 2, stages = [
  { lesion = "h", share = 0.5 }, { rest = 2, decay = 0.1, name = "after" }, { train = ["or", "and"], steps = 1 }] }]
"""


def test_an_experiment_file_gives_what_a_script_gives(tmp_path):
    (tmp_path / "study.toml").write_text(FILE)
    repeated = [Lesion("h", 0.5), Rest(2, 0.1, name="after"), Train(["or", "and"], 1)]
    protocol = Protocol([Train("or", 9, "or_error < 0.2", momentum=0.5), Repeat(2, repeated)], "p", ["xor"])
    expected = sweep(MultilayerModel, {"protocol": protocol, "examples_per_epoch": 5}, seeds=3, every="stage")
    pd.testing.assert_frame_equal(read_experiment(tmp_path / "study.toml").run(), expected, check_exact=True)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("lesion =", "lesoin =", r"\[protocols.p\]: A stage needs exactly one of .* Did you mean 'lesion'"),
        ("decay =", "decy =", "rest takes decay and name, but not decy"),
        ("steps = 9, ", "", "steps of Train is None"),
        ("steps = 9, ", "steps = 9, task = 1, ", "there is no key task"),
        ("tests =", "test =", "Did you mean 'tests'"),
        ('protocol = "p"', 'protocol = "q"', "protocol is 'q', but must be one of p"),
        ('protocol = "p"', "", "No run has a protocol"),
        ("[protocols.p]", "[protocols]", r"as in \[protocols.blocked\]"),
        ("repeat = 2", 'repeat = "2"', "a whole number"),
    ],
)
def test_a_slip_in_a_file_s_protocol_is_named(right, wrong, message, tmp_path):
    (tmp_path / "study.toml").write_text(FILE.replace(right, wrong))
    with pytest.raises(ValueError, match=message):
        read_experiment(tmp_path / "study.toml")


def test_train_follows_a_protocol_to_its_end_across_a_save(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(PROTOCOLS, "until", UNTIL)
    path = str(tmp_path / "run.json")
    assert not main(f"train --protocol until --random-seed 1 --examples-per-epoch 40 --epochs 2 --save {path}".split())
    assert not main(["train", "--resume", path, "--save", path])
    model = MultilayerModel(protocol=UNTIL, random_seed=1, examples_per_epoch=40)
    model.run_model()
    assert load(path).weights().equals(model.weights())
    assert f"or_error       {model.or_error:.6g}" in capsys.readouterr().out


def test_other_lengths_go_by_name_in_a_sweep_and_back_from_its_row(monkeypatch):
    monkeypatch.setitem(PROTOCOLS, "fixed", FIXED)
    by_name = sweep(MultilayerModel, {"protocol": "fixed [steps 1 3 2]"}, seeds=1, progress=False).iloc[0]
    written = Protocol([Train("or", 1), Rest(3, 0.2), Train("and", 2)])
    models = [MultilayerModel.from_row(by_name), MultilayerModel(protocol=written, random_seed=0)]
    for model in models:
        model.run_model()
    assert by_name["and_error"] == models[0].and_error == models[1].and_error
    with pytest.raises(ValueError, match="needs 3 numbers of steps, not 1"):
        FIXED.with_steps(5)
