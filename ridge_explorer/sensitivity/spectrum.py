"""The active subspace of a fitted model, over the inputs' distribution."""

from collections import deque

from ridge_explorer.data.domain import Domain
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.sensitivity.sampling import N_GRADIENTS, draw
from ridge_explorer.subspace.estimate import SubspaceEstimate
from ridge_explorer.surrogate.estimators import surrogate_stages
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.transform import TransformedRidge
from ridge_explorer.surrogate.verdict import Validation


@one_blas_thread
def model_subspace(
    model: TransformedRidge,
    domain: Domain,
    points: Array,
    values: Array,
    *,
    validation: Validation | None = None,
    n_boot: int = 500,
    seed: int = 0,
    max_dimension: int = 20,
) -> SubspaceEstimate:
    """C from the gradients of a model of these normalised runs, where its activity is measured.

    Bands need the fold models of `validation`, which defaults to the model's own.
    """
    validation = validation or (model.validation if isinstance(model, Surrogate) else None)
    at = draw(model.gradient, domain, points, seed, N_GRADIENTS).points
    folds = validation.folds if validation else ()
    stages = surrogate_stages(model, folds, at, points, values, n_boot, seed, max_dimension)
    return deque(stages, maxlen=1)[0]
