import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import ndtr
from scipy.stats import multivariate_normal

from ridge_explorer.design.local_models import failures_among, success_probability
from ridge_explorer.surrogate.process.classifier import _propagate
from ridge_explorer.surrogate.process.local_fit import _Problem, fit_local
from ridge_explorer.surrogate.sample import Sample
from ridge_explorer.surrogate.transform import Transform

POINTS, FRESH = np.split(np.random.default_rng(0).uniform(-1, 1, (230, 3)), [30])
BOX = -np.ones(3), np.ones(3)


def wave(z):
    return 2 + np.sin(3 * z[:, 0] - z[:, 1]) + z[:, 2] ** 2


def slopes(z):
    return np.array([approx_fprime(point, lambda p: wave(p[None])[0]) for point in z])


@pytest.mark.parametrize("gradients", [None, slopes(POINTS[:12])])
def test_the_gradients_of_mean_and_deviation_match_differences(gradients):
    process = fit_local(Sample(POINTS[:12], wave(POINTS[:12]), gradients), np.full(3, -1.5), BOX)
    process, point, steps = process.after(FRESH[:2]), FRESH[2], 1e-4 * np.eye(3)
    found, gradient = process.expand(point)
    differences = np.subtract(process.predict(point + steps), process.predict(point - steps)) / 2e-4
    assert found == pytest.approx(np.ravel(process.predict(point[None])))
    assert gradient == pytest.approx(differences, rel=1e-3, abs=1e-5)


def test_planned_runs_keep_the_mean_and_shrink_the_deviation_as_conditioning_does():
    process = fit_local(Sample(POINTS[:12], wave(POINTS[:12]), None), np.full(3, np.nan), BOX)
    mean, joint = process.joint(FRESH[:3])
    left = joint[2, 2] - joint[2, :2] @ np.linalg.solve(joint[:2, :2], joint[2, :2])
    found = process.after(FRESH[:2]).joint(FRESH[2:3])
    assert (found[0].item(), found[1].item()) == pytest.approx((mean[2], left), rel=1e-5)


def test_the_loss_has_the_gradient_that_it_states():
    problem = _Problem(Sample(POINTS, wave(POINTS), None), Transform())
    settings = np.random.default_rng(1).normal(-0.5, 0.5, 7 + 3 + 6)
    differences = approx_fprime(settings, lambda trial: problem._loss(trial)[0], 1e-6)
    assert problem._loss(settings)[1] == pytest.approx(differences, abs=1e-3)


def test_a_power_law_is_found_and_extrapolated():
    def law(z):
        return np.prod((z + 1.1) ** [2, -1, -3], axis=1)

    process = fit_local(Sample(POINTS[:10], law(POINTS[:10]), None), np.full(3, -1.1), BOX)
    assert process.values(process.predict(FRESH)[0]) == pytest.approx(law(FRESH), rel=1e-3)


def test_gradients_make_a_few_runs_enough():
    def error(gradients):
        process = fit_local(
            Sample(POINTS[:12], wave(POINTS[:12]), gradients), np.full(3, np.nan), BOX
        )
        return np.std(process.values(process.predict(FRESH)[0]) - wave(FRESH))

    assert error(slopes(POINTS[:12])) < error(None) / 3


def test_the_evidence_for_signs_is_the_probability_of_their_orthant():
    covariance, signs = 0.5 + POINTS[:4] @ POINTS[:4].T, np.array([1.0, -1, 1, 1])
    orthant = (covariance + 0.3 * np.eye(4)) * np.outer(signs, signs)
    exact = multivariate_normal.cdf(np.zeros(4), cov=orthant, rng=0)
    assert np.exp(_propagate(covariance, signs, 0.3)[0]) == pytest.approx(exact, rel=0.03)
    assert np.exp(_propagate(np.eye(1), np.ones(1), 1.0)[0]) == pytest.approx(ndtr(0))


@pytest.mark.parametrize(
    "fails", [lambda z: z[:, 0] + z[:, 1] > 0.4, lambda z: np.sum(z**2, axis=1) < 0.7]
)
def test_a_failing_side_and_a_failing_pocket_are_learned(fails):
    probabilities = success_probability(failures_among(FRESH[:80], fails(FRESH[:80])), FRESH[80:])
    assert np.mean((probabilities < 0.5) == fails(FRESH[80:])) > 0.85


def test_failures_at_random_rule_nothing_out():
    failed = np.random.default_rng(2).random(80) < 0.15
    assert success_probability(failures_among(FRESH[:80], failed), FRESH[80:]).min() > 0.5
