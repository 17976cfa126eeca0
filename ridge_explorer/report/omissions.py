"""What a report's answers do not rest on: runs, inputs and outputs, each by name."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ridge_explorer.data.digits import significant
from ridge_explorer.data.failures import where_runs_fail
from ridge_explorer.data.runs import Runs
from ridge_explorer.data.table import Table
from ridge_explorer.design.freezing import freezing_test
from ridge_explorer.report.markup import counted, heading, joined, paragraph
from ridge_explorer.report.scope import Scope

_MOST_NAMED, _LONG_STRETCH = 1_000, 12


def omissions(scope: Scope) -> Iterator[str]:
    yield heading("What was left out")
    said = [*_runs(scope), *_inputs(scope), *_columns(scope)]
    yield from map(paragraph, said or ["Nothing: every run, input and output was used."])


def _runs(scope: Scope) -> Iterator[str]:
    data, study, failed = scope.dataset, scope.study, dict[tuple[int, ...], list[Runs]]()
    analyses = [*scope.analyses.values(), *(study.curve(name).inputs for name in study.curves)]
    for runs in (analysis.runs for analysis in analyses or [study.analysis()]):
        failed.setdefault(tuple(runs.failed_rows.tolist()), []).append(runs)
    for rows, group in failed.items():
        if rows:
            outputs = joined(runs.output or "the gradients" for runs in group)
            yield (
                f"{counted(len(rows), 'run')} gave no usable value of {outputs} "
                f"(failed, or left blank): {_named(_spans(data.labels, rows))}. "
                f"{_where(data.table, group[0])}"
            )
    if rows := data.left_out_rows:
        names = _named(_spans(data.labels, rows))
        yield f"The review left out {counted(len(rows), 'run')}: {names}."
    if pending := scope.document.proposed:
        yield f"No results have come in yet for {counted(len(pending), 'proposed run')}."


def _spans(labels: Sequence[str], rows: Iterable[int]) -> Iterator[str]:
    """The labels of ascending rows, with a long stretch of the table given by its ends."""
    for _, stretch in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
        names = [labels[row] for _, row in stretch]
        yield from [f"{names[0]} to {names[-1]}"] if len(names) > _LONG_STRETCH else names


def _where(table: Table, runs: Runs) -> str:
    if runs.points is None:
        return ""
    x = runs.domain.read(table[name] for name in runs.domain.names)
    return where_runs_fail(runs.domain, x[runs.failed_rows], x[runs.rows])


def _inputs(scope: Scope) -> Iterator[str]:
    main = next(iter(scope.analyses.values()), None)
    if main is None:
        return
    usual = main.inputs_at(main.domain.centre)

    def values(names: Iterable[str]) -> str:
        return _named(f"{name} = {scope.amount(name, usual[name])}" for name in names)

    if frozen := [name for name in main.domain.names if name in scope.document.frozen]:
        costs = joined(_freezing_cost(scope, name) for name in scope.analyses)
        yield (
            f"The review froze {counted(len(frozen), 'input')} at the middle of the range: "
            f"{values(frozen)}. Ignoring how they vary takes the typical miss {costs}."
        )
    if constant := main.runs.constant:
        yield f"The effect of an input that never varied is unknown: {values(constant)}."


def _freezing_cost(scope: Scope, output: str) -> str:
    analysis = scope.analyses[output]
    test = freezing_test(analysis.validation(), analysis.domain, *analysis.samples)
    frozen = [k for k, name in enumerate(analysis.domain.names) if name in scope.document.frozen]
    before, after = (significant(test.cost(held)[0], 2) for held in ([], frozen))
    return f"in {analysis.runs.label} from {before} to {after}"


def _columns(scope: Scope) -> Iterator[str]:
    if others := [name for name in scope.study.outputs if name not in scope.outputs]:
        yield f"These outputs are not in the question, and are not covered: {_named(others)}."
    if ignored := scope.dataset.named("ignored"):
        yield f"These columns of the table were ignored: {_named(ignored)}."


def _named(names: Iterable[str]) -> str:
    listed = list(names)
    rest = len(listed) - _MOST_NAMED
    return joined(listed[:_MOST_NAMED] + [f"{rest:,} more"] * (rest > 0))
