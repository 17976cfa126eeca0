"""Each page of the app on a small and a large table, from the click until nothing is awaited."""

import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from ridge_explorer.ui.design.page import QUESTIONS
from tests.benchmarks.speed_features import OUTPUTS, SIZES, table
from tests.benchmarks.speed_library import duration
from tests.browser import harness

TABS = "Several outputs", "Overview", "Curves", "Data", "Validate", "Design"


def _steps(tab, folder):
    """Each step's name and work, in order. A step reuses what the earlier ones have computed."""
    yield "Open, with the first output's validated model", tab.open
    for name in *TABS, *(question.title for question in QUESTIONS[1:-1]):
        yield name, lambda name=name: tab.go(name)
    tab.press("Notes and files")
    for name in "Save study", "Report":
        yield name, lambda name=name: tab.download(name, folder / "download")


def _times(chromium, n_runs, m, seed):
    frame, curve = table(n_runs, m, seed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        frame.join(curve).to_csv(runs := folder / "runs.csv", index=False)
        roles = "--outputs", ",".join(OUTPUTS), "--curve", "T_*"
        command = "ridge_explorer.cli", str(runs), *roles, "--no-browser"
        with harness.serving(folder / "log", *command) as server:
            tab = harness.Tab(chromium.new_context(), server.url)
            for step, work in _steps(tab, folder):
                began = time.perf_counter()
                work()
                tab.idle()
                yield step, time.perf_counter() - began
            assert not tab.errors and not server.new_errors(), server.log.read_text()
            tab.context.close()


def pages(seed):
    harness.PATIENCE = 600_000
    with sync_playwright() as playwright:
        chromium = harness.launch(playwright)
        small, large = (dict(_times(chromium, *size, seed)) for size in SIZES)
    few, many = (f"{n_runs:,} × {m}" for n_runs, m in SIZES)
    for name, seconds in small.items():
        yield name, f"{few}: {duration(seconds)}", f"{many}: {duration(large[name])}", ""
