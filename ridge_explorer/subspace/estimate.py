"""An estimated active subspace, and how bootstrap replicates become its ranges."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.nested_blocks import block_norms

PROVISIONAL = "provisional"
"""The `estimator` of a first picture, which a quick fit gives while the model is being fitted."""


@dataclass(frozen=True, eq=False)
class SubspaceEstimate:
    """The eigenpairs of C in equation (22), with bootstrap ranges for the first K dimensions.

    K is min(m − 1, max_dimension). With no replicates, each range is the estimate itself.
    """

    eigenvalues: Array
    """(m,), descending."""
    eigenvectors: Array
    """(m, m), one per column, each with its largest component positive."""
    eigenvalue_range: Array
    """(K + 1, 2): min and max."""
    distance_range: Array
    """(K, 3): min, mean and max of equation (31) for dimensions 1 to K."""
    weight_range: Array
    """(m, K + 1, 2): min and max of each component of the leading eigenvectors."""
    n_runs: int
    n_boot: int
    estimator: str
    n_meaningful: int
    """How many eigenvalues the estimator can tell anything about. The rest are artefacts."""


def point_estimate(
    eigenvalues: Array,
    eigenvectors: Array,
    *,
    n_runs: int,
    max_dimension: int,
    estimator: str,
    n_meaningful: int,
) -> SubspaceEstimate:
    """An estimate before any bootstrap."""
    shown = min(len(eigenvalues), max_dimension + 1)
    return SubspaceEstimate(
        eigenvalues,
        eigenvectors,
        eigenvalue_range=np.repeat(eigenvalues[:shown, None], 2, axis=-1),
        distance_range=np.zeros((shown - 1, 3)),
        weight_range=np.repeat(eigenvectors[:, :shown, None], 2, axis=-1),
        n_runs=n_runs,
        n_boot=0,
        estimator=estimator,
        n_meaningful=n_meaningful,
    )


def refine(
    estimate: SubspaceEstimate, batches: Iterable[tuple[Array, Array]]
) -> Iterator[SubspaceEstimate]:
    """Yield the estimate with its ranges so far, after each batch of replicates.

    A batch holds descending eigenvalues (replicates, K + 1) and their orthonormal eigenvectors
    (replicates, m, K + 1), written in the basis of the estimate's own eigenvectors.
    """
    seen_values, seen_distances, weight_ends = [], [], []
    for eigenvalues, vectors in batches:
        seen_values.append(eigenvalues)
        # Equation (31): in the estimate's basis it is the norm of the block below the first k.
        seen_distances.append(block_norms(vectors).clip(max=1))
        signs = np.where(vectors.diagonal(axis1=1, axis2=2) < 0, -1.0, 1.0)
        weights = np.tensordot(estimate.eigenvectors, vectors * signs[:, None], (1, 1))
        weight_ends += [weights.min(axis=1), weights.max(axis=1)]
        values, distances = np.concatenate(seen_values), np.concatenate(seen_distances)
        yield replace(
            estimate,
            eigenvalue_range=np.stack([values.min(0), values.max(0)], axis=-1),
            distance_range=np.stack([distances.min(0), distances.mean(0), distances.max(0)], -1),
            weight_range=np.stack([np.min(weight_ends, 0), np.max(weight_ends, 0)], axis=-1),
            n_boot=len(values),
        )
