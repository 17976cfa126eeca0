import ctypes
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ridge_explorer as rx
from ridge_explorer.experiments.starts import error_grid, model_orders, standing, start_grid
from ridge_explorer.numerics.subspaces import principal_directions


@pytest.mark.parametrize("n_gradients", [10, None])
def test_the_active_start_begins_lowest_in_every_cell(naca, n_gradients):
    points, values, gradients = naca
    eigenvectors = principal_directions(gradients[:n_gradients])[1]
    cells = list(start_grid(points[:400], values[:400], eigenvectors, n_random=1))
    assert len(cells) == 16
    for cell in cells:
        assert cell.kinds == ("active", "identity", "random") and cell.residuals.shape == (3, 21)
        assert cell.residuals[0, 0] < cell.residuals[1:, 0].min() / 2
        assert (np.diff(cell.residuals) <= 1e-12).all()


@pytest.fixture
def small():
    points = np.random.default_rng(0).uniform(-1, 1, (40, 2))
    return points, np.exp(points @ [0.6, 0.8]), np.array([[0.6, -0.8], [0.8, 0.6]])


def test_an_executor_gives_the_same_cells(small):
    with ThreadPoolExecutor(2) as executor:
        apart = [cell.residuals for cell in start_grid(*small, n_random=1, executor=executor)]
    assert np.array_equal(apart, [cell.residuals for cell in start_grid(*small, n_random=1)])


def test_the_error_is_equation_32_on_the_second_half(small):
    points, values, eigenvectors = small
    *_, last = error_grid(*small, n_random=1)
    assert (last.dimension, last.degree, last.n_runs) == (1, 5, 20)
    fit = rx.fit_ridge(
        points[:20], values[:20], 1, 5, start=eigenvectors[:, :1], method="alternating"
    )
    misses = np.abs(values[20:] - fit.predict(points[20:]))
    assert last.errors["active"] == pytest.approx(np.mean(misses / values[20:]))


def test_cells_with_too_few_runs_are_left_out():
    assert set(model_orders(1000, 18)) - set(model_orders(100, 18)) == {(4, 5)}
    with pytest.raises(rx.InputError, match="2 inputs"):
        start_grid(np.ones((9, 1)), np.ones(9), np.eye(1))


def test_equation_32_is_refused_for_outputs_near_zero(small):
    points, values, eigenvectors = small
    with pytest.raises(rx.InputError, match="meaningless"):
        error_grid(points, values - 1, eigenvectors)


@pytest.mark.parametrize("grid", [start_grid, error_grid])
def test_exact_fits_tie_and_lapack_has_no_complaint(small, grid, capfd):
    points, _, eigenvectors = small
    cells = list(grid(points, 3 + points @ [0.6, 0.8], eigenvectors, n_random=1))
    assert {standing(cell.final) for cell in cells[-4:]} == {"level"}
    ctypes.CDLL(None).fflush(None)  # LAPACK prints through C's buffer.
    assert capfd.readouterr() == ("", "")


def test_one_percent_is_a_tie():
    scores = [[1, 1.02, 5], [1, 1.005, 5], [1.005, 5, 1], [1.02, 5, 1]]
    assert [standing(row) for row in np.array(scores)] == ["ahead", "level", "level", "behind"]
