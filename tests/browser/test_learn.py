import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from ridge_explorer.ui.learn.page import LESSONS
from tests.learn.opened import CHANGED

PROJECTOR = 1280, 590


@pytest.fixture
def lesson(new_tab):
    tab = new_tab(PROJECTOR)
    yield lambda name, more="": tab.open(f"page=learn&lesson={name}{more}")


def slider(tab, position=0):
    return tab.page.locator(".noUi-base").filter(visible=True).nth(position)


def slide(tab, position, fraction):
    box = slider(tab, position).bounding_box()
    middle = box["y"] + box["height"] / 2
    handle = slider(tab, position).get_by_role("slider").bounding_box()
    start = handle["x"] + handle["width"] / 2
    tab.drag((start, middle), (box["x"] + fraction * box["width"], middle))


def key(tab, position, name):
    slider(tab, position).get_by_role("slider").press(name)


def fits_the_screen(tab):
    """Controls and plots are in sight, and the words have room and do not scroll sideways."""
    controls, text = (tab.page.locator(f".lesson-{part}:visible") for part in ("controls", "text"))
    readable = text.evaluate(
        "text => text.scrollWidth <= text.clientWidth && text.clientHeight > 250"
    )
    boxes = [part.bounding_box() for part in (controls, *tab.page.locator(".card:visible").all())]
    return max(box["y"] + box["height"] for box in boxes) <= PROJECTOR[1] and readable


def address(tab):
    return dict(parse_qsl(urlsplit(tab.page.url).query))


def has_in_address(tab, **words):
    for name, word in words.items():
        expect(tab.page).to_have_url(re.compile(f"[?&]{name}={re.escape(word)}(&|$)"))


def readings(tab):
    """The sliders' labels, the pressed buttons, and every card's sentence and table."""
    tab.settle()
    settings = '.bk-slider-title, .bk-clearfix, [aria-pressed="true"]'
    parts = tab.page.locator(".lesson-controls").locator(settings)
    return parts.or_(tab.page.locator(".card span[title], .card td")).filter(visible=True)


def on_show(tab):
    return readings(tab).all_text_contents()


def test_the_sweep_follows_slider_keyboard_and_drags_and_a_touch_stops_play(lesson):
    tab = lesson("counterexample")
    low, high = "At α = 0° the error is R = 0.25.", "At α = 90° the error is R = 12.5."
    tab.sees("493.48 and 25")
    assert fits_the_screen(tab)
    for fraction, reading in ((-0.02, low), (0.5, high)):
        slide(tab, 0, fraction)
        tab.sees(reading)
    key(tab, 0, "Home")
    tab.sees(low)

    plot = "counterexample-error"
    tab.drag(tab.pixel(plot, 30, 5), tab.pixel(plot, 90, 5), release=False)
    tab.sees(high)
    tab.page.mouse.up()
    cloud = tab.data("counterexample-cloud")
    assert abs(np.corrcoef(cloud["x"], cloud["y"])[0, 1]) < 0.2
    for arrow, reading in (("ArrowRight", "At α = 91°"), ("ArrowLeft", high)):
        tab.page.keyboard.press(arrow)
        tab.sees(reading)

    plane = "counterexample-plane"
    tab.drag(tab.pixel(plane, 0.1, 0.4), tab.pixel(plane, 0.8, 0))
    tab.sees(low)
    tab.sees("Angle α in degrees: 0")

    tab.press("Play")
    tab.sees(re.compile(r"At α = [1-9]\d*°"))
    slider(tab).click()  # On the middle of the track, since the handle is moving.
    tab.sees("Play")
    tab.settle()
    tab.sees("Angle α in degrees: 90")
    tab.sees(high)

    tab.go("9. Physical laws")
    tab.press("Logarithms")
    tab.sees("All 400 runs lie on one curve")
    tab.page.go_back()
    tab.sees(high)
    has_in_address(tab, lesson="counterexample", angle="90")


@pytest.mark.thorough
def test_descent_is_trapped_only_near_the_active_direction(lesson):
    tab = lesson("counterexample")
    tab.sees("the heuristic fails. Its basin, shaded, is 6° wide")
    for start, end in ((88, 90), (85, 0)):
        tab.page.mouse.click(*tab.pixel("counterexample-error", start, 5))
        tab.sees(f"At α = {start}°")
        tab.press("Descend")
        tab.sees(f"At α = {end}°")
        tab.sees("Play")
    tab.press("Play")
    tab.sees(re.compile(r"At α = [1-9]\d°"))
    tab.press("Pause")
    tab.sees("Play")
    tab.press("The paper's quadrature")
    tab.sees("526.43 and 25")
    tab.sees("The optimum is at 0°")
    key(tab, 2, "Home")
    tab.sees("the heuristic works")


@pytest.mark.thorough
def test_holding_the_slider_stops_play_there(lesson):
    tab = lesson("ridge", "&angle=0")
    tab.press("Play")
    tab.sees(re.compile(r"At α = [1-9]\d*°"))
    box = slider(tab).bounding_box()
    tab.page.mouse.move(box["x"] + box["width"] * 2 / 3, box["y"] + box["height"] / 2)
    tab.page.mouse.down()
    tab.sees("Play")
    tab.page.mouse.up()
    tab.settle()
    tab.sees("Angle α in degrees: 120")
    tab.sees("At α = 120°")


@pytest.mark.thorough
def test_the_lecture_runs_from_tab_to_tab(lesson):
    tab = lesson("unknown")
    tab.sees("Joint Mathematics Meetings")
    tab.press("Begin with lesson 1")
    tab.page.get_by_text("Show the answer").click()
    tab.sees("Only for the ridge")
    tab.press("Go to active")
    tab.sees("At α = 37°")
    assert fits_the_screen(tab)
    tab.press("Bowl")
    tab.sees("there is no ridge to find")

    tab.go("3. How many gradients")
    expect(tab.page).to_have_url(re.compile("lesson=gradients"))
    tab.press("Gap after 3")
    tab.page.mouse.click(*tab.pixel("gradients-spectrum", 3.5, 1))
    tab.sees("At n = 3 the gap is a factor of 10,000")
    assert fits_the_screen(tab)

    tab.go("4. Inexact gradients")
    tab.sees("Which eigenvalues can be believed?")
    doubted = tab.page.get_by_role("cell", name="no", exact=True)
    for end, count in (("Home", 0), ("End", 4)):
        key(tab, 0, end)
        expect(doubted).to_have_count(count)
    assert fits_the_screen(tab)

    tab.go("5. Convergence")
    tab.until("convergence-eigenvalues-mean", "length == 7")
    mean = tab.data("convergence-eigenvalues-mean")["y"]
    assert mean[2] / mean[6] == pytest.approx(10, rel=0.35)
    assert fits_the_screen(tab)

    tab.go("7. Theorems")
    tab.sees("None is zero")
    key(tab, 0, "Home")
    tab.sees("4 eigenvalues are zero")
    assert fits_the_screen(tab)

    tab.go("8. A PDE")
    tab.sees("from 300 runs with gradients and 5 more")
    tab.until("pde-full", "length == 100")
    assert fits_the_screen(tab)

    tab.go("3. How many gradients")
    tab.sees("At n = 3 the gap")
    tab.page.mouse.click(*tab.pixel("gradients-spectrum", 1.5, 1))
    tab.sees("At n = 1 the gap is a factor of 10.")


@pytest.mark.thorough
def test_the_grid_fills_in_stops_and_opens_a_cell(lesson):
    tab = lesson("starts")
    tab.until("starts-active", "length > 0")
    tab.press("Stop")
    tab.sees("Stopped")
    assert len(tab.data("starts-active")["y"]) < 16
    assert fits_the_screen(tab)
    key(tab, 0, "Home")
    tab.sees("begins lowest in 16 of 16 cells")
    before, curves = on_show(tab), tab.data("starts-active")
    cell = list(zip(curves["dimension"], curves["degree"], strict=True)).index((3, 4))
    tab.page.mouse.click(*tab.pixel("starts", 4, -3))
    expect(tab.field("Directions n")).to_have_value("3")
    expect(tab.field("Degree")).to_have_value("4")
    tab.sees("At iteration 20")
    tab.settle()
    assert tab.data("curves-active")["residual"][0] == pytest.approx(curves["y"][cell])
    tab.page.go_back()
    tab.sees("Every n and degree")
    expect(readings(tab)).to_have_text(before)
    tab.go("Explore")
    has_in_address(tab, page="explore", degree="3")
    assert not address(tab).keys() & {"train_percent", "n_random"}


@pytest.mark.thorough
def test_the_relative_error_is_refused_for_an_output_that_crosses_zero(lesson):
    tab = lesson("starts", "&data=planted")
    tab.press("Test error")
    tab.sees("the average would be meaningless")


@pytest.mark.thorough
def test_a_follower_sees_the_lessons_controls(lesson, new_tab):
    tab = lesson("ridge")
    tab.press("Share")
    link = tab.sees("follow=")
    tab.press("Close")
    tab.press("Bowl")
    follower = new_tab().open(link.split("?")[1])
    follower.sees("there is no ridge to find")
    key(tab, 0, "Home")
    follower.sees("At α = 0°")
    tab.go("3. How many gradients")
    before = tab.sees("Eigenvalue 1 is")
    tab.press("Draw other runs")
    expect(tab.page.get_by_text(before)).to_have_count(0)
    tab.page.mouse.click(*tab.pixel("gradients-spectrum", 3.5, 1))
    follower.sees(tab.sees("Eigenvalue 3 is"))


@pytest.mark.thorough
@pytest.mark.parametrize("name", list(LESSONS)[1:])
def test_the_address_holds_every_control_and_back_returns(new_tab, name):
    quick = {"starts": "&data=planted"}.get(name, "")
    tab = new_tab(PROJECTOR).open(f"page=learn&lesson={name}&{urlencode(CHANGED[name])}{quick}")
    opened = on_show(tab)
    assert fits_the_screen(tab) and tab.page.locator(".lesson-text math").count() > 5
    has_in_address(tab, **CHANGED[name])
    first = tab.page.url
    for position in range(tab.page.locator(".noUi-base:visible").count()):
        key(tab, position, "ArrowRight")
        tab.settle()
    tab.page.wait_for_timeout(500)  # The address is written at most three times a second.
    shown, link = on_show(tab), address(tab)
    assert shown != opened and tab.page.url != first

    fresh = new_tab(PROJECTOR).open(urlencode(link))
    expect(readings(fresh)).to_have_text(shown)
    fresh.go("Start here")
    has_in_address(fresh, lesson="introduction")
    fresh.go(LESSONS[name])
    expect(readings(fresh)).to_have_text(shown)
    key(fresh, 0, "ArrowLeft")
    moved = on_show(fresh)
    assert moved != shown
    fresh.go("Data")
    has_in_address(fresh, page="data")
    fresh.page.go_back()
    expect(readings(fresh)).to_have_text(moved)
    fresh.page.go_back()
    fresh.page.go_back()
    expect(readings(fresh)).to_have_text(shown)
    assert address(fresh) == link
    fresh.page.go_forward()
    fresh.sees("The two texts")


@pytest.mark.thorough
def test_a_brushed_output_opens_in_another_browser(new_tab):
    tab = new_tab().open("data=airfoil&n=2&degree=3")
    tab.choose("Output", "Lift")
    tab.settle()
    tab.drag(tab.within("shadow-1d", 0.6, 0.98), tab.within("shadow-1d", 0.99, 0.02))
    tab.until("shadow", "selected.indices.length > 0")
    tab.settle()
    other = new_tab().open(urlencode(address(tab)))
    other.settle()
    assert other.model("shadow-1d", "left[0].axis_label.text") == "Lift"
    expect(other.page.get_by_role("button", name="Dismiss")).to_have_count(0)
