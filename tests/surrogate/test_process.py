import inspect
from dataclasses import replace

import numpy as np
import pytest

from ridge_explorer.surrogate import gaussian
from ridge_explorer.surrogate.process import posterior
from ridge_explorer.surrogate.process.covariance import Covariance, Observations, Prior
from ridge_explorer.surrogate.process.likelihood import likelihood_gradient
from ridge_explorer.surrogate.process.posterior import condition


def setting(k, n_runs=14, sloped=9):
    rng = np.random.default_rng(0)
    points = rng.standard_normal((n_runs, 4))
    values = np.sin(points[:, 0] + points[:, 1] / 2)
    gradients = np.cos(points[:, :1] + points[:, 1:2] / 2) * [1, 0.5, 0, 0]
    directions = np.linalg.qr(rng.standard_normal((4, 4))).Q[:, :k]
    a, b = rng.standard_normal((2, 4, 4)) / 4
    seen = Observations(points, values, directions, gradients[: sloped * bool(k)] @ directions)
    return seen, Prior(a @ a.T, b @ b.T, 0.01, 1.3, 0.3, np.full(k, 0.02), 0.05)


def cost(seen, prior):
    covariance = Covariance(seen, prior)
    (sloped, k), logs = seen.slopes.shape, np.log(covariance.stretch)
    fit = len(covariance.targets) / 2 * np.log(covariance.targets @ covariance.solution)
    return fit + np.log(covariance.factor.diagonal()).sum() + logs.sum() + k * logs[:sloped].sum()


@pytest.mark.parametrize("k", [0, 3])
@pytest.mark.parametrize("name", list(Prior.__dataclass_fields__))
def test_likelihood_gradient_matches_differences(k, name):
    seen, prior = setting(k)
    value = getattr(prior, name)
    move = np.random.default_rng(1).standard_normal(np.shape(value))
    move = move + move.T
    up, down = (cost(seen, replace(prior, **{name: value + h * move})) for h in (1e-6, -1e-6))
    derivative = np.vdot(getattr(likelihood_gradient(seen, prior), name), move)
    assert derivative == pytest.approx((up - down) / 2e-6, rel=1e-5, abs=1e-6)


def test_without_noise_the_mean_interpolates_values_and_slopes():
    seen, prior = setting(3)
    function, _ = condition(seen, replace(prior, noise=0, slope_noise=np.zeros(3), slope_bias=0))
    assert function.predict(seen.points) == pytest.approx(seen.values, abs=1e-6)
    slopes = function.gradient(seen.points[:9]) @ seen.directions
    assert slopes == pytest.approx(seen.slopes, abs=1e-6)


def test_left_out_errors_equal_a_refit_without_the_run():
    seen, prior = setting(3)
    errors = condition(seen, prior)[1]
    for run in (2, 12):
        others = np.arange(14) != run
        rest = replace(
            seen,
            points=seen.points[others],
            values=seen.values[others],
            slopes=seen.slopes[others[:9]],
        )
        predicted = condition(rest, prior)[0].predict(seen.points[run])[0]
        assert errors[run] == pytest.approx(seen.values[run] - predicted)


def test_a_centres_own_features_need_no_whitening(monkeypatch):
    seen, prior = setting(0, n_runs=60)
    for name, value in {"MOST_EXACT": 10, "_CENTRES": 25, "_CHUNK": 16}.items():
        monkeypatch.setattr(posterior, name, value)
    quick, quick_errors = condition(seen, prior)
    monkeypatch.setattr(posterior, "_LEAST_NOISE_FOR_SHORTCUT", np.inf)
    full, errors = condition(seen, prior)
    assert quick.predict(seen.points / 2) == pytest.approx(full.predict(seen.points / 2), abs=1e-6)
    assert quick_errors == pytest.approx(errors, abs=1e-6) and len(errors) == 60


def test_enough_centres_reproduce_the_exact_posterior(monkeypatch):
    seen, prior = setting(0, n_runs=60)
    exact, errors = condition(seen, prior)
    monkeypatch.setattr(posterior, "MOST_EXACT", 10)
    monkeypatch.setattr(posterior, "_CENTRES", 60)
    sparse, sparse_errors = condition(seen, prior)
    assert sparse.predict(seen.points / 2) == pytest.approx(exact.predict(seen.points / 2), 1e-4)
    assert sparse_errors == pytest.approx(errors, abs=1e-5)


def test_gradient_matches_differences_on_a_restricted_function():
    seen, prior = setting(3)
    full = condition(seen, prior)[0]
    plane = full.basis[:, :2]
    function, x = full.restricted(plane), seen.points[0] / 2
    assert function.predict(x) == pytest.approx(full.predict(x @ plane @ plane.T))
    moves = 1e-6 * np.eye(4)
    differences = (function.predict(x + moves) - function.predict(x - moves)) / 2e-6
    assert function.gradient(x)[0] == pytest.approx(differences, abs=1e-7)


def test_evaluate_runs_from_its_source_with_plain_lists():
    seen, prior = setting(3)
    function, scope = condition(seen, prior)[0], {"np": np}
    exec(inspect.getsource(gaussian.evaluate), scope)
    for model in function, condition(*setting(0))[0]:
        fields = {name: np.asarray(value).tolist() for name, value in model.fields().items()}
        assert scope["evaluate"](seen.points, **fields) == pytest.approx(model.predict(seen.points))
