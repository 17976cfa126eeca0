"""A direction in logarithms, worded as a product of powers of the inputs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.surrogate.transform import TransformedRidge

_NEGLIGIBLE, _MOST_FACTORS, _ROUNDING = 0.02, 10, 0.025
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_law(
    model: TransformedRidge,
    names: Sequence[str],
    points: ArrayLike,
    direction: ArrayLike | None = None,
    *,
    log_scales: ArrayLike | None = None,
) -> str | None:
    """`direction` (m,) in the model's coordinates, by default its first, as in P·L²/(E·h³).

    `points` are the runs. For an input that the caller gave as a logarithm, `log_scales` (m,) is
    the change of its coordinate per unit of natural logarithm; elsewhere it is NaN. The result is
    None if an input that matters is not in logarithms, or unless two to ten inputs matter.
    """
    weights = model.basis[:, 0] if direction is None else np.asarray(direction, dtype=float)
    scales = np.full(len(weights), np.nan if log_scales is None else log_scales, dtype=float)
    scales[model.transform.logged] = model.transform.scales
    coordinates = model.coordinates(points)
    effects = np.abs(weights) * coordinates.std(axis=0)
    used = np.flatnonzero(effects > _NEGLIGIBLE * effects.max())
    if not 2 <= len(used) <= _MOST_FACTORS or np.isnan(scales[used]).any():
        return None
    along, levels = coordinates @ weights, model.function.predict(coordinates)
    slope = (along - along.mean()) @ (levels - levels.mean()) / (len(along) * along.var())
    exponents = (weights * scales)[used] * (-1 if slope < 0 else 1)
    # The exponents of a power law for the output itself have a size of their own.
    exact = model.transform.logged_output and model.dimension == 1
    exponents = _simplest(exponents, [abs(slope)] if exact and slope else [])
    factors = [(_bracketed(names[int(k)]), power) for k, power in zip(used, exponents, strict=True)]
    above = [name + _power(power) for name, power in factors if power > 0]
    below = [name + _power(-power) for name, power in factors if power < 0]
    divisor = f"/({'·'.join(below)})" if len(below) > 1 else "".join(f"/{b}" for b in below)
    return ("·".join(above) or "1") + divisor


def _simplest(exponents: Array, preferred: list[float]) -> Array:
    """A multiple of `exponents` in small whole numbers or halves, or else to two digits."""
    sizes = np.abs(exponents)
    for factor in (*preferred, 1 / sizes.min(), 2 / sizes.min()):
        halves = np.round(2 * factor * exponents) / 2
        close = np.abs(halves - factor * exponents) <= _ROUNDING * np.abs(halves).clip(max=2)
        if close.all() and np.abs(halves).max() <= 8:
            return halves
    factor = preferred[0] if preferred else 1 / sizes.max()
    return np.array([float(f"{power:.2g}") for power in factor * exponents])


def _power(exponent: float) -> str:
    if exponent != round(exponent):
        return f"^{exponent:g}"
    return "" if exponent == 1 else str(round(exponent)).translate(_SUPERSCRIPTS)


def _bracketed(name: str) -> str:
    return name if name.isidentifier() else f"({name})"
