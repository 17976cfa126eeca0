"""The tables and models that the accuracy benchmark trains and tests on, and its printer."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ridge_explorer.models.catalogue import MODELS

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared" / "data"


@dataclass
class Case:
    name: str
    points: np.ndarray
    values: np.ndarray
    gradients: np.ndarray | None
    n_runs: int

    def splits(self):
        """Three blocks against the rows after 1,000, or three shuffles of a small table."""
        total, size = len(self.values), self.n_runs
        if total > 1500:
            return [(np.arange(size) + k * size, np.arange(1000, total)[:2000]) for k in range(3)]
        return [np.split(np.random.default_rng(k).permutation(total), [size]) for k in range(3)]


def _csv(path, header=1):
    return np.loadtxt(path, delimiter=",", skiprows=header)


def _aerodynamic(name, table, m, sizes):
    for k, output in [(1, "drag"), (0, "lift")]:
        gradients = table[:, 3 + (k + 1) * m :][:, :m]
        for size in sizes:
            yield Case(
                f"{name} {output}", table[:, 1 : m + 1], table[:, m + 1 + k], gradients, size
            )


def _outputs(name, outputs, points, values, size):
    for output, column in zip(outputs, values.T, strict=False):
        yield Case(f"{name} {output}", points, column, None, size)


def tables():
    yield from _aerodynamic("NACA 0012", _csv(SHARED / "naca0012/NACA0012.txt")[1:], 18, [50, 200])
    yield from _aerodynamic("Demo airfoil", _csv(ROOT / "demo_data/airfoil.csv"), 18, [200])
    yield from _aerodynamic("ONERA M6", _csv(SHARED / "onera_m6/ONERA-M6.txt"), 50, [200])

    cell = _csv(SHARED / "single_diode_pv/SingleDiodePV-Pmax.txt")
    cell[:, 2] = np.log(cell[:, 2])
    points = 2 * (cell[:, 1:6] - cell[:, 1:6].min(0)) / np.ptp(cell[:, 1:6], axis=0) - 1
    for size in (50, 200):
        yield Case("Solar cell", points, cell[:, 6], cell[:, 7:], size)

    points, values, gradients = (
        _csv(SHARED / f"lm104x/{part}.txt", 0) for part in ("inputs", "outputs", "gradients")
    )
    for k in range(2):
        yield Case(f"LM 104x {k + 1}", points, values[:, k], gradients[:, 105 * k :][:, :105], 200)

    points = np.loadtxt(SHARED / "hydrology/SC_ScatterParameters_grass.txt", skiprows=1)
    values = np.loadtxt(SHARED / "hydrology/ScatterSummary_grass.txt")
    yield from _outputs("Hydrology", ["latent", "sensible", "ground"], points, values, 200)
    jet = _csv(SHARED / "hyshot2/HyShotII30.txt", 0)
    yield Case("HyShot II", jet[:, :7], jet[:, 7], None, 35)
    path = SHARED / "dakota_cantilever/cantilever_sampling_tabular.dat"
    beam = np.loadtxt(path, skiprows=1, usecols=range(2, 12))
    names = ["mass", "stress", "displacement"]
    yield from _outputs("Cantilever", names, beam[:, :7], beam[:, 7:], 50)
    probes = np.load(SHARED / "probes/probes.npz")
    names = ["y1", "y2", "y3"]
    yield from _outputs(
        "Probes", names, probes["X"], np.column_stack([probes[n] for n in names]), 90
    )


def models():
    """Each built-in model on 400 random runs, of which 100 train."""
    for name, model in MODELS.items():
        points = model.domain.physical(model.domain.sample(400, 0, "random"))
        yield Case(name, points, *model.evaluate(points), 100)


def table(header, rows):
    print("|", " | ".join(header), "|\n|" + "---|" * len(header))
    for row in rows:
        cells = (f"{c:.3g}" if isinstance(c, float) else "" if c is None else str(c) for c in row)
        print("|", " | ".join(cells), "|", flush=True)
    print()
