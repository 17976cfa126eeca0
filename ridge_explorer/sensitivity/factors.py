"""The inputs as independent factors, each a short list of weighted levels.

A continuous input's levels are quadrature nodes, so that every kind of factor is treated alike.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.sensitivity.dependence import independent_groups

_UNIFORM_NODES, _GAUSSIAN_NODES, _GAUSSIAN_TAIL = 16, 24, 4.5
_MOST_WHOLE_LEVELS, _MOST_GROUP_LEVELS, _MOST_RUNS = 12, 200, 5_000


@dataclass(frozen=True, eq=False)
class Factor:
    """One input, or several that move together. `levels` is (levels, inputs), normalised.

    `observed` says that the levels are the runs' own rather than nodes of the input's density.
    """

    inputs: Indices
    levels: Array
    weights: Array
    observed: bool

    def variance(self, values: Array) -> Array:
        """The variance of values given at the levels, along the last axis."""
        return self.centred(values) ** 2 @ self.weights

    def centred(self, values: Array) -> Array:
        return values - (values @ self.weights)[..., None]

    def pick(self, quantiles: Array) -> Indices:
        """The level at each quantile."""
        return np.searchsorted(np.cumsum(self.weights)[:-1], quantiles, side="right")


def factors_of(domain: Domain, points: Array, seed: int) -> list[Factor]:
    """Dependent inputs, switches and counts take the runs' values, and others their density's."""
    if len(points) > _MOST_RUNS:
        points = points[np.random.default_rng(seed).permutation(len(points))[:_MOST_RUNS]]
    physical = domain.physical(points)
    return [
        _observed(inputs, points[:, inputs])
        if len(inputs) > 1 or _is_discrete(physical[:, inputs[0]])
        else Factor(inputs, *_quadrature(bool(domain.gaussian[inputs[0]])), observed=False)
        for inputs in independent_groups(points, seed)
    ]


def points_at(factors: Sequence[Factor], picks: Indices) -> Array:
    """The normalised points (..., m) at which the factors are at the levels (..., factors)."""
    points = np.empty((*picks.shape[:-1], sum(len(factor.inputs) for factor in factors)))
    for k, factor in enumerate(factors):
        points[..., factor.inputs] = factor.levels[picks[..., k]]
    return points


def _is_discrete(column: Array) -> bool:
    """Two values, or a few consecutive whole numbers. Other grids sample a continuous input."""
    values = np.unique(column)
    if len(values) > min(_MOST_WHOLE_LEVELS, len(column) / 2):
        return False
    whole = round(values[0]) + np.arange(len(values), dtype=float)
    return len(values) <= 2 or bool(np.allclose(values, whole, rtol=0, atol=1e-9))


def _observed(inputs: Indices, columns: Array) -> Factor:
    """The distinct rows in order along their main axis, evenly thinned if there are many."""
    levels, tally = np.unique(columns, axis=0, return_counts=True)
    centred = levels - levels.mean(axis=0)
    axis = centred[-1] - centred[0]
    for _ in range(8):
        axis = centred @ axis @ centred
        axis /= np.abs(axis).max() or 1.0
    order = np.argsort(centred @ axis, kind="stable")
    if len(inputs) == 1 and _could_be_even(tally):
        tally = np.ones_like(tally)
    factor = Factor(inputs, levels[order], tally[order] / tally.sum(), observed=True)
    if len(levels) <= _MOST_GROUP_LEVELS:
        return factor
    quantiles = (np.arange(_MOST_GROUP_LEVELS) + 0.5) / _MOST_GROUP_LEVELS
    kept, tally = np.unique(factor.pick(quantiles), return_counts=True)
    return Factor(inputs, factor.levels[kept], tally / tally.sum(), observed=True)


def _could_be_even(tally: Indices) -> bool:
    """Whether equally likely levels could give these counts, by Pearson's test at about 1%."""
    freedom = len(tally) - 1
    statistic = np.sum((tally - tally.mean()) ** 2) / tally.mean()
    return bool(statistic <= freedom + 4 * np.sqrt(2 * freedom))


@cache
def _quadrature(gaussian: bool) -> tuple[Array, Array]:
    """Gauss–Legendre nodes. Gauss–Hermite ones would lie far beyond any run."""
    nodes, weights = np.polynomial.legendre.leggauss(
        _GAUSSIAN_NODES if gaussian else _UNIFORM_NODES
    )
    if gaussian:
        nodes = _GAUSSIAN_TAIL * nodes
        weights = weights * np.exp(-(nodes**2) / 2)
    return nodes[:, None], weights / weights.sum()
