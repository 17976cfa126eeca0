"""The routes from standardised runs to a fitted process with honest errors."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ridge_explorer.numerics.arrays import Array, spread
from ridge_explorer.numerics.subspaces import leading_directions
from ridge_explorer.surrogate.candidate import loss
from ridge_explorer.surrogate.model import rms
from ridge_explorer.surrogate.process.covariance import Covariance, Observations, Prior
from ridge_explorer.surrogate.process.fitted import Process
from ridge_explorer.surrogate.process.from_gradients import learn_from_gradients
from ridge_explorer.surrogate.process.from_values import N_FOLDS, learn_from_values
from ridge_explorer.surrogate.process.posterior import condition, left_out_errors
from ridge_explorer.surrogate.process.tuning import Common, axis_aligned, retuned
from ridge_explorer.surrogate.sample import Sample

_MOST_INPUTS = 128
_SCREENED = 48
_FEW_RUNS, _RUNS_FOR_TUNING, _RUNS_FOR_CHECKS = 300, 400, 500
_FEWEST_RUNS_PER_INPUT, _CLEARLY = 4, 0.85


def process_from_gradients(sample: Sample, at_least: int) -> Process:
    """For standardised runs, those with gradients first, on `at_least` so many directions."""
    gradients, m = sample.known_gradients, sample.n_inputs
    frame = (
        leading_directions(gradients, max(_SCREENED, at_least)) if m > _MOST_INPUTS else np.eye(m)
    )
    points, gradients = sample.points @ frame, gradients @ frame
    # A run left out has still shaped the metric, which shows when there are few per input.
    optimism = 1 + min(0.35, 0.55 * m / len(gradients))

    def fit(common: Common) -> Process:
        seen, prior = learn_from_gradients(points, sample.values, gradients, common)
        function, errors = condition(seen, prior)
        return Process(frame, seen, prior, function, optimism * errors, optimism)

    return _warped_if_better(fit, sample.values)


def process_from_values(sample: Sample, at_least: int, seed: int) -> Process:
    """As `process_from_gradients`. Of very many inputs, only the most promising are used."""
    frame, honest = np.eye(sample.n_inputs), len(sample)
    if sample.n_inputs > _MOST_INPUTS:
        honest = max(2, len(sample) // 4)
        scores = _screening_scores(sample.take(slice(honest, None)))
        frame = frame[:, np.sort(np.argsort(-scores)[: max(_SCREENED, at_least)])]
    seen = Observations.of_values(sample.points @ frame, sample.values)

    runs_per_input = len(sample) / frame.shape[1]

    def conditioned(prior: Prior, optimism: float) -> Process:
        function, errors = condition(seen, prior)
        return Process(frame, seen, prior, function, optimism * errors[:honest], optimism)

    def fit(common: Common) -> Process:
        prior, fold_priors = learn_from_values(seen.points, seen.values, common, seed)
        optimism = _optimism(_first(seen, _RUNS_FOR_CHECKS), prior, fold_priors)
        if len(sample) > _FEW_RUNS:
            prior = retuned(_first(seen, _RUNS_FOR_TUNING), prior, count=10)
        return conditioned(prior, optimism)

    learned = _warped_if_better(fit, sample.values)
    if runs_per_input < _FEWEST_RUNS_PER_INPUT:
        # The mean metric is far smoother than its draws here, and wants a noise of its own.
        prior = retuned(_first(seen, _RUNS_FOR_TUNING), learned.prior, count=20)
        return replace(learned, prior=prior, function=condition(seen, prior)[0])
    some = _first(seen, _FEW_RUNS)
    prior, least = _best_aligned(some, learned.prior, Common.warping(sample.values))
    if least > _CLEARLY * loss(left_out_errors(Covariance(some, learned.prior))) * learned.optimism:
        return learned
    aligned = conditioned(prior, 1 + 2 / runs_per_input)
    return aligned if loss(aligned.errors) < _CLEARLY * loss(learned.errors) else learned


def _best_aligned(seen: Observations, learned: Prior, warping: Common) -> tuple[Prior, float]:
    """A prior with one length scale per input, and its loss.

    One start has short scales, since from long ones a wave along an input passes for noise.
    """
    short = replace(learned, metric=np.eye(len(learned.metric)) / 2, noise=1e-3, shape=3.0)
    starts = [(short, Common()), (learned, warping)]
    priors = [axis_aligned(seen, start, common) for start, common in starts]
    losses = [loss(left_out_errors(Covariance(seen, prior))) for prior in priors]
    return priors[int(np.argmin(losses))], min(losses)


def process_on(sample: Sample, basis: Array, seed: int) -> Process:
    """On a subspace that was fitted to these same values, whose unknowns flatter the errors."""
    process = process_from_values(Sample(sample.points @ basis, sample.values, None), 1, seed)
    share = min(basis.shape[1] * (len(basis) - basis.shape[1]) / len(sample), 0.8)
    growth = (1 + share) / (1 - share)
    errors, optimism = growth * process.errors, growth * process.optimism
    return replace(process, frame=basis @ process.frame, errors=errors, optimism=optimism)


def _first(seen: Observations, n_runs: int) -> Observations:
    return Observations.of_values(seen.points[:n_runs], seen.values[:n_runs])


def _warped_if_better(fit: Callable[[Common], Process], values: Array) -> Process:
    """The likelihood loves a strong warp when values pile up at one end, so errors must agree."""
    process = fit(Common.warping(values))
    if (1 + process.prior.warp * values).min() > 0.1 or rms(process.errors) < 0.02:
        return process
    return min(process, fit(Common()), key=lambda fitted: rms(fitted.errors))


def _optimism(seen: Observations, prior: Prior, fold_priors: list[Prior]) -> float:
    """How much the leave-one-out errors grow when the metric has not seen the run either."""
    flattered = left_out_errors(Covariance(seen, prior))
    honest = np.empty(len(flattered))
    for k, other in enumerate(fold_priors):
        errors = left_out_errors(
            Covariance(seen, replace(prior, metric=other.metric, linear=other.linear))
        )
        honest[k::N_FOLDS] = errors[k::N_FOLDS]
    return max(1.0, float(np.abs(honest).sum() / (np.abs(flattered).sum() or 1.0)))


def _screening_scores(sample: Sample) -> Array:
    """How strongly the output, or its size, varies with each input and with its square."""
    outputs = np.array([sample.values, np.abs(sample.values)])
    outputs = (outputs - outputs.mean(axis=1, keepdims=True)) / spread(outputs.T)[:, None]
    squares = sample.points**2
    return np.sum(
        (outputs @ sample.points) ** 2 + (outputs @ squares / spread(squares)) ** 2, axis=0
    )
