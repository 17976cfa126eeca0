"""Evenly spread points at which a model is examined."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.sensitivity.factors import Factor, factors_of, points_at

N_DRAWS, N_GRADIENTS, _N_PILOT = 5_120, 1_280, 128
_PRIMES = [n for n in range(2, 230) if all(n % d for d in range(2, n))]


@dataclass(frozen=True, eq=False)
class Draws:
    """`points` (draws, m) has the factors at the levels `picks` (draws, factors).

    `spare` (draws,) holds one more quantile, at which any one factor can be drawn again.
    Any stretch of consecutive draws is itself evenly spread.
    """

    factors: list[Factor]
    picks: Indices
    points: Array
    spare: Array


def draw(
    gradient: Callable[[Array], Array],
    domain: Domain,
    points: Array,
    seed: int,
    count: int = N_DRAWS,
) -> Draws:
    """Draws from the inputs' distribution, most even in the factors where a model is steepest.

    A smaller `count` gives the first draws of a larger one.
    """
    factors = factors_of(domain, points, seed)
    slopes = np.abs(gradient(_halton(factors, _N_PILOT, seed).points)).mean(axis=0)
    slopes = (slopes / (slopes.max() or 1.0)).round(6)  # Rounding errors must not break ties.
    return _halton(sorted(factors, key=lambda f: -slopes[f.inputs].sum()), count, seed)


def _halton(factors: Sequence[Factor], count: int, seed: int) -> Draws:
    """A scrambled Halton sequence in the first factors, and a Latin hypercube in the rest."""
    rng = np.random.default_rng(seed)
    spare = _radical_inverse(_PRIMES[0], rng)[:count]
    picks = np.empty((count, len(factors)), np.intp, order="F")
    for k, factor in enumerate(factors):
        even = k + 1 < len(_PRIMES)
        column = _radical_inverse(_PRIMES[k + 1], rng) if even else _stratified(rng)
        picks[:, k] = factor.pick(column[:count])
    return Draws(list(factors), picks, points_at(factors, picks), spare)


def _radical_inverse(base: int, rng: np.random.Generator) -> Array:
    """0, 1, 2, … mirrored about the point in this base, with each digit's values shuffled."""
    quantiles, step = np.zeros(1), 1.0
    while len(quantiles) < N_DRAWS:
        step /= base
        digits = rng.permutation(base)[: -(-N_DRAWS // len(quantiles))]
        quantiles = (step * digits[:, None] + quantiles).ravel()
    return quantiles[:N_DRAWS] + step * rng.random(N_DRAWS)


def _stratified(rng: np.random.Generator) -> Array:
    return (rng.permutation(N_DRAWS) + 0.5) / N_DRAWS
