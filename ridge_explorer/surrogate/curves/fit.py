"""Fit a curve's surrogate, and validate it on folds that had no say in its kernel."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack

from ridge_explorer import limits
from ridge_explorer.errors import InputError, TooFewRuns
from ridge_explorer.numerics.arrays import Array, Indices, Mask, as_matrix, rms, standard_deviation
from ridge_explorer.numerics.groups import find_groups
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.progress import checkpoint, track
from ridge_explorer.surrogate.curves.function import CurveFunction, bent
from ridge_explorer.surrogate.curves.kernel import Kernel, refined
from ridge_explorer.surrogate.curves.model import CurveFold, CurveSurrogate, variance_of
from ridge_explorer.surrogate.curves.modes import Modes
from ridge_explorer.surrogate.floor_and_ceiling import floor_and_ceiling
from ridge_explorer.surrogate.folds import Folds
from ridge_explorer.surrogate.process.covariance import Prior, cholesky, value_covariance
from ridge_explorer.surrogate.process.from_values import learn_from_values
from ridge_explorer.surrogate.process.tuning import Common
from ridge_explorer.surrogate.standard import mean_of

MOST_RUNS = 2_000
_RUNS_FOR_KERNEL, _ENOUGH_HELD_OUT, _MOST_SCORES = 350, 200, 5_000
_MODES_FOR_CHAIN, _MODES_FOR_KERNEL, _STEPS, _STEPS_TO_CHOOSE = 6, 20, 120, 40
_KNEE, _WORTH_A_KNEE, _FAINT = 0.3, 0.95, 1e-12


@one_blas_thread
def fit_curves(
    points: ArrayLike, curves: ArrayLike, *, seed: int = 0, discrete: Mask | None = None
) -> CurveSurrogate:
    """Fit `curves` (runs, positions) at `points` (runs, m), in any units.

    Of more than `MOST_RUNS` runs, that many are taken at random.
    """
    x, y = as_matrix(points, "points"), as_matrix(curves, "values", limits.COLUMNS, "positions")
    if len(x) != len(y):
        raise InputError(f"values must have a row for each of the {len(x):,} runs, not {len(y):,}.")
    limits.at_most(x.shape[1], limits.CURVE_INPUTS, "inputs for a curve")
    limits.whole_number(seed, 0, limits.SEED, "The seed")
    used = np.random.default_rng(seed).permutation(len(x))[:MOST_RUNS]
    x, y = x[used], y[used]
    folds = Folds.of(find_groups(x, discrete), seed)
    if not folds.n_checked:
        raise TooFewRuns("A curve's model needs at least 3 different runs.")

    runs = _Runs.of(x, y, None)
    leading = runs.coefficients[:, :_MODES_FOR_CHAIN]
    start, by_fold = learn_from_values(runs.points, leading, folds, Common(), seed, effort=0.5)
    if y.min() >= 0 and y.max() > 0:
        kneed = _Runs.of(x, y, _KNEE * rms(y.ravel()))
        errors = [each.error(folds, by_fold[0]) for each in (runs, kneed)]
        runs = kneed if errors[1] < _WORTH_A_KNEE * errors[0] else runs

    refits: list[CurveFold] = []
    for fold in track(range(folds.n_checked), "Validating"):
        if sum(len(refit.held) for refit in refits) < _ENOUGH_HELD_OUT or fold < 2:
            refits.append(
                CurveFold(runs.fit(folds.training(fold), by_fold[fold]), folds.held(fold))
            )
    model = _validated(runs.fit(np.arange(len(x)), start), refits, x, y, folds)
    return replace(model, folds=tuple(replace(fold, held=used[fold.held]) for fold in refits))


@dataclass(frozen=True, eq=False)
class _Runs:
    """Standardised points, their curves' coefficients, and the way back in `blank`."""

    given: Array
    curves: Array
    points: Array
    coefficients: Array
    shares: Array
    blank: CurveFunction

    @classmethod
    def of(cls, x: Array, y: Array, knee: float | None) -> _Runs:
        """Each position's levels weigh as they do in the curve's own units."""
        levels = np.arcsinh(y / knee) if knee else y
        weights = np.sqrt(np.mean(np.cosh(levels) ** 2, axis=0)) if knee else 1.0
        modes = Modes.of(levels * weights)
        floor, ceiling = floor_and_ceiling(y.ravel(), zero_counts=True)
        empty = np.empty(0)
        blank = CurveFunction(
            *(mean_of(x), standard_deviation(x), empty, empty, empty, empty, 0.0, 1.0, empty),
            shapes=modes.sizes[:, None] * modes.shapes / weights,
            mean=modes.mean / weights,
            knee=knee,
            floor=floor,
            ceiling=ceiling,
        )
        shares = np.sqrt(modes.sizes[:_MODES_FOR_KERNEL] / (modes.sizes[0] or 1.0))
        points = (x - blank.centre) / blank.scale
        return cls(x, y, points, modes.coefficients(levels * weights), shares, blank)

    def fit(self, rows: Indices, start: Prior, steps: int = _STEPS) -> CurveFunction:
        some = rows[:_RUNS_FOR_KERNEL]
        leading = self.coefficients[some, : len(self.shares)]
        return self._conditioned(
            rows, refined(self.points[some], leading, self.shares, start, steps)
        )

    def error(self, folds: Folds, start: Prior) -> float:
        """The leave-one-out error of a brief fit, in the curve's own units."""
        rows = folds.training(0)[:_RUNS_FOR_KERNEL]
        function = self.fit(rows, start, _STEPS_TO_CHOOSE)
        inverse = lapack.dpotri(_factor(function.sites, function.prior), lower=True)[0]
        left_out = self.coefficients[rows] - function.dual_weights / inverse.diagonal()[:, None]
        predicted = function.values(function.mean + left_out @ function.shapes)
        return rms((predicted - self.curves[rows]).ravel())

    def _conditioned(self, rows: Indices, kernel: Kernel) -> CurveFunction:
        sites, prior = bent(self.points[rows], kernel.bends)[0], kernel.prior
        dual_weights = lapack.dpotrs(_factor(sites, prior), self.coefficients[rows], lower=True)[0]
        fields = {"metric": prior.metric, "linear": prior.linear, "dual_weights": dual_weights}
        function = replace(self.blank, noise=float(prior.noise), shape=float(prior.shape), **fields)
        return replace(function, bends=kernel.bends, sites=sites)


def _factor(sites: Array, prior: Prior) -> Array:
    checkpoint()
    return cholesky(value_covariance(sites, sites, prior) + prior.noise * np.eye(len(sites)))


def _amplitude(function: CurveFunction) -> float:
    """The process's variance as its runs show it, with each mode counting by its size."""
    roots = _factor(function.sites, function.prior).T @ function.dual_weights
    sizes = np.linalg.norm(function.shapes / (np.abs(function.shapes).max() or 1.0), axis=1)
    return float(np.mean(roots**2, axis=0) @ sizes**2) or 1.0


def _variances(function: CurveFunction, points: Array) -> Array:
    return _amplitude(function) * variance_of(function).at(function.coordinates(points))


def _validated(
    function: CurveFunction, refits: list[CurveFold], x: Array, y: Array, folds: Folds
) -> CurveSurrogate:
    held = np.concatenate([refit.held for refit in refits])
    levels = np.concatenate([refit.function.levels(x[refit.held]) for refit in refits])
    actual, scale = y[held], float(standard_deviation(y.ravel()))
    misses = ((actual - function.values(levels)) / scale) ** 2
    variation = ((actual - mean_of(y)) / scale) ** 2
    variances = [_variances(refit.function, x[refit.held]) for refit in refits]
    errors = (np.arcsinh(actual / function.knee) if function.knee else actual) - levels
    # A prediction that is cut off at a floor which the run is on has made no error.
    errors *= (misses > 0) / np.sqrt(np.concatenate(variances))[:, None]
    widths = np.abs(errors).mean(axis=0)
    varies = variation.mean(axis=0) > _FAINT**2
    scores = np.sort(np.abs(errors[:, widths > 0] / widths[widths > 0]), axis=None)
    picks = np.linspace(0, len(scores) - 1, min(len(scores), _MOST_SCORES)).round().astype(int)
    with np.errstate(invalid="ignore", divide="ignore"):
        along = np.where(varies, 1 - misses.mean(axis=0) / variation.mean(axis=0), np.nan)
    return CurveSurrogate(
        function,
        widths * np.sqrt(_amplitude(function)),
        scores[picks] if len(scores) else np.zeros(1),
        n_groups=folds.n_groups,
        r2=float(1 - misses.sum() / variation.sum()) if varies.any() else 0.0,
        rmse=scale * float(np.sqrt(misses.mean())),
        r2_along=along,
        folds=(),
    )
