from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ridge_explorer.numerics.dependence import independent_groups


def tied(points):
    return [group.tolist() for group in independent_groups(points, 0) if len(group) > 1]


@pytest.mark.parametrize(
    ("derive", "group"),
    [
        (lambda x: x[0] - 2 * x[3], [0, 3, 6]),
        (lambda x: x[1] * x[2], [1, 2, 6]),
        (lambda x: (2 + x[1]) / (2 + x[4]), [1, 4, 6]),
        (lambda x: x[5] ** 2, [5, 6]),
        (lambda x: np.exp(9 * x[2]), [2, 6]),
        (lambda x: -x.sum(axis=0), [0, 1, 2, 3, 4, 5, 6]),
        (lambda x: x[0] + 0.5 * np.sin(1e3 * x[1]), [0, 6]),
    ],
)
def test_a_derived_input_joins_its_sources(derive, group):
    points = np.random.default_rng(0).uniform(-1, 1, (120, 6))
    points = np.column_stack([points, derive(points.T)])
    assert tied(points) == tied(points * 1e-9 + 1e-8) == [group]


@given(st.integers(10, 200), st.integers(1, 40), st.integers(0, 999), st.booleans())
def test_independent_inputs_stay_apart(n_runs, n_inputs, seed, skewed):
    points = np.random.default_rng(seed).standard_normal((n_runs, n_inputs))
    assert not tied(np.exp(points) if skewed else points)


def test_planned_designs_are_not_dependence():
    rng = np.random.default_rng(0)
    corners = np.array(list(product([-1.0, 1.0], repeat=3)))
    designs = {
        "grid": np.array(list(product(range(4), range(3), range(5))), dtype=float),
        "fraction": np.column_stack([corners, corners[:, 0] * corners[:, 1]]),
        "one at a time": np.vstack([np.zeros(5), np.eye(5), -np.eye(5), np.eye(5) / 2]),
        "sweep": np.column_stack([rng.random((12, 5)).repeat(9, 0), np.tile(range(9), 12)]),
        "constant": np.column_stack([rng.random((30, 2)), np.ones((30, 2))]),
    }
    assert [name for name, points in designs.items() if tied(points)] == []
