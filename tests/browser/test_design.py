import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

HOSTILE = ["=1+1", "<img src=x onerror=alert(1)>", "c"]


def ask(tab, question, shown):
    tab.go(question)
    return tab.sees(shown)


def load(tab, *files):
    tab.open("page=data&data=planted")
    tab.upload("Upload tables", *files)
    tab.sees(files[0].name)
    tab.go("Design")
    tab.sees("No run is selected")


def review(tab, follower, folder, *, slider, state_objective, best):
    """Inspect, exclude, what-if, optimum, note, save, reload, reopen and report, followed."""
    tab.press("Share")
    link = tab.sees("follow=")
    tab.press("Sharing")
    follower.open(link.split("?")[1])

    tab.fill("Run", tab.data("point")["run"][7])
    said = tab.sees(re.compile(r"Run \S+ has ")).split(",")[0]
    follower.sees(said)
    tab.press("Leave out and refit")
    tab.sees("1 left out")

    ask(tab, "What if?", "Nearest run")
    (before,) = tab.data("what-if-current")["value"]
    tab.field(f"{slider} slider").press("End")
    tab.until("what-if-current", f"data.value[0] != {before}")
    (moved,) = tab.data("what-if-current")["value"]
    follower.until("what-if-current", f"data.value[0] == {moved}")

    ask(tab, "What is best?", re.compile(r"^Predicted \w+ is"))
    state_objective()
    tab.press("Find the optimum")
    follower.sees(best)
    tab.sees(re.compile("(The best|No) real run"))
    designs = pd.read_csv(tab.download("Download CSV", folder / "optimum.csv"))
    tab.press("Pin this design")
    follower.sees("Pinned (1)")

    tab.press("Notes and files")
    tab.field("Notes").fill("Build <this> one")
    follower.press("Notes and files")
    expect(follower.field("Notes")).to_have_value("Build <this> one")
    study = tab.download("Save study", folder / "review.ridge")

    tab.page.reload()
    tab.ready().sees(best)
    ask(tab, "Pinned (1)", "These are saved")
    tab.press("Unpin this design")
    tab.sees("Nothing is pinned")
    tab.press("Notes and files")
    tab.field("Notes").fill("")
    tab.upload("Open study", study)
    tab.sees(best)
    expect(tab.field("Notes")).to_have_value("Build <this> one")
    report = tab.download("Report", folder / "report.html").read_text()
    assert "Build &lt;this&gt; one" in report
    assert best in report
    assert ("The trade-off" in report) == (" with " in best)
    return designs.iloc[0]


@pytest.mark.thorough
def test_a_whole_review_of_the_airfoil(tab, new_tab, tmp_path):
    def state_objective():
        tab.press("Add a constraint")
        tab.fill("Limit", 0.31)

    tab.open("page=design").sees("No run is selected")
    best = "Least Drag with Lift ≥ 0.31"
    design = review(
        tab, new_tab(), tmp_path, slider="x11", state_objective=state_objective, best=best
    )
    tab.press("Close")
    tab.go("What is that point?")
    tab.choose("Output", "Lift")
    tab.until("point-1d", "y_range.end > 0.9")
    tab.choose("Output", "Drag")
    ask(tab, "What is best?", best)
    expect(tab.field("Limit")).to_have_value("0.31")
    assert (design["design"], design["extrapolates"]) == (best, "no")
    assert design["Lift predicted"] >= 0.31
    assert design["Drag predicted"] < 0.004
    assert np.abs(design[:18]).max() <= 0.01


@pytest.mark.thorough
def test_a_whole_review_of_the_solar_cell(tab, new_tab, shared, tmp_path):
    def state_objective():
        tab.choose("Objective", "Most Pmax")
        tab.choose("Lock an input", "IS")
        tab.fill("Lock IS at", "1e-9")

    folder = shared / "single_diode_pv"
    lines = (folder / "SingleDiodePV-Pmax.txt").read_text().splitlines(keepends=True)
    (table := tmp_path / "solar.txt").write_text("".join(lines[:151]))
    load(tab, table, folder / "bounds.csv")
    design = review(
        tab, new_tab(), tmp_path, slider="IS", state_objective=state_objective, best="Most Pmax"
    )
    assert design["IS"] == pytest.approx(1e-9)
    assert design["Pmax predicted"] > 0.1


@pytest.mark.thorough
def test_back_restores_the_output_and_the_tab_whose_axes_then_fit(tab):
    tab.open("page=design&output=Lift").sees("No run is selected")
    ask(tab, "What if?", "Nearest run")
    tab.choose("Output", "Drag")
    tab.idle()
    ask(tab, "What is that point?", "No run is selected")
    tab.until("point-1d", "y_range.end < 0.2")
    for question, output in ("What if?", "Drag"), ("What if?", "Lift"), ("What is that", "Lift"):
        tab.idle()
        tab.page.go_back()
        expect(tab.page.get_by_role("tab", name=question, selected=True)).to_be_visible()
        expect(tab.page.get_by_role("combobox", name="Output")).to_have_text(output)
    tab.until("point-1d", "y_range.end > 0.9")
    tab.idle()
    tab.page.go_forward()
    tab.sees("Nearest run")


@pytest.mark.thorough
def test_the_progress_bar_covers_nothing_and_moves_nothing(new_tab):
    tab = new_tab((1280, 590)).open("page=learn")
    neighbours = tab.page.get_by_role("tab", name="Learn"), tab.page.get_by_text("Studies")
    tab.settle()
    left, right = before = [part.bounding_box() for part in neighbours]
    tab.go("6. Starts")
    tab.press("10 gradients")
    tab.press("Cancel")
    said = tab.page.get_by_text("Stopped.", exact=True).bounding_box()
    close = tab.page.get_by_role("button", name="Close").bounding_box()
    assert [part.bounding_box() for part in neighbours] == before
    assert left["x"] + left["width"] <= said["x"] and close["x"] + close["width"] <= right["x"]
    assert close["y"] + close["height"] <= left["y"] + left["height"]


@pytest.mark.thorough
def test_the_theme_changes_on_tabs_that_were_left_before_they_were_drawn(tab):
    tab.open("data=planted&page=design").settle()
    for question in "What if?", "How do I get there?", "Pinned":
        tab.go(question)
        tab.go("What is that point?")
    tab.idle()
    tab.press("Toggle theme")
    expect(tab.page).to_have_url(re.compile("theme=dark"))
    ask(tab, "What if?", "Nearest run")
    assert not tab.errors


@pytest.mark.thorough
def test_the_other_questions_on_a_plane_with_awkward_names(tab, tmp_path):
    def with_output(inputs):
        return inputs.assign(y=inputs.to_numpy() @ [3, 1, 0])

    points = np.vstack([np.eye(3), np.random.default_rng(0).random((60, 3)), np.zeros(3)])
    with_output(pd.DataFrame(points, columns=HOSTILE)).to_csv(tmp_path / "plane.csv", index=False)
    load(tab, tmp_path / "plane.csv")
    runs = tab.data("point")
    tab.page.mouse.click(*tab.pixel("point-1d", runs["along"][0], runs["value"][0]))
    tab.sees("Run 1 has y = 3")
    tab.sees(HOSTILE[1])
    tab.press("Leave out and refit")
    tab.sees("1 left out")
    tab.press("Undo")
    tab.sees("0 left out")

    ask(tab, "How do I get there?", "Type a target")
    tab.fill("Target", 5)
    tab.sees(re.compile(r"not attainable.* to 4\."))
    tab.page.set_viewport_size({"width": 1280, "height": 590})
    tab.fill("Target", "much")
    banner = tab.page.get_by_text("Target needs a number").bounding_box()
    tabs = tab.page.get_by_role("tab", name="What if?")
    tab.idle()
    assert banner["y"] + banner["height"] <= tabs.bounding_box()["y"]
    tab.page.set_viewport_size({"width": 1440, "height": 900})
    tab.fill("Target", 2.5)
    expect(tab.page.get_by_text("Target needs a number").filter(visible=True)).to_have_count(0)
    tab.sees("y = 2.5 (5)")
    designs = pd.read_csv(tab.download("Download CSV", tmp_path / "designs.csv"))
    assert designs.iloc[:, :3].to_numpy() @ [3, 1, 0] == pytest.approx([2.5] * 5, abs=1e-5)
    tab.page.mouse.click(*tab.pixel("target-2d", 0, 0))
    tab.sees(re.compile(r"^At \S+, "))
    assert np.abs(tab.data("target-proposed")["first"]).max() < 0.05

    ask(tab, "Will it hold?", "Type a standard deviation")
    tab.sees(re.compile(r"y has a standard deviation of 0\.031\d"))

    ask(tab, "How likely is that?", "The probability that")
    tab.fill("Limit", 3)
    probability = re.search(r"is ([\d.]+)%", tab.sees("y > 3 is"))[1]
    assert float(probability) == pytest.approx(100 / 6, abs=1)

    ask(tab, "What can we freeze?", "With nothing frozen")
    tab.page.mouse.click(*tab.within("freezing-indices", 0.5, 1 / 6))
    tab.sees(re.compile(r"Freezing 1 .* explains over 99\.9%"))

    ask(tab, "What should we run next?", "These are only suggested")
    tab.press("Propose runs")
    tab.sees("Download these")
    batch = pd.read_csv(tab.download("Download CSV", tmp_path / "batch.csv")).iloc[:, :3]
    with_output(batch).to_csv(tmp_path / "results.csv", index=False)
    tab.upload("Add runs", tmp_path / "results.csv")
    tab.sees("of 5 added runs")
    outcome = tab.data("outcome-runs")
    assert outcome["predicted"] == pytest.approx(outcome["actual"], abs=1e-5)
    ask(tab, "What is that point?", "of 69 runs")
