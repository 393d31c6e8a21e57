"""Runs, results and typed text outlive the page, and whatever replaces them can be undone."""

import random

import pytest

from nnagents.app.state import comparing, editing, page, sharing, tabs
from nnagents.app.state.sizes import size_of
from nnagents.app.state.table_file import Upload
from nnagents.app.state.tabs import Tabs
from nnagents.app.state.uploads import learn_table, new_upload, table_on_show, table_without_file


def test_a_reloaded_tab_finds_everything_and_another_tab_nothing():
    server = Tabs()
    token, space = server.arrive(None, "/multilayer", is_link=True)
    space.session.trainer.step("example")
    model, address = space.session.model, space.address
    server.leave(token)
    assert server.arrive(token, address, is_link=False) == (token, space)
    assert space.session.model is model and not space.session.keep_seed
    other_token, other = server.arrive(None, address, is_link=True)
    assert other_token != token and other.session.model.progress.shown == 0
    assert other.session.model.random_seed == model.random_seed


def test_a_token_that_the_server_did_not_give_is_not_taken_up():
    token, space = Tabs().arrive("guess", "/multilayer?random_seed=3", is_link=False)
    assert token != "guess" and "no longer has this tab's runs" in space.alert
    assert not space.session.keep_seed  # or setup would bring back the stall that the reload was to end


def test_tabs_that_have_gone_are_kept_for_hours_within_bounds(monkeypatch):
    now = [0]
    server = Tabs(clock=lambda: now[0])

    def come_and_go():
        token, _ = server.arrive(None, "/", True)
        server.leave(token)
        return token

    shown, _ = server.arrive(None, "/", True)
    come_and_go()
    now[0] = 11 * 3600
    come_and_go()
    assert len(server) == 3
    now[0] = 13 * 3600
    come_and_go()
    assert len(server) == 3
    monkeypatch.setattr(tabs, "MOST_BYTES", 1)
    last = come_and_go()
    assert len(server) == 2
    assert [server.arrive(token, "/", False)[0] for token in (shown, last)] == [shown, last]


def test_back_returns_to_a_page_as_it_was_left(visit):
    user = visit()
    first = user.address
    user.type("learning_rate", "2")
    user.train(2)
    user.turn_to("delta")
    user.return_to(first)
    assert (user.page, user.session.model.epoch, user.session.model.learning_rate) == ("multilayer", 2, 2)


def test_back_to_defaults_can_be_undone_and_redone(visit, houses):
    user = visit()
    session = user.session
    learn_table(session, Upload("houses.csv", houses))
    session.setup()
    user.train(2)
    trained = session.model
    session.reset()
    assert session.model.target_function == "xor"
    session.undo()
    assert session.model is trained and session.value("target_function") == "houses.csv" and not session.waiting
    session.redo()
    assert session.model.target_function == "xor"


def test_a_written_schedule_comes_back_after_pause_is_touched(visit):
    user = visit("/delta")
    user.type("schedule", "10x(5L 2P) 50R")
    user.type("pause", "3")
    assert user.session.value("schedule") == ""
    user.session.undo()
    assert (user.session.value("schedule"), user.session.value("pause")) == ("10x(5L 2P) 50R", "")


def test_a_weight_that_was_set_and_curves_that_were_forgotten_come_back(visit):
    user = visit()
    session = user.session
    user.train(2)
    weight = session.model.links[0].weight
    comparing.keep(session)
    editing.set_weight(session, session.model.links[0].name, "9")
    comparing.forget(session)
    session.undo()
    assert len(session.kept) == 1 and session.model.links[0].weight == 9
    session.undo()
    assert (session.model.links[0].weight, session.model.epoch) == (weight, 2)


@pytest.mark.parametrize("seed", range(5))
def test_no_order_of_clicks_loses_a_trained_run(visit, seed):
    user, chance, trained = visit(), random.Random(seed), set()
    session = user.session
    for _ in range(12):
        action = chance.choice([session.setup, session.reset, session.undo, session.undo, session.redo])
        if chance.random() < 0.5:
            session.trainer.step("example")
            trained.add(session.model)
        action()
    states = [*session.undoable, *session.redoable]
    assert trained <= {session.model, *(state.attributes["trainer"].model for state in states)}


def test_undoing_is_bounded(visit, monkeypatch):
    session = visit().session
    for _ in range(30):
        session.trainer.step("example")
        session.setup()
    assert len(session.undoable) == 20
    monkeypatch.setattr(page, "MOST_UNDO_BYTES", 1)
    session.trainer.step("example")
    session.setup()
    assert len(session.undoable) == 1


def test_an_experiment_that_was_replaced_comes_back(visit):
    user = visit("/experiments")
    user.experiments.set_steps("2")
    first = user.finish_sweep()
    assert user.finish_sweep() is not first
    user.experiments.undo()
    assert user.sweep is first and first.done == 100


def test_a_schedule_that_was_written_over_comes_back(visit):
    user = visit("/delta")
    for schedule in ("10x(5L 2P) 50R", "5L"):
        user.type("schedule", schedule)
    user.session.undo()
    assert user.session.value("schedule") == user.session.model.schedule == "10x(5L 2P) 50R"


def test_a_saved_run_has_the_kept_curves_and_the_start_that_was_made_by_hand(visit):
    user, other = visit(), visit("/multilayer?random_seed=2")
    editing.set_weight(user.session, "h1->out1", "3")
    editing.add_node(user.session, "h")
    user.train(3)
    user.type("learning_rate", "2")
    comparing.rerun(user.session)
    user.train(3)
    other.train(1)
    comparing.keep(other.session)
    other.session.setup()
    own = other.session.kept
    other.open_saved("run.json", sharing.saved_run(user.session).encode())
    assert other.session.kept[1:] == own
    comparing.forget(other.session, own[0])
    here, there = (comparing.comparison(each.session, "epoch_error", False).series for each in (user, other))
    assert [(line.name, line.points.tolist()) for line in there] == [(line.name, line.points.tolist()) for line in here]
    assert len(there) == 2 and "Runs compared" in sharing.plots(other.session)
    comparing.rerun(other.session)
    other.train(3)
    assert other.session.model.weights().equals(user.session.model.weights())
    other.session.undo(), other.session.undo(), other.session.undo()
    assert other.session.kept[:-1] == own  # and the one that the rerun kept
    comparing.forget(other.session, own[0])
    assert own[0] not in other.session.kept and len(other.session.kept) == 1


@pytest.mark.parametrize(("name", "text", "more"), [("schedule", "", {}), ("pause", "7", {"pause": 7})])
def test_the_sliders_come_back_when_a_written_schedule_goes(visit, name, text, more):
    user = visit("/delta?block=10&pause=3&retention_trials=20")
    user.type("schedule", "5L 5R")
    user.type("schedule", "6L 6R")
    assert user.session.given == {"schedule": "6L 6R"}
    user.type(name, text)
    expected = {"block": 10, "pause": 3, "retention_trials": 20} | more
    assert user.session.given == user.session.base == expected
    assert expected.items() <= user.session.model.settings.items()
    user.session.undo()
    assert user.session.given == {"schedule": "6L 6R"}


def test_a_saved_run_s_table_has_its_options_again_once_its_file_is_uploaded(visit, houses):
    teacher, student, typed = visit(), visit(), {"target": "area", "held_out": "0.5", "inputs": "price, kind"}
    learn_table(teacher.session, Upload("houses.csv", houses, typed | {"delimiter": "comma"}))
    teacher.train(2)
    student.open_saved("run.json", sharing.saved_run(teacher.session).encode())
    session, model = student.session, student.session.model
    assert not table_on_show(session) and table_without_file(session)["path"] == "houses.csv"
    assert not new_upload(session, "other.csv", houses).typed
    learn_table(session, new_upload(session, "houses.csv", houses))
    assert table_on_show(session).typed == teacher.session.upload.typed and not table_without_file(session)
    assert session.model is model and not session.waiting
    learn_table(session, Upload("houses.csv", houses.replace(b"villa", b"yurt"), session.upload.typed))
    assert session.waiting == ["target_function"]


def test_a_table_keeps_its_options_through_back_to_defaults(visit, houses):
    user = visit()
    learn_table(user.session, Upload("houses.csv", houses, {"target": "area"}))
    user.session.reset()
    assert not table_on_show(user.session)
    user.type("target_function", "houses.csv")
    assert table_on_show(user.session).typed == {"target": "area"}


def test_the_settings_that_an_experiment_s_link_replaced_can_be_had_back(visit):
    user = visit("/multilayer?hidden=3")
    user.train(1)
    model = user.session.model
    user.follow("/experiments?model=multilayer&set.hidden=5")
    assert user.session.base == {"hidden": "5"}
    user.session.undo()
    assert user.session.base == {"hidden": "3"} and user.session.model is model


def test_a_saved_comparison_opens_on_the_measure_that_was_compared(visit):
    teacher, student = visit(), visit()
    teacher.train(2)
    teacher.session.compared = "accuracy"
    comparing.keep(teacher.session)
    student.open_saved("run.json", sharing.saved_run(teacher.session).encode())
    assert comparing.compared(student.session) == "accuracy"


def test_undoing_an_edit_leaves_the_settings_as_they_were(visit):
    user = visit("/library/interference")
    user.train(1)
    user.type("hidden", "5")
    editing.lesion_some(user.session, "h")
    user.session.undo()
    assert user.session.waiting == ["hidden"] and user.session.value("hidden") == "5"
    assert user.experiments.about_the_rest.startswith("The other settings are as on its page")


def test_typed_lengths_of_stages_can_be_had_back_after_choosing_another_protocol(visit):
    user = visit("/library/savings")
    user.type("protocol", "hidden layer frozen")
    user.type("protocol", "plain")
    assert not user.session.undoable
    user.session.set_stage_steps(0, "300")
    user.type("protocol", "hidden layer frozen")
    user.session.undo()
    assert user.session.model.protocol == "plain [steps 300 3000 3000]" and not user.session.waiting


def test_an_earlier_table_has_its_options_when_it_is_chosen_again(visit, houses):
    user = visit()
    learn_table(user.session, Upload("houses.csv", houses, {"target": "area"}))
    learn_table(user.session, Upload("other.csv", houses + b"\n9,flat,9000"))
    user.type("target_function", "houses.csv")
    assert table_on_show(user.session).typed == {"target": "area"} and not table_without_file(user.session)


def test_a_table_s_option_that_is_put_back_leaves_nothing_waiting(visit, houses):
    user = visit()
    learn_table(user.session, Upload("houses.csv", houses))
    user.train(1)
    for text, waiting in (("0.5", ["target_function"]), ("", [])):
        learn_table(user.session, table_on_show(user.session).with_option("held_out", text))
        assert user.session.waiting == waiting


@pytest.mark.parametrize("path", ["multilayer", "delta", "library/oja", "library/kohonen", "library/blocking"])
def test_undoing_an_edit_gives_back_the_link_and_the_history(visit, path):
    user = visit(f"/{path}?random_seed=1")
    for _ in range(3):
        user.train(1)
    session, name = user.session, user.session.model.links[0].name
    address, history = user.address, session.trainer.history.of(session.model.links[0])
    editing.set_weight(session, name, "0.3")
    session.undo()
    assert user.address == address and not session.waiting
    assert len(history) > 3 and session.trainer.history.of(session.model.network.named(name)) == history


def test_a_table_s_file_counts_towards_the_memory_for_as_long_as_the_table_is_kept(visit, houses):
    session, padded = visit().session, houses + b"\n" * 1_000_000
    learn_table(session, Upload("houses.csv", padded))
    assert size_of([session.tables]) > len(padded)


def test_a_file_that_is_uploaded_again_keeps_its_options(visit, houses):
    session = visit().session
    learn_table(session, Upload("houses.csv", houses, {"target": "area", "inputs": "price"}))
    for name, data in (("houses.csv", houses + b"\n9,flat,9000"), ("other.csv", houses), ("houses.csv", houses)):
        learn_table(session, new_upload(session, name, data))
        assert session.model.task.column_names == (["price"] if name == "houses.csv" else ["area", "kind"])


def test_an_upload_is_one_step_to_undo_even_while_an_option_is_refused(visit, houses):
    user = visit()
    session = user.session
    learn_table(session, Upload("houses.csv", houses))
    user.enter("inputs", "aera", lambda text: learn_table(session, session.upload.with_option("inputs", text)))
    learn_table(session, Upload("other.csv", houses + b"\n9,flat,9000"))
    assert [step.what for step in session.undoable] == ["uploading other.csv"] and not session.drafts


def test_an_option_that_changes_no_row_does_not_ask_for_setup(visit, houses):
    user = visit()
    learn_table(user.session, Upload("houses.csv", houses))
    user.train(1)
    learn_table(user.session, table_on_show(user.session).with_option("delimiter", "comma"))
    assert not user.session.waiting and table_on_show(user.session).typed == {"delimiter": "comma"}


def test_a_curve_kept_after_an_edit_stays_when_the_edit_is_undone(visit):
    user = visit()
    user.train(1)
    editing.set_weight(user.session, "in1->h1", "3")
    user.train(2)
    comparing.keep(user.session)
    user.session.undo()
    user.train(2)
    comparing.keep(user.session)
    user.session.redo()
    assert ["in1->h1 set to" in curve.facts for curve in user.session.kept] == [True, False]


def test_undo_says_when_it_would_take_back_more_than_its_step(visit):
    user = visit()
    user.act(lambda: editing.set_weight(user.session, "in1->h1", "3"))
    user.train(1)
    assert user.state.undo_caption == "undo setting a weight at epoch 0"
    user.type("learning_rate", "0.3")
    assert user.state.undo_caption == "undo all from setting a weight at epoch 0 on"
    user.turn_to("experiments")
    user.act(lambda: user.experiments.choose_axis(0, "momentum"))
    user.enter("seeds", "7", user.experiments.set_seeds)
    assert user.state.undo_caption == "undo all from choosing momentum on"


def test_a_saved_run_says_if_its_curves_leave_no_room_for_one_s_own(visit):
    teacher, student = visit(), visit("/multilayer?random_seed=2")
    for user, count in ((teacher, 1), (student, 6)):
        for _ in range(count):
            user.train(1)
            comparing.keep(user.session)
    own = student.session.kept
    student.open_saved("run.json", sharing.saved_run(teacher.session).encode())
    assert "no room for 1 of yours" in student.alert
    student.session.undo()
    assert student.session.kept == own


@pytest.mark.parametrize("link", ["/experiments?model=delta&seeds=5o", "/perceptron?learning_rate=0,5"])
def test_a_link_with_a_slip_stays_in_the_address_bar_until_the_next_action(visit, link):
    user = visit()
    user.act(lambda: user.follow(link))
    assert "could not be opened" in user.alert and user.address == link
    user.act(lambda: None)
    assert user.address.startswith(link.partition("?")[0]) and user.address != link
