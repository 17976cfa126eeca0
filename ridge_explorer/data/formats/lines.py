"""From the bytes of a text file to its lines, and from a line to its cells."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

from charset_normalizer import from_bytes

from ridge_explorer import limits
from ridge_explorer.data.formats.cells import SPREADSHEET_ERROR
from ridge_explorer.data.formats.layout import Row
from ridge_explorer.errors import InputError

SPACES = " "
COMMENT = re.compile(
    rf"\s*(?:(?!{SPREADSHEET_ERROR})[#%!]+|//|```|sep=.$|(?=[-=+|: ]*$).*[-=]{{3}})"
)
_SEPARATORS = ("\t", ";", "|", ",", SPACES)
_WORD = re.compile(r'"((?:[^"]|"")*)"|(\S+)')
_QUOTED = re.compile(r'(?<![^,;\t| ])"(?:[^"]|"")*+("|\Z)')
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\0\x1a\ufeff\u200b]")
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]
_LONGEST_LINE = 100 * limits.COLUMNS


def read_lines(content: bytes) -> list[str]:
    """One entry per line. A quoted cell that runs over several leaves blank entries after it."""
    # Digits and punctuation look "messy", so no reading is ruled out for that. Valid UTF-8 wins.
    readings = from_bytes(content, threshold=100, cp_isolation=_ENCODINGS)
    decoded = max(readings, key=lambda reading: reading.encoding == "utf_8", default=None)
    if decoded is None:
        raise InputError("The format is not recognised. If this is text, save it as UTF-8.")
    text = str(decoded)
    if any(character in text for character in "\x1b\0\x1a\ufeff\u200b"):
        text = _CONTROL.sub("", text)
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\u00a0", " ")
    limits.at_most(text.count("\n"), 2 * limits.ROWS, "lines")
    lines = text.split("\n")
    limits.at_most(max(map(len, lines)), _LONGEST_LINE, "characters in one line")
    if '"' in text:
        _join_quoted(lines)
    return lines


def split(line: str, separator: str) -> Row:
    comment = COMMENT.match(line)
    line = line[comment.end() :] if comment else line
    if separator == SPACES:
        cells = [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line)]
    elif '"' in line and len(line) < _LONGEST_LINE:
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error:
            cells = [line]
    else:
        cells = line.split(separator)
    limits.at_most(len(cells) - 1, limits.COLUMNS, "columns")
    return Row(tuple(cell.strip() for cell in cells), bool(comment), separator == SPACES)


def find_separator(lines: Sequence[str]) -> str:
    """The separator that leaves numbers whole and gives the most rows of one width."""
    lines = [line for line in lines if line.strip() and not COMMENT.match(line)]
    present = [s for s in _SEPARATORS if s == SPACES or any(s in line for line in lines)]
    if len(present) == 1:
        return SPACES
    rows = {separator: [split(line, separator) for line in lines] for separator in present}
    digits = {separator: _digits_in_numbers(rows[separator]) for separator in present}

    def merit(separator: str) -> tuple[bool, int]:
        widths = Counter(len(row.cells) for row in rows[separator] if "number" in row.kinds)
        width = max(widths, key=widths.__getitem__, default=0)
        whole = digits[separator] >= 0.6 * max(digits.values())
        if width < 2 and separator != SPACES:
            return False, 0
        return whole, sum(len(row.cells) == width for row in rows[separator])

    return max(present, key=merit)


def _digits_in_numbers(rows: Sequence[Row]) -> int:
    """How many groups of digits lie in cells that are numbers."""
    cells = (
        c for row in rows for c, held in zip(row.cells, row.kinds, strict=True) if held == "number"
    )
    return len(re.findall(r"\d+", " ".join(cells)))


def _join_quoted(lines: list[str]) -> None:
    for k, line in enumerate(lines):
        if line.count('"') % 2 and not COMMENT.match(line) and _is_open(line):
            for end in range(k + 2, min(k + 20, len(lines)) + 1):
                if not _is_open(joined := "\n".join(lines[k:end])):
                    lines[k:end] = [joined] + [""] * (end - k - 1)
                    break


def _is_open(line: str) -> bool:
    return "" in _QUOTED.findall(line)
