"""Ridge functions and error variances as formulas, each as the class of that name computes it."""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import mul

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.polynomials import hermite_basis
from ridge_explorer.progress import checkpoint
from ridge_explorer.report.formulas import Formula, Sheet, call, formula, span
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate.gaussian import GaussianRidge
from ridge_explorer.surrogate.variance import PolynomialVariance, ProcessVariance

Coordinates = Mapping[str, Formula]
"""The model's inputs by name."""


def polynomial_ridge(sheet: Sheet, inputs: Coordinates, ridge: PolynomialRidge) -> Formula:
    y = _directions(sheet, inputs, ridge.centre, ridge.weights)
    sheet.heading("Hermite polynomials", *_numbered("Direction", len(y)))
    hermite = [sheet.append("Degree 0", *[1.0] * len(y)), sheet.append("Degree 1", *y)]
    for k in range(2, ridge.degree + 1):
        steps = zip(y, hermite[-1], hermite[-2], strict=True)
        next_ones = ((t * a - b * call("SQRT", k - 1)) / call("SQRT", k) for t, a, b in steps)
        hermite.append(sheet.append(f"Degree {k}", *next_ones))
    sheet.heading("Term", "Value", "Coefficient")
    powers, terms = hermite_basis(ridge.dimension, ridge.degree).powers.tolist(), []
    for alpha, coefficient in zip(powers, ridge.coefficients, strict=True):
        factors = (hermite[k][j] for j, k in enumerate(alpha) if k)
        term = reduce(mul, factors, sheet.put(2, coefficient))
        terms.append(sheet.named(f"Degrees {', '.join(map(str, alpha))}", term))
    return call("SUM", span(terms))


def gaussian_ridge(sheet: Sheet, inputs: Coordinates, ridge: GaussianRidge) -> Formula:
    directions = _directions(sheet, inputs, ridge.centre, ridge.weights)
    y, n, with_gradient = span(directions), ridge.dimension, len(ridge.anchors)
    size = call("SUMPRODUCT", y, _times(sheet, "Metric", directions, ridge.metric))
    sheet.heading("Constant", "Value")
    size, shape = sheet.named("Squared length", size), sheet.named("Shape", ridge.shape)
    trend = sheet.named(
        "Trend", call("SUMPRODUCT", y, sheet.numbers(2, ridge.trend)) + ridge.offset
    )
    gradient_titles = ["Gradient offset", *_numbered("Gradient weight", n)] * bool(with_gradient)
    titles = "Run", "Term", "Kernel base", "Dual weight", "Squared length"
    sheet.heading(*titles, *_numbered("Position", n), *gradient_titles)
    terms = []
    for k, site in enumerate(ridge.sites):
        checkpoint()
        squares = size + sheet.put(4, ridge.sizes[k])
        squares -= call("SUMPRODUCT", y, sheet.numbers(5, site)) * 2
        base, weight = sheet.put(2, _base(squares, shape)), sheet.put(3, ridge.dual_weights[k])
        if k < with_gradient:
            slope = call("SUMPRODUCT", y, sheet.numbers(n + 6, ridge.slope_weights[k]))
            weight += (slope - sheet.put(n + 5, ridge.anchors[k])) / base
        terms.append(sheet.named(str(k + 1), weight * _kernel(base, shape)))
    sheet.heading("Result", "Value")
    level = sheet.named("Trend plus terms", trend + call("SUM", span(terms)))
    if ridge.warp:
        bent = sheet.named("Times the warp", call("MIN", level * ridge.warp, 20))
        # This is exp(bent) − 1, without the loss of digits for a slight warp.
        level = call("TANH", bent / 2) * (call("EXP", bent) + 1) / ridge.warp
    return level * ridge.sd + ridge.mean


def polynomial_variance(sheet: Sheet, inputs: Coordinates, variance: PolynomialVariance) -> Formula:
    along = span(_directions(sheet, inputs, variance.centre, variance.along))
    squares = call("MIN", call("SUMSQ", along), 1e10)
    return squares**variance.degree + _across(sheet, inputs, variance) + 1


def process_variance(sheet: Sheet, inputs: Coordinates, variance: ProcessVariance) -> Formula:
    """What the runs explain is found by forward substitution, a row for each run."""
    directions = _directions(sheet, inputs, variance.centre, variance.weights)
    sites, outside = variance.sites, call("MAX", _across(sheet, inputs, variance), 1)
    pulled = _times(sheet, "Metric", directions, variance.metric)
    linear = _times(sheet, "Linear kernel", directions, variance.linear)
    (count, n), y, cholesky_factor = sites.shape, span(directions), variance.factor
    sheet.heading("Constant", "Value")
    size = sheet.named("Squared length", call("SUMPRODUCT", y, pulled))
    shape = sheet.named("Shape", variance.shape)
    titles = "Run", "Explained", "Covariance", "Squared length"
    sheet.heading(*titles, *_numbered("Position", n), *_numbered("Cholesky factor", count))
    factor = [sheet.numbers(n + 4 + k, cholesky_factor[k, :k], down=True) for k in range(1, count)]
    sizes, explained = np.vecdot(sites @ variance.metric, sites), list[Formula]()
    for k, site in enumerate(sites):
        checkpoint()
        position = sheet.numbers(4, site)
        squares = size + sheet.put(3, sizes[k]) - call("SUMPRODUCT", pulled, position) * 2
        kernel = _kernel(_base(squares, shape), shape)
        left = sheet.put(2, kernel + call("SUMPRODUCT", linear, position) + 1)
        if k:
            left -= call("SUMPRODUCT", factor[k - 1], span(explained))
        explained.append(
            sheet.named(str(k + 1), left / sheet.put(n + 4 + k, cholesky_factor[k, k]))
        )
    posterior = call("SUMPRODUCT", y, linear) + 2 - call("SUMSQ", span(explained))
    return outside * (call("MAX", posterior, 0) + variance.noise)


def _base(squares: Formula, shape: Formula) -> Formula:
    return call("MAX", squares, 0) / (shape * 2) + 1


def _kernel(base: Formula, shape: Formula) -> Formula:
    """Not written as a power, which LibreOffice refuses when it underflows."""
    return call("EXP", formula(0) - shape * call("LN", base))


def _directions(sheet: Sheet, inputs: Coordinates, centre: Array, weights: Array) -> list[Formula]:
    offsets = {name: x - mean for (name, x), mean in zip(inputs.items(), centre, strict=True)}
    return _product(sheet, "Directions", offsets, weights)


def _times(sheet: Sheet, title: str, directions: Sequence[Formula], matrix: Array) -> Formula:
    named = dict(zip(_numbered("Direction", len(directions)), directions, strict=True))
    return span(_product(sheet, title, named, matrix))


def _product(sheet: Sheet, title: str, vector: Coordinates, matrix: Array) -> list[Formula]:
    """The row of cells that holds `vector @ matrix`."""
    sheet.heading(title, "Value", *_numbered("Weight", matrix.shape[1]))
    columns = [sheet.numbers(j, column, down=True) for j, column in enumerate(matrix.T, 2)]
    values = span([sheet.named(name, x) for name, x in vector.items()])
    return sheet.append("Weighted sum", "", *(call("SUMPRODUCT", values, c) for c in columns))[1:]


def _across(
    sheet: Sheet, inputs: Coordinates, variance: PolynomialVariance | ProcessVariance
) -> Formula:
    sheet.heading("Distance from the runs", "Value")
    rows = zip(inputs.items(), variance.centre, variance.across, strict=True)
    return call("SUMSQ", span([sheet.named(n, (x - mean) * scale) for (n, x), mean, scale in rows]))


def _numbered(word: str, count: int) -> list[str]:
    return [f"{word} {k + 1}" for k in range(count)]
