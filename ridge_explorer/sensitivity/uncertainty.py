"""How far the true indices and main effects may be from those of the model.

docs/sensitivity.md gives the reason for each term.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.rare_events import RANGE_DEVIATE
from ridge_explorer.sensitivity.anova import Anova, decompose
from ridge_explorer.sensitivity.probes import BLOCKS, Probes

_INDEX_JACKKNIFE = 0.25  # Fold models err more than the model, and overstate an index's variance.
_MOST_PLANNED_LEVELS = 12


@dataclass(frozen=True, eq=False)
class Misfit:
    """Held-out error as two variances over that of the runs: `noise` is what repeats show.

    The `n_runs` runs form `n_groups` independent groups. `along` (m,) is the part of `missed` that
    the held-out errors show to be a main effect of each input.
    """

    missed: float
    noise: float
    n_runs: int
    n_groups: int
    along: Array

    @property
    def per_coefficient(self) -> float:
        """The variance that a least-squares coefficient would have with this error."""
        return self.missed / self.n_groups + self.noise / self.n_runs


class Uncertainty:
    """From a model's probes, and from its fold models' at the same points if it has any.

    `held` (folds,) is the share of the runs that each fold left out.
    """

    def __init__(self, own: Probes, folds: Probes | None, held: Array, misfit: Misfit) -> None:
        self.anova, self._held, self._misfit = decompose(own), held[:, None], misfit
        self._paired = folds and (decompose(own.first_blocks(len(held))), decompose(folds))
        self._mean_errors, self._variance_errors = _errors_of_groups(self.anova)

    def indices(self) -> tuple[Array, Array]:
        """First-order and total indices (2, factors), and their ranges (2, factors, 2)."""
        misfit, (variances, (variance,)) = self._misfit, self.anova.variances()
        indices = _shares(variances, variance)
        # A model that swings more than the runs do must not make its own error look small.
        signal = min(misfit.missed + variance, 1 - misfit.noise)
        whole = max(signal, misfit.missed, misfit.per_coefficient) or 1.0
        missed, least = misfit.missed / whole, misfit.per_coefficient / whole
        sampling, jackknife = self._variances(lambda anova: _shares(*anova.block_variances()))
        own = self._variance_errors / (variance or 1.0) / (variance or 1.0)
        groups = (1 - indices) ** 2 * own + indices**2 * (own.sum() - own)
        fitting = np.maximum(_INDEX_JACKKNIFE * jackknife, 4 * indices * (1 - indices) * least)
        half = RANGE_DEVIATE * np.sqrt(sampling + groups + fitting)
        lost = indices * np.maximum(missed * (1 + missed) / 2, RANGE_DEVIATE**2 * least)
        gained = np.maximum(missed * (np.sqrt(indices) / 2 + missed), RANGE_DEVIATE**2 * least)
        ends = [indices - lost - half, indices + (1 - indices) * gained + half]
        return indices, np.stack(ends, axis=-1).clip(0, 1)

    def effect(self, k: int) -> tuple[Array, Array]:
        """The mean output at each level of factor `k`, and the half-width of its band."""

        def curves(anova: Anova) -> Array:
            return anova.effects[k] + anova.means[:, None]

        factor, (sampling, jackknife) = self.anova.draws.factors[k], self._variances(curves)
        distances = np.sum(factor.centred(factor.levels.T) ** 2, axis=0)
        leverage = 1 + distances / (distances @ factor.weights or 1.0)
        fitting = np.maximum(jackknife, leverage * self._misfit.per_coefficient)
        fitting += self._misfit.along[factor.inputs].max()
        groups = self._mean_errors.sum() - self._mean_errors[k]
        return curves(self.anova).mean(axis=0), RANGE_DEVIATE * np.sqrt(sampling + groups + fitting)

    def _variances(self, by_block: Callable[[Anova], Array]) -> tuple[Array, Array]:
        """A quantity's variance from the draws, and from the runs by the jackknife."""
        sampling = by_block(self.anova).var(axis=-2, ddof=1) / BLOCKS
        if not self._paired:
            return sampling, np.zeros_like(sampling)
        own, refitted = map(by_block, self._paired)
        return sampling, np.mean((refitted - own) ** 2 * (1 / self._held - 1), axis=-2)


def _errors_of_groups(anova: Anova) -> Array:
    """Squared errors (2, factors) in each main effect's mean and variance, where the factor's
    levels are only a sample of runs."""
    errors = np.zeros((2, len(anova.effects)))
    for k, (factor, effect) in enumerate(zip(anova.draws.factors, anova.effects, strict=True)):
        if factor.observed and len(factor.weights) > _MOST_PLANNED_LEVELS:
            mean = effect.mean(axis=0)
            errors[:, k] = factor.centred(np.array([mean, mean**2])) ** 2 @ factor.weights**2
    return errors


def _shares(variances: Array, variance: Array) -> Array:
    return variances / np.where(variance > 0, variance, 1.0)
