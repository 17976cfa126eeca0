"""The active subspace of a model fitted to values alone, bootstrapped by fitting it again."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.subspaces import fix_signs, orthonormalise, principal_directions
from ridge_explorer.progress import checkpoint, track
from ridge_explorer.subspace.estimate import SubspaceEstimate, point_estimate, refine
from ridge_explorer.subspace.gradients import resampling_counts

_FLOPS = 5e10
_FEWEST_REPLICATES = 20
_BATCHES = 4
_FAINT = 1e-13
_MOST_FOR_CURVATURE = 20_000


@dataclass(frozen=True, eq=False)
class ScaledRuns:
    """Normalised points, values of about unit variance, and each input's E z²."""

    points: Array
    values: Array
    variances: Array


class Fitted(Protocol):
    """A model of a `ScaledRuns`. A run with count c weighs as c copies of itself."""

    @property
    def rank(self) -> int:
        """How many eigenvalues of C the model can tell anything about."""

    @property
    def flops(self) -> float:
        """Roughly what one call of `factor` costs."""

    def predict(self, points: Array) -> Array: ...

    def factor(self, counts: Array) -> Array:
        """Fit again with these counts, and give rows F for which C = FᵀF."""


def fitted_subspace(
    model: Fitted, sample: ScaledRuns, name: str, n_boot: int, seed: int, max_dimension: int
) -> Iterator[SubspaceEstimate]:
    """The point estimate, then ranges from ever more replicates, as many as are affordable."""
    spectrum = _Spectrum(model, sample, max_dimension)
    estimate = point_estimate(
        *spectrum.eigenpairs,
        n_runs=len(sample.points),
        max_dimension=max_dimension,
        estimator=name,
        n_meaningful=model.rank,
    )
    yield estimate
    n_boot = min(n_boot, max(_FEWEST_REPLICATES, int(_FLOPS / model.flops)))
    if n_boot and estimate.eigenvalues[0] > 0:
        yield from refine(estimate, spectrum.replicates(n_boot, np.random.default_rng(seed)))


def in_units(estimate: SubspaceEstimate, scale: float) -> SubspaceEstimate:
    """The estimate for an output `scale` times as large."""
    return replace(
        estimate,
        eigenvalues=estimate.eigenvalues * scale * scale,
        eigenvalue_range=estimate.eigenvalue_range * scale * scale,
    )


def curved_directions(points: Array, errors: Array, basis: Array, count: int) -> Array:
    """Up to `count` directions outside the orthonormal `basis` in which `errors` curve most."""
    complement = orthonormalise(basis, complete=True)[:, basis.shape[1] :]
    centred = points - points.mean(axis=0)
    moments = centred.T @ (centred * errors[:, None])
    checkpoint()
    curvatures, directions = np.linalg.eigh(complement.T @ moments @ complement)
    return complement @ directions[:, np.argsort(-np.abs(curvatures), kind="stable")[:count]]


class _Spectrum:
    """Eigenpairs of the model's C. Past its rank, directions follow the curvature it misses."""

    def __init__(self, model: Fitted, sample: ScaledRuns, max_dimension: int) -> None:
        self._model, self._sample = model, sample
        self._shown = min(sample.points.shape[1], max_dimension + 1)

    @cached_property
    def eigenpairs(self) -> tuple[Array, Array]:
        points, rank = self._sample.points, self._model.rank
        factor = self._model.factor(np.ones(len(points)))
        eigenvalues, eigenvectors = principal_directions(factor)
        eigenvalues[rank:] = 0.0
        if rank < len(eigenvalues):
            step = -(-len(points) // _MOST_FOR_CURVATURE)
            points, values = points[::step], self._sample.values[::step]
            errors = values - self._model.predict(points)
            rest = curved_directions(points, errors, eigenvectors[:, :rank], len(eigenvalues))
            eigenvectors[:, rank:] = fix_signs(rest)
        return eigenvalues * len(factor), eigenvectors

    def replicates(self, n_boot: int, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
        values, vectors = [], []
        for done in track(range(1, n_boot + 1), "Bootstrap"):
            counts = resampling_counts(len(self._sample.points), 1, rng)[0].astype(float)
            eigenvalues, eigenvectors = self._replicate(counts)
            values.append(eigenvalues)
            vectors.append(eigenvectors)
            if done == n_boot or len(values) * _BATCHES >= n_boot:
                yield np.array(values), np.array(vectors)
                values, vectors = [], []

    def _replicate(self, counts: Array) -> tuple[Array, Array]:
        """In the estimate's basis, whose own order fills in where the model has nothing to say."""
        eigenvalues, basis = self.eigenpairs
        shown = self._shown
        faint = _FAINT * np.sqrt(eigenvalues[0]) * np.linspace(1, 0.5, shown)
        rows = [self._model.factor(counts) @ basis, faint[:, None] * np.eye(shown, len(basis))]
        _, singular, right = np.linalg.svd(np.vstack(rows), full_matrices=False)
        return singular[:shown] ** 2 * (np.arange(shown) < self._model.rank), right[:shown].T
