"""The active subspace from a model's gradients, with a bootstrap that needs no further fit."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.progress import checkpoint
from ridge_explorer.subspace.estimate import SubspaceEstimate

_MOST_RANK, _FAINT, _BLOCKS = 128, 1e-8, 8


class ModelGradients:
    """`gradients` (points, m) are those of a model of `n_runs` runs. Each of `refits` has the
    positions of some runs, and the gradients at the same points of the model fitted without them.

    A replicate is the model to first order: it moves towards a refit as far as that refit's runs
    are drawn less often than once each, so that the variance is the jackknife's. Blocks of the
    points gain or lose weight in the same way, which adds their own sampling error.
    """

    def __init__(
        self,
        predict: Callable[[Array], Array],
        gradients: Array,
        refits: Iterable[tuple[Indices, Array]],
        n_runs: int,
    ) -> None:
        checkpoint()
        left, sizes, _ = np.linalg.svd(gradients, full_matrices=False)
        self.rank = int(np.clip(np.sum(sizes > _FAINT * sizes[0]), 1, _MOST_RANK))
        self.predict, self.flops = predict, 5e8 + 20.0 * self.rank * gradients.shape[1] ** 2
        reduce = left[:, : self.rank].T / np.sqrt(len(gradients))
        self.own = reduce @ gradients
        changes = [(held, reduce @ other - self.own) for held, other in refits]
        self._changes = [
            (held, change * np.sqrt(n_runs / (len(changes) * len(held))))
            for held, change in changes
        ]
        n_blocks = min(_BLOCKS, n_runs)
        for k, block in enumerate(np.array_split(np.arange(len(gradients)), n_blocks)):
            change = (reduce[:, block] @ gradients[block] - self.own / n_blocks) / 2
            self._changes.append((np.arange(k, n_runs, n_blocks), change))

    def factor(self, counts: Array) -> Array:
        factor = self.own.copy()
        for runs, change in self._changes:
            factor += change * (len(runs) - counts[runs].sum()) / np.sqrt(len(runs))
        return factor


class Together:
    """Several outputs' `ModelGradients` of the same runs, whose matrices add up."""

    def __init__(self, parts: Sequence[ModelGradients]) -> None:
        self._parts, self.predict = parts, parts[0].predict
        factor = np.vstack([part.own for part in parts])
        sizes = np.linalg.svd(factor, compute_uv=False)
        self.rank = max(1, int(np.sum(sizes > _FAINT * sizes[0])))
        self.flops = sum(part.flops for part in parts) / np.sqrt(len(parts))

    def factor(self, counts: Array) -> Array:
        return np.vstack([part.factor(counts) for part in self._parts])


def with_own_lower_ends(estimate: SubspaceEstimate) -> SubspaceEstimate:
    """Any change raises an eigenvalue that is lost in the model's error, so all replicates do."""
    ends = estimate.eigenvalue_range.copy()
    ends[:, 0] = np.minimum(ends[:, 0], estimate.eigenvalues[: len(ends)])
    return replace(estimate, eigenvalue_range=ends)
