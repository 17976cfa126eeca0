"""Everything that is computed about one curve of a study, each result once."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.columns import Column
from ridge_explorer.data.roles import Role
from ridge_explorer.data.table import Table
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.sensitivity.along import SensitivityAlong, sensitivity_along
from ridge_explorer.sensitivity.shared import curve_subspace
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.cache import Cache
from ridge_explorer.study.document import Document
from ridge_explorer.study.statements import poor_sentence
from ridge_explorer.subspace.estimate import SubspaceEstimate
from ridge_explorer.surrogate.curves.fit import MOST_RUNS, fit_curves
from ridge_explorer.surrogate.curves.model import CurveSurrogate
from ridge_explorer.surrogate.curves.modes import Modes


class CurveAnalysis:
    """As `Analysis`, for a curve. Its runs are those that have every input and the whole curve."""

    def __init__(self, document: Document, name: str, earlier: CurveAnalysis | None = None) -> None:
        self.dataset, self.settings = document.dataset, document.settings
        self.name, self.curve = name, document.dataset.curves[name]
        same = earlier and earlier._numbers == self._numbers
        self.cache: Cache = earlier.cache if earlier and same else Cache()

    @cached_property
    def _numbers(self) -> object:
        data = self.dataset
        arrays = [id(data.table[name].values) for name in (*data.inputs, *self.curve.columns)]
        position = {name: k for k, name in enumerate(data.inputs)}
        pairs = data.correlation and [(*map(position.get, p[:2]), p[2]) for p in data.correlation]
        read = data.left_out, self.settings.failed, self.settings.seed
        return arrays, [*map(data.bounds.get, data.inputs)], pairs, read

    @cached_property
    def inputs(self) -> Analysis:
        """The runs, their domain and their designs, as for an output that whole curves have."""
        data, whole = self.dataset, np.ones(self.dataset.table.n_rows, dtype=bool)
        for values in (data.table[name].values for name in self.curve.columns):
            whole &= (np.abs(values) <= limits.MAGNITUDE) & (values != self.settings.failed)
        marker = Column(self.name, np.where(whole, 0.0, np.nan), None, "", "", True)
        roles = {n: r for n, r in data.roles.items() if r.kind in {"input", "identifier"}}
        table = Table((*(data.table[name] for name in roles), marker))
        former = {old: new for old, new in data.former_names.items() if new in roles}
        roles[self.name] = Role("output")
        narrow = replace(data, table=table, roles=roles, former_names=former)
        return Analysis(Document("", narrow, replace(self.settings, failed=None)), self.name)

    @property
    def heading(self) -> str:
        return self.dataset.heading(self.name)

    @property
    def upside_down(self) -> bool:
        """An airfoil's pressure is drawn with suction upwards, as aerodynamicists expect."""
        return self.dataset.demo == "airfoil"

    @property
    def points(self) -> Array:
        return self.inputs.samples[0]

    @property
    def values(self) -> Array:
        """(runs, positions)."""
        rows, table = self.inputs.runs.rows, self.dataset.table
        return self.cache.get("values", lambda: table.matrix(self.curve.columns, rows))

    def modes(self) -> Modes:
        return self.cache.get("modes", lambda: Modes.of(self.values))

    def surrogate(self) -> CurveSurrogate:
        def fit() -> CurveSurrogate:
            discrete = self.inputs.runs.domain.discrete
            return fit_curves(self.points, self.values, seed=self.settings.seed, discrete=discrete)

        return self.cache.get("model", fit)

    @property
    def fitted(self) -> CurveSurrogate | None:
        return self.cache.peek("model")

    def adopt(self, surrogate: CurveSurrogate) -> None:
        """Use a saved model in place of a new fit."""
        function, (n_runs, m) = surrogate.function, self.points.shape
        beyond = any(fold.held.min() < 0 or fold.held.max() >= n_runs for fold in surrogate.folds)
        if beyond or (len(function.centre), len(function.mean)) != (m, len(self.curve.columns)):
            raise InputError(f"The saved model of {self.name} does not match the table.")
        self.cache.put("model", surrogate)

    def predictions(self, points: Array, level: float = 0.9) -> Array:
        """(3, points, positions): the curves and their bands' ends. A point with a gap has NaN."""
        results = np.full((3, len(points), len(self.curve.columns)), np.nan)
        usable = np.isfinite(points).all(axis=1)
        if usable.any():
            results[:, usable] = self.surrogate().band(points[usable], level)
        return results

    def subspace(self) -> SubspaceEstimate:
        options = self.settings.n_boot, self.settings.seed
        return self.cache.get(
            ("subspace", options),
            lambda: curve_subspace(
                self.surrogate(), self.inputs.domain, self.points, self.values, *options
            ),
        )

    def sensitivity(self) -> SensitivityAlong:
        def compute() -> SensitivityAlong:
            parts = self.surrogate().function, self.inputs.domain, self.points
            return sensitivity_along(*parts, self.settings.seed)

        return self.cache.get(("sensitivity", *self.dataset.inputs), compute)

    def statements(self) -> Iterator[str]:
        """How far to trust the model, and which runs it rests on."""
        yield self.surrogate().trust_sentence(self.name)
        if len(self.points) > MOST_RUNS:
            yield f"The model uses {MOST_RUNS:,} of the runs, taken at random."

    @property
    def caution(self) -> str:
        """A sentence for any answer that rests on the model, if it is poor."""
        poor = self.surrogate().trust == "poor" and self.modes().sizes.any()
        return poor_sentence([self.name] if poor else [])
