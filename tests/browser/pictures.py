"""Retake the manual's pictures: `python -m tests.browser.pictures [pages|outputs|animation]`."""

import io
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.harness import ROOT, Tab, launch, serving

IMAGES = ROOT / "docs" / "images"


def picture(tab, name):
    tab.page.mouse.move(700, 5)
    for _ in range(2):  # Controls appear one by one, and the plots then take the room that is left.
        tab.page.wait_for_timeout(2000)
        tab.settle()
    tab.page.screenshot(path=IMAGES / f"{name}.png")


def pages(tab):
    tab.open("n=2&lesson=counterexample").settle()
    tab.press("Start fits")
    tab.sees("At iteration 20")
    for page in ("Explore", "Data", "Validate", "Design", "Learn"):
        tab.go(page)
        tab.settle()
        if page == "Design":
            tab.go("What if?")
        picture(tab, page.lower())


def outputs(tab):
    tab.open("tab=several").settle()
    tab.press("Add a constraint")
    picture(tab, "several")
    tab.go("Overview")
    picture(tab, "overview")
    tab.go("Curves")
    picture(tab, "curves")


def animation(tab):
    """The airfoil and its shock, as the design is dragged along the first drag direction."""
    tab.open("tab=curves").settle()
    top, right = tab.within("morph-shape", 0, 1)[1] - 52, tab.within("morph", 1, 0)[0] + 36
    clip = {"x": 4, "y": top, "width": right - 4, "height": 898 - top}
    places, frames = np.linspace(0.12, 0.92, 15), []
    tab.drag(tab.within("direction", 0.5, 0.9), tab.within("direction", 0.12, 0.9), release=False)
    for place in places:
        tab.page.mouse.move(*tab.within("direction", place, 0.9))
        tab.settle()
        frames.append(Image.open(io.BytesIO(tab.page.screenshot(clip=clip))).convert("RGB"))
    tab.page.mouse.up()
    palette = frames[7].quantize(64)
    first, *rest = (frame.quantize(palette=palette, dither=0) for frame in frames + frames[-2:0:-1])
    first.save(IMAGES / "shock.gif", save_all=True, append_images=rest, duration=130, loop=0)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder) / "log") as server,
        sync_playwright() as playwright,
    ):
        for name in sys.argv[1:] or ("pages", "outputs", "animation"):
            globals()[name](Tab(launch(playwright).new_context(), server.url))
