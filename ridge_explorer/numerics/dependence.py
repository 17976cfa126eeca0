"""Find the inputs that depend on each other in the runs, and so cannot be varied apart."""

from collections.abc import Iterator

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices, standard_deviation
from ridge_explorer.progress import checkpoint

_MOST_RUNS, _MOST_FOR_PRODUCTS, _MOST_FOR_IDENTITIES = 1_000, 30, 500
_MOST_TERMS, _LEAST_GAIN, _FALSE_ALARMS = 4, 0.05, 1e-3
_STRONG, _NEARLY_EXACT, _MANY_LEVELS = 0.5, 0.95, 10


def independent_groups(points: Array, seed: int) -> list[Indices]:
    """Split the inputs into groups that vary independently. Most groups hold a single input."""
    rows = np.random.default_rng(seed).permutation(len(points))[:_MOST_RUNS]
    some = points[np.sort(rows)]
    some = some[list({row.tobytes(): k for k, row in enumerate(some)}.values())]
    varying, labels = np.flatnonzero(np.ptp(some, axis=0) > 0), np.arange(points.shape[1])
    if len(varying) > 1:
        for linked in (*_identities(some[:, varying]), *_regressions(some[:, varying])):
            joined = labels[varying[linked]]
            labels[np.isin(labels, joined)] = joined.min()
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def _identities(points: Array) -> Iterator[Indices]:
    """Inputs that a linear equation ties together, such as shares that sum to one."""
    n_runs, m = points.shape
    if m > min(_MOST_FOR_IDENTITIES, n_runs - 4):
        return
    standard = _standard(points)
    energies, vectors = np.linalg.eigh(standard.T @ standard)
    by_chance = (1 - np.sqrt(m / n_runs)) ** 2  # The least eigenvalue of independent inputs.
    null = vectors[:, energies < 1e-3 * by_chance]
    for row in np.abs(null @ null.T):
        if row.max() > 1e-3:
            yield np.flatnonzero(row > max(0.02 * row.max(), 1e-3))


def _regressions(points: Array) -> Iterator[Indices]:
    """Each input whose ranks follow from a few others, with those others."""
    n_runs, m = points.shape
    ranks, tallies = zip(*map(_ranks, points.T), strict=True)
    linear = _standard(np.column_stack(ranks))
    first, second = np.triu_indices(m if m <= _MOST_FOR_PRODUCTS else 0)
    terms = np.hstack([linear, _standard(linear[:, first] * linear[:, second])])
    parents = np.column_stack([np.r_[np.arange(m), first], np.r_[np.arange(m), second]])
    gram = terms.T @ terms
    for target, tally in enumerate(tallies):
        checkpoint()
        allowed = (parents != target).all(axis=1)
        if len(tally) <= 3:  # A fractional factorial aliases products on purpose.
            allowed[m:] = False
        # A sweep repeats each of a few designs, and only the designs count as evidence.
        distinct = n_runs**2 / np.sum(tally**2)
        evidence, enough = (
            (distinct, _STRONG) if distinct > _MANY_LEVELS else (n_runs, _NEARLY_EXACT)
        )
        chosen, explained = _forward_selection(gram, target, allowed, evidence)
        if explained >= enough:
            yield np.r_[target, parents[chosen].ravel()]


def _forward_selection(
    gram: Array, target: int, allowed: np.ndarray, n_runs: float
) -> tuple[list[int], float]:
    """The terms that explain more of `target` than chance would, and the share they explain."""
    tries = allowed.sum() * len(gram) / _FALSE_ALARMS
    cross, sizes, left = gram[target].copy(), gram.diagonal().copy(), 1.0
    chosen: list[int] = []
    removed: list[Array] = []
    while len(chosen) < _MOST_TERMS:
        gains = np.where(allowed & (sizes > 1e-6), cross**2 / np.maximum(sizes, 1e-6), 0.0)
        best, freedom = int(gains.argmax()), n_runs - len(chosen) - 2
        if gains[best] < _LEAST_GAIN or freedom < 1:
            break
        # A useless term leaves a share r of the error with a probability below r^(freedom/2).
        if max(1 - gains[best] / left, 1e-12) ** (freedom / 2) * tries > 1:
            break
        column = (gram[best] - sum(r * r[best] for r in removed)) / np.sqrt(sizes[best])
        cross, sizes, left = cross - column * column[target], sizes - column**2, left - gains[best]
        chosen.append(best)
        removed.append(column)
    return chosen, 1 - left


def _ranks(column: Array) -> tuple[Array, Indices]:
    """Each run's rank, shared among ties, and how often each value occurs."""
    _, places, tally = np.unique(column, return_inverse=True, return_counts=True)
    return (np.cumsum(tally) - tally / 2)[places], tally


def _standard(columns: Array) -> Array:
    """Centred columns of unit length, or zero for those that are constant up to rounding."""
    centred = columns - columns.mean(axis=0)
    varies = np.ptp(columns, axis=0) > 1e-12 * np.abs(columns).max(axis=0)
    return centred * varies / (standard_deviation(columns) * np.sqrt(len(columns)))
