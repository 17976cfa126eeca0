"""The built-in time series as users' tables, and its exact Sobol indices."""

import numpy as np
import pandas as pd

from ridge_explorer.models.catalogue import MODELS
from ridge_explorer.models.formulas import RINGING_TIMES, ringing

DOMAIN = MODELS["ringing"].domain
INPUTS = list(DOMAIN.names)
BOUNDS = {name: d.support for name, d in zip(INPUTS, DOMAIN.densities, strict=True)}


def designs(n_runs, seed=0):
    return pd.DataFrame(DOMAIN.physical(DOMAIN.sample(n_runs, seed, "latin")), columns=INPUTS)


def wide(n_runs=60, seed=0, name="y_{:g}".format):
    runs = designs(n_runs, seed)
    return runs.join(pd.DataFrame(ringing(runs.to_numpy()), columns=map(name, RINGING_TIMES)))


def long(n_runs=60, seed=0):
    runs = designs(n_runs, seed)
    rows = runs.loc[runs.index.repeat(len(RINGING_TIMES))].rename_axis("run").reset_index()
    return rows.assign(time=np.tile(RINGING_TIMES, n_runs), y=ringing(runs.to_numpy()).ravel())


def exact_indices():
    """First-order and total, each (times, inputs), from the moments of each input's factor."""
    nodes, weights = np.polynomial.legendre.leggauss(40)
    a, b, w, c = (
        np.mean(ends) + np.ptp(ends) / 2 * nodes[:, None] for ends in [*BOUNDS.values()][:4]
    )
    t = RINGING_TIMES
    factors = np.array([a + 0 * t, np.exp(-b * t), np.cos(w * t)])
    means, squares = (weights / 2 @ factors**k for k in (1, 2))
    drift = weights / 2 @ (c * t) ** 2
    variance = squares.prod(axis=0) - means.prod(axis=0) ** 2 + drift

    def shares(others):
        own = [(squares - means**2)[k] * np.delete(others, k, 0).prod(axis=0) for k in range(3)]
        return np.transpose([*own, drift, 0 * t, 0 * t] / variance)

    return shares(means**2), shares(squares)
