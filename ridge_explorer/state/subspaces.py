"""The subspaces of several outputs and of a curve, kept in step with the session."""

from functools import partial
from typing import Protocol

from ridge_explorer.state.result import Result
from ridge_explorer.state.session import Session
from ridge_explorer.study.curve_analysis import CurveAnalysis
from ridge_explorer.study.decisions import Condition
from ridge_explorer.study.shared import Shared
from ridge_explorer.subspace.dimension import by_gap

_FEW_OUTPUTS = 6


class Subspace(Protocol):
    """What the cards of a spectrum draw. `warning` is a sentence on a poor model, or empty."""

    estimate: Result
    suggestion: Result
    warning: Result

    @property
    def names(self) -> tuple[str, ...]:
        """Those of the estimate's coordinates, once there is one."""

    @property
    def dimension(self) -> int: ...

    def choose(self, dimension: int) -> None: ...


class _Awaited:
    def __init__(self, session: Session, label: str) -> None:
        self.session, self.estimate = session, session.result(label)
        self.suggestion, self.warning = session.result("Choosing n"), session.result(label)
        self.results = [self.estimate, self.suggestion, self.warning]

    def _chosen(self, dimension: int | None) -> int:
        suggested = self.suggestion.value.dimension if self.suggestion.value else 2
        return dimension or suggested

    def _clear(self) -> None:
        for result in self.results:
            result.clear()


class SharedExploration(_Awaited):
    """Until the user chooses, the outputs are all of a few, or else the first few."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Finding the shared subspace")
        self.explained = session.result("Fitting along the shared directions")
        self.map = session.result("Drawing the design map")
        self.results += [self.explained, self.map]
        self.outputs: list[str] = []
        self.shared: Shared | None = None
        self.constraints: tuple[Condition, ...] = ()

    @property
    def dimension(self) -> int:
        return self._chosen(self.session.view.shared_dimension)

    @property
    def names(self) -> tuple[str, ...]:
        return self.shared.first.runs.domain.coordinates if self.shared else ()

    def choose(self, dimension: int) -> None:
        self.session.look(shared_dimension=dimension)

    def refresh(self) -> None:
        study = self.session.study
        chosen = [
            name for name in dict.fromkeys(self.session.view.together) if name in study.outputs
        ]
        few = study.outputs if len(study.outputs) <= _FEW_OUTPUTS else study.outputs[:2]
        shared = study.shared(chosen or few) if len(chosen or few) > 1 else None
        if shared != self.shared:
            self._clear()
        self.outputs, self.shared = chosen or few, shared
        if shared:
            search = study.search(study.document.asked(study.output).objective)
            self.constraints, stated = search.objective.constraints, search.conditions
            self.estimate.ask(shared, shared.subspace_stages)
            self.warning.ask(shared, lambda: shared.caution)
            self.suggestion.ask(shared, shared.suggestion)
            self.explained.ask(shared, shared.explained)
            self.map.ask((shared, stated), partial(shared.map, stated), cached=False, keep=True)


class CurveExploration(_Awaited):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Fitting the curve's model")
        self.runs = session.result("Reading the curves")
        self.sensitivity = session.result("Varying each input")
        self.results += [self.runs, self.sensitivity]
        self.analysis: CurveAnalysis | None = None

    @property
    def dimension(self) -> int:
        return self._chosen(self.session.view.curve_dimension)

    @property
    def names(self) -> tuple[str, ...]:
        return self.analysis.inputs.runs.domain.coordinates if self.analysis else ()

    def choose(self, dimension: int) -> None:
        self.session.look(curve_dimension=dimension)

    def refresh(self, analysis: CurveAnalysis | None) -> None:
        if analysis is not self.analysis:
            self._clear()
        self.analysis = analysis
        if analysis:
            self.runs.ask(analysis, lambda: (analysis.values, analysis.modes()))
            self.estimate.ask(analysis, analysis.subspace)
            self.warning.ask(analysis, lambda: analysis.caution)
            self.suggestion.ask(analysis, lambda: by_gap(analysis.subspace()))
            self.sensitivity.ask(analysis, analysis.sensitivity)
