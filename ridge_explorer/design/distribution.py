"""How an output is distributed when the inputs follow their densities."""

from dataclasses import dataclass

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.design.space import scatter
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.surrogate.model import Surrogate

_DRAWS = 20_000


@dataclass(frozen=True, eq=False)
class Distribution:
    """The surrogate's predictions at random inputs, and the same with a local error added."""

    predicted: Array
    draws: Array


@one_blas_thread
def distribution(model: Surrogate, domain: Domain, *, seed: int = 0) -> Distribution:
    points = scatter(domain, _DRAWS, seed)
    return Distribution(model.predict(points), model.draw(points, np.random.default_rng([seed, 1])))
