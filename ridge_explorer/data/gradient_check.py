"""Whether gradients agree with the outputs, and in which units.

Each comparison sets something measured from the outputs beside what the gradients predict for it.
It can support a reading, contradict it, or do neither: the mean gradient says nothing about an
even function, and differences between runs say nothing about a fast oscillation.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices, standard_deviation
from ridge_explorer.numerics.least_squares import least_squares

Units = Literal["physical", "normalised", "inconsistent"]

_TOLERANCE = 0.4
_FEWEST = 6
_MOST_RUNS = 10_000
_MOST_PAIRED = 1_000


@dataclass(frozen=True)
class GradientCheck:
    """`confirmed` is False for inconsistent gradients and where the outputs cannot tell."""

    units: Units
    evidence: tuple[str, ...]
    confirmed: bool


@dataclass(frozen=True)
class _Comparison:
    what: str
    cosine: float
    ratio: float
    mismatch: float
    above_noise: bool
    contradicts: bool


@dataclass(frozen=True)
class _Reading:
    comparisons: tuple[_Comparison, ...]

    @property
    def supported(self) -> bool:
        return self.mismatch < _TOLERANCE

    @property
    def contradicted(self) -> bool:
        return not self.supported and any(c.contradicts for c in self.comparisons)

    @property
    def mismatch(self) -> float:
        return min((c.mismatch for c in self.comparisons if c.above_noise), default=1.0)

    def describe(self, units: str) -> list[str]:
        return [
            f"Read as {units}, {c.what}: cosine {c.cosine:.3f}, size ratio {c.ratio:.3g}."
            for c in self.comparisons
        ]


def gradients_agree(points: Array, values: Array, gradients: Array) -> bool:
    """False if the values contradict the gradients. Runs with NaN gradients are passed over."""
    rows = _sample(gradients)
    return not _read(points[rows], values[rows], gradients[rows]).contradicted


def check_gradients(
    points: Array, values: Array, gradients: Array, jacobian: Array
) -> GradientCheck:
    """Judge gradients as they stand in the file, given normalised points and dx/dz at them."""
    rows = _sample(gradients)
    points, values, gradients = points[rows], values[rows], gradients[rows]
    with np.errstate(over="ignore"):
        physical = _read(points, values, gradients * jacobian[rows])
    normalised = _read(points, values, gradients)
    numbers = (*physical.describe("physical"), *normalised.describe("normalised"))
    if _is_better(normalised, physical):
        verdict = "The gradients match the outputs when read as already normalised."
        return GradientCheck("normalised", (verdict, *numbers), normalised.supported)
    if physical.contradicted:
        verdict = "The gradients match the outputs in neither physical nor normalised units."
        return GradientCheck("inconsistent", (verdict, *numbers), False)
    verdict = (
        "The gradients match the outputs when read in physical units."
        if physical.supported
        else "The outputs cannot confirm or refute the gradients, so they are read as physical."
    )
    return GradientCheck("physical", (verdict, *numbers), physical.supported)


def _is_better(reading: _Reading, usual: _Reading) -> bool:
    to_beat = min((c.mismatch for c in usual.comparisons), default=0.0)
    if reading.supported:
        return usual.contradicted or to_beat > min(0.9, max(0.1, 3 * reading.mismatch))
    return not reading.contradicted and reading.mismatch < 0.7 and to_beat > 0.9


def _sample(gradients: Array) -> Indices:
    rows = np.flatnonzero(np.isfinite(gradients).all(axis=1))
    return np.random.default_rng(0).permutation(rows)[:_MOST_RUNS]


def _read(points: Array, values: Array, gradients: Array) -> _Reading:
    if len(values) < _FEWEST:
        return _Reading(())
    width, height = standard_deviation(points), standard_deviation(values)
    z, f = (points - points.mean(axis=0)) / width, (values - values[0]) / height
    with np.errstate(over="ignore"):
        g = (gradients * width / height).clip(-1e50, 1e50)
    comparisons = [_trend(z, f, g)] if len(f) >= z.shape[1] + _FEWEST else []
    z, f, g = z[:_MOST_PAIRED], f[:_MOST_PAIRED], g[:_MOST_PAIRED]
    for what, partner in ("neighbouring", _nearest(z)), ("distant", np.roll(np.arange(len(f)), 1)):
        comparisons.append(_differences(z, f, g, partner, what))
    return _Reading(tuple(comparisons))


def _trend(z: Array, f: Array, g: Array) -> _Comparison:
    """The least-squares slope against the mean gradient, allowing for the noise in both.

    By Stein's identity the slope is the gradient's mean under a weight, which is 1 for a Gaussian
    input and (3 − z²)/2 for a uniform one. The input's kurtosis places it between the two.
    """
    kurtosis = np.mean((z * z) ** 2, axis=0).clip(1.8, 3)
    weighted = g * (1 + (kurtosis - 3) / (3 * kurtosis - 3) * (z * z - 1))
    _, errors, white = least_squares(np.vstack([np.ones(len(f)), z.T]), f)
    measured, predicted = f - errors - f.mean(), z @ weighted.mean(axis=0)
    spare = len(f) - len(white)
    variances = weighted.var(axis=0) + errors @ errors / spare
    # Laurent and Massart's tail bound for a weighted chi-square, widened for few spare runs.
    noise = (variances.sum() + 5 * np.linalg.norm(variances) + 12 * variances.max()) * (
        1 + 10 / spare
    )
    cosine, ratio, mismatch, size = _agreement(measured, predicted)
    return _Comparison(
        "the mean gradient against the outputs' slope",
        cosine,
        ratio,
        mismatch,
        above_noise=noise < size**2,
        contradicts=(mismatch**2 - _TOLERANCE**2) * size**2 > noise,
    )


def _differences(z: Array, f: Array, g: Array, partner: Indices, what: str) -> _Comparison:
    """f(zⱼ) − f(zᵢ) against the trapezoid rule (gᵢ + gⱼ)·(zⱼ − zᵢ)/2."""
    own = np.arange(len(f))
    i = own[(partner[partner] != own) | (own < partner)]
    j = partner[i]
    first, last = (np.einsum("rk,rk->r", g[end], z[j] - z[i]) for end in (i, j))
    measured, predicted = f[j] - f[i], (first + last) / 2
    sizes = np.hypot(measured, predicted)
    cap = np.quantile(sizes, 0.75) or 1.0
    weights = cap / np.maximum(sizes, cap)  # No single pair decides.
    cosine, ratio, mismatch, size = _agreement(weights * measured, weights * predicted)
    # Where the slope changes one way between two runs, the difference lies between its ends.
    beyond = weights * (np.abs(measured - predicted) - np.abs(last - first) / 2).clip(0)
    unexplained = np.linalg.norm(beyond) > _TOLERANCE * size
    count = np.count_nonzero(sizes)
    out_of_scale = cosine > 0.98 or (cosine > 0.8 and not 0.4 < ratio < 2.5)
    clashes = abs(cosine) > 0.999 or (
        unexplained and (ratio < 0.25 or cosine < -0.8 or out_of_scale)
    )
    # Across a narrow peak the changes span decades, and the trapezoid rule means nothing.
    comparable = count >= 2 * _FEWEST and np.quantile(sizes, 0.25) > 0.02 * cap
    return _Comparison(
        f"predicted against actual changes between {what} runs",
        cosine,
        ratio,
        mismatch,
        above_noise=bool(count >= _FEWEST and cosine > min(0.9, 4 / count**0.5)),
        contradicts=bool(comparable and clashes and mismatch > _TOLERANCE),
    )


def _nearest(z: Array) -> Indices:
    squares = np.einsum("rk,rk->r", z, z)
    distances = squares[:, None] + squares - 2 * z @ z.T
    distances[distances < 1e-9] = np.inf
    return distances.argmin(axis=1)


def _agreement(measured: Array, predicted: Array) -> tuple[float, float, float, float]:
    """Cosine, ratio of norms, distance over the larger norm, and that norm."""
    a, b = (max(float(np.linalg.norm(side)), 1e-100) for side in (measured, predicted))
    distance = float(np.linalg.norm(measured - predicted))
    return float(measured @ predicted) / a / b, b / a, distance / max(a, b), max(a, b)
