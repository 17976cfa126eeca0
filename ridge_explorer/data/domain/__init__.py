"""Each input's density, and the map between physical and normalised units."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Literal, get_args

import numpy as np

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Mask

DensityKind = Literal["uniform", "loguniform", "normal", "lognormal"]
Design = Literal["random", "latin", "sobol"]
DENSITY_KINDS: tuple[DensityKind, ...] = get_args(DensityKind)
DESIGNS: tuple[Design, ...] = get_args(Design)
GAUSSIAN_REACH = 3.0


@dataclass(frozen=True)
class Density:
    """The uniform kinds take `lower` and `upper`, the Gaussian kinds `mean` and `sd`.

    A lognormal's `mean` and `sd` are those of ln x.
    """

    kind: DensityKind = "uniform"
    lower: float | None = None
    upper: float | None = None
    mean: float | None = None
    sd: float | None = None

    def __post_init__(self) -> None:
        if self.kind not in DENSITY_KINDS:
            raise InputError(
                f"The density must be one of {', '.join(DENSITY_KINDS)}, not '{self.kind}'."
            )
        if not self.centre_and_scale[1] > 0:
            raise InputError(
                f"sd must be above zero, not {self.sd:g}."
                if self.gaussian
                else f"lower ({self.lower:g}) must be below upper ({self.upper:g})."
            )

    @property
    def gaussian(self) -> bool:
        return self.kind in ("normal", "lognormal")

    @property
    def logarithmic(self) -> bool:
        return self.kind in ("loguniform", "lognormal")

    @property
    def centre_and_scale(self) -> tuple[float, float]:
        """c and s in z = (x − c)/s, with ln x for x in the logarithmic kinds."""
        if self.gaussian:
            return self._number("mean"), self._number("sd")
        lower, upper = self._number("lower"), self._number("upper")
        if self.logarithmic:
            if min(lower, upper) <= 0:
                raise InputError(
                    f"A loguniform density needs bounds above zero, not {min(lower, upper):g}."
                )
            lower, upper = np.log(lower), np.log(upper)
        return (lower + upper) / 2, (upper - lower) / 2

    def _number(self, field: str) -> float:
        value = getattr(self, field)
        if not isinstance(value, Real) or not abs(float(value)) <= limits.MAGNITUDE:
            given = "" if value is None else f", not {value}"
            raise InputError(f"A {self.kind} density needs a finite number for {field}{given}.")
        return float(value)


@dataclass(frozen=True)
class Domain:
    """Uniform kinds are normalised to [-1, 1], Gaussian kinds to zero mean and unit variance.

    The methods take one point (m,) or many (M, m).
    """

    names: tuple[str, ...]
    densities: tuple[Density, ...]

    def __post_init__(self) -> None:
        if len(self.names) != len(self.densities):
            raise InputError(f"{len(self.names)} inputs have {len(self.densities)} densities.")

    def normalise(self, x: Array) -> Array:
        """z, which is NaN where a logarithmic input is not positive."""
        centre, scale = self._affine
        z = np.array(x, dtype=np.float64)
        logged = z[..., self.logarithmic]
        z[..., self.logarithmic] = np.log(np.where(logged > 0, logged, np.nan))
        with np.errstate(over="ignore"):
            z -= centre
            z /= scale
        return z

    def physical(self, z: Array) -> Array:
        centre, scale = self._affine
        x = centre + scale * np.asarray(z)
        with np.errstate(over="ignore"):
            x[..., self.logarithmic] = np.exp(x[..., self.logarithmic])
        return x

    def jacobian(self, x: Array) -> Array:
        """dx/dz at physical points: the factor that normalises a physical gradient."""
        factor = np.where(self.logarithmic, x, 1.0)
        factor *= self._affine[1]
        return factor

    @property
    def box(self) -> tuple[Array, Array]:
        """The lower and upper corner in normalised units."""
        upper = np.where(self.gaussian, GAUSSIAN_REACH, 1.0)
        return -upper, upper

    @property
    def variances(self) -> Array:
        """E z² of each input."""
        return np.where(self.gaussian, 1.0, 1 / 3)

    @property
    def zeros(self) -> Array:
        """Where each input's physical zero lies in z, or NaN if its logarithm is not to be taken.

        That is so if z is a logarithm already, or if the box reaches down to zero.
        """
        zeros = self.normalise(np.zeros(len(self.names)))
        return np.where(zeros < self.box[0], zeros, np.nan)

    @property
    def log_scales(self) -> Array:
        """dz/d(ln x) of the logarithmic inputs, and NaN for the others."""
        return np.where(self.logarithmic, 1 / self._affine[1], np.nan)

    def sample(self, n_runs: int, seed: int, design: Design = "random") -> Array:
        """Normalised points drawn from the densities."""
        n_runs = limits.whole_number(n_runs, 1, limits.ROWS, "The number of runs")
        limits.at_most(n_runs * len(self.names), limits.CELLS, "cells")
        rng = np.random.default_rng(limits.whole_number(seed, 0, limits.SEED, "The seed"))
        unit = _unit_cube(n_runs, len(self.names), rng, design)
        z = 2 * unit - 1
        if self.gaussian.any():
            from scipy.special import ndtri

            z[:, self.gaussian] = ndtri(unit[:, self.gaussian].clip(2**-53, 1 - 2**-53))
        return z

    @cached_property
    def gaussian(self) -> Mask:
        return np.array([density.gaussian for density in self.densities], dtype=bool)

    @cached_property
    def logarithmic(self) -> Mask:
        return np.array([density.logarithmic for density in self.densities], dtype=bool)

    @cached_property
    def _affine(self) -> Array:
        return np.array([density.centre_and_scale for density in self.densities]).reshape(-1, 2).T


def _unit_cube(n_runs: int, n_inputs: int, rng: np.random.Generator, design: Design) -> Array:
    if design not in DESIGNS:
        raise InputError(f"The design must be one of {', '.join(DESIGNS)}, not '{design}'.")
    if design == "random":
        return rng.random((n_runs, n_inputs))
    from scipy.stats import qmc

    if design == "latin":
        return qmc.LatinHypercube(n_inputs, rng=rng).random(n_runs)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The balance properties")  # Any count may be asked for.
        return qmc.Sobol(n_inputs, rng=rng).random(n_runs)
