"""Telling outputs from inputs, by the columns' names, files and values."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ridge_explorer.data.guessing.evidence import (
    SURE,
    block,
    boundaries,
    categories,
    name_evidence,
    own_evidence,
    sample,
    series,
    side,
)
from ridge_explorer.data.names import listing
from ridge_explorer.data.shapes import dependence, evenness
from ridge_explorer.data.table import Column, Table
from ridge_explorer.numerics.arrays import Array, Indices

_CLEAR = 3


@dataclass(frozen=True)
class Partition:
    inputs: list[str]
    outputs: list[str]
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Cut:
    """`apart` is the evidence in `score` that does not come from dependence between columns."""

    outputs: set[int]
    unsure: set[int]
    apart: float
    score: float


def split_columns(
    table: Table, names: Sequence[str], inputs: Collection[str], outputs: Collection[str]
) -> Partition:
    """Divide `names`, which include the columns already known to be `inputs` and `outputs`."""
    fixed_inputs, fixed_outputs = set(inputs), set(outputs)
    free = [name for name in names if name not in fixed_inputs and name not in fixed_outputs]
    found, warning = _by_block(table, names, free), None
    if found is None or (len(found) == len(free) and not inputs) or not (found or outputs):
        found, warning = _by_values(table, names, free, fixed_inputs, fixed_outputs)
    chosen = fixed_outputs | set(found)
    warnings = (warning,) if warning else ()
    return Partition(
        [n for n in names if n not in chosen], [n for n in names if n in chosen], warnings
    )


def _by_block(table: Table, names: Sequence[str], free: list[str]) -> list[str] | None:
    """The outputs, where separate files or arrays are named for inputs and for outputs."""
    sides = {name: side(table[name]) for name in names}
    arrays = {table[name].source for name in names if sides[name] < 0 and block(table[name])[1]}
    for name in names:
        if table[name].named and table[name].source in arrays:
            sides[name] = 1  # A vector beside a matrix of inputs.
    return [name for name in free if sides[name] > 0] if {*sides.values()} == {-1, 1} else None


def _by_values(
    table: Table, names: Sequence[str], free: list[str], inputs: set[str], outputs: set[str]
) -> tuple[list[str], str | None]:
    """The likeliest outputs: the last columns, the first, or those that stand out wherever."""
    counts = range(not outputs, len(free) + bool(inputs))
    if len(counts) < 2:
        return free[len(free) - max(counts, default=0) :], None
    known = [name for name in names if name in inputs]
    data, rows = sample(table, known + free)
    fixed, values = (
        np.hstack([categories(table, rows), data[:, : len(known)]]),
        data[:, len(known) :],
    )
    columns = [table[name] for name in free]
    even = np.array([evenness(column) for column in values.T])
    own = own_evidence(names, free, outputs, values, even, bool(known))
    designed = bool(known) or int((even > 1).sum()) >= max(2, len(free) / 4)

    def cut(order: Indices, prior: float) -> _Cut:
        gains = dependence(np.hstack([fixed, values[:, order]]), designed)[fixed.shape[1] :]
        apart = prior + _from_end(own[order]) + boundaries([columns[k] for k in order])
        found = _best_cut(order, apart, apart + _from_end(gains), counts)
        dependent = {k for k in order[gains > _CLEAR].tolist() if own[k] > -SURE / 2}
        return replace(found, unsure=found.unsure | (dependent - found.outputs))

    forward = np.arange(len(free))
    best = cut(forward, 0)
    for rival in cut(forward[::-1], -4), cut(np.argsort(own > 0, kind="stable"), -6):
        # Dependence is mutual, so it cannot decide alone between one order and another.
        lead = min(rival.apart - best.apart, rival.score - best.score)
        disputed = rival.outputs ^ best.outputs if abs(lead) < _CLEAR else set()
        best = rival if lead > 0 else best
        best = replace(best, unsure=best.unsure | disputed)
    chosen = best.outputs
    unsure = best.unsure | {
        k for k, e in enumerate(own) if (e < -2 * _CLEAR if k in chosen else e > 2)
    }
    if chosen != set(range(len(free) - len(chosen), len(free))):
        unsure |= {k for k in chosen if own[k] < SURE / 2}
    if not known and not _marked(columns, chosen, even):
        # Values that are not spread as a design's are cannot show where the inputs end.
        last = max(set(range(len(free))) - chosen)
        unsure |= {last, *(sorted(chosen)[:1] if len(chosen) > 1 else ())}
        if not designed and len(chosen) > max(3, len(free) / 2):
            chosen, unsure = set(range(len(free) - counts[0], len(free))), chosen
    found = [free[k] for k in sorted(chosen)]
    warning = (
        "Nothing marks which columns are outputs. Their values suggest "
        f"{listing([name for name in names if name in outputs] + found)}. "
        f"Check {listing([free[k] for k in sorted(unsure)])}."
    )
    return found, warning if unsure else None


def _marked(columns: Sequence[Column], outputs: set[int], even: Array) -> bool:
    """Whether files, names or evenly spread inputs bear out this choice of outputs."""
    rest = [k for k in range(len(columns)) if k not in outputs]
    ours, theirs = [columns[k] for k in outputs], [columns[k] for k in rest]
    if all(name_evidence(c.name) < 0 for c in theirs) or all(
        name_evidence(c.name) > 3 for c in ours
    ):
        return True
    stems = set(map(series, ours)), set(map(series, theirs))
    numbered = None not in stems[0] | stems[1] and stems[0].isdisjoint(stems[1])
    apart = set(map(block, ours)).isdisjoint(map(block, theirs))
    return numbered or apart or int((even[rest] > 1).sum()) >= max(2, len(rest) / 2)


def _best_cut(order: Indices, apart: Array, scores: Array, counts: range) -> _Cut:
    """Entry k of each array is the evidence that the last k columns in `order` are the outputs."""
    count, second = counts[0] + np.argsort(-scores[counts], kind="stable")[:2]
    last = order[::-1].tolist()
    close = scores[count] - scores[second] < _CLEAR
    unsure = set(last[:count]) ^ set(last[:second]) if close else set()
    return _Cut(set(last[:count]), unsure, apart[count], scores[count])


def _from_end(evidence: Array) -> Array:
    return np.append(0, np.cumsum(evidence[::-1]))
