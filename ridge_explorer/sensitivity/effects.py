"""Each input's main-effect curve, in physical units."""

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.sensitivity.result import MainEffect
from ridge_explorer.sensitivity.uncertainty import Uncertainty

_MOST_POINTS = 16


def main_effects(uncertainty: Uncertainty, domain: Domain, scale: float) -> tuple[MainEffect, ...]:
    """By input. One in a group gets the mean output where the group has it at each value."""
    effects, ends = {}, domain.box[1]
    for k, factor in enumerate(uncertainty.anova.draws.factors):
        mean, half = (scale * part for part in uncertainty.effect(k))
        for position, z in zip(factor.inputs, factor.levels.T, strict=True):
            curve = np.array([z, mean, mean - half, mean + half])
            if factor.observed:
                bins = _bins(z, factor.weights)
                sums = [np.bincount(bins, factor.weights * row) for row in curve]
                curve = np.array(sums) / np.bincount(bins, factor.weights)
            else:
                curve = curve[:, np.abs(z) <= ends[position]]
            density = domain.densities[position]
            x = Domain((domain.names[position],), (density,)).physical(curve[:1].T)[:, 0]
            kinds = factor.observed, density.logarithmic
            effects[position] = MainEffect(x, curve[1], curve[2], curve[3], *kinds)
    return tuple(effects[position] for position in sorted(effects))


def _bins(z: Array, weights: Array) -> Indices:
    """Labels that rise with `z`: one for each value, or for equal shares of many values."""
    values, bins = np.unique(z, return_inverse=True)
    if len(values) <= _MOST_POINTS:
        return bins
    shares = np.bincount(bins, weights)
    merged = ((np.cumsum(shares) - shares / 2) * _MOST_POINTS).astype(np.intp)
    return np.unique(merged, return_inverse=True)[1][bins]
