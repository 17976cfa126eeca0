"""What a column's name, file and values say about its being an output.

Evidence is in units of log-likelihood, and positive means output.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.names import level_key, loose
from ridge_explorer.data.shapes import is_lopsided, wild
from ridge_explorer.data.table import Column, Table
from ridge_explorer.numerics.arrays import Array, Indices

SURE = 10_000
_NAME_EVIDENCE = (
    (re.compile(r"(x|in|input|dv|var|param|theta|xi)s?\d+|(in|inputs?|params?|dv)[_.: ].+"), -SURE),
    (re.compile(r"(out|output|obj|objective|response|result|qoi|target)s?(\d*|[_.: ].+)"), SURE),
    (re.compile(r"[yf]_?\d+|f|f\(x\)|c_?[dlm]|drag|lift|cost|loss|efficiency|yield|value"), 6),
    (re.compile(r"y|.*(stress|displacement|deflection|deformation).*"), 3),
)
_INPUT_FILE = re.compile(r"(?<![a-z])(x|in|inputs?|par|param\w*|doe|designs?|points)(?![a-z])")
_OUTPUT_FILE = re.compile(
    r"(?<![a-z])([yf]|out|outputs?|obs|observations|results?|responses?|qoi|values)(?![a-z])"
)
_MOST_RUNS = 1_000
_MOST_LEVELS = 12


def block(column: Column) -> tuple[str, str]:
    """The file that a column came from, and the array in it if there was one."""
    stem = "" if column.named else re.sub(r"^column \d+$|_?\d+$", "", column.name)
    return column.source, stem


def block_label(column: Column) -> str:
    source, stem = block(column)
    return (stem or source.rsplit(".", 1)[0]).lower()


def side(column: Column) -> int:
    """1 if the column's file or array is named for outputs, -1 if for inputs, or else 0."""
    label = block_label(column)
    return bool(_OUTPUT_FILE.search(label)) - bool(_INPUT_FILE.search(label))


def series(column: Column) -> str | None:
    """What a numbered name shares with the rest of its series: lev1_4 and lev2_1 give "lev0_0"."""
    return (
        re.sub(r"\d+", "0", column.name) if column.named and re.search(r"\d", column.name) else None
    )


def sample(
    table: Table, names: Sequence[str], among: Indices | None = None
) -> tuple[Array, Indices]:
    """Some rows' values and positions. Gaps hold the median, and no run is wild in many columns."""
    rows = np.random.default_rng(0).permutation(table.n_rows if among is None else among)
    rows = rows[:_MOST_RUNS]
    values = table.matrix(names, rows)
    for column in values.T:
        present = np.abs(column) <= limits.MAGNITUDE
        column[~present] = np.median(column[present]) if present.any() else 0.0
    tame = wild(values).sum(axis=1) < max(2, len(names) / 4)
    return (values[tame], rows[tame]) if tame.sum() > 2 else (values, rows)


def categories(table: Table, rows: Indices) -> Array:
    """Indicators of the levels of text columns such as a material, on which outputs depend too."""
    indicators = []
    for column in table.columns:
        cells = np.array([level_key(column.text[row]) for row in rows] if column.text else [])
        levels = np.unique(cells)
        if len(levels) <= min(_MOST_LEVELS, len(rows) / 8) and "" not in levels:
            indicators += [cells == level for level in levels[1:]]
    return np.array(indicators, dtype=float).reshape(-1, len(rows)).T[:, : len(rows) // 4]


def name_evidence(name: str) -> int:
    label = name.lower() if "_" in name or " " in name else loose(name)
    return next((weight for pattern, weight in _NAME_EVIDENCE if pattern.fullmatch(label)), 0)


def own_evidence(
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
        evidence[k] += name_evidence(name) + 3 * (name in later) + 4 * some_known
        if among_even and even[k] < -2:
            evidence[k] += 6 if is_lopsided(values[:, k]) else 0.4
    return evidence


def boundaries(columns: Sequence[Column]) -> Array:
    """Evidence that the last k columns are the outputs.

    It is for a place where a file or an array begins, and against one inside a numbered series,
    unless that series is all there is. Where there are several series, none is divided.
    """
    sizes = Counter(map(series, columns))
    several = sum(size > 1 for stem, size in sizes.items() if stem) > 1
    inside = -SURE / 10 if several else -6.0 * (len(sizes) > 1)

    def between(before: Column, after: Column) -> float:
        if block(before) != block(after):
            return 15.0
        return inside if series(before) and series(before) == series(after) else 0.0

    return np.array([0.0, *(between(*pair) for pair in pairwise(columns[::-1])), 0.0])
