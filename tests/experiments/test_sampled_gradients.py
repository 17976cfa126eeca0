import numpy as np
import pytest

from ridge_explorer.errors import InputError
from ridge_explorer.experiments.convergence import SIZES, convergence, slope
from ridge_explorer.experiments.sampled_spectra import sample_spectrum
from ridge_explorer.models.quadratic import QUADRATICS
from ridge_explorer.numerics.subspaces import principal_directions
from ridge_explorer.theory.bounds import distance_bound, miss_probability, runs_needed

each_quadratic = pytest.mark.parametrize("quadratic", QUADRATICS.values(), ids=QUADRATICS)


@each_quadratic
def test_estimates_approach_a_squared_over_three(quadratic):
    exact = np.linalg.eigvalsh(quadratic.matrix)[::-1] ** 2 / 3
    assert quadratic.eigenvalues == pytest.approx(exact, rel=1e-6, abs=0)
    assert exact[0] / exact[5] == pytest.approx(1e8)
    assert sample_spectrum(quadratic, 28).relative_errors.max() < 0.6
    assert sample_spectrum(quadratic, 3000).relative_errors.max() < 0.06


@pytest.mark.parametrize(("name", "gap"), [("gap1", 1), ("gap3", 3)])
def test_the_subspace_is_best_known_at_the_gap(name, gap):
    sampled = sample_spectrum(QUADRATICS[name], 28)
    assert sampled.distances.argmin() + 1 == gap
    assert sampled.estimate.distance_range[:, 1].argmin() + 1 == gap


@each_quadratic
def test_the_talks_bounds_hold(quadratic):
    known = quadratic.eigenvalues, quadratic.lipschitz
    assert (sample_spectrum(quadratic, 1000).distances < distance_bound(*known, 1000)[:6]).all()
    points = np.random.default_rng(0).uniform(-1, 1, (100, 2000, 10))
    largest = np.array([principal_directions(quadratic.gradients(x))[0][0] for x in points])
    missed = np.mean(np.abs(largest / quadratic.eigenvalues[0] - 1) >= 0.5)
    assert missed <= miss_probability(*known, 2000, 0.5)[0] < 0.1


def test_the_bounds_formulas_by_hand():
    eigenvalues = np.array([4.0, 2.0])
    assert runs_needed(eigenvalues, 3, 0.5) == pytest.approx(np.log(2) * np.array([9, 36]))
    assert distance_bound(eigenvalues, 2, 100) == pytest.approx([0.8 * np.sqrt(np.log(2))])
    probabilities = [3 * np.exp(-10), 2 * np.exp(-2.5) + np.exp(-5)]
    assert miss_probability(eigenvalues, 2, 160, 0.5) == pytest.approx(probabilities)


@each_quadratic
@pytest.mark.parametrize("step", [0.1, 1e-3, 1e-5])
def test_differences_move_each_root_by_no_more_than_their_bias(quadratic, step):
    exact, inexact = (sample_spectrum(quadratic, 28, step=h) for h in (None, step))
    bias = step * np.linalg.norm(quadratic.matrix.diagonal()) / 2
    assert np.sqrt(inexact.noise) == pytest.approx(bias, rel=1e-3)
    moved = np.sqrt(inexact.estimate.eigenvalues) - np.sqrt(exact.estimate.eigenvalues)
    assert np.abs(moved).max() <= bias
    assert inexact.shifts == pytest.approx(np.abs(moved[:6]), abs=1e-9)
    assert (inexact.n_believable == 6) == (step == 1e-5)
    assert inexact.relative_errors[: inexact.n_believable].max() < 0.6


def test_both_errors_fall_as_the_root_of_the_runs():
    gradients = np.random.default_rng(0).standard_normal((2000, 5)) * 0.5 ** np.arange(5)
    results = list(convergence(gradients, repeats=30))
    means = np.array([result.draws.mean(axis=0) for result in results])
    assert [slope(np.array(SIZES), mean) for mean in means.T] == pytest.approx([-0.5] * 2, abs=0.1)
    assert [np.isnan(result.first[0]) for result in results] == [size > 1000 for size in SIZES]
    scaled = next(convergence(1e-120 * gradients, repeats=30))
    assert scaled.draws == pytest.approx(results[0].draws)


def test_convergence_leaves_out_zero_eigenvalues():
    gradients = np.outer(np.arange(1.0, 4), [1, 2, 3, 4])
    result = next(convergence(gradients))
    assert result.n_compared == 1 and result.draws[:, 1].max() < 1e-12
    with pytest.raises(InputError, match="not zero"):
        next(convergence(0 * gradients))
