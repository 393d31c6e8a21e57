import http.client
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

from nnagents import DeltaModel, MultilayerModel, PerceptronModel
from nnagents.models.saving import to_text

pytestmark = pytest.mark.slow


def stepped(model, steps):
    for _ in range(steps):
        model.step()
    return model


def assert_fits(tab):
    assert tab.page.locator(".nn").evaluate("page => [page.scrollWidth, page.scrollHeight]") == [1280, 720]
    assert tab.page.locator(".column").evaluate_all("columns => columns.every(c => c.scrollHeight <= c.clientHeight)")


def test_xor_is_learnt_then_or_without_a_reset(open_tab):
    tab = open_tab()
    assert_fits(tab)
    tab.type("seed", "1")
    expect(tab.field("keep-seed?")).to_be_checked()
    tab.press("setup", "train")
    expect(tab.status).to_contain_text("Learnt xor at epoch 27")
    tab.choose("target-function", "or")
    expect(tab.status).to_contain_text("Learnt “or”")
    epochs = tab.stop()
    curve = dict(tab.series("Error vs. Epochs")["training"]["data"])
    assert epochs > 28 and curve[16] == stepped(MultilayerModel(random_seed=1), 16).epoch_error
    drawn = "plot => plot.__vue__.chart.containPixel('grid', plot.__vue__.chart.convertToPixel('grid', [28, 0.01]))"
    assert tab.page.locator(".plot").evaluate(drawn)
    for a, b in [(0, 0), (0, 1), (1, 0), (1, 1)]:
        tab.choose("input-1", str(a))
        tab.choose("input-2", str(b))
        tab.press("test")
        dialog = tab.page.get_by_role("dialog")
        expect(dialog).to_contain_text(f"Inputs: {a}, {b}")
        for words in (f"Expected answer: {a | b}", f"Network's answer: {a | b}", "is correct"):
            expect(dialog).to_contain_text(words)
        assert {("in1", str(a)), ("in2", str(b))} <= {tuple(label["lines"]) for label in tab.written()}
        assert round(float(tab.field("output").inner_text())) == a | b
        tab.press("OK")
        expect(dialog).to_be_hidden()


def test_sliders_act_at_once_and_bad_values_are_refused(open_tab):
    tab, model = open_tab("/multilayer?random_seed=2"), stepped(MultilayerModel(random_seed=2), 1)
    tab.train_once(1)
    tab.field("learning-rate").fill("0.25")
    tab.field("examples-per-epoch").press("ArrowLeft")
    tab.type("learning-rate value", "-3")
    expect(tab.page.locator(".reason")).to_contain_text("learning-rate is -3")
    tab.field("learning-rate value").press("Escape")
    expect(tab.field("learning-rate value")).to_have_value("0.25")
    tab.train_once(1)
    model.learning_rate, model.examples_per_epoch = 0.25, 499
    assert tab.weights() == [round(link.weight, 4) for link in stepped(model, 1).links]


def test_the_perceptron_draws_its_line_and_stalls_on_xor(open_tab):
    tab = open_tab("/perceptron?random_seed=1")
    assert_fits(tab)
    tab.train_once(2)
    bias, w1, w2 = (link.weight for link in stepped(PerceptronModel(random_seed=1), 2).links)
    assert [bias + w1 * x + w2 * y for x, y in tab.series("Rule Learned")["rule"]["data"]] == pytest.approx([0, 0])
    tab.choose("target-function", "xor")
    tab.press("train")
    expect(tab.status).to_contain_text("No straight line splits xor")


def test_a_slow_run_is_told_to_keep_training(open_tab):
    tab = open_tab("/multilayer?random_seed=1&learning_rate=0.1")
    tab.press("train")
    expect(tab.status).to_contain_text("a copy trained ahead learns xor at epoch 191")
    expect(tab.status).to_contain_text("Learnt xor at epoch 191")


def test_the_delta_page(open_tab):
    tab = open_tab("/delta")
    assert_fits(tab)
    assert [round(x, 6) for x in tab.series("Six schedules, at the end")["correct"]["data"]][::5] == [
        0.027397,
        0.985983,
    ]
    tab.train_once(1, "go")
    tab.type("block value", "2")
    expect(tab.status).to_have_text("Press setup to apply block. This run still has block 1.")
    tab.field("gain").fill("0.5")
    tab.press("setup")
    expect(tab.status).to_contain_text("0 of 300 trials")
    assert (
        tab.series("Six schedules, at the end")["correct"]["data"][1]
        == stepped(DeltaModel(gain=0.5, block=50), 300).correct
    )
    tab.train_once(3, "go")
    expect(tab.field("trial")).to_have_text("pause")
    tab.field("speed").press("End")
    tab.press("go")
    expect(tab.status).to_contain_text("finished")
    model = stepped(DeltaModel(gain=0.5, block=2), 300)
    expect(tab.field("correct")).to_have_text(f"{model.correct:.6f}")
    weights = tab.series("Weights")
    assert [w for _, w in weights["w1"]["data"]] == model.datacollector.model_vars["w1"]
    first_pause = tab.plot("Weights")["series"][-1]["markArea"]["data"][1]
    assert [end["xAxis"] for end in first_pause] == [2, 4]
    tab.press("Schmidt's values")
    expect(tab.field("gain value")).to_have_value("1")


def test_tabs_are_separate_and_a_narrow_window_works(open_tab):
    one, other = open_tab(), open_tab()
    other.page.set_viewport_size({"width": 400, "height": 700})
    other.train_once(2)
    assert other.page.locator(".nn").evaluate("page => page.scrollWidth") == 400
    one.train_once(1)
    one.show("Info")
    expect(one.page.get_by_role("heading", name="Things to try")).to_be_visible()
    expect(other.ticks).to_have_text("ticks: 2")


def status_of(address, path="/", **headers):
    connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=60)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def assert_guarded(address):
    upgrade = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    socket_path = "/jupyter/api/kernels/1/channels?session_id=1"
    assert status_of(address) == status_of(address, Host="localhost:1") == 200
    assert status_of(address, Host="other.example") == status_of(address, Host="127.0.0.1.example") == 403
    assert status_of(address, Origin="http://other.example") == status_of(address, Origin="http://localhost:1") == 403
    assert status_of(address, socket_path, Origin="http://other.example", **upgrade) == 403
    assert status_of(address, socket_path, Origin=address, Cookie="solara-session-id=1", **upgrade) == 101
    assert status_of(address, "/_solara/cdn/not-installed.js") == 404


def test_foreign_hosts_and_origins_are_refused(server):
    assert_guarded(server)


def test_without_the_assets_they_are_fetched_once_or_else_it_says_so(open_tab, start_server, tmp_path, monkeypatch):
    monkeypatch.setenv("SOLARA_ASSETS_PROXY_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("SOLARA_ASSETS_CDN", "http://127.0.0.1:9/")
    command = [sys.executable, "-m", "nnagents", "--no-browser", "--port", "0"]
    offline = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert offline.returncode == 1 and "once with a network" in offline.stderr
    installed = partial(SimpleHTTPRequestHandler, directory=Path(sys.prefix, "share/solara/cdn"))
    with ThreadingHTTPServer(("127.0.0.1", 0), installed) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        with start_server("--port", "0", cdn=f"http://127.0.0.1:{mirror.server_port}/"):
            mirror.shutdown()
    with start_server("--port", "0") as (address, _):
        tab = open_tab(at=address)
        tab.train_once(1)
        expect(tab.page.locator(".plot canvas")).to_be_visible()
        tab.page.close()


def test_solara_run(open_tab, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = {
        name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST" and "SOLARA" not in name
    }
    environment |= {"SOLARA_HOME": str(tmp_path), "SOLARA_ASSETS_CDN": "http://127.0.0.1:9/"}
    command = [
        sys.executable,
        "-m",
        "solara",
        "run",
        "nnagents.app",
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--no-open",
        "--no-check-version",
    ]
    with subprocess.Popen(command, env=environment, cwd=tmp_path) as solara:
        try:
            while solara.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            assert_guarded(f"http://127.0.0.1:{port}")
            tab = open_tab(at=f"http://127.0.0.1:{port}")
            tab.train_once(1)
            tab.show("Share")
            run = to_text(stepped(MultilayerModel(), 2)).encode()
            tab.upload("Open a saved run", "run.json", run[:-1] + b" " * 17 * 2**20 + run[-1:])
            expect(tab.ticks).to_have_text("ticks: 2")  # one message of that size would vanish
            tab.page.close()
        finally:
            solara.kill()


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_stops_the_server_while_a_tab_trains(open_tab, start_server):
    with start_server("--port", "0") as (address, process):
        tab = open_tab("/multilayer?hidden=8-8", at=address)
        tab.press("train")
        expect(tab.ticks).not_to_have_text("ticks: 0")
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
        tab.page.close()
        tab.troubles.clear()  # it has noticed that the server is gone
