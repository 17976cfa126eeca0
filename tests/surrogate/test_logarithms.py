import numpy as np
import pytest

from ridge_explorer.surrogate.selection import fit_surrogate, quick_surrogate
from tests.benchmarks.accuracy_honesty import buckling_ratio, physical
from tests.sensitivity.known import answer


def columns(n_runs=40):
    points = np.random.default_rng(0).uniform(1, 4, (n_runs, 6))
    return points, buckling_ratio(points)


@pytest.mark.parametrize(("name", "most"), [("buckling", 1e-4), ("borehole", 0.004)])
def test_forty_runs_of_a_physical_law(name, most):
    assert np.median([physical(name, 40, seed)[0] for seed in range(3)]) < most


@pytest.mark.parametrize("fit", [fit_surrogate, quick_surrogate])
def test_normalised_inputs_are_logged_about_their_physical_zeros(fit):
    points, values = columns(60)
    normalised = (points - 2.5) / 1.5
    model = fit(normalised[:40], values[:40], zeros=np.full(6, -2.5 / 1.5))
    assert model.logged_inputs.all() and model.logged_output and model.dimension == 1
    assert model.predict(normalised[40:]) == pytest.approx(values[40:], rel=1e-8)
    slopes = 1.5 * values[40:, None] * [1, 2, 2, -1, -1, -3] / points[40:]
    assert model.gradient(normalised[40:]) == pytest.approx(slopes, rel=1e-8)


def test_a_fixed_order_and_a_refusal_take_no_logarithms():
    fixed = fit_surrogate(*columns(), dimension=1, degree=2, compare=False)
    refused = quick_surrogate(*columns(), zeros=np.full(6, np.nan), log_output=False)
    assert not fixed.transform.has_logarithms and not refused.transform.has_logarithms


def test_a_positive_plane_takes_no_logarithms():
    points = columns()[0]
    values = points.sum(axis=1) + np.random.default_rng(1).normal(0, 0.05, 40)
    assert not fit_surrogate(points, values).transform.has_logarithms


def test_inputs_that_span_decades_give_one_direction():
    result = answer("log_inputs")[0].validation
    assert result.r2 > 0.99 and (result.verdict, result.suggested_dimension) == ("good", 1)


def test_an_input_below_its_zero_still_gets_a_finite_prediction():
    assert np.isfinite(fit_surrogate(*columns()).interval([[0.0, -1, 2, 2, 0, -5]])).all()
