"""A process that is kept smooth between the few levels of some inputs.

Such levels fit just as well when they are taken to be unrelated, and the likelihood often settles
on that. The process then falls back to its mean between them.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.surrogate.process.covariance import Observations, Prior
from ridge_explorer.surrogate.process.fitted import Process, Relearn
from ridge_explorer.surrogate.process.posterior import condition

_ROUGHEST = 1.0


def smoothed(process: Process, levels: Mapping[int, Array]) -> Process:
    """With length scales above the gaps between the `levels` of the inputs at these positions.

    The process must come from values alone, on a frame of single inputs.
    """
    sample, frame, gaps = process.sample, process.frame, np.zeros(len(process.frame))
    gaps[list(levels)] = [np.diff(own).max() for own in levels.values()]
    prior = _capped(process.prior, gaps @ frame)
    function, errors = condition(
        Observations.of_values(sample.points @ frame, sample.values), prior
    )
    return replace(
        process,
        prior=prior,
        function=function,
        errors=process.optimism * errors[: len(process.errors)],
        relearn=partial(_relearn, process.relearn, gaps),
    )


def _relearn(
    relearn: Relearn, gaps: Array, rows: Indices, fold: int
) -> tuple[Array, Observations, Prior]:
    frame, seen, prior = relearn(rows, fold)
    return frame, seen, _capped(prior, gaps @ frame)


def _capped(prior: Prior, gaps: Array) -> Prior:
    """A small shape mixes in shorter scales, so it counts as roughness too."""
    roughness = prior.metric.diagonal() * gaps**2 * (1 + 1 / prior.shape)
    factors = np.sqrt(_ROUGHEST / np.maximum(roughness, _ROUGHEST))
    return replace(prior, metric=prior.metric * np.outer(factors, factors))
