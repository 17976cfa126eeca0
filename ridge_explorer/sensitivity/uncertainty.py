"""How far the true indices and main effects may be from those of the model."""

from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.sensitivity.anova import Anova, decompose
from ridge_explorer.sensitivity.probes import BLOCKS, Probes
from ridge_explorer.sensitivity.result import LEVEL

_Z = NormalDist().inv_cdf((1 + LEVEL) / 2)


class Uncertainty:
    """From a model's probes, and from its fold models' at the same points if it has any.

    `held` (folds,) is the share of the runs that each fold left out. `error` is the held-out RMSE
    and `noise` the standard deviation among repeats, both in the probes' units.
    """

    def __init__(
        self,
        own: Probes,
        folds: Probes | None,
        held: Array,
        *,
        error: float,
        noise: float,
        n_runs: int,
    ) -> None:
        self.anova = decompose(own)
        self._paired = folds and (decompose(own.first_blocks(len(held))), decompose(folds))
        self._held, self._error, self._noise, self._n_runs = held[:, None], error, noise, n_runs

    def parts(self):
        variances, (variance,) = self.anova.variances()
        indices = _shares(variances, variance)
        # A model that swings more than the runs do must not make its own error look small.
        missed = max(self._error**2 - self._noise**2, 0.0)
        missed /= max(missed, min(missed + variance, 1 - self._noise**2)) or 1.0
        noise = 4 * indices * (1 - indices) * self._error**2 / (variance or 1.0) / self._n_runs
        f = lambda anova: _shares(*anova.block_variances())
        return (
            indices,
            missed,
            noise,
            f(self.anova).var(axis=-2, ddof=1) / BLOCKS,
            self._jackknife(f),
        )

    def indices(self) -> tuple[Array, Array]:
        """First-order and total indices (2, factors), and their ranges (2, factors, 2)."""
        indices, missed, noise, _, _ = self.parts()
        half = self._half_width(lambda anova: _shares(*anova.block_variances()), noise)
        lower = indices * (1 - missed) - half
        upper = indices + (1 - indices) * missed * np.minimum(1, np.sqrt(indices) + missed) + half
        return indices, np.stack([lower, upper], axis=-1).clip(0, 1)

    def effect(self, k: int) -> tuple[Array, Array]:
        """The mean output at each level of factor `k`, and the half-width of its band."""

        def curves(anova: Anova) -> Array:
            return anova.effects[k] + anova.means[:, None]

        factor = self.anova.draws.factors[k]
        distances = np.sum(factor.centred(factor.levels.T) ** 2, axis=0)
        leverage = 1 + distances / (distances @ factor.weights or 1.0)
        least = self._error**2 * leverage / self._n_runs
        return curves(self.anova).mean(axis=0), self._half_width(curves, least)

    def _half_width(self, by_block: Callable[[Anova], Array], least: Array) -> Array:
        """`least` is the variance that a least-squares fit with the model's error would have."""
        sampling = by_block(self.anova).var(axis=-2, ddof=1) / BLOCKS
        return _Z * np.sqrt(sampling + np.maximum(self._jackknife(by_block), least))

    def _jackknife(self, by_block: Callable[[Anova], Array]) -> Array | float:
        if not self._paired:
            return 0.0
        own, refitted = map(by_block, self._paired)
        return np.mean((refitted - own) ** 2 * (1 / self._held - 1), axis=-2)


def _shares(variances: Array, variance: Array) -> Array:
    return variances / np.where(variance > 0, variance, 1.0)
