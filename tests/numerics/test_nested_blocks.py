import numpy as np
import pytest
from scipy.linalg import expm

from ridge_explorer.numerics.nested_blocks import block_norms


@pytest.mark.parametrize("turn", [0, 1e-9, 0.01, 1])
@pytest.mark.parametrize(
    ("m", "columns", "tolerance"), [(12, 12, 1e-9), (60, 60, 0.03), (90, 31, 0.03)]
)
def test_the_norms_are_those_of_the_blocks(turn, m, columns, tolerance):
    rng, apart = np.random.default_rng(m), np.abs(np.arange(m)[:, None] - np.arange(m))
    mixing = turn * rng.normal(size=(4, m, m)) / (1 + apart)
    rotations = expm(mixing - mixing.mT)[..., :columns]
    exact = [np.linalg.norm(rotations[:, k:, :k], 2, axis=(1, 2)) for k in range(1, columns)]
    found = block_norms(rotations)
    np.testing.assert_allclose(found.T, exact, rtol=tolerance)
    assert found.mean() == pytest.approx(np.mean(exact), rel=1e-3)
