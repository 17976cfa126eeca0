"""What the runs clearly show about inputs that the user has not described."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from pandas import DataFrame
from scipy.sparse.csgraph import connected_components
from scipy.special import ndtr, ndtri
lazy from scipy.stats import weibull_min

from ridge_explorer import limits
from ridge_explorer.data.domain import Domain
from ridge_explorer.data.domain.correlation import Correlation
from ridge_explorer.data.domain.density import Density, DensityKind
from ridge_explorer.data.domain.joint import Joint, Pair
from ridge_explorer.data.domain.ties import find_ties
from ridge_explorer.data.names import level_key
from ridge_explorer.data.shapes import likelihoods, standardised
from ridge_explorer.data.table import Column
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices, Mask
from ridge_explorer.numerics.dependence import independent_groups

_MOST_RUNS, _FEWEST_VALUES = 5_000, 15
_CLEAR, _FALSE_ALARMS, _WEAKEST, _WEAKEST_PLANNED = 3.0, 0.003, 0.1, 0.5


def levels_in(column: Column, rows: Indices) -> tuple[str, ...]:
    """A column's different cells in order. Those that differ only in case or spacing are one."""
    cells = column.cells()
    spellings = {level_key(cell): cell for cell in sorted({cells[row] for row in rows})[::-1]}
    return tuple(spellings[key] for key in sorted(spellings) if key)


def range_of(values: Array) -> Density:
    """Counts and switches are integers. Other inputs are uniform over the runs' range."""
    distinct = np.unique(values)
    lower, upper = distinct[[0, -1]].tolist()
    whole = lower >= 0 and upper < 1e9 and not (distinct % 1).any()
    counts = whole and np.gcd.reduce(np.diff(distinct).astype(int)) == 1
    dense = len(distinct) >= 0.6 * (upper - lower + 1) and len(values) >= 2 * len(distinct)
    return Density(
        "integer" if counts and (dense or len(distinct) >= 10) else "uniform", lower, upper
    )


def fitted_density(kind: DensityKind, values: Array) -> Density:
    """A density of this numeric kind for a column's values."""
    if not len(values) or (kind in {"loguniform", "lognormal", "weibull"} and values.min() <= 0):
        raise InputError(f"The values do not suit a {kind} density.")
    lower, upper = float(values.min()), float(values.max())
    if kind in {"normal", "lognormal"}:
        scaled = np.log(values) if kind == "lognormal" else values
        return Density(kind, mean=float(scaled.mean()), sd=float(scaled.std(ddof=len(values) > 1)))
    if kind == "weibull":
        shape, _, scale = weibull_min.fit(values / upper, floc=0)
        return Density(kind, shape=float(shape), scale=float(scale * upper))
    if kind == "triangular":
        mode = float(np.clip(3 * values.mean() - lower - upper, lower, upper))
        return Density(kind, lower, upper, mode=mode)
    return Density(
        kind, *((np.floor(lower), np.ceil(upper)) if kind == "integer" else (lower, upper))
    )


def with_joint(
    domain: Domain, x: Array, unbounded: Collection[str], stated: Sequence[Correlation] | None
) -> Domain:
    """The domain with the joint distribution of its physical runs `x`.

    Only inputs that are `unbounded` take a shape or a correlation from the runs.
    """
    x = x[np.sort(np.random.default_rng(0).permutation(len(x))[:_MOST_RUNS])]
    continuous = np.flatnonzero([not density.discrete for density in domain.densities])
    ties = find_ties(
        x, independent_groups(x, 0), np.flatnonzero(~domain.categorical[domain.firsts])
    )
    free = np.setdiff1d(continuous, [tie.derived for tie in ties])
    open_ones = free[np.isin(np.array(domain.names)[free], list(unbounded))]
    shown = tuple((k, d) for k in open_ones.tolist() if (d := _shown(np.unique(x[:, k]))))
    place = {name: k for k, name in enumerate(domain.names)}
    given = ((place[a], place[b], r) for a, b, r in stated or () if a in place and b in place)
    tailed = np.isin(open_ones, [k for k, density in shown if density.tailed])
    pairs = tuple(_correlations(x, open_ones, tailed) if stated is None else given)
    n_runs = len(np.unique(x, axis=0))
    return replace(domain, joint=Joint(shown, pairs, stated is not None, ties, n_runs))


def _shown(values: Array) -> Density | None:
    """The density that is clearly likelier than a uniform one, if it also fits the values."""
    if len(values) < _FEWEST_VALUES:
        return None
    flat, bell = likelihoods(values, False)
    scores: dict[DensityKind, float] = {"uniform": flat + _CLEAR, "normal": bell}
    if values[0] > 0:
        flat_log, bell_log = likelihoods(values, True)
        scores |= {"loguniform": flat_log - 1, "lognormal": bell_log - 1}
    if (kind := max(scores, key=scores.__getitem__)) == "uniform":
        return None
    density = fitted_density(kind, values)
    z = Domain(("",), (density,)).normalise(values[:, None])[:, 0]
    shares = ndtr(z) if density.gaussian else (z + 1) / 2
    distance = np.abs(shares - (np.arange(len(z)) + 0.5) / len(z)).max()
    return density if distance < 1.7 / np.sqrt(len(z)) + 0.02 else None


def _correlations(x: Array, positions: Indices, tailed: Mask) -> Iterator[Pair]:
    """All the correlations within each set of inputs that significant ones link together.

    Evenly spread inputs come from a plan, where only a strong correlation can have been meant.
    """
    if not 1 < len(positions) <= limits.CORRELATED:
        return
    x = np.unique(x[:, positions], axis=0)
    scores = standardised(ndtri((DataFrame(x).rank().to_numpy() - 0.5) / len(x)))
    matrix = 0.9999 * scores.T @ scores / len(x)
    # A sweep repeats each of a few designs, and only the designs count as evidence.
    distinct = np.array([len(np.unique(column)) for column in x.T])
    evidence = np.sqrt((np.minimum.outer(distinct, distinct) - 3).clip(0))
    needed = -ndtri(_FALSE_ALARMS / len(positions) / (len(positions) - 1))
    weakest = np.where(tailed | tailed[:, None], _WEAKEST, _WEAKEST_PLANNED)
    linked = (np.abs(np.arctanh(matrix)) * evidence > needed) & (np.abs(matrix) > weakest)
    labels = connected_components(linked, directed=False)[1]
    for j, k in combinations(np.flatnonzero(np.bincount(labels)[labels] > 1), 2):
        if labels[j] == labels[k]:
            yield int(positions[j]), int(positions[k]), float(matrix[j, k])
