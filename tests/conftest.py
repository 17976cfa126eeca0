import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's tables, which is no part of this repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is not beside this clone")
    return folder


@pytest.fixture(scope="session")
def expected(shared):
    return json.loads((shared / "expected.json").read_text())


@pytest.fixture(scope="session")
def naca(shared):
    """Normalised points, drag and its normalised gradients."""
    table = np.loadtxt(shared / "naca0012" / "NACA0012.txt", delimiter=",", skiprows=1)
    return table[:, 1:19] / 0.01, table[:, 20], table[:, 39:] * 0.01
