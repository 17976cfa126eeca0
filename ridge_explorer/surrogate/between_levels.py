"""What a model does between the levels of a grid's three-level inputs, which no fold can check."""

from collections.abc import Iterator

import numpy as np

from ridge_explorer.numerics.arrays import Array, rms
from ridge_explorer.numerics.groups import COARSE_LEVELS
from ridge_explorer.surrogate.trial import Trial

_MOST_RUNS = 100


def swing(trial: Trial) -> float:
    """How far the model strays from parabolas through the levels, in the output's units.

    No run supports that part of it, so it counts against the model when forms are compared.
    """
    values, total = trial.setting.values, 0.0
    for levels, at_levels, middles, at_middles in _profiles(trial):
        parabolas = np.vander(middles, len(levels)) @ np.linalg.solve(np.vander(levels), at_levels)
        total = np.hypot(total, rms((values(at_middles) - values(parabolas)).ravel()))
    return float(total)


def bend(trial: Trial) -> float:
    """How far the model is from straight lines between the levels, on the ridge function's scale.

    Three levels show that the output curves but not how, so intervals allow for this much.
    """
    total = 0.0
    for _, at_levels, _, at_middles in _profiles(trial):
        total = np.hypot(total, rms((at_middles - (at_levels[1:] + at_levels[:-1]) / 2).ravel()))
    return float(total) * trial.setting.standard.spread


def _profiles(trial: Trial) -> Iterator[tuple[Array, Array, Array, Array]]:
    """For each such input: its levels, predictions (levels, runs) there, and the same midway."""
    if trial.setting.given_folds.grid_levels is None:
        return
    points = trial.setting.sample.points
    for k, column in enumerate(points.T):
        if len(levels := np.unique(column)) == COARSE_LEVELS:
            middles = (levels[1:] + levels[:-1]) / 2
            own = np.arange(points.shape[1]) == k
            moved = (np.where(own, place, points[:_MOST_RUNS]) for place in (*levels, *middles))
            predicted = np.array([trial.candidate.function.predict(runs) for runs in moved])
            yield levels, predicted[:COARSE_LEVELS], middles, predicted[COARSE_LEVELS:]
