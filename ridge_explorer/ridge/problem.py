"""The least-squares problem that both fitters solve, in units that make it well scaled."""

from dataclasses import dataclass

import numpy as np

from ridge_explorer import limits
from ridge_explorer.errors import TooFewRuns
from ridge_explorer.numerics.arrays import Array, standard_deviation
from ridge_explorer.numerics.least_squares import least_squares
from ridge_explorer.numerics.polynomials import HermiteBasis, count_terms, hermite_basis
from ridge_explorer.numerics.subspaces import orthonormalise
from ridge_explorer.ridge.polynomial import PolynomialRidge


@dataclass(frozen=True, eq=False)
class Step:
    """One iterate of a fitter, and its sum of squared residuals in the output's units."""

    ridge: PolynomialRidge
    residual: float


@dataclass(frozen=True, eq=False)
class Profile:
    """The best polynomial for one subspace: equation (28), in a `Problem`'s units."""

    basis: Array
    polynomials: HermiteBasis
    terms: Array
    whitener: Array
    coefficients: Array
    errors: Array
    cost: float

    def slopes(self) -> Array:
        """The polynomial's partial derivatives at the runs, shape (n, runs)."""
        return self.polynomials.differentiate(self.coefficients) @ self.terms


def check_order(n_runs: int, n_inputs: int, dimension: int, degree: int) -> None:
    """Refuse a polynomial ridge that these runs cannot determine."""
    limits.whole_number(dimension, 1, n_inputs, "The dimension")
    limits.whole_number(degree, 1, limits.DEGREE, "The degree")
    terms = count_terms(dimension, degree)
    if n_runs < terms:
        raise TooFewRuns(
            f"Degree {degree} with n = {dimension} needs at least {terms:,} runs to fit, "
            f"and there are {n_runs:,}. Lower n or the degree."
        )
    limits.at_most(terms, limits.TERMS, "polynomial terms")
    limits.at_most(terms * n_runs, limits.CELLS, "polynomial terms times runs")


class Problem:
    """Runs with every input and the output standardised, so that no result depends on units.

    `points` is (m, runs). Bases are orthonormal in these coordinates until `step` converts back.
    """

    def __init__(self, points: Array, values: Array) -> None:
        self.points = np.subtract(points.T, points[0, :, None], order="C")
        shift = self.points.mean(axis=1)
        self.points -= shift[:, None]
        self._centre = points[0] + shift
        scale = np.sqrt(np.vecdot(self.points, self.points) / len(points))
        self._scale = np.where(scale > 0, scale, scale.max() or 1.0)[:, None]
        self.points /= self._scale
        self._mean, self._sd = values.mean(), float(standard_deviation(values))
        self.values = (values - self._mean) / self._sd

    def standardise(self, basis: Array) -> Array:
        """The same linear combinations as `basis`, in this problem's coordinates."""
        return orthonormalise(basis * self._scale)

    def profile(self, basis: Array, degree: int) -> Profile:
        polynomials = hermite_basis(basis.shape[1], degree)
        terms = polynomials(basis.T @ self.points)
        coefficients, errors, whitener = least_squares(terms, self.values)
        cost = float(errors @ errors)
        return Profile(basis, polynomials, terms, whitener, coefficients, errors, cost)

    def step(self, profile: Profile, slopes: Array) -> Step:
        """A profile in the caller's units."""
        coefficients = profile.coefficients * self._sd
        coefficients[0] += self._mean
        weights, degree = profile.basis / self._scale, profile.polynomials.degree
        ridge = PolynomialRidge(self._centre, weights, coefficients, degree, slopes @ slopes.T)
        return Step(ridge, profile.cost * self._sd * self._sd)
