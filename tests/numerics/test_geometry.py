import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import subspace_angles

from ridge_explorer.numerics.arrays import r_squared, standard_deviation
from ridge_explorer.numerics.least_squares import least_squares
from ridge_explorer.numerics.polynomials import count_terms, hermite_basis
from ridge_explorer.numerics.splits import duplicate_groups, folds, hold_out
from ridge_explorer.numerics.subspaces import (
    fix_signs,
    leading_directions,
    principal_directions,
    random_basis,
    subspace_distance,
)

seeds = st.integers(0, 2**32 - 1)


@given(seeds, st.integers(2, 9), st.integers(1, 8))
def test_distance_is_the_sine_of_the_largest_angle(seed, m, n):
    rng = np.random.default_rng(seed)
    first, second = (random_basis(m, min(n, m - 1), rng) for _ in range(2))
    distance = subspace_distance(first, second)
    assert distance == pytest.approx(np.sin(subspace_angles(first, second).max()), abs=1e-7)
    assert distance == pytest.approx(np.linalg.norm(first @ first.T - second @ second.T, 2))


def test_the_sign_rule_keeps_a_vector_that_starts_with_zero():
    assert fix_signs(np.array([[0.0], [-1.0]])).tolist() == [[0.0], [1.0]]


def test_eigenvalues_far_below_the_largest_survive():
    rng = np.random.default_rng(0)
    singular = np.array([1, 1e-5, 1e-11])
    gradients = np.sqrt(50) * (random_basis(50, 3, rng) * singular) @ random_basis(3, 3, rng)
    assert principal_directions(gradients)[0] == pytest.approx(singular**2, rel=1e-3, abs=0)


@pytest.mark.parametrize(("n", "degree"), [(1, 5), (2, 1), (3, 4)])
def test_hermite_terms_are_orthonormal(n, degree):
    nodes, weights = np.polynomial.hermite_e.hermegauss(degree + 1)
    grid = np.array(np.meshgrid(*[nodes] * n)).reshape(n, -1)
    weight = np.prod(np.meshgrid(*[weights / weights.sum()] * n), axis=0).ravel()
    terms = hermite_basis(n, degree)(grid)
    assert (terms * weight) @ terms.T == pytest.approx(np.eye(count_terms(n, degree)), abs=1e-12)


@given(seeds, st.integers(1, 4), st.integers(1, 5))
def test_derivatives_match_differences(seed, n, degree):
    rng, basis = np.random.default_rng(seed), hermite_basis(n, degree)
    y, coefficients = rng.normal(size=(n, 7)), rng.normal(size=basis.n_terms)
    slopes = [(basis(y + h[:, None]) - basis(y - h[:, None])) / 2e-6 for h in 1e-6 * np.eye(n)]
    assert basis.differentiate(coefficients) @ basis(y) == pytest.approx(
        coefficients @ slopes, abs=1e-5
    )
    assert basis.differentiate_terms(basis(y).sum(1)) == pytest.approx(np.sum(slopes, 2), abs=1e-5)


def test_least_squares_is_stable_on_nearly_dependent_terms():
    x = np.linspace(1, 2, 60)
    terms = x ** np.arange(9)[:, None]
    assert np.abs(least_squares(np.vstack([terms, terms[3]]), terms.sum(0))[1]).max() < 1e-7


@given(seeds)
def test_repeats_never_straddle_a_split(seed):
    points = np.random.default_rng(seed).integers(-2, 3, (60, 2)) * np.tile(
        [[1.0], [-1.0]], (30, 1)
    )
    groups = duplicate_groups(points)
    for kept, held in [hold_out(groups, 0.8, seed), *folds(groups, 5, seed)]:
        assert sorted([*kept, *held]) == list(range(60))
        assert not set(map(tuple, points[kept])) & set(map(tuple, points[held]))


@pytest.mark.parametrize("scale", [1e-170, 1, 1e150])
def test_spread_and_r_squared_hold_at_any_scale(scale):
    values = scale * np.array([1.0, 2, 3, 4])
    assert standard_deviation(values) == pytest.approx(scale * np.sqrt(1.25), rel=1e-12, abs=0)
    assert r_squared(values, values + scale * 0.5) == pytest.approx(0.8)


@pytest.mark.parametrize("n_runs", [3, 60, 520])
def test_leading_directions_of_many_inputs_are_the_principal_ones(n_runs):
    gradients = np.random.default_rng(0).normal(size=(n_runs, 510)) / np.arange(1, 511)
    right = principal_directions(gradients)[1][:, :5]
    assert leading_directions(gradients, 5) == pytest.approx(right, abs=1e-10)


def test_leading_directions_past_the_rank_are_still_orthonormal():
    direction = random_basis(510, 1, np.random.default_rng(0))
    found = leading_directions(np.arange(20.0)[:, None] @ direction.T, 5)
    assert found.T @ found == pytest.approx(np.eye(5), abs=1e-12)
    assert subspace_distance(found[:, :1], direction) < 1e-12
