"""Designs that fill the widest gaps between runs, where the solver is likely to succeed."""

from collections.abc import Callable

import numpy as np

from ridge_explorer import limits
from ridge_explorer.design.history import History
from ridge_explorer.design.local_models import failures_among, success_probability
from ridge_explorer.design.response import Response
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.progress import checkpoint

_CANDIDATES, _OTHER_DIRECTIONS = 2000, 0.2
_MOST_LABELS, _MOST_INPUTS, _SAFE, _FEWEST_SAFE = 300, 300, 0.85, 0.02


@one_blas_thread
def fill_gaps(
    history: History, count: int, response: Response | None = None, *, seed: int = 0
) -> Array:
    """With a `response`, gaps are measured mostly along its model's directions."""
    count = limits.whole_number(count, 1, limits.DESIGNS, "The number of runs")
    rng = np.random.default_rng([seed, len(history.taken)])
    pool = history.space.sample(_CANDIDATES, int(rng.integers(2**32)))
    embed = _along_directions(response, pool) if response else np.asarray
    places, gaps = embed(pool), np.full(len(pool), np.inf)
    for start in range(0, len(history.taken), 1000):
        checkpoint()
        gaps = np.minimum(gaps, _squared_gaps(places, embed(history.taken[start : start + 1000])))
    safety, chosen = _safety(history, pool, rng), list[int]()
    for _ in pool:
        k = int(np.lexsort([gaps, safety])[-1])
        safety[k] = -np.inf
        if history.is_new(pool[k], pool[chosen]):
            chosen.append(k)
            gaps = np.minimum(gaps, _squared_gaps(places, places[[k]]))
        if len(chosen) == count:
            break
    return pool[chosen]


def _safety(history: History, pool: Array, rng: np.random.Generator) -> Array:
    """Each design's probability of success, cut off at a level that is good enough."""
    runs, failed = rng.permutation(len(history.points)), ~history.done
    runs = np.concatenate([runs[kind[runs]][: _MOST_LABELS // 2] for kind in (failed, ~failed)])
    columns = np.argsort(-history.contrast(), kind="stable")[:_MOST_INPUTS]
    process = failures_among(history.points[runs][:, columns], failed[runs])
    probabilities = success_probability(process, pool[:, columns])
    return np.minimum(
        probabilities, min(_SAFE, float(np.quantile(probabilities, 1 - _FEWEST_SAFE)))
    )


def _along_directions(response: Response, pool: Array) -> Callable[[Array], Array]:
    model, basis = response.model, response.model.basis
    slopes = model.coordinate_gradient(pool[:200]) @ basis / response.scale
    weights = np.sqrt(np.mean(slopes**2, axis=0))
    stretch = basis * weights / (np.linalg.norm(weights) or 1.0)
    others = _OTHER_DIRECTIONS / np.sqrt(len(basis))
    return lambda z: np.hstack([model.coordinates(z) @ stretch, z * others])


def _squared_gaps(places: Array, others: Array) -> Array:
    nearest = np.min(np.vecdot(others, others) - 2 * places @ others.T, axis=1)
    return nearest + np.vecdot(places, places)
