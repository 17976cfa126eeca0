"""The active subspace from sampled gradients, with its bootstrap."""

from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ridge_explorer import limits
from ridge_explorer.numerics.arrays import Array, as_matrix
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.numerics.subspaces import principal_directions
from ridge_explorer.progress import checkpoint, track
from ridge_explorer.subspace.estimate import SubspaceEstimate, point_estimate, refine

Single = NDArray[np.float32]

_MOST_UNITS = 4096
_MOST_LEADING = 128
_CHUNK_FLOATS = 1 << 21


@one_blas_thread
def active_subspace(
    gradients: ArrayLike, n_boot: int = 500, seed: int = 0, max_dimension: int = 20
) -> SubspaceEstimate:
    """The active subspace of sampled gradients, with bootstrap ranges.

    It is spanned by the leading eigenvectors of C = GᵀG/M, which is equation (22) of the paper.

    Parameters
    ----------
    gradients : array_like of shape (n_runs, n_inputs)
        G, a gradient in each row. They are used as given, so scale the inputs to like ranges first.
    n_boot : int, default 500
        The number of bootstrap replicates. With 0, each range is the estimate itself.
    seed : int, default 0
        The source of the replicates.
    max_dimension : int, default 20
        Ranges cover the dimensions from 1 to K = min(n_inputs − 1, max_dimension).

    Returns
    -------
    SubspaceEstimate
        `eigenvalues` (n_inputs,) descend, in the gradients' units squared. `eigenvectors`
        (n_inputs, n_inputs) are in columns. `eigenvalue_range` (K + 1, 2) and `weight_range`
        (n_inputs, K + 1, 2) hold the replicates' least and greatest values. `distance_range` (K, 3)
        holds the least, mean and greatest sine of the angle to a replicate's subspace.

    Examples
    --------
    >>> import numpy as np, ridge_explorer as rx
    >>> estimate = rx.active_subspace(np.outer([1, -2, 2], [0.6, 0.8]))
    >>> estimate.eigenvalues.round(6).tolist(), estimate.eigenvectors[:, 0].round(6).tolist()
    ([3.0, 0.0], [0.6, 0.8])
    """
    return deque(refining_subspace(gradients, n_boot, seed, max_dimension), maxlen=1)[0]


def refining_subspace(
    gradients: ArrayLike, n_boot: int = 500, seed: int = 0, max_dimension: int = 20, each: int = 1
) -> Iterator[SubspaceEstimate]:
    """`active_subspace` in stages: the point estimate, then ranges from ever more replicates.

    For several outputs, a run has `each` rows in succession, and their matrices add up.
    """
    gradients = as_matrix(gradients, "gradients")
    limits.whole_number(n_boot, 0, limits.REPLICATES, "The number of bootstrap replicates")
    limits.whole_number(seed, 0, limits.SEED, "The seed")
    limits.whole_number(max_dimension, 1, limits.INPUTS, "max_dimension")
    eigenvalues, eigenvectors = principal_directions(gradients)
    estimate = point_estimate(
        each * eigenvalues,
        eigenvectors,
        n_runs=len(gradients) // each,
        max_dimension=max_dimension,
        estimator="gradients",
        n_meaningful=min(gradients.shape),
    )
    yield estimate
    if n_boot and estimate.eigenvalues[0] > 0:
        rng = np.random.default_rng(seed)
        yield from refine(estimate, _replicates(gradients, estimate, n_boot, rng))


def resampling_counts(n_units: int, replicates: int, rng: np.random.Generator) -> Single:
    """How often each unit is drawn in each replicate, shape (replicates, units)."""
    draws = rng.integers(n_units, size=(replicates, n_units))
    draws += n_units * np.arange(replicates)[:, None]
    counts = np.bincount(draws.ravel(), minlength=draws.size)
    return counts.reshape(draws.shape).astype(np.float32)


def _replicates(
    gradients: Array, estimate: SubspaceEstimate, n_boot: int, rng: np.random.Generator
) -> Iterator[tuple[Array, Array]]:
    """Batches for `refine`. A replicate of C is resampling counts times outer products.

    Gradients are written in the estimate's eigenvectors and scaled to unit size along each, so
    single precision gives every entry about six digits, however small its eigenvalues are.
    With many inputs the eigenproblem is solved in a leading block, and the eigenvectors' small
    components outside it follow from first-order perturbation.
    """
    largest, shown = estimate.eigenvalues[0], len(estimate.eigenvalue_range)
    relative = np.maximum(estimate.eigenvalues / largest, 1e-30)
    root, m = np.sqrt(relative), len(relative)
    comparable = int(np.sum(relative > max(relative[shown - 1] / 4, 1e-28)))
    lead = min(m, max(2 * shown, min(comparable, _MOST_LEADING)))
    by_run = gradients.reshape(estimate.n_runs, -1, m)
    units = _units(by_run, estimate.eigenvectors / (root * np.sqrt(largest)), rng)

    batch = 250 if m <= 200 else 50
    for start in track(range(0, n_boot, batch), "Bootstrap"):
        counts = resampling_counts(len(units), min(batch, n_boot - start), rng)
        counts /= estimate.n_runs
        block = _weighted_products(counts, units[..., :lead], units[..., :lead])
        values, vectors = np.linalg.eigh(block * np.outer(root[:lead], root[:lead]))
        values, vectors = values[:, : -shown - 1 : -1].clip(0), vectors[:, :, : -shown - 1 : -1]
        if lead < m:
            coupling = _weighted_products(counts, units[..., lead:], units[..., :shown])
            pull = (coupling * np.outer(root[lead:], root[:shown])) @ vectors[:, :shown]
            gaps = np.maximum(values[:, None] - relative[lead:, None], relative[lead:, None])
            vectors = np.linalg.qr(np.concatenate([vectors, pull / gaps], axis=1)).Q
        yield values * largest, vectors


def _units(gradients: Array, transform: Array, rng: np.random.Generator) -> Single:
    """What is resampled, shape (units, rows in each, m): runs, or random groups of very many.

    Sums over a few thousand random groups vary as the runs do, at a fraction of the cost.
    """
    n_runs, each, m = gradients.shape
    size = -(-n_runs // _MOST_UNITS)
    n_units = -(-n_runs // size)
    places = rng.permutation(n_units * size) if size > 1 else np.arange(n_runs)
    units = np.zeros((n_units * size, each, m), np.float32)
    step = max(1, _CHUNK_FLOATS // (each * m))
    for start in range(0, n_runs, step):
        rows = slice(start, min(start + step, n_runs))
        units[places[rows]] = (gradients[rows].reshape(-1, m) @ transform).reshape(-1, each, m)
    return units.reshape(n_units, size * each, m)


def _weighted_products(counts: Single, left: Single, right: Single) -> Single:
    """Σᵤ counts[b, u]·left[u]ᵀ right[u] for each replicate b, in chunks of units."""
    shape = left.shape[-1], right.shape[-1]
    total = np.zeros((len(counts), shape[0] * shape[1]), np.float32)
    step = max(64, _CHUNK_FLOATS // total.shape[1])
    for start in range(0, len(left), step):
        checkpoint()
        a, b = left[start : start + step].mT, right[start : start + step]
        products = a * b if b.shape[1] == 1 else a @ b
        total += counts[:, start : start + step] @ products.reshape(len(b), -1)
    return total.reshape(-1, *shape)
