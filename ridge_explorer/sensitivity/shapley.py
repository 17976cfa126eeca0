"""Shapley effects: each input's fair share of the variance when inputs are correlated.

An input's effect is what knowing it adds to the explained variance, averaged over all orders in
which the inputs might become known (Owen 2014; Song, Nelson and Staum 2016).
"""

import numpy as np

from ridge_explorer.data.domain import Domain, normal_scores
from ridge_explorer.numerics.arrays import Array, standard_deviation
from ridge_explorer.progress import track
from ridge_explorer.surrogate.transform import TransformedRidge

_EVALUATIONS, _ORDERS, _MOST_PLAYERS, _IDLE = 80_000, 200, 40, 1e-4


def shapley_effects(model: TransformedRidge, domain: Domain, totals: Array, seed: int) -> Array:
    """By input. One whose whole group has no `totals` index to speak of has no effect."""
    rng, n_inputs = np.random.default_rng(seed), len(domain.names)
    totals = np.where(domain.derived[domain.firsts], 0.0, totals)
    ranked = np.argsort(-totals, kind="stable")
    count = max(1, min(int(np.sum(totals > _IDLE)), _MOST_PLAYERS))
    size = max(4, _EVALUATIONS // (_ORDERS * (count + 1)))
    scores = normal_scores(_ORDERS * size, 2 * n_inputs, rng, "sobol")
    matrix, effects, scale = domain.joint.matrix(np.arange(n_inputs)), np.zeros(n_inputs), 0.0
    for block in track(range(_ORDERS), "Shapley effects"):
        # Every second order is the last one reversed, which cancels much of the noise.
        players = ranked[:count][::-1] if block % 2 else rng.permutation(ranked[:count])
        ranked = order = np.concatenate([players, ranked[count:]])
        kept, fresh = np.hsplit(scores[block * size : (block + 1) * size], 2)
        known = np.arange(n_inputs) < np.append(np.arange(count), n_inputs)[:, None, None]
        mixed = np.where(known, kept[:, order], fresh[:, order])
        mixed = mixed @ np.linalg.cholesky(matrix[np.ix_(order, order)]).T
        points = domain.at_correlated(mixed[..., np.argsort(order)].reshape(-1, n_inputs))
        values = model.predict(points).reshape(count + 1, size)
        scale = scale or float(standard_deviation(values.ravel()))
        unexplained = np.mean(((values - values[-1]) / scale) ** 2, axis=1)
        effects[players] -= np.diff(unexplained)
    effects = effects.clip(0)
    return effects / (effects.sum() or 1.0)
