import numpy as np
import pytest

from ridge_explorer.numerics.least_squares import least_squares


@pytest.mark.parametrize("repeated", [None, 3, 600])
def test_a_fit_by_halves_equals_numpys(repeated):
    rng = np.random.default_rng(0)
    terms, values = rng.normal(size=(601, 800)), rng.normal(size=800)
    if repeated:
        terms[repeated] = terms[0]
    _, errors, white = least_squares(terms, values)
    expected = values - np.linalg.lstsq(terms.T, values)[0] @ terms
    np.testing.assert_allclose(errors, expected, atol=1e-9)
    rows = white @ terms
    np.testing.assert_allclose(rows @ rows.T, np.eye(601 - bool(repeated)), atol=1e-9)
