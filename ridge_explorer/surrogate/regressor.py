"""The surrogate as a scikit-learn regressor."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.surrogate.selection import fit_surrogate


class RidgeSurrogate(RegressorMixin, BaseEstimator):
    """A function of a few linear combinations of the inputs, which chooses its own form.

    With both `dimension` and `degree` it is the least-squares polynomial ridge. Otherwise it
    chooses what was left out, and between a polynomial and a Gaussian process, from the training
    runs. Fitting sets `surrogate_`, `profile_`, `dimension_`, `degree_` and `basis_`.
    """

    def __init__(
        self,
        dimension: int | None = None,
        degree: int | None = None,
        max_dimension: int | None = None,
        seed: int = 0,
    ) -> None:
        self.dimension = dimension
        self.degree = degree
        self.max_dimension = max_dimension
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike, gradients: ArrayLike | None = None) -> Self:
        """`gradients` has the shape and units of `X`; it is ignored if it contradicts `y`."""
        try:
            points, values = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        except ValueError as error:
            raise InputError(str(error)) from error
        model = self.surrogate_ = fit_surrogate(points, values, gradients, **self.get_params())
        self.profile_, self.dimension_, self.degree_ = model.profile, model.dimension, model.degree
        self.basis_ = model.basis
        return self

    def predict(self, X: ArrayLike) -> Array:
        points = self._points(X)
        return self.surrogate_.predict(points)

    def predict_interval(self, X: ArrayLike, level: float = 0.9) -> tuple[Array, Array]:
        """Lower and upper ends that hold the share `level` of unseen runs."""
        points = self._points(X)
        return self.surrogate_.interval(points, level)

    def _points(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        try:
            return validate_data(self, X, dtype=np.float64, reset=False)
        except ValueError as error:
            raise InputError(str(error)) from error
