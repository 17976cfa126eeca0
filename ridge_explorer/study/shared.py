"""What several outputs of a study have in common: their subspace, and a map on two directions."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from ridge_explorer.errors import InputError, TooFewRuns
from ridge_explorer.numerics.arrays import Array, Indices, Mask, standard_deviation
from ridge_explorer.progress import track
from ridge_explorer.ridge.shadow import thin
from ridge_explorer.sensitivity.profiles import Profiles, profiles
from ridge_explorer.sensitivity.shared import Modelled, shared_subspace
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.decisions import Condition
from ridge_explorer.study.designs import check_same_inputs
from ridge_explorer.study.statements import caution
from ridge_explorer.subspace.dimension import Suggestion
from ridge_explorer.subspace.estimate import SubspaceEstimate
from ridge_explorer.subspace.gradients import refining_subspace
from ridge_explorer.surrogate.verdict import Validation

MOST_EXPLAINED = 10
_ENOUGH_RUNS, _DRAWS, _GRID, _ENOUGH = 500, 4_096, 90, 0.95


@dataclass(frozen=True, eq=False)
class SharedMap:
    """Outputs on the plane of two shared directions, in their own units.

    `surfaces` (outputs, grid, grid) lie on the two `axes`, with NaN where there are no runs.
    `margin` is at least zero where they meet every constraint. The table `rows` are drawn at
    `places`, and `meets` says which of them really do. `agreement` is the share of all the runs
    that the map puts on the right side.
    """

    axes: Array
    surfaces: Array
    margin: Array | None
    rows: Indices
    places: Array
    meets: Mask
    agreement: float


class Shared:
    """Results for these outputs together. They are kept with the first one's."""

    def __init__(self, analyses: Sequence[Analysis]) -> None:
        self.analyses, self.first = tuple(analyses), analyses[0]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shared) and self.analyses == other.analyses

    def __hash__(self) -> int:
        return hash(self.analyses)

    def subspace_stages(self) -> Iterator[SubspaceEstimate]:
        return self.first.cache.stream(self._key("subspace"), self._subspaces)

    def subspace(self) -> SubspaceEstimate:
        *_, estimate = self.subspace_stages()
        return estimate

    @property
    def caution(self) -> str:
        return "" if self._on_runs(self.analyses) else caution(self.analyses)

    def explained(self) -> Array:
        """(outputs, n): the share of each one's variance that the first 1, 2, … directions give."""

        def compute() -> Array:
            vectors = self.subspace().eigenvectors[:, :MOST_EXPLAINED]
            counts = track(range(1, vectors.shape[1] + 1), "Fitting along the directions")
            shares = np.transpose(
                [self._profiles(self.analyses, vectors[:, :n]).r2 for n in counts]
            )
            if not self._on_runs(self.analyses):
                found = map(_validation, self.analyses)
                shares *= np.array([[max(v.r2, 0.0) if v else 0.0] for v in found])
            return np.maximum.accumulate(shares, axis=1)

        return self._remembered("explained", compute)

    def suggestion(self) -> Suggestion:
        explained = self.explained()
        enough = (explained >= _ENOUGH * explained[:, -1:]).all(axis=0)
        most = f"{explained.shape[1]} directions"
        return Suggestion(
            1 + int(enough.argmax()), f"each output has {_ENOUGH:.0%} of what {most} give"
        )

    def map(self, conditions: Sequence[tuple[Condition, Analysis]]) -> SharedMap:
        """A constraint may be on an output that is not one of these."""
        plane = self.subspace().eigenvectors[:, :2]
        if len(plane) < 2:
            raise InputError("One input has no second direction.")
        analyses = tuple(dict.fromkeys([*self.analyses, *(analysis for _, analysis in conditions)]))
        fitted = self._remembered(("map", *analyses), lambda: self._profiles(analyses, plane))
        rows, points, values = _common_runs(analyses)
        places = points @ plane
        axes = np.linspace(places.min(axis=0), places.max(axis=0), _GRID, axis=-1)
        grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
        surfaces = np.where(_within(places, grid)[:, None], fitted.at(grid), np.nan)

        def margins(levels: Array) -> Array:
            """How far the nearest constraint is from being broken, in standard deviations."""
            each = [np.full(len(levels), np.inf)]
            for condition, analysis in conditions:
                k, side = analyses.index(analysis), 1 if condition.above else -1
                gap = levels[:, k] - analysis.modelled(condition.value)
                each.append(side * gap / standard_deviation(values[:, k]))
            return np.min(each, axis=0)

        table, meets = self.first.dataset.table, np.ones(len(rows), dtype=bool)
        for condition, _ in conditions:
            meets &= condition.holds(table[condition.output].values[rows])
        shown = thin(*places.T)
        in_units = [analysis.in_units(surfaces[:, k]) for k, analysis in enumerate(self.analyses)]
        return SharedMap(
            axes,
            np.reshape(in_units, (-1, _GRID, _GRID)),
            margins(surfaces).reshape(_GRID, _GRID) if conditions else None,
            rows[shown],
            places[shown],
            meets[shown],
            float(np.mean(meets == (margins(fitted.at(places)) >= 0))),
        )

    def _key(self, what: Hashable) -> Hashable:
        """Caches outlive edits that leave the numbers alone, so they stand for the outputs."""
        return "shared", what, self.first.settings, *((a.cache, a.model) for a in self.analyses)

    def _remembered[T](self, what: Hashable, compute: Callable[[], T]) -> T:
        return self.first.cache.get(self._key(what), compute)

    def _subspaces(self) -> Iterator[SubspaceEstimate]:
        settings = self.first.settings
        for analysis in self.analyses:
            check_same_inputs(self.first, analysis)
        if len(rows := _rows_with_gradients(self.analyses)):
            scaled = [_scaled_gradients(analysis, rows) for analysis in self.analyses]
            stacked = np.stack(scaled, axis=1).reshape(-1, scaled[0].shape[1])
            yield from refining_subspace(stacked, settings.n_boot, settings.seed, each=len(scaled))
            return
        rows = reduce(np.union1d, (analysis.runs.rows for analysis in self.analyses))
        points, outputs = np.empty((len(rows), self.first.runs.domain.size)), []
        for analysis in track(self.analyses, "Fitting each output"):
            runs, found = np.searchsorted(rows, analysis.runs.rows), _validation(analysis)
            points[runs], values = analysis.samples
            outputs.append(
                Modelled(analysis.surrogate(), found.folds if found else (), runs, values)
            )
        yield shared_subspace(outputs, self.first.domain, points, settings.n_boot, settings.seed)

    def _on_runs(self, analyses: Sequence[Analysis]) -> bool:
        """Directions that were learned from the runs' values would flatter a fit to those runs."""
        measured = len(_rows_with_gradients(self.analyses))
        return bool(measured) and min(len(a.runs.rows) for a in analyses) >= _ENOUGH_RUNS

    def _profiles(self, analyses: Sequence[Analysis], directions: Array) -> Profiles:
        for analysis in analyses:
            check_same_inputs(self.first, analysis)
        if self._on_runs(analyses):
            _, points, values = _common_runs(analyses)
            some = slice(None, None, -(-len(points) // (2 * _DRAWS)))
            return profiles(points[some] @ directions, values[some])
        points = self._remembered("draws", lambda: self.first.domain.sample(_DRAWS, 0, "sobol"))
        values = np.column_stack([self._predicted(analysis, points) for analysis in analyses])
        return profiles(points @ directions, values)

    def _predicted(self, analysis: Analysis, points: Array) -> Array:
        key = "predicted", analysis.cache, analysis.model
        return self._remembered(key, lambda: analysis.surrogate().predict(points))


def _within(places: Array, grid: Array) -> Mask:
    """Which points of the grid are inside a tight convex polygon around the runs' places."""
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    normals = np.array([np.cos(angles), np.sin(angles)]) / standard_deviation(places)[:, None]
    return (grid @ normals <= (places @ normals).max(axis=0) + 0.05).all(axis=1)


def _validation(analysis: Analysis) -> Validation | None:
    try:
        return analysis.validation()
    except TooFewRuns:
        return None


def _rows_with_gradients(analyses: Sequence[Analysis]) -> Indices:
    """The table rows that have every output's gradient, unless that would waste most of them."""
    each = [analysis.runs.rows[analysis.with_gradients()] for analysis in analyses]
    rows = reduce(np.intersect1d, each)
    return rows if 2 * len(rows) >= min(map(len, each)) else rows[:0]


def _scaled_gradients(analysis: Analysis, rows: Indices) -> Array:
    runs = analysis.runs
    assert runs.gradients is not None
    return runs.gradients[np.searchsorted(runs.rows, rows)] / standard_deviation(
        analysis.samples[1]
    )


def _common_runs(analyses: Sequence[Analysis]) -> tuple[Indices, Array, Array]:
    """The table rows that have all these outputs, with their points and (runs, outputs) values."""
    rows = reduce(np.intersect1d, (analysis.runs.rows for analysis in analyses))
    if len(rows) < 3:
        raise InputError("Fewer than three runs have all of these outputs.")
    at = [np.searchsorted(analysis.runs.rows, rows) for analysis in analyses]
    values = [analysis.samples[1][own] for analysis, own in zip(analyses, at, strict=True)]
    return rows, analyses[0].samples[0][at[0]], np.column_stack(values)
