"""How an output is distributed when the inputs follow their densities."""

from dataclasses import dataclass

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.design.response import scatter
from ridge_explorer.numerics.arrays import Array, spread
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.surrogate.model import Surrogate

_DRAWS = 40_000


@dataclass(frozen=True, eq=False)
class Distribution:
    """Sorted draws: the surrogate's predictions, and the same with a held-out error added."""

    predicted: Array
    draws: Array

    @property
    def mean(self) -> float:
        return float(self.draws.mean())

    @property
    def sd(self) -> float:
        return float(spread(self.draws)) if np.ptp(self.draws) else 0.0

    def chance(self, limit: float, *, above: bool, with_error: bool = True) -> float:
        """The share of draws beyond `limit`."""
        draws = self.draws if with_error else self.predicted
        below = np.searchsorted(draws, limit, "right" if above else "left") / len(draws)
        return float(1 - below if above else below)


@one_blas_thread
def distribution(model: Surrogate, domain: Domain, *, seed: int = 0) -> Distribution:
    predicted = model.predict(scatter(domain, _DRAWS, seed))
    errors = np.random.default_rng([seed, 1]).choice(model.errors, len(predicted))
    return Distribution(np.sort(predicted), np.sort(predicted + errors))
