import numpy as np
import pytest

from ridge_explorer.models.poisson import Poisson
from ridge_explorer.models.random_field import KarhunenLoeve


def test_mesh_order_is_two_against_the_series_solution():
    k = np.pi * np.arange(1, 200, 2)
    exact = 1 / 12 - np.sum(8 / (k**4 * np.cosh(k)))
    errors = [Poisson(1.0, cells).run(np.zeros(100))[0] - exact for cells in (8, 16, 32)]
    assert -np.diff(np.log2(np.abs(errors))) == pytest.approx([2, 2], abs=0.02)


@pytest.mark.parametrize("beta", [1.0, 0.01])
def test_mesh_order_is_two_with_a_random_coefficient(beta):
    point = np.random.default_rng(0).standard_normal(100)
    shipped, middle, fine = (Poisson(beta, cells).run(point)[0] for cells in (48, 96, 192))
    assert np.log2((middle - shipped) / (fine - middle)) == pytest.approx(2, abs=0.2)
    assert shipped == pytest.approx(fine, rel=2e-3)


def test_adjoint_matches_finite_differences_in_every_input():
    problem, point = Poisson(1.0, 8), np.random.default_rng(1).standard_normal(100)
    rises = [problem.run(point + e)[0] - problem.run(point - e)[0] for e in 1e-4 * np.eye(100)]
    assert problem.run(point)[1] == pytest.approx(np.array(rises) / 2e-4, abs=1e-10)


def test_solution_is_zero_on_three_sides():
    u = Poisson(1.0, 8).solution(np.ones(100))
    assert not (u[0].any() or u[-1].any() or u[:, 0].any())
    assert (u[1:-1, -1] > 0).all()


@pytest.mark.parametrize("beta", [1.0, 0.01])
def test_expansion_solves_the_kernels_eigenproblem(beta):
    ticks = (np.arange(2000) + 0.5) / 2000
    kernel = np.exp(-np.abs(ticks[::4, None] - ticks[::4]) / beta) / 500
    line = np.linalg.eigvalsh(kernel)[-100:]
    field = KarhunenLoeve(beta, 100)
    assert field.eigenvalues == pytest.approx(np.sort(np.outer(line, line), None)[:-101:-1], 0.01)
    modes = field.modes(*np.meshgrid(ticks[5::10], ticks[5::10])).reshape(-1, 100)
    modes /= np.sqrt(field.eigenvalues)
    assert modes.T @ modes / len(modes) == pytest.approx(np.eye(100), abs=0.01)
