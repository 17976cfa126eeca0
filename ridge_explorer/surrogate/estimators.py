"""Every way to estimate an active subspace, behind one function, and the choice among them."""

from collections.abc import Callable, Iterator

import numpy as np

from ridge_explorer import limits
from ridge_explorer.errors import InputError, TooFewRuns
from ridge_explorer.numerics.arrays import Array, as_matrix, as_values, spread
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.numerics.splits import duplicate_groups, folds
from ridge_explorer.progress import track
from ridge_explorer.subspace.estimate import SubspaceEstimate
from ridge_explorer.subspace.fitted import Fitted, Sample, fitted_subspace, in_units
from ridge_explorer.subspace.gradients import refining_subspace
from ridge_explorer.subspace.linear import Linear
from ridge_explorer.subspace.local_linear import LocalLinear
from ridge_explorer.subspace.quadratic import Quadratic
from ridge_explorer.surrogate.ridge_estimator import Ridge, fewest_runs

_MODELS: dict[str, Callable[[Sample], Fitted]] = {
    "linear": Linear,
    "quadratic": Quadratic,
    "local-linear": LocalLinear,
    "ridge": Ridge,
}
ESTIMATORS = ("auto", "gradients", *_MODELS)

_FEWEST_TO_COMPARE = 8
_MOST_TO_COMPARE = 5000
_MOST_INPUTS_TO_COMPARE = 500
_ENOUGH_HELD_OUT = 300
_WORTHWHILE = 0.9


def estimate_subspace(
    points: Array | None,
    values: Array | None,
    gradients: Array | None,
    *,
    estimator: str = "auto",
    variances: Array,
    n_boot: int = 500,
    seed: int = 0,
    max_dimension: int = 20,
) -> Iterator[SubspaceEstimate]:
    """The point estimate, then ranges from ever more replicates, in normalised inputs.

    `variances` is each input's E z². Runs whose gradient is not finite are left out of the
    "gradients" estimator. The others refit for each replicate, and may stop short of `n_boot`.
    """
    if estimator not in ESTIMATORS:
        raise InputError(
            f"The estimator must be one of {', '.join(ESTIMATORS)}, not {estimator!r}."
        )
    if gradients is not None and estimator in {"auto", "gradients"}:
        known = np.isfinite(gradients).all(axis=1)
        if known.any():
            usable = gradients if known.all() else gradients[known]
            yield from refining_subspace(usable, n_boot, seed, max_dimension)
            return
    if estimator == "gradients":
        raise InputError("The estimator 'gradients' needs gradients, and these runs have none.")
    if points is None or values is None:
        raise InputError(f"The estimator {estimator!r} needs the runs' inputs and an output.")
    limits.whole_number(n_boot, 0, limits.REPLICATES, "The number of bootstrap replicates")
    limits.whole_number(max_dimension, 1, limits.INPUTS, "max_dimension")
    name, sample, model = fit_estimator(points, values, variances, estimator, seed)
    for estimate in fitted_subspace(model, sample, name, n_boot, seed, max_dimension):
        yield in_units(estimate, float(spread(values)))


def fit_estimator(
    points: Array, values: Array, variances: Array, estimator: str, seed: int
) -> tuple[str, Sample, Fitted]:
    """A gradient-free estimator's name, the runs with standardised values, and its model."""
    points = as_matrix(points, "points")
    values = as_values(values, len(points))
    if len(points) < 2:
        raise TooFewRuns("Without gradients, a direction needs at least 2 runs, and there is 1.")
    name = choose_estimator(points, values, seed=seed) if estimator == "auto" else estimator
    sample = Sample(points, _standardised(values), variances)
    return name, sample, _MODELS[name](sample)


@one_blas_thread
def choose_estimator(points: Array, values: Array, *, seed: int = 0) -> str:
    """The gradient-free estimator whose model best predicts runs that it has not seen.

    A later one in `ESTIMATORS` must cut the squared error by a tenth to displace an earlier one.
    """
    rows = np.random.default_rng(seed).permutation(len(points))[:_MOST_TO_COMPARE]
    groups, m = duplicate_groups(points[rows]), points.shape[1]
    if groups.max() + 1 < _FEWEST_TO_COMPARE or not np.ptp(values):
        return "linear"
    if m > _MOST_INPUTS_TO_COMPARE:  # A plane through barely enough runs needs the penalty.
        return "linear" if len(points) > 5 * m else "quadratic"
    points, values = points[rows], _standardised(values[rows])
    splits = folds(groups, 5, seed)[: -(-5 * _ENOUGH_HELD_OUT // len(rows))]
    fewest = min(len(train) for train, _ in splits)
    names = [name for name in _MODELS if name != "ridge" or fewest >= fewest_runs(m)]
    best, least = "linear", np.inf
    for name in track(names, "Choosing an estimator"):
        error = 1e-12 * len(rows)
        for train, test in splits:
            model = _MODELS[name](Sample(points[train], values[train], np.ones(m)))
            error += float(np.sum((model.predict(points[test]) - values[test]) ** 2))
        if error < _WORTHWHILE * least:
            best, least = name, error
    return best


def _standardised(values: Array) -> Array:
    shifted = values - values[0]
    return (shifted - shifted.mean()) / spread(values)
