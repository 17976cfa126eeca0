"""What a model does between the few levels of a grid's or a sweep's input, where no fold checks."""

import numpy as np

from ridge_explorer.numerics.arrays import Array, rms
from ridge_explorer.progress import checkpoint
from ridge_explorer.surrogate.trial import Trial

_RUNS_IN_ALL = 200


def swing(trial: Trial) -> float:
    """How far the model strays from polynomials through the levels, in the output's units.

    Unless it has seen slopes, no run supports that, so it counts when forms are compared.
    """
    prior, values = trial.candidate.prior, trial.setting.values
    if prior and prior.slope_noise.size:
        return 0.0
    return _combined([values(own) - values(curve) for own, curve in _midway(trial, spare=0)])


def bend(trial: Trial) -> float:
    """How far it is from polynomials of one degree less, on the ridge function's scale.

    The last term that the levels determine is the only guide to the terms that they do not.
    """
    differences = [own - curve for own, curve in _midway(trial, spare=1)]
    return _combined(differences) * trial.setting.standard.spread


def _midway(trial: Trial, spare: int) -> list[tuple[Array, Array]]:
    """For each such input, the model between its levels, and a polynomial fitted at them."""
    points, pairs = trial.setting.sample.points, []
    unchecked = trial.setting.folds.unchecked_levels(points)
    for k, levels in unchecked.items():
        some = points[: -(-_RUNS_IN_ALL // len(unchecked))]
        checkpoint()
        middles, terms = (levels[1:] + levels[:-1]) / 2, len(levels) - spare
        own = np.arange(points.shape[1]) == k
        moved = (np.where(own, place, some) for place in (*levels, *middles))
        predicted = np.array([trial.candidate.function.predict(runs) for runs in moved])
        curves = np.vander(middles, terms) @ np.linalg.pinv(np.vander(levels, terms))
        pairs.append((predicted[len(levels) :], curves @ predicted[: len(levels)]))
    return pairs


def _combined(differences: list[Array]) -> float:
    return float(np.hypot.reduce([0.0, *(rms(part.ravel()) for part in differences)]))
