"""Odd names, odd data and an impatient user. The fixtures fail a test on any error they cause."""

import os
import random
import re
from urllib.request import urlopen

import pytest
from playwright.sync_api import TimeoutError as TimedOut
from playwright.sync_api import expect

from tests.browser.harness import serving
from tests.samples import HOSTILE, degenerate_frames, ridge_frame

PAGES = "Data", "Explore", "Validate", "Design", "Learn"


def visit_design_tabs(tab):
    for question in tab.page.get_by_role("tab").filter(visible=True).all()[len(PAGES) :]:
        question.click()
        tab.settle()


def test_names_and_notes_stay_text(tab, tmp_path):
    image = HOSTILE[0]
    frame = ridge_frame(names=HOSTILE, output=f"{image}$$y$$").iloc[:, :6]
    frame.insert(0, "Run", [f"{image}{k}" for k in range(len(frame))])
    frame.to_csv(table := tmp_path / f"{image}.csv", index=False)
    tab.page.on("dialog", lambda dialog: tab.errors.append("a name was run as script"))
    tab.open("page=data").upload("Upload tables", table)
    tab.sees(f"{image}.csv: 120 rows")
    tab.go("Explore")
    tab.sees(f"variation in {image}$$y$$")
    tab.sees("leans most on =1+1")
    runs = tab.data("shadow")
    tab.page.mouse.move(*tab.pixel("shadow-1d", runs["along"][0], runs["value"][0]))
    expect(tab.page.locator(".bk-tooltip-row-value").first).to_contain_text(image)
    tab.go("Validate")
    tab.settle()
    tab.go("Design")
    tab.settle()
    visit_design_tabs(tab)
    tab.press("Notes and files")
    tab.field("Notes").fill(f"</script>{image} {{{{ 7 * 7 }}}}")
    tab.field("Notes").blur()
    report = tab.download("Report", tmp_path / "report.html")
    assert not tab.page.locator('img[src="x"], mjx-container').count()

    tab.page.goto(report.as_uri())
    tab.sees(f"</script>{image} {{{{ 7 * 7 }}}}")
    tab.page.wait_for_function("Bokeh.documents[0]?.is_idle")
    assert tab.page.locator(".bk-Figure").count() == 13
    assert not tab.page.locator("img").count()
    assert report.stat().st_size < 5e6


@pytest.mark.thorough
def test_degenerate_data_on_every_page(tab, tmp_path):
    tab.open("page=data")
    for name, frame in degenerate_frames().items():
        frame.to_csv(table := tmp_path / f"{name}.csv", index=False)
        tab.go("Data")
        tab.upload("Upload tables", table)
        tab.sees(f"{name}.csv: {len(frame)} rows")
        tab.go("Explore")
        tab.sees(f"{name}.csv: {len(frame)} runs")
        tab.press("Start fits")
        for page in ("Explore", "Validate", "Design"):
            tab.go(page)
            tab.settle()
            expect(tab.page.get_by_text("could not be computed")).to_have_count(0)
        visit_design_tabs(tab)


@pytest.mark.thorough
def test_random_actions_end_in_a_consistent_page(tab, tmp_path):
    rng, sizes = random.Random(int(os.environ.get("MONKEY_SEED", "0"))), (60, 90)
    for size in sizes:
        ridge_frame(size, size).iloc[:, : 11 if size == 60 else 6].to_csv(
            tmp_path / f"{size}.csv", index=False
        )
    skipped = re.compile("Upload|Join|Open|Add runs|Notes and files|Shar|Studies")

    def any_visible(role):
        return tab.page.get_by_role(role).filter(visible=True, has_not_text=skipped).all()

    def press():
        rng.choice(any_visible("button")).click(click_count=rng.choice([1, 1, 2]))

    def drag():
        tab.drag(*[(rng.uniform(20, 1400), rng.uniform(200, 880)) for _ in range(2)])

    def type_number():
        field = rng.choice(any_visible("textbox") + any_visible("spinbutton"))
        field.fill(rng.choice(["1", "2", "3", "4", "0", "-1", "12", "", "0.3"]))
        field.press("Enter")

    def switch_data():
        tab.go("Data")
        tab.upload("Upload tables", tmp_path / f"{rng.choice(sizes)}.csv")
        tab.go("Explore")

    def start():
        tab.go("Explore")
        tab.press("Start fits")

    def turn():
        rng.choice(any_visible("tab")).click()

    def reload():
        tab.page.reload(timeout=60_000)
        tab.page.get_by_role("tab", name="Explore").wait_for(timeout=60_000)

    actions = (
        [press] * 8
        + [drag] * 4
        + [type_number] * 4
        + [turn] * 7
        + [switch_data, start] * 2
        + [reload]
    )
    tab.open("data=planted")
    tab.page.set_default_timeout(2500)
    wanted, done = int(os.environ.get("MONKEY_ACTIONS", "30")), 0
    while done < wanted:
        try:
            rng.choice(actions)()
            done += 1
        except TimedOut, IndexError:  # The control was disabled, covered or gone.
            tab.page.keyboard.press("Escape")
    tab.page.set_default_timeout(60_000)
    tab.page.keyboard.press("Escape")
    tab.go("Explore")
    tab.idle()
    if tab.page.get_by_role("button", name="Resume").is_visible():
        tab.press("Resume")
    tab.settle()
    tab.go("One output")
    count = re.search(r": ([\d,]+) runs", tab.sees(re.compile(r"runs, \d+ inputs")))[1]
    shadow = tab.data("shadow")
    values = dict(zip(shadow["row"], shadow["value"], strict=True))
    assert len(values) == int(count.replace(",", ""))
    tab.go("Data")
    tab.sees(f"{count} runs used")
    tab.go("Validate")
    tab.sees("runs that the model was not fitted to")
    tab.settle()
    held_out = tab.data("held-out")
    assert held_out["value"] == [values[row] for row in held_out["row"]] != []
    for page in ("Design", "Learn"):
        tab.go(page)
        tab.settle()


COUNTING_APP = """
import gc
from ridge_explorer.state.session import Session
from ridge_explorer.ui.shell import Shell, create_app

gc.collect()
kinds = list(map(type, gc.get_objects()))
print("alive:", kinds.count(Session), kinds.count(Shell), flush=True)
create_app().servable()
"""


@pytest.mark.thorough
def test_plain_requests_build_no_page_and_a_closed_tab_is_freed(new_tab, tmp_path):
    def alive():
        urlopen(server.url).close()
        return [int(n) for n in re.findall(r"alive: (\d+) (\d+)", server.log.read_text())[-1]]

    (script := tmp_path / "counting.py").write_text(COUNTING_APP)
    soon = "--warm", "--check-unused-sessions=200", "--unused-session-lifetime=2500"
    with serving(tmp_path / "log", script=script, options=soon) as server:
        tab = new_tab(url=server.url).open("data=planted")
        tab.sees("polynomial on the active subspace")
        assert [alive()[0] for _ in range(6)] == [1] * 6
        tab.page.goto("about:blank")
        for _ in range(30):
            tab.page.wait_for_timeout(1000)
            if (counts := alive()) < [0, 4]:
                break
        assert counts < [0, 4]
        assert not server.new_errors()


@pytest.mark.parametrize("files", [pytest.param([], marks=pytest.mark.thorough), ["runs.csv"]])
def test_the_command_serves_from_any_folder(new_tab, tmp_path, files):
    ridge_frame().to_csv(tmp_path / "runs.csv", index=False)
    with serving(
        tmp_path / "log", "ridge_explorer.cli", *files, "--no-browser", cwd=tmp_path
    ) as server:
        tab = new_tab(url=server.url).open()
        tab.sees("runs.csv: 120 runs" if files else "Transonic airfoil")
        tab.sees("polynomial on the active subspace")
        tab.page.close()
        assert not server.new_errors()
