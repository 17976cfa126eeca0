from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from ridge_explorer.design.goal import Goal, Limit
from ridge_explorer.design.optimum import optimum
from ridge_explorer.design.trade_off import (
    feasible_region,
    pareto_front,
    principal_angles,
    trade_off,
)
from ridge_explorer.errors import InputError
from ridge_explorer.study.decisions import Condition, Objective
from ridge_explorer.study.sources import open_files


@pytest.fixture(scope="module")
def wing(cube, response):
    """Least x1² + x2² with x1 + x2 ≥ L is L²/2, at x1 = x2 = L/2."""

    def build(n_inputs=4, scale=1.0, error=0.0):
        points = cube(n_inputs).sample(400, 0)
        drag = response(lambda z: scale * np.sum(z[:, :2] ** 2, axis=1), points, 2, 2, "Drag")
        lift = response(lambda z: z[:, :2].sum(axis=1) / scale, points, label="Lift", error=error)
        return Goal(drag, limits=(Limit(lift, 0.8 / scale, at_least=True),))

    return build


@pytest.mark.parametrize(("n_inputs", "scale"), [(2, 1), (4, 1e-120), (4, 1e120), (70, 1)])
def test_the_constrained_optimum_is_exact(cube, wing, n_inputs, scale):
    goal = wing(n_inputs, scale)
    design = optimum(goal, cube(n_inputs))
    assert design[:2] == pytest.approx([0.4, 0.4], abs=1e-3)
    assert goal.shortfall(design[None]) == 0


def test_locks_and_upper_limits_are_kept(cube, wing):
    goal = wing()
    assert optimum(replace(goal, locked={0: 0.1}), cube(4))[:2] == pytest.approx([0.1, 0.7], 1e-4)
    most_lift = Goal(goal.limits[0].response, True, (Limit(goal.response, 0.5, at_least=False),))
    assert optimum(most_lift, cube(4))[:2] == pytest.approx([0.5, 0.5], abs=1e-3)
    everything = dict.fromkeys(range(4), 0.5)
    assert (optimum(replace(goal, locked=everything, supported=False), cube(4)) == 0.5).all()


def test_the_optimum_stays_near_the_runs_unless_told(cube, response):
    f = response(lambda z: z.sum(axis=1), cube(10).sample(200, 0))
    cautious = optimum(Goal(f), cube(10))
    assert f.support.covers(cautious[None]).all()
    assert -9 < cautious.sum() < f.values.min()
    assert optimum(Goal(f, supported=False), cube(10)) == pytest.approx(-np.ones(10))


def test_an_impossible_constraint_says_how_near_it_gets(cube, wing):
    goal = wing()
    goal = replace(goal, limits=(replace(goal.limits[0], value=3),), supported=False)
    with pytest.raises(InputError, match=r"Lift ≥ 3\. The nearest found has Lift = 2\."):
        optimum(goal, cube(4))


def test_the_trade_off_follows_the_exact_curve_below_the_runs(cube, wing):
    goal = wing()
    found = trade_off(goal, cube(4))
    lift, drag = found.curve.T
    assert len(lift) > 5
    assert drag == pytest.approx(lift**2 / 2, abs=1e-4)
    least = np.argmin(np.where(found.runs[:, 0] >= 0.8, found.runs[:, 1], np.inf))
    assert least in found.pareto


def test_the_pareto_front_is_what_nothing_dominates():
    costs = np.random.default_rng(0).random((200, 2))
    beaten = (costs[:, None] > costs).all(axis=2).any(axis=1)
    assert sorted(pareto_front(costs)) == np.flatnonzero(~beaten).tolist()


def test_the_feasible_share_is_the_area_of_the_corner(cube, wing):
    _, feasible = feasible_region(wing(), cube(4), 20_000, 0)
    assert feasible.mean() == pytest.approx(1.2**2 / 8, abs=0.01)


def test_principal_angles():
    tilted = np.array([[1, 0], [0, np.sqrt(3) / 2], [0, 0.5]])
    assert principal_angles(np.eye(3, 2), tilted) == pytest.approx([0, 30])


def test_a_poorer_surrogate_keeps_the_optimum_closer_to_the_runs(cube, response):
    points = cube(10).sample(200, 0)
    exact, poor = (
        optimum(Goal(response(lambda z: z.sum(axis=1), points, error=error)), cube(10))
        for error in (0.0, 0.5)
    )
    assert cdist([poor], points).min() < cdist([exact], points).min() / 2


@pytest.mark.thorough
def test_a_wings_optimum_is_no_worse_than_its_trade_off_curve(shared):
    study = open_files(*sorted((shared / "onera_m6").iterdir()))
    search = study.search(Objective(constraints=(Condition("Lift", ">=", 0.3),), near_runs=False))
    drag = search.optimum()[0].predictions["Drag"][0]
    lifts, drags = search.trade_off().curve.T
    assert drag <= drags[lifts >= 0.3].min() + 1e-9
