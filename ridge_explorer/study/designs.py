"""Designs in the user's units: finding them with the models, and judging them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from math import isfinite

import numpy as np

from ridge_explorer.data.domain import Domain, Value
from ridge_explorer.data.writing import csv_text
from ridge_explorer.design import inverse
from ridge_explorer.design.batch import Proposal, runs_towards
from ridge_explorer.design.gaps import fill_gaps
from ridge_explorer.design.goal import Goal, Limit
from ridge_explorer.design.history import History
from ridge_explorer.design.optimum import optimum
from ridge_explorer.design.outlook import Outlook, outlook, predictions
from ridge_explorer.design.robust import optimum_for_yield
from ridge_explorer.design.space import Locked
from ridge_explorer.design.tolerances import Scatter
from ridge_explorer.design.trade_off import TradeOff, trade_off
from ridge_explorer.design.what_if import extrapolation
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.decisions import Condition, Design, Objective
from ridge_explorer.study.document import Document
from ridge_explorer.study.history import (
    every_run,
    gradients,
    held_inputs,
    history,
    locks_an_untried_value,
)
from ridge_explorer.study.statements import caution


class Search:
    """An objective on the first of `analyses`. The rest are of the other outputs that it names.

    Each method fits the models that it needs, and gives designs with their predictions.
    """

    def __init__(self, objective: Objective, document: Document, *analyses: Analysis) -> None:
        self.objective, self.document, self.main = objective, document, analyses[0]
        self.tolerances = document.tolerances
        self.analyses = {str(analysis.output): analysis for analysis in analyses}
        self.label, self._seed = objective.describe(str(self.main.output)), self.main.seed
        self._proposals: dict[int, Proposal] = {}

    @property
    def domain(self) -> Domain:
        return self.main.domain

    @property
    def conditions(self) -> list[tuple[Condition, Analysis]]:
        return [(c, self.analyses[c.output]) for c in self.objective.constraints]

    @property
    def locked(self) -> Locked:
        return held_inputs(self.main, self.objective.locked, self.document.frozen)

    @cached_property
    def history(self) -> History:
        return history(self.document, self.objective, self._every_run)

    @property
    def _every_run(self) -> Analysis:
        return every_run(self.document, self.main)

    @property
    def goal(self) -> Goal:
        for analysis in self.analyses.values():
            check_same_inputs(self.main, analysis)
        objective, limits = self.objective, tuple(limit_of(*pair) for pair in self.conditions)
        return Goal(
            self.main.response, objective.maximise, limits, self.locked, objective.near_runs
        )

    def best_runs(self, n_rows: int | None = None) -> Indices:
        """The row of the best real run that meets the constraints and the locks, if any does.

        With two objectives, the rows of the Pareto front, from the best in the first objective.
        With `n_rows`, only the table's first rows count. No model is fitted.
        """
        rows = self.history.rows
        count = None if n_rows is None else int(np.searchsorted(rows, n_rows))
        return self._of_rows(self.history.best(count))

    def feasible_runs(self) -> Indices:
        """The rows of all the real runs that meet the constraints and the locks."""
        return self._of_rows(np.flatnonzero(self.history.feasible))

    def _of_rows(self, runs: Indices) -> Indices:
        untried = locks_an_untried_value(self._every_run, self.objective.locked)
        return self.history.rows[runs[:0] if untried else runs]

    def optimum(self) -> list[Design]:
        goal, domain, seed = self.goal, self.domain, self._seed
        if wanted := self.objective.min_yield:
            point = optimum_for_yield(goal, domain, self.tolerances, wanted, seed=seed)
        else:
            point = optimum(goal, domain, seed=seed)
        return self._designs(self.label, point[None])

    def trade_off(self) -> TradeOff:
        """What the first constraint costs, in the outputs' own units."""
        found = trade_off(self.goal, self.domain, seed=self._seed)
        across = self.analyses[self.objective.constraints[0].output]

        def in_units(pairs: Array) -> Array:
            return np.column_stack([across.in_units(pairs[:, 0]), self.main.in_units(pairs[:, 1])])

        return replace(found, runs=in_units(found.runs), curve=in_units(found.curve))

    def runs_towards(self, count: int) -> list[Design]:
        """Designs towards the optimum, with the predictions of the local models that chose them."""
        proposal = self._proposal(count)
        said = {name: rows.tolist() for name, rows in predictions(proposal).items()}
        return [
            replace(design, predictions={name: (*rows[k],) for name, rows in said.items()})
            for k, design in enumerate(self._runs(self.label, proposal.designs))
        ]

    def outlook(self, count: int = 5) -> Outlook:
        """Whether the batch that `runs_towards` gives is likely to pay."""
        return outlook(self._proposal(count), self._seed)

    def runs_to_improve(self, count: int) -> list[Design]:
        """The model guides them, unless failed runs have levels that it has never seen."""
        response = None
        with suppress(InputError):  # Nearly every run has failed.
            if self.main.runs.domain == self._every_run.runs.domain:
                response = self.main.response
        points = fill_gaps(self.history, count, response, seed=self._seed)
        return self._with_predictions(self._runs("Fills a gap", points))

    def for_target(self, target: float, count: int) -> list[Design]:
        main = self.main
        problem = main.surrogate(), self.domain, main.samples[0], main.modelled(target), count
        points = inverse.designs_for_target(
            *problem, locked=self.locked, seed=self._seed, in_units=main.in_units
        )
        return self._designs(f"{main.output} = {target:.6g}", points)

    def for_place(self, plane: Array, place: Array, count: int) -> list[Design]:
        """Designs whose shadow on `plane` falls at `place`."""
        problem = plane, self.domain, self.main.samples[0], place, count
        points = inverse.designs_for_shadow(*problem, locked=self.locked, seed=self._seed)
        return self._designs(f"At {place[0]:.3g}, {place[1]:.3g}", points)

    def _proposal(self, count: int) -> Proposal:
        if count not in self._proposals:
            domain, robust = self.history.space.domain, None
            if self.objective.min_yield and self.objective.constraints:
                robust = Scatter(domain, domain.centre, self.tolerances), self.objective.min_yield
            slopes = gradients(self._every_run, self.analyses.values())
            found = runs_towards(self.history, slopes, count, robust=robust, seed=self._seed)
            self._proposals[count] = found
        return self._proposals[count]

    def _runs(self, label: str, points: Array) -> list[Design]:
        """A lock holds even on an input that has been the same in every run."""
        analysis, locked = self._every_run, self.objective.locked
        constant = {name: locked[name] for name in analysis.runs.constant if name in locked}
        return _labelled(label, [analysis.inputs_at(point) | constant for point in points])

    def _designs(self, label: str, points: Array) -> list[Design]:
        return self._with_predictions(_labelled(label, [*map(self.main.inputs_at, points)]))

    def _with_predictions(self, designs: list[Design]) -> list[Design]:
        return predicted(designs, [a for a in self.analyses.values() if a.fitted])


def _labelled(label: str, inputs: list[dict[str, Value]]) -> list[Design]:
    numbered = enumerate(inputs, 1)
    return [Design(f"{label} ({k})" if len(inputs) > 1 else label, x) for k, x in numbered]


def limit_of(condition: Condition, analysis: Analysis) -> Limit:
    value = analysis.modelled(condition.value)
    return Limit(analysis.response, value, condition.above, strict="=" not in condition.sign)


def check_same_inputs(first: Analysis, second: Analysis) -> None:
    if first.runs.domain != second.runs.domain:
        raise InputError(
            f"Other inputs vary in the runs of {second.output} than in those of {first.output}, "
            "so the two cannot be asked about together."
        )


def predicted(designs: Sequence[Design], analyses: Sequence[Analysis]) -> list[Design]:
    """The designs with what these outputs' models say of them now."""
    inputs = [design.inputs for design in designs]
    found = {str(a.output): a.predictions(a.normalise(inputs)).tolist() for a in analyses}
    return [
        replace(
            d, predictions={n: (*rows[k],) for n, rows in found.items() if isfinite(rows[k][0])}
        )
        for k, d in enumerate(designs)
    ]


def why_extrapolating(inputs: Mapping[str, Value], analyses: Sequence[Analysis]) -> str | None:
    """Why a prediction at this design extrapolates. Empty if none does; None if it has a gap."""
    for analysis in analyses:
        (point,) = analysis.normalise([inputs])
        if not np.isfinite(point).all():
            return None
        if reason := extrapolation(analysis.response, analysis.runs.domain, point):
            return reason if analysis is analyses[0] else f"for {analysis.output}, {reason}"
    return ""


def extrapolates(design: Design, analyses: Sequence[Analysis]) -> str:
    """The answer for a table's cell."""
    reason = why_extrapolating(design.inputs, analyses)
    return "" if reason is None else f"⚠ yes: {reason}" if reason else "no"


def designs_csv(designs: Sequence[Design], analyses: Sequence[Analysis]) -> bytes:
    """The inputs under their own names. Predictions are headed so that none passes for a result.

    A proposed run keeps the predictions that it was proposed with. If a model is poor, a last
    column says so.
    """
    warning = [sentence] if (sentence := caution(analyses)) else []
    inputs = list(dict.fromkeys(name for design in designs for name in design.inputs))
    outputs = [str(analysis.output) for analysis in analyses]
    ends = [f"{name} {part}" for name in outputs for part in ("predicted", "lower", "upper")]
    rows = (
        [
            *(design.inputs.get(name, "") for name in inputs),
            *(end for name in outputs for end in design.predictions.get(name, ("",) * 3)),
            design.label,
            extrapolates(design, analyses).removeprefix("⚠ "),
            *warning,
        ]
        for design in map(_as_proposed, predicted(designs, analyses), designs, strict=True)
    )
    header = [*inputs, *ends, "design", "extrapolates", *["warning"] * len(warning)]
    return csv_text(header, rows).encode()


def _as_proposed(now: Design, then: Design) -> Design:
    return replace(now, predictions=now.predictions | then.predictions) if then.id else now
