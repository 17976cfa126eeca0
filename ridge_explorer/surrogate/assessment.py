"""From the chosen model's held-out predictions to its validation and its error model."""

from dataclasses import replace

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices, r_squared, rms, standard_deviation
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate.between_levels import bend
from ridge_explorer.surrogate.intervals import ErrorModel, fit_error_model
from ridge_explorer.surrogate.sample import Sample
from ridge_explorer.surrogate.trial import Trial
from ridge_explorer.surrogate.variance import PolynomialVariance, ProcessVariance, Variance
from ridge_explorer.surrogate.verdict import Fold, Validation

_MOST_SITES, _FEWEST_REPEATS, _FEWEST_SCORES = 500, 4, 5
_JITTER, _INSIDE = 1e-10, 0.8
_ROUNDING, _SHARE_OF_BEND, _SHARED_SETTINGS = 1e-13, 0.3, 5


def validation(trial: Trial, mean: Trial, linear: Trial, curve: Array, rows: Indices) -> Validation:
    """`rows` are the positions, in the caller's table, of the runs that the trial was given."""
    setting = trial.setting
    sample, folds = setting.given, setting.given_folds
    actual, order = sample.values[folds.checked], np.argsort(rows[folds.checked])
    noise, error = _noise(sample), rms(trial.errors)
    # No model beats the noise, so a larger estimate than the model's error is chance.
    share = None if noise is None else min(noise, error) / float(standard_deviation(actual))
    return Validation(
        rows=rows[folds.checked][order],
        predicted=trial.predicted[order],
        r2=r_squared(actual, trial.predicted),
        rmse=error,
        rmse_mean=rms(mean.errors) if np.ptp(sample.values) else 0.0,
        rmse_linear=rms(linear.errors),
        r2_by_dimension=curve,
        noise=noise,
        noise_r2=None if share is None else max(0.0, 1 - share**2),
        grouping=sample.groups.description,
        n_groups=folds.n_groups,
        n_inputs=max(1, int(np.count_nonzero(np.ptp(sample.points, axis=0)))),
        folds=tuple(
            Fold(setting.model(function), np.sort(rows[folds.held(k)]))
            for k, function in enumerate(trial.refits)
        ),
    )


def error_model(trial: Trial) -> ErrorModel:
    setting, function = trial.setting, trial.candidate.function
    transform, folds = setting.transform, setting.given_folds
    actual, levels = setting.given.values[folds.checked], setting.standard.values(trial.held_out)
    variance, variances = _variance(trial)
    # A run on the floor that is predicted to be there says nothing about the size of errors.
    told = ~(np.isin(actual, transform.attainable_range) & (trial.predicted == actual))
    told |= told.sum() < _FEWEST_SCORES
    warp = 0.0 if isinstance(function, PolynomialRidge) else function.warp
    extent = setting.sample.values.min(), setting.sample.values.max()
    errors = _widened(trial, transform.levels(actual) - levels)
    return fit_error_model(
        variance,
        levels[told],
        (errors / np.sqrt(variances))[told],
        expected=np.log1p(warp * trial.held_out.clip(*extent))[told],
        n_groups=len(np.unique(setting.given.groups.labels[folds.checked][told])),
    )


def _widened(trial: Trial, errors: Array) -> Array:
    """Held-out errors on the ridge function's scale, with what the folds cannot show.

    The model order and a few settings are chosen on all the runs, which flatters every fold.
    """
    setting = trial.setting
    rounding = _ROUNDING * float(np.ptp(setting.transform.levels(setting.given.values)))
    unseen = np.hypot(rounding, _SHARE_OF_BEND * bend(trial))
    flattery = 1 + trial.candidate.is_curved * _SHARED_SETTINGS / len(setting.sample)
    return np.copysign(np.hypot(flattery * errors, unseen), errors)


def _variance(trial: Trial) -> tuple[Variance, Array]:
    """The model's variance, and its value at each held-out run had that run's fold been absent."""
    setting, candidate = trial.setting, trial.candidate
    standard, folds, points = setting.standard, setting.given_folds, setting.sample.points
    coordinates = setting.transform.coordinates(setting.given.points[folds.checked])
    if candidate.prior is None or candidate.frame is None:
        leverage = _leverage(trial)
        return leverage, leverage.at(coordinates)
    prior, sites = candidate.prior, points[:_MOST_SITES] @ candidate.frame
    matrices, noise = (prior.metric, prior.linear), float(prior.noise) + _JITTER
    weights = standard.weights(candidate.frame)
    radius = np.quantile(np.linalg.norm(points, axis=1), _INSIDE)
    across = standard.weights(np.full((points.shape[1], 1), 1 / radius))[:, 0]
    process = ProcessVariance(
        standard.centre, across, weights, sites, *matrices, noise, float(prior.shape)
    )
    variances = np.empty(len(coordinates))
    for fold in range(folds.n_checked):
        held = folds.labels[folds.checked] == fold
        others = process.given(np.isin(np.arange(len(sites)), setting.folds.training(fold)))
        variances[held] = others.at(coordinates[held])
    if folds.slices is not None:
        # A process on a grid is too sure of itself between the levels.
        return replace(process, noise=noise + float(np.median(variances))), variances
    return process, variances


def _leverage(trial: Trial) -> PolynomialVariance:
    """Scaled so that the runs' leverages add up to the number of unknowns."""
    function, standard = trial.candidate.function, trial.setting.standard
    assert isinstance(function, PolynomialRidge)
    points, (m, n), degree = trial.setting.sample.points, function.weights.shape, function.degree
    n_runs = max(trial.setting.folds.n_groups, 1)
    along = function.weights / standard_deviation(points @ function.weights)
    growth = np.mean(np.sum((points @ along) ** 2, axis=1) ** degree) or 1.0
    along *= (len(function.coefficients) / n_runs / growth) ** (0.5 / degree)
    across = standard.weights(np.full((m, 1), np.sqrt(n * (m - n) / m / n_runs)))[:, 0]
    return PolynomialVariance(standard.centre, standard.weights(along), across, degree)


def _noise(sample: Sample) -> float | None:
    """The pooled standard deviation among repeats of a point, if there are enough of them."""
    labels = sample.repeats
    freedom = len(labels) - int(labels.max()) - 1
    if freedom < _FEWEST_REPEATS:
        return None
    offsets = sample.values - sample.values[np.unique(labels, return_index=True)[1]][labels]
    offsets -= (np.bincount(labels, offsets) / np.bincount(labels))[labels]
    return rms(offsets) * float(np.sqrt(len(labels) / freedom))
