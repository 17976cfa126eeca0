"""How far the next runs may go from the best ones, worked out from the batches so far."""

from itertools import pairwise

import numpy as np

from ridge_explorer.design.history import History

LONGEST_STEP = 2.0
"""No design of a batch is meant to reach farther than this many radii."""

_FIRST, _LARGEST, _SMALLEST = 0.25, 0.5, 5e-4
_GROWTH, _SHRINKAGE, _STEPS_AHEAD, _BATCH = 1.3, 0.7, 2.5, 5


def radius(history: History) -> float:
    """Half the side of the box around a best run, as a share of each input's range.

    It grows after a batch that changed the leading runs, unless its step was short. It shrinks
    after one that tried nearby and did not. Five runs count as a whole batch. A box that has
    shrunk away starts afresh.
    """
    space, found = history.space, _FIRST
    measured = space.smooth if space.smooth.any() else space.free & ~space.domain.categorical
    places = (history.points / np.ptp(space.domain.box, axis=0))[:, measured]
    starts = np.flatnonzero(np.diff(history.batches)) + 1
    for start, end in pairwise([*starts, len(places)]):
        if not len(before := history.leaders(start)):
            continue
        offsets = (np.abs(places[start:end] - places[k]) for k in before)
        steps = np.min([each.max(axis=1, initial=0) for each in offsets], axis=0)
        tried = history.held[start:end] & (steps <= 2 * LONGEST_STEP * found)
        weight, after = min(tried.sum() / _BATCH, 1.0), history.leaders(end)
        shrunk = found * _SHRINKAGE**weight
        if len(better := after[after >= start] - start):
            step = steps[better].max()
            grown = max(found * _GROWTH**weight, min(step / 2 / LONGEST_STEP, _FIRST))
            found = min(grown, max(_STEPS_AHEAD * step, shrunk), _LARGEST)
        else:
            found = shrunk
        found = found if found >= _SMALLEST else _FIRST
    return float(found)
