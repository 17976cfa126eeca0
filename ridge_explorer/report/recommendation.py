"""The decision in words: what to choose, on what evidence, and what to do before relying on it."""

from collections.abc import Iterator, Sequence

import numpy as np

from ridge_explorer.data.digits import significant
from ridge_explorer.data.names import listing
from ridge_explorer.design.risk import Probability, probability_text
from ridge_explorer.design.trade_off import pareto_front
from ridge_explorer.report.decision import Candidate, Decision
from ridge_explorer.report.designs import output_cells
from ridge_explorer.report.markup import counted, joined, paragraph, table, warning
from ridge_explorer.report.risk import probability_with_range
from ridge_explorer.report.scope import Scope
from ridge_explorer.report.trust import grades
from ridge_explorer.study.designs import Search

_MOST_INPUTS, _LOW_YIELD = 10, 0.95


def recommendation(scope: Scope, decision: Decision) -> Iterator[str]:
    search = scope.search
    if search and search.objective.second:
        yield from _two_objectives(scope, search, decision)
    elif search:
        yield from _one_objective(scope, search, decision)
    else:
        yield from _no_objective(scope, decision)
    for event, found in scope.probabilities.items():
        stated = f"The probability that {scope.in_words(event, 'is')}"
        if isinstance(found, Probability):
            yield paragraph(
                f"{stated} is {probability_with_range(found)}, "
                "when the inputs vary over their whole ranges.",
                style="" if search else "lead",
            )
            yield warning(scope.caution(condition.output for condition in event))
        else:
            yield warning(f"{stated} is not known. {found}")


def _one_objective(scope: Scope, search: Search, decision: Decision) -> Iterator[str]:
    choice, output = decision.choice, str(search.main.output)
    if choice is None:
        yield paragraph("No design can be recommended yet.", style="lead")
    elif choice.passing and _scrapped(search, choice):
        yield paragraph(
            f"The best on paper is {choice.called}, but with the manufacturing tolerances only",
            f"{probability_text(choice.passing.estimate)} of its parts would meet the constraints.",
            style="lead",
        )
    else:
        verb = "Its result was" if choice.real else "The models predict"
        value = scope.amount(output, choice.value(output))
        yield paragraph(f"Choose {choice.called}. {verb} {output} = {value}.", style="lead")
    yield paragraph(*_evidence(scope, search, decision))
    safer = _safer(search, decision)
    others = [
        c for c in dict.fromkeys([safer or decision.best, *decision.runs]) if c and c is not choice
    ]
    if compared := [choice, *others] if choice else others:
        yield _comparison(scope, compared)
    yield _inputs(scope, choice) if choice else ""
    yield warning(scope.caution(search.analyses), *_next_step(search, choice, safer))


def _evidence(scope: Scope, search: Search, decision: Decision) -> Iterator[str]:
    """How the choice stands against the other designs and against the real runs."""
    choice, best, objective = decision.choice, decision.best, search.objective
    output, stated = str(search.main.output), bool(objective.constraints or objective.locked)
    sign = -1 if objective.maximise else 1
    if len(pinned := scope.study.pinned) == 1 and not best:
        yield f"The shortlisted design is ruled out: {joined(decision.designs[0].missed)}."
    elif len(pinned) > 1:
        passed = [design for design in decision.designs if not design.missed]
        considered = f"Of the {counted(len(pinned), 'shortlisted design')}"
        if stated:
            count = f"{len(passed) or 'none'} {'are' if len(passed) > 1 else 'is'}"
            yield f"{considered}, {count} predicted to meet the requirements."
        elif best:
            yield f"{considered}, {best.name} is predicted to be the best."
        least = best.value(output) if best else np.nan
        if better := [d.name for d in passed if sign * d.value(output) < sign * least]:
            yield f"Passed over as too far from the runs to believe: {listing(better)}."
    yield decision.obstacle
    if not decision.runs:
        if objective.locked or scope.document.frozen:
            yield "No run so far meets the constraints with the fixed inputs at their values."
        elif stated:
            yield "No run so far meets the constraints."
        return
    (run,), which = decision.runs, " that meets the requirements" * stated
    if run.missed:
        yield f"{run.name} is the best run within the constraints, but {joined(run.missed)}."
    elif choice and choice is not run:
        yield f"The chosen design beats the best run{which} by {_gain(scope, output, choice, run)}."
    else:
        yield f"{run.name} is the best run{which}."
        if best and sign * best.value(output) < sign * run.value(output):
            why = "it is too far from the runs to believe" * bool(best.extrapolation)
            why = "a poor model cannot support that" if scope.caution(search.analyses) else why
            yield (
                f"The models expect {best.called} to beat it by {_gain(scope, output, best, run)}, "
                f"but {why or 'that is within the error of the prediction'}."
            )


def _gain(scope: Scope, output: str, design: Candidate, run: Candidate) -> str:
    now, before = design.value(output), run.value(output)
    gain = significant(abs(now - before), 3) + scope.unit(output)
    positive = now > 0 and before > 0
    return f"{gain} ({significant(100 * abs(now / before - 1), 2)}%)" if positive else gain


def _scrapped(search: Search, choice: Candidate) -> bool:
    """Whether many of its parts would fail, and no yield was asked for that allows it."""
    low = choice.passing and choice.passing.estimate < _LOW_YIELD
    return bool(low and not search.objective.min_yield)


def _safer(search: Search, decision: Decision) -> Candidate | None:
    """If many of the choice's parts would fail, the best believable design whose parts pass."""
    if not (decision.choice and _scrapped(search, decision.choice)):
        return None
    output, sign = str(search.main.output), -1 if search.objective.maximise else 1
    sound = (
        c
        for c in decision.designs
        if c.passing and c.passing.lower >= _LOW_YIELD and not (c.missed or c.extrapolation)
    )
    return min(sound, key=lambda c: sign * c.value(output), default=None)


def _next_step(search: Search, choice: Candidate | None, safer: Candidate | None) -> Iterator[str]:
    if choice is None:
        yield "Make more runs, or relax a requirement."
        return
    if safer and safer.passing:
        yield (
            f"Consider {safer.called} instead, once a run has confirmed it: "
            f"{probability_text(safer.passing.estimate)} of its parts would meet the constraints."
        )
        return
    if _scrapped(search, choice):
        yield "Before making it, ask for a design with enough margin for the tolerances."
    if choice.extrapolation:
        yield f"It is far from the runs ({choice.extrapolation})."
    if choice.marginal:
        names = joined(dict.fromkeys(condition.output for condition in choice.marginal))
        yield f"It is so close to the limit on {names} that a real run may miss it."
    if not choice.real:
        yield "Confirm it with a run first, because the best prediction tends to be optimistic."


def _two_objectives(scope: Scope, search: Search, decision: Decision) -> Iterator[str]:
    objective, runs = search.objective, decision.runs
    assert objective.second
    first, second = str(search.main.output), objective.second.output
    if len(runs) > 1:
        yield paragraph(
            f"No run is best in both. Choose among {len(runs):,} runs, by how much {second} you",
            f"will trade for {first}.",
            style="lead",
        )
        yield paragraph(
            "No other run that meets the requirements beats any of these in both (they are the",
            f"Pareto front). {runs[0].name} is best in {first}, and {runs[-1].name} in {second}.",
            "The section on designs lists them.",
        )
        yield _comparison(scope, [runs[k] for k in sorted({0, len(runs) // 2, len(runs) - 1})])
    elif runs:
        yield paragraph(f"Choose {runs[0].called}. It is the best run in both.", style="lead")
        yield _comparison(scope, runs) + _inputs(scope, runs[0])
    else:
        yield paragraph("No run so far meets the requirements.", style="lead")
    if passed := [design for design in decision.designs if not design.missed]:
        signs = np.where([objective.maximise, objective.second.maximise], -1, 1)
        values = np.array([[c.value(first), c.value(second)] for c in (*passed, *runs)]) * signs
        unbeaten = [passed[k].name for k in sorted(pareto_front(values)) if k < len(passed)]
        yield paragraph(
            f"Shortlisted designs that no run is expected to beat in both: {listing(unbeaten, 20)}."
            " Run one before committing to it."
            if unbeaten
            else "No shortlisted design is expected to improve on these runs."
        )
        yield warning(scope.caution(search.analyses))


def _no_objective(scope: Scope, decision: Decision) -> Iterator[str]:
    if choice := decision.choice:
        yield paragraph(f"The review shortlisted one design, {choice.called}.", style="lead")
        yield _comparison(scope, [choice]) + _inputs(scope, choice)
        far = choice.extrapolation and f"It is far from the runs ({choice.extrapolation})."
        yield warning(scope.caution(scope.analyses), far)
    elif decision.designs:
        yield paragraph(
            f"The review shortlisted {len(decision.designs):,} designs, which the section on",
            "designs compares. It set no objective, so none is recommended over the others.",
        )
    if not (scope.events or choice):
        advice = {
            "good": "Predictions of {} can stand in for runs, within the ranges that were run.",
            "rough": "Predictions of {} show trends, but confirm any figure with a run.",
            "constant": "No input changes {}.",
            "poor": "Do not decide anything on predictions of {}: make more runs first.",
        }
        graded = grades(scope)
        groups = {grade: [n for n in graded if graded[n] == grade] for grade in advice}
        said = (advice[grade].format(joined(names)) for grade, names in groups.items() if names)
        yield paragraph(*said, style="lead")
        yield paragraph(
            "No objective was set, so no design is recommended." * (not decision.designs)
        )


def _comparison(scope: Scope, candidates: Sequence[Candidate]) -> str:
    """Each output's requirement beside what the candidates give."""
    wanted: dict[str, list[str]] = {name: [] for name in scope.outputs}
    if search := scope.search:
        for name, word in scope.objectives.items():
            wanted[name].append(word)
        for condition in search.objective.constraints:
            wanted[condition.output].append(scope.limit(condition))
    title = scope.heading if all(c.real for c in candidates) else scope.graded
    rows = [
        [title(name), joined(words), *output_cells(scope, name, candidates)]
        for name, words in wanted.items()
    ]
    if search and any(c.passing for c in candidates):
        least = search.objective.min_yield
        yields = (
            probability_with_range(c.passing, brief=True) if c.passing else "" for c in candidates
        )
        rows.append(["Parts that pass", f"at least {100 * least:.10g}%" if least else "", *yields])
    kinds = (f"{c.name}, {'actual' if c.real else 'predicted (90% interval)'}" for c in candidates)
    return table(["Output", "Wanted", *kinds], rows, 22, 16)


def _inputs(scope: Scope, candidate: Candidate) -> str:
    inputs = candidate.design.inputs
    if len(inputs) > _MOST_INPUTS:
        return paragraph(f"The inputs of {candidate.called} are listed after the plots.")
    values = (f"{name}\u00a0=\u00a0{scope.amount(name, value)}" for name, value in inputs.items())
    return paragraph(f"Its inputs are {joined(values)}.")
