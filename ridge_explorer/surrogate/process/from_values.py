"""Learn the metric from values alone, as its posterior mean under Langevin dynamics.

The most likely full metric overfits a few hundred runs; the mean over its posterior does not.
A metric is AAᵀ with A = diag(relevance)·blur·Z and Z standard Gaussian. `blur` mixes neighbouring
columns over a learned width: wide for a discretised shape or field, and nil for unrelated inputs.
"""

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.numerics.subspaces import fix_signs
from ridge_explorer.surrogate.folds import Folds
from ridge_explorer.surrogate.process.covariance import Observations, Prior
from ridge_explorer.surrogate.process.likelihood import likelihood_gradient
from ridge_explorer.surrogate.process.tuning import COMMON_START, Common

_WARM_UP, _STEPS_PER_FOLD, _FORGETTING = 60, 40, 15
_BATCH, _RANK, _EFFORT_ON_OWN_CHAIN = 200, 10, 0.5
_STEP, _MOMENTUM, _RELEVANCE_SD = 0.4, 0.8, 1.7
_LEADING_TRENDS = 3
_VARIANCES = np.array([16.0, 3.0, 1.0, 9.0])
# The first settings are tuned, not sampled: the common three, the trend, the size and the blur.
_NOISE, _TREND, _SIZE, _BLUR, _EXPECTED_SHARE, _TUNED = 0, 3, 4, 5, 6, 7


def learn_from_values(
    points: Array, values: Array, folds: Folds, common: Common, seed: int, effort: float = 1.0
) -> tuple[Prior, list[Prior]]:
    """The mean prior, and for each fold one learned without its runs.

    The chain leaves out each fold in turn, and forgets the runs that it has just dropped before
    that fold's mean is taken. Related runs pin it too tightly for that, so each of their folds
    gets a chain of its own. `effort` scales the steps spent on a fold. Several columns of
    `values` share the prior, and then `common` must not warp.
    """
    effort *= _EFFORT_ON_OWN_CHAIN if folds.related else 1.0
    steps, forgetting = round(effort * _STEPS_PER_FOLD), round(effort * _FORGETTING)
    by_fold: list[list[Prior]] = []
    for fold in range(int(folds.labels.max()) + 1):
        rows = folds.training(fold)
        if not fold or (folds.related and fold < folds.n_checked):
            chain = _warmed_up(points, values, rows, common, seed)
        by_fold.append([chain.advance(rows) for _ in range(steps)])
    means = [_mean(visited[forgetting:]) for visited in by_fold]
    settled = means if folds.related else [prior for visited in by_fold[1:] for prior in visited]
    return _mean(settled), means


def learn_briefly(seen: Observations, common: Common, seed: int) -> Prior:
    """A prior from all of these runs, with the effort that one fold gets."""
    rows = np.arange(len(seen.values))
    chain = _warmed_up(seen.points, seen.values, rows, common, seed)
    return _mean([chain.advance(rows) for _ in range(_STEPS_PER_FOLD)][_FORGETTING:])


def _warmed_up(points: Array, values: Array, rows: Indices, common: Common, seed: int) -> _Chain:
    chain = _Chain(points, values, rows, common, seed)
    for _ in range(_WARM_UP):
        chain.advance(rows)
        chain.keep_curved()
    return chain


def _mean(priors: list[Prior]) -> Prior:
    noise, shape = np.exp(np.log([(prior.noise, prior.shape) for prior in priors]).mean(axis=0))
    metric = np.mean([prior.metric for prior in priors], axis=0)
    linear = np.mean([prior.linear for prior in priors], axis=0)
    return Prior(metric, linear, noise, shape, float(np.mean([prior.warp for prior in priors])))


class _Chain:
    """Underdamped Langevin steps, each setting's scaled by the usual size of its gradient."""

    def __init__(
        self, points: Array, values: Array, first: Indices, common: Common, seed: int
    ) -> None:
        self._points, self._values, self._common = points, values, common
        self._rng, m = np.random.default_rng(seed), points.shape[1]
        self._apart = np.abs(np.arange(m)[:, None] - np.arange(m))
        self._tuned = np.array([*COMMON_START, -1.0, -np.log(2 * m), 0.0, -1.0])
        self.settings = np.concatenate(
            [self._tuned, np.zeros(m), self._first_mixing(first).ravel()]
        )
        self._velocity, self._power = np.zeros(len(self.settings)), np.zeros(len(self.settings))
        self._count = 0

    def advance(self, rows: Indices) -> Prior:
        """Take one step on these runs, or on a batch of them, and return the prior it left."""
        batch = rows if len(rows) <= _BATCH else self._rng.choice(rows, _BATCH, replace=False)
        seen = Observations.of_values(self._points[batch], self._values[batch])
        prior, gradient = self._gradient(seen, weight=min(len(rows) / len(batch), 4.0))
        self._count += 1
        self._power += max(0.05, 1 / self._count) * (gradient**2 - self._power)
        steps = _STEP / np.sqrt(np.maximum(self._power, 1))
        kicks = np.sqrt(1 - _MOMENTUM**2) * self._rng.standard_normal(len(steps))
        kicks[:_TUNED] = 0
        self._velocity = _MOMENTUM * self._velocity - steps * gradient + kicks
        steps[:_TUNED] = 0.1
        self.settings = self.settings + steps * self._velocity
        return prior

    def keep_curved(self) -> None:
        """Until the metric has found directions, noise and trend would explain the curve away."""
        for place in (_NOISE, _TREND, _EXPECTED_SHARE):
            self.settings[place] = min(self.settings[place], self._tuned[place])
        self.settings[_SIZE] = max(self.settings[_SIZE], self._tuned[_SIZE] - 1)

    def _first_mixing(self, kept: Indices) -> Array:
        """Random columns, led by the linear trend and the directions of most curvature."""
        x, m = self._points[kept], len(self._apart)
        y = self._values[kept].reshape(len(x), -1)[:, :_LEADING_TRENDS]
        slopes = np.linalg.solve(x.T @ x + 5 * np.eye(m), x.T @ y)
        curvatures, directions = np.linalg.eigh((x.T * (y - x @ slopes)[:, 0]) @ x)
        curved = directions[:, np.argsort(-np.abs(curvatures))[:2]]
        lengths = np.linalg.norm(slopes, axis=0)
        leading = np.column_stack([slopes / np.where(lengths, lengths, 1.0), fix_signs(curved)])
        mixing = self._rng.standard_normal((m, _RANK))
        mixing[:, : leading.shape[1]] = np.sqrt(m) * leading
        return mixing

    def _blur(self) -> tuple[Array, Array]:
        """Rows of unit length, and their derivative with respect to the log of the width."""
        far = np.minimum(4.5 * np.exp(-self.settings[_BLUR]) * self._apart, 40)
        decay = np.exp(-far)
        rows, change = (1 + far) * decay, far * far * decay
        norms = np.linalg.norm(rows, axis=1, keepdims=True)
        rows, change = rows / norms, change / norms
        return rows, change - rows * np.vecdot(rows, change)[:, None]

    def _gradient(self, seen: Observations, weight: float) -> tuple[Prior, Array]:
        """The prior at the current settings, and the gradient of the negative log posterior."""
        settings, m = self.settings, len(self._apart)
        relevance, mixing = settings[_TUNED : _TUNED + m], settings[_TUNED + m :].reshape(m, _RANK)
        sizes = np.exp(np.minimum(settings[_SIZE] + _RELEVANCE_SD * relevance, 3) / 2)[:, None]
        blur, by_width = self._blur()
        root, trend = sizes * blur, np.exp(settings[_TREND])
        factor, expected = root @ mixing / np.sqrt(_RANK), root @ root.T
        drawn, expected_share = factor @ factor.T, 1 / (1 + np.exp(-settings[_EXPECTED_SHARE]))
        metric = expected_share * expected + (1 - expected_share) * drawn
        prior = self._common.prior(settings, metric, trend * expected)

        by = likelihood_gradient(seen, prior)
        by_factor = 2 * (1 - expected_share) * by.metric @ factor / np.sqrt(_RANK)
        by_root = by_factor @ mixing.T + 2 * (trend * by.linear + expected_share * by.metric) @ root
        by_sizes = np.vecdot(by_root, root) / 2
        tuned = [
            np.vdot(by.linear, prior.linear),
            by_sizes.sum(),
            np.vdot(by_root, sizes * by_width),
            np.vdot(by.metric, expected - drawn) * expected_share * (1 - expected_share),
        ]
        likelihood = [tuned, _RELEVANCE_SD * by_sizes, (root.T @ by_factor).ravel()]
        belief = [(settings[_TREND:_TUNED] - self._tuned[_TREND:]) / _VARIANCES, settings[_TUNED:]]
        gradient = weight * np.concatenate(likelihood) + np.concatenate(belief)
        return prior, np.concatenate([self._common.gradient(settings, prior, by), gradient])
