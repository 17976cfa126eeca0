"""Fit the Gaussian process on all directions, then keep as few of them as will do."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ridge_explorer.numerics.arrays import Array, spread
from ridge_explorer.numerics.subspaces import principal_directions
from ridge_explorer.surrogate.gaussian import GaussianRidge
from ridge_explorer.surrogate.model import Surrogate, loss, rms
from ridge_explorer.surrogate.process.covariance import Covariance, Observations, Prior
from ridge_explorer.surrogate.process.from_gradients import learn_from_gradients
from ridge_explorer.surrogate.process.from_values import N_FOLDS, learn_from_values
from ridge_explorer.surrogate.process.posterior import condition, left_out_errors
from ridge_explorer.surrogate.process.tuning import Common, axis_aligned, retuned
from ridge_explorer.surrogate.sample import Sample

MOST_INPUTS = 128
_SCREENED = 48
_FEW_RUNS, _RUNS_FOR_TUNING, _RUNS_FOR_CHECKS = 300, 400, 500
_NEGLIGIBLE_CHANGE, _CLEARLY = 0.15, 0.85


@dataclass(frozen=True, eq=False)
class Process:
    """A process fitted to `seen`, whose points are the runs' times `frame`.

    `optimism` is how much larger the honest errors are than the leave-one-out ones.
    """

    frame: Array
    seen: Observations
    prior: Prior
    function: GaussianRidge
    errors: Array
    optimism: float

    def smallest(self, most: int) -> Surrogate:
        """On the fewest directions, up to `most`, that leave the error within about 1%."""
        points = self.seen.points[:_RUNS_FOR_CHECKS]
        full, allowed = self.function.predict(points), _NEGLIGIBLE_CHANGE * rms(self.errors)

        def enough(dimension: int) -> bool:
            return rms(full - self._restricted(dimension).predict(points)) <= allowed

        fewer = range(1, min(most, self.frame.shape[1]))
        return self.on(1 + bisect_left(fewer, True, key=enough))

    def on(self, dimension: int) -> Surrogate:
        """On the leading directions: the same function, or a new fit if much is lost by that."""
        points, function = self.seen.points[: len(self.errors)], self._restricted(dimension)
        errors = self.errors + self.function.predict(points) - function.predict(points)
        if rms(errors) > 1.1 * rms(self.errors):
            other, other_errors = self._refitted(function.weights)
            if rms(other_errors) < rms(errors):
                function, errors = other, other_errors
        weights = self.frame @ function.weights
        return Surrogate(replace(function, centre=np.zeros(len(weights)), weights=weights), errors)

    def gradient_mismatch(self, sample: Sample) -> float:
        """How far the fit's gradients are from the last few given, relative to their size."""
        rows = np.flatnonzero(sample.has_gradient)[-_RUNS_FOR_CHECKS:]
        fitted = self.function.gradient(self.seen.points[rows]) @ self.frame.T
        given = sample.known_gradients[-_RUNS_FOR_CHECKS:]
        return rms((fitted - given).ravel()) / (rms(given.ravel()) or 1.0)

    def _restricted(self, dimension: int) -> GaussianRidge:
        return self.function.restricted(self.function.basis[:, :dimension])

    def _refitted(self, basis: Array) -> tuple[GaussianRidge, Array]:
        """Fitted to the values alone, with what the other directions do as noise."""
        points, values, old = self.seen.points @ basis, self.seen.values, self.prior
        metric, linear = basis.T @ old.metric @ basis, basis.T @ old.linear @ basis
        start = Prior(metric, linear, max(old.noise, 1e-3), old.shape, old.warp)
        some = Observations.of_values(
            points[: _RUNS_FOR_TUNING // 2], values[: _RUNS_FOR_TUNING // 2]
        )
        function, errors = condition(Observations.of_values(points, values), retuned(some, start))
        errors = errors[: len(self.errors)]
        hidden = rms(self.errors) ** 2 * (1 - self.optimism**-2)
        errors = errors * np.sqrt(1 + hidden / (rms(errors) ** 2 or 1.0))
        return replace(function, centre=np.zeros(len(basis)), weights=basis), errors


def process_from_gradients(sample: Sample, at_least: int) -> Process:
    """For standardised runs, those with gradients first, on `at_least` so many directions."""
    gradients, frame = sample.known_gradients, np.eye(sample.n_inputs)
    if sample.n_inputs > MOST_INPUTS:
        frame = principal_directions(gradients)[1][:, : max(_SCREENED, at_least)]
    points, gradients = sample.points @ frame, gradients @ frame
    # A run left out has still shaped the metric, which shows when there are few per input.
    optimism = 1 + 0.3 * min(1.0, sample.n_inputs / len(gradients))

    def fit(common: Common) -> Process:
        seen, prior = learn_from_gradients(points, sample.values, gradients, common)
        function, errors = condition(seen, prior)
        return Process(frame, seen, prior, function, optimism * errors, optimism)

    return _warped_if_better(fit, sample.values)


def process_from_values(sample: Sample, at_least: int, seed: int) -> Process:
    """As `process_from_gradients`. Of very many inputs, only the most promising are used."""
    frame, honest = np.eye(sample.n_inputs), len(sample)
    if sample.n_inputs > MOST_INPUTS:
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
        # With few runs per input the chain is slow to forget a fold, which flatters it again.
        return conditioned(prior, optimism * (1 + min(0.4, runs_per_input**-2)))

    fits = [_warped_if_better(fit, sample.values)]
    if len(sample) <= _FEW_RUNS and runs_per_input >= 4:
        for common in Common.warping(sample.values), Common():
            prior = axis_aligned(seen, fits[0].prior, common)
            fits.append(conditioned(prior, 1 + 2 / runs_per_input))
    best = min(fits, key=lambda fitted: loss(fitted.errors))
    return best if loss(best.errors) < _CLEARLY * loss(fits[0].errors) else fits[0]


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
    # Each fold's metric is a mean over fewer steps and runs, so the plain ratio overstates it.
    return max(1.0, float(np.abs(honest).sum() / (np.abs(flattered).sum() or 1.0))) ** 0.85


def _screening_scores(sample: Sample) -> Array:
    """How strongly the output, or its size, varies with each input and with its square."""
    outputs = np.array([sample.values, np.abs(sample.values)])
    outputs = (outputs - outputs.mean(axis=1, keepdims=True)) / spread(outputs.T)[:, None]
    squares = sample.points**2
    return np.sum(
        (outputs @ sample.points) ** 2 + (outputs @ squares / spread(squares)) ** 2, axis=0
    )
