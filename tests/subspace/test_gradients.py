import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ridge_explorer as rx
from ridge_explorer.data.demos import demo_path
from ridge_explorer.numerics.subspaces import random_basis, subspace_distance
from ridge_explorer.subspace.dimension import by_gap
from ridge_explorer.subspace.gradients import refining_subspace


def gradients_with(eigenvalues, n_runs, seed=0):
    rng, m = np.random.default_rng(seed), len(eigenvalues)
    return (rng.normal(size=(n_runs, m)) * np.sqrt(eigenvalues)) @ random_basis(m, m, rng).T


def plain_bootstrap(gradients, draws, shown):
    """Equation (31) and the eigenvalues, one replicate at a time."""

    def eigenpairs(rows):
        values, vectors = np.linalg.eigh(rows.T @ rows / len(rows))
        return values[::-1], vectors[:, ::-1]

    reference = eigenpairs(gradients)[1]
    replicates = [eigenpairs(gradients[draw]) for draw in draws]
    distances = [
        [subspace_distance(reference[:, :k], vectors[:, :k]) for k in range(1, shown)]
        for _, vectors in replicates
    ]
    return np.array([values[:shown] for values, _ in replicates]), np.array(distances)


def test_the_shared_airfoil(naca, expected):
    right, estimate = expected["naca0012"]["outputs"]["Drag"], rx.active_subspace(naca[2])
    assert estimate.eigenvalues[:5] == pytest.approx(right["eigenvalues"], rel=1e-9)
    assert estimate.eigenvectors[:, 0] == pytest.approx(right["first_eigenvector"], abs=1e-7)
    assert (estimate.eigenvalue_range.shape, estimate.distance_range.shape) == ((18, 2), (17, 3))
    assert by_gap(estimate).dimension == 1


def test_the_demo_airfoil_agrees_with_the_shared_one(expected):
    path = demo_path("airfoil.csv")
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    first = rx.active_subspace(table[:, 39:], n_boot=0).eigenvectors[:, 0]
    cosine = abs(first @ expected["naca0012"]["outputs"]["Drag"]["first_eigenvector"])
    assert np.degrees(np.arccos(cosine)) < 5
    assert table.shape == (4000, 57)
    assert path.stat().st_size <= 3e6
    strata = np.sort(table[:, 1:19], axis=0) / 0.02 * 4000 + 2000 - np.arange(4000)[:, None]
    assert np.abs(strata - 0.5).max() < 0.51


@pytest.mark.parametrize(
    ("eigenvalues", "tolerance"),
    [
        (10.0 ** -np.arange(7), 1e-4),
        (np.r_[1, 0.3, np.full(58, 1e-3)], 0.01),
        (1 / np.arange(1, 101) ** 2, 0.01),
        (np.r_[1, 0.3, np.full(198, 1e-3)], 0.05),
    ],
)
def test_the_ranges_are_those_of_a_plain_bootstrap(eigenvalues, tolerance):
    gradients = gradients_with(eigenvalues, 400)
    estimate = rx.active_subspace(gradients, n_boot=20, seed=3, max_dimension=6)
    values, distances = plain_bootstrap(
        gradients, np.random.default_rng(3).integers(400, size=(20, 400)), 7
    )
    ends = np.c_[values.min(0), values.max(0)]
    assert estimate.eigenvalue_range == pytest.approx(ends, rel=tolerance, abs=0)
    summary = np.c_[distances.min(0), distances.mean(0), distances.max(0)]
    assert estimate.distance_range == pytest.approx(summary, rel=3 * tolerance)


def test_resampling_groups_of_runs_varies_as_resampling_runs_does():
    gradients = gradients_with([1, 0.3, 0.1, 0.01], 20_001)
    draws = np.random.default_rng(0).integers(20_001, size=(300, 20_001))
    means = plain_bootstrap(gradients, draws, 4)[1].mean(0)
    assert rx.active_subspace(gradients).distance_range[:, 1] == pytest.approx(means, rel=0.12)


@given(st.integers(0, 1000), st.integers(-150, 150), st.integers(1, 30), st.integers(1, 8))
def test_scale_changes_nothing_but_the_eigenvalues(seed, power, n_runs, m):
    gradients = gradients_with(0.2 ** np.arange(m), n_runs, seed)
    one, other = (rx.active_subspace(gradients * s, n_boot=10) for s in (1, 10.0**power))
    assert other.eigenvalues[0] / 10.0 ** (2 * power) == pytest.approx(one.eigenvalues[0])
    assert other.eigenvectors[:, 0] == pytest.approx(one.eigenvectors[:, 0], abs=1e-9)
    assert one.eigenvectors.T @ one.eigenvectors == pytest.approx(np.eye(m), abs=1e-12)
    assert np.all(np.diff(other.distance_range) >= -1e-12)
    assert np.all(other.weight_range[..., 0] <= other.weight_range[..., 1])


@pytest.mark.parametrize("n", [1, 2, 3])
@pytest.mark.parametrize("floor", [0, 1e-3])
def test_a_planted_dimension_is_suggested(n, floor):
    gradients = gradients_with(np.r_[[1, 0.4, 0.2][:n], np.full(12 - n, floor)], 300)
    assert by_gap(rx.active_subspace(gradients, n_boot=0)).dimension == n


def test_the_sample_rank_is_no_gap(naca):
    estimate = rx.active_subspace(naca[2][1:11])
    assert by_gap(estimate).dimension <= 5
    assert estimate.n_meaningful == 10


def test_zero_and_tied_gradients():
    assert not rx.active_subspace(np.zeros((5, 3))).eigenvalues.any()
    tied = rx.active_subspace(np.tile(np.eye(4), (10, 1)))
    assert tied.eigenvalues == pytest.approx([0.25] * 4)
    assert "no gap is clear" in by_gap(tied).reason


def test_ranges_refine_and_depend_on_the_seed_alone():
    gradients = gradients_with([1, 0.1, 0.01], 50)
    stages = list(refining_subspace(gradients, seed=1))
    assert [stage.n_boot for stage in stages] == [0, 250, 500]
    assert np.array_equal(
        stages[-1].distance_range, rx.active_subspace(gradients, seed=1).distance_range
    )
    assert not np.array_equal(
        stages[-1].distance_range, rx.active_subspace(gradients).distance_range
    )


def test_memory_is_linear_in_the_runs():
    gradients = gradients_with([1, 0.5, 0.1], 100_000)
    tracemalloc.start()
    rx.active_subspace(gradients)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[1, np.nan]],), r"gradients\[0, 1\] is nan"),
        (([1, 2],), "shape"),
        (([["a"]],), "numbers"),
        (([[1, 2]], 10**7), "replicates"),
        (([[1, 2]], 5, -1), "seed"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(rx.InputError, match=cause):
        rx.active_subspace(*arguments)
