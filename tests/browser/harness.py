"""A real server and real Chromium, for the browser tests and the benchmarks."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
PATIENCE = 1000 * int(os.environ.get("BROWSER_SECONDS", "60"))
expect.set_options(timeout=PATIENCE)

# `python -m`, with deprecations from our own calls shown in the log, where they fail the test.
_LAUNCH = """import runpy, sys, warnings
warnings.filterwarnings("always", module="ridge_explorer")
runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)"""
_MODEL = "Bokeh.documents[0].get_model_by_name(name)"
_PIXEL = f"""([name, x, y]) => {{
  const view = Bokeh.index.find_one({_MODEL}), box = view.canvas_view.el.getBoundingClientRect()
  return [box.left + view.frame.x_scale.compute(x), box.top + view.frame.y_scale.compute(y)]
}}"""
_FRAME = f"""([name, x, y]) => {{
  const view = Bokeh.index.find_one({_MODEL}), box = view.canvas_view.el.getBoundingClientRect()
  const frame = view.frame.bbox
  return [box.left + frame.left + x * frame.width, box.top + frame.bottom - y * frame.height]
}}"""
_DATA = f"""(name) => {{
  const plain = (v) => v != null && typeof v == "object" ? Array.from(v, plain) : v
  const model = {_MODEL}, source = model.renderers?.[0].data_source ?? model
  return Object.fromEntries(source.columns().map((key) => [key, plain(source.get_column(key))]))
}}"""


class Server:
    def __init__(self, url, log, process):
        self.url, self.log, self.process, self._read = url, log, process, 0

    def new_errors(self):
        text = self.log.read_text()
        fresh, self._read = text[self._read :], len(text)
        # BokehJS sometimes describes a model in full that the server has. Bokeh uses its own.
        fresh = fresh.replace("BokehUserWarning: reference already known", "")
        return fresh if any(word in fresh for word in ("Traceback", "ERROR", "Warning")) else ""


@contextmanager
def serving(log, *command, script="app.py", cwd=ROOT, options=()):
    """`panel serve` on a free loopback port, or a `command` that takes `--port`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    origin = f"--allow-websocket-origin=127.0.0.1:{port}"
    command = command or ("panel", "serve", str(script), "--address=127.0.0.1", origin)
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-c", _LAUNCH, *command, *options, f"--port={port}"],
            cwd=cwd,
            stdout=output,
            stderr=output,
        )
    try:
        for _ in range(1200):
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            assert process.poll() is None, log.read_text()
            time.sleep(0.1)
        path = Path(script).stem if command[0] == "panel" else ""
        yield Server(f"http://127.0.0.1:{port}/{path}", log, process)
    finally:
        process.kill()
        process.wait()


def launch(playwright):
    """The Chromium named by CHROMIUM, or on PATH, or else Playwright's own."""
    found = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )
    return playwright.chromium.launch(executable_path=found, args=["--disable-gpu"])


class Tab:
    """A page in a browser profile of its own, which records errors and outside requests."""

    def __init__(self, browser, url, size=(1440, 900)):
        self.url, self.errors = url, []
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]})
        self.context.set_default_timeout(PATIENCE)
        self.context.route(lambda to: urlsplit(to).hostname not in {"127.0.0.1", None}, self._block)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error.stack or error)))
        self.page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))

    def _block(self, route):
        self.errors.append(f"outside request: {route.request.url}")
        route.abort()

    def open(self, query=""):
        self.page.goto(f"{self.url}?{query}")
        return self.ready()

    def ready(self):
        self.page.wait_for_function("window.Bokeh?.documents[0]?.is_idle")
        self.page.get_by_role("tab", name="Explore").wait_for()
        return self

    def go(self, page):
        self.page.get_by_role("tab", name=page, exact=True).click()

    def settle(self):
        """Wait until nothing on the page is still being computed."""
        waiting = self.page.get_by_text(re.compile("…$")).filter(visible=True)
        for _ in range(2):
            self.page.wait_for_timeout(600)
            expect(waiting).to_have_text([])

    def sees(self, text):
        """Wait until `text`, a string or a pattern, is visible, and return its element's text."""
        found = self.page.get_by_text(text).filter(visible=True).first
        expect(found).to_be_visible()
        return found.inner_text()

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).filter(visible=True).first.click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True).filter(visible=True).first

    def fill(self, label, value):
        self.field(label).fill(str(value))
        self.field(label).press("Enter")

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).filter(visible=True).first.click()
        self.page.get_by_role("listbox").get_by_text(option, exact=True).click()
        expect(self.page.get_by_role("listbox")).to_have_count(0)

    def upload(self, label, *paths):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_text(label, exact=True).filter(visible=True).first.click()
        chooser.value.set_files(paths)

    def download(self, label, path):
        with self.page.expect_download() as download:
            self.press(label)
        download.value.save_as(path)
        return path

    def data(self, name):
        """The columns of the named source, or of the named figure's first one."""
        return self.page.evaluate(_DATA, name)

    def model(self, name, expression):
        return self.page.evaluate(f"(name) => {_MODEL}.{expression}", name)

    def until(self, name, condition):
        self.page.wait_for_function(f"(name) => {_MODEL}?.{condition}", arg=name)

    def pixel(self, figure, x, y):
        """Where a point in data units is on the screen."""
        return self.page.evaluate(_PIXEL, [figure, x, y])

    def within(self, figure, x, y):
        """Where fractions of the frame, from its lower left corner, are on the screen."""
        return self.page.evaluate(_FRAME, [figure, x, y])

    def drag(self, start, end, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=8)
        if release:
            self.page.mouse.up()
