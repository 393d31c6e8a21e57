"""What students do to a page: reloading, Back, a sleeping laptop, typing and then clicking, and clicking too fast."""

import itertools
import re

import pytest
from playwright.sync_api import expect

from nnagents import MultilayerModel, load

pytestmark = pytest.mark.slow


def test_a_reload_keeps_the_run_its_curves_and_the_switches(open_tab):
    tab = open_tab()
    tab.train_once(2)
    tab.show("Compare")
    tab.press("keep this curve")
    tab.type("learning-rate value", "0,5")
    curves = tab.series("Runs compared")
    tab.page.reload()
    expect(tab.ticks).to_have_text("ticks: 2")
    expect(tab.field("keep-seed?")).not_to_be_checked()
    expect(tab.field("learning-rate value")).to_have_value("0,5")
    assert tab.series("Runs compared") == curves


def test_back_and_forward_move_between_the_pages(open_tab):
    tab = open_tab()
    tab.train_once(1)
    tab.show("Delta network")
    tab.train_once(3, "go")
    tab.show("Info")
    for move, ticks in [(tab.page.go_back, 3), (tab.page.go_back, 1), (tab.page.go_forward, 3)]:
        move()
        expect(tab.ticks).to_have_text(f"ticks: {ticks}")
    tab.page.goto("about:blank")  # out of the app
    tab.page.go_back()
    expect(tab.ticks).to_have_text("ticks: 3")


def test_a_duplicated_tab_is_separate(open_tab):
    tab = open_tab()
    tab.train_once(2)
    with tab.page.expect_popup() as opened:
        tab.page.evaluate("window.open(location.href)")  # which copies the tab's storage, as duplicating does
    opened.value.get_by_role("button", name="train once").click()
    expect(opened.value.locator(".ticks")).to_have_text("ticks: 1")
    tab.train_once(1)


@pytest.mark.parametrize("typed", ["", "0.25"])
def test_a_slow_reconnect_loses_nothing(open_tab, typed):
    tab = open_tab()
    tab.train_once(2)
    if typed:  # then it has to wait for Jupyter's client, which pauses a random 10 to 30 s
        tab.field("learning-rate value").fill(typed)
    with tab.page.expect_websocket(timeout=60_000):
        tab.page.context.set_offline(True)
        tab.page.evaluate("solara.debug.dropConnection()")
        tab.page.wait_for_timeout(3_000)
        tab.page.context.set_offline(False)
    tab.page.wait_for_function("window.solara?.debug?.connectionStatus === 'connected'")
    tab.train_once(1)
    expect(tab.ticks).to_have_text("ticks: 3")
    expect(tab.field("learning-rate value")).to_have_value(typed or "0.5")
    tab.troubles.clear()  # it has noticed that it was offline


@pytest.mark.parametrize(
    ("path", "box", "text", "button", "cause"),
    [
        ("/delta", "schedule", "10x(5L 2P 50R", "go once", "must be counts"),
        ("/multilayer", "learning-rate value", "0,5", "train once", "a point for decimals"),
        ("/experiments", "seeds", "5O", "run", "whole number"),
    ],
)
def test_typing_something_wrong_and_then_clicking_runs_nothing(open_tab, path, box, text, button, cause):
    tab = open_tab(path)
    tab.field(box).fill(text)
    tab.press(button)
    expect(tab.alert).to_contain_text(cause)
    expect(tab.field(box)).to_have_value(text)
    expect(tab.field(box)).to_have_attribute("aria-invalid", "true")
    expect(tab.page.locator("main")).to_contain_text(re.compile("ticks: 0|The results will be drawn here"))


def test_typing_and_then_clicking_runs_what_was_typed(open_tab):
    tab, model = open_tab("/multilayer?random_seed=1"), MultilayerModel(random_seed=1, learning_rate=5)
    tab.field("learning-rate value").fill("5")
    tab.button("train once").evaluate("b => { b.focus(); for (let n = 0; n < 10; n++) b.click(); }")
    expect(tab.ticks).to_have_text("ticks: 10")
    for _ in range(10):
        model.step()
    assert tab.series("Error vs. Epochs")["training"]["data"][-1] == [10, model.epoch_error]
    slider = tab.field("learning-rate").bounding_box()
    tab.page.mouse.move(slider["x"] + slider["width"] - 6, middle := slider["y"] + slider["height"] / 2)
    tab.page.mouse.down()
    tab.page.mouse.move(slider["x"] + slider["width"] / 2, middle, steps=5)
    tab.page.wait_for_timeout(400)
    expect(tab.field("learning-rate")).to_have_attribute("max", "5")
    tab.page.mouse.up()
    tab.type("examples-per-epoch value", "")
    expect(tab.field("examples-per-epoch value")).to_have_value("500")


def test_a_flicked_speed_slider_holds_what_it_shows(open_tab):
    tab = open_tab()
    for key in ["ArrowLeft"] * 4 + ["ArrowRight"] * 4:
        tab.field("speed").press(key)
    tab.page.wait_for_timeout(300)
    assert tab.prop(".is-speed", "spec")["value"] == tab.field("speed").input_value() == "4"


def test_back_to_defaults_is_undone(open_tab):
    tab = open_tab("/multilayer?hidden=3")
    tab.train_once(2)
    tab.press("Build", "back to defaults")
    expect(tab.ticks).to_have_text("ticks: 0")
    tab.press("undo back to defaults")
    expect(tab.ticks).to_have_text("ticks: 2")
    expect(tab.field("hidden")).to_have_value("3")


def test_a_long_experiment_moves_outlives_a_reload_and_is_cancelled(open_tab):
    tab = open_tab("/experiments")
    tab.choose("vary", "hidden")
    for box, text in [("values of hidden", "8, 16"), ("seeds", "50"), ("epochs", "100000")]:
        tab.type(box, text)
    tab.press("run")
    bar = tab.field("Progress")
    expect(bar).not_to_have_attribute("value", "0.0000")
    tab.page.reload()
    expect(bar).not_to_have_attribute("value", bar.get_attribute("value"))
    tab.press("cancel")
    expect(tab.status).to_contain_text("Cancelled")


def test_thinning_keeps_the_spike_of_a_switch_of_task(open_tab, tmp_path):
    model = MultilayerModel(random_seed=1)
    for task, epochs in [("xor", 44), ("or", 2_000)]:
        model.target_function = task
        for _ in range(epochs):
            model.step()
    model.save(tmp_path / "run.json")
    tab = open_tab()
    tab.show("Share")
    tab.upload("Open a saved run", "run.json", (tmp_path / "run.json").read_bytes())
    expect(tab.ticks).to_have_text("ticks: 2,044")
    curve, errors = tab.series("Error vs. Epochs")["training"]["data"], model.datacollector.model_vars["epoch_error"]
    assert len(curve) <= 500 and errors[45] > 10 * errors[44] and [45, errors[45]] in curve


@pytest.mark.parametrize("size", [(1280, 720), (900, 700)])
def test_no_label_covers_another_in_any_phase(open_tab, size):
    tab = open_tab("/multilayer?random_seed=1")
    tab.page.set_viewport_size({"width": size[0], "height": size[1]})
    tab.train_once(1)
    tab.field("show-weights?").check()
    for phase in ("propagate", "backpropagate", "update"):
        tab.press("one phase")
        expect(tab.page.locator(".phase")).to_contain_text(phase)
        tab.page.locator(".view").evaluate("view => { view.__vue__.began = -1e9; view.__vue__.draw(); }")  # all arrive
        labels = tab.written()
        assert len(tab.weights()) == 9 and len(labels) == 6 + 9 + 9
        assert any("target" in line for label in labels for line in label["lines"])
        for one, other in itertools.combinations(labels, 2):
            (x, y, wide, tall), (left, top, width, height) = one["box"], other["box"]
            assert x + wide <= left or left + width <= x or y + tall <= top or top + height <= y, (one, other)


def test_a_double_click_presses_nothing_that_moves_under_it(open_tab):
    tab = open_tab("/multilayer?random_seed=1")
    tab.train_once(1)
    tab.show("Inspect")
    tab.choose("node", "h1")
    tab.choose("link", "in1->h1")
    tab.button("remove it").hover()
    for count in (1, 2):
        tab.page.mouse.down(click_count=count)
        tab.page.mouse.up(click_count=count)
        tab.settle()
    tab.show("Share")
    model = load(tab.download("save run"))
    assert len(model.links) == 8 and not any(node.lesioned for node in model.nodes)
    tab.show("Inspect")
    tab.choose("link", "in2->h1")
    tab.button("remove it").dblclick()
    tab.settle()
    expect(tab.field("node")).to_have_value("h1")
    tab.button("train once").click(click_count=3)
    expect(tab.ticks).to_have_text("ticks: 4")


def test_undo_covers_no_tab_in_a_narrow_window(open_tab):
    tab = open_tab("/multilayer?random_seed=1")
    tab.page.set_viewport_size({"width": 820, "height": 700})
    tab.show("Inspect")
    tab.choose("node", "h1")
    tab.press("add a node to h")
    button = tab.page.locator(".undoing .button").first
    undo, last = button.bounding_box(), tab.page.get_by_label("Pages").bounding_box()
    assert button.evaluate("button => button.scrollWidth > button.clientWidth")
    assert undo["x"] >= last["x"] + last["width"] and undo["width"] > 50


@pytest.mark.parametrize("path", ["/multilayer", "/delta", "/library/hopfield", "/library/elman"])
def test_the_panels_stand_beside_the_view_in_a_window_900_wide(open_tab, path):
    tab = open_tab(path)
    tab.page.set_viewport_size({"width": 900, "height": 720})
    tab.show("Inspect")
    expect(tab.field("node")).to_be_in_viewport(ratio=1)
    expect(tab.page.locator(".view")).to_be_in_viewport(ratio=1)
    expect(tab.button("Share")).to_be_in_viewport(ratio=0.95)
    cut = "captions => captions.filter(each => each.scrollWidth > each.clientWidth).map(each => each.textContent)"
    assert tab.page.locator(".control > span, .control > label").evaluate_all(cut) == []


def test_long_names_of_settings_are_whole_in_an_experiment_s_tables(open_tab):
    names = "; ".join(f"AB, AC, AB again [steps 2 {steps} 2]" for steps in (1, 3))
    tab = open_tab(f"/experiments?model=library/interference&seeds=1&vary=protocol&values={names}")
    tab.press("run")
    cells = tab.page.get_by_role("cell", name="[steps 2 3 2]")
    expect(cells).to_have_count(2)
    assert cells.evaluate_all("cells => cells.every(cell => cell.scrollWidth <= cell.clientWidth)")


def test_a_reason_stays_inside_a_narrow_window(open_tab):
    tab = open_tab("/library/blocking")
    tab.page.set_viewport_size({"width": 900, "height": 720})
    tab.show("Inspect")
    tab.choose("link", "cue2->response1")
    tab.type("set weight", "0,5")
    expect(tab.page.locator(".reason")).to_be_in_viewport(ratio=0.99)


def test_a_click_counts_even_if_the_text_that_it_enters_moves_the_button(open_tab):
    tab = open_tab("/experiments?model=delta&vary=schedule&values=5L&seeds=1")
    tab.field("values of schedule").fill("; ".join(f"{n}L 10P 10L 20P 10L 30P 10L 40P 100R" for n in range(1, 6)))
    before = tab.button("run").bounding_box()
    tab.page.mouse.move(before["x"] + 20, before["y"] + 10)
    tab.page.mouse.down()
    expect(tab.page.get_by_text("5 values")).to_be_visible()
    assert tab.button("run").bounding_box()["y"] > before["y"] + 10
    tab.page.mouse.up()
    expect(tab.page.get_by_text("Finished: 5 of 5 runs.")).to_be_visible()


def test_a_slider_follows_the_model_after_a_drag_that_ends_where_it_began(open_tab):
    tab = open_tab("/delta?random_factor=10")
    slider = tab.field("random-factor").bounding_box()
    x, y = slider["x"] + slider["width"] - 6, slider["y"] + slider["height"] / 2
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    for end in (x - 80, x + 20):
        tab.page.mouse.move(end, y, steps=4)
    tab.page.mouse.up()
    tab.press("Schmidt's values")
    expect(tab.field("random-factor value")).to_have_value("0")


def test_a_slow_click_on_keep_seed_after_typing_a_seed_leaves_it_on(open_tab):
    tab = open_tab("/perceptron")
    tab.field("seed").fill("42")
    tab.field("keep-seed?").hover()
    tab.page.mouse.down()
    expect(tab.field("keep-seed?")).to_be_checked()
    tab.page.mouse.up()
    tab.press("setup")
    expect(tab.field("keep-seed?")).to_be_checked()
    expect(tab.field("seed")).to_have_value("42")


def test_a_link_that_is_copied_has_what_was_typed_without_enter(open_tab):
    tab = open_tab("/perceptron")
    tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.show("Share")
    tab.field("learning-rate value").fill("0.25")
    tab.press("copy link")
    expect(tab.page.locator(".copyable").first).to_contain_text(re.compile("learning_rate=0.25.*copied", re.S))
    assert "learning_rate=0.25" in tab.page.evaluate("navigator.clipboard.readText()")


def test_clicks_on_undo_without_moving_go_further_back(open_tab):
    tab = open_tab()
    for ticks in (1, 2):
        tab.train_once(ticks)
        tab.press("setup")
    tab.button("undo setup").hover()
    for ticks in (2, 1, 1):
        tab.page.mouse.down()
        tab.page.mouse.up()
        tab.settle()
        expect(tab.ticks).to_have_text(f"ticks: {ticks}")


def test_a_slip_in_the_seed_that_is_taken_back_leaves_the_run_alone(open_tab):
    tab = open_tab("/perceptron?random_seed=42")
    tab.train_once(2)
    for key in ("End", "x", "Backspace", "Backspace", "2"):
        tab.field("seed").press(key)
    tab.train_once(1)
    for key in ("End", "x", "Enter", "Backspace", "Enter"):
        tab.field("seed").press(key)
        tab.settle()
    expect(tab.ticks).to_have_text("ticks: 3")
    tab.train_once(1)
    tab.field("seed").fill("42")
    tab.press("train once")
    expect(tab.ticks).to_have_text("ticks: 1")


def test_an_address_may_have_the_capitals_of_the_tabs(open_tab):
    tab = open_tab("/Library/Hopfield")
    expect(tab.button("Hopfield")).to_have_attribute("aria-pressed", "true")
    expect(tab.page).to_have_url(re.compile("/library/hopfield"))


COVERED = """things => things.filter((thing) => {
    const { x, y, width, height } = thing.getBoundingClientRect();
    const corners = [[x + 4, y + 4], [x + width - 4, y + height - 4]];
    return corners.some((corner) => document.elementFromPoint(...corner)?.closest("dialog, .alerts"));
}).map((thing) => thing.textContent)"""


@pytest.mark.parametrize("width", [900, 1280])
def test_a_test_s_result_covers_nothing(open_tab, width):
    tab = open_tab()
    tab.page.set_viewport_size({"width": width, "height": 720})
    for presses in (["test"], ["Inspect", "test"]):
        tab.press(*presses)
        expect(tab.page.get_by_role("dialog")).to_be_in_viewport(ratio=0.99)
        assert tab.page.locator(".control, .sum, .status, .view").evaluate_all(COVERED) == []


@pytest.mark.parametrize("path", ["/multilayer", "/library/savings"])
def test_an_alert_covers_nothing_and_loses_no_click_as_it_goes(open_tab, path):
    tab = open_tab(path)
    tab.page.set_viewport_size({"width": 900, "height": 720})
    tab.field("learning-rate value").fill("0,5")
    tab.field("learning-rate value").blur()
    expect(tab.alert).to_be_in_viewport(ratio=0.99)
    expect(tab.page.locator(".reason")).to_be_hidden()
    assert tab.page.locator("main .button, .control, .status, .view").evaluate_all(COVERED) == []
    tab.field("learning-rate value").fill("0.4")
    tab.field("show-weights?").hover()
    tab.page.mouse.down()
    expect(tab.alert).to_be_hidden()
    tab.page.mouse.up()
    expect(tab.field("show-weights?")).to_be_checked()


def test_a_slow_click_picks_the_node_that_was_under_the_pointer(open_tab):
    tab = open_tab()
    expect(tab.page.locator(".view")).to_be_visible()
    tab.page.wait_for_function(
        "(view => view.__vue__.world.size[1] == view.clientHeight)(document.querySelector('.view'))"
    )
    x, y, _ = next(node["at"] for node in tab.prop(".view", "plan")["nodes"] if node["name"] == "h1")
    tab.field("learning-rate value").fill("abc")
    tab.page.locator(".view").hover(position={"x": x, "y": y})
    tab.page.mouse.down()
    expect(tab.alert).to_be_visible()
    tab.page.mouse.up()
    expect(tab.field("node")).to_have_value("h1")


def test_the_lowest_box_stays_in_sight_above_its_alert(open_tab):
    tab = open_tab("/delta")
    tab.type("schedule", "10x(5L 2P 50R")
    expect(tab.alert).to_be_visible()
    expect(tab.field("schedule")).to_be_in_viewport(ratio=0.99)
    assert tab.field("schedule").evaluate_all(COVERED) == []
