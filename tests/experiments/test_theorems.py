import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ridge_explorer.experiments.theorems import check_estimated, check_theorems
from ridge_explorer.theory.bounds import error_bound, gradient_bound


def test_an_exact_ridge_has_a_null_space_and_is_stationary():
    theorems = check_theorems(0.0)
    assert theorems.eigenvalues[1] > 0.1 and theorems.eigenvalues[2] < 1e-14
    assert theorems.error.measured < 1e-7 and theorems.gradient.measured < 1e-9


@given(st.floats(0.001, 1), st.integers(2, 200), st.integers(0, 100))
def test_every_bound_holds(departure, n_runs, seed):
    theorems, (estimated, _) = check_theorems(departure), check_estimated(departure, n_runs, seed)
    for claim in theorems.error, theorems.gradient, estimated:
        assert 0 < claim.measured < claim.bound
    assert theorems.error.bound < 2 * theorems.error.measured


def test_the_bounds_by_hand():
    eigenvalues = np.array([20.0, 12, 4, 4])
    assert error_bound(eigenvalues, 3) == 2
    assert error_bound(eigenvalues, 3, subspace_error=0.5) == 5
    assert gradient_bound(eigenvalues, 3, lipschitz=10) == pytest.approx(100)
