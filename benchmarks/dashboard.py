"""The dashboard in a real browser: `uv run --group benchmarks benchmarks/dashboard.py`. Needs Chromium on the PATH."""

import json
import re
import shutil
import statistics
import subprocess
import sys
import time
from urllib.request import urlopen

import psutil
from playwright.sync_api import sync_playwright

from nnagents import MultilayerModel
from nnagents.library import CLASSICS
from nnagents.models.saving import to_text

# A frame is a new count of ticks on the screen, which comes with the view. The first may compile, and is not counted.
FRAMES = """async (seconds) => {
  const button = document.querySelector('.forever').parentNode, times = [];
  const ticks = () => document.querySelector('.ticks').textContent;
  for (let last = ticks(); !(performance.now() - times[0] > 1000 * seconds); await new Promise(requestAnimationFrame)) {
    if (ticks() !== last) times.push(performance.now());
    if (button.disabled) break;
    last = ticks();
  }
  return (1000 * (times.length - 1)) / (times.at(-1) - times[0]);
}"""
# A stop lasts from the click until the button is up.
TOGGLE = """() => new Promise((done) => {
  const button = document.querySelector('.forever').parentNode, began = performance.now();
  new MutationObserver(() => done(performance.now() - began)).observe(button, { attributeFilter: ['aria-pressed'] });
  button.click();
})"""
# Hopfield's whole run is over in a tenth of a second, so the page itself has to time the click.
STOP_SOON = f"""async (milliseconds) => {{
  const toggle = {TOGGLE};
  await toggle();
  while (document.querySelector('.ticks').innerText.endsWith(' 0')) await new Promise(requestAnimationFrame);
  await new Promise((done) => setTimeout(done, milliseconds));
  return document.querySelector('.forever').parentNode.disabled ? null : toggle();
}}"""


def long_run():
    """The first 100,000 epochs are short ones on xor, only to save time."""
    model = MultilayerModel(hidden="8-8", examples_per_epoch=1, engine="compiled")
    for _ in range(100_000):
        model.step()
    model.target_function, model.examples_per_epoch = "spiral", 500
    return {"name": "run.json", "mimeType": "text/plain", "buffer": to_text(model).encode()}


def open_tab(query, speed=None, panel=None, saved=None):
    page = context.new_page()
    page.goto(f"{address}/multilayer?{query}")
    if saved:
        page.get_by_role("button", name="Share").click()
        page.get_by_label("Open a saved run").set_input_files(saved)
        page.get_by_text("ticks: 100,000").wait_for()
    if panel:
        page.get_by_role("button", name=panel).click()
    page.wait_for_selector(".plot canvas")
    page.wait_for_timeout(500)
    if speed:
        page.get_by_label("speed").press(speed)
        page.get_by_text("fastest").wait_for()
    page.evaluate(TOGGLE)
    return page


def epochs(page):
    return int(re.search(r"[\d,]+", page.locator(".ticks").inner_text())[0].replace(",", ""))


def stops(page, times):
    found = []
    for _ in range(times):
        found.append(page.evaluate(TOGGLE))
        page.evaluate(TOGGLE)
        time.sleep(0.33)
    return found


def report(title, page):
    time.sleep(4)
    print_row(title, page.evaluate(FRAMES, 5), stops(page, 25))


def print_row(title, rate, times):
    print(
        f"{title:<52}{rate:5.1f} frames/s, stops in {statistics.median(times):.0f} ms (worst {max(times):.0f})",
        flush=True,
    )


def classic(name):
    page = context.new_page()
    page.goto(f"{address}/library/{name}?random_seed=1")
    page.wait_for_selector(".plot canvas")
    page.get_by_label("speed").fill("4")
    page.wait_for_timeout(1000)
    page.evaluate(TOGGLE)
    rate, times = page.evaluate(FRAMES, 5), []
    for turn in range(5):
        page.get_by_role("button", name="setup", exact=True).click()
        page.get_by_text("ticks: 0").wait_for()
        page.wait_for_timeout(500)
        times.append(page.evaluate(STOP_SOON, 6 * turn))
    print_row(f"{name}, normal speed", rate, list(filter(None, times)))
    page.close(run_before_unload=True)


def cancelling():
    page, times = context.new_page(), []
    page.goto(f"{address}/experiments")
    page.get_by_label("vary", exact=True).select_option("hidden")
    for label, text in (("values of hidden", "8, 16"), ("seeds", "50"), ("epochs", "100000")):
        page.get_by_label(label).fill(text)
        page.get_by_label(label).press("Enter")
    for seconds in (0.3, 1, 2, 3, 5):
        page.get_by_role("button", name="run", exact=True).click()
        time.sleep(seconds)
        began = time.perf_counter()
        page.get_by_role("button", name="cancel").click()
        page.wait_for_function("document.querySelector('.status').innerText.startsWith('Cancelled')")
        times.append(1000 * (time.perf_counter() - began))
    print(f"a long experiment is cancelled in {statistics.median(times):.0f} ms (worst {max(times):.0f})", flush=True)
    page.close(run_before_unload=True)


def ten_tabs():
    pages = [open_tab(f"hidden=8-8&target_function=circle&random_seed={seed}") for seed in range(10)]
    before = [epochs(page) for page in pages]
    times = [stop for page in pages for stop in stops(page, 3)]
    separate = [page.get_by_label("seed", exact=True).input_value() for page in pages] == list("0123456789")
    advancing = all(epochs(page) > earlier for page, earlier in zip(pages, before, strict=True))
    busy = process.memory_info().rss / 1e6
    for page in pages:
        page.close(run_before_unload=True)
    time.sleep(8)
    held = json.load(urlopen(f"{address}/resourcez"))["kernels"]["total"]
    print(
        f"ten tabs: separate {separate}, all advancing {advancing}, stop in {statistics.median(times):.0f} ms (worst "
        f"{max(times):.0f}), {busy:.0f} MB. Closed: {held} sessions held, {process.cpu_percent(2):.0f}% of a core, "
        f"{process.memory_info().rss / 1e6:.0f} MB",
        flush=True,
    )


command = [sys.executable, "-m", "nnagents", "--no-browser", "--port", "0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
    try:
        address, process = re.search(r"http://\S+", server.stdout.readline())[0], psutil.Process(server.pid)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(viewport={"width": 1280, "height": 720})
        spiral = "hidden=8-8&target_function=spiral"
        for title, tab in [
            ("2-2-1, normal speed", ("random_seed=1",)),
            ("2-8-8-1 with the boundary, normal speed", (spiral, None, "Learnt")),
            ("2-68-68-1 (4,965 links), normal speed", ("hidden=68-68&target_function=spiral",)),
            ("2-8-8-1 with the boundary, fastest", (spiral, "End", "Learnt")),
        ]:
            page = open_tab(*tab)
            report(title, page)
            page.close(run_before_unload=True)
        page = open_tab(spiral, "End", "Learnt", saved=long_run())
        report("the same after 100,000 epochs", page)
        print(f"with that history: {process.memory_info().rss / 1e6:.0f} MB")
        page.close(run_before_unload=True)
        for name in CLASSICS:
            classic(name)
        cancelling()
        for _ in range(2):
            ten_tabs()
    finally:
        server.terminate()
