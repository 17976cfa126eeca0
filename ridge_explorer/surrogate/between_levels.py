"""What a model does between the few levels of an input, where no fold checks it."""

import numpy as np

from ridge_explorer.numerics.arrays import Array, rms
from ridge_explorer.progress import checkpoint
from ridge_explorer.surrogate.trial import Trial

_RUNS_IN_ALL, _SHARE_OF_SWING = 200, 0.2


def with_swing(errors: Array, trial: Trial) -> Array:
    """The errors' sizes, raised by how far the model strays from polynomials through the levels.

    Unless it has seen slopes, no run supports that. Beside continuous inputs it counts only in
    part, since they can show it to be real.
    """
    prior, setting = trial.candidate.prior, trial.setting
    if prior and prior.slope_noise.size:
        return errors
    pairs = _midway(trial, spare=0)
    swing = _combined([setting.values(own) - setting.values(curve) for own, curve in pairs])
    planned = setting.folds.grid_levels or len(pairs) == setting.sample.n_inputs
    return np.hypot(errors, swing if planned else _SHARE_OF_SWING * swing)


def bend(trial: Trial) -> float:
    """How far it is from polynomials of one degree less, on the ridge function's scale.

    The last term that the levels determine is the only guide to the terms that they do not.
    """
    differences = [own - curve for own, curve in _midway(trial, spare=1)]
    return _combined(differences) * trial.setting.standard.sd


def _midway(trial: Trial, spare: int) -> list[tuple[Array, Array]]:
    """For each such input, the model between its levels, and a polynomial fitted at them."""
    points, pairs = trial.setting.sample.points, []
    unchecked = trial.setting.folds.unchecked_levels(points, trial.setting.sample.discrete)
    for k, levels in unchecked.items():
        if len(levels) - spare < 2:  # A slope is no guide to a curvature.
            continue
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
