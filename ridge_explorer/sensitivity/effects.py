"""Each input's main-effect curve, in physical units."""

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.sensitivity.result import MainEffect
from ridge_explorer.sensitivity.uncertainty import Uncertainty

_MOST_POINTS = 16


def main_effects(uncertainty: Uncertainty, domain: Domain, scale: float) -> tuple[MainEffect, ...]:
    """By input. One in a group gets the mean output where the group has it at each value."""
    effects = {}
    for k, factor in enumerate(uncertainty.anova.draws.factors):
        mean, half = (scale * part for part in uncertainty.effect(k))
        for position in np.unique(domain.owners[factor.inputs]).tolist():
            single, density = domain.part(position), domain.marginal(position)
            z = factor.levels[:, domain.owners[factor.inputs] == position]
            curve = np.array([single.physical(z)[:, 0], mean, mean - half, mean + half])
            if factor.observed:
                bins = _bins(curve[0], factor.weights, len(density.levels) or _MOST_POINTS)
                sums = [np.bincount(bins, factor.weights * row) for row in curve]
                curve = np.array(sums) / np.bincount(bins, factor.weights)
            else:
                curve = curve[:, ~single.outside(z)[:, 0]]
            x = curve[0].round() if density.levels else curve[0]
            kinds = factor.observed, density.logarithmic, density.levels
            effects[position] = MainEffect(x, curve[1], curve[2], curve[3], *kinds)
    return tuple(effects[position] for position in sorted(effects))


def _bins(z: Array, weights: Array, most: int) -> Indices:
    """Labels that rise with `z`: one for each value, or for equal shares of many values."""
    values, bins = np.unique(z, return_inverse=True)
    if len(values) <= most:
        return bins
    shares = np.bincount(bins, weights)
    merged = ((np.cumsum(shares) - shares / 2) * most).astype(np.intp)
    return np.unique(merged, return_inverse=True)[1][bins]
