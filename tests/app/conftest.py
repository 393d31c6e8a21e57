"""A real server and a real browser."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@contextmanager
def serving(*arguments, cdn="http://127.0.0.1:9/"):
    # Under pytest Solara skips its calls home, which are just what these tests should catch.
    environment = {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}
    environment["SOLARA_ASSETS_CDN"] = cdn
    command = [sys.executable, "-m", "nnagents", "--no-browser", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0], server
        finally:
            server.terminate()


@pytest.fixture
def start_server():
    return serving


@pytest.fixture(scope="session")
def server():
    with serving("--port", "0", "--load", str(Path(__file__).with_name("own_rules.py"))) as (address, _):
        yield address


@pytest.fixture(scope="session")
def browser():
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the browser tests need Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


class Tab:
    """The page, as a user sees it: by its labels."""

    def __init__(self, context, server, path):
        self.page, self.server, self.troubles = context.new_page(), server, []
        self.page.on("console", lambda message: message.type == "error" and self.troubles.append(message.text))
        self.page.on("pageerror", lambda error: self.troubles.append(str(error)))
        self.page.on("request", lambda r: r.url.startswith((server, "blob:", "data:")) or self.troubles.append(r.url))
        self.unanswered = set()
        self.page.on("websocket", self._follow)
        self.page.goto(server + path)
        self.status, self.ticks, self.alert = map(
            self.page.locator, (".column > .status, .column > .live > .status", ".ticks", ".alerts")
        )
        expect(self.page.locator("main")).to_be_visible()
        self.settle()

    def _follow(self, socket):
        self.unanswered.clear()  # what went to an earlier connection

        def sent(frame):
            if isinstance(frame, str) and (header := json.loads(frame)["header"])["msg_type"] == "comm_msg":
                self.unanswered.add(header["msg_id"])

        def received(frame):
            if isinstance(frame, str) and '"idle"' in frame:
                self.unanswered.discard(json.loads(frame)["parent_header"].get("msg_id"))

        socket.on("framesent", sent)
        socket.on("framereceived", received)

    def settle(self):
        """One action updates many widgets, one after another. Wait until the server is done with all so far."""
        self.page.wait_for_timeout(20)
        waiting, deadline = set(self.unanswered), time.monotonic() + 60
        while waiting & self.unanswered:
            assert time.monotonic() < deadline
            self.page.wait_for_timeout(10)
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()
            self.settle()

    def show(self, name):
        """A page or a panel."""
        self.press(name)
        expect(self.button(name)).to_have_attribute("aria-pressed", "true")

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def choose(self, label, value):
        self.field(label).select_option(value)
        self.settle()

    def type(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")
        self.settle()

    def stop(self, verb="train"):
        self.press(verb)
        expect(self.button(verb)).to_have_attribute("aria-pressed", "false")
        return int(re.search(r"[\d,]+", self.ticks.inner_text())[0].replace(",", ""))

    def train_once(self, times, verb="train"):
        start = int(re.search(r"\d+", self.ticks.inner_text())[0])
        for tick in range(start + 1, start + times + 1):
            self.press(f"{verb} once")
            expect(self.ticks).to_have_text(f"ticks: {tick}")

    def prop(self, selector, name):
        """What a drawing was last given to draw."""
        self.settle()
        return self.page.locator(selector).evaluate(f"element => JSON.parse(element.__vue__.{name})")

    def series(self, heading):
        return {each["name"]: each for each in self.plot(heading)["series"] if "name" in each}

    def plot(self, heading):
        return self.prop(f'figure[aria-label="{heading}"]', "option")

    def written(self):
        """What the view has really drawn: each label's lines, with its left, top, width and height."""
        self.settle()
        return self.page.locator(".view").evaluate("view => view.__vue__.written")

    def weights(self):
        """As show-weights? writes them, in the order of the links."""
        self.field("show-weights?").check()
        return [float(each["lines"][0].replace("−", "-")) for each in self.written() if each["ground"] == "#ffffffee"]

    def rows(self, caption):
        self.settle()
        table = self.page.get_by_role("table", name=caption)
        expect(table).to_be_visible()
        return table.evaluate("table => [...table.tBodies[0].rows].map(row => [...row.cells].map(c => c.textContent))")

    def download(self, button):
        with self.page.expect_download() as download:
            self.press(button)
        return download.value.path()

    def upload(self, label, name, data):
        self.page.get_by_label(label).set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


@pytest.fixture
def open_tab(browser, server):
    context, tabs = browser.new_context(viewport={"width": 1280, "height": 720}), []

    def open_one(path="/", at=server):
        tabs.append(Tab(context, at, path))
        return tabs[-1]

    yield open_one
    troubles = [trouble for tab in tabs for trouble in tab.troubles]
    context.close()
    assert not troubles
