"""One output as the design questions see it: a surrogate and the runs behind it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.design.support import Support, linear_directions
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices, rms, spread
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.verdict import Validation

Locked = Mapping[int, float]
"""Normalised values, by the position of the input that is held at each."""

ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Response:
    """`rows` numbers the runs, so that those of two outputs can be matched."""

    label: str
    model: Surrogate
    points: Array
    values: Array
    rows: Indices
    gradients: Array | None = None
    validation: Validation | None = None

    @cached_property
    def directions(self) -> Array:
        """(m, k), orthonormal, in the coordinates of `points` even if the model logs some."""
        return linear_directions(self.model, self.points)

    @cached_property
    def support(self) -> Support:
        return Support(self.points, self.directions, self.model)

    @cached_property
    def scale(self) -> float:
        return float(spread(self.values))

    @cached_property
    def typical_error(self) -> float:
        """The root mean square of the held-out errors."""
        return self.validation.rmse if self.validation else rms(self.model.errors)


def free_box(domain: Domain, locked: Locked | None) -> tuple[Array, Array]:
    """The corners of the bounds, pinched together at each locked input."""
    lower, upper = domain.box
    for position, value in (locked or {}).items():
        if not lower[position] - ROUNDING <= value <= upper[position] + ROUNDING:
            least, most = domain.physical(np.array(domain.box))[:, position]
            raise InputError(
                f"{domain.names[position]} is locked outside its bounds, {least:.4g} to {most:.4g}."
            )
        lower[position] = upper[position] = np.clip(value, lower[position], upper[position])
    return lower, upper


def scatter(domain: Domain, count: int, seed: int) -> Array:
    """`count` random designs, or fewer if there are very many inputs."""
    return domain.sample(min(count, max(200, 100 * count // len(domain.names))), seed)
