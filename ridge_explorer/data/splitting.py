"""Telling outputs from inputs, by the columns' names, files and values."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.names import listing, loose
from ridge_explorer.data.shapes import dependence, evenness, is_lopsided, wild
from ridge_explorer.data.table import Column, Table
from ridge_explorer.numerics.arrays import Array

# Evidence is in units of log-likelihood; positive means output.
_NAME_EVIDENCE = (
    (re.compile(r"(x|in|input|dv|var|param|theta|xi)s?\d+|(in|input|param|dv)[_.: ].+"), -30),
    (re.compile(r"(out|output|obj|objective|response|result|qoi|target)s?(\d*|[_.: ].+)"), 30),
    (re.compile(r"[yf]\d+|f|f\(x\)|c_?[dlm]|drag|lift|cost|loss|efficiency|yield"), 6),
    (re.compile(r"y|.*(stress|displacement|deflection|deformation).*"), 3),
)
_INPUT_FILE = re.compile(r"(?<![a-z])(x|in|inputs?|param\w*|doe|designs?|points)(?![a-z])")
_OUTPUT_FILE = re.compile(r"(?<![a-z])([yf]|out|outputs?|results?|responses?|qoi|values)(?![a-z])")
_CLEAR = 5
_MOST_RUNS = 1_000


@dataclass(frozen=True)
class Split:
    inputs: list[str]
    outputs: list[str]
    doubt: str | None = None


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
    labels = {name: block_label(table[name]) for name in names}
    if len(set(labels.values())) < 2:
        return None
    sides = {
        label: bool(_OUTPUT_FILE.search(label)) - bool(_INPUT_FILE.search(label))
        for label in set(labels.values())
    }
    if -1 in sides.values() and 1 in sides.values() and 0 not in sides.values():
        return [name for name in free if sides[labels[name]] == 1]
    return None


def _by_values(
    table: Table, names: Sequence[str], free: list[str], inputs: set[str], outputs: set[str]
) -> tuple[list[str], str | None]:
    """The likeliest outputs: the last columns, the first, or those that stand out wherever."""
    fewest, most = int(not outputs), len(free) - (not inputs)
    if most <= fewest:
        return free[len(free) - max(most, 0) :], None
    known = [name for name in names if name in inputs]
    values = sample(table, known + free)
    even = np.array([evenness(column) for column in values.T[len(known) :]])
    own = _own_evidence(table, names, free, outputs, values[:, len(known) :], even, bool(known))
    forward = np.arange(len(free))
    options: dict[frozenset[int], float] = {}
    for order, penalty in (
        (forward, 0),
        (forward[::-1], 6),
        (np.argsort(own > 0, kind="stable"), 10),
    ):
        gains = dependence(values[:, [*range(len(known)), *(len(known) + order)]])[len(known) :]
        scores = np.append(0, np.cumsum((gains + own[order])[::-1])) - penalty
        scores[1:] += _boundaries(table, [free[k] for k in order])[::-1]
        for count in fewest + np.argsort(-scores[fewest : most + 1], kind="stable")[:2]:
            key = frozenset(order[len(order) - count :].tolist())
            options[key] = max(options.get(key, -np.inf), scores[count])
    best, second = sorted(options, key=options.__getitem__, reverse=True)[:2]
    designed = [own[k] < -2 for k in forward if k not in best]
    if len(best) > 1 and not known and np.mean(designed) < 0.5 and len(best) >= len(designed):
        found = free[len(free) - fewest :]
        return found, (
            "The columns do not look like a sampled design followed by its results, so "
            f"all but {listing(found or sorted(outputs))} were taken as inputs. Is that right?"
        )
    found = [free[k] for k in sorted(best)]
    if options[best] - options[second] >= _CLEAR and all(own[k] > -_CLEAR for k in best):
        return found, None
    unsure = [free[k] for k in sorted(best ^ second)]
    return found, (
        f"Nothing marks which columns are outputs. Their values suggest "
        f"{listing([name for name in names if name in outputs] + found)}. Check {listing(unsure)}."
    )


def _own_evidence(
    table: Table,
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
            evidence[k] += 6 if is_lopsided(values[:, k]) else 1
    return evidence


def _boundaries(table: Table, names: Sequence[str]) -> Array:
    """Evidence that the outputs begin at each column, because a new file or array does."""
    blocks = [block(table[name]) for name in names]
    return 15.0 * np.array([k > 0 and blocks[k] != blocks[k - 1] for k in range(len(blocks))])
