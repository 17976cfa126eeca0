"""Tables in delimited or space-separated text."""

import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ridge_explorer.data.formats.blocks import Block, Sorter
from ridge_explorer.data.formats.layout import Layout, Row, find_layout, first_run
from ridge_explorer.data.formats.lines import COMMENT, SPACES, find_separator, read_lines, split
from ridge_explorer.data.formats.stacking import build_table
from ridge_explorer.data.table import Table, check_size
from ridge_explorer.errors import InputError
from ridge_explorer.progress import checkpoint

_HEAD_CHARACTERS = 30_000
_CHUNK_CELLS = 200_000
_LABEL = re.compile(r"^\s*\w+\s*[=:]\s*")
_ONLY_NUMBERS = re.compile(r'[-+\d.eE,;\s"]+')
_SEPARATED = re.compile(r"\d[,;\s].*?\d[,;\s]")
_LIST = re.compile(r"\[+[-+\d.eE, ]+\],?")
_BARE_COMMA = re.compile(r",(?! |[^()\[\]]{0,200}[)\]])")
_REMARK = re.compile(r"\s[#!]\s.*")


def read_text(source: str, content: bytes) -> Table:
    lines = read_lines(content)
    if _LIST.fullmatch(lines[0]):
        lines = [line.strip(" [],") for line in lines]  # Printed lists.
    head = _head(lines)
    separator = find_separator(head)
    if separator == SPACES:
        lines = [_without_remark(line) for line in lines]
    rows = [split(line, separator) for line in lines[: len(head)]]
    start = first_run(rows)
    width = len(rows[start].cells)
    check_size(len(lines) - start - lines[start:].count(""), rows[start].width)
    rows[:start] = [_as_header(lines[k], rows[k], width, separator) for k in range(start)]
    if separator == "," and all(len(row.cells) <= width for row in rows[start:] if row.is_run):
        rows[:start] = [_with_commas_kept(lines[k], rows[k], width) for k in range(start)]
    layout = find_layout(rows, start)
    if separator == ";" and layout.mark is None and any("," in line for line in head[start:]):
        layout = replace(layout, mark=",")
    blocks, remarks = _blocks(lines, layout, separator)
    cells = [_block_cells(block, lines, separator) for block in blocks]
    return build_table(blocks, cells, source, "line", [*_unused_header(rows, layout), *remarks])


def _head(lines: list[str]) -> list[str]:
    """Enough of the first lines to get past any titles and see what the data look like."""
    characters = count = 0
    for k, line in enumerate(lines[:20_000]):
        if line and not COMMENT.match(line):
            characters, count = characters + len(line), count + 1
            if characters > _HEAD_CHARACTERS * (1 if count > 10 else 30) and count > 3:
                return lines[: k + 1]
    return lines[:20_000]


def _without_remark(line: str) -> str:
    marked = ("#" in line or "!" in line) and '"' not in line and not COMMENT.match(line)
    return _REMARK.sub("", line) if marked else line


def _uncommented(line: str) -> str:
    return line[comment.end() :] if (comment := COMMENT.match(line)) else line


def _as_header(line: str, row: Row, width: int, separator: str) -> Row:
    """Names are not always separated as the numbers are. Find a way that gives one per column."""
    if len(row.cells) == width or (separator != SPACES and len(row.cells) > 1):
        return row
    bare = _uncommented(line)
    for text in bare.strip(), _LABEL.sub("", bare).strip():
        for cells in (
            *(split(text, other).cells for other in (",", ";", "\t", SPACES)),
            re.split(r"\s{2,}", text),
            re.split(r"\s+(?![\s\[(])", text),
        ):
            if len(cells) == width > 1:
                return Row(tuple(cells), row.comment)
    return Row(row.cells, True) if separator == SPACES and len(row.cells) != width - 1 else row


def _with_commas_kept(line: str, row: Row, width: int) -> Row:
    """COMSOL does not quote names like "T @ t=1, q=5", but puts no space after its separators."""
    if len(row.cells) > width and '"' not in line:
        cells = _BARE_COMMA.split(_uncommented(line))
        if len(cells) == width:
            return Row(tuple(cell.strip() for cell in cells), row.comment)
    return row


def _unused_header(rows: list[Row], layout: Layout) -> list[str]:
    """A remark, if the columns have no names although there are words just above them."""
    above = [k for k in range(layout.start) if rows[k].width]
    if layout.names or not above or "word" not in rows[above[-1]].kinds:
        return []
    return [f"Line {above[-1] + 1:,} is not used as a header, as it lacks one name per column."]


def _blocks(lines: list[str], layout: Layout, separator: str) -> tuple[list[Block], list[str]]:
    edge = r"\s" if separator == SPACES else re.escape(separator)
    plainly_data = re.compile(rf'(?:^|{edge})[ "]{{0,40}}+-?\d[\d.e+-]{{0,40}}+"?(?:{edge}|$)')
    sorter = Sorter(layout, "line", lambda number: split(lines[number - 1], separator))
    for number, line in enumerate(lines[layout.start :], layout.start + 1):
        if not line:
            continue
        if plainly_data.search(line) and not COMMENT.match(line):
            sorter.add_run(number)
            continue
        row = split(line, separator)
        if row.comment and layout.commented:
            row = _as_header(line, row, len(layout.names), separator)
        elif not row.is_run and _ONLY_NUMBERS.fullmatch(line) and _SEPARATED.search(line):
            raise InputError(f"Line {number:,} has a stray quotation mark or other separators.")
        sorter.add(number, row)
    return sorter.finish(lambda block: _sentences(block, lines) if separator == SPACES else [])


def _sentences(block: Block, lines: list[str]) -> list[int]:
    """The lines that are notes with a number in them, where spaces separate the values."""
    counts = {number: _count(lines[number - 1], SPACES) for number in block.runs}
    fitting = _commonest(counts), len(block.layout.names)
    odd = {k: split(lines[k - 1], SPACES).kinds for k in counts if counts[k] not in fitting}
    return [k for k, kinds in odd.items() if kinds.count("word") >= kinds.count("number")]


def _commonest(counts: dict[int, int]) -> int:
    return int(np.bincount(list(counts.values())).argmax())


def _block_cells(block: Block, lines: list[str], separator: str) -> list[np.ndarray]:
    body = {number: lines[number - 1] for number in block.runs}
    first = [split(body[number], separator) for number in block.runs[:5]]
    block.layout = _with_row_labels(block.layout, first)
    width = _checked_width(body, block.layout, separator)
    return _cells(list(body.values()), width, separator, block.layout)


def _with_row_labels(layout: Layout, first: list[Row]) -> Layout:
    """R and pandas may write no name over a first column of row labels."""
    if not layout.names or any(row.width != len(layout.names) + 1 for row in first):
        return layout
    labels = [row.cells[0] for row in first]
    counting = (
        all(label.isdecimal() and len(label) < 10 for label in labels)
        and (np.diff([int(label) for label in labels]) > 0).all()
    )
    if counting or all(row.kinds[0] == "word" for row in first):
        return replace(layout, names=("", *layout.names), units=("", *layout.units))
    return layout


def _checked_width(body: dict[int, str], layout: Layout, separator: str) -> int:
    """The most cells in a row. Rows that do not fit the header are refused."""
    counts = {k: _count(line, separator) for k, line in body.items()}
    expected = len(layout.names) or _commonest(counts)
    for k, count in counts.items():
        if count == expected or (separator != SPACES and count < expected):
            continue
        row = split(body[k], separator)
        if separator == SPACES or (row.width > expected and not _remarks_only(row, expected)):
            standard = "the header names" if layout.names else "most lines have"
            hint = " Write NaN for a missing value." if count < expected else ""
            raise InputError(
                f"Line {k:,} has {row.width:,} values, but {standard} {expected:,}.{hint}"
            )
    return max(expected, *counts.values())


def _remarks_only(row: Row, width: int) -> bool:
    return "number" not in row.kinds[width:] and "number" in row.kinds[width - 1 : width]


def _count(line: str, separator: str) -> int:
    if '"' in line:
        return len(split(line, separator).cells)
    return len(line.split()) if separator == SPACES else line.count(separator) + 1


def _cells(lines: list[str], width: int, separator: str, layout: Layout) -> list[np.ndarray]:
    check_size(len(lines), width - 1)
    step = max(_CHUNK_CELLS // width, 500)
    chunks = []
    for first in range(0, len(lines), step):
        checkpoint()
        chunks.append(_frame(lines[first : first + step], width, separator, layout))
    return [np.concatenate(parts) for parts in zip(*chunks, strict=True)]


def _frame(lines: list[str], width: int, separator: str, layout: Layout) -> list[np.ndarray]:
    lines = [separator.join(["nan"] * width), *lines]  # pandas takes the width from the first line.
    try:
        frame = pd.read_csv(
            io.BytesIO("\n".join(lines).encode(errors="replace")),
            sep=r"\s+" if separator == SPACES else separator,
            header=None,
            decimal="," if layout.mark == "," != separator else ".",
            skipinitialspace=True,
            keep_default_na=False,
            na_values=["", "nan", "NaN"],
            low_memory=False,
        )
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"A quotation mark is not closed, or a cell is malformed ({error})."
        ) from error
    if len(frame) != len(lines):
        raise InputError("A quotation mark is not closed, so some lines run together.")
    return [series.to_numpy()[1:] for _, series in frame.items()]
