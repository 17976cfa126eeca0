"""A study's surrogates as the Design page uses them: by name, and in the user's own units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ridge_explorer.data.writing import csv_text
from ridge_explorer.design.goal import Goal, Limit
from ridge_explorer.design.region import empty_cells, plane_of, zonotope
from ridge_explorer.design.response import Locked, Response
from ridge_explorer.design.trade_off import TradeOff, trade_off
from ridge_explorer.design.what_if import extrapolation
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.progress import track
from ridge_explorer.ridge.shadow import cast, thin
from ridge_explorer.study.study import Aim, Design, Study


@dataclass(frozen=True)
class Answer(Design):
    """A proposed design that remembers its question, so that followers and a reload see it too."""

    question: str
    aim: Aim


class Bench:
    """Fits every output that shares the chosen one's inputs, so build it in a job."""

    def __init__(self, study: Study) -> None:
        analysis = study.analysis()
        points, _ = analysis.samples
        self.study, self.domain, self.seed = study, analysis.runs.domain, analysis.seed
        self.output = str(study.settings.output)
        self.responses: dict[str, Response] = {}
        self.left_out: dict[str, str] = {}
        for name in track(dict.fromkeys([self.output, *study.dataset.outputs]), "Fitting"):
            try:
                self.responses[name] = self._response(name)
            except InputError as error:
                if name == self.output:
                    raise
                self.left_out[name] = str(error)
        main = self.main = self.responses[self.output]
        self.residuals = self.in_units(main.values) - self.in_units(main.model.predict(points))
        self.plane = plane_of(main)
        self.shown = thin(main.values, self.residuals, *(points @ self.plane).T)
        self.shadows = [
            cast(
                points[self.shown],
                self.plane[:, :n],
                self._predict if n >= main.model.dimension else None,
            )
            for n in (1, 2)
        ]
        reach = [zonotope(self.plane[:, :n], *self.domain.box) for n in (1, 2)]
        self.reach = [(c, empty_cells(c, points @ self.plane[:, : c.shape[1]])) for c in reach]
        self.doubt(np.zeros(points.shape[1]))  # The coverages are then ready for the first drag.

    def title(self, name: str | None = None) -> str:
        """A column's name with its unit."""
        column = self.study.dataset.table[name or self.output]
        return f"{column.name} [{column.unit}]" if column.unit else column.name

    def in_units(self, values: Array, output: str | None = None) -> Array:
        return self.study.analysis(output).in_units(values)

    def predictions(self, points: Array, output: str | None = None) -> Array:
        """A row per normalised point: the prediction and its interval, in the output's units."""
        model = self.responses[output or self.output].model
        columns = np.column_stack([model.predict(points), *model.interval(points)])
        return self.in_units(columns, output)

    def places(self, points: Array) -> Array:
        """What `DesignMaps` needs to mark normalised points."""
        return np.hstack([points @ self.plane, self.predictions(points)]) if len(points) else points

    def doubt(self, point: Array) -> str:
        """Why a prediction at this point extrapolates; empty if none does."""
        for name, response in self.responses.items():
            if reason := extrapolation(response, self.domain, point):
                return reason if name == self.output else f"for {name}, {reason}"
        return ""

    def doubts(self, designs: Sequence[Design]) -> list[str]:
        """For each design, whether it extrapolates and why; empty if it lacks one of the inputs."""

        def said(point: Array) -> str:
            return f"⚠ yes: {doubt}" if (doubt := self.doubt(point)) else "no"

        return [said(point) if np.isfinite(point).all() else "" for point in self.points(designs)]

    def design(self, label: str, point: Array) -> Design:
        inputs = dict(zip(self.domain.names, self.physical(point), strict=True))
        predictions = {
            name: tuple(self.predictions(point, name)[0].tolist()) for name in self.responses
        }
        return Design(label, inputs, predictions)

    def physical(self, point: Array) -> tuple[float, ...]:
        """Fifteen digits, so that a design on a bound does not print as just outside it."""
        return tuple(float(f"{x:.15g}") for x in self.domain.physical(point))

    def points(self, designs: Sequence[Design]) -> Array:
        """Normalised, with NaN for an input that a design lacks."""
        physical = [[d.inputs.get(name, np.nan) for name in self.domain.names] for d in designs]
        return self.domain.normalise(np.reshape(physical, (-1, len(self.domain.names))))

    def run(self, row: int) -> tuple[float, ...] | None:
        """The inputs of a table row, if they are all usable."""
        inputs = self.study.dataset.table.matrix(self.domain.names, np.array([row]))[0]
        return (
            tuple(inputs.tolist()) if (np.abs(self.domain.normalise(inputs)) < 1e6).all() else None
        )

    def applicable(self, aim: Aim) -> Aim:
        """`aim` without what it says of columns that are no longer outputs or inputs."""
        return replace(
            aim,
            limits=tuple(limit for limit in aim.limits if limit[0] in self.responses),
            locked={name: x for name, x in aim.locked.items() if name in self.domain.names},
        )

    def locked(self, aim: Aim) -> Locked:
        (point,) = self.points([Design("", aim.locked, {})])
        return {k: point[k] for k, name in enumerate(self.domain.names) if name in aim.locked}

    def goal(self, aim: Aim) -> Goal:
        limits = (
            Limit(self.responses[name], self.study.analysis(name).modelled(value), floor)
            for name, floor, value in aim.limits
        )
        return Goal(self.main, aim.maximise, tuple(limits), self.locked(aim), aim.supported)

    def trade_off(self, aim: Aim) -> TradeOff:
        """What the aim's first limit costs, in the outputs' own units."""
        found = trade_off(self.goal(aim), self.domain, seed=self.seed)
        names = aim.limits[0][0], self.output

        def in_units(pairs: Array) -> Array:
            return np.column_stack(list(map(self.in_units, pairs.T, names)))

        return replace(found, runs=in_units(found.runs), curve=in_units(found.curve))

    def _predict(self, points: Array) -> Array:
        return self.in_units(self.main.model.predict(points))

    def _response(self, name: str) -> Response:
        analysis = self.study.analysis(name)
        runs = analysis.runs
        if runs.domain != self.domain:
            raise InputError("Other inputs vary in its runs.")
        return Response(
            runs.label, self.study.surrogate(name), *analysis.samples, runs.rows, runs.gradients
        )


def designs_csv(designs: Sequence[Design], doubts: Sequence[str]) -> bytes:
    """The inputs under their own names. Predictions are headed so that none passes for a result."""
    inputs = list(dict.fromkeys(name for design in designs for name in design.inputs))
    outputs = list(dict.fromkeys(name for design in designs for name in design.predictions))
    ends = [f"{name} {part}" for name in outputs for part in ("predicted", "lower", "upper")]
    rows = (
        [
            *(design.inputs.get(name, "") for name in inputs),
            *(end for name in outputs for end in design.predictions.get(name, ("",) * 3)),
            design.label,
            doubt.removeprefix("⚠ "),
        ]
        for design, doubt in zip(designs, doubts, strict=True)
    )
    return csv_text([*inputs, *ends, "design", "extrapolates"], rows).encode()
