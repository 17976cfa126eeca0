"""The one division of the runs into folds that fitting and validation share."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices, Mask
from ridge_explorer.numerics.groups import FEW_LEVELS, FEWEST_GRID_LEVELS, Groups, is_continuous

_FOLDS, _FEWEST_CHECKED, _RUNS_TIMES_CHECKED = 8, 2, 8_000
_RUNS_TO_SCREEN, _MOST_UNCHECKED = 100, 30


@dataclass(frozen=True, eq=False)
class Folds:
    """Each run's fold. A model is refitted without each of the first `n_checked` folds.

    The runs form `n_groups` independent groups; with `related`, a group holds different points.
    On a grid of up to `grid_levels` levels per input, a fold's model may instead go without one of
    the `slices` (folds, runs), which overlap.
    """

    labels: Indices
    n_checked: int
    n_groups: int
    related: bool
    grid_levels: int | None = None
    slices: Mask | None = None

    @classmethod
    def of(cls, groups: Groups, seed: int) -> Folds:
        """Groups are dealt out in random order. Under three groups cannot be checked."""
        most = None if groups.levels is None else int(groups.levels.max()) + 1
        if groups.levels is not None and most and most >= FEWEST_GRID_LEVELS:
            return cls._of_grid(groups.levels, groups.count, seed)
        shuffled = groups.labels[np.random.default_rng(seed).permutation(len(groups.labels))]
        ranks = np.argsort(np.argsort(np.unique(shuffled, return_index=True)[1]))
        affordable = max(_FEWEST_CHECKED, _RUNS_TIMES_CHECKED // len(shuffled))
        n_checked = min(_FOLDS, groups.count, affordable) if groups.count >= 3 else 0
        return cls(ranks[groups.labels] % _FOLDS, n_checked, groups.count, groups.related, most)

    @classmethod
    def _of_grid(cls, levels: Indices, n_groups: int, seed: int) -> Folds:
        """Each fold leaves out one inner level of one input. The inputs take turns."""
        rng, counts = np.random.default_rng(seed), levels.max(axis=0) + 1
        turns = [
            (turn, column, level)
            for column in np.flatnonzero(counts >= FEWEST_GRID_LEVELS)
            for turn, level in enumerate(rng.permutation(np.arange(1, counts[column] - 1)))
        ]
        affordable = max(len(counts), _RUNS_TIMES_CHECKED // len(levels))
        chosen = sorted(turns)[: min(_FOLDS, affordable)]
        slices = np.array([levels[:, column] == level for _, column, level in chosen])
        labels = np.full(len(levels), len(slices))
        inside = slices.any(axis=0)
        labels[inside] = (slices * (1 + rng.random(slices.shape))).argmax(axis=0)[inside]
        # On a very small grid, the other slices can claim all the runs of one.
        used = np.isin(np.arange(len(slices)), labels)
        slices, labels = slices[used], np.unique(labels, return_inverse=True)[1]
        return cls(labels, len(slices), n_groups, True, int(counts.max()), slices)

    @property
    def checked(self) -> Indices:
        """The positions of the runs that get a held-out prediction."""
        return np.flatnonzero(self.labels < self.n_checked)

    def held(self, fold: int) -> Indices:
        return np.flatnonzero(self.labels == fold)

    def training(self, fold: int) -> Indices:
        if self.slices is not None and fold < len(self.slices):
            return np.flatnonzero(~self.slices[fold])
        return np.flatnonzero(self.labels != fold)

    def unchecked_levels(self, points: Array, discrete: Mask | None) -> dict[int, Array]:
        """By position, the first continuous inputs with a few levels that every fold trains on."""
        some = np.sort(points[:_RUNS_TO_SCREEN], axis=0)
        counts = 1 + np.count_nonzero(np.diff(some, axis=0), axis=0)
        few = np.flatnonzero((counts <= max(FEW_LEVELS)) & is_continuous(counts, discrete))
        trainings = [self.training(fold) for fold in range(self.n_checked)]
        found = (
            (k, levels)
            for k in few.tolist()
            if len(levels := np.unique(points[:, k])) in FEW_LEVELS
            and all(np.isin(levels, points[rows, k]).all() for rows in trainings)
        )
        return dict(islice(found, _MOST_UNCHECKED))

    def take(self, rows: Indices) -> Folds:
        slices = None if self.slices is None else self.slices[:, rows]
        return replace(self, labels=self.labels[rows], slices=slices)
