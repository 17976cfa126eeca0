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
PIXEL = f"""([name, x, y]) => {{
  const view = Bokeh.index.find_one({_MODEL}), box = view.canvas_view.el.getBoundingClientRect()
  return [box.left + view.frame.x_scale.compute(x), box.top + view.frame.y_scale.compute(y)]
}}"""
FRAME = f"""([name, x, y]) => {{
  const view = Bokeh.index.find_one({_MODEL}), box = view.canvas_view.el.getBoundingClientRect()
  const frame = view.frame.bbox
  return [box.left + frame.left + x * frame.width, box.top + frame.bottom - y * frame.height]
}}"""
# A plot that has just been shown has no place on the screen until it has been measured.
_LAID_OUT = f"""(name) => {{
  const view = Bokeh.index.find_one({_MODEL}), box = view?.el.getBoundingClientRect()
  const drawn = view?.canvas_view.bbox
  if (!box?.width || view.frame.bbox.width < 5) return false
  return Math.hypot(box.width - drawn.width, box.height - drawn.height) < 3
}}"""
_DATA = f"""(name) => {{
  const plain = (v) => v != null && typeof v == "object" ? Array.from(v, plain) : v
  const model = {_MODEL}, source = model.renderers?.[0].data_source ?? model
  return Object.fromEntries(source.columns().map((key) => [key, plain(source.get_column(key))]))
}}"""

_SETTLE = """async (patience) => {
  const pause = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 30)))
  for (const end = Date.now() + patience; await pause() ?? await serverIsBusy(); )
    if (Date.now() > end) throw new Error("The server is still busy.")
  await pause()
}"""


class Server:
    def __init__(self, url, log, process):
        self.url, self.log, self.process, self._read = url, log, process, 0

    def new_errors(self):
        text = self.log.read_text()
        fresh, self._read = text[self._read :], len(text)
        # BokehJS sometimes describes a model in full that the server has. Bokeh uses its own.
        fresh = fresh.replace("BokehUserWarning: reference already known", "")
        return fresh if any(word in fresh for word in ("Traceback", "ERROR", "Warning")) else ""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port, process, log):
    for _ in range(1200):
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        assert process.poll() is None, log.read_text()
        time.sleep(0.1)


@contextmanager
def serving(log, *command, script="app.py", cwd=ROOT, options=(), port=None):
    """`panel serve` on loopback, or a `command` that takes `--port`. Its store is beside `log`."""
    port = port or free_port()
    origin = f"--allow-websocket-origin=127.0.0.1:{port}"
    command = command or ("panel", "serve", str(script), "--address=127.0.0.1", origin)
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-c", _LAUNCH, *command, *options, f"--port={port}"],
            cwd=cwd,
            env=os.environ | {"RIDGE_EXPLORER_HOME": str(log.parent / "home")},
            stdout=output,
            stderr=output,
        )
    try:
        wait_for_port(port, process, log)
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
    # No other host resolves. Blocking requests one by one would turn the browser's cache off.
    args = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    return playwright.chromium.launch(executable_path=found, args=args)


class Tab:
    """A page that records errors and outside requests. `context` is its browser profile."""

    def __init__(self, context, url, size=(1440, 900)):
        self.context, self.url, self.errors = context, url, []
        self.page = context.new_page()
        self.page.set_viewport_size({"width": size[0], "height": size[1]})
        self.page.set_default_timeout(PATIENCE)
        self.page.on("request", self._requested)
        self.page.on("pageerror", self._raised)
        self.page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))

    def _raised(self, error):
        self.errors.append(re.sub(r"http\S+/|\?v=\w+", "", str(error.stack or error))[:600])

    def _requested(self, request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            self.errors.append(f"outside request: {request.url}")

    def open(self, query=""):
        self.page.goto(f"{self.url}?{query}")
        return self.ready()

    def ready(self):
        self.page.wait_for_function("window.Bokeh?.documents[0]?.is_idle")
        self.page.get_by_role("tab", name="Explore").wait_for()
        return self

    def go(self, page):
        self.page.get_by_role("tab", name=page, exact=True).click()

    def idle(self):
        """Wait until the server has nothing left to do for this page, and the page is drawn."""
        self.page.evaluate(_SETTLE, PATIENCE)

    def settle(self):
        """`idle`, after which nothing may still say that it is waiting."""
        self.idle()
        expect(self.page.get_by_text(re.compile("…$")).filter(visible=True)).to_have_text([])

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
        found = self.page.get_by_role("combobox", name=label).and_(
            self.page.locator(":not(select)")
        )
        found.filter(visible=True).first.click()
        self.page.get_by_role("listbox").get_by_text(option, exact=True).click()
        expect(self.page.get_by_role("listbox", include_hidden=True)).to_have_count(0)
        # The list takes the focus back a frame later, and an Enter would then open it again.
        self.page.evaluate("new Promise(requestAnimationFrame)")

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
        self.page.wait_for_function(_LAID_OUT, arg=figure)
        return self.page.evaluate(PIXEL, [figure, x, y])

    def within(self, figure, x, y):
        """Where fractions of the frame, from its lower left corner, are on the screen."""
        self.page.wait_for_function(_LAID_OUT, arg=figure)
        return self.page.evaluate(FRAME, [figure, x, y])

    def drag(self, start, end, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=8)
        if release:
            self.page.mouse.up()
