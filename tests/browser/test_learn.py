import re

import numpy as np
import pytest
from playwright.sync_api import expect


@pytest.fixture
def lesson(new_tab):
    tab = new_tab((1280, 720))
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
    text = tab.page.locator(".lesson-text").filter(visible=True)
    box = text.bounding_box()
    scrolls = text.evaluate("column => column.scrollHeight > column.clientHeight")
    return box["y"] + box["height"] <= 720 and not scrolls


def test_the_sweep_follows_slider_keyboard_and_drags(lesson):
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
    tab.page.get_by_text("The paper's quadrature").click()
    tab.sees("526.43 and 25")
    key(tab, 2, "Home")
    tab.sees("the heuristic works")


def test_the_lecture_runs_from_tab_to_tab(lesson):
    tab = lesson("unknown")
    tab.press("Go to active")
    tab.sees("At α = 37°")
    assert fits_the_screen(tab)
    tab.press("‖x‖²")
    tab.sees("there is no ridge to find")

    tab.go("3. How many gradients")
    expect(tab.page).to_have_url(re.compile("lesson=gradients"))
    tab.press("Gap after 3")
    tab.page.mouse.click(*tab.pixel("gradients-spectrum", 3.5, 1))
    tab.sees("At n = 3 the gap is 10,000×")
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
    tab.sees("with 1 variable and 5 runs")
    tab.until("pde-full", "length == 100")
    assert fits_the_screen(tab)

    tab.go("3. How many gradients")
    tab.sees("At n = 3 the gap")
    tab.page.mouse.click(*tab.pixel("gradients-spectrum", 1.5, 1))
    tab.sees("At n = 1 the gap is 10×")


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
    tab.page.mouse.click(*tab.pixel("starts", 4, -3))
    expect(tab.field("Directions n")).to_have_value("3")
    expect(tab.field("Degree")).to_have_value("4")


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
    tab.press("‖x‖²")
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
