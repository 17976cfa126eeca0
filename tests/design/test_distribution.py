import numpy as np
import pytest

from ridge_explorer.design.distribution import distribution


def test_the_distribution_includes_the_surrogates_error(cube, response):
    f = response(lambda z: 5 + z[:, 0], cube(3).sample(30, 0), error=0.5)
    found = distribution(f.model, cube(3))
    moments = found.draws.mean(), found.draws.var()
    assert moments == pytest.approx((5, 1 / 3 + 0.25), abs=0.01)
    assert np.mean(found.draws > 6) == pytest.approx(0.125, abs=0.01)
    assert found.predicted.max() <= 6
