"""The active subspace from a model's gradients, with a bootstrap that needs no further fit."""

from collections.abc import Callable, Iterable

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.progress import checkpoint

_MOST_RANK, _FAINT = 128, 1e-8


class ModelGradients:
    """`gradients` (points, m) are the model's. Each of `refits` has the positions of some runs,
    and the gradients at the same points of the model fitted without those runs.

    A replicate is the model to first order: it moves towards a refit as far as that refit's runs
    are drawn less often than once each, so that the spread is the jackknife's.
    """

    def __init__(
        self,
        predict: Callable[[Array], Array],
        gradients: Array,
        refits: Iterable[tuple[Indices, Array]],
    ) -> None:
        checkpoint()
        left, sizes, _ = np.linalg.svd(gradients, full_matrices=False)
        self.rank = int(np.clip(np.sum(sizes > _FAINT * sizes[0]), 1, _MOST_RANK))
        self.predict, self.flops = predict, 5e8 + 20.0 * self.rank * gradients.shape[1] ** 2
        reduce = left[:, : self.rank].T / np.sqrt(len(gradients))
        self._factor = reduce @ gradients
        self._changes = [(held, reduce @ other - self._factor) for held, other in refits]

    def factor(self, counts: Array) -> Array:
        factor = self._factor.copy()
        for held, change in self._changes:
            missing = len(held) - counts[held].sum()
            factor += change * missing / len(held) * np.sqrt(len(counts) / len(self._changes))
        return factor
