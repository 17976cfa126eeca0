"""Which inputs can be held at their centres, and what that costs on held-out runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.numerics.arrays import Array, Indices, r_squared, rms
from ridge_explorer.progress import track
from ridge_explorer.sensitivity.result import NEGLIGIBLE, Sensitivity
from ridge_explorer.surrogate.transform import TransformedRidge
from ridge_explorer.surrogate.verdict import Validation

_MOST_HELD_OUT, _STEPS = 1_000, 30
_MOST_UPPER_END, _MOST_LOSS = 0.03, 0.02


@dataclass(frozen=True, eq=False)
class FreezingTest:
    """Fold models, each with the points and values of runs that it has not seen."""

    folds: tuple[tuple[TransformedRidge, Array, Array], ...]
    domain: Domain

    def cost(self, frozen: Sequence[int] | Indices) -> tuple[float, float]:
        """The held-out RMSE and R² when the inputs at these positions are at their centres."""
        predictions, held = [], np.isin(self.domain.owners, frozen)
        for model, points, _ in self.folds:
            predictions.append(model.predict(np.where(held, self.domain.centre, points)))
        actual = np.concatenate([values for *_, values in self.folds])
        predicted = np.concatenate(predictions)
        return rms(actual - predicted), r_squared(actual, predicted)

    def curve(self, found: Sensitivity) -> Array:
        """Rows of a count and the held-out RMSE with that many of `freezing_order` frozen."""
        order, counts = freezing_order(found), _whole_counts(found)
        counts = counts[np.unique(np.linspace(0, len(counts) - 1, _STEPS + 1).round().astype(int))]
        return np.array([(k, self.cost(order[:k])[0]) for k in track(counts, "Freezing")])


def freezing_test(
    validation: Validation, domain: Domain, points: Array, values: Array
) -> FreezingTest:
    """Judge any choice of frozen inputs on the validation's own folds, with no further fit."""
    step = -(-len(validation.rows) // _MOST_HELD_OUT)
    held = ((fold.model, fold.held[::step]) for fold in validation.folds)
    folds = tuple((model, points[rows], values[rows]) for model, rows in held)
    return FreezingTest(folds, domain)


def freezing_order(found: Sensitivity) -> Indices:
    """Every input's position by rising total index, with each group's inputs side by side."""
    return np.concatenate([found.group_of(k) for k in found.ranking[::-1]])


def freezable(found: Sensitivity, test: FreezingTest) -> Indices:
    """The inputs that can be frozen together, as the start of `freezing_order`.

    Their total indices sum to under 1%, none of their ranges reaches 3%, and freezing them lowers
    the held-out R² by at most 0.02. A poor model supports freezing none.
    """
    rising, order, counts = found.ranking[::-1], freezing_order(found), _whole_counts(found)
    small = np.cumsum(found.total[rising]) < NEGLIGIBLE
    sure = np.maximum.accumulate(found.total_range[rising, 1]) < _MOST_UPPER_END
    count, least = 0 if found.poor else int(np.sum(small & sure)), test.cost([])[1] - _MOST_LOSS
    while count and test.cost(order[: counts[count]])[1] < least:
        count = count * 9 // 10
    return order[: counts[count]]


def _whole_counts(found: Sensitivity) -> Indices:
    """The lengths of the starts of `freezing_order` that split no group."""
    return np.cumsum([0, *(len(found.group_of(k)) for k in found.ranking[::-1])])
