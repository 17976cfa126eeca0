import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ridge_explorer as rx
from ridge_explorer.numerics.subspaces import orthonormalise, random_basis, subspace_distance
from ridge_explorer.ridge.shadow import MOST_SHOWN, project, thin

LEAST_RESIDUALS = {
    (1, 2): 0.02708751,
    (1, 5): 0.02660377,
    (2, 3): 0.01306574,
    (2, 5): 0.01250791,
    (3, 4): 0.00730194,
    (4, 2): 0.00586334,
    (4, 5): 0.00287395,
}
METHODS = ["varpro", "alternating"]


def planted(seed, n_runs=200, m=6, noise=0.0):
    rng = np.random.default_rng(seed)
    points, basis = rng.uniform(-1, 1, (n_runs, m)), random_basis(m, 2, rng)
    a, b = (points @ basis).T
    return points, 2 * a + a**3 + b**2 + a * b + noise * rng.normal(size=n_runs), basis


@pytest.mark.parametrize(("n", "degree"), LEAST_RESIDUALS)
def test_variable_projection_reaches_the_least_known_residuals(naca, n, degree):
    points, values, gradients = (part[:1000] for part in naca)
    for start in (rx.active_subspace(gradients, n_boot=0).eigenvectors[:, :n], None):
        fit = rx.fit_ridge(points, values, dimension=n, degree=degree, start=start)
        assert fit.residuals[-1] == pytest.approx(LEAST_RESIDUALS[n, degree], rel=1e-5)


def test_algorithm_2_shows_the_papers_effect(naca):
    points, values, gradients = (part[:1000] for part in naca)
    starts = rx.active_subspace(gradients, n_boot=0).eigenvectors[:, :4], np.eye(18, 4)
    active, identity = (
        rx.fit_ridge(points, values, 4, 5, start=start, method="alternating").residuals
        for start in starts
    )
    assert len(active) == len(identity) == 21
    assert active[[0, -1]] == pytest.approx([0.0036, 0.0029], abs=1e-4)
    assert identity[0] == pytest.approx(0.18, abs=0.005)
    assert identity[-1] > 2 * active[-1]


@pytest.mark.parametrize(("n_runs", "m"), [(200, 6), (3000, 250)])
def test_a_planted_ridge_is_recovered_without_a_start(n_runs, m):
    points, values, basis = planted(1, n_runs, m)
    fit = rx.fit_ridge(points, values, 2, 3)
    assert subspace_distance(fit.basis, basis) < 1e-8
    assert fit.predict(points) == pytest.approx(values, abs=1e-8)


def test_an_even_function_is_found_though_it_has_no_slope():
    points, _, basis = planted(2, 400, 10)
    fit = rx.fit_ridge(points, (points @ basis[:, 0]) ** 2, 1, 2)
    assert subspace_distance(fit.basis, basis[:, :1]) < 1e-8


@pytest.mark.parametrize("method", METHODS)
@given(st.integers(0, 1000))
def test_residuals_fall_and_are_those_of_the_predictions(method, seed):
    points, values, _ = planted(seed, 80, noise=0.1)
    start = random_basis(6, 2, np.random.default_rng(seed + 1))
    fit = rx.fit_ridge(points, values, 2, 3, start=start, method=method, iterations=4)
    a, b = (points @ start).T
    monomials = np.array([a**i * b**j for i in range(4) for j in range(4 - i)]).T
    assert fit.residuals[0] == pytest.approx(np.linalg.lstsq(monomials, values)[1][0])
    assert fit.residuals[-1] == pytest.approx(np.sum((values - fit.predict(points)) ** 2))
    assert np.all(np.diff(fit.residuals) <= 1e-12)
    assert fit.basis.T @ fit.basis == pytest.approx(np.eye(2))
    slopes = fit.ridge.gradient(points) @ fit.basis
    energy = slopes.T @ slopes
    assert energy[0, 0] >= energy[1, 1]
    assert abs(energy[0, 1]) < 1e-9 * energy[0, 0]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [1e-150, 1e-9, 1e9, 1e150])
def test_units_change_nothing(method, scale):
    points, values, _ = planted(3, noise=0.05)
    start, stretch = np.eye(6, 2), 10.0 ** np.arange(-6, 6, 2)
    # The line search amplifies rounding errors, so Algorithm 2 is compared after 20 steps.
    options = {"method": method, "iterations": 2 if method == "alternating" else 50}
    plain = rx.fit_ridge(points, values, 2, 3, start=start, **options)
    moved = (points + 7) * stretch
    other = rx.fit_ridge(moved, scale * (values + 3), 2, 3, start=start, **options)
    assert other.residuals / scale / scale == pytest.approx(plain.residuals, rel=1e-5)
    assert other.predict(moved) / scale - 3 == pytest.approx(plain.predict(points), abs=1e-4)
    assert subspace_distance(orthonormalise(other.basis * stretch[:, None]), plain.basis) < 1e-4


@pytest.mark.parametrize("method", METHODS)
def test_degenerate_runs_still_fit(method):
    points, values, _ = planted(4, 40)
    assert rx.fit_ridge(points, np.full(40, 2.5), 2, 2, method=method).predict(points[0]) == [2.5]
    line = rx.fit_ridge(points[:3, :1], values[:3], 1, 2, method=method)
    assert line.predict(points[:3, :1]) == pytest.approx(values[:3])
    wide = rx.fit_ridge(points[:4], values[:4], 1, 1, method=method)
    assert wide.residuals[-1] < 1e-20
    points[:, 0], points[:, 1], points[:, 2] = 0.1, points[:, 3], np.sign(points[:, 2])
    fit = rx.fit_ridge(points, points[:, 4] ** 2, 2, 3, method=method)
    assert fit.residuals[-1] < 1e-3
    assert np.abs(fit.basis[0]).max() < 0.5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"dimension": 4, "degree": 5}, "at least 126 runs"),
        ({"dimension": 7}, "from 1 to 6"),
        ({"degree": 2.5}, "whole number"),
        ({"start": np.ones((6, 2))}, "independent"),
        ({"start": np.eye(5, 2)}, "shape"),
        ({"method": "newton"}, "varpro"),
    ],
)
def test_bad_options_are_named(options, cause):
    points, values, _ = planted(0, 100)
    with pytest.raises(rx.InputError, match=cause):
        rx.fit_ridge(points, values, **({"dimension": 2, "degree": 2} | options))


def test_a_shadows_surface_is_the_model_along_its_axes():
    points, _, basis = planted(0)
    shadow = project(points, basis, lambda x: (x @ basis) @ [1, 10])
    assert shadow.surface == pytest.approx(shadow.axes[0] + 10 * shadow.axes[1][:, None])


def test_thinning_keeps_outliers():
    values = np.random.default_rng(0).normal(size=50_000)
    values[[7, 49_000]] = 40, -40
    shown = thin(values)
    assert len(shown) <= MOST_SHOWN
    assert {7, 49_000} <= set(shown)


def test_algorithm_2_takes_the_same_steps_when_every_run_is_repeated():
    points, values, _ = planted(5, 500, noise=0.1)
    options = {"start": np.eye(6, 2), "method": "alternating", "iterations": 2}
    few = rx.fit_ridge(points, values, 2, 3, **options)
    many = rx.fit_ridge(points.repeat(40, axis=0), values.repeat(40), 2, 3, **options)
    assert many.residuals == pytest.approx(40 * few.residuals, rel=1e-5)
