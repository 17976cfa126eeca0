"""The question, the decision, how far to trust it and what drives it, in plain words."""

from collections.abc import Iterator
from datetime import date

from ridge_explorer import __version__
from ridge_explorer.report.decision import Decision
from ridge_explorer.report.markup import counted, heading, joined, paragraph
from ridge_explorer.report.recommendation import recommendation
from ridge_explorer.report.scope import Scope
from ridge_explorer.report.trust import drivers, trust

_SIGNATURE = (
    '<div class="signature"><span>Prepared by</span><span>Approved by</span><span>Date</span></div>'
)
_FIT = """<script>{
const page = document.getElementById("first-page")
page.style.setProperty("--fit", Math.max(0.7, Math.min(1, 935 / page.offsetHeight)))
}</script>"""
"""A summary that is taller than a sheet of Letter is printed smaller."""
_MOST_NAMED = 6


def first_page(scope: Scope, decision: Decision) -> Iterator[str]:
    study, runs = scope.study, scope.study.analysis().runs
    subject = scope.outputs[0] if scope.outputs else runs.label
    yield '<div id="first-page">' + heading(f"{study.title}: {subject}", 1)
    yield paragraph(
        f"From {counted(scope.dataset.table.n_rows, 'run')} (simulations or tests) with",
        f"{counted(len(runs.domain.names), 'input')} varied.",
        f"Written on {date.today()} by Ridge Explorer {__version__}.",
        style="small",
    )
    yield heading("The question")
    yield paragraph(*_objective(scope))
    yield from map(paragraph, _other_questions(scope))
    yield heading("The decision")
    yield from recommendation(scope, decision)
    yield heading("How far to trust it")
    yield from trust(scope)
    yield heading("What drives it")
    yield from drivers(scope)
    yield f"{_SIGNATURE}</div>{_FIT}"


def _objective(scope: Scope) -> Iterator[str]:
    if scope.search:
        objective = scope.search.objective
        best = joined(f"the {word} {name}" for name, word in scope.objectives.items())
        constraints = scope.in_words(objective.constraints)
        yield f"Which design gives {best}{constraints and ', with '}{constraints}?"
        if objective.min_yield:
            share = f"{100 * objective.min_yield:.10g}%"
            yield f"At least {share} of the parts made must meet the constraints."
        held = [f"{name} at {scope.amount(name, x)}" for name, x in objective.locked.items()]
        if held:
            rest = len(held) - _MOST_NAMED
            held[_MOST_NAMED:] = [counted(rest, "other input")] * (rest > 0)
            yield f"The design must keep {joined(held)}."


def _other_questions(scope: Scope) -> Iterator[str]:
    for event in scope.events:
        yield f"As the inputs vary, how likely is it that {scope.in_words(event, 'is')}?"
    if not (scope.search or scope.events):
        names = [*scope.outputs, *scope.study.curves]
        if names:
            them = "they" if len(names) > 1 else "it"
            yield f"Which inputs drive {joined(names)}, and can {them} be predicted from the runs?"
        else:
            yield "Which inputs is the output most sensitive to?"
