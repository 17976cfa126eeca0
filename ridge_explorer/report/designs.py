"""The designs side by side: how each stands, what it is predicted to give, and its inputs."""

from collections.abc import Iterator, Sequence

import numpy as np

from ridge_explorer.report.decision import Candidate, Decision
from ridge_explorer.report.markup import heading, joined, paragraph, table, warning, wide_table
from ridge_explorer.report.scope import Scope

_MOST_RUNS, _SHORT = 20, 24


def designs(scope: Scope, decision: Decision) -> Iterator[str]:
    candidates, count = _listed(decision), len(decision.runs)
    if not candidates:
        return
    yield heading("The designs")
    yield paragraph(
        "D1, D2 and so on are the designs that the review shortlisted (pinned)."
        * bool(scope.study.pinned),
        f"These are {_MOST_RUNS} of the {count:,} runs on the Pareto front, evenly spaced along it."
        * (count > _MOST_RUNS),
    )
    if decision.designs:
        yield warning(scope.caution(scope.search.analyses if scope.search else scope.analyses))
        rows = ([c.name, c.design.label, _standing(scope, c, decision)] for c in decision.designs)
        yield table(["Design", "Name", "How it stands"], rows, 11, 40)
    if scope.outputs:
        yield heading("What each design gives", 3)
        yield paragraph(
            "Predictions are from the present models. Nine times in ten, a real run should fall in "
            "the interval in brackets." * bool(decision.designs),
            "A run's values are its actual results." * bool(count),
        )
        columns = [
            [*output_cells(scope, n, candidates), scope.range_text(n)] for n in scope.outputs
        ]
        names = [*(c.name for c in candidates), "All runs"]
        header = [
            "Design",
            *map(scope.graded if decision.designs else scope.heading, scope.outputs),
        ]
        yield from wide_table(header, list(zip(names, *columns, strict=True)), 13)


def design_inputs(scope: Scope, decision: Decision) -> Iterator[str]:
    candidates = _listed(decision)
    if inputs := dict.fromkeys(name for c in candidates for name in c.design.inputs):
        yield heading("The inputs of each design")
        rows = [[scope.heading(name), *_input_cells(scope, name, candidates)] for name in inputs]
        first = 44 if max(len(row[0]) for row in rows) > _SHORT else 22
        yield from wide_table(["Input", *(c.name for c in candidates)], rows, first)


def _listed(decision: Decision) -> list[Candidate]:
    count = len(decision.runs)
    spaced = np.linspace(0, count - 1, min(count, _MOST_RUNS)).round().astype(int)
    return [*decision.designs, *(decision.runs[k] for k in spaced)]


def output_cells(scope: Scope, name: str, candidates: Sequence[Candidate]) -> list[str]:
    """Each one's result, or its prediction with the interval."""
    known = [c.design.predictions.get(name) for c in candidates]
    digits = scope.digits(name, (ends[0] for ends in known if ends))
    return [
        ("{}" if c.real else "{} ({} to {})").format(*map(digits, ends)) if ends else ""
        for c, ends in zip(candidates, known, strict=True)
    ]


def _input_cells(scope: Scope, name: str, candidates: Sequence[Candidate]) -> list[str]:
    values = [c.design.inputs.get(name, "") for c in candidates]
    digits = scope.digits(name, values)
    return [x if isinstance(x, str) else digits(x) for x in values]


def _standing(scope: Scope, candidate: Candidate, decision: Decision) -> str:
    if not candidate.design.predictions:
        return "It cannot be predicted from these runs."
    said = ["The best choice."] * (candidate is decision.choice and bool(scope.search))
    close = joined(dict.fromkeys(condition.output for condition in candidate.marginal))
    if candidate.missed:
        said.append(f"Fails: {joined(candidate.missed)}.")
    elif scope.search and scope.search.conditions:
        said.append(f"Meets the constraints{f', but narrowly for {close}' * bool(close)}.")
    if candidate.extrapolation:
        said.append(f"⚠ Far from the runs: {candidate.extrapolation}.")
    return " ".join(said) or "It is close to the runs."
