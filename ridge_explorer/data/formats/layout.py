"""Where the names, the units and the data are among the first rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median_low

import numpy as np

from ridge_explorer.data.columns import make_column
from ridge_explorer.data.formats.cells import Kind, Mark, decimal_marks, kind
from ridge_explorer.data.table import Table, tabulate
from ridge_explorer.errors import InputError
from ridge_explorer.progress import track

_SYMBOL = (
    r"(?:[kMGcmµμun]?(?:m|g|s|N|Pa|J|W|V|A|K|Hz|l|L|mol|bar|Nm|Wh|Ohm|Ω)|°[CF]?|deg\w*|rad|rpm|psi"
    r"|ksi|in|ft|lbf?|h|min|sec|C|t|dB|pcs|counts?|units?|none|EUR|USD|[-–%1$€])(?:\^?-?[\d²³])?"
)
_UNIT = re.compile(rf"\[.*\]|\(.*\)|{_SYMBOL}(?:[/*·. ]{_SYMBOL}){{0,4}}")
_ANSYS_PARAMETER = re.compile(r"(P\d+) - .*\[(.*)\]")
_SUMMARY = re.compile(r"(totals?|sum|mean|average|avg|median|std|stdev|min|max):?", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    cells: tuple[str, ...]
    comment: bool = False

    @cached_property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(map(kind, self.cells))

    @cached_property
    def width(self) -> int:
        """The number of cells up to the last that holds anything."""
        return max((k + 1 for k, cell in enumerate(self.cells) if cell), default=0)

    @property
    def is_run(self) -> bool:
        """False for a blank row, a note or a repeated header."""
        return "number" in self.kinds or "missing" in self.kinds

    @property
    def is_summary(self) -> bool:
        return bool(_SUMMARY.fullmatch(next(filter(None, self.cells), "")))


@dataclass(frozen=True)
class Layout:
    """`start` is the position of the first row of data."""

    start: int
    names: tuple[str, ...]
    units: tuple[str, ...]
    mark: Mark | None


def first_run(rows: Sequence[Row]) -> int:
    """The position of the first row of data."""
    filled = [row for row in rows if not row.comment and "number" in row.kinds]
    if not filled:
        raise InputError("There are no rows of numbers.")
    later = filled[len(filled) // 3 :]
    tally = Counter((k, held) for row in later for k, held in enumerate(row.kinds))
    textual = {k for k, _ in tally if tally[k, "word"] > tally[k, "number"]}
    usual = median_low(row.kinds.count("number") for row in later)

    def counts(row: Row) -> Counter:
        return Counter(held for k, held in enumerate(row.kinds) if k not in textual)

    def solid(row: Row) -> bool:
        held = counts(row)
        return not row.comment and held["number"] >= 0.6 * usual and held["word"] < held["number"]

    start = next((k for k, row in enumerate(rows) if solid(row)), rows.index(filled[0]))
    named = any(_distinct(row) >= max(2, rows[start].width - 1) for row in rows[:start])
    labelled = any(held == "word" and k in textual for k, held in enumerate(rows[start].kinds))
    if not named and not labelled and _counts_columns(rows[start], filled):
        return start + 1
    above = [k for k in range(start) if rows[k].width and not rows[k].comment]
    for k in reversed(above):  # The first runs may have failed.
        held, row = counts(rows[k]), rows[k]
        headed = k > above[0] and rows[above[0]].width >= row.width
        values = held["number"] + (held["missing"] if held["number"] or not held["word"] else 0)
        if values + headed * bool(values) <= held["word"] or _are_units(row):
            break
        if not headed and (_counts_columns(row, filled) or len(row.cells) < len(rows[start].cells)):
            break
        start = k
    return start


def find_layout(rows: Sequence[Row], start: int) -> Layout:
    """Names and units from the rows above `start`."""
    data = [row for row in rows[start:] if not row.comment and row.is_run]
    marks = decimal_marks(cell for row in data for cell in row.cells)
    mark = marks.pop() if len(marks) == 1 else None
    above = [row for row in rows[:start] if row.width]
    used = {k for row in data for k, cell in enumerate(row.cells) if cell}
    width = max((row.width for row in data[:5]), default=0)
    candidates = [
        k
        for k, row in list(enumerate(above))[-6:]
        if (row.width == width or not row.comment)
        and _distinct(row) >= (1 if _one_name_and_labels(row, used) else min(2, len(used)))
        and (2 * _distinct(row) >= len(used) or row.width >= width)
    ]
    if not candidates or (_counts_columns(above[-1], data) and "word" not in above[-1].kinds):
        return Layout(start, (), (), mark)
    best = max(
        candidates,
        key=lambda k: (
            not _bracketed(above[k]),
            not (above[k].comment or _are_units(above[k])),
            min(_distinct(above[k]), len(used)) - (above[k].width > width),
            -k if _are_units(above[k]) else k,
        ),
    )
    names = above[best].cells[: above[best].width]
    return Layout(start, names, _units(names, above[:best], above[best + 1 :]), mark)


def build_table(layout: Layout, cells: Sequence[np.ndarray], source: str) -> Table:
    """The table of these columns of cells, without those that have neither name nor content."""
    names, units = dict(enumerate(layout.names)), dict(enumerate(layout.units))
    columns = []
    for k in track(range(len(cells)), f"Reading {source}"):
        name = names.get(k, "")
        column = make_column(
            name or f"column {k + 1}", cells[k], source, units.get(k, ""), layout.mark
        )
        if name or column.text is not None or np.isfinite(column.values).any():
            columns.append(replace(column, named=bool(name)))
    return tabulate(columns)


def summary_rows(last: Sequence[Row], layout: Layout) -> int:
    """How many of a table's last rows are totals or averages of the rest."""
    if {"lower", "min"} & {name.lower() for name in layout.names}:
        return 0  # In a bounds file, "mean" or "total" is the name of an input.
    return next((k for k, row in enumerate(reversed(last)) if not row.is_summary), 0)


def _distinct(row: Row) -> int:
    """How many different names the row could supply. Settings like I=3 are not names."""
    names = {cell for cell in row.cells if cell and not re.match(r"\w+=", cell)}
    return len(names) if "word" in row.kinds else 0


def _one_name_and_labels(row: Row, used: set[int]) -> bool:
    """pandas writes no name over the row labels beside a single column."""
    return used == {0, 1} and row.width == 2 and not row.cells[0]


def _bracketed(row: Row) -> bool:
    return all(cell[0] in "[(" for cell in row.cells if cell)


def _are_units(row: Row) -> bool:
    cells = [cell for cell in row.cells if cell]
    fitting = sum(len(cell) < 40 and bool(_UNIT.fullmatch(cell)) for cell in cells)
    worded = "word" in row.kinds or set(cells) == {"-"}
    return worded and 3 * fitting >= 2 * len(cells)


def _units(names: Sequence[str], before: Sequence[Row], after: Sequence[Row]) -> tuple[str, ...]:
    """From a row under the names, or from the comments of an Ansys design-point log."""
    for row in after:
        if _are_units(row) or (not row.comment and 1 < row.width <= len(names)):
            bare = (re.sub(r"^[\[(](.*)[\])]$", r"\1", cell) for cell in row.cells)
            return tuple("" if cell in ("-", "–", "1") else cell for cell in bare)
    found = (_ANSYS_PARAMETER.fullmatch(cell[:200]) for row in before for cell in row.cells)
    units = {match[1]: match[2] for match in found if match}
    return tuple(units.get(name, "") for name in names)


def _counts_columns(row: Row, data: Sequence[Row]) -> bool:
    """Whether this is a header like the 0, 1, 2, … that pandas writes over nameless columns."""
    places = [k for k, held in enumerate(row.kinds) if held == "number"]
    labels = [row.cells[k] for k in places]
    first = int(labels[:1] == ["1"] and len(labels) > 3)
    if not labels or labels != [str(first + k) for k in range(len(labels))]:
        return False
    others = [other for other in data if other is not row]
    if not others or any(other.width > row.width for other in others):
        return False
    fractional = not any(
        all(cell.lstrip("-").isdigit() for cell in other.cells[places[0] : places[-1] + 1])
        for other in others
    )
    return fractional or (not first and (len(labels) > 3 or not row.cells[0]))
