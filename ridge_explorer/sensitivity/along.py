"""Sobol indices at each position of a curve."""

from dataclasses import dataclass

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.progress import track
from ridge_explorer.sensitivity.factors import factor_of_each
from ridge_explorer.sensitivity.result import NEGLIGIBLE, share
from ridge_explorer.sensitivity.sampling import Draws, draw
from ridge_explorer.surrogate.curves.function import CurveFunction

MOST_POSITIONS = 500
_PILOT, _WORK, _FEWEST_DRAWS, _STILL = 256, 4e7, 1_024, 1e-7


@dataclass(frozen=True, eq=False)
class SensitivityAlong:
    """`first` and `total` are (inputs, places), and NaN where the curve never changes.

    `places` are positions in the curve, and `variance` is the curve's at each. An input of one of
    the `groups` carries that whole group's indices.
    """

    names: tuple[str, ...]
    groups: tuple[tuple[int, ...], ...]
    places: Indices
    variance: Array
    first: Array
    total: Array

    def overall(self, indices: Array) -> Array:
        """Each input's share of the whole curve's variance, from `first` or `total`."""
        return np.nan_to_num(indices) @ self.variance / (self.variance.sum() or 1.0)

    def label(self, position: int) -> str:
        group = next((group for group in self.groups if position in group), (position,))
        return " + ".join(self.names[k] for k in group)

    def summary(self, count: int = 3) -> str:
        """The inputs that matter most to the curve as a whole."""
        overall = self.overall(self.total)
        leading = [
            k for k in sorted(self.ranking, key=lambda k: -overall[k]) if overall[k] >= NEGLIGIBLE
        ]
        listed = ", ".join(f"{self.label(k)} {share(overall[k])}" for k in leading[:count])
        return f"Over the whole curve: {listed}." if listed else "No input changes the curve."

    @property
    def ranking(self) -> list[int]:
        """Inputs by their largest total index anywhere. A group appears once."""
        later = {k for group in self.groups for k in group[1:]}
        peaks = np.nan_to_num(self.total).max(axis=1) + self.overall(self.total)
        return [k for k in np.argsort(-peaks, kind="stable").tolist() if k not in later]


def spaced(n_positions: int, most: int = MOST_POSITIONS) -> Indices:
    """All of a curve's positions, or `most` that are evenly spaced among them."""
    return np.linspace(0, n_positions - 1, min(n_positions, most)).round().astype(np.intp)


@one_blas_thread
def sensitivity_along(
    function: CurveFunction, domain: Domain, points: Array, seed: int = 0
) -> SensitivityAlong:
    """Totals are Jansen's estimates. First-order indices come from the mean at each level."""
    places = spaced(len(function.mean))
    function = function.at_positions(places)
    draws = draw(function.slopes, domain, points, seed)
    curves = function.predict(draws.points)
    scale = np.abs(curves).max() or 1.0
    centre = curves.mean(axis=0)
    curves = (curves - centre) / scale
    variance = curves.var(axis=0)
    divisor = np.where(variance > _STILL**2 * variance.max() + 1e-28, variance, np.nan)

    def total(k: int, count: int) -> Array:
        factor, moved = draws.factors[k], draws.points[:count].copy()
        moved[:, factor.inputs] = factor.levels[factor.pick(draws.spare[:count])]
        changes = (function.predict(moved) - centre) / scale - curves[:count]
        return np.mean(changes**2, axis=0) / (2 * divisor)

    totals = np.array([total(k, _PILOT) for k in track(range(len(draws.factors)), "Screening")])
    peaks = np.nan_to_num(totals).max(axis=1)
    # An estimate's error is in proportion to the index, so large ones get the most draws.
    budget = _WORK / (len(function.sites) + len(places)) / (peaks.sum() or 1.0)
    for k in track(np.flatnonzero(peaks > NEGLIGIBLE).tolist(), "Varying each input"):
        totals[k] = total(k, int(np.clip(budget * peaks[k], _FEWEST_DRAWS, len(curves))))
    firsts = np.array([_between(draws, k, curves) for k in range(len(totals))]) / divisor
    owners = factor_of_each(draws.factors)[domain.firsts]
    groups = (tuple(np.flatnonzero(owners == k).tolist()) for k in np.unique(owners))
    totals = totals.clip(0, 1)
    return SensitivityAlong(
        domain.names,
        tuple(sorted(group for group in groups if len(group) > 1)),
        places,
        variance,
        np.minimum(firsts.clip(0), totals)[owners],
        totals[owners],
    )


def _between(draws: Draws, k: int, curves: Array) -> Array:
    """The variance of the mean at each of a factor's levels, less what chance would give."""
    factor = draws.factors[k]
    members = (draws.picks[:, k] == np.arange(len(factor.levels))[:, None]).astype(float)
    counts = members.sum(axis=1, keepdims=True)
    between = np.sum((members @ curves) ** 2 / counts.clip(1), axis=0) / len(curves)
    chance = (np.count_nonzero(counts) - 1) / len(curves)
    return between - chance * (curves.var(axis=0) - between)
