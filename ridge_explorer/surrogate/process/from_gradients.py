"""Learn the metric from sampled gradients.

Under the process, the gradients' covariance is proportional to the metric. So the metric takes
that covariance's eigenvectors, and the likelihood of values and slopes adjusts its eigenvalues.
"""

from dataclasses import replace

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.numerics.subspaces import principal_directions
from ridge_explorer.surrogate.process.covariance import Observations, Prior
from ridge_explorer.surrogate.process.likelihood import likelihood_gradient
from ridge_explorer.surrogate.process.posterior import MOST_EXACT
from ridge_explorer.surrogate.process.tuning import COMMON_START, COMMON_STEPS, Common, descend
from ridge_explorer.surrogate.sample import Sample

_TUNING_VALUES, _TUNING_SLOPES, _TUNING_DIRECTIONS, _ITERATIONS = 200, 360, 9, 18
_FEWEST_DIRECTIONS = 8

# Logarithms of the metric's size, two sizes of trend, the slopes' noise and their bias; then the
# powers of the eigenvalues in the metric and in the noise. Rows: start, prior sd, first step.
_START, _SD, _STEPS = np.array(
    [
        [-1.5, -1.0, -5.0, -4.0, -6.0, 0.8, 0.6],
        [3.0, 4.0, 4.0, 6.0, 6.0, 0.5, 0.5],
        [0.3, 0.7, 1.0, 1.0, 1.0, 0.08, 0.15],
    ]
)
_EIGENVALUE_SD = 0.5
# Their places among the hyperparameters, after the common three and before the eigenvalues' own.
_SIZE, _ALONG, _ACROSS, _NOISE, _BIAS, _METRIC_POWER, _NOISE_POWER, _EACH = range(3, 11)


def learn_from_gradients(sample: Sample, common: Common) -> Array:
    """The likeliest settings for `observed_with_gradients`."""
    family, m = _Family(sample.known_gradients, common), sample.n_inputs
    some = family.observe(
        sample.take(gradients_first(sample)[:_TUNING_VALUES]),
        _TUNING_SLOPES,
        min(family.rank, _TUNING_DIRECTIONS),
    )
    start = np.concatenate([COMMON_START, _START, np.zeros(m)])
    steps = np.concatenate([COMMON_STEPS, _STEPS, np.where(np.arange(m) < family.rank, 0.15, 0)])
    return descend(lambda trial: family.gradient(trial, some), start, steps, _ITERATIONS)


def observed_with_gradients(
    sample: Sample, common: Common, settings: Array, whole: Sample
) -> tuple[Observations, Prior]:
    """What to condition on, in the order of `gradients_first`, and the prior.

    The slopes are rationed as for the `whole` sample, so that a fold gets no more per run.
    """
    family = _Family(sample.known_gradients, common)
    room = max(0, MOST_EXACT - len(whole))
    k = min(family.rank, max(_FEWEST_DIRECTIONS, room // int(whole.has_gradient.sum())))
    room = -(-room * len(sample) // len(whole))
    runs = sample.take(gradients_first(sample)) if room else sample
    return family.observe(runs, room, k), family.prior(settings, k)


def gradients_first(sample: Sample) -> Indices:
    return np.argsort(~sample.has_gradient, kind="stable")


class _Family:
    """Priors built on the gradients' eigenvectors, and the derivatives of their settings."""

    def __init__(self, gradients: Array, common: Common) -> None:
        self._common = common
        moments = gradients.T @ gradients
        self._trend = moments / (moments.trace() or 1.0)
        # A little of the mean is left in, so that a constant gradient still has a direction.
        eigenvalues, self.vectors = principal_directions(gradients - 0.97 * gradients.mean(axis=0))
        relative = eigenvalues / (eigenvalues[0] or 1.0)
        self.rank = max(1, int(np.sum(relative > 1e-14)))
        self._logs = np.log(np.maximum(relative, 1e-14))

    def observe(self, runs: Sample, n_slopes: int, k: int) -> Observations:
        """All the values, and up to `n_slopes` slopes of the first runs along k directions."""
        directions = self.vectors[:, :k]
        slopes = runs.known_gradients[: n_slopes // k] @ directions
        return Observations(runs.points, runs.values, directions, slopes)

    def prior(self, settings: Array, k: int) -> Prior:
        along, across, noise, bias = np.exp(settings[[_ALONG, _ACROSS, _NOISE, _BIAS]])
        metric = (self.vectors * self._eigenvalues(settings)) @ self.vectors.T
        linear = along * self._trend + across * np.eye(len(metric))
        slope_noise = noise * np.exp(settings[_NOISE_POWER].clip(0, 2) * self._logs[:k]) + 1e-13
        prior = self._common.prior(settings, metric, linear)
        return replace(prior, slope_noise=slope_noise, slope_bias=bias)

    def gradient(self, settings: Array, seen: Observations) -> Array:
        k = seen.slopes.shape[1]
        prior = self.prior(settings, k)
        by = likelihood_gradient(seen, prior)
        each = np.sum(by.metric @ self.vectors * self.vectors, axis=0) * self._eigenvalues(settings)
        noises = by.slope_noise * prior.slope_noise
        own = [
            each.sum(),
            np.exp(settings[_ALONG]) * np.vdot(by.linear, self._trend),
            np.exp(settings[_ACROSS]) * by.linear.trace(),
            noises.sum(),
            by.slope_bias * prior.slope_bias,
            each @ self._logs,
            noises @ self._logs[:k],
        ]
        return np.concatenate(
            [
                self._common.gradient(settings, prior, by),
                own + (settings[_SIZE:_EACH] - _START) / _SD**2,
                each + settings[_EACH:] / _EIGENVALUE_SD**2,
            ]
        )

    def _eigenvalues(self, settings: Array) -> Array:
        return np.exp(
            np.minimum(settings[_SIZE] + settings[_METRIC_POWER] * self._logs + settings[_EACH:], 3)
        )
