"""Where a tab is in a study. A reload restores it and followers see it, but it is no revision."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from ridge_explorer.study.decisions import Design, Objective
from ridge_explorer.study.settings import View
from ridge_explorer.study.study import Study

Page = Literal["explore", "data", "validate", "design", "learn"]
PAGES: tuple[Page, ...] = get_args(Page)


@dataclass(frozen=True)
class Answer:
    """The designs that a question found, and the objective that it was asked with."""

    designs: tuple[Design, ...]
    objective: Objective


@dataclass(frozen=True)
class Screen:
    """Each field is also a parameter of `Session`, which says what it means."""

    output: str | None = None
    view: View = field(default_factory=View)
    page: Page = "explore"
    lesson: str = ""
    question: str = ""
    selection: tuple[int, ...] = ()
    start: int = 0
    iteration: int | None = None
    what_if: tuple[float, ...] | None = None
    answers: dict[str, Answer] = field(default_factory=dict)
    lesson_values: dict[str, dict[str, str]] = field(default_factory=dict)

    def fitted_to(self, study: Study) -> Screen:
        """Without whatever `study` has no run or input for."""
        n_rows, domain = study.dataset.table.n_rows, study.analysis().runs.domain
        changes: dict[str, Any] = {"output": study.output}
        if self.selection and max(self.selection) >= n_rows:
            changes["selection"] = tuple(row for row in self.selection if row < n_rows)
        if len(self.what_if or ()) != len(domain.names):
            changes["what_if"] = None
        if (self.view.dimension or 1) > domain.size:
            changes["view"] = replace(self.view, dimension=domain.size)
        return replace(self, **changes)

    def after(self, old: Study, new: Study) -> Screen:
        """Without the fits and answers that a change of study or output has outdated."""
        was, now = old.analysis(), new.analysis()
        if was is now:
            return self
        before, after = was.runs.domain.names, now.runs.domain.names
        same_inputs = after == tuple(new.dataset.counterpart(n, old.dataset) for n in before)
        same_inputs |= after == before
        levels = [[d.levels for d in a.runs.domain.densities] for a in (was, now)]
        same_inputs &= levels[0] == levels[1]
        same = same_inputs and new.output == old.output_in(new.dataset)
        view = replace(self.view, started=False, dimension=self.view.dimension if same else None)
        what_if = self.what_if if same_inputs else None
        return replace(self, view=view, start=0, iteration=None, what_if=what_if, answers={})
