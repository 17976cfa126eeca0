"""Indices, freezing and the spectrum of fitted models."""

from dataclasses import replace

import numpy as np
import pytest

from ridge_explorer.design.freezing import freezable, freezing_order, freezing_test
from ridge_explorer.models.catalogue import MODELS
from ridge_explorer.numerics.subspaces import subspace_distance
from ridge_explorer.sensitivity.analysis import sensitivity
from ridge_explorer.sensitivity.spectrum import model_subspace
from ridge_explorer.surrogate.selection import fit_surrogate, quick_surrogate
from tests.sensitivity.known import ISHIGAMI_FIRST, ISHIGAMI_TOTAL, alike, answer, exactly, noise

SLOPE = np.array([3.0, 1.0, 0.0])


def noisy_plane(n_runs, seed):
    points = alike(3).sample(n_runs, seed)
    values = points @ SLOPE + np.random.default_rng(seed + 100).normal(0, 0.3, n_runs)
    model = fit_surrogate(points, values, dimension=1, degree=1, compare=False)
    return model, alike(3), points, values


def test_ishigami_from_200_runs():
    found = sensitivity(*answer("ishigami"))
    assert found.first == pytest.approx(ISHIGAMI_FIRST, abs=0.03)
    assert found.total == pytest.approx(ISHIGAMI_TOTAL, abs=0.03)
    assert (found.total_range[:, 0] <= ISHIGAMI_TOTAL).all()
    assert (found.total_range[:, 1] >= ISHIGAMI_TOTAL).all()
    assert found.pairs[0].inputs == (0, 2)


def test_the_borehole_from_40_runs():
    domain, evaluate = MODELS["borehole"].domain, MODELS["borehole"].evaluate
    points = domain.sample(40, 0)
    values = evaluate(domain.physical(points))[0]
    model = fit_surrogate(points, values, zeros=domain.normalise(np.zeros(8)))
    found = sensitivity(model, domain, points, values)
    true = exactly(lambda z: evaluate(domain.physical(z))[0], domain)
    assert true.total[0] == pytest.approx(0.867, abs=0.003)
    assert np.r_[found.first, found.total] == pytest.approx(np.r_[true.first, true.total], abs=0.03)


def test_only_friedmans_idle_inputs_can_be_frozen():
    model, domain, points, values = fitted = answer("friedman")
    found, test = sensitivity(*fitted), freezing_test(model.validation, domain, points, values)
    assert found.activity[:5] == pytest.approx([0.27, 0.27, 0.24, 0.18, 0.04], abs=0.04)
    assert sorted(freezable(found, test)) == [5, 6, 7]
    assert test.cost([]) == pytest.approx((model.validation.rmse, model.validation.r2))
    counts, errors = test.curve(found).T
    assert counts.tolist() == list(range(9))
    assert errors[3] < 1.1 * errors[0] < errors[4] / 2


def test_derived_inputs_are_ranked_and_frozen_as_one():
    model, domain, points, values = fitted = answer("derived_inputs")
    found = sensitivity(*fitted)
    assert found.groups == ((0, 1, 2, 3),)
    assert found.total[4] == pytest.approx(0.7, abs=0.08)
    assert found.activity.argmax() == 4
    assert found.summary().index("x5") < found.summary().index("x1 + x2 + x3 + x4")
    assert freezing_order(found).tolist() == [5, 0, 1, 2, 3, 4]
    curve = freezing_test(model.validation, domain, points, values).curve(found)
    assert curve[:, 0].tolist() == [0, 1, 5, 6]


def test_a_swept_input_is_ranked_against_the_shapes():
    found = sensitivity(*answer("swept_shapes"))
    assert found.total[4] > 0.97
    assert not found.groups


def test_noise_supports_no_ranking_and_no_freezing():
    model, domain, points, values = noise()
    found = sensitivity(*noise())
    assert (np.diff(found.total_range) > 0.8).all()
    assert "too poorly" in found.summary()
    assert not len(freezable(found, freezing_test(model.validation, domain, points, values)))


@pytest.mark.parametrize("seed", range(3))
def test_noise_among_repeats_supports_no_ranking_either(seed):
    points = alike(3).sample(15, seed).repeat(4, axis=0)
    values = np.random.default_rng(seed).standard_normal((15, 4))
    values = (values - 0.5 * values.mean(axis=1, keepdims=True)).ravel()
    found = sensitivity(fit_surrogate(points, values, degree=1), alike(3), points, values)
    assert not found.ranked
    assert (np.diff(found.total_range) > 0.8).all()


def test_freezing_costs_the_variance_that_the_inputs_carried():
    model, domain, points, values = noisy_plane(1000, 0)
    test = freezing_test(model.validation, domain, points, values)
    assert test.cost([2])[0] == pytest.approx(0.3, abs=0.04)
    assert test.cost([1, 2])[0] == pytest.approx(np.sqrt(0.09 + 1 / 3), abs=0.06)


def test_ranges_and_bands_hold_the_truth_and_narrow_with_more_runs():
    ranges, bands = [], []
    for seed in range(20):
        found = sensitivity(*noisy_plane(40, seed))
        ranges.append(found.total_range[1])
        effect = found.effects[1]
        bands.append((effect.lower <= effect.x) & (effect.x <= effect.upper))
    lower, upper = np.transpose(ranges)
    assert np.mean((lower <= 0.1) & (upper >= 0.1)) >= 0.8
    assert 0.8 <= np.mean(bands) < 1
    assert np.ptp(sensitivity(*noisy_plane(600, 0)).total_range[1]) < np.mean(upper - lower) / 2


def test_a_band_allows_for_a_main_effect_that_the_model_misses():
    points = alike(3).sample(400, 0, "random")
    values = points @ SLOPE + points[:, 1] ** 2 - 1 / 3
    model = fit_surrogate(points, values, dimension=1, degree=1, compare=False)
    straight, curved, _ = sensitivity(model, alike(3), points, values).effects
    true = curved.x + curved.x**2 - 1 / 3
    assert np.mean((curved.lower <= true) & (true <= curved.upper)) > 0.6
    assert (straight.upper - straight.lower).mean() < (curved.upper - curved.lower).mean() / 3


def test_a_model_without_folds_still_has_ranges():
    model, *runs = noisy_plane(40, 0)
    bare = replace(model, validation=None)
    assert np.ptp(sensitivity(bare, *runs).total_range[1]) > 0.02
    given = sensitivity(bare, *runs, validation=model.validation)
    assert (given.total_range == sensitivity(model, *runs).total_range).all()


def test_the_spectrum_is_that_of_the_activity_scores():
    estimate, found = model_subspace(*answer("ishigami")), sensitivity(*answer("ishigami"))
    assert estimate.estimator == "surrogate"
    energies = estimate.eigenvectors**2 @ estimate.eigenvalues
    assert energies / energies.sum() == pytest.approx(found.activity, abs=1e-9)
    assert subspace_distance(estimate.eigenvectors[:, :3], np.eye(5, 3)) < 0.05
    lower, upper = estimate.eigenvalue_range[0]
    assert lower < 24.5 * np.pi**2 < upper < 2 * lower


def test_the_subspaces_band_is_about_as_wide_as_its_error():
    estimates = [model_subspace(*noisy_plane(60, seed), n_boot=30) for seed in range(12)]
    true = SLOPE[:, None] / np.linalg.norm(SLOPE)
    error = np.mean([subspace_distance(e.eigenvectors[:, :1], true) for e in estimates])
    assert np.mean([e.distance_range[0, 1] for e in estimates]) == pytest.approx(error, rel=0.4)


def test_provisional_and_fold_models_give_directions_without_bands():
    model, domain, points, values = noisy_plane(60, 0)
    quick, fold = quick_surrogate(points, values), model.validation.folds[0].model
    for other in (quick, fold, replace(model, validation=None)):
        estimate = model_subspace(other, domain, points, values)
        assert estimate.n_boot == 0
        assert estimate.eigenvectors[:, 0] == pytest.approx(SLOPE / np.sqrt(10), abs=0.1)
