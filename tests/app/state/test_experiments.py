"""The Experiments page's sweeps, and the delta page's six schedules."""

import io
import time

import numpy as np
import pandas as pd
import pytest
import scipy.stats

from nnagents import DeltaModel, MultilayerModel, classic, read_results, summarise, sweep
from nnagents.app.state.results import Results, progress
from nnagents.app.state.schedules import schedules_plot
from nnagents.app.state.table_file import Upload
from nnagents.app.state.uploads import learn_table
from nnagents.app.widgets import echarts
from nnagents.display.figures import figure_of
from nnagents.display.plots import Axis, Bars, Plot
from nnagents.sweeps.summary import averages


def test_it_gives_the_rows_of_a_sweep_and_names_what_was_fixed(visit):
    user = visit("/multilayer?hidden=3&target_function=or")
    user.turn_to("experiments")
    user.experiments.set_steps("3")
    user.experiments.set_seeds("50")
    results = Results(user.finish_sweep())
    grid = {"hidden": [3], "target_function": ["or"], "learning_rate": [0.1, 0.25, 0.5, 1, 2]}
    pd.testing.assert_frame_equal(results.table, sweep(MultilayerModel, grid, seeds=50, max_steps=3, workers=1))
    assert results.description == (
        "Multilayer, 3 epochs, 50 seeds a setting. With target-function or, hidden 3; otherwise the defaults."
    )
    assert (
        results.runs_caption.startswith("The 200 that were slowest to be solved, of 250 runs")
        and len(results.runs_table) == 201
    )


def test_what_was_done_before_cancel_covers_the_settings_evenly(visit):
    user = visit("/experiments")
    user.experiments.set_seeds("10000")
    user.experiments.set_steps("500")
    user.experiments.run()
    while not user.sweep.done:
        time.sleep(0.01)
    user.experiments.stop()
    user.sweep.wait()
    seeds = user.sweep.table.groupby("learning_rate")["random_seed"].agg(frozenset)
    assert len(seeds) == 5 and seeds.nunique() == 1 and user.sweep.done < 50_000
    assert progress(user.sweep).words.startswith(f"Cancelled: {user.sweep.done:,} of 50,000 runs")


def test_a_sweep_that_is_too_large_still_has_its_file(visit):
    user = visit("/experiments")
    user.experiments.set_seeds("1,000,000")
    user.run(user.experiments.run)
    assert "experiment file" in user.alert and user.sweep is None
    assert "seeds = 1000000" in user.experiments.as_toml()


def test_the_six_schedules_survive_a_long_pause_and_have_the_users_own():
    plot = schedules_plot({"pause": 1000})
    assert plot.y.categories[0] == "B100\nmassed" and plot.y.categories[-1] == "B1 (yours)\ndistributed"
    assert plot.series[0].texts[-1] == "0.990"
    plot, own = schedules_plot({"schedule": "10x(5L 2P) 50R"}), DeltaModel(schedule="10x(5L 2P) 50R")
    own.run_model()
    assert (plot.y.categories[6], plot.series[0].values[6]) == ("yours", own.correct)


def test_with_noise_they_are_means_with_their_spread():
    plot = schedules_plot({"random_factor": 0.5})
    ends = sweep(DeltaModel, {"random_factor": [0.5], "block": [50]}, seeds=2000, workers=1)["correct"]
    assert plot.series[0].texts[1] == f"{ends.mean():.3f} ± {ends.std():.3f}" and "2,000 runs" in plot.x.name
    assert plot.series[0].spread[1] == pytest.approx([ends.mean() - ends.std(), ends.mean() + ends.std()])


def test_the_six_have_the_totals_of_a_written_schedule():
    values = schedules_plot({"schedule": "4x(10L 10P) 500R"}).series[0].values
    assert values[6] == values[3]  # B10


@pytest.mark.parametrize(
    ("name", "values", "held", "chosen"),
    [
        ("hidden", "4, 4-2", {"activation", "weight_range", "learning_rate"}, False),
        ("target_function", "xor, circle", set(), True),
    ],
)
def test_what_the_model_would_choose_is_held_or_else_shown(visit, name, values, held, chosen):
    user = visit("/experiments")
    user.experiments.choose_axis(0, name)
    user.experiments.set_values(0, values)
    user.experiments.set_steps("1")
    results = Results(user.finish_sweep())
    assert set(results.sweep.fixed) == held
    assert ("learning-rate" in results.settings_table[0]) == ("The model chose" in results.description) == chosen


def test_curves_are_the_means_of_the_single_runs_and_the_table_keeps_only_the_ends(visit):
    user = visit("/library/interference")
    user.turn_to("experiments")
    user.experiments.set_values(0, "blocked")
    user.experiments.set_seeds("3")
    sweep = user.finish_sweep()
    assert list(sweep.table["step"]) == [0, 200, 400] * 3
    sweep.shows_curves = True
    (plot,) = Results(sweep).plots()
    models = [classic("interference", random_seed=seed) for seed in range(3)]
    for model in models:
        model.run_model()
    assert [line.name for line in plot.series] == ["AB-accuracy", "AC-accuracy"]
    means = np.mean([model.datacollector.model_vars["AB_accuracy"][::2] for model in models], axis=0)
    assert plot.series[0].points == pytest.approx(np.column_stack([range(0, 401, 2), means]))


def test_slow_reporters_give_curves_only_when_asked(visit):
    user = visit("/library/oja")
    user.turn_to("experiments")
    user.experiments.set_seeds("2")
    user.finish_sweep().shows_curves = True
    assert "press run again" in Results(user.sweep).description and user.sweep.history.equals(user.sweep.table)
    assert [len(plot.series) for plot in Results(user.finish_sweep()).plots()] == [1, 1]


def test_a_setting_that_the_stages_override_is_not_said_to_be_varied(visit):
    user = visit("/library/kohonen")
    user.turn_to("experiments")
    user.experiments.choose_axis(0, "learning_rate")
    user.run(user.experiments.run)
    assert user.alert.startswith("Every stage of the protocol sets its own learning-rate") and not user.sweep


def test_bars_start_at_zero():
    plot = Plot("", Axis(), Axis(categories=["a", "b"]), [Bars("", np.array([22.0, 23.0]), ["22", "23"])])
    assert echarts.option(plot)["xAxis"]["scale"] is False


def test_a_missed_space_between_values_is_not_read_as_thousands(visit):
    experiments = visit("/delta").experiments
    assert experiments.values("retention_trials", "0, 50, 2,000") == [0, 50, 2000]
    with pytest.raises(ValueError, match="within a number or between two"):
        experiments.values("retention_trials", "0, 50, 100,200")


def test_the_values_that_are_filled_in_can_be_run_and_the_results_handed_in(visit):
    user = visit()
    user.turn_to("experiments")
    user.experiments.choose_axis(0, "output_activation")
    user.experiments.set_steps("1")
    user.experiments.set_seeds("2")
    results = Results(user.finish_sweep())
    assert list(pd.read_csv(io.StringIO(results.summary_csv()))["output_activation"][:2]) == ["sigmoid", "tanh"]
    assert ">tanh<" in results.svg()


def test_a_criterion_that_was_not_met_does_not_pass_for_a_result(visit):
    user = visit("/library/interference")
    user.turn_to("experiments")
    user.experiments.set_values(0, "AB, AC, AB again [steps 200 20 200]; AB, AC, AB again [steps 1 20 1]")
    user.experiments.set_seeds("3")
    results = Results(user.finish_sweep())
    assert [row[2] for row in results.settings_table] == ["stage's criterion met", "3 of 3", "0 of 3"]
    assert "In 3 runs the stage's criterion was not met" in results.description and results.measure == "stage_step"


def test_its_address_brings_an_experiment_back(visit):
    user = visit("/library/interference?hidden=4&protocol=blocked+[steps+3+2]")
    user.turn_to("experiments")
    user.experiments.choose_axis(0, "learning_rate")
    user.experiments.set_values(0, "0.1:0.2:0.1")
    user.experiments.choose_axis(1, "order")
    user.experiments.set_seeds("2")
    other = visit(user.address)
    assert other.address == user.address
    pd.testing.assert_frame_equal(other.finish_sweep().table, user.finish_sweep().table)
    with pytest.raises(ValueError, match="could not be opened\\. seeds is '5O'"):
        other.follow("/experiments?model=library/interference&seeds=5O")
    assert other.experiments.query == user.experiments.query


def test_a_setting_that_meets_its_criterion_early_has_a_gap_until_the_next_stage(visit):
    user = visit("/library/interference?protocol=AB, AC, AB again")
    user.follow("/experiments?vary=hidden&values=8, 64&seeds=3&set.protocol=AB, AC, AB again")
    sweep = user.finish_sweep()
    sweep.shows_curves, sweep.measure = True, "AB_accuracy"
    (plot,) = Results(sweep).plots()
    lengths = sweep.table.query("stage == 1").groupby("hidden")["stage_step"].max()
    steps, means = plot.series[1].points.T
    is_between = (steps > lengths.min()) & (steps <= lengths.max())
    assert is_between.any() and np.isnan(means[is_between]).all() and means[steps == lengths.min()] == 1
    bands = [np.array(each["outline"])[:, 0] for each in echarts.option(plot)["series"] if "outline" in each]
    assert sum(band.min() < steps[is_between][0] < band.max() for band in bands) == 1  # the slower setting's


def test_a_bookmark_leaves_the_run_alone_and_marks_earlier_results(visit):
    user = visit("/multilayer?hidden=3&random_seed=1")
    user.train(2)
    trainer = user.session.trainer
    user.follow("/experiments?model=multilayer&seeds=2&epochs=1&vary=momentum&values=0, 0.5&set.hidden=4")
    assert user.session.trainer is trainer and user.session.given == {"hidden": "3"} and not user.session.waiting
    assert "hidden 4. The run on that model's page has others" in user.experiments.about_the_rest
    assert "hidden 4" in Results(user.finish_sweep()).description and not user.experiments.has_moved_on
    user.follow("/experiments?model=library/blocking&seeds=2")
    assert user.experiments.has_moved_on
    user.experiments.undo()
    assert not user.experiments.has_moved_on


def test_a_heat_map_s_cells_have_their_intervals_as_far_as_there_is_room(visit):
    user = visit("/experiments?vary=learning_rate&values=0.5,1&and_vary=hidden&and_values=2,3,4&seeds=5&epochs=3")
    user.finish_sweep().measure = "epoch_error"
    (cells,), table = Results(user.sweep).plots()[0].series, user.sweep.table
    errors = table.query("learning_rate == 1 and hidden == '2'")["epoch_error"]
    low, high = scipy.stats.ttest_1samp(errors, 0).confidence_interval()
    assert cells.name == "epoch-error (mean and 95% interval)"
    assert cells.texts[0][1] == f"{errors.mean():.3g}\n{low:.3g} to {high:.3g}"
    assert cells.labels(75, 16) == cells.texts and not cells.labels(8, 16)
    assert cells.labels(20, 16)[0][1] == cells.labels(75, 4)[0][1] == f"{errors.mean():.3g}"


@pytest.mark.parametrize(
    ("query", "why"),
    [
        ("model=library/savings", "fewer or shorter runs"),
        ("model=library/spacing&vary=protocol&values=pause last, 1&seeds=1", "at most 24 stages"),
        ("vary=momentum&values=0:0.9:0.05", "at most 12 settings"),
        ("model=multilayer", ""),
        ("model=delta", ""),
    ],
)
def test_an_experiment_knows_why_it_has_no_curves(visit, query, why):
    user = visit(f"/experiments?{query}")
    user.experiments.run()
    user.experiments.stop()
    assert user.sweep.why_no_curves == why


def test_the_results_at_a_stage_say_what_that_is_where_the_protocols_differ(visit):
    values = "plain [steps 2 2 2]; shared rows practised [steps 2 2 2 2 2]"
    user = visit(f"/experiments?model=library/savings&seeds=1&vary=protocol&values={values}")
    user.finish_sweep().stage = 1
    results = Results(user.sweep)
    assert "That is" not in results.description and "At the end of stage 1" in results.svg()
    assert list(pd.read_csv(io.StringIO(results.summary_csv()))["at_end_of_stage"]) == [1, 1]
    user.sweep.stage = 2
    assert "That is “or” in plain [steps 2 2 2]; “shared” in shared rows practised" in Results(user.sweep).description


def test_a_bookmark_keeps_the_measure_the_stage_and_the_curves(visit):
    user = visit("/experiments?model=library/interference&seeds=2&vary=protocol&values=blocked [steps 20 20]")
    first = user.finish_sweep()
    first.measure, first.stage, first.shows_curves = "AC_error", 1, True
    other = visit(user.address)
    assert other.address == user.address
    again = other.finish_sweep()
    assert (Results(again).measure, again.stage, Results(again).shows_curves) == ("AC_error", 1, True)
    assert other.address == user.address and not other.experiments.has_moved_on
    again.shows_curves = False
    assert "curves" not in other.address


def test_a_diverged_run_is_not_listed_with_its_error_from_before(visit):
    settings = "set.activation=linear&set.output_activation=linear&measure=epoch_error"
    head, *rows = Results(
        visit(f"/experiments?vary=learning_rate&values=0.01,5&seeds=1&epochs=2&{settings}").finish_sweep()
    ).runs_table
    sound, diverged = (dict(zip(head, row, strict=True)) for row in rows)
    assert (diverged["status"], diverged["epoch-error"]) == ("diverged", "none") and float(sound["epoch-error"]) > 0


def test_the_curves_of_several_protocols_have_one_scale(visit):
    user = visit("/experiments?model=library/blocking&seeds=2&curves=on&measure=cue B")
    blocked, control, *_ = Results(user.finish_sweep()).plots()
    assert blocked.y == control.y and blocked.y.low == 0 and blocked.y.high >= 0.5
    assert blocked.series[0].points[:, 1].max() < 0.01


def test_an_experiment_on_a_table_says_what_is_learnt_from_what(visit, houses):
    user = visit()
    learn_table(user.session, Upload("houses.csv", houses, {"target": "kind", "inputs": "area, price"}))
    user.turn_to("experiments")
    user.experiments.set_steps("1")
    user.experiments.set_seeds("1")
    results = Results(user.finish_sweep())
    for words in (user.experiments.about_the_rest, results.description):
        assert "Learning kind (2 classes) from area, price" in words
    for text in (results.runs_csv(), results.summary_csv()):
        rows = pd.read_csv(io.StringIO(text))
        assert set(zip(rows["table_target"], rows["table_inputs"], strict=True)) == {("kind", "area, price")}
    assert summarise(read_results(io.StringIO(results.runs_csv())))["runs"].tolist() == [1] * 5
    assert "a bookmark will not have this form" in user.experiments.about_the_rest
    assert results.settings_table[0][2] == "test-accuracy"  # which is drawn, and so is not to be scrolled to


def test_an_interval_claims_neither_certainty_nor_what_cannot_be(visit):
    user = visit("/experiments?vary=target_function&values=or, and&and_vary=hidden&and_values=2, 3&seeds=3&epochs=9")
    user.finish_sweep().measure = "accuracy"
    assert Results(user.sweep).plots()[0].series[0].texts[0][0] == "100%\nno spread"
    values = pd.DataFrame({"runs": [0.0, 1.0, 1.0]})
    assert [float(end[0]) for end in averages(values, "mean", "correct")] == [0, pytest.approx(2 / 3), 1]
    assert averages(values, "mean", "stage_step")[0] == 0


def test_back_returns_to_the_experiment_that_was_left(visit):
    user = visit("/experiments?model=multilayer&vary=momentum&values=0, 0.5&seeds=5")
    left = user.address
    user.turn_to("perceptron")
    user.return_to(left)
    assert user.address == left


def test_the_page_s_value_of_a_varied_setting_is_no_change_to_the_experiment(visit):
    user = visit("/experiments?seeds=1&epochs=1")
    sweep = user.finish_sweep()
    user.open_run(sweep, sweep.table.iloc[0])
    assert "has others" not in user.experiments.about_the_rest
    user.type("learning_rate", "0.3")
    user.experiments.set_values(0, "0.10; 0.25; 0.5; 1; 2")
    assert not user.experiments.has_moved_on
    user.type("momentum", "0.3")
    assert user.experiments.has_moved_on


@pytest.mark.parametrize(
    ("query", "cause"), [("vary=lerning_rate&values=1", "no lerning-rate"), ("vary=order&values=fix", "'fix'")]
)
def test_a_slip_in_an_experiment_s_link_is_marked_at_once(visit, query, cause):
    (draft,) = visit(f"/experiments?{query}").experiments.drafts.values()
    assert cause in draft.message


def test_long_schedules_are_named_whole_in_a_heat_map(visit):
    names = [f"10L 2P 10L 4P 10L 8P 10L {n}P 10L 32P 50L 38P 100R" for n in (16, 17)]
    user = visit(
        f"/experiments?model=delta&seeds=1&vary=gain&values=1, 2&and_vary=schedule&and_values={'; '.join(names)}"
    )
    (plot,) = Results(user.finish_sweep()).plots()
    assert [name.replace("\n", " ") for name in echarts.option(plot)["yAxis"][0]["data"]] == names


def test_a_mistyped_word_of_an_experiment_s_link_is_refused(visit):
    with pytest.raises(ValueError, match=r"could not be opened.*'epoch'.*'epochs'"):
        visit("/experiments?model=multilayer&epoch=5")


def test_a_link_is_told_of_a_measure_or_a_stage_that_is_not_there(visit):
    link = "/experiments?model=library/blocking&seeds=1"
    words = Results(visit(f"{link}&measure=cue C&stage=3").finish_sweep()).description
    assert "no “cue C” to draw here, so this is cue A" in words and "No end of a stage 3 is kept" in words
    results = Results(visit(f"{link}&measure=AB-error&stage=2&curves=off").finish_sweep())
    assert results.measure == "AB_error" and not results.shows_curves and " no " not in results.description.lower()
    for slip in ("stage=one", "stage=0", "curves=no"):
        with pytest.raises(ValueError, match=f"This link could not be opened. {slip.partition('=')[0]} is"):
            visit(f"{link}&{slip}")


def test_a_setting_that_every_stage_replaces_is_not_reported_as_used(visit):
    link = "/experiments?model=library/kohonen&seeds=1&vary=protocol&values=narrow&set.learning_rate=0.123"
    user = visit(link)
    assert "defaults. Your learning-rate will not be used" in user.experiments.about_the_rest
    results = Results(user.finish_sweep())
    assert "Every stage sets its own learning-rate" in results.description and "0.123" not in results.description
    assert "learning_rate" not in pd.read_csv(io.StringIO(results.runs_csv()))


def test_what_the_model_chose_is_a_number_in_the_summary_s_csv(visit):
    results = Results(visit("/experiments?seeds=1&epochs=1&vary=target_function&values=xor, circle").finish_sweep())
    rows = pd.read_csv(io.StringIO(results.summary_csv()))
    assert rows["learning_rate"].tolist() == [0.5, 0.1] and rows["weight_range"].tolist() == ["0.1", "fan-in"]


@pytest.mark.parametrize(
    ("axes", "words"),
    [
        ("values=5", "no vary="),
        ("vary=block&values=5&and_values=1", "no and_vary="),
        ("and_vary=gain&and_values=1", "no vary="),
        ("vary=block&values=5&and_vary=block&and_values=1", "block is chosen twice"),
    ],
)
def test_no_part_of_a_link_s_axes_is_dropped_without_a_word(visit, axes, words):
    with pytest.raises(ValueError, match=words):
        visit(f"/experiments?model=delta&{axes}")


def test_a_link_may_spell_a_parameter_as_the_page_does_and_a_slip_keeps_its_values(visit):
    user = visit("/experiments?model=delta&vary=learning-rate&values=0.5, 1&and_vary=blok&and_values=100, 10")
    assert user.alert.endswith("mended: With the present settings there is no blok. Did you mean 'block'?")
    user.act(lambda: user.experiments.choose_axis(1, "block"))
    assert user.experiments.form.axes == (("learning_rate", "0.5, 1"), ("block", "100, 10")) and not user.alert


def test_the_key_of_mean_curves_covers_none_of_them_in_a_figure(visit):
    link = "/experiments?seeds=2&epochs=12&vary=learning_rate&values=0.1, 0.5, 1, 2&curves=on"
    figure = figure_of(Results(visit(link).finish_sweep()).plots(), None, (5, 3))
    figure.draw_without_rendering()
    (axes,) = figure.axes
    assert not axes.get_legend().get_window_extent().overlaps(axes.get_window_extent())


def test_undoing_a_link_brings_back_the_other_settings_too(visit):
    user = visit("/experiments?seeds=3&set.momentum=0.5")
    first = user.address
    user.act(lambda: user.follow("/experiments?seeds=4&set.momentum=0.9"))
    second = user.address
    assert "seeds=4" in second and "momentum=0.9" in second and user.experiments.undo_caption == "undo opening a link"
    for step, address in ((user.experiments.undo, first), (user.experiments.redo, second)):
        user.act(step)
        assert user.address == address


def test_what_is_to_be_shown_follows_the_address_at_once_and_outlasts_a_new_run(visit):
    user = visit("/experiments?model=library/blocking&seeds=1")
    first = user.finish_sweep()
    user.act(lambda: user.follow(f"{user.address}&stage=1&measure=cue B"))
    assert (first.stage, Results(first).measure) == (1, "cue B")
    user.experiments.set_seeds("2")
    assert (user.finish_sweep().stage, user.sweep.measure) == (1, "cue B") and user.sweep is not first
    user.experiments.choose_model(user.session_at("delta"))
    assert "stage" not in user.address and "measure" not in user.address


def test_a_table_among_the_varied_tasks_is_read_as_the_form_has_it_even_after_a_replay(visit, houses):
    user = visit("/experiments?seeds=1&epochs=1&vary=hidden&values=2")
    learn_table(user.session, Upload("houses.csv", houses, {"target": "kind"}))
    first = user.finish_sweep()
    learn_table(user.session, user.session.upload.with_option("target", "area"))
    user.open_run(first, first.table.iloc[0])
    user.turn_to("experiments")
    user.experiments.choose_axis(0, "target_function")
    user.experiments.set_values(0, "houses.csv, xor")
    assert "In houses.csv: Learning area (a number) from" in Results(user.finish_sweep()).description


def test_a_figure_has_the_last_whisker_of_each_short_curve(visit):
    link = "/experiments?seeds=2&epochs=5&vary=learning_rate&values=0.5:6:0.5&curves=on"
    figure = figure_of(Results(visit(link).finish_sweep()).plots(), None, (5, 3))
    figure.draw_without_rendering()
    (axes,) = figure.axes
    places = [line.get_transform().transform(line.get_xydata())[:, 0] for line in axes.lines]
    assert len(places) == 12 and axes.bbox.x0 < np.min(places) and np.max(places) < axes.bbox.x1
