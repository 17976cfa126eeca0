"""Find the runs that belong together, from their points alone, so that they are held out together.

A model can predict one speed of a swept design from its other speeds, and yet know nothing of a
new design. The same goes for the rows of a Saltelli sample, which share all but one coordinate.
"""

from dataclasses import dataclass

import numpy as np
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from ridge_explorer.numerics.arrays import Array, Indices, Mask
from ridge_explorer.numerics.splits import duplicate_groups

FEWEST_GRID_LEVELS = 4
# Up to the highest degree that is tried, a polynomial can do anything between the levels.
FEW_LEVELS = range(2, 9)
UNCHECKED = "too few levels to check the predictions between them"
_FEWEST_GROUPS, _FEWEST_DESIGNS, _LARGEST_SHARE = 3, 5, 0.5
_LEAST_MERGED, _PAIRS_TO_CHECK, _RUNS_TO_CHECK = 0.1, 200, 2_000


@dataclass(frozen=True, eq=False)
class Groups:
    """A label per run, from 0. `related` says that some groups hold different points.

    For a full grid, `levels` (runs, inputs) numbers continuous inputs' levels in ascending order.
    """

    labels: Indices
    description: str
    related: bool = False
    levels: Indices | None = None

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1


def find_groups(points: Array, discrete: Mask | None = None) -> Groups:
    """Sweeps, one-at-a-time and Saltelli samples, or else just the repeats of each point."""
    repeats = duplicate_groups(points)
    distinct = points[np.unique(repeats, return_index=True)[1]]
    some = np.sort(distinct[:_RUNS_TO_CHECK], axis=0)
    tied = (some[1:] == some[:-1]).any(axis=0) & (np.ptp(distinct, axis=0) > 0)
    plain = "repeats of a point are held out together"
    if len(distinct) == len(points):
        plain = "runs are held out at random"
    if not tied.any() and len(distinct) <= _RUNS_TO_CHECK:
        return Groups(repeats, plain)
    varying = distinct[:, np.ptp(distinct, axis=0) > 0]
    codes = np.column_stack([_dense(column) for column in varying.T])
    known = None if discrete is None else discrete[np.ptp(distinct, axis=0) > 0]
    counts = codes.max(axis=0) + 1
    gapped = counts * is_continuous(counts, known)
    if found := _arms(codes) or _sweeps(codes, gapped) or _neighbours(codes):
        return Groups(found.labels[repeats], found.description, related=True)
    if len(counts) > 1 and gapped.any() and np.log(counts).sum() < np.log(1.25 * len(codes)):
        return _grid(codes[repeats][:, gapped > 0], repeats)
    return Groups(repeats, plain + _caveat(gapped[3 * counts <= len(codes)]))


def is_continuous(counts: Indices, discrete: Mask | None) -> Mask:
    """Of inputs with these numbers of levels. Unless it is known, one with two is a switch."""
    return counts > 2 if discrete is None else ~discrete


def _grid(levels: Indices, repeats: Indices) -> Groups:
    """A run of a grid is easily told from its neighbours, but the places between levels are not."""
    counts = levels.max(axis=0) + 1
    if counts.max() >= FEWEST_GRID_LEVELS:
        text = "the runs form a grid, so each inner level of an input is held out as a whole"
        text += _caveat(counts[counts < FEWEST_GRID_LEVELS])
    else:
        text = f"the runs form a grid with {UNCHECKED}"
    return Groups(repeats, text, levels=levels)


def _caveat(counts: Indices) -> str:
    """For inputs with these numbers of levels, of which no fold holds one out."""
    return f"; some inputs have {UNCHECKED}" * any(count in FEW_LEVELS for count in counts.tolist())


def _arms(codes: Indices) -> Groups | None:
    """Runs that each change one input of a single base design. A group is one input's runs."""
    moved = codes != [np.bincount(column).argmax() for column in codes.T]
    if codes.shape[1] < 2 or moved.sum(axis=1).max() > 1 or len(codes) < 4:
        return None
    labels = _dense(np.where(moved.any(axis=1), moved.argmax(axis=1), -1))
    if labels.max() + 1 < _FEWEST_GROUPS:
        return None
    return Groups(labels, "the runs that change the same input of one design are held out together")


def _sweeps(codes: Indices, gapped: Indices) -> Groups | None:
    """The levels of a column that fix at least half of the columns, as a design's number would.

    `gapped` counts each column's levels, or is zero if there is nothing between them.
    """
    n_runs, m = codes.shape
    levels = codes.max(axis=0) + 1
    for column in np.argsort(-levels, kind="stable"):
        if not _FEWEST_DESIGNS <= levels[column] <= 0.75 * n_runs:
            continue
        labels = codes[:, column]
        order = np.argsort(labels, kind="stable")
        pairs = np.flatnonzero(np.diff(labels[order]) == 0)
        pairs = pairs[:: -(-len(pairs) // _PAIRS_TO_CHECK)]
        fixed = (codes[order[pairs]] == codes[order[pairs + 1]]).all(axis=0)
        if fixed.sum() >= max(2, m / 2) and _balanced(labels):
            text = f"the runs of each of {levels[column]} swept designs are held out together"
            return Groups(labels, text + _caveat(gapped[~fixed]))
    return None


def _neighbours(codes: Indices) -> Groups | None:
    """Chains of runs that differ in one input, if there are many more than chance would give."""
    n_runs, levels = len(codes), codes.max(axis=0) + 1
    if len(levels) < 3 or levels.max() <= 3:
        return None
    keys = _keys_without_each(codes)
    labels = _components(keys)
    merged = n_runs - 1 - labels.max()
    if merged < _LEAST_MERGED * n_runs or not _balanced(labels):
        return None
    shuffled = np.random.default_rng(0).permuted(codes, axis=0)
    if merged < 1.25 * (n_runs - 1 - _components(_keys_without_each(shuffled)).max()):
        return None
    # The two base points of a Saltelli block are only linked through single coordinates.
    wider = _components([labels, *codes.T[levels > labels.max() / 2]])
    if _balanced(wider) and 3 * (wider.max() + 1) >= labels.max() + 1:
        labels = wider
    count = labels.max() + 1
    return Groups(labels, f"runs that share most inputs are held out together, in {count} groups")


def _keys_without_each(codes: Indices) -> list[Indices]:
    """For each column, labels that are equal for runs which agree in all the other columns."""
    words = np.random.default_rng(0).integers(1 << 63, size=codes.shape, dtype=np.uint64)
    for part, column in zip(words.T, codes.T, strict=True):
        part[:] = part[column]  # In place, since `words` is as large as the table.
    total = words.sum(axis=1)
    return [_dense(total - part) for part in words.T]


def _components(keys: list[Indices]) -> Indices:
    """The connected groups, where runs with the same label in any of `keys` are linked."""
    runs, pairs = np.arange(len(keys[0])), []
    for key in keys:
        firsts = np.unique(key, return_index=True)[1][key]
        pairs.append(np.stack([firsts, runs])[:, firsts != runs])
    ends = np.hstack(pairs)
    links = np.ones(ends.shape[1], dtype=bool), tuple(ends)
    graph = coo_array(links, shape=(len(runs), len(runs)))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.intp)


def _balanced(labels: Indices) -> bool:
    sizes = np.bincount(labels)
    return len(sizes) >= _FEWEST_GROUPS and int(sizes.max()) <= _LARGEST_SHARE * len(labels)


def _dense(column: np.ndarray) -> Indices:
    return np.unique(column, return_inverse=True)[1]
