"""The one division of the runs into folds that fitting and validation share."""

from dataclasses import dataclass, replace

import numpy as np

from ridge_explorer.numerics.arrays import Indices
from ridge_explorer.numerics.groups import Groups

_FOLDS, _FEWEST_CHECKED, _RUNS_TIMES_CHECKED = 8, 2, 8_000


@dataclass(frozen=True, eq=False)
class Folds:
    """Each run's fold. A model is refitted without each of the first `n_checked` folds.

    The runs form `n_groups` independent groups; with `related`, a group holds different points.
    """

    labels: Indices
    n_checked: int
    n_groups: int
    related: bool

    @classmethod
    def of(cls, groups: Groups, seed: int) -> "Folds":
        """Groups are dealt out in random order. Under three groups cannot be checked."""
        shuffled = groups.labels[np.random.default_rng(seed).permutation(len(groups.labels))]
        ranks = np.argsort(np.argsort(np.unique(shuffled, return_index=True)[1]))
        affordable = max(_FEWEST_CHECKED, _RUNS_TIMES_CHECKED // len(shuffled))
        n_checked = min(_FOLDS, groups.count, affordable) if groups.count >= 3 else 0
        return cls(ranks[groups.labels] % _FOLDS, n_checked, groups.count, groups.related)

    @property
    def checked(self) -> Indices:
        """The positions of the runs that get a held-out prediction."""
        return np.flatnonzero(self.labels < self.n_checked)

    def held(self, fold: int) -> Indices:
        return np.flatnonzero(self.labels == fold)

    def training(self, fold: int) -> Indices:
        return np.flatnonzero(self.labels != fold)

    def take(self, rows: Indices) -> "Folds":
        return replace(self, labels=self.labels[rows])
