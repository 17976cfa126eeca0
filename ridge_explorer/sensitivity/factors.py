"""The inputs as independent factors, each a short list of weighted levels.

A continuous input's levels are quadrature nodes, so that every kind of factor is treated alike.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import ndtri

from ridge_explorer.data.domain import Domain
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.numerics.dependence import independent_groups

_UNIFORM_NODES, _GAUSSIAN_NODES, _GAUSSIAN_TAIL = 16, 24, 4.5
_MOST_GROUP_LEVELS, _MOST_RUNS = 200, 5_000
_RULES = [np.polynomial.legendre.leggauss(n) for n in (_UNIFORM_NODES, _GAUSSIAN_NODES)]


@dataclass(frozen=True, eq=False)
class Factor:
    """One input, or several that move together. `levels` is (levels, coordinates), normalised.

    `inputs` are the positions of its coordinates. `observed` says that the levels are values that
    the inputs take, rather than nodes of a density.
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
    """Dependent inputs take the runs' own values, unless their correlation is stated."""
    if len(points) > _MOST_RUNS:
        points = points[np.random.default_rng(seed).permutation(len(points))[:_MOST_RUNS]]
    physical, joint = domain.physical(points), domain.joint
    stated = [pair[:2] for pair in joint.correlations if joint.stated]
    drawn = domain.sample(_MOST_GROUP_LEVELS, seed, "sobol") if stated else points

    def factor(group: Indices) -> Factor:
        columns = domain.columns(group)
        if len(group) > 1:
            return _observed(
                columns, (drawn if np.isin(group, stated).any() else points)[:, columns]
            )
        # Nothing is known of the model between the two values of a two-level design.
        two = len(np.unique(physical[:, group[0]])) <= min(2, len(points) / 2)
        if two and not domain.densities[group[0]].discrete:
            return _observed(columns, points[:, columns])
        return _own(columns, domain.part(group[0]))

    return [factor(group) for group in _groups(domain, physical, seed)]


def _groups(domain: Domain, physical: Array, seed: int) -> list[Indices]:
    """The inputs that the runs, the copula or a formula link together."""
    links = [(group[0], k) for group in independent_groups(physical, seed) for k in group]
    links += [pair[:2] for pair in domain.joint.correlations]
    links += [(tie.derived, k) for tie in domain.joint.ties for k in tie.parents]
    graph = coo_array((np.ones(len(links)), np.transpose(links)), (len(domain.names),) * 2)
    count, labels = connected_components(graph, directed=False)
    return [np.flatnonzero(labels == label) for label in range(count)]


def factor_of_each(factors: Sequence[Factor]) -> Indices:
    """For each coordinate, the position of its factor."""
    owners = np.repeat(np.arange(len(factors)), [len(factor.inputs) for factor in factors])
    return owners[np.argsort(np.concatenate([factor.inputs for factor in factors]))]


def points_at(factors: Sequence[Factor], picks: Indices) -> Array:
    """The normalised points (..., m) at which the factors are at the levels (..., factors)."""
    points = np.empty((*picks.shape[:-1], sum(len(factor.inputs) for factor in factors)))
    for k, factor in enumerate(factors):
        points[..., factor.inputs] = factor.levels[picks[..., k]]
    return points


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


def _own(columns: Indices, single: Domain) -> Factor:
    """Every level or whole number, or Gauss–Legendre nodes of the density.

    Gauss–Hermite nodes would lie far beyond any run.
    """
    density = single.marginal(0)
    lower, upper = density.support
    if density.levels or (density.discrete and upper - lower < _UNIFORM_NODES):
        values = np.arange(lower, upper + 1)[:, None]
        return Factor(
            columns, single.normalise(values), np.full(len(values), 1 / len(values)), True
        )
    nodes, weights = _RULES[density.tailed]
    scores = _GAUSSIAN_TAIL * nodes if density.tailed else ndtri((nodes + 1) / 2)
    weights = weights * np.exp(-(scores**2) / 2) if density.tailed else weights
    return Factor(columns, single.at_scores(scores[:, None]), weights / weights.sum(), False)


def _could_be_even(tally: Indices) -> bool:
    """Whether equally likely levels could give these counts, by Pearson's test at about 1%."""
    freedom = len(tally) - 1
    statistic = np.sum((tally - tally.mean()) ** 2) / tally.mean()
    return bool(statistic <= freedom + 4 * np.sqrt(2 * freedom))
