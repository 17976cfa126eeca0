"""The routes from standardised runs to a fitted process, and how each is repeated on a fold."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices, rms, standard_deviation
from ridge_explorer.numerics.subspaces import leading_directions
from ridge_explorer.surrogate.candidate import Candidate, Refit, loss
from ridge_explorer.surrogate.folds import Folds
from ridge_explorer.surrogate.process.covariance import Covariance, Observations, Prior
from ridge_explorer.surrogate.process.fitted import Process, Relearn, turned_towards
from ridge_explorer.surrogate.process.from_gradients import (
    gradients_first,
    learn_from_gradients,
    observed_with_gradients,
)
from ridge_explorer.surrogate.process.from_values import learn_briefly, learn_from_values
from ridge_explorer.surrogate.process.posterior import (
    MOST_EXACT,
    condition,
    left_out_errors,
    posterior_mean,
)
from ridge_explorer.surrogate.process.tuning import Common, axis_aligned, realigned, retuned
from ridge_explorer.surrogate.sample import Sample

MOST_INPUTS = 128
_SCREENED = 48
_FEW_RUNS, _RUNS_FOR_TUNING, _RUNS_FOR_CHECKS = 300, 400, 500
_FEWEST_RUNS_PER_INPUT, _CLEARLY = 4, 0.85
_EFFORT_ON_SUBSPACE, _RUNS_AFRESH = 0.25, 200

Learned = tuple[Array, Observations, Prior]


def process_from_gradients(sample: Sample, at_least: int) -> Process:
    """For standardised runs, on `at_least` so many directions."""
    frame, runs = _along_gradients(sample, at_least)
    # A run left out has still shaped the metric, which shows when there are few per input.
    optimism = 1 + min(0.35, 0.55 * sample.n_inputs / len(sample.known_gradients))

    def fit(common: Common) -> Process:
        settings = learn_from_gradients(runs, common)
        seen, prior = observed_with_gradients(runs, common, settings, sample)
        function, errors = condition(seen, prior)
        if len(sample) < MOST_EXACT:
            errors = errors[np.argsort(gradients_first(sample))]
        relearn = partial(_relearn_from_gradients, sample, at_least, common, settings)
        return Process(sample, frame, prior, function, optimism * errors, optimism, relearn)

    return _warped_if_better(fit, sample.values)


def process_from_values(
    sample: Sample, folds: Folds, at_least: int, seed: int, effort: float = 1.0
) -> Process:
    """As `process_from_gradients`. Of very many inputs, only the most promising are used."""
    frame, honest = np.eye(sample.n_inputs), len(sample)
    if screened := sample.n_inputs > MOST_INPUTS:
        honest = max(2, len(sample) // 4)
        frame = frame[:, _screened(sample.take(slice(honest, None)), max(_SCREENED, at_least))]
    seen = Observations.of_values(sample.points @ frame, sample.values)
    runs_per_input = len(sample) / frame.shape[1]

    def conditioned(prior: Prior, optimism: float, relearn: Relearn) -> Process:
        function, errors = condition(seen, prior)
        errors = optimism * errors[:honest]
        return Process(sample, frame, prior, function, errors, optimism, relearn)

    def fit(common: Common) -> Process:
        mean, by_fold = learn_from_values(seen.points, seen.values, folds, common, seed, effort)
        optimism = _optimism(_first(seen, _RUNS_FOR_CHECKS), folds, mean, by_fold)
        tuned = mean
        if len(sample) > _FEW_RUNS:
            tuned = retuned(_first(seen, _RUNS_FOR_TUNING), mean, count=10)
        process = conditioned(tuned, optimism, partial(_relearn, sample, frame, by_fold))
        if runs_per_input < _FEWEST_RUNS_PER_INPUT:
            # The mean metric is far smoother than its draws here, and wants a noise of its own.
            tuned = retuned(_first(seen, _RUNS_FOR_TUNING), tuned, count=20)
            process = replace(process, prior=tuned, function=posterior_mean(seen, tuned))
        if screened:
            count = frame.shape[1]
            return replace(process, relearn=partial(_relearn_screened, sample, count, common, seed))
        priors = [_tuned_alike(prior, mean, tuned) for prior in by_fold]
        return replace(process, relearn=partial(_relearn, sample, frame, priors))

    # Among related runs, leave-one-out errors are too small to judge the warp by.
    values = sample.values
    learned = fit(Common.warping(values)) if folds.related else _warped_if_better(fit, values)
    if runs_per_input < _FEWEST_RUNS_PER_INPUT:
        return learned
    some = _first(seen, _FEW_RUNS if effort == 1 else _FEW_RUNS // 2)
    priors = {
        short: axis_aligned(some, *_aligned_start(learned.prior, sample.values, short))
        for short in (True, False)
    }
    losses = {short: _left_out_loss(some, prior) for short, prior in priors.items()}
    short = losses[True] <= losses[False]
    if losses[short] > _CLEARLY * _left_out_loss(some, learned.prior) * learned.optimism:
        return learned
    prior = priors[short]
    if folds.related or screened:
        relearn = partial(_relearn_aligned_afresh, learned.relearn, sample.values, short)
    else:
        relearn = partial(_relearn_aligned, sample, prior)
    aligned = conditioned(prior, 1 + 2 / runs_per_input, relearn)
    return aligned if loss(aligned.errors) < _CLEARLY * loss(learned.errors) else learned


def process_on(sample: Sample, folds: Folds, polynomial: Candidate, seed: int) -> Process:
    """On a subspace that was fitted to these same values, whose unknowns flatter the errors."""
    basis = polynomial.function.basis
    inside = Sample(sample.points @ basis, sample.values, None)
    process = process_from_values(inside, folds, 1, seed, _EFFORT_ON_SUBSPACE)
    share = min(basis.shape[1] * (len(basis) - basis.shape[1]) / len(sample), 0.8)
    growth = (1 + share) / (1 - share)
    return replace(
        process,
        sample=sample,
        frame=basis,
        errors=growth * process.errors,
        optimism=growth * process.optimism,
        relearn=partial(_relearn_on, sample, basis, polynomial.refit, process.prior),
    )


def _along_gradients(sample: Sample, at_least: int) -> tuple[Array, Sample]:
    """The frame, and the runs in it: all the inputs, or else the gradients' leading directions."""
    if sample.n_inputs <= MOST_INPUTS or sample.gradients is None:
        return np.eye(sample.n_inputs), sample
    frame = leading_directions(sample.known_gradients, max(_SCREENED, at_least))
    return frame, Sample(sample.points @ frame, sample.values, sample.gradients @ frame)


def _relearn_from_gradients(
    sample: Sample, at_least: int, common: Common, settings: Array, rows: Indices, fold: int
) -> Learned:
    training = sample.take(rows)
    if not training.has_gradient.any():
        # Every gradient is in this fold, so the metric is round and only values are seen.
        frame, runs = _along_gradients(sample, at_least)
        prior, m = observed_with_gradients(runs, common, settings, sample)[1], frame.shape[1]
        metric, linear = (matrix.trace() / m * np.eye(m) for matrix in (prior.metric, prior.linear))
        return _on_rows(sample, frame, replace(prior, metric=metric, linear=linear), rows)
    frame, runs = _along_gradients(training, at_least)
    return frame, *observed_with_gradients(runs, common, settings, sample)


def _relearn(
    sample: Sample, frame: Array, priors: list[Prior], rows: Indices, fold: int
) -> Learned:
    return _on_rows(sample, frame, priors[fold], rows)


def _relearn_screened(
    sample: Sample, count: int, common: Common, seed: int, rows: Indices, fold: int
) -> Learned:
    """The fold screens the inputs for itself, and so needs a metric of its own."""
    training = sample.take(rows)
    frame = np.eye(sample.n_inputs)[:, _screened(training, count)]
    seen = Observations.of_values(training.points @ frame, training.values)
    prior = learn_briefly(seen, common, seed)
    return frame, seen, retuned(_first(seen, _FEW_RUNS), prior, count=10)


def _relearn_aligned(sample: Sample, prior: Prior, rows: Indices, fold: int) -> Learned:
    frame, seen, _ = _on_rows(sample, np.eye(sample.n_inputs), prior, rows)
    return frame, seen, realigned(_first(seen, int(np.sum(rows < _FEW_RUNS))), prior)


def _relearn_aligned_afresh(
    learned: Relearn, values: Array, short: bool, rows: Indices, fold: int
) -> Learned:
    frame, seen, prior = learned(rows, fold)
    start = _aligned_start(prior, values, short)
    return frame, seen, axis_aligned(_first(seen, _RUNS_AFRESH), *start, count=30)


def _relearn_on(
    sample: Sample, basis: Array, refit: Refit, prior: Prior, rows: Indices, fold: int
) -> Learned:
    return _on_rows(sample, turned_towards(refit(rows, fold).basis, basis), prior, rows)


def _on_rows(sample: Sample, frame: Array, prior: Prior, rows: Indices) -> Learned:
    return frame, Observations.of_values(sample.points[rows] @ frame, sample.values[rows]), prior


def _tuned_alike(prior: Prior, mean: Prior, tuned: Prior) -> Prior:
    """A fold's two matrices, resized as the mean's were, with the other settings of `tuned`."""
    return replace(
        tuned,
        metric=prior.metric * (tuned.metric.trace() / mean.metric.trace()),
        linear=prior.linear * (tuned.linear.trace() / mean.linear.trace()),
    )


def _aligned_start(learned: Prior, values: Array, short: bool) -> tuple[Prior, Common]:
    """The learned prior, or short scales: from long ones a wave along an input passes for noise."""
    if not short:
        return learned, Common.warping(values)
    return replace(learned, metric=np.eye(len(learned.metric)) / 2, noise=1e-3, shape=3.0), Common()


def _left_out_loss(seen: Observations, prior: Prior) -> float:
    return loss(left_out_errors(Covariance(seen, prior)))


def _first(seen: Observations, n_runs: int) -> Observations:
    return Observations.of_values(seen.points[:n_runs], seen.values[:n_runs])


def _warped_if_better(fit: Callable[[Common], Process], values: Array) -> Process:
    """The likelihood loves a strong warp when values pile up at one end, so errors must agree."""
    process = fit(Common.warping(values))
    if (1 + process.prior.warp * values).min() > 0.1 or rms(process.errors) < 0.02:
        return process
    return min(process, fit(Common()), key=lambda fitted: rms(fitted.errors))


def _optimism(seen: Observations, folds: Folds, prior: Prior, fold_priors: list[Prior]) -> float:
    """How much the leave-one-out errors grow when the metric has not seen the run either."""
    flattered = left_out_errors(Covariance(seen, prior))
    honest, labels = np.empty(len(flattered)), folds.labels[: len(flattered)]
    for k, other in enumerate(fold_priors):
        errors = left_out_errors(
            Covariance(seen, replace(prior, metric=other.metric, linear=other.linear))
        )
        honest[labels == k] = errors[labels == k]
    return max(1.0, float(np.abs(honest).sum() / (np.abs(flattered).sum() or 1.0)))


def _screened(sample: Sample, count: int) -> Indices:
    """The inputs with which, or with whose squares, the output or its size varies most."""
    outputs = np.array([sample.values, np.abs(sample.values)])
    outputs = (outputs - outputs.mean(axis=1, keepdims=True)) / standard_deviation(outputs.T)[
        :, None
    ]
    squares = sample.points**2
    scores = (outputs @ sample.points) ** 2 + (outputs @ squares / standard_deviation(squares)) ** 2
    return np.sort(np.argsort(-scores.sum(axis=0))[:count])
