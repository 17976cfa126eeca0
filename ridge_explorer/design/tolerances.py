"""Scatter around one design: how far it spreads an output, and which inputs cause that."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ridge_explorer.data.domain import Domain, normal_scores
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, standard_deviation
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.progress import track
from ridge_explorer.surrogate.model import Surrogate

_DRAWS, _EVALUATIONS, _ABOVE_ZERO = 4096, 40_000, 1e-6


class Scatter:
    """Independent normal scatter about the normalised `design`, with a physical `sd` by input.

    It is not cut off at the bounds, which limit only the design itself.
    """

    def __init__(self, domain: Domain, design: Array, sd: Mapping[str, float]) -> None:
        self.domain, self.design = domain, design
        self.names = tuple(name for name in domain.names if sd.get(name))
        self._positions = [domain.names.index(name) for name in self.names]
        self.sd = np.zeros(len(domain.names))
        self.sd[self._positions] = [sd[name] for name in self.names]
        if not self.names:
            raise InputError(
                "No input has a tolerance. Give a standard deviation for at least one."
            )
        for name, k in zip(self.names, domain.firsts[self._positions], strict=True):
            if domain.categorical[k] or domain.derived[k]:
                kind = "is categorical" if domain.categorical[k] else "follows from other inputs"
                raise InputError(f"{name} {kind}, so it cannot have a tolerance of its own.")

    def at_scores(self, scores: Array) -> Array:
        """The normalised points that standard normal `scores` (draws, names) stand for."""
        domain, centre = self.domain, self.domain.physical(self.design)
        x = np.tile(centre, (len(scores), 1))
        x[:, self._positions] += scores * self.sd[self._positions]
        x = np.where(domain.logarithmic[domain.firsts], np.maximum(x, _ABOVE_ZERO * centre), x)
        return domain.valid(domain.normalise(x))


@dataclass(frozen=True, eq=False)
class Variation:
    """A model's `values` under scatter, and each scattered input's total Sobol index there."""

    values: Array
    totals: Array


@one_blas_thread
def variation_of(model: Surrogate, scatter: Scatter, seed: int = 0) -> Variation:
    """The indices are by Jansen's estimator."""
    count = len(scatter.names)
    scores = normal_scores(_DRAWS, 2 * count, np.random.default_rng(seed), "sobol")
    values = model.predict(scatter.at_scores(scores[:, :count]))
    first, second = np.hsplit(scores[: max(256, _EVALUATIONS // count)], 2)
    scale, totals = float(standard_deviation(values)), []
    for k in track(range(count), "Varying each input"):
        changed = model.predict(scatter.at_scores(np.where(np.arange(count) == k, second, first)))
        totals.append(np.mean(((changed - values[: len(first)]) / scale) ** 2) / 2)
    return Variation(
        values, np.minimum(totals, 1.0) * (np.ptp(values) > 1e-12 * np.abs(values).max())
    )
