import numpy as np
import pytest

import ridge_explorer as rx
from ridge_explorer.models.formulas import ringing
from ridge_explorer.surrogate.curves.fit import fit_curves
from ridge_explorer.surrogate.curves.modes import Modes
from ridge_explorer.surrogate.process.covariance import Observations, Prior
from ridge_explorer.surrogate.process.likelihood import likelihood
from tests.ringing import designs

X, FRESH = designs(60).to_numpy(), designs(300, seed=1).to_numpy()


@pytest.fixture(scope="module")
def regressor():
    return rx.RidgeSurrogate().fit(X, ringing(X))


def test_the_regressor_takes_curves_and_its_band_holds(regressor):
    truth, (mean, sd) = ringing(FRESH), regressor.predict(FRESH, return_std=True)
    error = np.sqrt(np.mean((mean - truth) ** 2))
    assert error < 0.02 * np.sqrt(truth.var(axis=0).mean())
    assert 0.3 < np.sqrt(np.mean(sd**2)) / error < 3
    lower, upper = regressor.predict_interval(FRESH)
    assert 0.8 < np.mean((lower <= truth) & (truth <= upper)) < 0.98
    assert regressor.score(FRESH, truth) > 0.99 and regressor.surrogate_.trust == "good"
    assert np.abs(regressor.basis_[4:]).max() < 0.01
    with pytest.raises(rx.InputError, match="chooses its own order"):
        rx.RidgeSurrogate(degree=2).fit(X, ringing(X))


@pytest.mark.parametrize("knee", [None, 0.7])
def test_gradients_match_differences(regressor, knee):
    function = regressor.surrogate_.function
    function = type(function)(**vars(function) | {"knee": knee})
    onto, at = np.random.default_rng(0).normal(size=(3, 101)), FRESH[:4]
    steps = np.diag(1e-2 * function.scale)
    differences = [function.predict(at + h) - function.predict(at - h) for h in steps]
    expected = np.transpose(differences @ onto.T, (1, 2, 0)) / 2
    np.testing.assert_allclose(function.gradients(at, onto) @ steps, expected, atol=2e-5)


def test_several_columns_weigh_as_the_sum_of_their_likelihoods():
    rng = np.random.default_rng(0)
    points, values, shares = rng.normal(size=(20, 3)), rng.normal(size=(20, 2)), np.array([1, 0.3])
    prior = Prior(np.diag([0.3, 0.2, 0.5]), 0.1 * np.eye(3), 0.01, 2.0, 0.0)
    cost, by = likelihood(Observations.of_values(points, values), prior, shares)
    each = [likelihood(Observations.of_values(points, column), prior) for column in values.T]
    assert cost == pytest.approx(shares @ [one for one, _ in each])
    np.testing.assert_allclose(by.metric, each[0][1].metric + 0.3 * each[1][1].metric)
    noisier = Prior(prior.metric, prior.linear, 0.01 + 1e-7, 2.0, 0.0)
    change = likelihood(Observations.of_values(points, values), noisier, shares)[0] - cost
    assert by.noise == pytest.approx(change / 1e-7, rel=1e-3)


@pytest.mark.parametrize("shape", [(8, 30), (30, 8)])
def test_modes_are_the_singular_vectors(shape):
    curves = 1e-90 * np.random.default_rng(0).normal(size=shape)
    modes, centred = Modes.of(curves), curves - curves.mean(axis=0)
    sizes = np.linalg.svd(centred, compute_uv=False)[: len(modes.sizes)] / np.sqrt(shape[0])
    np.testing.assert_allclose(modes.sizes, sizes)
    rebuilt = modes.coefficients(curves) * modes.sizes @ modes.shapes
    np.testing.assert_allclose(rebuilt, centred, atol=1e-99)


def test_noise_is_poor_and_a_constant_curve_is_predicted_as_it_is():
    noise = np.random.default_rng(0).normal(size=(30, 15)).cumsum(axis=1)
    assert fit_curves(X[:30], noise).trust == "poor"
    constant = fit_curves(X[:12], np.tile(np.arange(5.0), (12, 1)))
    for part in constant.band(FRESH[:2]):
        np.testing.assert_array_equal(part, np.tile(np.arange(5.0), (2, 1)))
    assert "nothing to predict" in constant.trust_sentence("y")
    with pytest.raises(rx.InputError, match="at least 3"):
        fit_curves(X[:2], noise[:2])


@pytest.mark.thorough
def test_a_positive_curve_stays_positive_in_any_units():
    pulse = np.exp(-((np.linspace(0, 8, 40) - 2 * X[:, :1] - 2) ** 2))
    model, scaled = fit_curves(X, pulse), fit_curves(1e6 * X + 3, 1e-40 * pulse)
    assert model.band(FRESH)[1].min() >= 0
    np.testing.assert_allclose(
        1e40 * scaled.predict(1e6 * FRESH + 3), model.predict(FRESH), atol=5e-3
    )
