"""Takes the README's picture, dashboard.png. Needs Chromium on the PATH."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

command = [sys.executable, "-m", "nnagents", "--no-browser", "--port", "0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
    try:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(re.search(r"http://\S+", server.stdout.readline())[0] + "/multilayer?random_seed=1")
        page.get_by_role("button", name="Learnt").click()
        page.wait_for_timeout(10_000)  # for the compiled engine, which draws finer maps
        for epoch in range(1, 41):
            page.get_by_role("button", name="train once").click()
            expect(page.locator(".ticks")).to_have_text(f"ticks: {epoch}")
        for _ in range(2):
            page.get_by_role("button", name="one phase").click()
            page.wait_for_timeout(2_000)
        page.screenshot(path=Path(__file__).with_name("dashboard.png"))
    finally:
        server.terminate()
