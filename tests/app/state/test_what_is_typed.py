"""What runs is what was typed."""

import re
from functools import partial

import pytest

from nnagents import MultilayerModel
from nnagents.app.state import comparing, editing, predicting, testing
from nnagents.app.state.experiments import values_caption
from nnagents.app.state.table_file import Upload
from nnagents.app.state.uploads import TABLE, learn_table, set_option
from nnagents.display.representations import row_labels


def weights(model):
    return [link.weight for link in model.links]


@pytest.mark.parametrize(
    ("address", "name", "text", "cause"),
    [
        ("/delta", "schedule", "10x(5L 2P 50R", "must be counts of"),
        ("/multilayer", "learning_rate", "0,5", "a point for decimals"),
        ("/multilayer", "examples_per_epoch", "5O", "whole number"),
    ],
)
def test_refused_text_stays_and_the_buttons_wait(visit, address, name, text, cause):
    user = visit(address)
    model = user.session.model
    user.type(name, text)
    user.run(user.session.setup)
    (draft,) = user.session.drafts.values()
    assert draft.text == text and cause in draft.message and draft.message in user.alert
    assert user.session.model is model
    user.type(name, "")
    user.run(user.session.setup)
    assert user.session.model is not model and not user.alert


def values(user, name, text):
    user.experiments.choose_axis(0, name)
    user.enter(values_caption(name), text, lambda typed: user.experiments.set_values(0, typed))
    drafts = user.experiments.drafts
    return drafts[values_caption(name)].message if drafts else list(map(str, user.experiments.values(name, text)))


@pytest.mark.parametrize(
    ("page", "name", "text", "expected"),
    [
        ("multilayer", "learning_rate", "0.5,1.5", ["0.5", "1.5"]),
        ("multilayer", "learning_rate", "0.1:0.3:0.1; 2", ["0.1", "0.2", "0.3", "2.0"]),
        ("multilayer", "learning_rate", "0,5, 1,5", "a point for decimals"),
        ("multilayer", "learning_rate", "0,5", "could be within a number"),
        ("multilayer", "learning_rate", "0.1:0.1:1", "the step last"),
        ("multilayer", "learning_rate", "0.1 0.5 1", "a comma and a space"),
        ("multilayer", "examples_per_epoch", "500, 1,000", ["500", "1000"]),
        ("multilayer", "examples_per_epoch", "100,200", "could be within a number"),
        ("multilayer", "hidden", "2:8:2", ["2", "4", "6", "8"]),
        ("multilayer", "hidden", "4, [8, 8], 2-3", ["4", "8-8", "2-3"]),
        ("delta", "schedule", "50L, 20P, 100R", ["50L 20P 100R"]),
        ("delta", "schedule", "50L 20P; 2x(5L 5P)", ["50L 20P", "2x(5L 5P)"]),
        ("delta", "schedule", "50L 20P, 20L 50P", "one schedule or several"),
        ("delta", "schedule", "10L, 50L, 100L", "one schedule or several"),
    ],
)
def test_lists_of_values_are_never_guessed_at(visit, page, name, text, expected):
    user = visit(f"/{page}")
    user.turn_to("experiments")
    found = values(user, name, text)
    assert expected in found if isinstance(expected, str) else [each.replace(",", "") for each in found] == expected


def test_retyping_the_seed_sets_that_run_up_again(visit):
    user = visit()
    user.train(2)
    user.session.set_seed("1")
    assert weights(user.session.model) == weights(MultilayerModel(random_seed=1))


def test_each_press_of_train_once_counts_even_within_a_long_epoch(visit):
    trainer = visit("/multilayer?examples_per_epoch=100000&hidden=8").session.trainer
    for _ in range(10):
        trainer.step("tick")
    while trainer.running:
        trainer.frame()
    assert (trainer.model.epoch, trainer.model.progress.shown) == (10, 1_000_000)


def test_an_emptied_box_shows_what_is_in_force(visit):
    user = visit()
    user.type("examples_per_epoch", "20")
    user.type("examples_per_epoch", "")
    assert (user.session.value("examples_per_epoch"), user.session.model.examples_per_epoch) == ("500", 500)


def test_opening_a_run_leaves_the_next_experiment_as_it_was(visit):
    user = visit("/multilayer?hidden=3")
    user.turn_to("experiments")
    user.experiments.set_steps("3")
    sweep = user.finish_sweep()
    row = sweep.table.iloc[-1]
    user.open_run(sweep, row)
    while user.session.trainer.running:
        user.frame()
    assert (user.page, user.session.model.epoch_error) == ("multilayer", row["epoch_error"])
    user.turn_to("experiments")
    user.experiments.choose_axis(0, "momentum")
    assert user.finish_sweep().fixed == sweep.fixed


def test_a_rerun_with_another_rule_starts_from_the_same_weights(visit):
    user = visit("/multilayer?target_function=spiral")
    session, start = user.session, weights(user.session.model)
    user.train(1)
    user.type("rule", "contrastive-hebbian")
    comparing.rerun(session)
    assert weights(session.model) == start and session.model.settings["rule"].name == "contrastive-hebbian"


def names(session, measure="epoch_error"):
    return [line.name for line in comparing.comparison(session, measure, False).series]


def test_a_curve_is_named_by_how_it_was_really_trained(visit):
    user = visit()
    session = user.session
    user.train(3)
    user.type("learning_rate", "0.1")
    comparing.rerun(session)
    user.train(3)
    assert names(session) == ["1: learning-rate 0.5", "this run: learning-rate 0.1"]
    editing.set_lesion(session, "h1", True)
    user.type("learning_rate", "0.5")
    user.train(1)
    assert names(session)[1] == "this run: learning-rate 0.1, 0.5 after epoch 3; h1 lesioned after epoch 3"
    user.type("target_function", "or")
    session.set_seed("2")
    user.train(1)
    assert names(session) == ["1: xor; seed 1", "this run: or; seed 2"]


def test_curves_in_other_units_share_no_axis(visit, houses):
    user = visit()
    user.train(1)
    comparing.keep(user.session)
    learn_table(user.session, Upload("houses.csv", houses))
    user.session.setup()
    user.train(1)
    kept, present = comparing.comparison(user.session, "epoch_error", False).series
    assert kept.name == "1: xor (in other units, not drawn)" and not len(kept.points)
    assert present.points[0, 1] > 10_000


def test_what_a_message_suggests_is_taken(visit):
    user = visit()
    user.type("hidden", "8 by 8")
    suggested = re.findall(r"\[.*?\]|'\d.*?'|\d+-\d+", user.session.drafts["hidden"].message.partition("must")[2])
    assert suggested
    for text in suggested:
        user.type("hidden", text)
        assert not user.session.drafts
    table = Upload("t.csv", b"a,b\n" + b"".join(b"%d,%d\n" % (n, n % 2) for n in range(40)) + b"unknown,1\n")
    learn_table(user.session, table)
    user.act(lambda: learn_table(user.session, table))
    (word,) = re.findall("missing “(.*?)”", user.session.drafts[TABLE].message)
    learn_table(user.session, table.with_option("missing", word))
    assert not user.session.drafts


def test_before_the_first_example_every_setting_acts_at_once(visit, houses):
    user = visit("/delta")
    user.type("schedule", "100L 100P 100R")
    user.train(300)
    assert user.session.model.correct < 0.03
    user = visit()
    learn_table(user.session, Upload("houses.csv", houses))
    assert (user.session.model.target_function, user.session.model.random_seed) == ("houses.csv", 1)


def test_a_table_that_is_split_anew_waits_for_new_weights(visit, houses):
    user, table = visit(), Upload("houses.csv", houses)
    learn_table(user.session, table)
    user.train(1)
    learn_table(user.session, table.with_option("held_out", "0.5"))
    assert user.session.waiting == ["target_function"] and len(user.session.model.task.held_out) == 80


def test_a_finished_run_keeps_its_result(visit):
    user = visit("/delta")
    user.train(300)
    correct = user.session.model.correct
    user.type("gain", "0.2")
    assert (user.session.model.correct, user.session.waiting) == (correct, ["gain"])


def test_a_rerun_starts_from_weights_that_were_set_by_hand(visit):
    user = visit("/perceptron?random_seed=1")
    editing.set_weight(user.session, "in1->out1", "-0.4")
    start = weights(user.session.model)
    user.train(2)
    comparing.rerun(user.session)
    assert weights(user.session.model) == start and -0.4 in start


def test_a_curve_that_reaches_0_is_drawn_to_its_end(visit):
    user = visit("/perceptron?random_seed=1")
    user.train(5)
    plot = comparing.comparison(user.session, "epoch_error", log=True)
    assert plot.series[0].points[-1, 1] == 0 and not plot.y.log


@pytest.mark.parametrize(
    ("page", "name", "text", "message"),
    [
        ("delta", "schedule", "0L", "^The schedule '0L' has 0 trials"),
        ("delta", "schedule", "5L 5O P", "^schedule has a slip at '5O'"),
        ("multilayer", "hidden", "100000", "^Wiring '2-100000-1' makes"),
        ("multilayer", "examples_per_epoch", "1.000", "without a point"),
    ],
)
def test_a_refusal_is_a_plain_sentence(visit, page, name, text, message):
    user = visit(f"/{page}")
    user.type(name, text)
    assert re.search(message, next(iter(user.session.drafts.values())).message)


def test_a_refused_option_of_a_table_stays_in_its_box_and_the_table_as_it_was(visit, houses):
    user = visit()
    learn_table(user.session, Upload("houses.csv", houses))
    table = user.session.upload
    user.enter("held-out", "30", lambda text: learn_table(user.session, table.with_option("held_out", text)))
    assert list(user.session.drafts) == ["held-out"] and user.session.upload is table


def test_two_tables_of_one_name_are_told_apart(visit, houses):
    user = visit()
    learn_table(user.session, Upload("houses.csv", houses))
    user.train(1)
    learn_table(user.session, Upload("houses.csv", houses.replace(b"50,flat,50000", b"50,flat,70000")))
    comparing.rerun(user.session)
    user.train(1)
    assert names(user.session) == ["1: table's version 1", "this run: table's version 2"]


def test_the_train_button_stops_a_rerun_and_a_curve_cut_short_says_so(visit):
    user = visit("/delta")
    user.train(300)
    comparing.rerun(user.session)
    user.frame()
    assert user.session.trainer.is_under_way and "unfinished" not in names(user.session, "correct")[1]
    user.session.trainer.toggle()
    assert not user.session.trainer.running
    assert names(user.session, "correct")[1] == f"this run: unfinished at trial {user.session.model.trial}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("10x(5L 2P 50R", "not closed"),
        ("10(5L 2P)", "without a count and an x"),
        ("(5L 2P)x10", "without a count and an x"),
        ("3x(2x(5L 1P) 10P) 20R", "a bracket within a bracket"),
        ("10 x (5L 2Q)", "a slip within the bracket"),
        ("5L 2Q", "a slip at '2Q'"),
        ("20x(5L 2P) l00R", "a slip for 1"),
    ],
)
def test_a_slip_in_a_schedule_is_named(visit, text, cause):
    user = visit("/delta")
    user.type("schedule", text)
    assert cause in user.session.drafts["schedule"].message


def test_a_wrong_delimiter_is_named_as_the_cause(visit, houses):
    user = visit()
    user.act(lambda: learn_table(user.session, Upload("houses.csv", houses, {"delimiter": "semicolon"})))
    assert "With delimiter “semicolon” it has only one column" in user.session.drafts[TABLE].message
    user.act(
        lambda: learn_table(user.session, Upload("houses.csv", houses.replace(b",", b":"), {"delimiter": "colon"}))
    )
    assert user.session.model.task.column_names == ["area", "kind"]


def test_undo_does_not_bring_back_a_slip_that_was_mended(visit):
    user = visit()
    for text in ("0,5", "0.5"):
        user.enter("weight of in1->h1", text, lambda typed: editing.set_weight(user.session, "in1->h1", typed))
    user.session.undo()
    assert not user.session.drafts and user.session.model.link("in1", "h1").weight != 0.5


def test_text_refused_for_one_table_is_not_among_another_s_options(visit, houses):
    user = visit()
    session = user.session
    for name in ("first.csv", "second.csv"):
        learn_table(session, Upload(name, houses + b"\n9,flat,9000" * (name == "first.csv")))
    user.enter("inputs", "aera", lambda text: learn_table(session, session.upload.with_option("inputs", text)))
    assert list(session.drafts) == ["inputs"]
    user.type("target_function", "first.csv")
    assert not session.drafts
    session.undo()
    assert session.drafts["inputs"].text == "aera" and session.model.target_function == "second.csv"


@pytest.mark.parametrize("text", ["area, in m2, kind", '"area, in m2", kind,', "“area, in m2”,kind"])
def test_a_column_with_a_comma_in_its_name_can_be_listed(visit, houses, text):
    session = visit().session
    learn_table(session, Upload("houses.csv", houses.replace(b"area", b'"area, in m2"'), {"inputs": text}))
    assert session.model.task.source["inputs"] == ["area, in m2", "kind"]


def test_refused_text_is_taken_once_its_cause_is_mended_elsewhere(visit, houses):
    user = visit()
    session = user.session
    learn_table(session, Upload("houses.csv", houses))
    user.enter("inputs", "price", partial(set_option, session, "inputs"))
    user.enter("held-out", "0.5", partial(set_option, session, "held_out"))
    assert "is the target" in session.drafts["inputs"].message
    user.act(partial(set_option, session, "target", "area"))
    assert not session.drafts and session.model.task.column_names == ["price"]

    user = visit("/library/blocking")
    for place, text in ((0, "0"), (1, "0"), (0, "5")):
        user.enter(f"stage {place}", text, partial(user.session.set_stage_steps, place))
    assert not user.session.drafts and user.session.wanted["protocol"].lengths == [5, 0]


def test_what_stood_for_a_missing_value_in_training_does_in_new_rows(visit, houses):
    user = visit()
    session = user.session
    learn_table(session, Upload("houses.csv", houses + b"\n-99,flat,9000", {"missing": "-99"}))
    user.train(1)
    new = Upload("new.csv", b"area,kind\n,flat\n-99,flat\n-99.0,flat")
    _, empty, *marked = predicting.answer_table(session, new).splitlines()
    assert marked == [f"-99{empty}", f"-99.0{empty}"]
    for text in ("-99", "-99.0"):
        predicting.set_entry(session, predicting.entries(session)[0], text)
        assert session.new_row["area"] == pytest.approx(150, abs=5)


def test_predict_says_nothing_of_an_earlier_network_and_that_a_new_one_is_untrained(visit, houses):
    user = visit()
    learn_table(user.session, Upload("houses.csv", houses))
    user.train(1)
    predicting.answer_table(user.session, Upload("new.csv", houses))
    assert user.session.new_table.notes and not predicting.beyond_training(user.session)
    user.session.setup()
    assert not user.session.new_table.notes and "not been trained" in predicting.beyond_training(user.session)


def test_examples_are_numbered_as_in_the_file_and_a_test_says_if_it_is_held_out(visit, houses):
    session = visit().session
    learn_table(session, Upload("houses.csv", houses))
    of_training = row_labels(session.model.task)
    for number, line in enumerate(houses.decode().splitlines()[1:21], 1):
        session.test_example = number
        testing.run_test(session)
        which, inputs, *_ = session.trainer.dialog
        assert inputs == f"Inputs: {', '.join(line.split(',')[:2])}"
        use = "used in training" if f"example {number}" in of_training else "held out"
        assert which == f"Row {number} of the table, {use}."
    learn_table(session, Upload("gaps.csv", b"a,b,y\n1,5,cat\n2,6,\n3,4,dog\n4,8,cat"))
    session.test_example = 2
    testing.run_test(session)
    assert session.trainer.dialog[:2] == ["Row 3 of the table, used in training.", "Inputs: 3, 4"]


def test_schedules_in_blocks_are_named_by_their_blocks_beside_a_written_one(visit):
    user = visit("/delta?random_seed=1")
    user.train(300)
    for name, text in (("block", "50"), ("schedule", "5L 5R")):
        user.type(name, text)
        comparing.rerun(user.session)
        user.train(300)
    assert names(user.session, "correct") == ["1: block 1", "2: block 50", "this run: schedule 5L 5R"]


def test_a_number_that_was_typed_before_it_stood_for_no_value_is_not_predicted_from(visit, houses):
    session = visit().session
    learn_table(session, Upload("houses.csv", houses))
    predicting.set_entry(session, predicting.entries(session)[0], "-99")
    learn_table(session, session.upload.with_option("missing", "-99"))
    assert predicting.entries(session)[0].text == "50"


def test_a_task_that_was_only_chosen_does_not_make_another_curve_of_a_kept_one(visit):
    user = visit()
    user.train(2)
    comparing.keep(user.session)
    user.type("target_function", "or")
    assert len(names(user.session)) == 1 and "version" not in names(user.session)[0]
    comparing.rerun(user.session)
    user.train(2)
    assert names(user.session) == ["1: xor", "this run: or"]


def test_two_targets_of_one_table_are_told_apart_beside_another_task(visit, houses):
    user = visit()
    for target in ("price", "area"):
        learn_table(user.session, Upload("houses.csv", houses, {"target": target}))
        user.session.setup()
        user.train(1)
        comparing.keep(user.session)
    user.type("target_function", "xor")
    comparing.rerun(user.session)
    user.train(1)
    found = [name.removesuffix(" (in other units, not drawn)") for name in names(user.session)]
    assert found == ["1: houses.csv; target price", "2: houses.csv; target area", "this run: xor"]
