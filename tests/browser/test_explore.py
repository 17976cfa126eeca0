import re

import numpy as np
import pytest
from playwright.sync_api import expect

FIGURES = "spectrum", "distance", "weights", "curves", "shadow-1d", "shadow-2d"
FINISHED = "At iteration 20"


def curves(tab):
    return {
        kind: tab.data(f"curves-{kind}")["residual"] for kind in ("active", "identity", "random")
    }


def on_spectrum(tab, x):
    return tab.pixel("spectrum", x, 1)[0], tab.within("spectrum", 0, 0.3)[1]


def test_from_the_demo_to_an_upload_to_fits(tab, shared, expected):
    tab.open().sees("Transonic airfoil: 4,000 runs, 18 inputs")
    tab.go("Data")
    tab.upload("Upload tables", shared / "naca0012" / "NACA0012.txt")
    tab.sees("1,756 runs used")
    tab.go("Explore")
    tab.sees("From 1,756 gradients")
    right = expected["naca0012"]["outputs"]["Drag"]["eigenvalues"]
    assert tab.data("spectrum")["value"][:5] == pytest.approx(right, rel=0.01)

    tab.sees("Suggested n")
    tab.drag(on_spectrum(tab, 1.5), on_spectrum(tab, 2.5), release=False)
    tab.sees("2 directions carry 86%")
    tab.sees("Companion fit with n = 1")
    tab.page.mouse.up()

    tab.page.evaluate("""() => {
      const source = Bokeh.documents[0].get_model_by_name("curves-active")
      window.lengths = new Set()
      source.properties.data.change.connect(() => lengths.add(source.data.residual[0]?.length))
    }""")
    tab.press("Start fits")
    tab.sees(FINISHED)
    drawn = curves(tab)
    assert tab.page.evaluate("lengths.size") > 2
    assert [len(lines) for lines in drawn.values()] == [1, 1, 10]
    assert drawn["active"][0][0] < min(line[0] for line in drawn["identity"] + drawn["random"])
    tab.sees("fit from the active start, iteration 20")
    assert tab.data("shadow-curve")["fit"] and tab.data("shadow-contours")["level"]


def test_all_six_views_are_drawn_without_scrolling(tab):
    tab.open().sees("polynomial on the active subspace")
    for name in FIGURES:
        (left, bottom), (right, top) = tab.within(name, 0, 0), tab.within(name, 1, 1)
        assert 0 < left < right - 200 < 1240
        assert 0 < top < bottom - 150 < 750
    assert len(tab.data("shadow")["run"]) == 4000


def test_click_keys_field_and_url_stay_in_step(tab):
    tab.open("n=2&degree=2&companions=false").sees("2 directions carry")
    tab.page.mouse.click(*on_spectrum(tab, 4.4))
    expect(tab.field("Directions n")).to_have_value("4")
    tab.page.keyboard.press("ArrowLeft")
    tab.sees("first two directions of 3")
    tab.press("More settings")
    tab.page.get_by_text("Curves when n > 2", exact=True).click()
    tab.sees("Companion fit with n = 2")
    tab.fill("Directions n", 5)
    tab.sees("5-dimensional")
    assert tab.model("spectrum", "center.find((c) => c.type == 'Span').location") == 5.5
    expect(tab.page).to_have_url(re.compile("n=5&degree=2"))
    tab.fill("Gradient runs", 10)
    tab.sees("From 10 gradients; 10 of 18 eigenvalues are meaningful")


@pytest.mark.thorough
def test_stop_restart_pick_and_scrub(tab):
    tab.open("data=planted").sees("polynomial on the active subspace")
    tab.press("More settings")
    tab.fill("Iterations", 1000)
    tab.press("Start fits")
    tab.sees("Algorithm 2. Of 12 starts")
    tab.press("Stop")
    tab.sees("Stopped.")
    assert len(curves(tab)["identity"][0]) < 1000
    tab.fill("Iterations", 20)
    tab.sees(FINISHED)
    tab.page.get_by_text("Variable projection", exact=True).click()
    tab.sees("Variable projection. Of 12 starts")
    tab.press("Start fits")
    tab.page.get_by_text("Variable projection", exact=True).click()
    tab.sees(re.compile(f"Algorithm 2.*{FINISHED}"))

    lines = curves(tab)["random"]
    lowest = int(np.argmin([line[0] for line in lines]))
    tab.page.mouse.click(*tab.pixel("curves", 0, lines[lowest][0]))
    tab.sees(f"fit from the random {lowest + 1} start, iteration 0")
    before = tab.data("shadow")["first"]
    tab.drag(tab.within("curves", 0.05, 0.5), tab.within("curves", 0.5, 0.5))
    tab.sees(f"fit from the random {lowest + 1} start, iteration 10")
    assert tab.data("shadow")["first"] != before


@pytest.mark.thorough
def test_hover_selection_and_saving_a_plot(tab, tmp_path):
    tab.open("data=planted").sees("polynomial on the active subspace")
    tab.settle()
    runs = tab.data("shadow")
    top = int(np.argmax(runs["value"]))
    tab.page.mouse.move(*tab.pixel("shadow-1d", runs["along"][top], runs["value"][top]))
    expect(tab.page.locator(".bk-tooltip-row-value").first).to_have_text(runs["run"][top])

    tab.drag(tab.within("shadow-1d", 0.6, 0.98), tab.within("shadow-1d", 0.99, 0.02))
    tab.until("shadow", "selected.indices.length > 0")
    chosen = sorted(tab.model("shadow", "selected.indices"))
    tab.go("Data")
    tab.until("used runs", "selected.indices.length > 0")
    assert sorted(tab.model("used runs", "selected.indices")) == chosen

    tab.go("Explore")
    for title, start in (
        ("Save the numbers as CSV", b'"k","value"'),
        ("Save as an image", b"\x89PNG"),
    ):
        with tab.page.expect_download() as download:
            tab.page.get_by_title(title).filter(visible=True).first.click()
        assert download.value.path().read_bytes().startswith(start)


@pytest.mark.thorough
def test_the_keyboard_selects_zooms_and_closes(tab):
    tab.open("data=planted").sees("polynomial on the active subspace")
    tab.settle()
    runs, keys = tab.data("shadow"), tab.page.keyboard
    ends = [
        tab.model("shadow-2d", f"{axis}_range.{end}") for axis in "xy" for end in ("start", "end")
    ]
    left, right = np.interp([0.5, 0.8], [0, 1], ends[:2])
    bottom, top = np.interp([0.4, 0.6], [0, 1], ends[2:])
    x, y = np.array(runs["first"]), np.array(runs["second"])
    inside = np.flatnonzero((left <= x) & (x <= right) & (bottom <= y) & (y <= top)).tolist()
    tab.page.get_by_label("Drag to select runs").last.focus()
    keys.press("ArrowRight")
    keys.press("Shift+ArrowRight")
    assert tab.model("shadow", "selected.indices") == inside != []
    keys.press("+")
    assert tab.model("shadow-2d", "x_range.start") == pytest.approx(left)
    tab.go("Data")
    tab.until("used runs", f"selected.indices.length == {len(inside)}")
    tab.go("Explore")
    tab.press("Notes and files")
    expect(tab.field("Notes")).to_be_visible()
    tab.page.get_by_label("Drag to select runs").nth(1).focus()
    keys.press("Escape")
    expect(tab.field("Notes")).to_have_count(0)
    tab.until("shadow", "selected.indices.length == 0")
    tab.until("shadow-2d", f"x_range.start < {left}")


@pytest.mark.thorough
def test_quick_clicks_end_on_the_last_tab(tab):
    tab.open("data=planted")
    for page in ("Validate", "Data", "Learn", "Data"):
        tab.go(page)
    tab.settle()
    tab.sees("Where the runs are")
    expect(tab.page.get_by_role("tab", selected=True).filter(visible=True)).to_have_text(["Data"])


@pytest.mark.thorough
def test_a_corner_can_be_brushed_and_a_zoom_ends_with_its_output(tab):
    tab.open("output=Lift").settle()
    tab.page.mouse.move(*tab.within("shadow-1d", 0.01, 0.99))
    tab.page.mouse.down()
    tab.page.wait_for_timeout(450)  # A hand may pause before it drags.
    tab.page.mouse.move(*tab.within("shadow-1d", 0.9, 0.6), steps=4)
    tab.page.mouse.up()
    tab.until("shadow", "selected.indices.length > 100")
    tab.page.get_by_label("Drag to select runs").first.focus()
    for key in "ArrowUp", "+":
        tab.page.keyboard.press(key)
    tab.until("shadow-1d", "y_range.start > 0.2")
    tab.choose("Output", "Drag")
    tab.until("shadow-1d", "y_range.start < 0.001")
    assert tab.model("shadow-1d", "y_range.end") < 0.12 and tab.model("shadow", "selected.indices")


@pytest.mark.thorough
def test_a_click_or_a_drag_takes_the_curve_under_it(tab):
    tab.open("data=planted&n=2&method=varpro&started=true").settle()
    lines = curves(tab)["random"]
    longest = np.argsort([-len(line) for line in lines])[:2]
    k = int(max(longest, key=lambda k: lines[k][6]))
    tab.page.mouse.click(*tab.pixel("curves", 6, lines[k][6]))
    tab.sees(f"fit from the random {k + 1} start, iteration 6")
    identity = curves(tab)["identity"][0]
    tab.drag(tab.pixel("curves", 0, identity[0]), tab.pixel("curves", 2, identity[0]))
    tab.sees("fit from the identity start, iteration 2")


@pytest.mark.thorough
def test_stopped_fits_resume_and_the_notice_stays_on_its_page(tab):
    tab.open("data=planted&n=3&iterations=400").settle()
    tab.press("Start fits")
    tab.until("curves-identity", "data.residual[0].length > 8")
    tab.press("Stop")
    tab.sees("Predictions are good")
    tab.go("Data")
    expect(tab.page.get_by_role("button", name="Resume").filter(visible=True)).to_have_count(0)
    tab.go("Explore")
    tab.press("Close")
    reached = len(curves(tab)["identity"][0])
    tab.press("Resume")
    while (length := len(curves(tab)["identity"][0])) <= reached:
        assert length == reached
    tab.press("Stop")


@pytest.mark.thorough
def test_a_first_visit_fits_a_projector_and_leads_to_an_upload(new_tab, table):
    tab = new_tab((1280, 590)).open()
    tab.settle()
    assert all(80 < tab.within(n, 0, 1)[1] + 60 < tab.within(n, 0, 0)[1] < 555 for n in FIGURES)
    tab.sees("the active start is best for 4 of these 4")
    tab.upload("bring your own runs", table)
    tab.sees("runs.csv: 120 runs")
    expect(tab.page.get_by_text("This is a demo").filter(visible=True)).to_have_count(0)
