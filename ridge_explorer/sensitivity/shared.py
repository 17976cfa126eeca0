"""The active subspace of several outputs, or of a curve, from their models' gradients.

Its matrix is the sum of the outputs' own (Zahm, Constantine, Prieur and Marzouk, 2020).
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.numerics.arrays import Array, Indices, standard_deviation
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.progress import track
from ridge_explorer.sensitivity.along import spaced
from ridge_explorer.sensitivity.sampling import N_GRADIENTS, draw
from ridge_explorer.subspace.estimate import SubspaceEstimate
from ridge_explorer.subspace.fitted import ScaledRuns, fitted_subspace
from ridge_explorer.subspace.model_gradients import ModelGradients, Together, with_own_lower_ends
from ridge_explorer.surrogate.curves.model import CurveSurrogate
from ridge_explorer.surrogate.curves.modes import Modes
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.verdict import Fold

_MOST_DIMENSIONS, _MOST_MODES, _CURVE_POINTS, _NEARLY_ALL = 20, 12, 640, 0.9999


@dataclass(frozen=True, eq=False)
class Modelled:
    """An output's model and its folds, with its `values` at the positions `runs` among all."""

    model: Surrogate
    folds: Sequence[Fold]
    runs: Indices
    values: Array


@one_blas_thread
def shared_subspace(
    outputs: Sequence[Modelled], domain: Domain, points: Array, n_boot: int, seed: int
) -> SubspaceEstimate:
    """Each output is divided by its standard deviation over its runs. `points` are all the runs."""
    scales = [float(standard_deviation(output.values)) for output in outputs]

    def slopes(x: Array) -> Array:
        return np.vstack([o.model.gradient(x) / s for o, s in zip(outputs, scales, strict=True)])

    at, parts = draw(slopes, domain, points, seed, N_GRADIENTS).points, []
    for output, scale in zip(track(outputs, "Taking gradients"), scales, strict=True):
        folds = output.folds if n_boot else ()
        refits = ((output.runs[fold.held], fold.model.gradient(at) / scale) for fold in folds)
        parts.append(ModelGradients(_flat, output.model.gradient(at) / scale, refits, len(points)))
    bands = all(output.folds for output in outputs)
    return _estimate(Together(parts), points, at, n_boot * bands, seed)


@one_blas_thread
def curve_subspace(
    model: CurveSurrogate, domain: Domain, points: Array, curves: Array, n_boot: int, seed: int
) -> SubspaceEstimate:
    """The positions keep their sizes, and the whole curve is divided by its standard deviation."""
    places = spaced(curves.shape[1], 200)
    modes = Modes.of(curves[:, places])
    onto = modes.shapes[: min(modes.enough(_NEARLY_ALL), _MOST_MODES)]
    scale = float(np.hypot.reduce(modes.sizes)) or 1.0
    at = draw(
        model.function.at_positions(places).slopes, domain, points, seed, _CURVE_POINTS
    ).points

    def rows(gradients: Callable[[Array, Array], Array]) -> Array:
        return gradients(at, onto).reshape(-1, at.shape[1]) * (np.sqrt(len(onto)) / scale)

    folds = track(model.folds if n_boot else (), "Bootstrap")
    refits = ((fold.held, rows(fold.function.at_positions(places).gradients)) for fold in folds)
    own = rows(model.function.at_positions(places).gradients)
    return _estimate(
        Together([ModelGradients(_flat, own, refits, len(points))]), points, at, n_boot, seed
    )


def _estimate(
    fitted: Together, points: Array, at: Array, n_boot: int, seed: int
) -> SubspaceEstimate:
    sample = ScaledRuns(points, _flat(points), np.mean(at**2, axis=0))
    stages = fitted_subspace(fitted, sample, "surrogate", n_boot, seed, _MOST_DIMENSIONS)
    return with_own_lower_ends(deque(stages, maxlen=1)[0])


def _flat(points: Array) -> Array:
    """No one output's errors should order the directions that none of the models uses."""
    return np.zeros(len(points))
