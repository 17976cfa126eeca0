"""Equation (11) for a function of two standard Gaussian inputs, along (cos α, sin α)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, as_matrix
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.numerics.quadrature import Rule, gaussian_trapezoid
from ridge_explorer.progress import checkpoint, track

Bivariate = Callable[[Array, Array], Array]

# No spacing is a multiple of another: nested rules would alias an oscillation alike, and agree.
_SPACINGS = 0.4 / 1.371 ** np.arange(14)
_AGREEMENT = 1e-10
_FARTHEST = 30


@one_blas_thread
def ridge_error(f: Bivariate, angles: ArrayLike) -> Array:
    """The error of the best ridge along each direction, for a function of two inputs.

    It is R(α) = ½·E(f − μ)², equation (11) of the paper, for independent standard Gaussian inputs.
    μ is the mean of f given x₁·cos α + x₂·sin α. At each angle the quadrature is refined until two
    rules agree to 1e-10 of f's variance.

    Parameters
    ----------
    f : callable
        A smooth function `f(x1, x2)` of two arrays of one shape, which returns an array of it.
    angles : array_like
        The angles α, in radians, in any shape.

    Returns
    -------
    ndarray
        R at each angle, in the shape of `angles` and in the square of f's unit.

    Raises
    ------
    InputError
        If f is not finite, grows too fast to be averaged, or is too rough for the rules to agree.

    Examples
    --------
    >>> import numpy as np, ridge_explorer as rx
    >>> rx.ridge_error(lambda x1, x2: 3 * x1 + x2, [0, np.pi / 2]).round(6).tolist()
    [0.5, 4.5]
    """
    flat = np.ravel(angles)
    if flat.size:
        flat = as_matrix(flat[:, None], "angles")[:, 0]
    half_width, tolerance = _survey(f)
    errors = [_converged(f, angle, half_width, tolerance) for angle in track(flat, "Ridge error")]
    return np.reshape(errors, np.shape(angles))


def error_by_rule(f: Bivariate, angle: float, rule: Rule) -> float:
    """R(α) from one tensor-product rule, whether or not that resolves f."""
    values = _turned(f, angle, rule.nodes, rule.nodes)
    values = values - values[:, [len(rule.nodes) // 2]]
    values -= (values @ rule.weights)[:, None]
    return float(rule.weights @ np.square(values, out=values) @ rule.weights) / 2


def conditional_mean(f: Bivariate, angle: float, along: Array, rule: Rule) -> Array:
    """μ of equation (7) at the coordinates `along` the direction."""
    return _turned(f, angle, along, rule.nodes) @ rule.weights


def _converged(f: Bivariate, angle: float, half_width: float, tolerance: float) -> float:
    previous = np.inf
    for spacing in _SPACINGS:
        checkpoint()
        error = error_by_rule(f, angle, gaussian_trapezoid(spacing, half_width))
        if abs(error - previous) <= tolerance:
            return error
        previous = error
    raise InputError(
        f"R did not settle at α = {angle:.4g}, even with nodes {_SPACINGS[-1]:.2g} apart. "
        "f must be smooth on that scale."
    )


def _survey(f: Bivariate) -> tuple[float, float]:
    """How far out f² still counts against the density, and how closely two rules should agree."""
    for half_width in range(8, _FARTHEST + 1, 2):
        rule = gaussian_trapezoid(_SPACINGS[2], half_width)
        values = _turned(f, 1.0, rule.nodes, rule.nodes)
        mean = rule.weights @ values @ rule.weights
        shares = np.outer(rule.weights, rule.weights) * (values - mean) ** 2
        variance = shares.sum()
        if (
            shares[np.hypot.outer(rule.nodes, rule.nodes) > half_width - 0.5].sum()
            <= 1e-10 * variance
        ):
            rounding = 1e-15 * abs(mean) * np.sqrt(variance)
            return half_width, _AGREEMENT * variance + rounding
    raise InputError("f grows too fast for its square to be averaged over Gaussian inputs.")


def _turned(f: Bivariate, angle: float, along: Array, across: Array) -> Array:
    """f on the grid whose rows follow the direction and whose columns cross it."""
    c, s = np.cos(angle), np.sin(angle)
    x1, x2 = np.add.outer(c * along, -s * across), np.add.outer(s * along, c * across)
    values = np.asarray(f(x1, x2), dtype=float)
    if values.shape not in {x1.shape, ()}:
        raise InputError(f"f must return one value per point: {x1.shape}, not {values.shape}.")
    if not max(values.max(), -values.min()) <= limits.MAGNITUDE:
        raise InputError(f"f must be finite and at most {limits.MAGNITUDE:g} in size everywhere.")
    return np.broadcast_to(values, x1.shape)
