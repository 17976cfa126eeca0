import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ridge_explorer as rx
from ridge_explorer.errors import Cancelled, InputError
from ridge_explorer.models.catalogue import MODELS
from ridge_explorer.numerics.arrays import rms
from ridge_explorer.numerics.subspaces import random_basis, subspace_distance
from ridge_explorer.progress import watched
from ridge_explorer.surrogate.selection import fit_surrogate, quick_surrogate


def wave(n_runs, m=6, seed=0):
    """A ridge of two directions that no low polynomial fits."""
    points = np.random.default_rng(seed).uniform(-1, 1, (n_runs, m))
    basis = random_basis(m, 2, np.random.default_rng(9))
    u, v = (points @ basis).T
    slopes = np.column_stack([4 * np.cos(4 * u), 3 / np.cosh(3 * v) ** 2])
    return points, np.sin(4 * u) + np.tanh(3 * v), slopes @ basis.T


def error(model, points, values):
    return rms(values - model.predict(points)) / values.std()


@pytest.mark.parametrize("dimension", [1, 2, 3])
@pytest.mark.parametrize("noise", [0, 0.02])
def test_a_planted_polynomial_comes_out_as_itself(dimension, noise):
    rng = np.random.default_rng(dimension)
    points, basis = rng.uniform(-1, 1, (200, 8)), random_basis(8, dimension, rng)
    y = points @ basis
    values = np.sum(y**3 + y**2 + y, axis=1) + noise * rng.standard_normal(200)
    model = fit_surrogate(points, values)
    assert (model.profile, model.dimension, model.degree) == ("polynomial", dimension, 3)
    assert subspace_distance(basis, model.basis) < 1e-6 + noise


def test_the_counterexample_gives_the_first_input():
    points = np.random.default_rng(0).standard_normal((500, 2))
    model = fit_surrogate(points, *MODELS["counterexample"].evaluate(points))
    assert model.basis[0, 0] > 0.999


def test_the_process_is_a_ridge_function_with_ordered_directions():
    points, values, gradients = wave(80)
    model, new = fit_surrogate(points, values, gradients), wave(500, seed=1)
    assert model.describe() == "Gaussian process on 2 directions"
    assert error(model, *new[:2]) < 0.02
    assert model.basis.T @ model.basis == pytest.approx(np.eye(2))
    across = new[0] - new[0] @ model.basis @ model.basis.T
    assert model.predict(new[0] + 5 * across) == pytest.approx(model.predict(new[0]), abs=1e-6)
    energies = np.mean((model.gradient(points) @ model.basis) ** 2, axis=0)
    assert energies[0] > energies[1]


@pytest.mark.parametrize("size", [1e-140, 1e140])
@pytest.mark.parametrize("with_gradients", [False, True])
def test_units_do_not_matter(size, with_gradients):
    points, values, gradients = wave(60)
    scale, gradients = np.logspace(-6, 6, 6), gradients if with_gradients else None
    plain = fit_surrogate(points, values, gradients)
    moved = fit_surrogate(
        (points + 3) * scale,
        (values + 7) * size,
        gradients * size / scale if with_gradients else None,
    )
    predicted = moved.predict((points / 2 + 3) * scale) / size - 7
    assert predicted == pytest.approx(plain.predict(points / 2), abs=1e-3)
    assert moved.errors / size == pytest.approx(plain.errors, abs=1e-3)


@pytest.mark.parametrize("damage", ["noise", "sign", "shuffle", "zero", "missing"])
def test_bad_gradients_do_no_harm(damage):
    points, values, gradients = wave(100)
    bad = {
        "noise": gradients + 5 * np.random.default_rng(2).standard_normal(gradients.shape),
        "sign": -gradients,
        "shuffle": gradients[::-1],
        "zero": 0 * gradients,
        "missing": np.where(np.arange(100)[:, None] % 3, np.nan, gradients),
    }[damage]
    new = wave(500, seed=1)[:2]
    ignoring = error(fit_surrogate(points, values), *new)
    assert error(fit_surrogate(points, values, bad), *new) <= 1.05 * ignoring


def test_repeated_runs_do_not_flatter_the_errors():
    rng = np.random.default_rng(0)
    points, values = rng.uniform(size=(50, 3)), rng.standard_normal(50)
    model = fit_surrogate(np.tile(points, (3, 1)), np.tile(values, 3))
    assert len(model.errors) == 150
    assert rms(model.errors) > 0.9 * values.std()


def test_requests_are_honoured():
    points, values, gradients = wave(80)
    assert fit_surrogate(points, values, gradients, dimension=4, compare=False).dimension == 4
    assert fit_surrogate(points, values, degree=2, compare=False).degree == 2
    assert fit_surrogate(points, values, max_dimension=1, compare=False).dimension == 1
    both = fit_surrogate(points, values, gradients, dimension=2, degree=3, compare=False)
    least = rx.fit_ridge(points, values, 2, 3).residuals[-1]
    assert np.sum((values - both.predict(points)) ** 2) <= least * (1 + 1e-9)


def test_very_many_inputs_are_screened():
    points = np.random.default_rng(0).uniform(-1, 1, (400, 150))
    values = np.sin(2 * points[:, 7]) + points[:, 90] ** 2
    assert error(fit_surrogate(points[:200], values[:200]), points[200:], values[200:]) < 0.2


@given(
    n_runs=st.integers(1, 12),
    m=st.integers(1, 14),
    output=st.sampled_from(["constant", "binary", "smooth"]),
    slopes=st.sampled_from([None, 0.0, 1.0, np.nan]),
    levels=st.sampled_from([1, 2, 100]),
    full=st.booleans(),
)
def test_degenerate_runs_give_a_model(n_runs, m, output, slopes, levels, full):
    points = np.random.default_rng(m).integers(levels, size=(n_runs, m)) / levels
    total = points.sum(axis=1)
    values = {"constant": 0 * total + 0.1, "binary": np.arange(n_runs) % 2, "smooth": total}[output]
    gradients = None if slopes is None else np.full(points.shape, slopes)
    model = fit_surrogate(points, values, gradients, dimension=m if full else None)
    lower, upper = model.interval(points + 0.5)
    assert np.isfinite([lower, upper]).all() and (lower <= upper).all()
    assert model.basis.T @ model.basis == pytest.approx(np.eye(m if full else model.dimension))
    if output == "constant":
        assert model.predict(points) == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"dimension": 7}, "dimension"),
        ({"degree": 0}, "degree"),
        ({"dimension": 4, "degree": 5}, "126 runs"),
        ({"dimension": 3, "max_dimension": 2}, "max_dimension"),
        ({"gradients": np.ones((20, 5))}, "shape"),
        ({"seed": -1}, "seed"),
        ({"zeros": [0, 0]}, "zeros"),
    ],
)
def test_bad_requests_name_their_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        fit_surrogate(*wave(20)[:2], **options)


def test_a_fit_can_be_cancelled_part_way():
    def stop(label, fraction):
        if fraction > 0.5:
            raise Cancelled

    with watched(stop), pytest.raises(Cancelled):
        fit_surrogate(*wave(50))


@pytest.mark.parametrize(
    ("n_runs", "with_gradients", "most"), [(50, True, 0.165), (200, True, 0.1), (200, False, 0.2)]
)
def test_airfoil_accuracy_and_coverage(naca, n_runs, with_gradients, most):
    points, values, gradients = naca
    train, test = slice(1 + n_runs, 1 + 2 * n_runs), slice(1001, None)
    model = fit_surrogate(
        points[train], values[train], gradients[train] if with_gradients else None
    )
    assert error(model, points[test], values[test]) < most
    lower, upper = model.interval(points[test])
    covered = np.mean((lower <= values[test]) & (values[test] <= upper))
    # The share that a conformal interval holds varies with its runs, by √(0.09/runs).
    assert covered == pytest.approx(0.9, abs=2.3 * np.sqrt(0.09 / n_runs))
    assert 1 / 1.4 < model.validation.rmse / rms(values[test] - model.predict(points[test])) < 1.4


@pytest.mark.parametrize("dimension", [None, 2])
def test_directions_fitted_to_noise_do_not_flatter_the_errors(dimension):
    rng = np.random.default_rng(0)
    points, values = rng.uniform(size=(60, 30)), rng.standard_normal(60)
    assert rms(fit_surrogate(points, values, dimension=dimension).errors) > 0.85 * values.std()


def test_the_quick_fit_is_never_below_a_linear_one():
    points, values, _ = wave(600, m=30)
    for output in (values, points @ np.arange(30) + 30 * values):
        quick = quick_surrogate(points[:300], output[:300])
        linear = rx.fit_ridge(points[:300], output[:300], 1, 1)
        new = points[300:], output[300:]
        assert quick.validation is None and quick.dimension <= 2
        assert error(quick, *new) < 1.03 * error(linear, *new)
