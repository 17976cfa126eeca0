import numpy as np
import pytest
from scipy.linalg import null_space
from scipy.optimize import brentq

from ridge_explorer.experiments.laws import LAWS, sample_law

UNITS = {"ρ": (1, -3, 0), "V": (0, 1, -1), "D": (0, 1, 0), "η": (1, -1, -1), "e": (0, 1, 0)}
"""The powers of mass, length and time."""
each_law = pytest.mark.parametrize("law", LAWS.values(), ids=LAWS)


def units(law):
    return np.array([UNITS[name] for name in law.inputs]).T


@each_law
def test_a_law_does_not_depend_on_the_units(law):
    typical = np.array([list(law.inputs.values())])
    converted = typical * np.exp(np.log([2.2, 3.28, 1 / 60]) @ units(law))
    assert law.formula(converted) == pytest.approx(law.formula(typical))
    assert not (units(law) @ np.transpose(list(law.groups.values()))).any()


@each_law
@pytest.mark.parametrize("factor", [1.1, 1.5, 3])
def test_only_the_logarithms_give_as_many_directions_as_groups(law, factor):
    plain, logged = (sample_law(law, factor, logarithms=taken) for taken in (False, True))
    n_groups = null_space(units(law)).shape[1]
    assert plain.values == pytest.approx(logged.values)
    assert plain.eigenvalues.min() > 1e-8
    assert logged.eigenvalues[n_groups - 1] > 1e-8 and logged.eigenvalues[n_groups] < 1e-20
    assert units(law) @ logged.weights == pytest.approx(np.zeros(3), abs=1e-10)
    assert logged.exponents == pytest.approx(logged.weights)


def test_the_spheres_direction_is_the_reynolds_number():
    runs = sample_law(LAWS["sphere"], 3, logarithms=True)
    assert runs.weights == pytest.approx([1, 1, 1, -1])
    reynolds = 100 * 3 ** (2 * runs.along)
    assert runs.values == pytest.approx(24 / reynolds + 6 / (1 + reynolds**0.5) + 0.4)


@pytest.mark.parametrize("reynolds", [5e3, 4e5, 3e7])
def test_the_pipes_friction_is_near_colebrooks(reynolds):
    root = brentq(lambda x: x + 2 * np.log10(2e-4 / 3.7 + 2.51 * x / reynolds), 1, 20)
    found = LAWS["pipe"].formula(np.array([[reynolds, 1, 1, 1, 2e-4]]))
    assert found == pytest.approx(root**-2, rel=0.02)
