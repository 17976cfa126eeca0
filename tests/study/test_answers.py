"""Small tables whose right answers are known, analysed with default settings."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ridge_explorer as rx
from ridge_explorer.study import edits
from ridge_explorer.study.diagnostics import freezing
from ridge_explorer.study.summary import summarise

FOLDER = Path(__file__).parents[1] / "cases" / "answers"


@cache
def opened(name):
    return rx.open_files(FOLDER / f"{name}.csv")


@cache
def result(name):
    return summarise(opened(name))


def by_input(name, key):
    return {column: indices[key] for column, indices in result(name)["sensitivity"].items()}


def test_ishigamis_function_has_its_indices_its_activity_and_its_pair():
    totals, ranges = by_input("ishigami", "total"), by_input("ishigami", "total_range")
    right = [0.558, 0.442, 0.244, 0, 0]
    assert list(totals.values()) == pytest.approx(right, abs=0.03)
    assert all(
        low - 1e-3 <= x <= high for x, (low, high) in zip(right, ranges.values(), strict=True)
    )
    shares = list(by_input("ishigami", "activity").values())
    assert shares == pytest.approx([0.18, 0.57, 0.25, 0, 0], abs=0.05)
    strongest = result("ishigami")["interactions"][0]
    assert (strongest["inputs"], strongest["second"]) == (
        ["x1", "x3"],
        pytest.approx(0.24, abs=0.04),
    )
    effect = result("ishigami")["main_effects"]["x2"]
    right = 7 * np.sin(2 * np.pi * np.array(effect["value"])) ** 2
    assert np.sqrt(np.mean((effect["mean"] - right) ** 2)) < 0.4
    assert np.mean((effect["lower"] <= right) & (right <= effect["upper"])) >= 0.75


def test_friedmans_function_keeps_its_third_input():
    shares = list(by_input("friedman", "activity").values())
    assert shares == pytest.approx([0.27, 0.27, 0.24, 0.18, 0.04, 0, 0, 0], abs=0.04)
    assert sorted(freezing(opened("friedman").analysis())[2]) == [5, 6, 7]


def test_a_chosen_polynomial_is_judged_as_itself():
    study = opened("friedman").apply(edits.set_model, "y", dimension=1, degree=2)
    fixed = summarise(study)
    assert fixed["r2_heldout"] < 0.7 and (fixed["trust"], fixed["verdict"]) == ("poor", "no ridge")
    assert "Predictions are poor" in study.report_bytes().decode()


def test_swept_shapes_are_held_out_by_shape():
    assert by_input("swept_shapes", "total")["speed"] > 0.9
    validation = opened("swept_shapes").analysis().validation()
    assert validation.n_groups == 12 and all(len(fold.held) % 10 == 0 for fold in validation.folds)


def test_runs_in_long_format_are_held_out_whole_and_nothing_is_predictable():
    found = result("long_format")
    assert "run" not in found["inputs"] and found["r2_heldout"] < 0.2
    assert (found["trust"], found["verdict"]) == ("poor", "no ridge")


def test_a_saltelli_sample_is_not_good_and_its_intervals_hold():
    assert "good" not in {result("saltelli")["trust"], result("saltelli")["verdict"]}
    fresh = pd.read_csv(FOLDER / "saltelli_fresh.csv")
    with pytest.warns(UserWarning, match="poor"):
        found = opened("saltelli").predict(fresh)
    assert fresh.truth.between(found["y lower"], found["y upper"]).mean() >= 0.8


@pytest.mark.parametrize("name", ["steep_ratio", "diverged_runs", "saltelli", "long_format"])
def test_the_model_is_never_clearly_worse_than_the_mean_or_a_linear_fit(name):
    validation = opened(name).analysis().validation()
    assert validation.rmse <= 1.03 * min(validation.rmse_mean, validation.rmse_linear)


def test_diverged_runs_are_named_and_can_be_left_out():
    study = opened("diverged_runs")
    assert "Rows 8, 32, 61" in result("diverged_runs")["warnings"][0]
    mended = summarise(study.apply(edits.leave_out, study.analysis().wild.rows))
    assert mended["r2_heldout"] > 0.999 and mended["warnings"] == []


def test_a_ridge_in_the_logarithms_is_found_and_worded():
    found = result("log_inputs")
    assert found["r2_by_dimension"][0] > 0.99 and found["suggested_dimension"] == 1
    assert {"k1", "k2", "k3"} <= set(found["logged"]) and found["power_law"] == "k1²·k3/k2²"


def test_repeats_set_a_noise_floor():
    found, validation = result("replicates"), opened("replicates").analysis().validation()
    assert "rep" not in found["inputs"] and validation.noise_r2 == pytest.approx(0.46, abs=0.05)
    assert (found["verdict"], found["suggested_dimension"]) == ("good", 1)


def test_nothing_is_predicted_below_a_floor_and_its_zeros_are_results():
    study = opened("non_negative")
    assert study.predict(study.runs)["runoff lower"].min() == 0
    assert (result("non_negative")["runs_used"], result("non_negative")["warnings"]) == (60, [])


def test_a_bowl_is_predicted_well_and_has_no_ridge():
    assert (result("bowl")["trust"], result("bowl")["verdict"]) == ("good", "no ridge")


def test_derived_inputs_are_reported_together():
    table = opened("derived_inputs").sensitivity()
    assert table.total.idxmax() == "x5" and table.total.x5 == pytest.approx(0.7, abs=0.08)
    assert by_input("derived_inputs", "group")["x3"] == ["x1", "x2", "x3", "x4"]
