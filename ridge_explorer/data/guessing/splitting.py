"""Telling outputs from inputs, by the columns' names, files and values."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.names import listing, loose
from ridge_explorer.data.shapes import dependence, evenness, is_lopsided, wild
from ridge_explorer.data.table import Column, Table
from ridge_explorer.numerics.arrays import Array, Indices

# Evidence is in units of log-likelihood; positive means output.
_SURE = 10_000
_NAME_EVIDENCE = (
    (re.compile(r"(x|in|input|dv|var|param|theta|xi)s?\d+|(in|input|params?|dv)[_.: ].+"), -_SURE),
    (re.compile(r"(out|output|obj|objective|response|result|qoi|target)s?(\d*|[_.: ].+)"), _SURE),
    (re.compile(r"[yf]\d+|f|f\(x\)|c_?[dlm]|drag|lift|cost|loss|efficiency|yield|value"), 6),
    (re.compile(r"y|.*(stress|displacement|deflection|deformation).*"), 3),
)
_INPUT_FILE = re.compile(r"(?<![a-z])(x|in|inputs?|param\w*|doe|designs?|points)(?![a-z])")
_OUTPUT_FILE = re.compile(r"(?<![a-z])([yf]|out|outputs?|results?|responses?|qoi|values)(?![a-z])")
_CLEAR = 3
_MOST_RUNS = 1_000


@dataclass(frozen=True)
class Split:
    inputs: list[str]
    outputs: list[str]
    doubt: str | None = None


@dataclass(frozen=True)
class _Cut:
    """`apart` is the evidence in `score` that does not come from dependence between columns."""

    outputs: set[int]
    unsure: set[int]
    apart: float
    score: float


def block(column: Column) -> tuple[str, str]:
    """The file that a column came from, and the array in it if there was one."""
    stem = "" if column.named else re.sub(r"^column \d+$|_?\d+$", "", column.name)
    return column.source, stem


def block_label(column: Column) -> str:
    source, stem = block(column)
    return (stem or source.rsplit(".", 1)[0]).lower()


def split_columns(
    table: Table, names: Sequence[str], inputs: Collection[str], outputs: Collection[str]
) -> Split:
    """Divide `names`, which include the columns already known to be `inputs` and `outputs`."""
    fixed_inputs, fixed_outputs = set(inputs), set(outputs)
    free = [name for name in names if name not in fixed_inputs and name not in fixed_outputs]
    found, doubt = _by_block(table, names, free), None
    if found is None or (len(found) == len(free) and not inputs) or not (found or outputs):
        found, doubt = _by_values(table, names, free, fixed_inputs, fixed_outputs)
    chosen = fixed_outputs | set(found)
    return Split([n for n in names if n not in chosen], [n for n in names if n in chosen], doubt)


def sample(table: Table, names: Sequence[str]) -> Array:
    """Some of the rows, with gaps filled by the median and no run that is wild in many columns."""
    rows = np.random.default_rng(0).permutation(table.n_rows)[:_MOST_RUNS]
    values = table.matrix(names, rows)
    for column in values.T:
        present = np.abs(column) <= limits.MAGNITUDE
        column[~present] = np.median(column[present]) if present.any() else 0.0
    tame = wild(values).sum(axis=1) < max(2, len(names) / 4)
    return values[tame] if tame.sum() > 2 else values


def _by_block(table: Table, names: Sequence[str], free: list[str]) -> list[str] | None:
    """The outputs, where separate files or arrays are named for inputs and for outputs."""
    sides = {name: _side(block_label(table[name])) for name in names}
    arrays = {table[name].source for name in names if sides[name] < 0 and block(table[name])[1]}
    for name in names:
        if table[name].named and table[name].source in arrays:
            sides[name] = 1  # A vector beside a matrix of inputs.
    return [name for name in free if sides[name] > 0] if {*sides.values()} == {-1, 1} else None


def _side(label: str) -> int:
    return bool(_OUTPUT_FILE.search(label)) - bool(_INPUT_FILE.search(label))


def _by_values(
    table: Table, names: Sequence[str], free: list[str], inputs: set[str], outputs: set[str]
) -> tuple[list[str], str | None]:
    """The likeliest outputs: the last columns, the first, or those that stand out wherever."""
    counts = range(not outputs, len(free) + bool(inputs))
    if len(counts) < 2:
        return free[len(free) - max(counts, default=0) :], None
    known = [name for name in names if name in inputs]
    fixed, values = np.split(sample(table, known + free), [len(known)], axis=1)
    even = np.array([evenness(column) for column in values.T])
    own = _own_evidence(names, free, outputs, values, even, bool(known))
    designed = bool(known) or (even > 1).sum() >= max(2, len(free) / 4)

    def cut(order: Indices, prior: float) -> _Cut:
        ordered = np.hstack([fixed, values[:, order]])
        gains = dependence(ordered, 0.25 if designed else 0.7)[len(known) :]
        apart = prior + _from_end(own[order]) + _boundaries(table, [free[k] for k in order])
        return _best_cut(order, apart, apart + _from_end(gains), counts)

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
        unsure |= {k for k in chosen if own[k] < _SURE / 2}
    if not designed and len(chosen) > max(3, len(free) / 2):
        chosen, unsure = set(range(len(free) - counts[0], len(free))), chosen
    found = [free[k] for k in sorted(chosen)]
    doubt = (
        "Nothing marks which columns are outputs. Their values suggest "
        f"{listing([name for name in names if name in outputs] + found)}. "
        f"Check {listing([free[k] for k in sorted(unsure)])}."
    )
    return found, doubt if unsure else None


def _best_cut(order: Indices, apart: Array, scores: Array, counts: range) -> _Cut:
    """Entry k of each array is the evidence that the last k columns in `order` are the outputs."""
    count, second = counts[0] + np.argsort(-scores[counts], kind="stable")[:2]
    last = order[::-1].tolist()
    close = scores[count] - scores[second] < _CLEAR
    unsure = set(last[:count]) ^ set(last[:second]) if close else set()
    return _Cut(set(last[:count]), unsure, apart[count], scores[count])


def _from_end(evidence: Array) -> Array:
    return np.append(0, np.cumsum(evidence[::-1]))


def _own_evidence(
    names: Sequence[str],
    free: list[str],
    outputs: set[str],
    values: Array,
    even: Array,
    some_known: bool,
) -> Array:
    """What each column's name, place and spread say, apart from its dependence on the others."""
    among_even = some_known or (even > 2).sum() >= 2
    first_output = min((k for k, name in enumerate(names) if name in outputs), default=0)
    later = set(names[first_output:]) if first_output else set()
    evidence = -even.clip(0) - 0.5
    for k, name in enumerate(free):
        if not np.ptp(values[:, k]):
            continue
        label = name.lower() if "_" in name or " " in name else loose(name)
        evidence[k] += next((w for pattern, w in _NAME_EVIDENCE if pattern.fullmatch(label)), 0)
        evidence[k] += 3 * (name in later) + 4 * some_known
        if among_even and even[k] < -2:
            evidence[k] += 6 if is_lopsided(values[:, k]) else 0.4
    return evidence


def _boundaries(table: Table, names: Sequence[str]) -> Array:
    """Evidence that the last k columns are the outputs, because a file or array begins there."""
    blocks = [block(table[name]) for name in names]
    changes = [before != after for before, after in pairwise(blocks[::-1])]
    return 15.0 * np.array([False, *changes, False])
