"""The surrogate as a scikit-learn regressor."""

import warnings
from typing import Literal, Self, overload

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.surrogate.curves.fit import fit_curves
from ridge_explorer.surrogate.curves.model import CurveSurrogate
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.sample import as_sample
from ridge_explorer.surrogate.selection import fit_surrogate
from ridge_explorer.surrogate.standard import Standardised


class RidgeSurrogate(RegressorMixin, BaseEstimator):
    """A function of a few linear combinations of the inputs, f(x) ≈ g(Uᵀx), as a regressor.

    It chooses from the training runs whatever is left out: the dimension, a polynomial or a
    Gaussian process for g, and the logarithms of positive inputs and of a positive output. With
    both `dimension` and `degree` it is the least-squares polynomial ridge, with no logarithms.
    For a curve, the coefficients of its modes share one Gaussian process.

    Parameters
    ----------
    dimension : int, optional
        The number of directions n, the columns of U.
    degree : int, optional
        The total degree of g, which makes it a polynomial.
    max_dimension : int, optional
        The most directions to choose.
    seed : int, default 0
        The source of all randomness, the folds included.

    Attributes
    ----------
    surrogate_ : Surrogate
        The fitted model. Its `validation` holds the held-out error and the verdicts. A curve's has
        `r2`, `rmse` and `trust` instead.
    profile_ : {"polynomial", "gaussian-process"}
    dimension_ : int
    degree_ : int or None
        None for a Gaussian process.
    basis_ : ndarray of shape (n_inputs, dimension_)
        Orthonormal, in the coordinates that `surrogate_.coordinates` gives. For a curve, the
        directions of `X` that carry 99% of the gradient energy, once each input is standardised.
    logged_inputs_ : ndarray of bool, shape (n_inputs,)
    logged_output_ : bool
    gradients_rejected_ : bool
        Whether gradients were given but left out, because the values contradict them.

    Examples
    --------
    >>> import numpy as np
    >>> import ridge_explorer as rx
    >>> points = np.random.default_rng(0).uniform(1, 5, (30, 3))
    >>> model = rx.RidgeSurrogate().fit(points, points[:, 0] * points[:, 1] ** 2 / points[:, 2])
    >>> model.dimension_, model.logged_output_
    (1, True)
    >>> mean, sd = model.predict([[2.0, 3.0, 4.0]], return_std=True)
    >>> mean.round(3), sd.round(3)
    (array([4.5]), array([0.]))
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
        """Fit and validate the model.

        Parameters
        ----------
        X : array_like of shape (n_runs, n_inputs)
            The inputs, in any units.
        y : array_like of shape (n_runs,) or (n_runs, n_positions)
            A value for each run, or a curve.
        gradients : array_like of shape (n_runs, n_inputs), optional
            The derivatives of `y` by the columns of `X`, NaN where unknown. If they contradict
            `y` they are left out, with a warning. A pipeline does not rescale them along with `X`.
        """
        fewest = 2 if self.degree else 1
        try:
            curves = np.shape(np.asarray(y))[1:] not in {(), (1,)}
            points, values = validate_data(
                self,
                X,
                y,
                dtype=np.float64,
                y_numeric=True,
                ensure_min_samples=fewest,
                multi_output=curves,
            )
        except ValueError as error:
            raise InputError(str(error)) from error
        if curves:
            return self._fit_curves(points, values, gradients)
        model = fit_surrogate(points, values, gradients, **self.get_params(), compare=False)
        self.surrogate_: Surrogate | CurveSurrogate = model
        self.basis_ = model.basis
        self.profile_, self.dimension_, self.degree_ = model.profile, model.dimension, model.degree
        self.logged_inputs_, self.logged_output_ = model.logged_inputs, model.logged_output
        sample = as_sample(points, values, gradients, self.seed)
        self.gradients_rejected_ = bool(
            sample.has_gradient.any()
            and Standardised(sample, 1, self.seed).sample.gradients is None
        )
        if self.gradients_rejected_:
            warnings.warn(
                "The gradients contradict the values, so they were left out. They must be in the "
                "units of X as it arrives here: after a scaler, multiply them by its scale_.",
                stacklevel=2,
            )
        return self

    @overload
    def predict(self, X: ArrayLike, return_std: Literal[False] = False) -> Array: ...

    @overload
    def predict(self, X: ArrayLike, return_std: Literal[True]) -> tuple[Array, Array]: ...

    def predict(self, X: ArrayLike, return_std: bool = False) -> Array | tuple[Array, Array]:
        """The prediction at each row of `X`, in the output's units and shaped as `y` was.

        With `return_std`, also the standard deviation of its error, of the same shape.
        """
        points = self._points(X)
        predicted = self.surrogate_.predict(points)
        return (predicted, self.surrogate_.std(points)) if return_std else predicted

    def predict_interval(self, X: ArrayLike, level: float = 0.9) -> tuple[Array, Array]:
        """Lower and upper ends, shaped as by `predict`, that hold the share `level` of new values.

        From n training runs, a level above 1 − 0.1/(n + 1) is refused.
        """
        points = self._points(X)
        return self.surrogate_.interval(points, level)

    def _fit_curves(self, points: Array, curves: Array, gradients: ArrayLike | None) -> Self:
        if gradients is not None or self.dimension or self.degree or self.max_dimension:
            raise InputError(
                "A curve's model chooses its own order from the values. Leave out gradients, "
                "dimension, degree and max_dimension."
            )
        self.surrogate_ = model = fit_curves(points, curves, seed=self.seed)
        self.basis_ = model.function.directions(points)
        self.profile_, self.dimension_, self.degree_ = (
            "gaussian-process",
            self.basis_.shape[1],
            None,
        )
        self.logged_inputs_, self.logged_output_ = np.zeros(points.shape[1], dtype=bool), False
        self.gradients_rejected_ = False
        return self

    def _points(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        try:
            return validate_data(self, X, dtype=np.float64, reset=False)
        except ValueError as error:
            raise InputError(str(error)) from error
