"""Numbers as people and programs write them in a cell."""

import math
import re
from collections.abc import Iterable
from typing import Literal
from unicodedata import normalize

Mark = Literal[".", ","]
Kind = Literal["empty", "number", "missing", "word"]

SPREADSHEET_ERROR = r"#(?:DIV/0!|N/A|NV|NUM!|ZAHL!|VALUE!|WERT!|REF!|NAME\?|NULL!)"
_MISSING = re.compile(
    rf"{SPREADSHEET_ERROR}|[-+]?(?:nan(?:\(\w*\))?|inf(?:inity)?|∞|1\.#\w+)|n/?a|<na>|n\.a\.|null"
    r"|none|missing|fail(?:ed|ure)?|err(?:or)?|diverged|crash(?:ed)?|timeout|[-–—?*.]+",
    re.IGNORECASE,
)
_PLAIN_SIGNS = str.maketrans("−–Dd'’", "--ee  ")
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} ]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_OTHER_FORMS = (
    (re.compile(r"\(([\d.][^()]*)\)"), r"-\1"),
    (re.compile(r"([\d.,]+)-"), r"-\1"),
    (re.compile(r"([-+]?\d?\.\d+)([-+]\d{3})"), r"\1e\2"),  # Fortran drops the E from 1.0E-100.
)
_LONGEST = 400
_DIGITS = r"(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
COMPLEX = re.compile(rf"\(?[-+]?{_DIGITS} ?[-+] ?{_DIGITS}[ij]\)?")
LIST = re.compile(rf"\[(?:[\s,;\[\]]*+(?:[-+]?{_DIGITS}|nan|NaN)(?=[\s,;\]]))*+[\s,;\[\]]*\]")


def number(cell: str, mark: Mark) -> float:
    """The cell's value with this decimal mark, or NaN."""
    if len(cell) > _LONGEST:
        return math.nan
    plain = normalize("NFKC", cell).strip().translate(_PLAIN_SIGNS)
    if not _NUMBER[mark].fullmatch(plain):
        forms = (m.expand(to) for form, to in _OTHER_FORMS if (m := form.fullmatch(plain)))
        plain = next(forms, "")
        if not _NUMBER[mark].fullmatch(plain):
            return math.nan
    return float(plain.replace(" ", "").replace("," if mark == "." else ".", "").replace(",", "."))


def kind(cell: str) -> Kind:
    """What a cell holds. "missing" is any of the usual ways to write that a run has no value."""
    cell = cell.strip()
    if not cell:
        return "empty"
    if not (math.isnan(number(cell, ".")) and math.isnan(number(cell, ","))):
        return "number"
    if "." in cell and (LIST.fullmatch(cell) or COMPLEX.fullmatch(cell)):
        return "number"  # With no point, [1] may be a unit.
    return "missing" if _MISSING.fullmatch(cell) else "word"


def decimal_marks(cells: Iterable[str]) -> set[Mark]:
    """The marks that some cell proves: 12,5 and 1.234,5 prove a comma, 1,234 proves nothing."""
    marks: set[Mark] = set()
    for cell in cells:
        if "," in cell or ("." in cell and "." not in marks):
            point, comma = not math.isnan(number(cell, ".")), not math.isnan(number(cell, ","))
            if point != comma:
                marks.add("." if point else ",")
    return marks
