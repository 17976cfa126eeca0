"""Retake the manual's pictures: `python -m tests.browser.pictures`."""

import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.harness import ROOT, Tab, launch, serving

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder) / "log") as server,
        sync_playwright() as playwright,
    ):
        tab = Tab(launch(playwright).new_context(), server.url).open("n=2&lesson=counterexample")
        tab.settle()
        tab.press("Start fits")
        tab.sees("At iteration 20")
        for page in ("Explore", "Data", "Validate", "Design", "Learn"):
            tab.go(page)
            tab.settle()
            if page == "Design":
                tab.go("What if?")
            tab.page.mouse.move(700, 5)
            tab.page.wait_for_timeout(2000)
            tab.settle()
            tab.page.screenshot(path=ROOT / "docs" / "images" / f"{page.lower()}.png")
