"""Batches of designs worth simulating next."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.domain import Domain
from ridge_explorer.design.goal import Goal
from ridge_explorer.design.optimum import Condition, Infeasible, Search, candidates, optimum
from ridge_explorer.design.response import Locked, Response, free_box, scatter
from ridge_explorer.design.what_if import nearest_runs
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.progress import checkpoint, track

_CANDIDATES = 2000
_OTHER_DIRECTIONS = 0.2
_LARGEST_MARGIN = 2.0
_APART = 0.05


@one_blas_thread
def runs_to_improve(
    response: Response, domain: Domain, count: int, *, locked: Locked | None = None, seed: int = 0
) -> Array:
    """Designs that fill the widest gaps between runs, mostly along the surrogate's directions."""
    count = limits.whole_number(count, 1, limits.DESIGNS, "The number of runs")
    pool = scatter(domain, _CANDIDATES, seed).clip(*free_box(domain, locked))
    basis = response.model.basis
    slopes = response.model.gradient(pool[:200]) @ basis / response.scale
    weights = np.sqrt(np.mean(slopes**2, axis=0))
    stretch = basis * weights / (np.linalg.norm(weights) or 1.0)

    def embed(z: Array) -> Array:
        return np.hstack([z @ stretch, z * (_OTHER_DIRECTIONS / np.sqrt(len(basis)))])

    places, gaps = embed(pool), np.full(len(pool), np.inf)
    for start in range(0, len(response.points), 1000):
        checkpoint()
        gaps = np.minimum(gaps, _squared_gaps(places, embed(response.points[start : start + 1000])))
    taken: list[int] = []
    while len(taken) < count and (not taken or gaps.max() > 1e-12):
        taken.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, _squared_gaps(places, places[taken[-1:]]))
    return pool[taken]


@one_blas_thread
def runs_towards(goal: Goal, domain: Domain, count: int, *, seed: int = 0) -> Array:
    """The optimum, then optima under ever safer limits, each apart from the runs and the others.

    The margins rise to twice each limit's held-out error, so some should meet the real limits.
    """
    count = limits.whole_number(count, 1, limits.DESIGNS, "The number of runs")
    best, pool = optimum(goal, domain, seed=seed), candidates(goal, domain, seed)
    points = goal.response.points
    known, batch = points[nearest_runs(points, best, 200)[0]], list[Array]()
    nudges = _APART * np.random.default_rng(seed).standard_normal((count, len(best)))
    margins = _LARGEST_MARGIN * np.linspace(0, 1, count) ** 2
    for step in track(range(count), "Proposing runs"):
        apart = _apart_from(np.vstack([known, *batch]))
        for margin in (margins[step], 0.0):
            search = Search(_tightened(goal, margin), domain, (apart,))
            nearby = np.clip(best + nudges[step], *free_box(domain, goal.locked))
            with suppress(Infeasible):
                batch.append(search.best(np.vstack([nearby, search.promising(pool, 2)])))
                break
    return np.array(batch or [best])


def _tightened(goal: Goal, margin: float) -> Goal:
    safer = (
        replace(limit, value=limit.value + limit.sign * margin * limit.response.typical_error)
        for limit in goal.limits
    )
    return replace(goal, limits=tuple(safer))


def _apart_from(others: Array) -> Condition:
    """The inputs must differ from those of every one of `others` by `_APART`, root mean square."""
    unit = _APART * np.sqrt(others.shape[1])

    def offsets(z: Array) -> Array:
        nearest = np.argmax(z @ others.T - np.vecdot(others, others) / 2, axis=1)
        return (z - others[nearest]) / unit

    return Condition(lambda z: np.sum(offsets(z) ** 2, axis=1) - 1, lambda z: 2 * offsets(z) / unit)


def _squared_gaps(places: Array, others: Array) -> Array:
    nearest = np.min(np.vecdot(others, others) - 2 * places @ others.T, axis=1)
    return nearest + np.vecdot(places, places)
