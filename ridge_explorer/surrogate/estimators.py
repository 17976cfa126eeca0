"""Every way to estimate an active subspace, behind one function."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ridge_explorer import limits
from ridge_explorer.errors import InputError, TooFewRuns
from ridge_explorer.numerics.arrays import Array, as_matrix, as_values, rms, standard_deviation
from ridge_explorer.progress import track
from ridge_explorer.subspace.estimate import SubspaceEstimate
from ridge_explorer.subspace.fitted import Fitted, ScaledRuns, fitted_subspace, in_units
from ridge_explorer.subspace.gradients import refining_subspace
from ridge_explorer.subspace.linear import Linear
from ridge_explorer.subspace.local_linear import LocalLinear
from ridge_explorer.subspace.model_gradients import ModelGradients, with_own_lower_ends
from ridge_explorer.subspace.quadratic import Quadratic
from ridge_explorer.surrogate.ridge_estimator import Ridge
from ridge_explorer.surrogate.selection import fit_surrogate
from ridge_explorer.surrogate.transform import TransformedRidge
from ridge_explorer.surrogate.verdict import Fold

_MODELS: dict[str, Callable[[ScaledRuns], Fitted]] = {
    "linear": Linear,
    "quadratic": Quadratic,
    "local-linear": LocalLinear,
    "ridge": Ridge,
}
ESTIMATORS = ("auto", "gradients", "surrogate", *_MODELS)

_MOST_GRADIENTS, _EXACT = 2_000, 1e-4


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
    "gradients" estimator. The others may stop short of `n_boot`. "auto" is "gradients" if any run
    has one, and otherwise "surrogate", which fits the default model and takes its gradients at
    the runs. For a model that is already fitted, see `sensitivity.spectrum.model_subspace`.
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
    points = as_matrix(points, "points")
    values = as_values(values, len(points))
    if len(points) < 2:
        raise TooFewRuns("Without gradients, a direction needs at least 2 runs, and there is 1.")
    if estimator in _MODELS:
        sample = ScaledRuns(points, _standardised(values, values), variances)
        fitted = _MODELS[estimator](sample)
        for estimate in fitted_subspace(fitted, sample, estimator, n_boot, seed, max_dimension):
            yield in_units(estimate, float(standard_deviation(values)))
        return
    model = fit_surrogate(points, values, gradients, seed=seed)
    folds = model.validation.folds if model.validation else ()
    at = points[np.random.default_rng(seed).permutation(len(points))[:_MOST_GRADIENTS]]
    yield from surrogate_stages(model, folds, at, points, values, n_boot, seed, max_dimension)


def surrogate_stages(
    model: TransformedRidge,
    folds: Sequence[Fold],
    at: Array,
    points: Array,
    values: Array,
    n_boot: int,
    seed: int,
    max_dimension: int,
) -> Iterator[SubspaceEstimate]:
    """From the gradients `at` some points of a model of these runs. Ranges need its `folds`."""
    scale, refits = float(standard_deviation(values)), track(folds if n_boot else (), "Bootstrap")
    fitted = ModelGradients(
        lambda x: _standardised(model.predict(x), values),
        model.gradient(at) / scale,
        ((fold.held, fold.model.gradient(at) / scale) for fold in refits),
        len(points),
    )
    sample = ScaledRuns(points, _standardised(values, values), np.mean(at**2, axis=0))
    n_boot, meaningful = n_boot if folds else 0, fitted.rank
    if folds and meaningful < points.shape[1]:
        held = folds[0].held[:_MOST_GRADIENTS]
        # If the model is exact, its first zero eigenvalue is a finding, and shows the gap.
        meaningful += rms(folds[0].model.predict(points[held]) - values[held]) < _EXACT * scale
    for estimate in fitted_subspace(fitted, sample, "surrogate", n_boot, seed, max_dimension):
        yield in_units(replace(with_own_lower_ends(estimate), n_meaningful=meaningful), scale)


def _standardised(values: Array, reference: Array) -> Array:
    """In the units in which `reference` has zero mean and unit variance."""
    return (values - reference[0] - np.mean(reference - reference[0])) / standard_deviation(
        reference
    )
