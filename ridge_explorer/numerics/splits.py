"""Seeded splits of the runs that keep repeats of one point on the same side."""

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices


def duplicate_groups(points: Array) -> Indices:
    """A label per run, equal for identical points and numbered in order of first appearance."""
    first_seen: dict[bytes, int] = {}
    keys = ((row + 0.0).tobytes() for row in points)  # Adding zero turns −0.0 into 0.0.
    return np.array([first_seen.setdefault(key, len(first_seen)) for key in keys], dtype=np.intp)


def hold_out(groups: Indices, train_fraction: float, seed: int) -> tuple[Indices, Indices]:
    """Positions of the training runs and of the held-out runs."""
    ranks = _shuffled_ranks(groups, seed)
    training = ranks < max(1, round(train_fraction * (ranks.max() + 1)))
    return np.flatnonzero(training), np.flatnonzero(~training)


def folds(groups: Indices, n_folds: int, seed: int) -> list[tuple[Indices, Indices]]:
    """Training and held-out positions of each fold; fewer folds if there are fewer groups."""
    fold = _shuffled_ranks(groups, seed) % n_folds
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in np.unique(fold)]


def _shuffled_ranks(groups: Indices, seed: int) -> Indices:
    labels, dense = np.unique(groups, return_inverse=True)
    return np.random.default_rng(seed).permutation(len(labels))[dense]
