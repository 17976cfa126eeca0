"""The validation of a surrogate on its own: of a new fit, or of a model that came without one."""

from concurrent.futures import Executor

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer.errors import TooFewRuns
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.selection import fit_surrogate
from ridge_explorer.surrogate.verdict import THRESHOLDS, Validation

__all__ = ["THRESHOLDS", "Validation", "validate", "validate_model"]


def validate(
    points: ArrayLike,
    values: ArrayLike,
    gradients: ArrayLike | None = None,
    *,
    dimension: int | None = None,
    degree: int | None = None,
    seed: int = 0,
    zeros: ArrayLike | None = None,
    log_output: bool = True,
    executor: Executor | None = None,
) -> Validation:
    """The `validation` of the model that `fit_surrogate` gives for the same arguments."""
    model = fit_surrogate(
        points,
        values,
        gradients,
        dimension=dimension,
        degree=degree,
        seed=seed,
        zeros=zeros,
        log_output=log_output,
        executor=executor,
    )
    return _required(model)


def validate_model(
    model: Surrogate,
    points: ArrayLike,
    values: ArrayLike,
    gradients: ArrayLike | None = None,
    *,
    seed: int = 0,
    executor: Executor | None = None,
) -> Validation:
    """The model's validation. For one saved without it, its model order is validated on these runs.

    That is the automatic choice without logarithms, unless the model is a different polynomial.
    """
    if model.validation:
        return model.validation

    def fit(dimension: int | None, degree: int | None) -> Surrogate:
        return fit_surrogate(
            points,
            values,
            gradients,
            dimension=dimension,
            degree=degree,
            seed=seed,
            zeros=np.full(len(model.basis), np.nan),
            log_output=False,
            executor=executor,
        )

    again, order = fit(None, None), (model.dimension, model.degree)
    same = model.degree is None or (again.dimension, again.degree) == order
    return _required(again if same else fit(*order))


def _required(model: Surrogate) -> Validation:
    if model.validation is None:
        raise TooFewRuns("Holding runs out needs at least 3 different runs.")
    return model.validation
