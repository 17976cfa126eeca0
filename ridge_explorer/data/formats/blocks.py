"""Sorting the rows under the first header into runs, later headers, totals and notes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import takewhile

from ridge_explorer.data.formats import ansys
from ridge_explorer.data.formats.layout import Layout, Row, are_units, bare_units
from ridge_explorer.data.names import Lookup, listing, loose
from ridge_explorer.errors import InputError

_SUMMARY = re.compile(
    r"(grand|sub)?totals?|sum|mean|average|avg|median|min(imum)?|max(imum)?|count|range|variance"
    r"|var|sd|std|st(an)?d(ard)?(dev(iation)?|err(or)?)|stdev[ps]?|(25|50|75)%"
    r"|summe|gesamt|mittelwert|standardabweichung|somme|moyenne"
)


@dataclass
class Block:
    """The runs under one header, by their numbers in the file. `header` is 0 for the first."""

    layout: Layout
    header: int = 0
    runs: list[int] = field(default_factory=list)


class Sorter:
    """Takes the rows in order. `word` is what the file calls them: "line" or "row"."""

    def __init__(self, layout: Layout, word: str, row_at: Callable[[int], Row]) -> None:
        self._first, self._word, self._row_at = layout, word, row_at
        self._blocks = [Block(layout)]
        self._find = Lookup(filter(None, layout.names))
        self._legend = dict(layout.legend)
        self._changes: list[int] = []
        self._notes: list[int] = []

    def add_run(self, number: int) -> None:
        self._blocks[-1].runs.append(number)

    def add(self, number: int, row: Row) -> None:
        """A row that may be anything."""
        block = self._blocks[-1]
        if not row.width:
            return
        if row.comment:
            self._legend |= ansys.parameters(row.cells)
            self._changes += [number] if ansys.invalidates(row.cells) else []
        if self._is_header(row):
            self._begin(number, row)
        elif block.header and not block.runs and "number" not in row.kinds and self._is_units(row):
            block.layout = replace(block.layout, units=bare_units(row))
        elif row.comment:
            return
        elif row.is_run or block.layout.is_wordy_run(row):
            self.add_run(number)
        elif self._fills_the_columns(row):
            self._begin(number, row)
        else:
            self._notes.append(number)

    def finish(
        self, notes_in: Callable[[Block], list[int]] = lambda _: []
    ) -> tuple[list[Block], list[str]]:
        """The blocks that hold runs, and remarks on the rows that were set aside.

        `notes_in` finds the rows of a block that only its other rows show to be notes.
        """
        for block in self._blocks:
            if block.runs and (notes := set(notes_in(block))):
                block.runs = [number for number in block.runs if number not in notes]
                self._notes += notes
        totals = [number for block in self._blocks for number in self._take_totals(block)]
        blocks = [block for block in self._blocks if block.runs]
        self._notes += [b.header for b in self._blocks if not b.runs and self._is_foreign(b)]
        if not blocks:
            raise InputError("There are no rows of numbers.")
        for block in blocks:
            if self._is_foreign(block):
                raise InputError(
                    f"{self._rows([block.header])} begins another table "
                    f"({listing(block.layout.names)}). Give each table a file or sheet of its own."
                )
        remarks = self._take_outdated(blocks)
        if totals:
            labels = listing([_label(self._row_at(number)) for number in totals])
            remarks.append(f"{self._rows(totals)}: set aside as a summary of the runs ({labels}).")
        if self._notes:
            remarks.append(f"{self._rows(sorted(self._notes))}: set aside as text, not a run.")
        return [block for block in blocks if block.runs], remarks

    def _begin(self, number: int, row: Row) -> None:
        names, layout = row.cells[: row.width], self._blocks[-1].layout
        same = names == layout.names
        layout = replace(layout, names=names, units=layout.units if same else ())
        self._blocks.append(Block(replace(layout, legend=dict(self._legend)), number))

    def _is_header(self, row: Row) -> bool:
        if "number" in row.kinds or (row.comment and not self._first.commented):
            return False
        cells = [cell for cell in row.cells if cell]
        known = sum(self._find(cell) is not None for cell in cells)
        if row.comment:
            return 3 * known >= 2 * max(len(cells), len(self._first.names))
        return 2 * known > len(cells) and 2 * len(cells) >= len(self._first.numeric)

    def _is_foreign(self, block: Block) -> bool:
        return bool(block.header) and not any(map(self._find, filter(None, block.layout.names)))

    def _is_units(self, row: Row) -> bool:
        return are_units(row) or (any(self._first.units) and bare_units(row) == self._first.units)

    def _fills_the_columns(self, row: Row) -> bool:
        """Whether there is a different word in every column of numbers, as in a header."""
        words = {cell for k, cell in enumerate(row.cells) if k in self._first.numeric and cell}
        return len(words) == len(self._first.numeric) > 1 and not row.prose and not are_units(row)

    def _take_totals(self, block: Block) -> list[int]:
        """Remove the summaries that end a block, and any earlier ones under the same labels."""
        if block.layout.of_bounds:
            return []  # There, "mean" or "total" is the name of an input.
        from_end = (_label(self._row_at(number)) for number in reversed(block.runs))
        labels = set(takewhile(_is_summary, from_end))
        totals = [n for n in block.runs if _label(self._row_at(n)) in labels] if labels else []
        block.runs = sorted(set(block.runs) - set(totals)) if totals else block.runs
        return totals

    def _take_outdated(self, blocks: list[Block]) -> list[str]:
        """Remove the runs above the last change of the model that has runs on both sides."""
        first, last = blocks[0].runs[0], blocks[-1].runs[-1]
        change = max((number for number in self._changes if first < number < last), default=0)
        remarks, count = [], sum(len(block.runs) for block in blocks)
        if change:
            for block in blocks:
                block.runs = [number for number in block.runs if number > change]
            kept = sum(len(block.runs) for block in blocks)
            remarks.append(
                f"{self._rows([change])} says that the model changed, so the {count - kept:,} runs "
                f"above it are set aside and the {kept:,} below it are used. To use them all, "
                f"delete each such {self._word}."
            )
        if later := [number for number in self._changes if number > last]:
            remarks.append(f"{self._rows(later[:1])} says that the model changed after these runs.")
        return remarks

    def _rows(self, numbers: list[int]) -> str:
        return f"{self._word.capitalize()}{'s' * (len(numbers) > 1)} {listing(numbers)}"


def _is_summary(label: str) -> bool:
    return bool(_SUMMARY.fullmatch(re.sub(r"[.:]|values?", "", loose(label))))


def _label(row: Row) -> str:
    return next(filter(None, row.cells), "")
