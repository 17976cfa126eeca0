"""Where the names, the units and the data are among the first rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import median_low

from ridge_explorer.data.domain.bounds import heads_bounds
from ridge_explorer.data.formats import ansys
from ridge_explorer.data.formats.cells import Kind, Mark, decimal_marks, kind
from ridge_explorer.errors import InputError

_SYMBOL = (
    r"(?:[kMGcmµμun]?(?:m|g|s|N|Pa|J|W|V|A|K|Hz|l|L|mol|bar|Nm|Wh|Ohm|Ω)|°[CF]?|deg\w*|rad|rpm|psi"
    r"|ksi|in|ft|lbf?|h|min|sec|C|t|dB|pcs|counts?|units?|none|EUR|USD|[-–%1$€])(?:\^?-?[\d²³])?"
)
_UNIT = re.compile(rf"\[.*\]|\(.*\)|{_SYMBOL}(?:[/*·. ]{_SYMBOL}){{0,4}}")
_QUANTITY = re.compile(r"[-+−<>~]?\.?\d")


@dataclass(frozen=True)
class Row:
    """`prose` is set where only spaces separate the cells, so that any sentence makes a row."""

    cells: tuple[str, ...]
    comment: bool = False
    prose: bool = False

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


@dataclass(frozen=True)
class Layout:
    """`start` is the position of the first row of data, and `numeric` are the columns of numbers.

    `labels` are the forms of the text in the first column, `commented` says that the header is
    behind a comment sign, and `legend` gives the names and units that codes in it stand for.
    """

    start: int
    names: tuple[str, ...]
    units: tuple[str, ...]
    mark: Mark | None
    numeric: frozenset[int]
    labels: frozenset[tuple[int, str]]
    commented: bool = False
    legend: Mapping[str, tuple[str, str]] = field(default_factory=dict)

    @cached_property
    def of_bounds(self) -> bool:
        return heads_bounds(self.names)

    def heading(self, column: int) -> tuple[str, str]:
        """A column's name and unit, either of which may be empty."""
        name, unit = (
            cells[column] if column < len(cells) else "" for cells in (self.names, self.units)
        )
        name, listed = self.legend.get(name, (name, ""))
        return name, unit or listed

    def is_wordy_run(self, row: Row) -> bool:
        """Whether a row with no plain number is a run, such as one with only a name and a note."""
        filled = {k: cell for k, cell in enumerate(row.cells) if cell}
        if not filled or row.comment or (row.prose and row.width != len(self.names or row.cells)):
            return False
        first = min(filled)
        form = _form(filled[first])
        if (form and (first, form) in self.labels) or (self.of_bounds and len(filled) > 1):
            return True
        values = [filled[k] for k in self.numeric & filled.keys()]
        if not values:
            return len(filled) > 1 and any(column == first for column, _ in self.labels)
        return len(filled) > 1 and all(map(_QUANTITY.match, values)) and not are_units(row)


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
        if values + headed * bool(values) <= held["word"] or are_units(row):
            break
        if not headed and (_counts_columns(row, filled) or len(row.cells) < len(rows[start].cells)):
            break
        start = k
    return start


def find_layout(rows: Sequence[Row], start: int) -> Layout:
    """Names and units from the rows above `start`, the last of which may prove to be runs."""
    data = [row for row in rows[start:] if not row.comment and row.is_run]
    marks = decimal_marks(cell for row in data for cell in row.cells)
    tally = Counter((k, held) for row in data for k, held in enumerate(row.kinds))
    numeric = frozenset(k for k, _ in tally if tally[k, "number"] > tally[k, "word"])
    firsts = (next((k, cell) for k, cell in enumerate(row.cells) if cell) for row in data)
    labels = frozenset((k, _form(cell)) for k, cell in firsts if k not in numeric)
    layout = Layout(start, (), (), marks.pop() if len(marks) == 1 else None, numeric, labels)
    above = [k for k in range(start) if rows[k].width]
    bounds = [k for k in above if heads_bounds(rows[k].cells)]
    trial = replace(layout, names=rows[bounds[0]].cells) if bounds else layout
    while above[1:] and above[-1] not in bounds[:1] and trial.is_wordy_run(rows[above[-1]]):
        if are_units(rows[above[-1]]) or max(rows[k].width for k in above[:-1]) <= max(
            numeric or {0}
        ):
            break
        start = above.pop()
    return _with_header(replace(layout, start=start), [rows[k] for k in above], data)


def bare_units(row: Row) -> tuple[str, ...]:
    bare = (re.sub(r"^[\[(](.*)[\])]$", r"\1", cell) for cell in row.cells)
    return tuple("" if cell in ("-", "–", "1") else cell for cell in bare)


def _form(label: str) -> str:
    """BRK-007 and BRK-120 have one form. Labels with no number in them all have the empty one."""
    return re.sub(r"\d+", "0", label) if re.search(r"\d", label) else ""


def _with_header(layout: Layout, above: Sequence[Row], data: Sequence[Row]) -> Layout:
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
        return layout
    best = max(
        candidates,
        key=lambda k: (
            not _bracketed(above[k]),
            not (above[k].comment or are_units(above[k])),
            min(_distinct(above[k]), len(used)) - (above[k].width > width),
            -k if are_units(above[k]) else k,
        ),
    )
    names = above[best].cells[: above[best].width]
    return replace(
        layout,
        names=names,
        units=_units(names, above[best + 1 :]),
        commented=above[best].comment,
        legend=ansys.parameters(cell for row in above[:best] for cell in row.cells),
    )


def _distinct(row: Row) -> int:
    """How many different names the row could supply. Settings like I=3 are not names."""
    names = {cell for cell in row.cells if cell and not re.match(r"\w+=", cell)}
    return len(names) if "word" in row.kinds else 0


def _one_name_and_labels(row: Row, used: set[int]) -> bool:
    """pandas writes no name over the row labels beside a single column."""
    return used == {0, 1} and row.width == 2 and not row.cells[0]


def _bracketed(row: Row) -> bool:
    return all(cell[0] in "[(" for cell in row.cells if cell)


def are_units(row: Row) -> bool:
    cells = [cell for cell in row.cells if cell]
    fitting = sum(len(cell) < 40 and bool(_UNIT.fullmatch(cell)) for cell in cells)
    worded = "word" in row.kinds or set(cells) == {"-"}
    return worded and 3 * fitting >= 2 * len(cells)


def _units(names: Sequence[str], after: Sequence[Row]) -> tuple[str, ...]:
    """From a row under the names."""
    fitting = (r for r in after if are_units(r) or (not r.comment and 1 < r.width <= len(names)))
    return max(map(bare_units, fitting), key=any, default=())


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
