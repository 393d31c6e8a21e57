"""Each panel, against the same run made in Python."""

import base64

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.datasets import load_iris

from nnagents import MultilayerModel, load, read_results, read_table, summarise, sweep
from nnagents.cli import main

pytestmark = pytest.mark.slow


def stepped(steps, **settings):
    model = MultilayerModel(**{"random_seed": 1} | settings)
    for _ in range(steps):
        model.step()
    return model


def value(cell):
    return float(cell.replace("−", "-"))


def shown_weights(tab):
    return pytest.approx(tab.weights(), abs=5.1e-5)


def weights(model):
    return [link.weight for link in model.links]


def messages(tab):
    return {each["link"]: list(map(value, each["texts"])) for each in tab.prop(".view", "scene")["messages"]}


def near(*numbers):
    """To the digits that the view has."""
    return pytest.approx(numbers, rel=0.05 if min(map(abs, numbers)) < 1e-3 else 0.005)


def test_slow_motion_shows_the_real_messages(open_tab):
    tab, model = open_tab("/multilayer?random_seed=1&rule=feedback-alignment"), stepped(0, rule="feedback-alignment")
    phase = tab.page.locator(".phase")
    tab.press("one phase")
    expect(phase).to_contain_text("propagate")
    model.step_phase()
    assert messages(tab) == {i: near(link.signal, link.signal * link.weight) for i, link in enumerate(model.links)}
    tab.press("one phase")
    expect(phase).to_contain_text("backpropagate")
    model.step_phase()
    last = model.links[-1]
    assert messages(tab)[8] == near(last.gradient, last.gradient * last.feedback_weight)
    tab.field("speed").fill("1")
    tab.press("train")
    expect(phase).to_contain_text("update")
    tab.field("speed").press("End")
    tab.page.wait_for_function(
        "parseInt(document.querySelector('.ticks').textContent.slice(7).replace(',', '')) > 1500"
    )
    epochs = tab.stop()
    if "+" in tab.ticks.inner_text():
        tab.press("train once")
        expect(tab.ticks).to_have_text(f"ticks: {(epochs := epochs + 1):,}")
    assert weights(stepped(epochs, rule="feedback-alignment", engine="compiled")) == shown_weights(tab)


def test_the_inspector_names_what_a_softmax_node_hears_from_its_group(open_tab):
    tab = open_tab("/multilayer?target_function=encoder-4&loss=cross-entropy")
    tab.train_once(1)
    tab.press("Inspect")
    expect(tab.page.locator(".sum").nth(1)).to_contain_text("= exp(net_input − group's maximum) / group's sum =")


def test_the_inspector(open_tab):
    tab, model = open_tab("/multilayer?random_seed=1"), stepped(0)
    tab.train_once(1)
    model.step_examples(499)
    link = model.link("h2", "out1")
    before = link.weight
    model.step()
    x, y = tab.page.locator(".view").evaluate("view => view.__vue__.along(8, 0.4)")
    tab.page.locator(".view canvas").click(position={"x": x, "y": y})
    state = dict(tab.rows("State of h2->out1"))
    assert [value(state[name]) for name in ("weight", "gradient")] == pytest.approx(
        [link.weight, link.gradient], rel=1e-5
    )
    sums = [line.replace("−", "-") for line in tab.page.locator(".sum").all_inner_texts()]
    assert sums[0].startswith("change = learning_rate × gradient × signal = 0.5 × ") and sums[0].endswith(
        f"{link.change:.6g}"
    )
    assert sums[1].startswith("weight = weight + change = ") and f"{before:.6g}" in sums[1]
    assert value(tab.rows("Messages last received")[0][2]) == pytest.approx(link.signal, rel=1e-5)
    assert tab.series("History")["weight"]["data"][-1] == [500, link.weight]
    tab.type("set weight", "2.5")
    tab.field("frozen?").check()
    tab.choose("node", "h1")
    tab.rows("State of h1")
    tab.field("lesioned?").check()
    tab.train_once(1)
    tab.field("lesioned?").uncheck()
    tab.train_once(1)
    link.weight = 2.5
    link.freeze()
    model.node("h1").lesion()
    model.step()
    model.node("h1").heal()
    model.step()
    tab.press("Inspect")  # or its agent's weights would be written first
    assert weights(model) == shown_weights(tab)


def test_what_it_has_learnt(open_tab):
    tab = open_tab("/multilayer?random_seed=1&rule=contrastive-hebbian")
    tab.show("Learnt")
    tab.train_once(4)
    model = stepped(4, rule="contrastive-hebbian")
    assert [row[3] for row in tab.rows("Truth table")] == [
        f"{model.predict([a, b])[0]:.4f}" for a in (0, 1) for b in (0, 1)
    ]
    maps = tab.prop(".maps", "spec")
    output = base64.b64decode(maps["output"])
    inside = 0.75 / len(output) ** 0.5  # the middle of the top left cell
    assert output[0] == round(100 * model.predict([-0.25 + inside, 1.25 - inside])[0])
    assert [name for name, _ in maps["hidden"]] == ["h1", "h2"]
    tab.page.get_by_label("log-scale?").check()
    tab.page.wait_for_function("""document.querySelector('.left .plot').__vue__.option.includes('"log"')""")


def test_building_on_an_uploaded_table(open_tab):
    frame = load_iris(as_frame=True).frame
    frame.insert(0, "<b>kind</b>", frame.pop("target").map({0: "<img src=x>", 1: "{{ 1 + 1 }}", 2: "=three"}))
    data = frame.to_csv(index=False, sep=";", decimal=",").encode()
    tab = open_tab("/multilayer?random_seed=1")
    tab.train_once(1)
    tab.show("Build")
    tab.upload("Your own table", "broken.csv", b"a,b\n1,2\n3,4,5\n6,7\n8,9\n")
    expect(tab.page.locator(".panel .status")).to_contain_text("Line 3 has 3 cells")
    expect(tab.ticks).to_have_text("ticks: 1")
    tab.upload("Your own table", "iris.csv", data)
    tab.choose("target", "<b>kind</b>")
    tab.type("hidden", "5-4")
    tab.choose("rule", "predictive-coding")
    tab.type("inference-steps value", "3")
    expect(tab.status).to_contain_text("inference-steps")
    tab.press("setup")
    expect(tab.ticks).to_have_text("ticks: 0")
    tab.train_once(2)
    task = read_table("iris.csv", "<b>kind</b>", data=data)
    model = stepped(2, target_function=task, hidden="5-4", rule="predictive-coding", inference_steps=3)
    assert tab.series("Error vs. Epochs")["held out"]["data"][-1] == [2, model.test_error]
    tab.show("Learnt")
    rows = tab.rows("Confusion matrix")
    assert [row[0] for row in rows] == ["<img src=x>", "=three", "{{ 1 + 1 }}"]
    counts = np.array([row[2:] for row in rows], int)
    assert np.trace(counts) / 30 == model.test_accuracy
    assert [row[1] for row in rows] == [f"{share:.0%}" for share in np.diag(counts) / counts.sum(axis=1)]
    assert tab.page.locator("main img, main b").count() == 0
    tab.show("Predict")
    tab.type("petal length (cm) =", "6.5")
    row = frame.iloc[:1, 1:].assign(**{"petal length (cm)": 6.5})
    expect(tab.field("predicted <b>kind</b>")).to_have_text(model.predict(row.iloc[0].tolist()))
    with tab.page.expect_download() as download:
        tab.upload("A table of new rows", "new.csv", row.to_csv(index=False).encode())
    assert pd.read_csv(download.value.path()).iloc[0, 4].lstrip("'") == model.predict(row.iloc[0].tolist())


def test_a_large_network_gets_a_simpler_view(open_tab):
    tab = open_tab("/multilayer?random_seed=1&hidden=80-80&examples_per_epoch=3")
    assert [matrix["shape"] for matrix in tab.prop(".view", "plan")["matrices"]] == [[2, 80], [80, 80]]
    tab.train_once(1)
    assert (
        tab.series("Error vs. Epochs")["training"]["data"][1][1]
        == stepped(1, hidden="80-80", examples_per_epoch=3).epoch_error
    )


def test_comparing_two_rules(open_tab):
    tab = open_tab()
    seed = int(tab.field("seed").input_value())
    tab.train_once(3)
    tab.show("Compare")
    tab.press("keep this curve")
    tab.choose("rule", "node-perturbation")
    tab.press("rerun")
    expect(tab.status).not_to_contain_text("Press setup")
    tab.page.wait_for_url(lambda url: "rule=node-perturbation" in url)
    expect(tab.ticks).to_have_text("ticks: 3")
    curves = {name: [error for _, error in series["data"]] for name, series in tab.series("Runs compared").items()}
    for name, rule in [("this run: node-perturbation", "node-perturbation"), ("1: backprop", "backprop")]:
        (curve,) = (errors for whole, errors in curves.items() if whole.startswith(name))
        assert curve == stepped(3, rule=rule, random_seed=seed).datacollector.model_vars["epoch_error"]


def test_experiments(open_tab, tmp_path):
    tab = open_tab("/experiments")
    tab.type("values of learning-rate", "0.25:0.5:0.25")
    tab.choose("and vary", "hidden")
    tab.type("values of hidden", "2, 3")
    tab.type("seeds", "10")
    tab.type("epochs", "60")
    tab.press("run")
    expect(tab.status).to_have_text("Finished: 40 of 40 runs.")
    table = sweep(MultilayerModel, {"learning_rate": [0.25, 0.5], "hidden": [2, 3]}, seeds=10, max_steps=60)
    cells = sorted(
        cell["value"] for cell in tab.series("Summary")["success-rate (95% interval)"]["data"]
    )  # by rate, and then hidden
    assert [share for *_, share in cells] == summarise(table)["success_rate"].tolist()
    pd.testing.assert_frame_equal(read_results(tab.download("results as CSV")), table)
    assert main(["sweep", str(tab.download("experiment file")), "--out", str(tmp_path / "again.csv")]) == 0
    pd.testing.assert_frame_equal(read_results(tmp_path / "again.csv"), table)
    failed = table[table["solved_at"].isna()].iloc[0]
    tab.page.get_by_role("table", name="runs (click").locator("tbody tr").first.press("Enter")
    expect(tab.ticks).to_have_text("ticks: 60")
    assert tab.series("Error vs. Epochs")["training"]["data"][-1] == [60, failed["epoch_error"]]
    tab.page.go_back()
    expect(tab.status).to_have_text("Finished: 40 of 40 runs.")


def test_keeping_and_sharing(open_tab, tmp_path):
    tab = open_tab("/multilayer?random_seed=1&hidden=3")
    tab.type("learning-rate value", "0.7")
    tab.train_once(2)
    tab.show("Share")
    model = stepped(2, hidden=3, learning_rate=0.7)
    saved = tab.download("save run")
    assert weights(load(saved)) == weights(model)
    assert (
        pd.read_csv(tab.download("history as CSV"))["epoch_error"].tolist()
        == model.datacollector.model_vars["epoch_error"]
    )
    assert tab.download("view as image").read_bytes().startswith(b"\x89PNG")
    assert ">Error vs. Epochs</text>" in tab.download("plots as SVG").read_text()
    link, script = tab.page.locator(".copyable pre").all_inner_texts()
    exec(script, names := {})
    assert weights(names["model"]) == weights(model) and link == tab.page.url
    other = open_tab(link.removeprefix(tab.server))
    other.train_once(2)
    assert weights(model) == shown_weights(other)
    third = open_tab("/delta")
    third.show("Share")
    third.upload("Open a saved run", "run.json", saved.read_bytes()[:-9])
    expect(third.alert).to_contain_text("damaged")
    third.upload("Open a saved run", "run.json", saved.read_bytes())
    expect(third.ticks).to_have_text("ticks: 2")
    third.train_once(1)
    assert weights(stepped(3, hidden=3, learning_rate=0.7)) == shown_weights(third)


def test_a_link_never_reads_a_path(open_tab, tmp_path):
    (tmp_path / "secret.csv").write_text("a,b\n0,1\n1,0\n")
    tab = open_tab(f"/multilayer?target_function={tmp_path}/secret.csv")
    expect(tab.alert).to_contain_text("has to be uploaded")
    expect(tab.field("target-function")).to_have_value("xor")


def test_a_users_rule_gets_widgets_and_its_error_loses_nothing(open_tab):
    tab = open_tab("/multilayer?random_seed=1&rule=brittle")
    tab.show("Build")
    tab.press("train")
    expect(tab.alert).to_contain_text("(own_rules.py, line 9): <b>too heavy</b>")
    tab.type("limit", "100")
    tab.press("train")
    expect(tab.status).to_contain_text("Learnt xor at epoch 27")


def test_every_control_has_a_label(open_tab):
    tab = open_tab()
    for name in ("Learnt", "Inspect", "Build", "Compare", "Share", "Delta network", "Experiments"):
        tab.show(name)
        is_labelled = "field => Boolean(field.ariaLabel || field.labels.length || field.textContent.trim())"
        found = tab.page.locator(".nn :is(input, select, button)").evaluate_all(f"all => all.map({is_labelled})")
        assert len(found) > 10 and all(found)
