"""What the values say about a column: a design's are independent and evenly spread."""

import numpy as np
from pandas import DataFrame
from scipy.linalg import cholesky

from ridge_explorer.numerics.arrays import Array, Mask, standard_deviation

_WILD = 8


def evenness(values: Array) -> float:
    """The log-likelihood ratio of a flat density to a bell, each on the better of two scales."""
    levels, counts = np.unique(values, return_counts=True)
    if len(levels) < 2:
        return 0.0
    if len(levels) <= min(7, len(values) / 3):  # The levels of a factorial design.
        return 0.18 * len(values) if counts.min() > 0.02 * len(values) else 0.0
    flat, bell = np.max([likelihoods(values, log) for log in _scales(values)], axis=0)
    misfit = min(_distance_from_flat(values, log) for log in _scales(values))
    if misfit > 1.7 / len(values) ** 0.5 + 1 / len(levels) + 0.02:
        return min(float(flat - bell), -3.0)
    return float(flat - bell)


def looks_log_uniform(values: Array) -> bool:
    if values.min() <= 0 or values.max() < 10 * values.min() or len(np.unique(values)) < 4:
        return False
    flat_log, bell_log = likelihoods(values, True)
    return flat_log > max(*likelihoods(values, False), bell_log - 5) + 5


def is_lopsided(values: Array) -> bool:
    """Whether the Jarque–Bera test firmly rejects both a normal and a lognormal density."""
    levels, counts = np.unique(values, return_counts=True)
    values = np.repeat(levels, counts // counts.min())  # Repeating every value adds no evidence.
    for log in _scales(values):
        z = standardised(np.log(values) if log else values)
        skew, kurtosis = np.mean(z * z * z), np.mean((z * z) ** 2)
        if len(z) / 6 * (skew**2 + (kurtosis - 3) ** 2 / 4) < 10:
            return False
    return True


def dependence(columns: Array, designed: bool) -> Array:
    """For each column, the log-likelihood gained by a fit of its ranks to the ranks before it.

    The fit is linear, or has their squares too if that gains more.
    The gain is net of what chance gives, and of the R² that is usual among inputs. Inputs that
    were not `designed` may be well correlated, and with one partner even more so.
    """
    n_runs, gains = len(columns), np.zeros(columns.shape[1])
    z = standardised(DataFrame(columns[:, : max(n_runs - 3, 1)]).rank().to_numpy())
    with_squares = np.stack([z, standardised(z * z)], axis=2).reshape(n_runs, -1)
    for terms, step in (z, 1), (with_squares, 2):
        found = _gains(terms[:, : max(n_runs - 3, 0)], designed)[::step]
        gains[: len(found)] = np.maximum(gains[: len(found)], found)
    return gains


def _gains(z: Array, designed: bool) -> Array:
    n_runs, n_terms = z.shape
    if not n_terms:
        return np.zeros(0)
    correlation = z.T @ z / n_runs
    np.fill_diagonal(correlation, 1 + 1e-6)
    unexplained = cholesky(correlation, lower=True).diagonal() ** 2
    partner = np.tril(correlation**2, -1).max(axis=1)
    tolerated = 0.25 if designed else partner.clip(0.7, 0.95)
    # Rows that agree in all the columns so far, as in a sweep of a later one, count once.
    digests = np.sort(np.cumsum(z * np.random.default_rng(0).random(n_terms), axis=1), axis=0)
    distinct = 1 + np.count_nonzero(np.diff(digests, axis=0), axis=0)
    spare = np.maximum(distinct - 1 - np.arange(n_terms), 1e-9)
    return -spare / 2 * np.log(unexplained * distinct / spare / (1 - tolerated)) - 1


def explained(columns: Array, k: int) -> float:
    """The adjusted R² of a linear fit of one column's ranks to the ranks of the others."""
    z = standardised(DataFrame(columns).rank().to_numpy())
    others, spare = np.delete(z, k, axis=1), len(z) - z.shape[1]
    if spare < 3:
        return 0.0
    residuals = z[:, k] - others @ np.linalg.lstsq(others, z[:, k])[0]
    return float(1 - residuals @ residuals / spare)


def wild(columns: Array) -> Mask:
    """The entries that lie many times the width of the bulk away from the rest of their column."""
    lower, upper = np.quantile(columns, [0.15, 0.85], axis=0)
    half_width = np.where(upper > lower, _WILD * (upper - lower), np.inf)
    return (columns < lower - half_width) | (columns > upper + half_width)


def standardised(columns: Array) -> Array:
    return (columns - columns.mean(axis=0)) / standard_deviation(columns)


def _scales(values: Array) -> tuple[bool, ...]:
    return (False, True) if values.min() > 0 and values.max() > 1.01 * values.min() else (False,)


def _distance_from_flat(values: Array, log: bool) -> float:
    """Kolmogorov's distance from a uniform density over the values' range."""
    ordered = np.sort(np.log(values) if log else values)
    fractions = (ordered - ordered[0]) / np.ptp(ordered)
    return float(np.abs(fractions - np.linspace(0, 1, len(values))).max())


def likelihoods(values: Array, log: bool) -> tuple[float, float]:
    """Of a uniform and of a normal density fitted to the values or to their logarithms."""
    n, scaled = len(values), np.log(values) if log else values
    stretch = scaled.sum() + 1 if log else 0.0
    flat = -n * np.log(np.ptp(scaled)) - 2
    bell = -n * (np.log(standard_deviation(scaled)) + np.log(2 * np.pi * np.e) / 2)
    return float(flat - stretch), float(bell - stretch)
