import numpy as np
import pytest

from ridge_explorer.experiments.counterexample import counterexample_sweep, errors
from ridge_explorer.experiments.sweep import shape_sweep
from ridge_explorer.models.counterexample import Counterexample
from ridge_explorer.numerics.quadrature import gauss_hermite
from ridge_explorer.theory.ridge_error import error_by_rule, ridge_error


def test_a_ridge_collapses_along_its_active_direction():
    sweep = shape_sweep("ridge")
    assert sweep.active == pytest.approx(np.degrees(np.arctan2(3, 4)))
    assert sweep.optimum == round(sweep.active)
    along, values, _ = sweep.shadow(sweep.active)
    assert values == pytest.approx(along + np.sin(2 * along))


def test_the_bowl_prefers_no_direction():
    sweep = shape_sweep("bowl")
    assert sweep.eigenvalues == pytest.approx([4, 4])
    assert sweep.errors == pytest.approx(np.ones(181))


def test_the_active_start_is_trapped_in_a_narrow_basin():
    sweep = counterexample_sweep(Counterexample())
    assert sweep.eigenvalues == pytest.approx([50 * np.pi**2, 25])
    assert (sweep.active, sweep.optimum) == (90, 0)
    assert [sweep.error(0), sweep.error(90)] == pytest.approx([0.25, 12.5])
    assert sweep.angles[sweep.basin][[0, -1]] == pytest.approx([87, 93], abs=0.3)
    assert [sweep.descent(start)[-1] for start in (88, 90, 86, 94, 180)] == [90, 90, 0, 0, 0]


def test_a_slow_wave_leaves_the_heuristic_right():
    sweep = counterexample_sweep(Counterexample(frequency=2 * np.pi))
    assert sweep.active == sweep.optimum == 0


def test_the_papers_rules_give_the_papers_numbers():
    paper, exact = (counterexample_sweep(Counterexample(), as_in_paper=p) for p in (True, False))
    assert paper.eigenvalues == pytest.approx([526.4, 25], rel=1e-4)
    assert paper.optimum == exact.optimum == 0
    assert np.abs(paper.errors - exact.errors).max() == pytest.approx(0.0104, abs=2e-4)


@pytest.mark.parametrize("f", [Counterexample(), Counterexample(1.0, 1.5)])
def test_the_formula_is_the_quadrature(f):
    angles, rule = np.linspace(0, np.pi, 19), gauss_hermite(41)
    assert errors(f, angles) == pytest.approx(ridge_error(f, angles), abs=1e-8)
    assert errors(f, angles, rule) == pytest.approx([error_by_rule(f, a, rule) for a in angles])
