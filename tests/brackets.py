"""A bracket of the project's own, with continuous, integer, yes/no and categorical inputs."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.stats import qmc

RANGES = {"Thickness": (2, 8), "Width": (30, 60), "Length": (100, 300), "Load": (1, 5)}
MATERIALS = {"aluminium": (2.7, 1.3), "steel": (7.85, 0.9), "titanium": (4.5, 0.5)}
RIBS, GUSSETS = range(1, 6), ("no", "yes")
SCATTER = {"Thickness": 0.15, "Width": 0.5, "Load": 0.2}
LOCKED = {"Load": 3.0, "Length": 200.0}


def with_results(x):
    density, factor = np.array([MATERIALS[name] for name in x.Material]).T
    gusset = (x.Gusset == "yes").to_numpy()
    volume = x.Thickness * x.Length * (x.Width + 4 * x.Ribs) + 3000 * gusset
    stiffness = x.Thickness**2 * (x.Width + 12 * np.sqrt(x.Ribs)) * (1 + 0.25 * gusset)
    stress = 60 * factor * x.Load * x.Length / stiffness + 2 * x.Load
    return x.assign(Mass=1e-6 * density * volume, Stress=stress)


def brackets(n_runs, seed=0):
    unit = qmc.LatinHypercube(7, rng=seed).random(n_runs)
    x = pd.DataFrame(qmc.scale(unit[:, :4], *np.transpose([*RANGES.values()])), columns=[*RANGES])
    for k, (name, levels) in enumerate(
        {"Ribs": RIBS, "Gusset": GUSSETS, "Material": MATERIALS}.items()
    ):
        x[name] = np.array(list(levels))[(unit[:, 4 + k] * len(levels)).astype(int)]
    return with_results(x)


def true_yield(design, limit, n_parts=200_000):
    parts = pd.DataFrame([dict(design)]).loc[np.zeros(n_parts, int)].reset_index(drop=True)
    rng = np.random.default_rng(0)
    for name, sd in SCATTER.items():
        parts[name] += sd * rng.standard_normal(n_parts)
    return float((with_results(parts).Stress <= limit).mean())


def lightest(limit, wanted):
    """The least true mass at this yield, over every discrete choice and a grid of widths."""
    masses = []
    for ribs, gusset, material, width in product(RIBS, GUSSETS, MATERIALS, (30, 40, 60)):
        design = LOCKED | {"Ribs": ribs, "Gusset": gusset, "Material": material, "Width": width}
        parts = pd.DataFrame([design] * 2000).astype({"Width": float})
        offsets = pd.DataFrame(qmc.MultivariateNormalQMC([0] * 3, rng=0).random(2048)[:2000])
        parts["Width"] += SCATTER["Width"] * offsets[1]
        parts["Load"] += SCATTER["Load"] * offsets[2]
        unit = with_results(parts.assign(Thickness=1.0)).Stress - 2 * parts.Load

        def excess(t, unit=unit, parts=parts, offsets=offsets):
            stress = unit / (t + SCATTER["Thickness"] * offsets[0]) ** 2 + 2 * parts.Load
            return np.quantile(stress, wanted) - limit

        if excess(8) < 0:
            thickness = 2 if excess(2) < 0 else brentq(excess, 2, 8, xtol=1e-3)
            masses.append(with_results(pd.DataFrame([design | {"Thickness": thickness}])).Mass[0])
    return min(masses)
