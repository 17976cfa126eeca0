"""Lesson 5: the errors of equation (30) against the number of gradients, as in Figure 2."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.numerics.subspaces import principal_directions, subspace_distance
from ridge_explorer.progress import track

SIZES = (10, 30, 100, 300, 1_000, 3_000, 10_000)
_MOST_COMPARED = 20
_MOST_KEPT = 100


@dataclass(frozen=True, eq=False)
class Errors:
    """Each array holds the eigenvalue error, then the subspace error."""

    n_runs: int
    first: Array
    """(2,): from the table's first runs, as in the paper; NaN past half of the table."""
    draws: Array
    """(repeats, 2): from runs drawn with replacement, for which the reference is the truth."""
    n_compared: int


def convergence(gradients: Array, *, repeats: int = 20, seed: int = 0) -> Iterator[Errors]:
    """One result for each of `SIZES`. The reference is the estimate from all the gradients.

    The averages cover at most 20 eigenvalues, and none that is zero to ten digits.
    """
    eigenvalues, eigenvectors = principal_directions(gradients)
    if len(eigenvalues) < 2 or not eigenvalues[0]:
        raise InputError("This lesson needs at least two inputs, and gradients that are not zero.")
    rotated = gradients @ eigenvectors[:, :_MOST_KEPT] / np.sqrt(eigenvalues[0])
    reference = eigenvalues[:_MOST_COMPARED] / eigenvalues[0]
    reference = reference[reference > 1e-10]
    rng = np.random.default_rng(seed)
    for size in track(SIZES, "Sampling gradients"):
        draws = [
            _errors(rotated[rng.integers(len(rotated), size=size)], reference)
            for _ in track(range(repeats), "")
        ]
        fits = 2 * size <= len(rotated)
        first = _errors(rotated[:size], reference) if fits else np.full(2, np.nan)
        yield Errors(size, first, np.array(draws), len(reference))


def slope(sizes: Indices, errors: Array) -> float:
    """The exponent p in error ∝ Nᵖ over the three largest sizes; NaN if errors are rounding."""
    if len(sizes) < 3 or errors[-3:].min() < 1e-9:
        return np.nan
    return float(np.polyfit(np.log(sizes[-3:]), np.log(errors[-3:]), 1)[0])


def _errors(rotated: Array, reference: Array) -> Array:
    """Equation (30), for gradients written in the reference's eigenvectors."""
    eigenvalues, eigenvectors = principal_directions(rotated)
    axes = np.eye(len(eigenvalues))
    dimensions = range(1, min(len(reference), len(axes) - 1) + 1)
    distances = [subspace_distance(axes[:, :k], eigenvectors[:, :k]) for k in dimensions]
    relative = np.abs(eigenvalues[: len(reference)] / reference - 1)
    return np.array([relative.mean(), np.mean(distances)])
