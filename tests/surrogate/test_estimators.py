import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ridge_explorer.errors import InputError
from ridge_explorer.numerics.subspaces import random_basis, subspace_distance
from ridge_explorer.subspace.dimension import by_gap
from ridge_explorer.surrogate.estimators import estimate_subspace

FROM_VALUES = ["linear", "quadratic", "local-linear", "ridge"]


def stages(points, values, estimator, gradients=None, **options):
    options = {"n_boot": 0, "variances": np.full(points.shape[1], 1 / 3)} | options
    return list(estimate_subspace(points, values, gradients, estimator=estimator, **options))


def uniform(n_runs, n_inputs, seed=0):
    return np.random.default_rng(seed).uniform(-1, 1, (n_runs, n_inputs))


def test_linear_gives_the_published_direction_then_the_most_curved(naca, expected):
    points, drag, gradients = naca
    (estimate,) = stages(points, drag, "linear")
    known = expected["naca0012"]["outputs"]["Drag"]["linear_direction"]
    np.testing.assert_allclose(estimate.eigenvectors[:, 0], known, atol=1e-7)
    assert estimate.n_meaningful == 1
    assert not estimate.eigenvalues[1:].any()
    (exact,) = stages(points, drag, "auto", gradients)
    assert subspace_distance(estimate.eigenvectors[:, :2], exact.eigenvectors[:, :2]) < 0.2


def test_quadratic_is_exact_on_a_quadratic_off_centre():
    rng = np.random.default_rng(1)
    slope, half = rng.normal(size=5), rng.normal(size=(5, 5))
    hessian, variances = half + half.T, np.array([1, 1, 1 / 3, 1 / 3, 1 / 3])
    points = uniform(80, 5) * [2, 2, 1, 0.5, 1] + 0.2
    values = points @ slope + np.vecdot(points @ hessian, points) / 2
    (found,) = stages(points, values, "quadratic", variances=variances)
    exact = np.outer(slope, slope) + hessian * variances @ hessian
    rebuilt = found.eigenvectors * found.eigenvalues @ found.eigenvectors.T
    np.testing.assert_allclose(rebuilt, exact, atol=1e-7)


@pytest.mark.parametrize("dimension", [1, 2, 3])
@pytest.mark.parametrize("estimator", ["auto", "ridge"])
def test_a_planted_subspace_and_its_dimension_are_found(estimator, dimension):
    points, basis = uniform(500, 8), random_basis(8, dimension, np.random.default_rng(2))
    y = points @ basis
    (found,) = stages(points, (y**2).sum(axis=1) + y[:, 0] ** 3 / 3, estimator)
    assert subspace_distance(found.eigenvectors[:, :dimension], basis) < 1e-4
    assert by_gap(found).dimension == dimension


@pytest.mark.parametrize("estimator", FROM_VALUES)
def test_the_bootstrap_narrows_with_more_runs_and_survives_repeats(estimator):
    def mean_distance(n_runs):
        points = np.repeat(uniform(n_runs, 4), 2, axis=0)
        noise = np.random.default_rng(3).normal(0, 0.3, len(points))
        first, *_, last = stages(points, np.exp(points[:, 0]) + noise, estimator, n_boot=20)
        assert (first.n_boot, last.n_boot) == (0, 20)
        assert abs(last.eigenvectors[0, 0]) > 0.95
        assert last.eigenvalue_range[0, 0] < last.eigenvalues[0] < last.eigenvalue_range[0, 1]
        return last.distance_range[0, 1]

    assert 0 < mean_distance(600) < mean_distance(40) / 2


@pytest.mark.parametrize("estimator", FROM_VALUES)
@pytest.mark.parametrize("scale", [1e-140, 1e140])
def test_results_do_not_depend_on_the_outputs_units(estimator, scale):
    points = uniform(120, 4)
    values = np.exp(points[:, 0] + points[:, 1] / 2) + points[:, 2] ** 2
    (plain,), (scaled,) = (stages(points, v, estimator) for v in (values, (values + 7) * scale))
    assert scaled.eigenvalues[0] / scale**2 == pytest.approx(plain.eigenvalues[0])
    np.testing.assert_allclose(scaled.eigenvectors[:, 0], plain.eigenvectors[:, 0], atol=1e-6)


@given(
    st.integers(2, 30),
    st.integers(1, 12),
    st.sampled_from(["surrogate", *FROM_VALUES]),
    st.sampled_from(["smooth", "constant", "repeated", "collinear"]),
)
def test_any_small_table_gives_an_orthonormal_basis(n_runs, n_inputs, estimator, kind):
    points = uniform(n_runs, n_inputs)
    if kind == "repeated":
        points[1:] = points[1]
    if kind == "collinear":
        points[:, -1] = points[:, 0]
    values = np.full(n_runs, 0.1) if kind == "constant" else np.exp(points[:, 0])
    try:
        found = stages(points, values, estimator, n_boot=4)[-1]
    except InputError:
        assert estimator == "ridge"
        return
    np.testing.assert_allclose(
        found.eigenvectors.T @ found.eigenvectors, np.eye(n_inputs), atol=1e-9
    )
    assert np.isfinite(found.distance_range).all()
    assert (found.eigenvalues[0] == 0) == (kind == "constant")


def test_runs_without_a_gradient_are_left_out():
    points, gradients = uniform(30, 3), uniform(30, 3, seed=1)
    gradients[:4, 1] = np.nan
    (found,) = stages(points, points[:, 0], "auto", gradients)
    assert (found.estimator, found.n_runs) == ("gradients", 26)
    assert stages(points, points[:, 0], "auto", gradients * np.nan)[0].estimator == "surrogate"


def test_an_estimator_without_its_data_is_refused():
    points = uniform(5, 3)
    with pytest.raises(InputError, match="needs gradients"):
        stages(points, points[:, 0], "gradients")
    with pytest.raises(InputError, match="inputs and an output"):
        stages(points, None, "linear", points)
    with pytest.raises(InputError, match="must be one of"):
        stages(points, points[:, 0], "cubic")
