"""Real kinds of input, from an upload to a design that can be signed off."""

import re
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

FILES = Path(__file__).parents[1] / "cases" / "files"


@pytest.mark.thorough
def test_the_lightest_bracket_that_holds_with_99_percent_yield(tab, tmp_path):
    tab.open("page=data&data=planted").upload("Upload tables", FILES / "bracket.xlsx")
    tab.sees("Runs BRK-007, BRK-033, BRK-058, BRK-091, BRK-104: failed")
    expect(tab.field("levels of Material")).to_have_value("aluminium; steel")
    tab.go("Explore")
    tab.choose("Colour by", "Material")
    tab.until("shadow", "data.shade.includes(1)")
    assert set(tab.data("shadow")["shade"]) == {0, 1}
    tab.choose("Output", "Mass")
    tab.go("Design")
    tab.sees("No run is selected")

    tab.go("Will it hold?")
    tab.fill("sd of Thickness", 0.1)
    tab.fill("sd of Load", "5%")
    tab.sees("Add a constraint to see the yield")
    tab.press("Add a constraint")
    tab.choose("Side", "at most")
    tab.fill("Limit", 60)
    tab.sees("The yield against Max stress ≤ 60 is")

    tab.go("What is best?")
    tab.choose("Lock an input", "Load")
    tab.fill("Lock Load at", 4)
    tab.fill("Yield %", 99)
    tab.idle()
    tab.sees("The objective has changed")  # The tab opened on the optimum without a yield.
    tab.press("Find the optimum")
    tab.idle()
    said = re.search(r"Its yield is ([\d.]+)% \(90% range ([\d.]+)%", tab.sees("Its yield is"))
    assert 99 <= float(said[2]) <= float(said[1]) < 99.8
    best = pd.read_csv(tab.download("Download CSV", tmp_path / "best.csv")).iloc[0]
    assert (best.Material, best.Load) == ("aluminium", pytest.approx(4))
    assert 45 < best["Max stress predicted"] < 55

    tab.go("Will it hold?")
    tab.sees(f"is {said[1]}%")
    tab.sees("Thickness drives Max stress most")
    tab.go("What if?")
    tab.sees("Nearest run")
    (before,) = tab.data("what-if-current")["value"]
    tab.field("Material").select_option("steel")
    tab.until("what-if-current", f"data.value[0] > {2.8 * before}")


@pytest.mark.thorough
def test_unsure_roles_are_asked_about_before_the_verdict(tab):
    tab.open("page=data&data=planted").upload("Upload tables", FILES / "correlated.csv")
    tab.sees("by a Gaussian copula: clay with sand")
    tab.go("Validate")
    tab.sees("Are the columns' roles right?")
    tab.idle()
    expect(tab.page.get_by_text("Predictions are").filter(visible=True)).to_have_count(0)
    tab.press("These roles are right")
    tab.sees("Predictions are good")
    tab.sees("Inputs by Shapley effect")
    assert tab.data("shapley")["name"][-1] == "permeability"
