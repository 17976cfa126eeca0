"""The input space: typed inputs, their joint distribution, and their normalised coordinates."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

import numpy as np
from scipy.special import ndtri
lazy from scipy.stats import qmc

from ridge_explorer import limits
from ridge_explorer.data.domain.density import DENSITY_KINDS, Density, DensityKind
from ridge_explorer.data.domain.joint import Joint
from ridge_explorer.data.table import Column
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices, Mask

__all__ = ["DENSITY_KINDS", "DESIGNS", "ROUNDING", "Density", "DensityKind", "Domain", "Value"]

PlanKind = Literal["random", "latin", "sobol"]
DESIGNS: tuple[PlanKind, ...] = get_args(PlanKind)
Value = float | str
"""An input's value as the user writes it: a number, or the name of a level."""

ROUNDING = 1e-9
"""Normalised coordinates that differ by less than this are the same."""
_STEP = 1e-6


@dataclass(frozen=True)
class Domain:
    """A physical point x has a number for each input, which for a level is its position.

    A normalised point z has a coordinate for each input, in [-1, 1] or with zero mean and unit
    variance. Only an input of three or more levels has several: one for each, which is 1 at that
    level and -1 at the others. The methods take one point or a row for each of many.
    """

    names: tuple[str, ...]
    densities: tuple[Density, ...]
    joint: Joint = field(default_factory=Joint)

    def __post_init__(self) -> None:
        if len(self.names) != len(self.densities):
            raise InputError(f"{len(self.names)} inputs have {len(self.densities)} densities.")

    @cached_property
    def owners(self) -> Indices:
        """For each coordinate, the position of its input."""
        widths = [len(d.levels) if len(d.levels) > 2 else 1 for d in self.densities]
        return np.repeat(np.arange(len(widths)), widths)

    @cached_property
    def firsts(self) -> Indices:
        """For each input, the position of its first coordinate."""
        return np.searchsorted(self.owners, np.arange(len(self.names)))

    @cached_property
    def coordinates(self) -> tuple[str, ...]:
        """The coordinates' names, such as "width" and "alloy = steel"."""
        return tuple(
            label
            for name, density in zip(self.names, self.densities, strict=True)
            for label in [f"{name} = {v}" for v in density.levels[len(density.levels) == 2 :]]
            or [name]
        )

    @property
    def size(self) -> int:
        """The number of coordinates, m."""
        return len(self.owners)

    def columns(self, inputs: Iterable[int]) -> Indices:
        """The coordinates of the inputs at these positions."""
        return np.flatnonzero(np.isin(self.owners, list(inputs)))

    def encode(self, values: Mapping[str, Value]) -> Array:
        """The physical point of a design, with NaN for a missing input or an unknown level."""

        def number(value: Value, density: Density) -> float:
            if density.levels:
                return density.position(value)
            return np.nan if isinstance(value, str) else value

        return np.array(
            list(map(number, (values.get(n, "") for n in self.names), self.densities, strict=True))
        )

    def decode(self, x: Array) -> dict[str, Value]:
        """Numbers get fifteen digits, so that a design on a bound does not print as outside it."""
        return {
            name: density.levels[int(value)] if density.levels else float(f"{value:.15g}")
            for name, density, value in zip(self.names, self.densities, x, strict=True)
        }

    def read(self, columns: Iterable[Column], rows: Indices | slice = slice(None)) -> Array:
        """The physical points in these rows of a column for each input."""

        def numbers(column: Column, density: Density) -> Array:
            if not density.levels:
                return column.values[rows]
            cells, places = np.unique(np.array(column.cells())[rows], return_inverse=True)
            return np.array([*map(density.position, cells)])[places]

        return np.array(list(map(numbers, columns, self.densities, strict=True))).T

    def normalise(self, x: Array) -> Array:
        """z, which is NaN where a logarithmic input is not positive."""
        centre, scale = self.affine
        z = np.array(x, dtype=np.float64)
        z = z if self.size == len(self.names) else z[..., self.owners]
        logged, levels = z[..., self.logarithmic], z[..., self._indicators]
        z[..., self.logarithmic] = np.log(np.where(logged > 0, logged, np.nan))
        with np.errstate(over="ignore"):
            z -= centre
            z /= scale
        own = self._indicators - self.firsts[self.owners[self._indicators]]
        z[..., self._indicators] = np.where(levels == own, 1.0, -1.0) + 0 * levels
        return z

    def physical(self, z: Array) -> Array:
        """x, with a discrete input at its nearest value."""
        centre, scale = self.affine
        x = centre + scale * np.asarray(z)
        with np.errstate(over="ignore"):
            x[..., self.logarithmic] = np.exp(x[..., self.logarithmic])
        x[..., self.discrete] = np.round(x[..., self.discrete]) + 0.0
        for k in np.unique(self.owners[self._indicators]):
            x[..., self.firsts[k]] = np.argmax(np.asarray(z)[..., self.owners == k], axis=-1)
        return x if self.size == len(self.names) else x[..., self.firsts]

    def jacobian(self, x: Array) -> Array:
        """dx/dz at physical points, by coordinate: the factor that normalises a gradient."""
        return np.where(self.logarithmic, np.asarray(x)[..., self.owners], 1.0) * self.affine[1]

    def valid(self, z: Array) -> Array:
        """The nearest points with whole numbers, real levels and derived inputs in step."""
        if self.discrete.any():
            z = np.where(self.discrete, self.normalise(self.physical(z)), z)
        return self.complete(z)

    def complete(self, z: Array) -> Array:
        """With each derived input at the value that follows from the others."""
        if not self.joint.ties:
            return z
        x = self.physical(z)
        for tie in self.joint.ties:
            x[..., tie.derived] = tie.value(x)
        return np.where(self.derived, self.normalise(x), z)

    def pull_back(self, gradients: Array, z: Array) -> Array:
        """Gradients at z of a function of `complete(z)`, from those of the function itself."""
        total = gradients * ~self.derived
        for k in self.firsts[sorted({k for tie in self.joint.ties for k in tie.parents})]:
            step = _STEP * (np.arange(self.size) == k)
            slopes = (self.complete(z + step) - self.complete(z - step)) / (2 * _STEP)
            total[..., k] += np.vecdot(gradients, slopes * self.derived)
        return total

    @property
    def box(self) -> tuple[Array, Array]:
        """The lower and upper corner in normalised units."""
        lower, upper = self._usual_ranges.copy()
        return lower, upper

    def outside(self, z: Array, slack: Array | float = 0.0) -> Mask:
        """Which coordinates are beyond the box by more than `slack` times its width."""
        lower, upper = self.box
        margin = slack * (upper - lower) + ROUNDING
        return (z < lower - margin) | (z > upper + margin)

    @cached_property
    def centre(self) -> Array:
        """The valid point at which every input has its median."""
        return self.at_scores(np.zeros((1, len(self.names))), shown=False)[0]

    @cached_property
    def variances(self) -> Array:
        """E z² of each coordinate, under the stated densities."""
        scores, weights = np.polynomial.hermite_e.hermegauss(40)
        squares = [
            1 / 3 if "uniform" in d.kind else d.z_at(scores) ** 2 @ weights / weights.sum()
            for d in self.densities
        ]
        return np.where(self.categorical, 1.0, np.round(squares, 14)[self.owners])

    @property
    def zeros(self) -> Array:
        """Where each input's physical zero lies in z, or NaN if its logarithm is not to be taken.

        That is so for a level, if z is a logarithm already, or if the box reaches down to zero.
        """
        zeros = self.normalise(np.zeros(len(self.names)))
        return np.where((zeros < self.box[0]) & ~self.categorical, zeros, np.nan)

    @property
    def log_scales(self) -> Array:
        """dz/d(ln x) of the logarithmic coordinates, and NaN for the others."""
        return np.where(self.logarithmic, 1 / self.affine[1], np.nan)

    def marginal(self, position: int) -> Density:
        """An input's distribution: the one that the runs show, or else its own density."""
        return dict(self.joint.shown).get(position, self.densities[position])

    def part(self, position: int) -> Domain:
        """One input on its own."""
        shown = ((0, self.marginal(position)),) * (position in dict(self.joint.shown))
        return Domain((self.names[position],), (self.densities[position],), Joint(shown))

    def at_scores(self, scores: Array, shown: bool = True) -> Array:
        """The points that independent standard normal `scores` (runs, inputs) stand for."""
        return self.at_correlated(self.joint.correlate(scores), shown)

    def at_correlated(self, scores: Array, shown: bool = True) -> Array:
        """The same for scores that already have the copula's correlation."""
        z = np.array([d.z_at(s) for d, s in zip(self.densities, scores.T, strict=True)]).T
        z = np.ascontiguousarray(z[:, self.owners])
        for k in np.unique(self.owners[self._indicators]).tolist():
            levels = (z[:, self.firsts[k], None] + 1) / 2 * self.densities[k].support[1]
            z[:, self.owners == k] = self.part(k).normalise(levels.round())
        for k, density in self.joint.shown if shown else ():
            x = Domain(("",), (density,)).physical(density.z_at(scores[:, [k]]))
            z[:, [self.firsts[k]]] = self.part(k).normalise(x)
        return self.complete(z)

    def sample(self, n_runs: int, seed: int, design: PlanKind = "random") -> Array:
        """Normalised points drawn from the joint distribution."""
        n_runs = limits.whole_number(n_runs, 1, limits.ROWS, "The number of runs")
        limits.at_most(n_runs * self.size, limits.CELLS, "cells")
        rng = np.random.default_rng(limits.whole_number(seed, 0, limits.SEED, "The seed"))
        return self.at_scores(normal_scores(n_runs, len(self.names), rng, design))

    @cached_property
    def logarithmic(self) -> Mask:
        return self._by_coordinate(d.logarithmic for d in self.densities)

    @cached_property
    def discrete(self) -> Mask:
        return self._by_coordinate(d.discrete for d in self.densities)

    @cached_property
    def categorical(self) -> Mask:
        return self._by_coordinate(bool(d.levels) for d in self.densities)

    @cached_property
    def tailed(self) -> Mask:
        return self._by_coordinate(d.tailed for d in self.densities)

    @cached_property
    def derived(self) -> Mask:
        return np.isin(self.owners, [tie.derived for tie in self.joint.ties])

    @cached_property
    def affine(self) -> Array:
        """The centre and the scale of each coordinate, shape (2, m)."""
        return np.reshape([d.centre_and_scale for d in self.densities], (-1, 2))[self.owners].T

    @cached_property
    def _usual_ranges(self) -> Array:
        return np.reshape([d.usual_range for d in self.densities], (-1, 2))[self.owners].T

    @cached_property
    def _indicators(self) -> Indices:
        """The coordinates of the inputs that have several."""
        return np.flatnonzero(np.bincount(self.owners)[self.owners] > 1)

    def _by_coordinate(self, flags: Iterable[bool]) -> Mask:
        return np.fromiter(flags, bool)[self.owners]


def normal_scores(n_runs: int, n_inputs: int, rng: np.random.Generator, design: PlanKind) -> Array:
    """Independent standard normal values, spread as the design says."""
    return ndtri(_unit_cube(n_runs, n_inputs, rng, design).clip(2**-53, 1 - 2**-53))


def _unit_cube(n_runs: int, n_inputs: int, rng: np.random.Generator, design: PlanKind) -> Array:
    if design not in DESIGNS:
        raise InputError(f"The design must be one of {', '.join(DESIGNS)}, not '{design}'.")
    if design == "random":
        return rng.random((n_runs, n_inputs))
    if design == "latin":
        return qmc.LatinHypercube(n_inputs, rng=rng).random(n_runs)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The balance properties")  # Any count may be asked for.
        return qmc.Sobol(n_inputs, rng=rng).random(n_runs)
