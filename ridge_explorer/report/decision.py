"""Which design a report puts forward, among the pinned ones and the best real run."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ridge_explorer.data.names import level_key, shortened
from ridge_explorer.design.risk import Probability
from ridge_explorer.errors import InputError
from ridge_explorer.progress import track
from ridge_explorer.report.scope import Scope
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.decisions import Condition, Design
from ridge_explorer.study.designs import Search, predicted, why_extrapolating
from ridge_explorer.study.history import results
from ridge_explorer.study.probability import probability, scatter_around

_OPTIMUM = "Optimum"
_ON_THE_LIMIT = 1e-5
"""Of an output's range. An optimiser meets a constraint no more closely than this."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A design with the present models' predictions, or a `real` run with its results in place.

    `missed` lists the requirements that it fails or cannot be judged on, and `marginal` the
    constraints that lie inside its intervals. `passing` is its yield under the tolerances,
    unless a whole interval misses a constraint.
    """

    name: str
    design: Design
    real: bool = False
    extrapolation: str = ""
    missed: tuple[str, ...] = ()
    marginal: tuple[Condition, ...] = ()
    passing: Probability | None = None

    @property
    def called(self) -> str:
        """Its name in a sentence."""
        if self.real:
            return f"r{self.name[1:]}"
        label = shortened(self.design.label)
        return "the predicted optimum" if self.name == _OPTIMUM else f"{self.name} (“{label}”)"

    def value(self, output: str) -> float:
        return self.design.predictions.get(output, (np.nan,))[0]


@dataclass(frozen=True, eq=False)
class Decision:
    """`designs` are the pinned ones or, if none is pinned, the models' optimum.

    `runs` has the best real run that meets the constraints, or those on the Pareto front.
    `best` is the best of the designs that meet the requirements, and `choice` is put forward.
    `obstacle` says why the models gave no optimum.
    """

    designs: tuple[Candidate, ...]
    runs: tuple[Candidate, ...] = ()
    best: Candidate | None = None
    choice: Candidate | None = None
    obstacle: str = ""


def decide(scope: Scope) -> Decision:
    """A prediction is preferred to a real run only if it is clearly better and can be believed."""
    search, pinned = scope.search, scope.study.pinned
    named = {f"D{k}": design for k, design in enumerate(pinned, 1)}
    designs = tuple(_predicted(scope, named))
    if search is None:
        return Decision(designs, choice=designs[0] if len(designs) == 1 else None)
    rows = search.best_runs().tolist()
    if search.objective.second:
        return Decision(designs, tuple(_real(scope, row) for row in rows))
    runs = tuple(_judged(scope, search, _real(scope, row)) for row in rows)
    believed = not scope.caution(search.analyses)
    obstacle, output, sign = "", str(search.main.output), -1 if search.objective.maximise else 1
    if believed and not pinned:
        try:
            designs = tuple(_predicted(scope, {_OPTIMUM: search.optimum()[0]}))
        except InputError as error:
            obstacle = str(error)

    def rank(candidate: Candidate) -> tuple[bool, float]:
        return bool(candidate.extrapolation), sign * candidate.value(output)

    best = min((design for design in designs if not design.missed), key=rank, default=None)
    choice = run = next((run for run in runs if not run.missed), None)
    if best and believed:
        worst = max(sign * end for end in best.design.predictions[output])
        choice = best if not run or (bool(best.extrapolation), worst) < rank(run) else run
    return Decision(designs, runs, best, choice, obstacle)


def correction(analysis: Analysis, candidate: Candidate) -> float:
    """What the model misses at a real run, less the share that repeats show to be noise."""
    actual = candidate.value(str(analysis.output))
    expected = analysis.predictions(analysis.normalise([candidate.design.inputs]))[0, 0]
    miss = (actual - expected) * (1 - analysis.response.noise_share**2)
    return float(miss) if candidate.real and np.isfinite(miss) else 0.0


def _predicted(scope: Scope, named: dict[str, Design]) -> Iterator[Candidate]:
    analyses = list(scope.analyses.values())
    deciding = [a for a in analyses if not scope.search or a.output in scope.search.analyses]
    designs = predicted(list(named.values()), analyses) if named else []
    for name, design in track(list(zip(named, designs, strict=True)), "Judging the designs"):
        reason = why_extrapolating(design.inputs, deciding) or ""
        candidate = Candidate(name, design, extrapolation=reason)
        yield _judged(scope, scope.search, candidate) if scope.search else candidate


def _real(scope: Scope, row: int) -> Candidate:
    data, name = scope.dataset, f"Run {scope.dataset.labels[row]}"
    inputs = {column: data.table[column].cell(row) for column in data.inputs}
    values = {output: float(results(scope.document, output)[row]) for output in scope.outputs}
    known = {output: (x, x, x) for output, x in values.items() if np.isfinite(x)}
    return Candidate(name, Design(name, inputs, known), real=True)


def _judged(scope: Scope, search: Search, candidate: Candidate) -> Candidate:
    objective, design = search.objective, candidate.design
    if not search.analyses.keys() <= design.predictions.keys():
        return replace(candidate, missed=("it cannot be predicted",))
    missed, marginal, passing, hopeless = [], [], None, False
    for condition in objective.constraints:
        slack = _ON_THE_LIMIT * float(np.ptp(scope.range_of(condition.output)))
        ends = np.array(design.predictions[condition.output]) + slack * (2 * condition.above - 1)
        met, *at_the_ends = condition.holds(ends)
        missed += (
            [] if met else [f"{condition.output} is too {'low' if condition.above else 'high'}"]
        )
        marginal += [condition] * bool(any(at_the_ends) and not all(at_the_ends))
        hopeless |= not any(at_the_ends)
    for name, value in ({} if candidate.real else objective.locked).items():
        given, digits = design.inputs.get(name, ""), scope.digits(name)
        same = {level_key(x if isinstance(x, str) else digits(x)) for x in (given, value)}
        missed += [f"{name} is not {scope.amount(name, value)}"] * (len(same) > 1)
    if search.conditions and search.tolerances and not hopeless:
        with suppress(InputError):  # None of the inputs that vary may have a tolerance.
            scatter = scatter_around(search.main, design.inputs, search.tolerances)
            conditions = [
                (replace(c, value=c.value - correction(analysis, candidate)), analysis)
                for c, analysis in search.conditions
            ]
            passing = probability(conditions, scatter)
    enough = passing and passing.estimate >= (objective.min_yield or 0)
    if objective.min_yield and not (hopeless or enough):
        missed.append("the yield is too low" if passing else "the yield is not known")
    return replace(candidate, missed=tuple(missed), marginal=tuple(marginal), passing=passing)
