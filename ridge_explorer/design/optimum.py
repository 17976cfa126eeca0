"""The best design for an objective, by sequential quadratic programming from several runs."""

import itertools
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
lazy from scipy.optimize import minimize

from ridge_explorer.data.domain import Domain
from ridge_explorer.design.goal import Goal, Limit
from ridge_explorer.design.space import Space, scatter
from ridge_explorer.design.support import Coverage
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices, Mask
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.progress import checkpoint, track

_STARTS, _CORNERS = 8, 16
_MOST_VARIABLES = 60
_CANDIDATES, _PRICES = 1000, (10.0, 2.0, 0.5)
_INSIDE, _MOST_CHANGES = 1e-6, 30
_MOST_BACKTRACKS, _ASTRAY = 60, 0.01


class Infeasible(InputError):
    """No design was found that meets the constraints."""


@dataclass(frozen=True)
class Condition:
    """A function of designs (count, m) that must not be negative, and its gradient."""

    slack: Callable[[Array], Array]
    gradient: Callable[[Array], Array]


@one_blas_thread
def optimum(goal: Goal, domain: Domain, *, seed: int = 0) -> Array:
    """The normalised design that the surrogates say is best."""
    return optimum_in_trust_region(goal, domain, candidates(goal, domain, seed))[0]


def optimum_in_trust_region(
    goal: Goal, domain: Domain, pool: Array
) -> tuple[Array, list[Condition]]:
    """The optimum and its trust region, widened to the support radius if the constraints ask."""

    def within(region: list[Condition]) -> tuple[Array, list[Condition]]:
        search = Search(goal, domain, region)
        starts = search.promising(pool, _STARTS)
        if not region:  # Far from the runs, a surrogate has optima that no run leads to.
            lower, upper = Space(domain, goal.locked).box
            starts = np.vstack([starts, np.where(pool[-_CORNERS:] > 0, upper, lower)])
        return search.best(starts), region

    if goal.supported and goal.trust < 1:
        with suppress(Infeasible):
            return within(near_runs(goal, goal.trust))
    return within(near_runs(goal, 1.0) if goal.supported else [])


def near_runs(goal: Goal, share: float) -> list[Condition]:
    """For every output, a design must be within this share of the support radius of some run."""

    def near(coverage: Coverage, share: float) -> Condition:
        return Condition(
            lambda z: 1 - coverage.remoteness(z) / share**2,
            lambda z: -coverage.gradient(z) / share**2,
        )

    return [
        condition
        for support in (response.support for response in goal.responses)
        for condition in (
            near(support.shadow, 1.0),
            near(support.along, share),
            near(support.overall, share),
        )
    ]


def candidates(goal: Goal, domain: Domain, seed: int) -> Array:
    """Designs to start from: the best runs, some of the others, and random ones."""
    points = goal.response.points
    best = _ranked(*_standing_of_runs(goal))[: _CANDIDATES // 5]
    some = np.arange(0, len(points), -(-len(points) // _CANDIDATES))
    return np.vstack([points[np.union1d(best, some)], scatter(domain, _CANDIDATES // 4, seed)])


def _standing_of_runs(goal: Goal) -> tuple[Array, Array]:
    """Each run's cost and its miss of the constraints that it has results for, at unit scale."""
    response, misses = goal.response, np.zeros(len(goal.response.rows))
    for limit in goal.limits:
        _, own, theirs = np.intersect1d(response.rows, limit.response.rows, return_indices=True)
        misses[own] -= np.minimum(limit.slack(limit.response.values[theirs]), 0)
    return goal.sign * response.values / response.scale, misses


def _ranked(costs: Array, misses: Array) -> Indices:
    """Positions, best first, by a high, a middling and a low price for a miss in turn.

    The optimum is often beside a run that just misses a constraint.
    """
    turns = np.column_stack([np.argsort(costs + price * misses) for price in _PRICES]).ravel()
    return turns[np.sort(np.unique(turns, return_index=True)[1])]


class Search:
    """An objective, its constraints and any further `conditions`, at about unit scale."""

    def __init__(self, goal: Goal, domain: Domain, conditions: Sequence[Condition]) -> None:
        self._goal, self._space = goal, Space(domain, goal.locked)
        self._conditions = [*map(_within_limit, goal.limits), *_derived_inside(domain), *conditions]
        self._middle = float(np.median(goal.response.values))

    def promising(self, designs: Array, count: int) -> Array:
        """The best few of `designs`, then others spread over the better half."""
        designs = self._space.valid(designs)
        order = _ranked(self._cost(designs), self._violation(designs))
        best = count - count // 4
        spaced = np.linspace(0, len(order) // 2, count // 4 + 1).astype(int)
        return designs[order[np.union1d(np.arange(min(best, len(order))), spaced)]]

    def best(self, starts: Array) -> Array:
        """The best design that meets every condition, of the starts and where they lead."""
        starts = self._space.valid(starts)
        best = self._least(np.vstack([*map(self._settle, track(starts, "Optimising")), starts]))
        for _ in range(_MOST_CHANGES):
            others = self._space.neighbours(best)
            found = np.vstack([best, *(self._descend(z, self._space.smooth) for z in others)])
            if np.array_equal(better := self._least(found), best):
                break
            best = better
        if self._violation(best[None]).item() > 0:
            raise Infeasible(self._explain(best))
        return best

    def _least(self, designs: Array) -> Array:
        """The best of the designs that meet every condition, or else the nearest to doing so."""
        return designs[np.lexsort([self._cost(designs), self._violation(designs)])[0]]

    def _settle(self, start: Array) -> Array:
        """Integers move freely at first. They are then rounded, and the others make up for it."""
        space = self._space
        relaxed = space.free & ~space.domain.categorical
        found = self._descend(start, relaxed)
        whole = np.array_equal(relaxed, space.smooth)
        return found if whole else self._descend(space.valid(found), space.smooth)

    def _cost(self, designs: Array) -> Array:
        response = self._goal.response
        return self._goal.sign * (response.model.predict(designs) - self._middle) / response.scale

    def _slacks(self, designs: Array) -> Array:
        return np.array([c.slack(designs) for c in self._conditions]).reshape(-1, len(designs))

    def _violation(self, designs: Array) -> Array:
        return np.maximum(-self._slacks(designs), 0).sum(axis=0)

    def _descend(self, start: Array, free: Mask) -> Array:
        (lower, upper), domain, response = self._space.box, self._space.domain, self._goal.response
        moves, bounds = self._variables(start, free)
        if not len(moves):
            return start

        @lru_cache(maxsize=1)
        def at(place: bytes) -> Array:
            checkpoint()
            return domain.complete(
                np.clip(start + np.frombuffer(place) @ moves, lower, upper)[None]
            )

        def design(t: Array) -> Array:
            return at(t.tobytes())

        def chain(gradients: Array, t: Array) -> Array:
            unclipped = np.abs(start + t @ moves - design(t)) < 1e-12
            return (domain.pull_back(gradients, design(t)) * unclipped) @ moves.T

        def give_up(intermediate_result: Any) -> None:
            """Far from any design that meets the conditions, SLSQP backtracks without end."""
            backtracks = at.cache_info().misses - next(iterations)
            if (
                backtracks > _MOST_BACKTRACKS
                and self._violation(design(intermediate_result.x)) > _ASTRAY
            ):
                raise StopIteration

        factor, iterations = self._goal.sign / response.scale, itertools.count(1)
        conditions = {
            "type": "ineq",
            "fun": lambda t: self._slacks(design(t))[:, 0] - _INSIDE,
            "jac": lambda t: chain(np.vstack([c.gradient(design(t)) for c in self._conditions]), t),
        }
        result = minimize(
            lambda t: self._cost(design(t))[0],
            np.zeros(len(moves)),
            jac=lambda t: chain(response.model.gradient(design(t)) * factor, t)[0],
            method="SLSQP",
            bounds=bounds,
            constraints=conditions if self._conditions else (),
            callback=give_up,
            options={"maxiter": 100, "ftol": _INSIDE / 10},
        )
        return design(np.nan_to_num(result.x))[0]

    def _variables(self, start: Array, free: Mask) -> tuple[Array, Array | None]:
        """A move per variable, and their bounds: the free inputs or, if many, the directions.

        Moving along the directions and clipping to the box reaches all that the box can give.
        """
        lower, upper = self._space.box
        if free.sum() <= _MOST_VARIABLES:
            return np.eye(len(free))[free], np.column_stack([lower - start, upper - start])[free]
        leading = [response.directions[:, :_MOST_VARIABLES] for response in self._goal.responses]
        return np.linalg.qr(np.hstack(leading) * free[:, None]).Q.T * free, None

    def _explain(self, nearest: Array) -> str:
        goal = self._goal
        where = "that the runs support" if goal.supported else "inside the bounds"
        if not goal.shortfall(nearest[None])[0]:
            return f"No design {where} was found. Unlock some inputs, or allow extrapolation."
        reached = (
            f"{limit.response.label} = {limit.predict(nearest[None])[0]:.4g}"
            for limit in goal.limits
        )
        return (
            f"No design {where} was found with "
            f"{' and '.join(limit.describe() for limit in goal.limits)}. "
            f"The nearest found has {' and '.join(reached)}."
        )


def _within_limit(limit: Limit) -> Condition:
    factor = limit.sign / limit.response.scale
    return Condition(lambda z: limit.slack(limit.predict(z)), lambda z: factor * limit.gradient(z))


def _derived_inside(domain: Domain) -> list[Condition]:
    def side(position: int, sign: int, bound: float) -> Condition:
        slope = sign * (np.arange(domain.size) == position)
        return Condition(lambda z: z @ slope - sign * bound + 1e-9, lambda z: slope + 0 * z)

    return [
        side(int(position), sign, corner[position])
        for position in np.flatnonzero(domain.derived)
        for sign, corner in zip((1, -1), domain.box, strict=True)
    ]
