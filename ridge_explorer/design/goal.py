"""What is wanted of a design: one output at its best, and constraints on others."""

from dataclasses import dataclass, field

import numpy as np

from ridge_explorer.design.response import Response
from ridge_explorer.design.space import Locked
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array

_TRUSTED_ERROR, _LEAST_TRUST = 0.015, 0.25


@dataclass(frozen=True, eq=False)
class Limit:
    response: Response
    value: float
    at_least: bool
    strict: bool = False

    def __post_init__(self) -> None:
        if not np.isfinite(self.value):
            raise InputError(f"The limit on {self.response.label} must be a finite number.")

    @property
    def sign(self) -> int:
        return 1 if self.at_least else -1

    def predict(self, designs: Array) -> Array:
        """What is compared with the limit's value."""
        return self.response.model.predict(designs)

    def gradient(self, designs: Array) -> Array:
        return self.response.model.gradient(designs)

    def slack(self, values: Array) -> Array:
        """How far `values` are on the allowed side, in the output's standard deviations."""
        return self.sign * (values - self.value) / self.response.scale

    def describe(self) -> str:
        return f"{self.response.label} {'≥' if self.at_least else '≤'} {self.value:.6g}"


@dataclass(frozen=True, eq=False)
class Goal:
    """With `supported`, only designs that the runs support for every output are considered."""

    response: Response
    maximise: bool = False
    limits: tuple[Limit, ...] = ()
    locked: Locked = field(default_factory=dict)
    supported: bool = True

    @property
    def responses(self) -> list[Response]:
        return list(dict.fromkeys([self.response, *(limit.response for limit in self.limits)]))

    @property
    def sign(self) -> int:
        """The factor that makes the output something to minimise."""
        return -1 if self.maximise else 1

    @property
    def trust(self) -> float:
        """The share of the support radius by which an optimum may leave them.

        An optimiser seeks out a surrogate's errors, so larger errors make the share smaller.
        """
        error = max(response.typical_error / response.scale for response in self.responses)
        return max(_TRUSTED_ERROR / max(error, _TRUSTED_ERROR), _LEAST_TRUST)

    def shortfall(self, designs: Array) -> Array:
        """By how much each design is predicted to miss the constraints; zero if it meets them."""
        total = np.zeros(len(designs))
        for limit in self.limits:
            total -= np.minimum(limit.slack(limit.predict(designs)), 0)
        return total
