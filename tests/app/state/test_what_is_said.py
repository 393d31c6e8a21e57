"""The page says only what has been established, about the network as it is now."""

import re
import subprocess
import sys
from urllib.parse import urlencode

import numpy as np
import pytest

from nnagents import MultilayerModel, PerceptronModel, load_extensions, sweep
from nnagents.app.state import comparing, editing, inspecting, learnt, predicting, sharing, testing
from nnagents.app.state.separability import cannot_be_split
from nnagents.app.state.speeds import SPEEDS
from nnagents.app.state.status import status
from nnagents.app.state.table_file import Upload
from nnagents.app.state.uploads import learn_table, table_on_show
from nnagents.app.state.view import View, activations
from nnagents.app.state.working import number
from nnagents.display.answers import rule_learned
from nnagents.display.histories import error_plot
from nnagents.display.matrices import written
from nnagents.models.extensions import LOADED
from nnagents.rules import RULES
from nnagents.tasks import TASKS, named_task
from nnagents.tasks.baselines import baseline


def outlook(user):
    """Train until the page has an opinion, and let it make up its mind."""
    trainer = user.session.trainer
    user.train_until(lambda: trainer.has_met_plateau or trainer.model.solved_at)
    while trainer.is_foreseeing:
        trainer.frame()
    return status(user.session)


def test_a_slow_run_is_told_when_it_will_learn_and_does(visit):
    user = visit("/multilayer?random_seed=1&learning_rate=0.1")
    assert "Keep training: a copy trained ahead learns xor at epoch 191." in outlook(user).words
    assert user.session.model.epoch < 150
    user.train(200 - user.session.model.epoch)
    assert status(user.session).words.startswith("Learnt xor at epoch 191.")
    untouched = MultilayerModel(random_seed=1, learning_rate=0.1)
    for _ in range(200):
        untouched.step()
    assert [link.weight for link in user.session.model.links] == [link.weight for link in untouched.links]


@pytest.mark.slow
def test_what_is_foretold_is_what_a_sweep_finds(visit):
    runs = sweep(MultilayerModel, {"learning_rate": [0.1, 2]}, seeds=6, max_steps=20_000, stop="solved", workers=1)
    assert 0 < runs["solved_at"].isna().sum() < 12
    for rate, seed, solved_at in runs[["learning_rate", "random_seed", "solved_at"]].itertuples(index=False):
        words, tone = outlook(visit(f"/multilayer?random_seed={seed}&learning_rate={rate}"))
        is_long = np.isnan(solved_at)
        assert tone != "bad" and (tone == "waiting") == is_long
        assert ("had not learnt xor by epoch 20,000" if is_long else f"xor at epoch {solved_at:,.0f}.") in words


@pytest.mark.slow
def test_a_run_that_learns_just_beyond_the_copy_is_not_given_up(visit):
    (solved_at,) = sweep(MultilayerModel, {"learning_rate": 1}, seeds=[80], max_steps=25_000, stop="solved")[
        "solved_at"
    ]
    words, tone = outlook(visit("/multilayer?random_seed=80&learning_rate=1"))
    assert solved_at > 20_000 and "by epoch 20,000. Whether it would later is not known." in words and tone != "bad"


def test_only_two_of_the_sixteen_functions_cannot_be_split():
    tasks = {name: named_task(name) for name in TASKS}
    gates = {name: task for name, task in tasks.items() if task.is_truth_table and task.examples.shape == (4, 3)}
    assert len({tuple(task.examples[:, 2]) for task in gates.values()}) == 16
    assert {name for name in gates if cannot_be_split(PerceptronModel(target_function=name))} == {"xor", "xnor"}
    assert not cannot_be_split(MultilayerModel())


def test_a_low_rate_is_not_taken_for_a_task_that_cannot_be_split(visit):
    slow = outlook(visit("/multilayer?random_seed=1&hidden=0&target_function=and&learning_rate=0.0001"))
    assert "straight line" not in slow.words and "copy trained ahead" in slow.words
    assert "No straight line splits xor" in outlook(visit("/perceptron?target_function=xor")).words


def test_the_status_follows_a_lesion_a_heal_and_each_example(visit):
    user = visit()
    session, model = user.session, user.session.model
    user.train(40)
    assert status(session).tone == "good"
    for is_lesioned in (True, False):
        editing.set_lesion(session, "h1", is_lesioned)
        right = model.evaluate()["accuracy"]
        assert (right < 1) == is_lesioned and f"{right:.0%} right" in status(session).words
        assert (status(session).tone == "good") != is_lesioned
    for _ in range(3):
        session.trainer.step("example")
        said = float(re.search(r"Error ([\d.e-]+),", status(session).words)[1])
        assert said == pytest.approx(model.evaluate()["error"], rel=1e-3)


def test_what_is_done_by_hand_is_marked_on_the_plot(visit):
    user = visit()
    user.train(20)
    for rate in ("0.4", "0.3", "0.2"):  # a drag
        user.type("learning_rate", rate)
    user.train(20)
    user.type("target_function", "or")
    editing.set_lesion(user.session, "h2", True)
    marks = [(mark.place, mark.text) for mark in user.session.trainer.marks]
    assert marks == [(20, "learning-rate 0.2"), (40, "target-function or, h2 lesioned")]


def test_the_confusion_matrix_covers_every_held_out_row(visit):
    rows = "".join(f"{n % 97},{n % 13},{'abc'[n % 3]}\n" for n in range(5_000))
    session = visit().session
    learn_table(session, Upload("big.csv", f"x,y,class\n{rows}".encode()))
    session.setup()
    table = learnt.confusion_table(learnt.answers(session.trainer))
    count = len(session.model.task.held_out)
    assert count > 500 and sum(sum(row[2:]) for row in table["rows"]) == count
    assert table["caption"] == f"Confusion matrix, of all {count:,} held-out rows"
    assert [name for name, _ in learnt.maps(session.model)["key"]] == ["a", "b", "c"]


@pytest.fixture
def estate_agent(visit, houses):
    user = visit()
    learn_table(user.session, Upload("houses.csv", houses))
    user.session.setup()
    user.train(10)
    return user.session


def test_a_regression_speaks_in_the_tables_units(estate_agent):
    session = estate_agent
    testing.run_test(session)
    expected, answer = (float(line.split(": ")[1].replace(",", "")) for line in session.trainer.dialog[-2:])
    assert expected >= 50_000 and answer == pytest.approx(expected, rel=0.2)
    assert float(testing.output_text(session.trainer).replace(",", "")) == answer
    assert "RMS error in price" in status(session).words
    assert error_plot(session.trainer.curves).y.name == "RMS error in price"


def test_new_rows_are_predicted_typed_or_uploaded(estate_agent):
    session, expected = estate_agent, estate_agent.model.predict([120.0, "villa"])
    area, kind = predicting.entries(session)
    assert (area.name, area.levels, kind.levels) == ("area", [], ["flat", "villa"])
    predicting.set_entry(session, area, "120")
    predicting.set_entry(session, kind, "villa")
    assert expected == pytest.approx(170_000, rel=0.1) and predicting.answer(session) == f"{expected:,.0f}"
    head, row = predicting.answer_table(session, Upload("new.csv", b"kind;area\nvilla;120\n")).splitlines()
    assert head.startswith("kind,area,") and float(row.split(",")[2]) == pytest.approx(expected, rel=1e-5)
    with pytest.raises(ValueError, match="a point for decimals"):
        predicting.set_entry(session, area, "1,5")
    predicting.set_entry(session, area, "")
    assert float(predicting.entries(session)[0].text) == pytest.approx(session.model.task.usual_row()[0], rel=1e-4)


def test_a_sum_names_its_senders(visit):
    trainer = visit().session.trainer
    trainer.step("example")
    (_, lines), *_ = trainer.replay.working(trainer.model.node("out1"))
    assert lines[0].startswith("net_input = from bias + from h1 + from h2 = ")
    assert [row[0] for row in inspecting.message_rows(trainer, trainer.model.node("out1"))] == ["bias", "h1", "h2"]


OWN_RULE = """from nnagents import Link, Rule

class Touchy(Link):
    def weight_change(self):
        if abs(self.weight) > self.most:
            raise ValueError("too heavy")
        return 0.5 * super().weight_change()

RULE = Rule("touchy", link=Touchy, parameters={"most": 100.0})
"""


@pytest.fixture
def touchy(tmp_path, visit, monkeypatch):
    monkeypatch.setitem(LOADED, tmp_path / "touchy.py", {})
    (tmp_path / "touchy.py").write_text(OWN_RULE)
    monkeypatch.setitem(RULES, "touchy", RULES["backprop"])  # so that it is taken out again afterwards
    load_extensions(tmp_path / "touchy.py")
    return visit("/multilayer?random_seed=1&rule=touchy&examples_per_epoch=20")


def test_an_error_in_a_users_rule_has_its_file_and_line(touchy):
    touchy.type("most", "0")
    touchy.act(lambda: touchy.session.trainer.step("example"))
    assert re.match(r"ValueError .*touchy.py.*line 6.*: too heavy", touchy.alert)


@pytest.mark.slow
def test_the_script_of_a_users_rule_runs_elsewhere(touchy):
    touchy.train(2)
    printed = subprocess.check_output([sys.executable, "-c", sharing.script(touchy.session)], text=True)
    assert float(printed) == touchy.session.model.epoch_error


def test_the_curve_starts_from_what_training_starts_from(visit):
    user = visit("/perceptron?random_seed=11755290")
    user.type("target_function", "and")
    editing.set_weight(user.session, "in1->out1", "-0.4")
    assert user.session.trainer.curves.of("epoch_error").tolist() == [[0, user.session.model.evaluate()["error"]]]


def test_changes_close_together_are_all_marked_and_saved(visit):
    user, other = visit(), visit()
    for ticks, is_lesioned in ((100, True), (3, False)):
        user.train(ticks)
        editing.set_lesion(user.session, "h1", is_lesioned)
    other.open_saved("run.json", sharing.saved_run(user.session).encode())
    for trainer in (user.session.trainer, other.session.trainer):
        assert [(mark.place, mark.text) for mark in trainer.marks] == [(100, "h1 lesioned → healed"), (103, "")]
        assert sharing.history(trainer).splitlines()[101].endswith(",h1 lesioned")


def test_the_delta_rule_is_shown_with_the_rate_in_force(visit):
    trainer = visit("/delta").session.trainer
    for _ in range(2):
        trainer.step("tick")
    lines = trainer.replay.working(trainer.model.links[0])[-1][1]
    assert lines[0].startswith("change = interference_rate × gradient × signal = 6 × ")


def test_every_message_has_a_label_beside_the_weights(visit):
    trainer = visit().session.trainer
    for _ in range(2):
        trainer.step("phase")
        messages = View(trainer, (530, 470), netlogo=True).scene(True, None)["messages"]
        assert len(messages) == 9 and all(message["texts"] for message in messages)


def test_rows_that_are_learnt_by_heart_are_no_success(visit):
    answers = "aababbbaabbabaabbbabaabbabaaab"
    rows = "".join(f"{n * 7 % 11},{n * 5 % 13},{n * n % 17},{answer}\n" for n, answer in enumerate(answers))
    user = visit()
    learn_table(user.session, Upload("survey.csv", f"x,y,z,answer\n{rows}".encode()))
    user.session.set_seed("1")
    user.train(100)
    model, (words, tone) = user.session.model, status(user.session)
    assert model.accuracy == 1 and model.test_accuracy <= baseline(model.task).value
    assert "no better than a fixed guess" in words and tone != "good"


def test_a_tables_options_are_shown_only_while_setup_would_use_them(visit, houses):
    user = visit()
    learn_table(user.session, Upload("houses.csv", houses))
    user.session.setup()
    saved = sharing.saved_run(user.session).encode()
    user.open_saved("run.json", saved)
    assert "price" in table_on_show(user.session).notes[0]
    learn_table(user.session, table_on_show(user.session).with_option("target", "kind"))
    learn_table(user.session, table_on_show(user.session).with_option("kind", "regression"))
    assert table_on_show(user.session).typed["kind"] == "regression"
    user.run(user.experiments.run)
    assert "Nothing starts until this is mended" in user.alert and not user.sweep
    user.session.discard_drafts()
    assert table_on_show(user.session).typed == {"target": "kind"}
    user.open_saved("run.json", saved)
    assert table_on_show(user.session) is None


def test_an_experiment_says_that_it_leaves_a_written_schedule_out(visit):
    user = visit("/delta")
    user.type("schedule", "10x(5L 2P) 50R")
    user.experiments.choose_axis(0, "forgetting_rate")
    assert "10x(5L 2P) 50R" in user.experiments.about_the_rest and "not be used" not in user.experiments.about_the_rest
    user.experiments.choose_axis(1, "retention_trials")
    assert "Your schedule cannot go with what is varied" in user.experiments.about_the_rest


def test_a_script_does_not_pass_for_a_run_that_was_changed_by_hand(visit):
    user = visit()
    assert "the plot's last point" in sharing.script(user.session)
    editing.set_weight(user.session, "h1->out1", "3")
    assert "the plot's last point" not in sharing.script(user.session) and "by hand" in sharing.script(user.session)


def test_the_arithmetic_of_a_test_invents_no_target(visit):
    session = visit("/perceptron?random_seed=1").session
    testing.run_test(session)
    node = session.model.node("out1")
    lines = [line for _, each in inspecting.example_for(session.trainer, node)[0].working(node) for line in each]
    assert [line.partition(" ")[0] for line in lines] == ["net_input", "activation"]


@pytest.mark.parametrize("rule", ["predictive-coding", "contrastive-hebbian", "node-perturbation"])
def test_the_view_shows_the_answer_and_not_the_clamped_output(visit, rule):
    trainer = visit(f"/multilayer?rule={rule}&random_seed=1&order=fixed").session.trainer
    answer = trainer.model.outputs(trainer.model.task.examples[0, :2].tolist())
    trainer.step("example")
    assert activations(trainer)[-1:] == list(answer)


def test_within_a_batch_no_change_is_shown(visit):
    trainer = visit("/multilayer?batch_size=2&random_seed=1").session.trainer
    for unit in ["example"] * 2 + ["phase"] * 3:
        trainer.step(unit)
    words = View(trainer, (600, 500), netlogo=True).scene(False, None)["words"]
    assert [each["lines"] for each in words if each["ground"] == "#ffd9b3"] == [["0"]] * 9
    lines = trainer.replay.working(trainer.model.link("bias", "out1"))[-1][1]
    assert lines and not [line for line in lines if line.startswith(("change", "weight"))]


def test_switches_of_task_within_the_first_epoch_are_all_noted(visit):
    user = visit("/perceptron?random_seed=1")
    for task in ("and", "or"):
        user.session.trainer.step("example")
        user.type("target_function", task)
    assert [change.became for change in user.session.trainer.changes.made] == ["and", "or"]
    assert "by hand" in sharing.script(user.session)


def test_the_perceptrons_sides_are_labelled_where_they_are():
    model, chance, count = PerceptronModel(), np.random.default_rng(0), 0
    for bias, w1, w2 in [(3.8, 1, 1), *chance.normal(size=(50, 3))]:
        for source, weight in (("bias", bias), ("in1", w1), ("in2", w2)):
            model.link(source, "out1").weight = weight
        sides = rule_learned(model).series[-1]
        for (x, y), label in zip(sides.points, getattr(sides, "labels", ()), strict=True):
            assert (bias + w1 * x + w2 * y > 0) == (label == "+1 side")
            count += 1
    assert count > 80


def test_small_weights_are_written_with_more_decimals():
    assert written(np.array([[0.0163, -0.0018, -1e-9]])) == [["0.0163", "−0.0018", "0.0000"]]


def test_a_run_that_diverges_says_where_it_stopped_and_is_named_in_a_comparison(visit):
    user = visit("/multilayer?output_activation=linear&random_seed=1")
    user.train(1)
    user.type("learning_rate", "1000")
    comparing.rerun(user.session)
    while not user.session.model.diverged:
        user.session.trainer.step("example")
    shown = user.session.model.progress.shown
    assert shown > 1 and f"the weights from {shown} examples into that epoch" in status(user.session).words
    assert comparing.comparison(user.session, "epoch_error", False).series[1].name.endswith("diverged in epoch 1")


@pytest.mark.parametrize(("rate", "examples"), [(5, 500), (0.9, 7)])
def test_a_run_that_diverges_stops_at_the_same_example_at_every_speed(visit, rate, examples):
    settings = {"activation": "linear", "output_activation": "linear", "random_seed": 1}
    settings |= {"learning_rate": rate, "examples_per_epoch": examples}
    expected = MultilayerModel(**settings)
    while not expected.diverged:
        expected.step_examples(1)
    assert expected.progress.shown_this_tick > 1
    for speed in range(len(SPEEDS)):
        trainer = visit(f"/multilayer?{urlencode(settings)}").session.trainer
        trainer.speed, trainer.forever = speed, True
        while trainer.running:
            trainer.frame()
        assert [link.weight for link in trainer.model.links] == [link.weight for link in expected.links]
        assert trainer.model.why_diverged == expected.why_diverged
        assert trainer.model.datacollector.model_vars["diverged"] == expected.datacollector.model_vars["diverged"]


def test_an_input_is_not_said_to_have_arithmetic_still_to_come(visit):
    model = visit().session.model
    assert inspecting.why_no_arithmetic(model.node("in1")) == "None: an input passes on what it is given."
    assert inspecting.why_no_arithmetic(model.node("h1")) == "None yet."


def test_another_table_waits_for_setup_since_it_may_hold_out_rows_that_were_trained_on(visit, houses):
    user = visit()
    learn_table(user.session, Upload("houses.csv", houses))
    user.train(2)
    learn_table(user.session, Upload("more.csv", houses + b"\n250,flat,250000"))
    assert user.session.model.target_function == "houses.csv" and "Press setup" in status(user.session).words
    user.session.undo()
    assert not user.session.waiting


def test_the_inspector_s_account_holds_for_the_other_rules(visit):
    def trainer_of(rule):
        trainer = visit(f"/multilayer?random_seed=1&rule={rule}").session.trainer
        trainer.step("example")
        return trainer

    assert "weight times" not in inspecting.why_no_arithmetic(trainer_of("feedback-alignment").model.link("h2", "out1"))
    assert "weight times" in inspecting.why_no_arithmetic(trainer_of("backprop").model.link("h2", "out1"))
    trainer = trainer_of("predictive-coding")
    node = trainer.model.node("h1")
    assert dict(trainer.replay.working(node))["compare (pass 11 of 11)"][-1].endswith(f"= {number(node.gradient)}")
    trainer = trainer_of("contrastive-hebbian")
    assert not any(
        "exp" in line for _, lines in trainer.replay.working(trainer.model.link("h1", "out1")) for line in lines
    )


def test_an_input_of_an_earlier_stage_is_not_beyond_the_training(visit):
    user = visit("/library/blocking")
    user.train(40)
    for value, words in ((0.0, ""), (2.0, "Beyond all that it was trained on: cue B.")):
        user.session.new_row = {"cue B": value}
        assert predicting.beyond_training(user.session) == words


@pytest.mark.parametrize(
    ("setting", "advice"),
    [
        ("activation=linear", "it takes a hidden layer that is not linear."),
        ("learning_rate=100", "Try a lower learning-rate."),
        ("weight_range=0", "Try a weight-range above 0"),
    ],
)
def test_the_advice_on_a_plateau_names_a_setting_that_is_its_cause(visit, setting, advice):
    assert advice in outlook(visit(f"/multilayer?random_seed=1&{setting}")).words


def test_a_diverged_run_s_outputs_are_written_with_their_size(visit):
    user = visit("/multilayer?random_seed=1&activation=linear&output_activation=linear&learning_rate=5")
    user.train(1)
    testing.run_test(user.session)
    written = [
        testing.output_text(user.session.trainer),
        user.session.trainer.dialog[2],
        str(user.session.model.truth_table()),
    ]
    assert all(re.search(r"\d\.\d\de\+\d+", each) and not re.search(r"\d{9}", each) for each in written)


def test_a_run_whose_schedule_was_cleared_is_said_still_to_have_it(visit):
    user = visit("/delta?block=10")
    user.type("schedule", "5L 5R")
    user.train(1)
    user.type("schedule", "")
    assert status(user.session).words == "Press setup to apply block. This run still has schedule 5L 5R."


def test_the_status_gives_the_rate_that_setup_will_choose(visit, houses):
    user = visit()
    user.train(1)
    learn_table(user.session, Upload("houses.csv", houses))
    words, rate = status(user.session).words, user.session.value("learning_rate")
    user.session.setup()
    assert rate == "0.5" and words.endswith(f"A new run will have learning-rate {user.session.model.learning_rate}.")


def test_a_look_at_another_task_does_not_move_the_epoch_at_which_one_was_learnt(visit):
    user = visit("/perceptron?random_seed=7&target_function=and")
    user.train(8)
    learnt_at = user.session.model.solved_at
    for task in ("or", "xor", "and"):
        user.type("target_function", task)
    user.train(1)
    assert user.session.model.solved_at == learnt_at < 8


def test_share_is_of_the_run_and_says_what_waits(visit):
    user = visit("/delta?schedule=5L 5R")
    user.train(10)
    user.type("schedule", "6L 6R")
    assert "It lacks what waits for setup: schedule." in sharing.about_link(user.session)
    assert "yours: 5L 5R" in sharing.plots(user.session)


def test_a_sum_that_misses_0_only_by_rounding_says_so(visit):
    session = visit("/perceptron").session
    for source, weight in (("bias", "-0.3"), ("in1", "0.1"), ("in2", "0.2")):
        editing.set_weight(session, f"{source}->out1", weight)
    for inputs, is_tie in (([1.0, 1.0], True), ([1.0, -1.0], False)):
        ((_, lines),) = session.trainer.replay.of_test(inputs).working(session.model.node("out1"))
        assert lines[0].endswith("(perhaps 0 on paper)") == is_tie


def test_the_output_monitor_has_no_number_while_examples_go_by_too_quickly(visit):
    trainer = visit().session.trainer
    trainer.toggle()
    trainer.frame()
    assert testing.output_text(trainer) == "training…"
    trainer.toggle()
    assert float(testing.output_text(trainer)) == pytest.approx(trainer.model.node("out1").activation, abs=0.005)


@pytest.mark.parametrize("order", ["random", "shuffled"])
def test_a_look_at_another_task_within_an_epoch_leaves_no_trace(visit, order):
    users = plain, looking = [visit(f"/multilayer?random_seed=1&order={order}") for _ in range(2)]
    for user in users:
        user.train(2)
        for _ in range(3):
            user.session.trainer.step("example")
    for task in ("and", "or", "xor"):
        looking.type("target_function", task)
    assert looking.session.trainer.now == plain.session.trainer.now and not looking.session.trainer.marks
    for user in users:
        user.train(1)
    assert sharing.history(looking.session.trainer) == sharing.history(plain.session.trainer)


def test_a_test_says_so_if_it_holds_up_the_training(visit):
    session = visit().session
    session.trainer.toggle()
    testing.run_test(session)
    assert testing.result_lines(session.trainer)[0] == "Training waits for OK." and not session.trainer.running
    session.stop()
    assert testing.result_lines(session.trainer)[0] == "Inputs: 0, 0"
