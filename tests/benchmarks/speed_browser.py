"""From an input in real Chromium to the last repaint that it causes."""

import tempfile
import time
from pathlib import Path
from statistics import median

import pandas as pd
from playwright.sync_api import sync_playwright

from tests.benchmarks.curve_cases import TUNED_ON
from tests.benchmarks.speed_library import duration, synthetic_frame
from tests.browser.harness import Tab, launch, serving

# Notes when each plot has been painted, from the page's first moment.
WATCH = """
window.clock = {input: 0, paints: {}}
for (const kind of ["pointermove", "pointerup", "keydown"])
  document.addEventListener(kind, (event) => { clock.input = event.timeStamp }, true)
const watching = setInterval(() => {
  const view = window.Bokeh?.require?.("models/plots/plot_canvas").PlotView.prototype
  if (!view) return
  clearInterval(watching)
  const paint = view._actual_paint
  view._actual_paint = function() {
    paint.call(this)
    ;(clock.paints[this.model.name] ??= []).push(performance.now())
  }
}, 5)
"""
LAST = "Math.max(...Object.values(clock.paints).flat())"
EXPLORE = "spectrum", "distance", "weights", "curves", "shadow-1d", "shadow-2d"


def watched_tab(chromium, url):
    tab = Tab(chromium.new_context(), url)
    tab.page.add_init_script(WATCH)
    return tab


def opening(chromium, url, plots):
    """Seconds from navigation, with an empty cache, until every plot has been painted."""
    times = []
    for _ in range(5):
        tab = watched_tab(chromium, url)
        tab.page.goto(url)
        tab.page.wait_for_function(
            "(names) => names.every((n) => clock.paints[n])", arg=plots, polling=200
        )
        time.sleep(1.5)
        times.append(tab.page.evaluate(LAST) / 1000)
        tab.context.close()
    return median(times)


def repaint(tab, moves):
    times = []
    for move in moves:
        tab.page.evaluate("clock.paints = {}")
        move()
        time.sleep(0.6)
        times.append(tab.page.evaluate(f"{LAST} - clock.input") / 1000)
    assert min(times) > 0, "a move repainted nothing"
    return median(times)


def dragging(tab, places):
    tab.drag(places[1], places[0], release=False)
    time.sleep(1)
    moves = [
        lambda place=place: tab.page.mouse.move(*place) for place in (places[1:] + places[:1]) * 3
    ]
    seconds = repaint(tab, moves)
    tab.page.mouse.up()
    return seconds


def dragging_n(tab):
    tab.sees("of the variation")
    tab.sees("held-out error")
    time.sleep(2)
    height = tab.within("spectrum", 0, 0.3)[1]
    return dragging(
        tab, [(tab.pixel("spectrum", n + 0.5, 1)[0], height) for n in (1, 2, 3, 4, 3, 2)]
    )


def brushing(tab):
    def brush(x):
        tab.drag(
            tab.within("shadow-1d", x, 0.7), tab.within("shadow-1d", x + 0.2, 0.05), release=False
        )
        time.sleep(0.2)
        tab.page.mouse.up()

    return repaint(tab, [lambda k=k: brush(0.2 + k / 25) for k in range(9)])


def starting(tab):
    """Seconds from the click to the first repaint of curves that were not computed before."""
    times = []
    for degree in (2, 4, 5):
        tab.fill("Degree", degree)
        time.sleep(3)
        tab.page.evaluate("clock.paints = {}")
        tab.press("Start fits")
        time.sleep(1)
        times.append(tab.page.evaluate("clock.paints.curves[0] - clock.input") / 1000)
        tab.sees("At iteration 20")
    return median(times)


def browser(seed):
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder, chromium = Path(name), launch(playwright)
        with serving(folder / "log", script=Path(__file__).with_name("bare_app.py")) as server:
            bare_open = opening(chromium, server.url, ["handle", "cloud"])
            tab = watched_tab(chromium, server.url)
            tab.page.goto(server.url)
            tab.page.wait_for_function("clock.paints.cloud")
            bare = dragging(tab, [tab.within("handle", k / 8, 0.5) for k in range(1, 7)])
            tab.context.close()

        def row(work, ours, reference=bare, against="bare update"):
            return (
                work,
                duration(ours),
                f"{against} {duration(reference)}",
                f"{ours / reference:.2f}× as long",
            )

        with serving(folder / "log") as server:
            tab = watched_tab(chromium, server.url).open()
            yield row("Drag n, demo", small := dragging_n(tab))
            yield row("Brush, demo", brushing(tab))
            yield "Start fits to first curves", duration(starting(tab)), "", ""
            yield from (row(*measured) for measured in other_pages(tab))
            tab.context.close()
            yield row(
                "Open Explore", opening(chromium, server.url, EXPLORE), bare_open, "two plots"
            )

        for n_runs, m in ((200_000, 100), (2_000, 2_000)):
            synthetic_frame(n_runs, m, seed).to_parquet(table := folder / "runs.parquet")
            with serving(
                folder / "log", "ridge_explorer.cli", str(table), "--no-browser"
            ) as server:
                tab = watched_tab(chromium, server.url).open()
                yield row(f"Drag n, {n_runs:,} × {m:,}", dragging_n(tab), small, "demo")
                tab.context.close()


def first_picture(seed):
    """From choosing a file without gradients, with Data and Explore already built."""
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        with serving(folder / "log") as server:
            tab = watched_tab(launch(playwright), server.url).open("data=planted")
            tab.settle()
            for n_runs, m in (240, 20), (749, 50):
                table = folder / f"{n_runs}.csv"
                synthetic_frame(n_runs, m, seed).iloc[:, : m + 1].to_csv(table, index=False)
                tab.go("Data")
                tab.settle()
                began, times = time.perf_counter(), []
                tab.upload("Upload tables", table)
                tab.page.get_by_text(f"{n_runs}.csv: {n_runs} rows").first.wait_for()
                tab.go("Explore")
                for text in "Provisional: the runs", "Predictions are":
                    tab.page.get_by_text(text).filter(visible=True).first.wait_for()
                    times.append(duration(time.perf_counter() - began))
                yield (
                    f"Upload {n_runs} × {m}",
                    f"first picture {times[0]}",
                    f"verdict {times[1]}",
                    "",
                )
                tab.settle()


def curves(seed):
    """From choosing a file of 200 runs × 50 inputs × 200 positions."""
    points, heights = (part[:200] for part in TUNED_ON["Rod"](200, seed))
    frame = pd.DataFrame(points).add_prefix("x").join(pd.DataFrame(heights).add_prefix("T_"))
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        frame.to_csv(table := Path(name) / "curves.csv", index=False)
        with serving(Path(name) / "log") as server:
            tab = watched_tab(launch(playwright), server.url).open("data=planted&tab=curves")
            tab.go("Data")
            tab.settle()
            began, times = time.perf_counter(), []
            tab.upload("Upload tables", table)
            tab.page.get_by_text("curves.csv: 200 rows").first.wait_for()
            tab.go("Explore")
            for text in "The curves of", "Predictions are", "Over the whole curve":
                tab.page.get_by_text(text).filter(visible=True).first.wait_for()
                times.append(duration(time.perf_counter() - began))
            said = "first picture {}", "model {}", "sensitivity {}"
            yield "Upload curves", *map(str.format, said, times, strict=True)


def other_pages(tab):
    tab.open("page=learn&lesson=counterexample").settle()
    angles = [tab.pixel("counterexample-error", degrees, 5) for degrees in range(20, 80, 10)]
    yield "Drag α", dragging(tab, angles)
    tab.go("Explore")
    tab.go("Curves")
    tab.settle()
    places = [tab.within("direction", k / 8, 0.9) for k in range(1, 7)]
    yield "Drag a curve along a direction", dragging(tab, places)
    tab.go("Design")
    tab.settle()
    tab.go("What if?")
    tab.settle()
    box = tab.field("x11 slider").bounding_box()
    places = [(box["x"] + k / 8 * box["width"], box["y"] + box["height"] / 2) for k in range(1, 7)]
    yield "Move a what-if slider", dragging(tab, places)
