"""One output as the design questions see it: a surrogate and the runs behind it."""

from dataclasses import dataclass
from functools import cached_property

from ridge_explorer.design.support import Support, linear_directions
from ridge_explorer.numerics.arrays import Array, Indices, rms, standard_deviation
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.verdict import Validation

_EXACT = 0.002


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
        """A model that is all but exact on held-out runs is believed up to twice as far out."""
        radius_factor = min(
            _EXACT * self.scale / (self.typical_error or _EXACT * self.scale / 2), 2.0
        )
        return Support(self.points, self.directions, self.model, max(radius_factor, 1.0))

    @cached_property
    def scale(self) -> float:
        return float(standard_deviation(self.values))

    @cached_property
    def typical_error(self) -> float:
        """The root mean square of the held-out errors."""
        return self.validation.rmse if self.validation else rms(self.model.errors)

    @property
    def noise_share(self) -> float:
        """The share of that error, as a standard deviation, that repeats show to be noise."""
        noise = self.validation and self.validation.noise
        return min(noise / self.typical_error, 1.0) if noise and self.typical_error else 0.0
