"""The names and conditions that a script or a command gives, matched to a study's columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ridge_explorer.data.domain import Value
from ridge_explorer.data.names import Lookup, listing, shortened
from ridge_explorer.data.roles import Along
from ridge_explorer.data.summaries import parse_summary
from ridge_explorer.errors import InputError
from ridge_explorer.study.curve_edits import output_for
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.study.decisions import Condition, Objective, SecondObjective

type Names = str | Sequence[str] | None


def as_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names if names is not None else ())


def output_named(dataset: Dataset, name: str) -> str:
    """An output by any spelling of its name, or of the summary of a curve that it is."""
    found = Lookup(dataset.outputs)(name)
    if not found and (summary := parse_summary(name, dataset.curves)):
        found = output_for(dataset, summary)
    if found:
        return found
    if curve := curve_named(dataset, name):
        middle = dataset.curves[curve].positions[len(dataset.curves[curve].columns) // 2]
        raise InputError(
            f"{curve} is a curve, and this needs one number from it, such as max({curve}), "
            f"mean({curve}) or {curve}({middle:.6g})."
        )
    outputs = listing([*dataset.outputs, *dataset.curves], 30)
    raise InputError(f"{shortened(name)!r} is not an output. The outputs are: {outputs}.")


def curve_named(dataset: Dataset, name: str | None) -> str | None:
    return Lookup(dataset.curves)(name) if name and name not in dataset.outputs else None


def new_summaries(dataset: Dataset, names: Iterable[str]) -> tuple[Along, ...]:
    """The summaries of curves that are among `names` and are not outputs yet."""
    find = Lookup(dataset.outputs)
    found = (parse_summary(name, dataset.curves) for name in names if not find(name))
    return tuple(dict.fromkeys(s for s in found if s and not output_for(dataset, s)))


def subjects(texts: Names) -> list[str]:
    """What each condition is about."""
    return [Condition.parse(text).output for text in as_list(texts)]


def conditions(dataset: Dataset, texts: Names) -> tuple[Condition, ...]:
    parsed = map(Condition.parse, as_list(texts))
    return tuple(replace(c, output=output_named(dataset, c.output)) for c in parsed)


def by_input[T](dataset: Dataset, values: Mapping[str, T], what: str) -> dict[str, T]:
    find = Lookup(dataset.inputs)
    if unknown := [name for name in values if not find(name)]:
        raise InputError(f"Only inputs can {what}, and '{unknown[0]}' is not one.")
    return {str(find(name)): value for name, value in values.items()}


def objective(
    dataset: Dataset,
    minimize: Names,
    maximize: Names,
    limits: Names,
    locked: Mapping[str, Value] | None = None,
    min_yield: float | None = None,
) -> tuple[Objective, str | None]:
    """The objective, and the output that it is about if one was named."""
    wanted = [
        SecondObjective(output_named(dataset, name), maximise)
        for names, maximise in ((minimize, False), (maximize, True))
        for name in as_list(names or None)
    ]
    if len(wanted) > 2 or len({each.output for each in wanted}) < len(wanted):
        raise InputError("Name at most two outputs, each to minimize or maximize, not both.")
    first, second = [*wanted, None, None][:2]
    held, stated = by_input(dataset, dict(locked or {}), "be locked"), conditions(dataset, limits)
    found = Objective(bool(first and first.maximise), stated, held, True, min_yield, second)
    return found, first.output if first else None
