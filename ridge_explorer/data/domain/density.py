"""One input's kind and marginal distribution."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, Literal, get_args

import numpy as np
from scipy.special import ndtr
lazy from scipy import stats

from ridge_explorer import limits
from ridge_explorer.data.names import level_key, listing
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array

DensityKind = Literal[
    "uniform",
    "loguniform",
    "normal",
    "lognormal",
    "triangular",
    "weibull",
    "integer",
    "categorical",
]
DENSITY_KINDS: tuple[DensityKind, ...] = get_args(DensityKind)
PARAMETERS: dict[DensityKind, tuple[str, ...]] = {
    "uniform": ("lower", "upper"),
    "loguniform": ("lower", "upper"),
    "normal": ("mean", "sd", "lower", "upper"),
    "lognormal": ("mean", "sd", "lower", "upper"),
    "triangular": ("lower", "mode", "upper"),
    "weibull": ("shape", "scale"),
    "integer": ("lower", "upper"),
    "categorical": ("levels",),
}
GAUSSIAN_HALF_WIDTH = 3.0


@dataclass(frozen=True)
class Density:
    """`PARAMETERS` says what each kind takes. Whole numbers and levels are equally likely.

    A lognormal's `mean` and `sd` are those of ln x. `lower` and `upper`, which are values of x,
    truncate the Gaussian kinds if they are given. The value of a level is its position.
    """

    kind: DensityKind = "uniform"
    lower: float | None = None
    upper: float | None = None
    mean: float | None = None
    sd: float | None = None
    mode: float | None = None
    shape: float | None = None
    scale: float | None = None
    levels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.kind not in DENSITY_KINDS:
            raise InputError(
                f"The density must be one of {', '.join(DENSITY_KINDS)}, not '{self.kind}'."
            )
        if self.kind == "categorical":
            self._check_levels()
            return
        for name in PARAMETERS[self.kind]:
            if not (self.gaussian and name in {"lower", "upper"} and getattr(self, name) is None):
                self._check_number(name)
        lower, upper = self.support
        if self.logarithmic and (upper <= 0 or (lower <= 0 and not self.gaussian)):
            raise InputError(f"A {self.kind} density needs bounds above zero, not {self.lower}.")
        if not lower < upper:
            raise InputError(f"lower ({lower:g}) must be below upper ({upper:g}).")
        if self.kind == "triangular" and not lower <= self._of("mode") <= upper:
            raise InputError(f"mode ({self.mode:g}) must be between lower and upper.")
        if self.kind == "integer" and (lower % 1 or upper % 1):
            raise InputError(f"An integer's bounds must be whole, not {lower:g} and {upper:g}.")
        if not np.isfinite([*self.centre_and_scale, *self.usual_range]).all():
            raise InputError(f"The density {self.describe()} is too extreme to work with.")

    @property
    def gaussian(self) -> bool:
        return self.kind in ("normal", "lognormal")

    @property
    def logarithmic(self) -> bool:
        return self.kind in ("loguniform", "lognormal")

    @property
    def discrete(self) -> bool:
        return self.kind in ("integer", "categorical")

    @property
    def tailed(self) -> bool:
        """Whether values thin out towards the ends, which may then be far away or missing."""
        return self.gaussian or self.kind == "weibull"

    @property
    def support(self) -> tuple[float, float]:
        """The physical interval that the input never leaves."""
        if self.kind == "categorical":
            return 0.0, len(self.levels) - 1.0
        if self.kind == "weibull":
            return 0.0, np.inf
        lower = -np.inf if self.lower is None else self.lower
        upper = np.inf if self.upper is None else self.upper
        return max(lower, 0.0) if self.logarithmic else lower, upper

    @property
    def centre_and_scale(self) -> tuple[float, float]:
        """c and s in z = (x − c)/s, with ln x for x in the logarithmic kinds."""
        if self.gaussian:
            return self._of("mean"), self._of("sd")
        if self.kind == "weibull":
            return float(self._standard.mean()), float(self._standard.std())
        lower, upper = np.log(self.support) if self.logarithmic else self.support
        return (lower + upper) / 2, (upper - lower) / 2

    @cached_property
    def usual_range(self) -> tuple[float, float]:
        """The least and greatest z of a design. A tail is cut where a normal's is, at 3 sd."""
        if not self.tailed:
            return -1.0, 1.0
        bounds, tails = (
            self._z(np.array(self.support)),
            self.z_at(np.array([-1, 1]) * GAUSSIAN_HALF_WIDTH),
        )
        cut = (
            np.array([bounds[0] > -GAUSSIAN_HALF_WIDTH, bounds[1] < GAUSSIAN_HALF_WIDTH])
            & self.gaussian
        )
        lower, upper = np.where(cut, bounds, tails).tolist()
        return lower, upper

    def z_at(self, scores: Array) -> Array:
        """The z that a standard normal variable with these values maps to, quantile to quantile."""
        if self.discrete:
            steps = self.support[1] - self.support[0]
            return 2 * np.minimum(np.floor(ndtr(scores) * (steps + 1)), steps) / steps - 1
        if self.kind in ("uniform", "loguniform"):
            return 2 * ndtr(scores) - 1
        if self.gaussian and self.lower is None and self.upper is None:
            return np.array(scores, dtype=float)
        tails, found = ndtr(-np.abs(scores)), np.empty(np.shape(scores))
        found[scores < 0] = self._standard.ppf(tails[scores < 0])
        found[scores >= 0] = self._standard.isf(tails[scores >= 0])
        return self._z(found) if self.kind == "weibull" else found

    def describe(self) -> str:
        if self.kind == "categorical":
            return f"one of {listing(self.levels)}"
        given = ((name, getattr(self, name)) for name in PARAMETERS[self.kind])
        numbers = {name: f"{value:.6g}" for name, value in given if value is not None}
        if list(numbers) == ["lower", "upper"]:
            return f"{self.kind}, {numbers['lower']} to {numbers['upper']}"
        return ", ".join([self.kind, *map(" ".join, numbers.items())])

    @cached_property
    def _standard(self) -> Any:
        """SciPy's distribution of z, or of x itself for a Weibull input. It loads slowly."""
        if self.kind == "weibull":
            return stats.weibull_min(self.shape, scale=self.scale)
        if self.gaussian:
            return stats.truncnorm(*self._z(np.array(self.support)))
        return stats.triang((self._z(np.array(self.mode)).clip(-1, 1) + 1) / 2, -1, 2)

    def _z(self, x: Array) -> Array:
        centre, scale = self.centre_and_scale
        with np.errstate(all="ignore"):
            return ((np.log(x) if self.logarithmic else x) - centre) / scale

    def _of(self, name: str) -> float:
        return float(getattr(self, name))

    def _check_number(self, name: str) -> None:
        value = getattr(self, name)
        if not isinstance(value, Real) or not abs(float(value)) <= limits.MAGNITUDE:
            given = "" if value is None else f", not {value}"
            raise InputError(f"A {self.kind} density needs a finite number for {name}{given}.")
        if name in {"sd", "shape", "scale"} and not float(value) > 0:
            raise InputError(f"{name} must be above zero, not {value:g}.")

    def position(self, level: float | str) -> float:
        """A level's value, however it is spelled, or NaN if it is not one of the levels."""
        return self._positions.get(level_key(level), np.nan)

    @cached_property
    def _positions(self) -> dict[str, float]:
        return {level_key(level): float(k) for k, level in enumerate(self.levels)}

    def _check_levels(self) -> None:
        keys = {level_key(level) for level in self.levels} - {""}
        if not 2 <= len(keys) == len(self.levels):
            raise InputError("A categorical input needs two or more different levels, such as a;b.")
        limits.at_most(len(keys), limits.LEVELS, "levels of a categorical input")
