"""Any model has a page: the classics, those that are loaded, and saved runs."""

import subprocess
import sys

import numpy as np
import pytest

from nnagents import Lesion, MultilayerModel, Protocol, Rest, Train, classic, load_extensions
from nnagents.app.state import comparing, editing, inspecting, learnt, library, sharing, testing
from nnagents.app.state.building import may_ignore_activation, unused_settings
from nnagents.app.state.drawing import Answer, Pad
from nnagents.app.state.results import Results
from nnagents.app.state.status import status
from nnagents.app.state.timeline import timeline
from nnagents.app.state.view import View
from nnagents.app.widgets import echarts
from nnagents.display import colours
from nnagents.display.answers import some_of
from nnagents.display.histories import run_plots
from nnagents.library import CLASSICS, elman, hopfield, oja
from nnagents.models.extensions import LOADED
from nnagents.models.saving import to_text
from nnagents.runs.protocols import PROTOCOLS

pytestmark = pytest.mark.slow


def weights(model):
    return [link.weight for link in model.links]


def stepped(model, steps):
    for _ in range(steps):
        model.step()
    return model


@pytest.mark.parametrize("name", CLASSICS)
def test_a_classic_is_saved_and_opens_on_its_page(visit, name):
    user, other = visit(f"/library/{name}?random_seed=3"), visit()
    user.train(1)
    assert user.address == f"/library/{name}?random_seed=3" and not user.session.waiting
    other.open_saved("run.json", sharing.saved_run(user.session).encode())
    other.train(1)
    expected = stepped(classic(name, random_seed=3), 2)
    assert other.page == f"library/{name}" and not other.session.waiting
    assert other.session.model.datacollector.model_vars == expected.datacollector.model_vars
    assert {heading for heading, _ in library.paragraphs(user.session.exhibit)} >= {"What it is", "Things to try"}


def test_another_protocol_is_chosen_linked_and_scripted_by_its_name(visit):
    user = visit("/library/interference?random_seed=3")
    user.type("protocol", "interleaved")
    user.train(201)
    assert visit(user.address).session.model.protocol == "interleaved"
    code = sharing.script(user.session) + "print([link.weight for link in model.links])"
    assert str(weights(user.session.model)) in subprocess.check_output([sys.executable, "-c", code], text=True)


def test_an_experiment_on_a_classic_has_its_reporters(visit):
    user = visit("/library/blocking")
    user.turn_to("experiments")
    user.experiments.set_seeds("2")
    summary = Results(user.finish_sweep()).summary
    found = dict(zip(summary["protocol"], summary["cue B"].round(3), strict=True))
    assert found == {"blocked": 0.006, "control": 0.5, "unblocked": 0.506}  # half of the miss that is left


@pytest.fixture
def staged(visit):
    stages = [
        Train("or", 1),
        Rest(2),
        Lesion("h1"),
        Train("and", 2, examples_per_epoch=3, learning_rate=2, order="fixed"),
    ]
    user, model = visit(), MultilayerModel(protocol=Protocol(stages), examples_per_epoch=10, random_seed=1)
    user.open_saved("mine.json", to_text(model).encode())
    return user, model


def test_each_press_is_one_tick_of_a_protocol_whatever_its_stage(staged):
    user, model = staged
    assert user.page == "library/mine-json"
    for tick, stage in enumerate(["1 of 3: or, 1", "2 of 3: rest, 1", "2 of 3: rest, 2", "3 of 3: and, 1"], 1):
        user.session.trainer.step("tick")
        assert (user.session.model.epoch, weights(user.session.model)) == (tick, weights(stepped(model, 1)))
        assert timeline(user.session.model)["words"].startswith(f"Stage {stage} of")
    editing.set_lesion(user.session, "h2", True)
    assert f"or: {user.session.model.or_accuracy:.0%} right" in status(user.session).words


def test_the_first_example_of_a_stage_is_shown_with_its_settings_and_edits(staged):
    trainer = staged[0].session.trainer
    staged[0].train(3)
    trainer.step("example")
    link = trainer.model.link("bias", "out1")
    change = trainer.replay.working(link)[-1][1][0]
    assert " = 2 × " in change and float(change.rpartition("= ")[2].replace("−", "-")) == pytest.approx(
        link.change, 1e-5
    )
    assert ["h1", "forward", "0", "0"] in inspecting.message_rows(trainer, trainer.model.node("out1"))


def test_a_delayed_message_is_the_one_from_the_example_before(visit):
    trainer = visit("/library/elman?random_seed=1").session.trainer
    trainer.step("example")
    earlier, weight = trainer.model.node("h2").activation, trainer.model.link("h2", "h1").weight
    trainer.step("example")
    rows = {row[0]: row[1:] for row in inspecting.message_rows(trainer, trainer.model.node("h1"))}
    assert rows["h2"] == ["delayed", *(f"{x:.6g}".replace("-", "−") for x in (earlier, earlier * weight))]


def test_a_damaged_letter_settles_and_a_drawing_is_stored(visit):
    user = visit("/library/hopfield")
    user.train(3)
    pad = Pad(user.session)
    pad.choose("L")
    pad.invert([3, 14, 50, 99])
    answer = Answer(pad)
    assert answer.changes == [(cell, hopfield.PICTURES[1, cell]) for cell in (3, 14, 50, 99)]
    assert answer.words == "It settles after 4 changes, and is then L."
    assert (np.diff(answer.plots()[0].series[0].points[:, 1]) < 0).sum() == 4
    pad.clear()
    pad.paint(list(range(50)), True)
    before = user.session.model.link("memory1", "memory100").weight
    pad.store()
    assert user.session.model.link("memory1", "memory100").weight == before - 1
    assert Answer(Pad(user.session)).words == "No node changes in its turn, so it stays at drawing 1."
    other = visit()
    other.open_saved("run.json", sharing.saved_run(user.session).encode())
    assert list(Pad(other.session).in_memory) == ["T", "L", "X", "drawing 1"]
    assert other.session.trainer.recalls == user.session.trainer.recalls != {}


def test_a_nodes_decision_is_shown_for_the_drawing(visit):
    user = visit("/library/hopfield")
    user.train(3)
    pad, trainer = Pad(user.session), user.session.trainer
    pad.invert([0])
    trainer.tested = Answer(pad).test
    heard = int(trainer.model.weights()["memory1"].filter(like="memory").fillna(0) @ pad.drawing)
    node = trainer.model.node("memory1")
    assert inspecting.example_for(trainer, node)[0].working(node)[-1][1][-1].endswith(f"1 (as 0 < {heard}) = 1")
    editing.lesion_some(user.session, "memory")
    assert Answer(pad).words.endswith("T. That leaves out 10 lesioned nodes, which the tests take for off.")


@pytest.mark.parametrize("speed", [2, 6])
def test_training_stops_at_the_end_of_a_stage_and_any_list_can_be_tested(visit, speed):
    user = visit("/library/interference?random_seed=1&protocol=AB, AC, AB again")
    trainer, model = user.session.trainer, classic("interference", protocol="AB, AC, AB again", random_seed=1)
    model.run_model()
    ends = model.datacollector.get_model_vars_dataframe().query("stage_over")["epoch"].tolist()
    for end in ends[1 : 2 + speed // 6]:
        trainer.speed = speed
        trainer.step_stage()
        while trainer.running:
            trainer.frame()
        assert (trainer.model.epoch, trainer.model.progress.shown_this_tick) == (end, 0)
    user.session.test_name = "AB 1" if speed == 6 else "AC 1"
    testing.run_test(user.session)
    assert trainer.dialog[-1] == "The network is wrong."


def test_an_experiment_shows_the_end_of_any_stage(visit):
    user = visit("/library/blocking")
    user.turn_to("experiments")
    user.experiments.set_seeds("2")
    user.finish_sweep().stage = 1
    assert user.sweep.done == 6
    assert Results(user.sweep).summary["cue A"].tolist() == pytest.approx([1 - 0.8**20, 0, 1 - 0.8**20])


def test_rewiring_can_be_undone_and_a_refusal_leaves_no_trace(visit):
    user = visit()
    session = user.session
    user.train(1)
    session.trainer.step("phase")
    editing.connect(session, "out1", "h1")
    assert session.model.link("out1", "h1").delay == 1 and not session.model.progress.phase
    with pytest.raises(ValueError, match="already"):
        editing.connect(session, "in1", "h1")
    editing.remove(session, "h2")
    user.train(1)
    assert min(session.trainer.history.of(session.model.link("out1", "h1")))[0] > 500  # since it was added
    session.undo()
    session.undo()
    assert len(session.model.links) == 9 and not session.undoable


OWN = '''"""Mine <b>only</b>."""
from nnagents import MultilayerModel

class Fading(MultilayerModel):
    def step(self):
        for link in self.links:
            link.weight *= 0.5
        super().step()

class Broken(MultilayerModel):
    def __init__(self, needed):
        pass

def model(**settings):
    made = MultilayerModel(**{"hidden": 3} | settings)
    made.node("h1").lesion()
    return made

ready = MultilayerModel(hidden=5, random_seed=1)
ready.step()
'''


@pytest.fixture
def names(tmp_path, monkeypatch):
    (tmp_path / "oja.py").write_text(OWN)
    monkeypatch.setitem(LOADED, tmp_path / "oja.py", {})  # so that it is taken out again afterwards
    return load_extensions(tmp_path / "oja.py")


def test_a_files_models_get_pages_and_each_tab_a_copy(visit, names):
    assert list(library.exhibits())[9:] == [f"library/{name}" for name in ("fading", "broken", "oja-2", "ready")]
    user, other = visit("/library/ready"), visit("/library/ready")
    user.train(1)
    assert [each.epoch for each in (user.session.model, other.session.model, names["ready"])] == [2, 1, 1]
    user.session.setup()
    assert (user.session.model.hidden, user.session.model.epoch) == ("5", 0)
    user.act(lambda: user.turn_to("library/broken"))
    assert "needed" in user.alert and user.page == "library/ready"


def test_a_subclasss_own_step_is_taken(visit, names):
    user = visit("/library/fading?random_seed=1")
    user.train(3)
    assert weights(user.session.model) == weights(stepped(names["Fading"](random_seed=1), 3))


def test_an_experiment_that_would_miss_a_functions_changes_is_refused(visit, names):
    user = visit("/library/oja-2")
    user.turn_to("experiments")
    user.run(user.experiments.run)
    assert "changes the model after making it" in user.alert


@pytest.fixture
def load_lesson(tmp_path):
    def load(code):
        (tmp_path / "lesson.py").write_text(
            code + "\nfrom nnagents import *\nA = Protocol([Train('or', 1)], name='a')\n"
        )
        load_extensions(tmp_path / "lesson.py")

    yield load
    LOADED.pop(tmp_path / "lesson.py", None)
    PROTOCOLS.pop("a", None)


def test_a_lessons_slips_are_pointed_out(load_lesson):
    with pytest.raises(ValueError, match="two protocols called 'a'"):
        load_lesson("from nnagents import *\nB = Protocol([Train('xor', 1)], name='a')\ndef model(**settings): ...")
    with pytest.raises(ValueError, match="two protocols called 'a'"):
        load_lesson("from nnagents import *\nB = [Protocol([Train('xor', 1)], name='a')]\ndef model(**settings): ...")
    assert library.marked_up("**So** `a ** 2`, b ** c") == [
        ("strong", "So"),
        ("span", " "),
        ("code", "a ** 2"),
        ("span", ", b ** c"),
    ]
    load_lesson("def lesson(**settings): ...")
    assert "lesson.py has no card" in library.without_cards()[-1]


def test_a_list_in_a_docstring_keeps_its_items(load_lesson):
    load_lesson('"""Title\n\nThings to try:\n1. Press\n   train.\n2. Look.\n"""\ndef model(**settings): ...')
    found = list(library.paragraphs(library.exhibits()["library/lesson"]))
    assert found == [("Things to try", ""), ("", "1. Press train."), ("", "2. Look.")]


def test_hopfields_few_slow_steps_are_compiled_while_the_page_is_read(visit):
    user, plain = visit("/library/hopfield?random_seed=1"), stepped(classic("hopfield", random_seed=1), 3)
    trainer = user.session.trainer
    assert trainer.needs_frames
    user.frame()
    assert not (trainer.needs_frames or trainer.has_work or user.message) and trainer.model.engines._compiled
    user.train(3)
    assert weights(trainer.model) == weights(plain)
    assert trainer.model.datacollector.model_vars == plain.datacollector.model_vars
    assert not visit("/library/blocking").session.trainer.needs_frames


def test_a_groups_many_links_to_itself_are_one_arc_with_each_waiting_message_in_sight(visit):
    trainer = visit("/library/elman?random_seed=1").session.trainer
    trainer.step("example")
    view = View(trainer, (600, 360), netlogo=False)
    assert [each["dashed"] for each in view.plan["bundles"]] == [True]
    assert not any(each["dashed"] for each in view.plan["links"])
    sent = np.array([node.activation for node in trainer.model.network.groups["h"]])
    dots = sorted(view.scene(False, None)["dots"], key=lambda dot: dot[1])
    assert [colour for *_, colour in dots] == [colours.SIGNED[level] for level in colours.levels(sent, -1, 1)]


def test_a_stages_length_is_set_on_the_page_and_travels_in_a_link_a_script_and_a_saved_run(visit, capsys):
    user = visit("/library/interference?random_seed=1")
    user.session.set_stage_steps(0, "7")
    user.session.set_stage_steps(1, "3")
    user.train(99)
    blocked = classic("interference").runner.course.protocol
    by_hand = Protocol([Train(blocked.stages[0].tasks, 7), Train(blocked.stages[1].tasks, 3)])
    expected = stepped(classic("interference", protocol=by_hand, random_seed=1), 10)
    assert user.session.model.finished and weights(user.session.model) == weights(expected)
    linked, opened, names = visit(user.address), visit(), {}
    linked.train(99)
    opened.open_saved("run.json", sharing.saved_run(user.session).encode())
    exec(sharing.script(user.session), names)
    assert (
        weights(linked.session.model) == weights(opened.session.model) == weights(names["model"]) == weights(expected)
    )
    assert opened.page == "library/interference" and not opened.session.waiting
    user.session.set_stage_steps(0, "200")
    user.session.set_stage_steps(1, "200")
    assert user.session.wanted["protocol"] is blocked


@pytest.mark.parametrize("name", CLASSICS)
def test_each_classics_protocol_can_be_given_its_own_lengths_by_name(name):
    protocol = classic(name).settings["protocol"]
    same = classic(name, protocol=protocol.with_steps(*protocol.lengths).name).settings["protocol"]
    assert same.to_json() | {"name": protocol.name} == protocol.to_json()


def test_protocols_are_compared_on_one_measure_and_named_by_themselves(visit):
    user = visit("/library/spacing")
    first, second = user.session.options("protocol")[:2]
    user.type("protocol", first)
    user.train(2)
    measure = comparing.compared(user.session)
    user.type("protocol", second)
    comparing.rerun(user.session)
    user.train(2)
    found = [line.name for line in comparing.comparison(user.session, measure, False).series]
    assert comparing.compared(user.session) == measure
    assert found == [f"1: {first}", f"this run: {second}"]


def test_a_slider_that_every_stage_overrides_is_said_to_be(visit):
    user = visit("/library/kohonen")
    user.type("width", "0.1")
    assert status(user.session).words.startswith("Each stage sets its own width")


def test_lesioned_links_have_no_energy_and_no_colour_and_storing_can_be_undone(visit):
    user = visit("/library/hopfield")
    user.train(3)
    stored = weights(user.session.model)
    Pad(user.session).store_random()
    user.session.undo()
    model = user.session.model
    assert weights(model) == stored and not user.session.trainer.stored
    for _ in range(10):
        editing.lesion_some(user.session, "memory->memory")
    assert not hopfield.energies(model, hopfield.PICTURES[0]).any()
    assert np.isnan(View(user.session.trainer, (600, 360), False).matrices[0].weights(model.links)).all()


def test_a_stages_setting_that_is_changed_by_hand_is_shown_and_noted(visit):
    user = visit("/library/interference?protocol=interleaved+[steps+1+5]")
    user.train(2)
    user.type("examples_per_epoch", "8")  # which is what it has outside that stage
    assert timeline(user.session.model)["words"].endswith("examples-per-epoch 8.")
    assert [change.became for change in user.session.trainer.changes.made] == ["8 by hand"]


def test_savings_plots_how_long_each_stage_took(visit):
    user = visit("/library/savings?random_seed=1")
    user.train(10**6)
    rows = user.session.model.datacollector.get_model_vars_dataframe().query("stage_name == 'xor'")
    lengths = {line.name: line.points for line in run_plots(user.session.trainer.curves)[-1].series}
    assert lengths["xor"].tolist() == rows.groupby("stage").size().reset_index().to_numpy().tolist()


def test_a_lessons_random_drawings_follow_from_the_seed_and_the_last_is_saved(visit):
    first, second, other = visit("/library/hopfield?random_seed=1"), visit("/library/hopfield?random_seed=1"), visit()
    for user in (first, second):
        Pad(user.session).scramble()
    assert np.array_equal(first.session.drawing, second.session.drawing)
    Pad(second.session).scramble()
    other.open_saved("run.json", sharing.saved_run(second.session).encode())
    assert other.session.drawing.tolist() == second.session.drawing.tolist() != first.session.drawing.tolist()


def test_the_rows_that_are_drawn_are_from_every_place_in_elmans_triples():
    assert np.bincount(some_of(500, 250) % 3).min() > 70


def test_at_full_speed_it_stops_just_where_a_stage_meets_its_criterion(visit):
    user, plain = visit("/library/savings?random_seed=1"), classic("savings", random_seed=1)
    while plain.stage < 2:
        plain.step()
    trainer = user.session.trainer
    trainer.speed = -1
    trainer.step_stage()
    while trainer.running:
        trainer.frame()
    assert trainer.model.epoch == plain.epoch - 1


def test_a_files_own_profile_is_plotted(visit):
    session = visit("/library/elman?random_seed=1").session
    (plot,) = learnt.profile_plots(session)
    assert learnt.section(session) == "profile" and (plot.x.name, plot.y.name) == ("Bit", "Error")
    assert plot.series[0].points.tolist() == [[n + 1, error] for n, error in enumerate(elman.errors(session.model))]


def test_a_mixture_is_named_and_a_stored_drawing_shows_hebbs_rule_on_a_link(visit):
    user = visit("/library/hopfield")
    user.train(3)
    pad, trainer = Pad(user.session), user.session.trainer
    pad.clear()
    assert np.array_equal(Answer(pad).states[-1], np.sign(hopfield.PICTURES.sum(axis=0)))
    words = Answer(pad).words
    assert "a mixture of" in words and all(f" {letter}" in words for letter in "TLX") and "negative" not in words
    pad.paint([0], True)
    link = trainer.model.link("memory1", "memory2")
    pad.store()
    trainer.tested = Answer(pad).test
    ((_, lines),) = inspecting.example_for(trainer, link)[0].working(link)
    assert lines[0].endswith("= 1 × (−1) × 1 = −1")
    assert View(trainer, (600, 360), False).scene(False, link.name)["selected"] == ["memory1", "memory2"]


def test_an_earlier_example_is_not_shown_as_the_last(visit):
    trainer = visit("/library/savings?random_seed=1").session.trainer

    def caption():
        return View(trainer, (600, 360), False).scene(False, None)["caption"]

    trainer.step("example")
    inputs = [node.activation for node in trainer.model.network.inputs]
    assert caption() == "the last example: {:g} {:g}".format(*inputs) and not inspecting.why_no_example(trainer)
    trainer.model.step()  # as a script does, or a fast frame
    assert caption() == "the last example" and "Train for one example" in inspecting.why_no_example(trainer)
    trainer.step("example")
    trainer.model.run_model()
    assert caption() == "the last example" and "not kept" in inspecting.why_no_example(trainer)


def test_a_stage_that_is_cut_off_at_its_limit_is_said_to_be(visit):
    user = visit("/library/savings?random_seed=1&protocol=plain [steps 3000 2 3000]")
    trainer = user.session.trainer
    trainer.speed = 6
    for ending in ("criterion met.", "2 of at most 2 epochs, criterion not met."):
        trainer.step_stage()
        while trainer.running:
            trainer.frame()
        assert timeline(trainer.model)["words"].endswith(ending) and timeline(trainer.model)["done"] == 1
        assert ("1 stage reached the limit" in status(user.session).words) == ("not" in ending)
    assert run_plots(trainer.curves)[-1].series[-1].points.tolist() == [[2, 2]]
    user.follow("/experiments?seeds=2&vary=learning_rate&values=0.5&set.protocol=plain [steps 3000 2 3000]")
    sweep = user.finish_sweep()
    assert "In 2 runs an earlier stage ran to its limit" in Results(sweep).description
    sweep.stage = 2
    assert "earlier stage" not in Results(sweep).description


def test_a_setting_that_only_some_stages_use_is_named_so(visit):
    user = visit("/library/interference?random_seed=1&protocol=interleaved")
    user.train(1)
    comparing.keep(user.session)
    user.session.setup()
    user.type("examples_per_epoch", "32")
    user.train(1)
    assert status(user.session).words.endswith("Some stages keep their own examples-per-epoch.")
    lines = comparing.comparison(user.session, "AB_error", False).series
    assert lines[1].name == "this run: examples-per-epoch 32 (not in all stages)"


def test_the_plots_show_how_the_tests_stand_after_an_edit(visit):
    user = visit("/library/interference?random_seed=1")
    user.train(40)
    trainer = user.session.trainer
    assert not trainer.measures_since_edit({})
    for number in range(1, 13):
        editing.set_lesion(user.session, f"h{number}", True)
    plots = run_plots(trainer.curves, trainer.marks, now=trainer.measures_since_edit({}))
    expected = trainer.model.evaluate(trainer.model.settings["protocol"].tasks["AB"])
    for plot, measure in zip(plots, ("accuracy", "error"), strict=True):
        curve, _, dot, _ = plot.series
        assert dot.name == "now" and dot.points.tolist() == [[40, expected[measure]]] != curve.points[-1:].tolist()
    user.train(1)
    assert not trainer.measures_since_edit({})


def test_a_lesion_of_many_and_a_drawing_by_hand_can_be_had_back(visit):
    user = visit("/library/hopfield?random_seed=1")
    session, pad = user.session, Pad(user.session)
    pad.paint([55, 56, 99], True)
    drawn = pad.drawing
    pad.choose("L")
    pad.store()
    pad.choose("(your drawing)")
    assert pad.drawing is drawn
    pad.store()
    pad.store_random()
    assert list(session.trainer.stored) == ["L", "drawing 1", "random 1", "random 2", "random 3"]
    editing.lesion_some(session, "memory")
    editing.heal_all(session)
    for lesioned in (10, 0):
        session.undo()
        assert sum(node.lesioned for node in session.model.nodes) == lesioned and len(session.trainer.stored) == 5


def test_a_pattern_that_is_stored_again_is_counted_and_marked_so(visit):
    user, other = visit("/library/hopfield?random_seed=1"), visit()
    user.train(3)
    pad = Pad(user.session)
    pad.scramble()
    for _ in range(3):
        pad.store()
    other.open_saved("run.json", sharing.saved_run(user.session).encode())
    for session in (user.session, other.session):
        plot = Pad(session).recall_plot()
        assert plot.x.name == "Patterns stored, counting repeats" and plot.series[0].points[:, 0].tolist() == [4, 5, 6]
        assert [mark.text for mark in session.trainer.marks] == ["drawing 1 stored again ×2"]


@pytest.mark.parametrize("slip", [Pad.clear, Pad.scramble, lambda pad: pad.choose("L")])
def test_a_drawing_by_hand_that_is_wiped_and_drawn_over_can_be_had_back(visit, slip):
    session = visit("/library/hopfield").session
    pad = Pad(session)
    pad.clear()
    pad.paint([11, 12, 13], True)
    drawn = pad.drawing
    assert not session.undoable
    slip(pad)
    pad.paint([55], True)
    session.undo()
    assert session.painted is drawn


@pytest.mark.parametrize("name", ["blocking", "oja", "kohonen"])
def test_a_classic_s_reporters_follow_a_link_that_is_removed_and_made_again(visit, name):
    user, untouched = visit(f"/library/{name}?random_seed=1"), visit(f"/library/{name}?random_seed=1")
    session, link = user.session, user.session.model.links[0]
    editing.remove(session, link.name)
    user.train(1)
    session.setup()
    editing.remove(session, link.name)
    editing.connect(session, link.source.name, link.destination.name)
    editing.set_weight(session, link.name, repr(untouched.session.model.links[0].weight))
    for each in (user, untouched):
        each.train(2)
    found, expected = (each.session.model.datacollector.model_vars for each in (user, untouched))
    for reporter in session.exhibit.extras["reporters"]:
        assert found[reporter] == pytest.approx(expected[reporter])


def test_oja_s_experiment_shows_a_measure_whose_signs_do_not_cancel(visit):
    results = Results(visit("/experiments?model=library/oja&seeds=4").finish_sweep())
    centred, moved = results.summary[results.measure]
    assert results.measure == "alignment" and centred > 0.999 and moved < 0.5


def test_a_value_that_the_next_stage_replaces_leaves_no_mark(visit):
    user = visit("/library/kohonen")
    user.type("learning_rate", "0.001")
    user.train(1)
    assert not user.session.trainer.marks
    user.type("learning_rate", "0.002")
    assert [mark.text for mark in user.session.trainer.marks] == ["learning-rate 0.002 by hand"]


@pytest.mark.parametrize(
    ("path", "unused"),
    [
        ("multilayer", []),
        ("library/oja", ["activation", "output_activation", "loss", "tolerance"]),
        ("library/elman", ["activation", "order"]),
        ("library/hopfield", ["activation", "output_activation", "weight_range"]),
        ("library/kohonen", ["activation", "output_activation", "loss", "tolerance"]),
        ("library/blocking", ["activation", "output_activation", "weight_range"]),
    ],
)
def test_build_leaves_out_what_would_make_no_difference(visit, path, unused):
    assert unused_settings(visit(f"/{path}").session) == unused


def test_the_classics_with_their_own_way_of_answering_do_ignore_the_activation():
    names = [name for name in CLASSICS if may_ignore_activation(classic(name))]
    assert names == ["hopfield", "kohonen"]
    for name in names:
        first, second = (stepped(classic(name, output_activation=f, random_seed=1), 2) for f in ("tanh", "linear"))
        rows = first.task.examples[:3, : first.task.inputs]
        assert weights(first) == weights(second) and first.activations(rows).equals(second.activations(rows))


def test_spacing_s_tasks_keep_their_colours_beside_a_new_one(visit):
    def colours(protocol):
        trainer = visit(f"/library/spacing?protocol={protocol}").session.trainer
        return {line.name: line.colour for line in run_plots(trainer.curves)[0].series}

    assert colours("pause last, 8").items() < colours("new distractor, 8").items()


def test_marks_that_are_near_on_a_protocol_s_whole_axis_share_a_label(visit):
    user = visit("/library/oja")
    for weight in ("2", "-1"):
        user.train(2)
        editing.set_weight(user.session, "in1->out1", weight)
    assert [mark.text for mark in user.session.trainer.marks] == ["in1->out1 set to 2 → -1", ""]


def test_inputs_that_share_a_column_with_hidden_nodes_keep_their_names_in_a_low_view(visit):
    view = View(visit("/library/semantic").session.trainer, (580, 270), netlogo=False)
    names = {words["lines"][0] for words in view.scene(False, None)["words"]}
    assert {"birch", "is", "can", "has"} <= names


@pytest.mark.parametrize("size, is_crowded", [((600, 480), False), ((375, 455), False), ((300, 220), True)])
def test_the_view_says_so_if_a_message_has_no_room_for_its_number(visit, size, is_crowded):
    trainer = visit().session.trainer
    trainer.step("phase")
    scene = View(trainer, size, netlogo=True).scene(True, None)
    numbered = sum(bool(message["texts"]) for message in scene["messages"])
    numbered += sum(words["ground"] == "#ffffffee" for words in scene["words"])  # the weights
    assert (numbered < 18) == is_crowded == (f"{numbered} of 18 numbers shown" in scene["caption"])
    trainer.step("phase"), trainer.step("phase")
    assert ("of 18 numbers" in View(trainer, size, netlogo=True).scene(True, None)["caption"]) == is_crowded


def test_a_run_that_diverges_after_a_weight_was_set_names_that_and_not_the_rate(visit):
    user = visit("/library/oja?random_seed=1")
    user.train(2)
    editing.set_weight(user.session, "in1->out1", "1e150")
    user.train(2)
    words = status(user.session).words
    assert "diverged in epoch 3" in words and "in1->out1 set to 1e+150 by hand" in words and "rate" not in words


def test_a_picture_of_weights_names_its_rows_and_the_bias_s(visit):
    matrices = View(visit("/library/semantic").session.trainer, (600, 400), netlogo=False).matrices
    assert [learnt.about_sides(matrix) for matrix in matrices[1:3]] == [
        "Rows: is to has, then bias. Columns: hidden1 to hidden16.",
        "Rows: representation1 to representation8. Columns: hidden1 to hidden16.",
    ]


def test_a_tenth_can_be_lesioned_only_of_ten_or_more(visit):
    session = visit("/library/semantic").session
    kins = ("relation", "representation", "hidden", "item->representation")
    assert [editing.has_tenths(session, kin) for kin in kins] == [False, False, True, True]


def test_a_memory_under_another_rule_has_no_count_of_changes_and_no_energy(visit):
    user = visit("/library/hopfield?rule=contrastive-hebbian&random_seed=1")
    user.train(1)
    answer = Answer(Pad(user.session))
    assert "settles after" not in answer.words and "stays at" not in answer.words and not answer.plots()


def test_a_finished_protocol_names_no_setting_that_a_slider_may_have_replaced(visit):
    user = visit("/library/oja")
    user.train(51)
    user.type("learning_rate", "0.05")
    assert timeline(user.session.model)["words"].endswith("1 of 50 epochs, learning-rate 0.05.")
    user.train(49)
    assert timeline(user.session.model)["words"] == "Stage 2 of 2: slower, 50 of 50 epochs."


def test_a_stage_that_has_met_its_criterion_says_how_long_it_took(visit):
    user = visit("/library/interference?protocol=AB, AC, AB again&random_seed=1")
    user.train(600)
    ends = user.session.model.datacollector.get_model_vars_dataframe().groupby("stage")["stage_step"].max()
    first, second, _ = (stage["name"] for stage in timeline(user.session.model)["stages"])
    assert (first, second) == (f"AB (took {ends[1]})", "AC") and ends[1] < 200


def test_a_reporter_has_a_dot_for_the_network_as_an_edit_left_it(visit):
    user = visit("/library/blocking")
    user.train(3)
    editing.set_weight(user.session, "cue2->response1", "0.7")
    trainer = user.session.trainer
    now = trainer.measures_since_edit(user.session.exhibit.extras["reporters"])
    dot = run_plots(trainer.curves, trainer.marks, now=now)[0].series[-1]
    assert (dot.name, dot.points.tolist()) == ("now", [[3, 0.7]])
    key = echarts.frame(run_plots(trainer.curves, trainer.marks, now=now)[0])["key"]
    assert [entry["name"] for entry in key] == ["cue A", "cue B", "now", "A", "AB"]
    only_some = {"cue B": 0.7}  # as for a saved run that has a reporter of its own too
    assert len(run_plots(trainer.curves, trainer.marks, now=only_some)[0].series) == 2


def test_a_curve_that_would_hide_another_is_dashed(visit):
    user = visit("/library/blocking?protocol=control")
    user.train(40)
    assert [line.style for line in run_plots(user.session.trainer.curves)[0].series] == ["plain", "dashed"]


def test_a_run_saved_before_its_model_gained_a_reporter_goes_on_with_those_that_it_has(visit):
    user, model = visit(), stepped(classic("oja", reporters=oja.WEIGHTS, random_seed=1), 2)
    user.open_saved("run.json", to_text(model).encode())
    user.train(1)
    assert user.page == "library/oja"
    assert user.session.model.datacollector.model_vars["w1"] == stepped(model, 1).datacollector.model_vars["w1"]


def test_the_inspector_names_a_sender_as_the_view_does_too(visit):
    trainer = visit("/library/blocking").session.trainer
    trainer.step("example")
    rows = inspecting.message_rows(trainer, trainer.model.node("response1"))
    assert [row[0] for row in rows] == ["cue1 (cue A)", "cue2 (cue B)"]


def test_hidden_nodes_that_stand_close_have_their_names_beside_them(visit):
    view = View(visit("/library/savings").session.trainer, (580, 270), netlogo=False)
    places = {words["lines"][0]: words["at"] for words in view.scene(False, None)["words"]}
    for node in (node for node in view.plan["nodes"] if node["name"].startswith("h")):
        assert places[node["name"]][1] == node["at"][1] and 0 < places[node["name"]][0] - node["at"][0] < 30


def test_a_value_that_only_the_next_stage_replaces_is_marked_as_unused(visit):
    user = visit("/library/oja?random_seed=1")
    user.train(50)
    user.type("learning_rate", "0.05")
    user.train(1)
    assert user.session.model.learning_rate == 0.001
    assert [mark.text for mark in user.session.trainer.marks] == ["learning-rate 0.05 (unused in this stage)"]


@pytest.mark.parametrize(("path", "has_target"), [("/library/oja", False), ("/multilayer", True)])
def test_an_output_s_state_has_a_target_only_if_its_example_had(visit, path, has_target):
    trainer = visit(path).session.trainer
    trainer.step("example")
    assert ("target" in dict(inspecting.state_rows(trainer, trainer.model.node("out1")))) == has_target
