"""The library's pages and a notebook's, in a browser."""

import re
import sys
from contextlib import contextmanager
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

from nnagents import MultilayerModel, classic, load
from nnagents.library import CLASSICS, hopfield, kohonen

pytestmark = pytest.mark.slow

LESSON = Path(__file__).parents[2] / "examples" / "first_lesson.ipynb"
# For each classic, a plot's curve and the column that it is of.
CURVES = {
    "savings": ("Error", "or", "or_error"),
    "spacing": ("Error", "skill", "skill_error"),
    "interference": ("Error", "AC", "AC_error"),
    "blocking": ("Strength of each cue", "cue A", "cue A"),
    "elman": ("Error on a fresh stream", "error on xor bits", "error on xor bits"),
    "semantic": ("Size of each split", "plant / animal", "plant / animal"),
    "hopfield": ("Accuracy", "damaged", "damaged_accuracy"),
    "oja": ("Weights, with their alignment and length", "w1", "w1"),
    "kohonen": ("Crossings in the map", "crossings", "crossings"),
}


def stepped(model, steps):
    for _ in range(steps):
        model.step()
    return model


def click_node(tab, name):
    x, y, _ = next(node["at"] for node in tab.prop(".view", "plan")["nodes"] if node["name"] == name)
    tab.page.locator(".view canvas").click(position={"x": x, "y": y})
    tab.settle()


def test_every_classic_opens_from_its_card_and_shows_what_python_finds(open_tab):
    tab = open_tab()
    for name in CLASSICS:
        tab.show("Library")
        card = tab.page.get_by_role("region", name=name.title())
        expect(card.get_by_role("img")).not_to_have_js_property("naturalWidth", 0)
        card.click()
        tab.page.wait_for_url(f"**/library/{name}?random_seed=*")
        model = stepped(classic(name, random_seed=int(tab.field("seed").input_value())), 3)
        tab.train_once(3)
        plot, curve, column = CURVES[name]
        assert [y for _, y in tab.series(plot)[curve]["data"]] == model.datacollector.model_vars[column]
        assert {node["name"] for node in tab.prop(".view", "plan")["nodes"]} | {"bias"} >= {n.name for n in model.nodes}
        assert tab.page.locator(".nn").evaluate("page => [page.scrollWidth, page.scrollHeight]") == [1280, 720]
        for panel in reversed(tab.page.get_by_role("navigation", name="Laboratory").get_by_role("button").all()):
            tab.show(panel.inner_text())
            expect(tab.page.locator(".status.bad")).to_have_count(0)
    with tab.page.expect_download() as download:
        tab.page.locator('figure[aria-label="Crossings in the map"]').get_by_label("save as SVG").click()
    assert ">Crossings in the map<" in download.value.path().read_text(encoding="utf-8")
    threads = [point for point in tab.plot("Weights over the data")["series"][1]["data"] if point[0] is not None]
    assert threads == kohonen.threads(model).reshape(-1, 2).tolist()


def test_a_stroke_on_hopfields_grid_is_mended(open_tab):
    tab = open_tab("/library/hopfield")
    tab.train_once(3)
    tab.choose("pattern", "L")
    box = tab.page.get_by_role("figure", name="Draw here").locator("canvas").bounding_box()
    tab.page.mouse.move(box["x"] + 0.45 * box["width"], box["y"] + 0.25 * box["height"])
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + 0.85 * box["width"], box["y"] + 0.25 * box["height"])
    tab.page.mouse.up()
    expect(tab.page.locator(".answer")).to_have_text("It settles after 5 changes, and is then L.")
    cue = hopfield.PICTURES[1].copy()
    cue[24:29] = 1
    energies = hopfield.energies(stepped(classic("hopfield"), 3), cue)
    drawn = [y for _, y in tab.series("Energy, turn by turn")["Energy, turn by turn"]["data"]]
    assert drawn == energies[: len(drawn)].tolist() and drawn[-1] == energies[-1]
    ink_in_a_replay = """async (verdict) => {
        const grid = document.querySelectorAll(".cells")[1].__vue__;
        grid.play();
        await grid.$nextTick();
        return getComputedStyle(verdict).color;
    }"""
    assert tab.page.locator(".answer").evaluate(ink_in_a_replay) == "rgba(0, 0, 0, 0)"
    expect(tab.page.locator(".answer")).not_to_have_css("color", "rgba(0, 0, 0, 0)")
    played = "cells => [...document.querySelectorAll('.cells')[1].__vue__.cells].join() === cells.join()"
    tab.page.wait_for_function(played, arg=np.where(hopfield.PICTURES[1] > 0, 100, 0).tolist())


def test_a_network_is_rewired_by_hand_trained_on_and_saved(open_tab):
    tab, model = open_tab("/multilayer?random_seed=1"), stepped(MultilayerModel(random_seed=1), 2)
    tab.train_once(2)
    click_node(tab, "h1")
    tab.press("add a node to h")
    click_node(tab, "h1")
    tab.press("remove it", "link two nodes")
    for name in ("in1", "out1"):
        click_node(tab, name)
    tab.train_once(2)
    model.add_node("h"), model.node("h1").remove(), model.connect("in1", "out1")
    assert tab.plot("Error vs. Epochs")["series"][-1]["markLine"]["data"][0]["name"] == "h3 added and 2 more changes"
    tab.show("Share")
    assert load(tab.download("save run")).weights().equals(stepped(model, 2).weights())


def test_the_timeline_follows_a_protocol(open_tab):
    tab = open_tab("/library/blocking")
    tab.choose("protocol", "control")
    present, words = tab.page.locator(".timeline [aria-current]"), tab.page.locator(".timeline > div")
    tab.train_once(2)
    expect(present).to_have_text("rest")
    expect(words).to_have_text("Stage 1 of 2: rest, 2 of 20 epochs.")
    tab.field("speed").fill("6")
    tab.press("train")
    expect(tab.status).to_contain_text("The protocol is finished.")
    expect(present).to_have_text("AB")
    *_, cue_b, _, background = tab.plot("Strength of each cue")["series"]
    assert [(start["xAxis"], end["xAxis"]) for start, end in background["markArea"]["data"]] == [(0, 20), (20, 40)]
    assert cue_b["data"][-1] == [40, pytest.approx((1 - 0.6**20) / 2)]


@contextmanager
def kernel(notebook, folder):
    """Gives a function that runs a cell's code there, and gives its outputs."""
    client = NotebookClient(notebook, resources={"metadata": {"path": folder}})
    client.km = client.create_kernel_manager()
    client.km.kernel_spec.argv[0] = sys.executable

    def run(code):
        notebook.cells.append(nbformat.v4.new_code_cell(code))
        return client.execute_cell(notebook.cells[-1], len(notebook.cells) - 1).outputs

    with client.setup_kernel(cleanup_kc=True):
        yield run


NO_OUTSIDE = """import os, sys
del os.environ["PYTEST_CURRENT_TEST"]  # under which Solara would skip its calls home
outside = []
sys.addaudithook(lambda event, a: event == "socket.getaddrinfo" and a[0] != "127.0.0.1" and outside.append(a[0]))"""


def test_the_lesson_runs_and_shows_its_very_model(open_tab, browser, tmp_path):
    cells = [cell.source for cell in nbformat.read(LESSON, 4).cells if cell.cell_type == "code"]
    with kernel(nbformat.v4.new_notebook(), tmp_path) as run:
        run(NO_OUTSIDE)
        outputs = [run(cell) for cell in cells[:-1]]
        assert run("print('solara' in sys.modules)")[0].text == "False\n"
        kinds = [[next(kind for kind in each.data if kind != "text/plain") for each in cell] for cell in outputs]
        svg, png, html = ["image/svg+xml"], ["image/png"], ["text/html"]
        assert kinds == [svg, png, html, png, png, png, png, svg, png, png, html]
        (frame,) = run(cells[-1])
        server, path = re.search(r'<iframe src="(http://127.0.0.1:\d+)(.*?)"', frame.data["text/html"]).groups()
        tab = open_tab(path, at=server)
        tab.train_once(2)
        tab.page.close()
        with browser.new_page() as notebook:  # Jupyter is usually at localhost
            notebook.goto(server.replace("127.0.0.1", "localhost") + "/readyz")
            notebook.set_content(frame.data["text/html"])
            # Playwright may lose track of a frame that changes its host, so the notebook looks into it.
            ticks = "document.querySelector('iframe').contentDocument?.querySelector('.ticks')?.innerText"
            notebook.wait_for_function(f"{ticks} === 'ticks: 2'", timeout=60_000)
        assert run("print(model.epoch, outside)")[0].text == "2 []\n"
        # Serving the page leaves the notebook's own figures working, and each still appears once.
        for code in ("model.plot()", "import matplotlib.pyplot as plt; model.draw(ax=plt.gca())", "model.plot()"):
            assert sum("image/png" in each.get("data", {}) for each in run(code)) == 1


def test_a_chooser_greys_out_what_would_be_refused_and_says_why(open_tab):
    tab = open_tab("/library/oja")
    tab.show("Build")
    assert set(tab.field("rule").locator("option:enabled").all_inner_texts()) <= {"oja", "brittle"}  # of own_rules.py
    expect(tab.field("rule").locator("[value=backprop]")).to_have_attribute("title", re.compile("targets"))
    tab.show("Multilayer")
    tab.show("Build")
    softmax = tab.field("output-activation").locator("[value=softmax]")
    expect(softmax).to_be_disabled()
    tab.choose("target-function", "encoder-4")
    tab.choose("loss", "cross-entropy")
    expect(softmax).to_be_enabled()


def test_the_end_of_a_run_is_on_the_page_before_the_inspector_s_slow_sums(open_tab):
    tab = open_tab("/library/hopfield")
    tab.show("Inspect")
    tab.page.evaluate("""() => new MutationObserver(() => {
        const words = document.querySelector("main").textContent;
        window.cameFirst ||= words.includes("The protocol is finished") && words.includes("Running that example again");
    }).observe(document.body, { subtree: true, childList: true, characterData: true })""")
    tab.train_once(3)
    expect(tab.status).to_contain_text("The protocol is finished")
    tab.page.wait_for_function("window.cameFirst")
    expect(tab.page.locator(".working")).to_contain_text("net_input")


def test_the_inspector_names_a_node_as_the_view_does(open_tab):
    tab = open_tab("/library/semantic")
    tab.show("Inspect")
    tab.field("node").select_option(label="item1 (birch)")
    expect(tab.page.locator(".panel")).to_contain_text("State of item1")


def test_a_repeated_stage_s_box_says_how_many_stages_it_sets(open_tab):
    tab = open_tab("/library/savings")
    tab.show("Build")
    expect(tab.field("1. xor, at most")).to_have_value("3000")
    tab.type("3. xor ×10, at most", "40")
    expect(tab.field("protocol")).to_have_value("plain [steps 3000 3000 40]")
