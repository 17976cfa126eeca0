"""The models that the Design page has to hand, and the objective that its tabs share."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from ridge_explorer.errors import InputError
from ridge_explorer.progress import track
from ridge_explorer.state.result import Result
from ridge_explorer.state.session import Session
from ridge_explorer.study import edits
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.decisions import Objective, Questions
from ridge_explorer.study.designs import Search, why_extrapolating
from ridge_explorer.study.maps import DesignMap
from ridge_explorer.study.statements import caution, guess_sentence

_FEW_OUTPUTS = 6

Others = tuple[tuple[Analysis, ...], str]
"""Further outputs whose models are ready, and a sentence on those with none or a poor one."""


class Review:
    """The page waits only for the chosen output's model.

    A few other outputs follow in the background. Of many, only those that are constrained do,
    until the user asks for `every_output`.
    """

    def __init__(self, session: Session) -> None:
        self.session, self.every_output = session, False
        self.map = session.result("Fitting the model")
        self.others = session.result("Fitting the other outputs")
        self._results = [self.map, self.others]
        session.param.watch(lambda _: self._forget(), "analysis")

    @property
    def ready(self) -> bool:
        return bool(self.map.value) and self.map.request is self.session.analysis

    @property
    def analyses(self) -> list[Analysis]:
        """Those whose models are ready, the chosen output's first."""
        return [self.session.analysis, *(self.others.value[0] if self.others.value else ())]

    @property
    def status(self) -> str:
        """What the page is waiting for, or else what is wrong with the models."""
        if not self.ready:
            return self.map.message
        others = self.others.value[1] if self.others.value else ""
        guess = guess_sentence(self.session.study.dataset)
        problems = " ".join(filter(None, [guess, self.map.value.caution, others]))
        return problems and f"⚠ {problems}"

    @property
    def asked(self) -> Questions:
        return self.session.study.document.asked(self.session.output)

    @property
    def search(self) -> Search:
        return self.session.study.search(self.asked.objective)

    @property
    def objective(self) -> Objective:
        return self.search.objective

    def set_objective(self, **changes: Any) -> None:
        set_objective(self.session, **changes)

    def set_question(self, label: str, **changes: Any) -> None:
        if any(value != getattr(self.asked, name) for name, value in changes.items()):
            self.session.edit(label, edits.set_questions, self.session.output, **changes)

    def result(self, label: str) -> Result:
        """A result that is dropped when the chosen output's model changes."""
        self._results.append(self.session.result(label))
        return self._results[-1]

    def refresh(self) -> None:
        self._forget()
        study, main = self.session.study, self.session.analysis
        self.map.ask(main, partial(DesignMap.of, main))
        if self.ready:
            every = self.every_output or len(study.outputs) <= _FEW_OUTPUTS
            names = study.outputs if every else self.search.analyses
            others = [study.analysis(name) for name in names if name != main.output]
            self.others.ask(others, partial(_fitted, others), cached=not others)

    def _forget(self) -> None:
        if self.map.request not in {None, self.session.analysis}:
            for result in self._results:
                result.clear()


def set_objective(session: Session, **changes: Any) -> None:
    """What the objective says of columns that now have other roles is hidden, but kept."""
    whole = session.study.document.asked(session.output).objective
    shown = session.study.search(whole).objective
    if "constraints" in changes:
        changes["constraints"] += tuple(c for c in whole.constraints if c not in shown.constraints)
    if "locked" in changes:
        changes["locked"] |= {n: x for n, x in whole.locked.items() if n not in shown.locked}
    session.edit("Change the objective", edits.set_objective, session.output, **changes)


def _fitted(analyses: Sequence[Analysis]) -> Iterator[Others]:
    ready, problems = list[Analysis](), list[str]()
    yield (), ""
    for analysis in track(analyses, "Fitting"):
        try:  # This also prepares what the first drag of a slider would wait for.
            centre = analysis.inputs_at(analysis.domain.centre)
            why_extrapolating(centre, [analysis])
        except InputError as error:
            problems.append(f"{analysis.output} is left out: {error}")
        else:
            ready.append(analysis)
        yield tuple(ready), " ".join([caution(ready), *problems]).strip()
