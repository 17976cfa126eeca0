"""Probabilities, tolerances and Shapley effects against exact answers and brute force."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ridge_explorer as rx
from ridge_explorer.design.risk import Probability, probability_text
from ridge_explorer.study.sources import from_files

FILES = Path(__file__).parents[1] / "cases" / "files"
NORMAL = {name: {"density": "normal", "mean": 0, "sd": 1} for name in "abc"}


def plane(correlation, noise=0.0, repeats=1):
    rng = np.random.default_rng(0)
    x = pd.DataFrame(rng.standard_normal((40, 3)).repeat(repeats, axis=0), columns=[*"abc"])
    runs = x.assign(y=x.a + x.b + noise * rng.standard_normal(len(x)), z=x.c + 0.1 * x.a * x.b)
    pairs = pd.DataFrame([[1, correlation], [correlation, 1]], index=[*"ab"], columns=[*"ab"])
    return rx.open_frame(runs, outputs=["y", "z"], bounds=NORMAL, correlation=pairs)


@pytest.mark.parametrize("correlation", [0.0, 0.8])
@pytest.mark.parametrize(("right", "factor"), [(1e-3, 1.25), (1e-5, 1.5)])
def test_small_probabilities_follow_the_stated_correlation(correlation, right, factor):
    limit = stats.norm.isf(right) * np.sqrt(2 + 2 * correlation)
    found = plane(correlation).probability(f"y > {limit}")
    assert (
        1 / factor < found.estimate / right < factor and found.lower < found.estimate < found.upper
    )
    assert ("a with b 0.80" if correlation else "independent") in str(found)


def test_conditions_hold_together_and_the_correlation_is_saved():
    study = from_files([("s.ridge", plane(0.8).to_bytes())])
    a, b, c = np.random.default_rng(0).standard_normal((3, 1_000_000))
    b = 0.8 * a + 0.6 * b
    right = np.mean((a + b > 3) & (a + b <= 5) & (c + 0.1 * a * b > 1))
    assert study.probability(["y > 3", "y <= 5", "z > 1"]).estimate == pytest.approx(
        right, rel=0.15
    )


def test_noise_counts_towards_a_probability_and_the_range_holds_it():
    found = plane(0.0, noise=1.0, repeats=5).probability("y > 4")
    right = stats.norm.sf(4 / np.sqrt(3))
    assert found.lower < right < found.upper and 0.5 < found.estimate / right < 2


def test_bell_shaped_runs_are_not_taken_for_uniform():
    found = rx.open_files(FILES / "bell_shaped.csv").probability("stress > 120")
    assert found.lower < 0.0043 < found.upper < 0.047 and 0.002 < found.estimate < 0.009
    assert "normal, as the runs show" in found.assumption


def test_nothing_is_ever_said_to_be_impossible_or_certain():
    runs = pd.DataFrame(np.random.default_rng(0).random((30, 2)), columns=[*"ab"])
    study = rx.open_frame(runs.assign(y=runs.a + runs.b), output="y")
    never, always = study.probability("y > 3"), study.probability("y <= 3")
    assert 0 < never.estimate <= never.upper < 1e-8 and 1 - 1e-8 < always.estimate < 1
    assert (never.describe(), always.describe()) == ("under 10⁻⁹", "over 99.9999999%")
    texts = map(probability_text, [1.23e-5, 0.00431, 0.5, 0.99123, 0.999987])
    assert list(texts) == ["1.2 × 10⁻⁵", "0.43%", "50%", "99.12%", "99.9987%"]


def test_a_floor_is_met_exactly_but_never_passed():
    study = rx.open_files(FILES.parent / "answers" / "non_negative.csv")
    at, above = study.probability("runoff <= 0"), study.probability("runoff > 0")
    assert at.lower < 28 / 60 < at.upper
    assert at.estimate + above.estimate == pytest.approx(1, abs=0.01)
    assert study.probability("runoff < 0").describe() == "under 10⁻⁹"


def test_shapley_effects_of_correlated_inputs_are_exact_for_a_plane():
    x = pd.DataFrame(np.random.default_rng(0).standard_normal((30, 3)), columns=[*"abc"])
    pairs = pd.DataFrame([[1, 0.8], [0.8, 1]], index=[*"bc"], columns=[*"bc"])
    study = rx.open_frame(x.assign(y=x.a + 2 * x.b), output="y", bounds=NORMAL, correlation=pairs)
    shared = 4 * 0.8**2 / 2  # What c takes of b's variance, although the output ignores c.
    table = study.sensitivity()
    assert list(table.shapley) == pytest.approx(np.array([1, 4 - shared, shared]) / 5, abs=0.02)
    assert list(table.total) == pytest.approx([0.2, 0.8, 0.8], abs=0.02)


def test_scatter_around_a_design_has_its_own_variation_yield_and_ranking():
    x = pd.DataFrame(np.random.default_rng(0).uniform(-1, 1, (40, 2)), columns=[*"ab"])
    study, design = rx.open_frame(x.assign(y=9 * x.a**2 + x.b), output="y"), {"a": 0, "b": 0.5}
    sd = {"a": 0.01, "b": 0.1}
    found = study.tolerances(design, sd, limits="y <= 0.7")
    assert (study.sensitivity().total.idxmax(), found.drivers.y.idxmax()) == ("a", "b")
    assert list(found.statistics.loc["y"]) == pytest.approx(
        [0.5, 0.5009, 0.1, 0.336, 0.665], abs=0.002
    )
    assert found.passing.estimate == pytest.approx(stats.norm.cdf(1.991), abs=0.002)
    assert found.passing == study.probability("y <= 0.7", around=pd.Series(design), sd=sd)
    for options, cause in [
        ({"sd": sd}, "needs a design"),
        ({"around": design}, "No input has a tolerance"),
        ({"around": {"a": 0}, "sd": sd}, "no value for b"),
        ({"around": design, "sd": {"q": 1}}, "'q' is not one"),
        ({"around": design, "sd": {"a": -1}}, "0 or more"),
    ]:
        with pytest.raises(rx.InputError, match=cause):
            study.probability("y <= 0.7", **options)


def test_a_range_around_an_ordinary_probability_is_in_one_notation():
    assert Probability(0.5, 1e-6, 1 - 1e-6).describe() == "50% (90% range under 0.1% to over 99.9%)"
    assert Probability(0.002, 1e-6, 0.01).describe() == "0.2% (90% range 1.0 × 10⁻⁶ to 1%)"
