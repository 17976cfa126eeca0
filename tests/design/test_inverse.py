from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull
from scipy.spatial.distance import pdist

from ridge_explorer.design.inverse import designs_for_shadow, designs_for_target
from ridge_explorer.design.region import empty_cells, zonotope
from ridge_explorer.design.what_if import extrapolation, nearest_runs
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.subspaces import random_basis

SLOPE = np.array([3, -2, 1, 0.5, 0.01, 0])


def area(corners):
    x, y = corners.T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


@given(st.integers(0, 1000))
def test_the_zonotope_is_the_hull_of_the_corners_shadows(seed):
    rng = np.random.default_rng(seed)
    directions, lower, upper = rng.normal(size=(6, 2)), -rng.random(6), rng.random(6)
    directions[0, 1] = 0
    shadows = np.array(list(product(*zip(lower, upper, strict=True)))) @ directions
    assert area(zonotope(directions, lower, upper)) == pytest.approx(ConvexHull(shadows).volume)
    ends = zonotope(directions[:, :1], lower, upper)[:, 0]
    assert ends == pytest.approx([shadows[:, 0].min(), shadows[:, 0].max()])


def test_the_half_without_runs_is_marked(cube):
    points = np.abs(cube(2).sample(500, 0)) * [1, 2] - [0, 1]
    empty = empty_cells(zonotope(np.eye(2), *cube(2).box), points, 20)
    assert empty[:, :8].all()
    assert not empty[:, 10:].any()


def test_what_if_says_why_it_extrapolates(cube, response):
    domain = cube(6)
    f = response(lambda z: z @ SLOPE, domain.sample(300, 0) * 0.5, error=0.01)
    exact = response(lambda z: z @ SLOPE, f.points)
    assert not extrapolation(exact, domain, np.array([0, 0, 0, 0, 1, 1]))
    assert "directions" in extrapolation(exact, domain, np.sign(SLOPE))
    assert not extrapolation(f, domain, f.points[7])
    assert "x2 is outside" in extrapolation(f, domain, np.array([0, 2, 0, 0, 0, 0]))
    assert "directions" in extrapolation(f, domain, np.sign(SLOPE))
    assert "mix" in extrapolation(f, domain, np.array([0, 0, 0, 0, 1, 1]))
    near, distances = nearest_runs(f.points, f.points[7], 3)
    assert (near[0], distances[0]) == (7, 0)
    assert distances == pytest.approx(np.sort(np.linalg.norm(f.points - f.points[7], axis=1))[:3])


@pytest.mark.parametrize("scale", [1e-140, 1, 1e140])
@pytest.mark.parametrize("target", [0.01, 3.0, 35.0])
def test_designs_hit_the_target_inside_the_bounds_and_differ(cube, response, target, scale):
    domain = cube(6)
    f = response(lambda z: scale * (z @ SLOPE) ** 2, domain.sample(200, 0), degree=2)
    designs = designs_for_target(f.model, domain, f.points, target * scale, 5, locked={3: 0.5})
    assert (designs @ SLOPE) ** 2 == pytest.approx([target] * 5, abs=1e-6)
    assert np.abs(designs).max() <= 1
    assert (designs[:, 3] == 0.5).all()
    assert pdist(designs).min() > 0.5
    assert target > 10 or f.support.covers(designs).all()


def test_an_unreachable_target_gives_the_range(cube, response):
    domain = cube(6)
    f = response(lambda z: z @ SLOPE, domain.sample(50, 0))
    with pytest.raises(InputError, match=r"-6\.51 to 6\.51"):
        designs_for_target(f.model, domain, f.points, 7, 3)
    with pytest.raises(InputError, match=r"locked.* -0\.51 to 6\.51"):
        designs_for_target(f.model, domain, f.points, -1, 3, locked={0: 1})
    with pytest.raises(InputError, match="x1 is locked outside"):
        designs_for_target(f.model, domain, f.points, 0, 3, locked={0: 2})
    with pytest.raises(InputError, match="not attainable"):
        designs_for_target(f.model, domain, f.points, np.nan, 3)


def test_one_input_gives_only_the_designs_that_exist(cube, response):
    f = response(lambda z: z[:, 0] ** 2, cube(1).sample(20, 0), degree=2)
    designs = designs_for_target(f.model, cube(1), f.points, 0.25, 5)
    assert np.sort(designs[:, 0]) == pytest.approx([-0.5, 0.5])


def test_any_design_hits_a_constant_output(cube, response):
    f = response(lambda z: np.full(len(z), 0.1), cube(3).sample(20, 0))
    assert len(designs_for_target(f.model, cube(3), f.points, 0.1, 4)) == 4


@given(st.integers(0, 1000), st.integers(2, 20))
def test_shadow_points_are_reached_up_to_the_outline(cube, seed, n_inputs):
    domain, rng = cube(n_inputs), np.random.default_rng(seed)
    directions, points = random_basis(n_inputs, 2, rng), domain.sample(50, seed)
    corner = rng.choice(zonotope(directions, *domain.box))
    designs = designs_for_shadow(directions, domain, points, 0.99 * corner, 3)
    assert np.abs(designs @ directions - 0.99 * corner).max() < 1e-6
    assert np.abs(designs).max() <= 1
    with pytest.raises(InputError, match="not attainable"):
        designs_for_shadow(directions, domain, points, 1.01 * corner, 3)
