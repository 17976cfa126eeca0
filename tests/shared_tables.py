"""How each folder of the shared tables is opened, on the command line and in the browser."""

from typing import NamedTuple

import numpy as np
import pytest


class Case(NamedTuple):
    folder: str
    files: tuple[str, ...]
    outputs: tuple[str, ...] = ()
    """The `--output` for each output of expected.json, where that is not its name."""
    exclude: str = ""


CASES = [
    Case("naca0012", ("NACA0012.txt", "bounds.csv")),
    Case("onera_m6", ("ONERA-M6.txt", "bounds.csv")),
    Case("single_diode_pv", ("SingleDiodePV-Pmax.txt", "bounds.csv")),
    Case("hyshot2", ("HyShotII35.txt", "bounds.csv"), exclude="15:16"),
    Case(
        "hydrology",
        ("SC_ScatterParameters_grass.txt", "ScatterSummary_grass.txt", "bounds.csv"),
        outputs=("@20", "@21", "@22"),
    ),
    Case("dakota_cantilever", ("cantilever_sampling_tabular.dat", "bounds.csv")),
    Case("probes", ("probes.npz",)),
]


def assert_same_direction(found, right):
    assert np.sign(np.dot(found, right)) * np.array(found) == pytest.approx(right, abs=1e-6)
