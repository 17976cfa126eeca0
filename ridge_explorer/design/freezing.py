"""Which inputs matter, and what it costs to hold the others at their centres."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ridge_explorer.numerics.arrays import Array, r_squared
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.progress import track
from ridge_explorer.subspace.fitted import affordable
from ridge_explorer.subspace.gradients import resampling_counts
from ridge_explorer.surrogate.estimators import fit_estimator
from ridge_explorer.surrogate.model import Surrogate, rms
from ridge_explorer.surrogate.sample import as_sample
from ridge_explorer.surrogate.selection import fit_surrogate

_ENOUGH_HELD_OUT = 100
_MOST_HELD_OUT = 1000


@dataclass(frozen=True, eq=False)
class Activity:
    """Each input's share of Σⱼ λⱼ wᵢⱼ² over all directions, and its bootstrap min and max."""

    scores: Array
    ranges: Array


@one_blas_thread
def activity_scores(
    points: Array,
    values: Array,
    gradients: Array | None,
    variances: Array,
    *,
    n_boot: int = 200,
    seed: int = 0,
) -> Activity:
    """From the gradients, or without them from the best gradient-free estimator."""
    known = as_sample(points, values, gradients, seed).known_gradients
    if len(known):
        squares = (known / (np.abs(known).max() or 1.0)) ** 2
        return _bootstrap(lambda counts: counts @ squares, len(known), n_boot, seed)
    *_, model = fit_estimator(points, values, variances, "auto", seed)
    return _bootstrap(
        lambda counts: np.sum(model.factor(counts) ** 2, axis=0),
        len(points),
        affordable(model, n_boot),
        seed,
    )


def _bootstrap(energies: Callable[[Array], Array], n_runs: int, n_boot: int, seed: int) -> Activity:
    rng, found = np.random.default_rng(seed), [energies(np.ones(n_runs))]
    for _ in track(range(n_boot), "Activity scores"):
        found.append(energies(resampling_counts(n_runs, 1, rng)[0].astype(float)))
    shares = np.array([energy / (energy.sum() or 1.0) for energy in found])
    return Activity(shares[0], np.column_stack([shares.min(axis=0), shares.max(axis=0)]))


@dataclass(frozen=True, eq=False)
class FreezingTest:
    """Surrogates, each with the points and values of runs that it has not seen."""

    folds: tuple[tuple[Surrogate, Array, Array], ...]

    def cost(self, frozen: Sequence[int]) -> tuple[float, float]:
        """The held-out RMSE and R² when the inputs at these positions are taken to be zero."""
        predictions = []
        for model, points, _ in self.folds:
            centred = points.copy()
            centred[:, list(frozen)] = 0.0
            predictions.append(model.predict(centred))
        actual = np.concatenate([values for *_, values in self.folds])
        predicted = np.concatenate(predictions)
        return rms(actual - predicted), r_squared(actual, predicted)


def freezing_test(
    points: Array,
    values: Array,
    gradients: Array | None,
    *,
    dimension: int | None = None,
    degree: int | None = None,
    seed: int = 0,
) -> FreezingTest:
    """Refit without some runs, so that any choice of frozen inputs can be judged on them."""
    sample = as_sample(points, values, gradients, seed)
    folds = []
    for kept, held in track(sample.few_splits(seed, _ENOUGH_HELD_OUT), "Holding out"):
        seen, unseen = sample.take(kept), sample.take(held).at_most(_MOST_HELD_OUT, seed)
        model = fit_surrogate(
            seen.points, seen.values, seen.gradients, dimension=dimension, degree=degree, seed=seed
        )
        folds.append((model, unseen.points, unseen.values))
    return FreezingTest(tuple(folds))
