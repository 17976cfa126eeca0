"""How much of an output a ridge of one, two and more directions explains on held-out runs."""

from collections.abc import Iterator

import numpy as np

from ridge_explorer.numerics.arrays import Array, r_squared
from ridge_explorer.numerics.polynomials import count_terms
from ridge_explorer.numerics.slices import variance_along_inputs
from ridge_explorer.progress import checkpoint
from ridge_explorer.ridge.problem import Problem
from ridge_explorer.surrogate.least_squares import converge
from ridge_explorer.surrogate.sample import Sample
from ridge_explorer.surrogate.transform import Ridge
from ridge_explorer.surrogate.trial import Trial

_SHORTEST, _LEVELLED = 6, 0.995
_MOST_RUNS, _RUNS_FOR_SHIFT = 1_000, 60
_DEGREES = {1: (3, 5, 8), 2: (2, 4, 6), 3: (2, 4), 4: (2, 3), 5: (2,), 6: (2,)}
_MOST_MOVED = 2


def r2_by_dimension(trial: Trial, linear: Trial) -> Array:
    """For each n, the best held-out R² of several ridges on each fold's n leading directions.

    From the model's own dimension on, it is the model's R². The curve has at least six entries,
    or one per input, and ends when it is within 0.5% of that.
    """
    setting = trial.setting
    actual = setting.given.values[setting.given_folds.checked]
    whole, best = r_squared(actual, trial.predicted), r_squared(actual, linear.predicted)
    folds = [_Fold(trial, k, function) for k, function in enumerate(trial.refits)]
    curve: list[float] = []
    for n in range(1, setting.given.n_inputs + 1):
        if n >= trial.candidate.function.dimension:
            best = whole
        elif best < whole:
            # Each fold yields the same kinds of ridge in the same order.
            for predictions in zip(*(fold.predictions(n) for fold in folds), strict=False):
                predicted = np.zeros(len(setting.sample))
                for fold, part in zip(folds, predictions, strict=True):
                    predicted[fold.held] = part
                values = setting.values(setting.on_checked_runs(predicted))
                best = max(best, r_squared(actual, values))
        curve.append(min(best, whole))
        if n >= _SHORTEST and best >= min(whole, _LEVELLED * whole):
            break
    return np.array(curve)


class _Fold:
    """One fold's function, and the runs that it was fitted to and that it holds out."""

    def __init__(self, trial: Trial, fold: int, function: Ridge) -> None:
        sample, folds = trial.setting.sample, trial.setting.folds
        self.held, self._function = folds.held(fold), function
        self._points = sample.points[self.held]
        self._training: Sample = sample.take(folds.training(fold)[:_MOST_RUNS])
        self._problem = Problem(self._training.points, self._training.values)
        self._room = 0.6 * min(len(sample), _MOST_RUNS)
        alone = variance_along_inputs(self._training.points, self._training.values)
        self._ranking = np.argsort(-alone, kind="stable")

    def predictions(self, n: int) -> Iterator[Array]:
        """On n of the function's directions, on n inputs, and on directions that may move.

        Where gradient energies are alike, the directions mix the inputs at random, and explain
        less than the inputs themselves do.
        """
        checkpoint()
        basis, m = self._function.basis[:, :n], self._training.n_inputs
        yield from self._on(basis)
        yield from self._on(np.equal.outer(np.arange(m), self._ranking[:n]).astype(float))
        if n <= _MOST_MOVED and count_terms(n, 3) + n * m <= self._room:
            # Fast ripples can lead the gradient energy, and yet explain less than the trend.
            trend = self._problem.points @ self._problem.values
            other = np.column_stack([trend, basis[:, :-1]])
            starts = map(self._problem.standardise, (basis, other))
            fits = [converge(self._problem, start, 3, 4, 0.01) for start in starts]
            yield min(fits, key=lambda step: step.residual).ridge.predict(self._points)

    def _on(self, basis: Array) -> Iterator[Array]:
        """From the function confined to these directions, then from polynomials of them."""
        some, n = self._training.take(slice(_RUNS_FOR_SHIFT)), basis.shape[1]
        inside = self._function.predict(np.vstack([some.points, self._points]) @ basis @ basis.T)
        yield inside[len(some) :]
        yield inside[len(some) :] + np.mean(some.values - inside[: len(some)])
        start = self._problem.standardise(basis)
        for degree in _DEGREES.get(n, ()):
            if count_terms(n, degree) <= self._room:
                yield converge(self._problem, start, degree, 0).ridge.predict(self._points)
