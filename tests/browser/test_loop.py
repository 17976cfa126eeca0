"""Watching a search: a built-in model in class, and a study file that is being written."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import ridge_explorer as rx
from ridge_explorer.study import batches, edits
from ridge_explorer.study.decisions import Condition, Design
from tests.browser.harness import serving

pytestmark = pytest.mark.thorough
NEXT = "What should we run next?"


def designs(n_runs, seed):
    return pd.DataFrame(np.random.default_rng(seed).uniform(-1, 1, (n_runs, 3)), columns=[*"abc"])


def solved(x):
    """Runs with a + c > 1 fail."""
    mass, cost = (x.a - 0.5) ** 2 + x.b**2 + x.c**2, (x.a + 0.5) ** 2 + x.b**2
    results = pd.DataFrame({"stress": 3 - x.a - x.b, "cost": cost, "mass": mass})
    return x.join(results[x.a + x.c <= 1])


def begun(path):
    runs, bounds = solved(designs(30, 0)), dict.fromkeys("abc", (-1, 1))
    study = rx.open_frame(runs, inputs=[*"abc"], output="mass", bounds=bounds)
    study = study.apply(edits.confirm_roles)
    study = study.apply(edits.set_objective, "mass", constraints=(Condition("stress", "<=", 3),))
    study.save(path)
    return study, runs


def test_a_class_watches_a_built_in_model_converge(tab):
    tab.open("page=data&data=planted")
    tab.press("Sample a model")
    tab.choose("Model", "Wing weight")
    tab.fill("Runs", 20)
    tab.press("Sample")
    tab.sees("Wing weight (seed")
    tab.go("Design")
    tab.go(NEXT)
    tab.choose("To", "Reach the optimum")
    tab.sees("The probability that the next batch improves weight")
    tab.press("Propose runs")
    tab.sees("5 pending")
    tab.press("Discard")
    tab.sees("4 pending")
    for batch in 2, 3, 4, 5:
        tab.press("Run the batch")
        tab.sees(f"Batch {batch}: ")
    tab.settle()
    runs, best = tab.data("next-progress-runs"), tab.data("next-progress-best")
    assert len(runs["value"]) == 20 + 4 + 15
    assert best["value"][-1] == min(runs["value"]) == pytest.approx(123.25, rel=0.02)

    tab.page.mouse.click(*tab.pixel("next-progress", 1, runs["value"][0]))
    tab.until("next", "selected.indices.length == 1")
    tab.page.get_by_role("combobox").get_by_text("Latest batch").filter(visible=True).first.click()
    tab.page.get_by_role("listbox").get_by_text("Batch 2").click()
    expect(tab.page.get_by_role("listbox")).to_have_count(0)
    tab.sees(re.compile("Batch 2: . of 4 added"))
    assert tab.data("outcome-intervals")["actual"] == runs["value"][20:24]
    tab.page.reload()
    tab.ready().sees("Batch 5: ")
    assert tab.field("To").inner_text() == "Reach the optimum"


def test_a_second_objective_gives_a_front_that_proposals_extend(tab, tmp_path):
    _, runs = begun(tmp_path / "loop.ridge")
    tab.open("page=data&data=planted")
    tab.upload("Upload tables", tmp_path / "loop.ridge")
    tab.sees("DataFrame")
    tab.go("Design")
    tab.go(NEXT)
    tab.choose("Second objective", "Least cost")
    tab.sees("on the Pareto front")
    met = runs[runs.stress <= 3]
    front = met[[not ((met.mass < r.mass) & (met.cost < r.cost)).any() for r in met.itertuples()]]
    assert tab.data("next-front-pareto")["value"] == pytest.approx(sorted(front.mass))

    tab.press("Propose runs")
    tab.sees("5 pending")
    assert len(tab.data("next-front-designs")["value"]) == 5
    batch = pd.read_csv(tab.download("Download CSV", tmp_path / "batch.csv"))
    solved(batch[[*"abc"]]).to_csv(tmp_path / "results.csv", index=False)
    tab.upload("Add runs", tmp_path / "results.csv")
    tab.sees(re.compile(r"Batch 2 added \d"))

    tab.go("What is best?")
    tab.press("Find the optimum")
    tab.sees("No design is best in both")
    found = tab.data("best-front-designs")
    assert (np.diff(found["value"]) > 0).all() and (np.diff(found["across"]) < 0).all()
    tab.choose("Second objective", "None")
    tab.sees("The objective has changed")


def test_the_app_follows_a_study_file_and_keeps_the_viewers_work(new_tab, tmp_path):
    study, runs = begun(path := tmp_path / "loop.ridge")
    more = pd.DataFrame([[0.4, 0.1, 0.0], [0.9, 0.0, 0.9], [0.2, 0.2, 0.2]], columns=[*"abc"])
    n_failed = runs.mass.isna().sum()
    with serving(tmp_path / "log", "ridge_explorer.cli", str(path), "--no-browser") as server:
        tab = new_tab(url=server.url).open()
        tab.until("shadow-failed", f"length == {n_failed}")
        tab.choose("Colour by", "cost")
        tab.press("Notes and files")
        tab.field("Notes").fill("Looks good")

        pending = [Design("", run, {"mass": (0.0, -1.0, 1.0)}) for run in more.to_dict("records")]
        (study := study.apply(batches.add_proposals, pending)).save(path)
        tab.until("shadow-pending", "length == 3")
        (study := study.add_runs(solved(more[:2]))).save(path)
        tab.until("shadow-failed", f"length == {n_failed + 1}")
        tab.settle()
        assert tab.data("shadow-pending")["run"] == ["33"]
        expect(tab.field("Notes")).to_have_value("Looks good")
        tab.press("Close")

        tab.go("Design")
        tab.go(NEXT)
        tab.sees("The best real run that meets the constraints is 31, with 0.02.")
        tab.sees("Batch 2: 1 of 1 added runs fell inside their 90% intervals")
        tab.press("Live: pause")
        tab.sees("Paused")
        study.add_runs(solved(more[2:])).save(path)
        tab.page.reload()
        tab.ready().sees("Batch 2: 2 of 2 added")
        tab.press("Notes and files")
        expect(tab.field("Notes")).to_have_value("Looks good")
        tab.page.close()
        assert not server.new_errors()
