"""Several outputs, the overview and curves, with a mouse."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from ridge_explorer.data.demos import demo_path
from tests.ringing import INPUTS, exact_indices, long, wide


def shock(tab, name):
    curve = tab.data(name)
    return curve["x"][np.argmax(np.diff(curve["predicted"][:-8]))]


def selected_rows(tab, source):
    return {tab.data(source)["row"][k] - 1 for k in tab.model(source, "selected.indices")}


def test_lift_and_drag_share_a_map_and_the_pressure_follows_a_drag(tab):
    tab.open("tab=several")
    tab.sees(re.compile(r"shared directions explain 9\d% of Lift and 9\d% of Drag"))
    tab.drag(tab.pixel("shared-spectrum", 4.5, 0.1), tab.pixel("shared-spectrum", 1.5, 0.1))
    tab.sees(re.compile(r"1 shared direction explains 6\d% of Lift"))
    tab.press("Add a constraint")
    tab.sees(re.compile(r"The feasible region, with Lift ≥ 0.29, is shaded"))
    assert tab.data("design-map-feasible")["xs"][0] and tab.data("design-map-2")["x"]
    lift = pd.read_csv(demo_path("airfoil.csv")).Lift
    assert tab.data("design-map-runs")["meets"] == (lift >= 0.29).tolist()

    tab.go("Curves")
    tab.settle()
    places, heights = [], []
    for start, end in (0.5, 0.3), (0.3, 0.85):
        tab.drag(tab.within("direction", start, 0.5), tab.within("direction", end, 0.5))
        tab.settle()
        places.append(shock(tab, "morph-band"))
        heights.append(max(tab.data("morph-shape")["y"][:45]))
        band = tab.data("morph-band")
        assert (
            np.less(band["lower"], band["predicted"]) & np.less(band["predicted"], band["upper"])
        ).all()
    assert abs(places[1] - places[0]) > 0.03 and heights[1] != heights[0]


@pytest.mark.thorough
@pytest.mark.parametrize("table", [long, wide])
def test_an_uploaded_time_series_gives_the_exact_sensitivity_along_time(tab, tmp_path, table):
    table(60).to_csv(tmp_path / "series.csv", index=False)
    tab.open("data=planted&tab=curves").sees("This study has no curve")
    expect(tab.page.get_by_text("Predicted curve").filter(visible=True)).to_have_count(0)
    tab.go("Data")
    tab.upload("Upload tables", tmp_path / "series.csv")
    tab.sees(re.compile("101 values along (time|position) from 0 to 10"))
    tab.go("Explore")
    tab.sees("Over the whole curve: ")
    tab.settle()
    names = tab.model("along", "above[0].items.filter((i) => i.visible).map((i) => i.label.value)")
    assert sorted(names) == sorted(INPUTS[:4])
    for k, name in enumerate(names, 1):
        exact = exact_indices()[1][:, INPUTS.index(name)]
        np.testing.assert_allclose(tab.data(f"along-{k}")["y"], exact, atol=0.05)

    tab.drag(tab.pixel("run-curves", 2.9, 0.9), tab.pixel("run-curves", 3.3, 0.6))
    tab.until("direction-runs", "selected.indices.length > 0")
    heights = wide(60).to_numpy()[:, 6:][:, 29:34].max(axis=1)
    chosen = sorted(selected_rows(tab, "direction-runs"))
    assert heights[chosen].min() > 0.57 and np.delete(heights, chosen).max() < 0.63


@pytest.mark.thorough
def test_the_overview_opens_an_output_and_a_summary_becomes_one(tab):
    tab.open("tab=overview")
    tab.settle()
    assert len(tab.data("overview")["total"]) == 4 * 18
    tab.drag(tab.pixel("parallel", 18.9, 1.05), tab.pixel("parallel", 19.1, 0.8))
    tab.settle()
    tab.page.mouse.click(*tab.pixel("overview", 3, 0))
    tab.sees("variation in Lift")
    tab.settle()
    drag = pd.read_csv(demo_path("airfoil.csv")).Drag
    assert set(drag.nlargest(5).index) <= selected_rows(tab, "shadow")

    tab.go("Overview")
    tab.page.mouse.click(*tab.pixel("overview", 3, 3))
    tab.sees("variation in Cp lower")
    tab.press("Minimum")
    tab.sees("min(Cp lower) is now an output")
    tab.go("Design")
    tab.go("What if?")
    tab.settle()
    before = tab.data("what-if-predicted-band")["predicted"]
    tab.fill("x03", 0.01)
    tab.settle()
    assert min(tab.data("what-if-predicted-band")["predicted"]) < min(before) - 0.05
