"""The runs that a model learns from, checked once and passed around together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer import limits
from ridge_explorer.errors import InputError, TooFewRuns
from ridge_explorer.numerics.arrays import (
    Array,
    Indices,
    Mask,
    as_matrix,
    as_values,
    standard_deviation,
)
from ridge_explorer.numerics.groups import Groups, find_groups
from ridge_explorer.numerics.splits import duplicate_groups, folds, hold_out

Split = tuple[Indices, Indices]

_ENOUGH_HELD_OUT = 150
_MOST_HELD_OUT = 5_000


@dataclass(frozen=True, eq=False)
class Sample:
    """Runs in any units. A run without a gradient has a row of NaN.

    `discrete` marks the inputs that are never between their levels, if that is known.
    """

    points: Array
    values: Array
    gradients: Array | None
    discrete: Mask | None = None

    def __len__(self) -> int:
        return len(self.values)

    @property
    def n_inputs(self) -> int:
        return self.points.shape[1]

    @cached_property
    def repeats(self) -> Indices:
        """A label per run, equal for identical points."""
        return duplicate_groups(self.points)

    @cached_property
    def groups(self) -> Groups:
        """The runs that belong together, and so are held out together."""
        return find_groups(self.points, self.discrete)

    @cached_property
    def has_gradient(self) -> Mask:
        if self.gradients is None:
            return np.zeros(len(self), dtype=bool)
        return np.asarray(np.isfinite(self.gradients).all(axis=1))

    @property
    def known_gradients(self) -> Array:
        """The gradients of the runs that have one, shape (those runs, m)."""
        if self.gradients is None:
            return self.points[:0]
        return self.gradients if self.has_gradient.all() else self.gradients[self.has_gradient]

    @property
    def steepness(self) -> Array:
        """Each gradient's length, per standard deviation of the inputs. NaN where there is none."""
        lengths = np.full(len(self), np.nan)
        scale = standard_deviation(self.points) * (np.ptp(self.points, axis=0) > 0)
        lengths[self.has_gradient] = np.hypot.reduce(
            self.known_gradients * scale, axis=1, initial=0
        )
        return lengths

    def take(self, rows: Indices | slice) -> Sample:
        gradients = None if self.gradients is None else self.gradients[rows]
        return Sample(self.points[rows], self.values[rows], gradients, self.discrete)

    def at_most(self, n_runs: int, seed: int) -> Sample:
        """These runs, or a random `n_runs` of them."""
        return self if len(self) <= n_runs else self.take(self.some_rows(n_runs, seed))

    def some_rows(self, n_runs: int, seed: int) -> Indices:
        """The positions of the runs that `at_most` takes."""
        if len(self) <= n_runs:
            return np.arange(len(self))
        return np.random.default_rng(seed).permutation(len(self))[:n_runs]

    def splits(self, seed: int) -> list[Split]:
        """Training and held-out positions: five folds, or one hold-out if that is large enough."""
        labels, count = self.groups.labels, self.groups.count
        if count < 3:
            raise TooFewRuns(
                f"Holding runs out needs at least 3 different runs, and there are {count}."
            )
        if count < 5 * _ENOUGH_HELD_OUT:
            return folds(labels, 5 if self.repeats.max() + 1 >= 30 else 10, seed)
        return [hold_out(labels, max(0.8, 1 - _MOST_HELD_OUT / len(self)), seed)]

    def few_splits(self, seed: int, n_held_out: int = _ENOUGH_HELD_OUT) -> list[Split]:
        """As many of `splits` as hold out about this many runs, for work that each one repeats."""
        splits = self.splits(seed)
        return splits[: -(-n_held_out // len(splits[0][1]))]


def as_sample(
    points: ArrayLike,
    values: ArrayLike,
    gradients: ArrayLike | None,
    seed: int,
    discrete: Mask | None = None,
) -> Sample:
    """Check the arguments that every public function of this package shares."""
    limits.whole_number(seed, 0, limits.SEED, "The seed")
    points = as_matrix(points, "points")
    values = as_values(values, len(points))
    if gradients is None:
        return Sample(points, values, None, discrete)
    try:
        matrix = np.asarray(gradients, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"gradients must be numbers: {error}") from error
    if matrix.shape != points.shape:
        raise InputError(
            f"gradients must have the shape of points, {points.shape}, not {matrix.shape}."
        )
    return Sample(points, values, matrix, discrete)
