"""The likeliest prior for a few runs with their whole gradients.

So few gradients cannot show that a direction is flat. The metric is therefore a multiple of the
identity plus one of the gradients' covariance.
"""

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.surrogate.process.covariance import Covariance, Observations, Prior
from ridge_explorer.surrogate.process.likelihood import likelihood_gradient
from ridge_explorer.surrogate.process.tuning import descend

# Logarithms of the noise, the kernel's shape, the metric's two parts, the trend and the slopes'
# noise. Rows: the prior's mean and its standard deviation.
_MEAN, _SD = np.array([[-7.0, 0.5, -1.5, -1.5, 0.0, -7.0], [6.0, 1.5, 3.0, 3.0, 3.0, 6.0]])
# With more noise or shorter lengths, the slopes would pass for draws from their own covariance.
_MOST = np.array([-5.0, 5.0, 0.5, 0.5, 20.0, 0.0])
_ITERATIONS, _FIRST_STEP, _LEAST_NOISE, _SHRINKAGE = 14, 0.7, 1e-10, 0.1


def tuned_to_gradients(seen: Observations) -> Covariance:
    """`seen` has slopes along every input."""
    m = seen.points.shape[1]
    changes = seen.slopes - seen.slopes.mean(axis=0)
    even, varying = np.eye(m) / m, changes.T @ changes / (np.sum(changes**2) or 1.0)
    varying += _SHRINKAGE * (m / len(changes)) ** 2 * np.diag(varying.diagonal())
    varying /= varying.trace() or 1.0

    def prior(settings: Array) -> Prior:
        noise, shape, everywhere, along, trend, slope_noise = np.exp(settings.clip(max=_MOST))
        metric, slopes = everywhere * even + along * varying, slope_noise / m + _LEAST_NOISE
        return Prior(metric, trend * even, noise + _LEAST_NOISE, shape, 0.0, np.full(m, slopes))

    def gradient(settings: Array) -> Array:
        by = likelihood_gradient(seen, prior(settings))
        matrices = np.vdot(by.metric, even), np.vdot(by.metric, varying), np.vdot(by.linear, even)
        each = np.array([by.noise, by.shape, *matrices, by.slope_noise.mean()])
        return each * np.exp(settings) * (settings < _MOST) + (settings - _MEAN) / _SD**2

    return Covariance(seen, prior(descend(gradient, _MEAN, np.full(6, _FIRST_STEP), _ITERATIONS)))
