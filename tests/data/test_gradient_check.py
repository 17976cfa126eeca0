import numpy as np
import pytest

from ridge_explorer.data.gradient_check import check_gradients, gradients_agree


def bowl(z):
    return (z * z).sum(axis=1), 2 * z


def cubes(z):
    return (z**3).sum(axis=1), 3 * z * z


def ridge(z):
    direction = np.linspace(1, 2, z.shape[1]) / z.shape[1] ** 0.5 / 2
    return np.exp(z @ direction), np.outer(np.exp(z @ direction), direction)


def oscillation(z):
    gradients = np.zeros_like(z)
    gradients[:, 0], gradients[:, 1] = 5, 10 * np.pi * np.cos(10 * np.pi * z[:, 1])
    return 5 * z[:, 0] + np.sin(10 * np.pi * z[:, 1]), gradients


def runs(function, shape, seed):
    rng = np.random.default_rng(seed)
    z = rng.normal(size=shape) if seed % 2 else rng.uniform(-1, 1, shape)
    return z, *function(z)


@pytest.mark.parametrize("function", [bowl, cubes, ridge, oscillation])
@pytest.mark.parametrize("shape", [(3, 2), (12, 2), (50, 2), (400, 2), (300, 100), (20, 50)])
def test_exact_gradients_are_physical(function, shape):
    for seed, scale in enumerate([1, 1, 0.01, 0.01, 2, 2, 30, 30]):
        z, values, gradients = runs(function, shape, seed)
        assert gradients_agree(z, values, gradients)
        check = check_gradients(z, values, gradients / scale, np.full(shape, scale))
        assert check.units == "physical"


@pytest.mark.parametrize("function", [bowl, ridge])
@pytest.mark.parametrize("shape", [(50, 2), (300, 100), (30, 50)])
@pytest.mark.parametrize("size", [1e-150, 1, 1e150])
def test_misread_gradients_are_caught_at_any_size(function, shape, size):
    z, values, gradients = runs(function, shape, 0)
    values, gradients, jacobian = values * size, gradients * size, np.full(shape, 0.3)
    assert check_gradients(z, values, gradients, jacobian).units == "normalised"
    assert check_gradients(z, values, -gradients, jacobian).units == "inconsistent"
    assert check_gradients(z, values, 50 * gradients, jacobian).units == "inconsistent"
    assert not gradients_agree(z, values, 0 * gradients)


def test_it_says_when_it_cannot_tell():
    z, values, gradients = runs(bowl, (4, 2), 0)
    check = check_gradients(z, values, gradients, np.ones_like(z))
    assert not check.confirmed
    assert "cannot confirm" in check.evidence[0]


def test_missing_and_wild_gradients_do_not_condemn_the_rest():
    z, values, gradients = runs(ridge, (100, 5), 0)
    gradients[3], gradients[7] = np.nan, 1e6
    assert check_gradients(z, values, gradients, np.ones_like(z)).confirmed
    assert gradients_agree(z, 0 * values, 0 * z)
