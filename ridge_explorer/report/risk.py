"""The report's sections on risk and on tolerances."""

from collections.abc import Iterator

from ridge_explorer.data.digits import significant
from ridge_explorer.design.risk import Probability, probability_text
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.rare_events import LEAST
from ridge_explorer.report.decision import Candidate, Decision, correction
from ridge_explorer.report.markup import heading, joined, paragraph, table, warning
from ridge_explorer.report.scope import Scope
from ridge_explorer.sensitivity.result import NEGLIGIBLE, share
from ridge_explorer.study.probability import scatter_around, tolerances

_RARE, _NEGLIGIBLE = 1e-3, 1e-6


def probability_with_range(found: Probability, brief: bool = False) -> str:
    """A probability with its range. A small one is written as "1 in 20,000"."""
    estimate, lower, upper = found.texts(_odds)
    if lower == upper:
        return estimate
    return f"{estimate} ({'' if brief else 'plausibly '}{lower} to {upper})"


def _odds(value: float) -> str:
    if value > 1 - _NEGLIGIBLE:
        return "over 99.9999%"
    if value <= LEAST:
        return "under 1 in a billion"
    return f"1 in {float(f'{1 / value:.2g}'):,.0f}" if value < _RARE else probability_text(value)


def risk(scope: Scope, decision: Decision) -> Iterator[str]:
    yield heading("Risk")
    choice, search = decision.choice, scope.search
    if choice and search and search.conditions:
        yield paragraph(
            f"The margins of {choice.called} to its constraints, before any tolerances:"
        )
        yield table(
            ["Constraint", "Value", "Margin", "Could it be missed?"],
            _margins(scope, choice),
            33,
            15,
            15,
        )
        yield warning(scope.caution(c.output for c, _ in search.conditions if not choice.real))
    known = {e: found for e, found in scope.probabilities.items() if isinstance(found, Probability)}
    for event, found in known.items():
        yield paragraph(
            f"The probability that {scope.in_words(event, 'is')} "
            f"is {probability_with_range(found)}.",
            "That is over all the ways in which the inputs vary, and not for one design.",
            "The range in brackets is a 90% range, and allows for the models' errors.",
        )
        yield paragraph(found.assumption, style="small")
        yield warning(scope.caution(condition.output for condition in event))
    if not known:
        yield paragraph("No probability of failure was worked out over the inputs' whole ranges.")


def _margins(scope: Scope, choice: Candidate) -> Iterator[list[str]]:
    for condition in scope.search.objective.constraints if scope.search else ():
        name, value = condition.output, choice.value(condition.output)
        margin = (value - condition.value) * (1 if condition.above else -1)
        on_it = margin <= 0 or scope.amount(name, value) == scope.amount(name, condition.value)
        answer = "Unlikely: the whole 90% interval meets it"
        if choice.real or condition in choice.marginal:
            answer = "A real run met it" if choice.real else "⚠ Yes: the 90% interval crosses it"
        size = "none" if on_it else significant(margin, 3) + scope.unit(name)
        yield [scope.in_words([condition]), scope.amount(name, value), size, answer]


def tolerance_effects(scope: Scope, decision: Decision) -> Iterator[str]:
    yield heading("Tolerances")
    given = {name: sd for name, sd in scope.document.tolerances.items() if sd}
    if not (given and scope.analyses):
        yield paragraph("None were given, so this report does not say how manufactured parts vary.")
        return
    alike = dict[str, list[str]]()
    for name, sd in given.items():
        alike.setdefault(significant(sd, 6) + scope.unit(name), []).append(name)
    sizes = "; ".join(
        f"{size} for {'every input' if {*names} >= {*scope.study.inputs} else joined(names)}"
        for size, names in alike.items()
    )
    yield paragraph(
        "Real parts scatter around a design. Each input is taken to scatter independently, in a",
        f"normal distribution with these standard deviations: {sizes}.",
    )
    candidates = [*decision.designs, *decision.runs]
    if subject := decision.choice or next(iter(candidates), None):
        yield from _variation(scope, subject)
    else:
        yield paragraph("No design was shortlisted, so there is none to apply them to.")
    if scope.search and (passing := {c.name: c.passing for c in candidates if c.passing}):
        constraints = scope.in_words(scope.search.objective.constraints)
        yield heading("Yield", 3)
        yield paragraph(
            f"The yield is the share of a design's parts with {constraints}.",
            "Designs that clearly fail even without scatter are not listed."
            * any(c.missed and not c.passing for c in candidates),
            "“The designs” below says what each design is." * (len(passing) > 1),
        )
        rows = (
            [name, probability_with_range(found, brief=True)] for name, found in passing.items()
        )
        yield table(["Design", "Yield (90% range)"], rows, 21)
        yield warning(scope.caution(c.output for c in scope.search.objective.constraints))


def _variation(scope: Scope, subject: Candidate) -> Iterator[str]:
    analyses = list(scope.analyses.values())
    try:
        scatter = scatter_around(analyses[0], subject.design.inputs, scope.document.tolerances)
    except InputError as error:
        yield warning(f"They cannot be applied to {subject.called}. {error}")
        return
    found, rows = tolerances(scatter, analyses, ()), []
    for name, row in found.statistics.iterrows():
        shift = correction(scope.analyses[str(name)], subject)
        ends, shares = (row["5%"] + shift, row["95%"] + shift), found.drivers[name].nlargest(3)
        causes = (f"{x} {share(part)}" for x, part in shares.items() if part >= NEGLIGIBLE)
        between = " to ".join(map(scope.digits(name, ends), ends))
        rows.append([scope.graded(name), between, significant(row["sd"], 2), ", ".join(causes)])
    around = " around its actual results" * subject.real
    yield paragraph(f"For {subject.called}, the models predict this scatter{around}:")
    header = ["Output", "Nine parts in ten", "Standard deviation", "Tolerances to tighten first"]
    yield table(header, rows, 21, 22, 19)
