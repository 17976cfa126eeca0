import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from ridge_explorer.data.digits import Digits
from ridge_explorer.report.decision import decide
from ridge_explorer.report.designs import design_inputs, designs
from ridge_explorer.report.first_page import first_page
from ridge_explorer.report.omissions import omissions
from ridge_explorer.report.risk import tolerance_effects
from ridge_explorer.report.scope import Scope
from ridge_explorer.study import edits
from ridge_explorer.study.decisions import Condition, Design, SecondObjective
from tests.report.studies import linear, pinning, plates, text

RUNS = plates()
STRONG = (Condition("strength", ">=", 4.5),)
BEST_RUN = RUNS[RUNS.strength >= 4.5].sort_values("mass").iloc[0]


@pytest.fixture(scope="module")
def study():
    study = linear(RUNS, ["mass", "strength", "noise"])
    return study.apply(edits.set_objective, "mass", constraints=STRONG)


def read(study, *sections):
    scope = Scope(study)
    decision = decide(scope)
    return text(part for section in sections or [first_page] for part in section(scope, decision))


def test_the_best_pinned_design_that_meets_the_constraints_and_is_near_the_runs_is_chosen(study):
    study = pinning(study, weak=(1.2, 1.2), heavy=(1.8, 1.8), light=(1.72, 1.09), far=(2.4, -0.2))
    page = read(study, first_page, designs, design_inputs)
    assert "Which design gives the lowest mass, with strength at least 4.5?" in page
    assert "Choose D3 (“light”). The models predict mass = 2.81." in page
    assert "Of the 4 shortlisted designs, 3 are" in page and "to believe: D4." in page
    assert f"by {BEST_RUN.mass - 2.81:.3g} " in page and f"Run {BEST_RUN.Run}, actual" in page
    assert "D1 | weak | Fails: strength is too low." in page
    assert "Far from the runs: a is outside its bounds" in page
    assert "pressure | 101321.2 | 101321.8 | 101321.7 | 101322.4 |" in page
    assert "strength | a ↑ 8" in page and "noise | ⚠ Poor" in page and "noise ⚠ poor model" in page


def test_a_better_real_run_is_chosen_whichever_output_is_on_show(study):
    page = read(replace(pinning(study, heavy=(1.8, 1.8)), output="noise"))
    assert f"Choose run {BEST_RUN.Run}. Its result was mass = {BEST_RUN.mass:.4g}." in page


def test_with_nothing_pinned_the_optimum_is_found(study):
    choice = decide(Scope(study)).choice
    least_b = RUNS.b.min()
    assert choice.value("mass") == pytest.approx(least_b + (4.5 - least_b) / 2, abs=0.02)


def test_no_prediction_of_a_poor_model_is_recommended(study):
    limits = (*STRONG, Condition("noise", "<", 100))
    study = pinning(study, light=(1.72, 1.09))
    page = read(study.apply(edits.set_objective, "mass", constraints=limits))
    assert f"Choose run {BEST_RUN.Run}" in page and "The model of noise is poor" in page


def test_a_model_with_too_few_runs_to_test_is_called_poor():
    study = linear(RUNS.assign(strength=RUNS.strength[:2]), ["mass", "strength"])
    page = read(study.apply(edits.set_objective, "mass", constraints=STRONG))
    assert "Choose run P-0" in page and "The model of strength is poor" in page


def test_a_design_must_keep_the_locked_inputs(study):
    study = pinning(study, light=(1.72, 1.09), locked=(1.6, 1.45))
    assert "Choose D2" in read(study.apply(edits.set_objective, "mass", locked={"b": 1.45}))


def test_a_low_yield_is_the_headline_and_a_required_one_decides(study):
    study = pinning(study, light=(1.72, 1.09), safe=(1.8, 1.08))
    study = study.apply(edits.set_tolerances, {"a": 0.03})
    assert decide(Scope(study)).choice.passing.estimate == pytest.approx(norm.cdf(0.5), abs=0.01)
    page = read(study, first_page, tolerance_effects)
    assert "The best on paper is D1" in page and "strength | 4.431 to 4.629 | 0.06 | a 100%" in page
    assert "Consider D2 (“safe”) instead" in page and "deviations: 0.03 for a." in page
    assert "Choose D2" in read(study.apply(edits.set_objective, "mass", min_yield=0.99))


def test_the_scatter_around_a_real_run_is_centred_on_its_result():
    runs = RUNS.copy()
    runs.loc[BEST_RUN.name, "strength"] += 0.1
    study = linear(runs, ["mass", "strength"]).apply(edits.set_tolerances, {"a": 0.03})
    actual = runs.strength[BEST_RUN.name]
    on_it = (Condition("strength", ">=", actual - 1e-9),)
    study = pinning(study, heavy=(1.9, 1.9), weak=(1.1, 1.1))
    decision = decide(Scope(study.apply(edits.set_objective, "mass", constraints=on_it)))
    assert decision.choice.real and decision.designs[1].passing is None
    assert decision.choice.passing.estimate == pytest.approx(0.5, abs=0.02)


def test_a_long_stretch_of_runs_without_results_is_given_by_its_ends():
    runs = RUNS.assign(mass=RUNS.mass.where((RUNS.index < 20) & (RUNS.index != 4)))
    assert ": P-4 and P-20 to P-39." in text(omissions(Scope(linear(runs, ["mass"]))))


def test_two_objectives_give_the_runs_on_the_pareto_front(study):
    second = SecondObjective("strength", maximise=True)
    study = study.apply(edits.set_objective, "mass", second=second)
    met = RUNS[RUNS.strength >= 4.5].sort_values("mass")
    front = met[met.strength == met.strength.cummax()]
    assert [run.name for run in decide(Scope(study)).runs] == [f"Run {n}" for n in front.Run]
    assert f"Choose among {len(front)} runs" in read(study)


def test_pinned_designs_have_the_present_predictions(study):
    stale = Design("Old", {"a": 1.5, "b": 1.25, "pressure": 101325}, {"mass": (77.0, 76.0, 78.0)})
    study = study.apply(edits.pin, stale).apply(edits.pin, Design("Of another table", {"z": 1.0}))
    page = read(study, designs)
    assert "D1 | 2.75 (2.75 to 2.75)" in page and "cannot be predicted" in page


def test_twenty_designs_are_all_in_tables_narrow_enough_to_print(study):
    study = pinning(study, **{f"Option {k}": (1.3 + k / 41, 1.5) for k in range(20)})
    scope = Scope(study)
    html = "".join(design_inputs(scope, decide(scope)))
    headers = [
        re.findall("<th>(.*?)</th>", head) for head in re.findall("<thead>.*?</thead>", html)
    ]
    assert max(map(len, headers)) <= 8
    assert [name for header in headers for name in header[1:]][:20] == [
        f"D{k + 1}" for k in range(20)
    ]


def test_only_outputs_in_the_question_are_fitted_and_all_that_is_left_out_is_named():
    runs = RUNS.assign(**{f"y{k}": RUNS.a * k for k in range(2, 8)})
    runs.loc[10:20, "mass"] = np.nan
    study = linear(runs, [*runs.columns[4:]]).apply(edits.leave_out, [3])
    study = study.apply(edits.set_questions, "y2", event=STRONG).apply(
        replace, frozen=("pressure",)
    )
    page = text(omissions(Scope(study)))
    assert [name for name in study.outputs if study.analysis(name).fitted] == ["mass", "strength"]
    assert ", ".join(runs.Run[10:20]) + " and P-20." in page and "left out 1 run: P-3." in page
    assert "pressure = 10132" in page and "not covered: noise, y2, y3" in page


@given(st.floats(-1e9, 1e9), st.floats(-6, 6), st.floats(0, 1))
def test_digits_place_a_value_within_its_range(low, exponent, share):
    width = max(10**exponent, 1e-9 * abs(low))
    value = low + share * width
    assert abs(float(Digits(low, low + width)(value)) - value) <= 0.006 * width


def test_digits_tell_close_designs_apart():
    values = 101300, 101325.01, 101325.04
    digits = Digits.telling_apart(values, 101300, 101350)
    assert [*map(digits, values)] == ["101300", "101325.01", "101325.04"]
