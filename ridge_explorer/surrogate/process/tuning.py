"""The settings that every metric shares, and a descent that tunes a few dozen of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.surrogate.process.covariance import Observations, Prior
from ridge_explorer.surrogate.process.likelihood import likelihood_gradient

# The noise, the shape and the warp come first. An axis-aligned prior's trend and lengths follow.
N_COMMON, _WARP, _TREND, _LENGTHS = 3, 2, 3, slice(4, None)
COMMON_START = np.array([-5.0, 0.5, 0.0])
COMMON_STEPS = np.array([1.0, 0.4, 0.4])
_COMMON_SD = np.array([10.0, 3.0, 1.5])
_LEAST_NOISE, _AXIS_SD = 1e-12, 3.0


@dataclass(frozen=True)
class Common:
    """Turns three unbounded numbers into the noise, the kernel's shape and the warp.

    The warp stays between `lowest` and `highest`, where the output's logarithm would diverge.
    """

    lowest: float = 0.0
    highest: float = 0.0

    @classmethod
    def warping(cls, values: Array) -> Common:
        return cls(-1 / values.max(), -1 / values.min())

    def prior(self, settings: Array, metric: Array, linear: Array) -> Prior:
        noise, shape = np.exp(settings[:_WARP].clip([-40, -3], [10, 7]))
        return Prior(metric, linear, noise + _LEAST_NOISE, shape, self._warp(settings[_WARP]))

    def gradient(self, settings: Array, prior: Prior, by: Prior) -> Array:
        """Of the negative log posterior, given the likelihood's gradient `by` at `prior`."""
        width = self.highest - self.lowest
        rate = (prior.warp - self.lowest) * (self.highest - prior.warp) / (width or 1.0)
        chained = [by.noise * (prior.noise - _LEAST_NOISE), by.shape * prior.shape, by.warp * rate]
        return chained + (settings[:N_COMMON] - COMMON_START) / _COMMON_SD**2

    def _warp(self, setting: float) -> float:
        if not self.highest:
            return 0.0
        growth = np.exp(min(max(setting, -12), 12))
        return float((growth - 1) / (growth / self.highest - 1 / self.lowest))


def descend(gradient: Callable[[Array], Array], start: Array, steps: Array, count: int) -> Array:
    """Resilient propagation. It uses only signs, so rounding in the data does not steer it."""
    settings, last = start, np.zeros(len(start))
    for _ in range(count):
        found = gradient(settings)
        signs = np.sign(found) * (np.abs(found) > 1e-6)
        agreement = signs * last
        steps = np.minimum(steps * np.select([agreement > 0, agreement < 0], [1.3, 0.5], 1), 3)
        settings, last = settings - signs * steps, signs * (agreement >= 0)
    return settings


def retuned(seen: Observations, prior: Prior, count: int = 14) -> Prior:
    """`prior` with its noise, its shape and the sizes of its two matrices fitted to values."""
    common = Common()

    def build(settings: Array) -> Prior:
        size, trend = np.exp(settings[N_COMMON:])
        metric, linear = size * prior.metric, trend * prior.linear
        return replace(common.prior(settings, metric, linear), warp=prior.warp)

    def gradient(settings: Array) -> Array:
        trial = build(settings)
        by = likelihood_gradient(seen, trial)
        sizes = [np.vdot(by.metric, trial.metric), np.vdot(by.linear, trial.linear)]
        return np.concatenate(
            [common.gradient(settings, trial, by), sizes + settings[N_COMMON:] / 4]
        )

    start = np.array([np.log(prior.noise), np.log(prior.shape), 0, 0, 0])
    return build(descend(gradient, start, np.array([0.7, 0.3, 0, 0.2, 0.5]), count))


def axis_aligned(seen: Observations, start: Prior, common: Common, count: int = 40) -> Prior:
    """The likeliest prior with one length scale per input, which suits formulas of a few inputs."""

    def build(settings: Array) -> Prior:
        metric = np.diag(np.exp(np.minimum(settings[_LENGTHS], 2)))
        return common.prior(settings, metric, np.exp(settings[_TREND]) * metric)

    def gradient(settings: Array) -> Array:
        trial = build(settings)
        by = likelihood_gradient(seen, trial)
        trend, each = np.vdot(by.linear, trial.linear), _by_axes(by, trial, settings[_LENGTHS])
        return np.array([*common.gradient(settings, trial, by), trend, *each])

    logs = np.log(start.metric.diagonal())
    settings = np.array([np.log(start.noise), np.log(start.shape), 0, -2, *logs])
    steps = np.array([*COMMON_STEPS, 1, *np.full(len(logs), 0.3)])
    return build(descend(gradient, settings, steps, count))


def realigned(seen: Observations, prior: Prior, count: int = 8) -> Prior:
    """An `axis_aligned` prior with its length scales moved to suit other runs."""

    def build(settings: Array) -> Prior:
        factors = np.exp(settings)
        return replace(prior, metric=prior.metric * factors, linear=prior.linear * factors)

    def gradient(settings: Array) -> Array:
        trial = build(settings)
        return _by_axes(likelihood_gradient(seen, trial), trial, np.log(trial.metric.diagonal()))

    m = len(prior.metric)
    return build(descend(gradient, np.zeros(m), np.full(m, 0.2), count))


def _by_axes(by: Prior, prior: Prior, logs: Array) -> Array:
    """The negative log posterior's derivatives by the logarithms of the metric's diagonal."""
    each = (by.metric * prior.metric + by.linear * prior.linear).diagonal()
    return each + (logs - logs.mean()) / _AXIS_SD**2
