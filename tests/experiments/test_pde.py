import numpy as np
import pytest

from ridge_explorer.data.demos import demo_path
from ridge_explorer.experiments.pde import active_kriging, full_kriging, pde_runs

each_length = pytest.mark.parametrize("name", ["long", "short"])


@each_length
def test_shipped_runs_are_the_models(name):
    runs = pde_runs(name)
    values, gradients = runs.problem.evaluate(runs.points[[0, 299, 599]])
    assert values == pytest.approx(runs.values[[0, 299, 599]], rel=1e-9)
    with np.load(demo_path("poisson.npz")) as arrays:
        assert gradients[:2] == pytest.approx(arrays[f"{name}_gradients"][[0, 299]], abs=1e-7)


@each_length
def test_the_active_spectrum_has_a_gap_that_the_expansion_lacks(name):
    runs = pde_runs(name)
    assert runs.eigenvalues[0] > 300 * runs.eigenvalues[1]
    assert runs.problem.field.eigenvalues[0] < 6 * runs.problem.field.eigenvalues[1]


def test_five_runs_on_one_variable_rival_five_hundred_on_all():
    def errors(name):
        predictions = active_kriging(name).predicted, full_kriging(name)
        return [pde_runs(name).test_error(predicted) for predicted in predictions]

    (long_active, long_full), (short_active, short_full) = errors("long"), errors("short")
    assert long_active < long_full / 2
    assert short_active < 1.2 * short_full < 0.2
