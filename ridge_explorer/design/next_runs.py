"""Batches of designs worth simulating next."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer import limits
from ridge_explorer.data.domain import Domain
from ridge_explorer.design.goal import Goal, Limit
from ridge_explorer.design.optimum import Condition, Infeasible, Search, near_runs, optimum
from ridge_explorer.design.response import Response
from ridge_explorer.design.space import ROUNDING, Locked, Space
from ridge_explorer.design.trade_off import shared_runs
from ridge_explorer.design.what_if import nearest_runs
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.progress import checkpoint, track
from ridge_explorer.surrogate.model import Surrogate

_CANDIDATES = 2000
_OTHER_DIRECTIONS = 0.2
_STEPS, _MARGINS = (0.6, 1.4), (0.3, 1.5)
_MISS = 10.0
_APART = 0.05


@one_blas_thread
def runs_to_improve(
    response: Response, domain: Domain, count: int, *, locked: Locked | None = None, seed: int = 0
) -> Array:
    """Designs that fill the widest gaps between runs, mostly along the surrogate's directions."""
    count = limits.whole_number(count, 1, limits.DESIGNS, "The number of runs")
    pool = Space(domain, locked).sample(_CANDIDATES, seed)
    model, basis = response.model, response.model.basis
    slopes = model.coordinate_gradient(pool[:200]) @ basis / response.scale
    weights = np.sqrt(np.mean(slopes**2, axis=0))
    stretch = basis * weights / (np.linalg.norm(weights) or 1.0)

    def embed(z: Array) -> Array:
        others = z * (_OTHER_DIRECTIONS / np.sqrt(len(basis)))
        return np.hstack([model.coordinates(z) @ stretch, others])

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
    """The optimum, then ever longer steps from the best real runs, under ever safer limits.

    Each step uses surrogates corrected to match its run, in a trust region around that run.
    No design is close to a run or to another of the batch.
    """
    count = limits.whole_number(count, 1, limits.DESIGNS, "The number of runs")
    best, main, box = (
        optimum(goal, domain, seed=seed),
        goal.response,
        Space(domain, goal.locked).box,
    )
    anchors, rng = _best_rows(goal, 1 + count // 4), np.random.default_rng(seed)
    batch = [best] if nearest_runs(main.points, best, 1)[1][0] > ROUNDING else []
    for k, boldness in enumerate(track(np.linspace(0, 1, count - len(batch)), "Proposing runs")):
        row = anchors[k % len(anchors)] if len(anchors) else None
        centre = best if row is None else main.points[np.searchsorted(main.rows, row)].clip(*box)
        radii = main.support.overall.radii * goal.trust * np.interp(boldness, (0, 1), _STEPS)
        radii = np.maximum(radii, _APART * np.sqrt(len(best)) * (2 + np.sqrt(k)))
        known = main.points[nearest_runs(main.points, centre, 200)[0]]
        conditions = _within(centre, radii), _apart_from(np.vstack([known, *batch]))
        starts = np.clip(centre + 2 * _APART * rng.standard_normal((2, len(best))), *box)
        local = _corrected(goal, row, float(np.interp(boldness, (0, 1), _MARGINS)))
        try:
            batch.append(Search(local, domain, conditions).best(starts))
        except Infeasible:
            nearby = np.clip(starts - centre + best, *box)
            supported = near_runs(goal, 1.0) if goal.supported else []
            with suppress(Infeasible):
                batch.append(Search(goal, domain, [*supported, conditions[1]]).best(nearby))
    return np.array(batch or [best])


@dataclass(frozen=True, eq=False)
class _Corrected(Surrogate):
    """A surrogate plus the plane that gives it a run's value, and its gradient if that is known."""

    anchor: Array
    shift: float
    tilt: Array

    def predict(self, points: ArrayLike) -> Array:
        return super().predict(points) + self.shift + (np.asarray(points) - self.anchor) @ self.tilt

    def gradient(self, points: ArrayLike) -> Array:
        return super().gradient(points) + self.tilt


def _corrected(goal: Goal, row: int | None, margin: float) -> Goal:
    """The goal on surrogates that match this run, with limits tighter by `margin` errors."""

    def matched(response: Response) -> Response:
        if row is None:
            return response
        k, model = np.searchsorted(response.rows, row), response.model
        anchor, slope = response.points[k], model.gradient(response.points[k])[0]
        tilt = (
            0 * slope
            if response.gradients is None
            else np.nan_to_num(response.gradients[k] - slope)
        )
        shift = response.values[k] - model.predict(anchor)[0]
        corrected = _Corrected(
            model.function, model.errors, anchor, shift, tilt, transform=model.transform
        )
        return replace(response, model=corrected)

    safer = (
        Limit(
            matched(limit.response),
            limit.value + limit.sign * margin * limit.response.typical_error,
            limit.at_least,
        )
        for limit in goal.limits
    )
    return replace(goal, response=matched(goal.response), limits=tuple(safer))


def _best_rows(goal: Goal, count: int) -> Indices:
    """The real runs that do best. Missing a limit by more than its error counts heavily."""
    main = goal.response
    rows, values = shared_runs(goal, ignored=len(goal.limits))
    merit = goal.sign * values[main] / main.scale
    for limit in goal.limits:
        miss = np.maximum(-limit.slack(values[limit.response]), 0)
        forgiven = limit.response.typical_error / limit.response.scale
        merit += miss / 2 + _MISS * np.maximum(miss - forgiven, 0)
    for position, value in goal.locked.items():
        merit += np.abs(main.points[np.searchsorted(main.rows, rows), position] - value)
    return rows[np.argsort(merit, kind="stable")[:count]]


def _within(centre: Array, radii: Array) -> Condition:
    return Condition(
        lambda z: 1 - np.sum(((z - centre) / radii) ** 2, axis=1),
        lambda z: -2 * (z - centre) / radii**2,
    )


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
