import numpy as np
import pytest

from ridge_explorer.design.chance import distribution
from ridge_explorer.design.freezing import activity_scores, freezing_test
from ridge_explorer.subspace.dimension import ranked_inputs
from ridge_explorer.surrogate.estimators import estimate_subspace

SLOPE = np.array([3.0, 1.0, 0.0])


def test_the_distribution_includes_the_surrogates_error(cube, response):
    f = response(lambda z: 5 + z[:, 0], cube(3).sample(30, 0), error=0.5)
    found = distribution(f.model, cube(3))
    moments = found.draws.mean(), found.draws.var()
    assert moments == pytest.approx((5, 1 / 3 + 0.25), abs=0.01)
    assert np.mean(found.draws > 6) == pytest.approx(0.125, abs=0.01)
    assert found.predicted.max() <= 6


@pytest.mark.parametrize("with_gradients", [True, False])
def test_activity_scores_are_the_shares_of_the_squared_slopes(cube, with_gradients):
    points = cube(3).sample(400, 0)
    values = points[:, 0] + points[:, 1] ** 2 + np.random.default_rng(1).normal(0, 0.05, 400)
    gradients = points * [0, 2, 0] + [1, 0, 0] if with_gradients else None
    found = activity_scores(points, values, gradients, cube(3).variances, n_boot=50)
    exact = np.array([3, 4, 0]) / 7
    assert found.scores == pytest.approx(exact, abs=0.03)
    assert (found.ranges[:2, 0] < exact[:2]).all()
    assert (found.ranges[:2, 1] > exact[:2]).all()
    estimate = next(estimate_subspace(points, values, gradients, variances=cube(3).variances))
    ranked = dict(ranked_inputs(estimate, "abc"))
    assert [ranked[name] for name in "abc"] == pytest.approx(found.scores, abs=1e-9)


def test_freezing_costs_the_variance_that_the_inputs_carried(cube):
    points = cube(3).sample(1000, 0)
    test = freezing_test(points, points @ SLOPE, None, dimension=1, degree=1)
    assert test.cost([2]) == pytest.approx((0, 1), abs=1e-9)
    assert test.cost([1, 2]) == pytest.approx((np.sqrt(1 / 3), 0.9), abs=0.04)


def test_a_constant_output_has_no_active_input(cube):
    points, values = cube(3).sample(20, 0), np.full(20, 0.1)
    for gradients in (None, np.zeros((20, 3))):
        assert not activity_scores(points, values, gradients, cube(3).variances).ranges.any()
