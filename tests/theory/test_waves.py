import numpy as np
import pytest

from ridge_explorer.numerics.differences import complex_step
from ridge_explorer.numerics.subspaces import random_basis
from ridge_explorer.theory.ridge_error import ridge_error
from ridge_explorer.theory.waves import Waves


def waves_in(m):
    rng = np.random.default_rng(m)
    return Waves(rng.standard_normal(4), rng.standard_normal((4, m)) / 2, rng.uniform(0, 6, 4))


def test_error_and_its_gradient_match_quadrature_in_the_plane():
    waves, basis = waves_in(2), np.array([[np.cos(1)], [np.sin(1)]])
    behind, here, ahead = ridge_error(
        lambda *x: waves.values(np.stack(x, axis=-1)), [0.999, 1, 1.001]
    )
    assert waves.ridge_error(basis) == pytest.approx(here)
    slope = np.linalg.norm(waves.grassmann_gradient(basis))
    assert slope == pytest.approx(abs(ahead - behind) / 0.002, rel=1e-4)


def test_closed_forms_match_monte_carlo():
    waves, rng = waves_in(5), np.random.default_rng(0)
    points, basis = rng.standard_normal((200_000, 5)), random_basis(5, 2, rng)
    gradients = waves.gradients(points)
    assert gradients[:5] == pytest.approx(complex_step(waves.values, points[:5]))
    assert np.linalg.norm(gradients, axis=1).max() <= waves.lipschitz
    assert gradients.T @ gradients / len(points) == pytest.approx(waves.gradient_matrix(), abs=0.01)
    misses = waves.values(points) - waves.conditional_mean(basis).values(points)
    assert np.mean(misses**2) / 2 == pytest.approx(waves.ridge_error(basis), rel=0.01)
