"""One table from the blocks of runs in a file, whose columns are matched by name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from ridge_explorer.data.columns import Column, position_name
from ridge_explorer.data.compound import make_columns
from ridge_explorer.data.formats.blocks import Block
from ridge_explorer.data.names import Lookup, listing, unit_in
from ridge_explorer.data.table import Table, check_size, tabulate
from ridge_explorer.errors import InputError
from ridge_explorer.progress import track


@dataclass
class _Stack:
    """A column's cells in each block that has it."""

    name: str
    unit: str
    parts: dict[int, np.ndarray] = field(default_factory=dict)


def build_table(
    blocks: Sequence[Block],
    cells: Sequence[Sequence[np.ndarray]],
    source: str,
    word: str,
    remarks: Sequence[str],
) -> Table:
    """`cells` holds each block's columns. Those with neither name nor content are left out."""
    stacks = _stacks(blocks, cells, word)
    check_size(sum(len(block.runs) for block in blocks), len(stacks) - 1)
    columns, remarks = list[Column](), [*remarks, *_differences(blocks, stacks, word)]
    for k in track(range(len(stacks)), f"Reading {source}"):
        stack = stacks[k]
        parts = [
            stack.parts.get(b, np.full(len(block.runs), np.nan)) for b, block in enumerate(blocks)
        ]
        whole = np.concatenate(parts) if parts[1:] else parts[0]
        name = stack.name or position_name(k)
        for column in make_columns(name, whole, source, remarks, stack.unit, blocks[0].layout.mark):
            if stack.name or column.text is not None or np.isfinite(column.values).any():
                columns.append(replace(column, named=bool(stack.name)))
    return tabulate(columns, remarks)


def _stacks(
    blocks: Sequence[Block], cells: Sequence[Sequence[np.ndarray]], word: str
) -> list[_Stack]:
    """Repeated names, and columns with none, are matched in their order."""
    stacks: dict[tuple[str, int], _Stack] = {}
    for b, block in enumerate(blocks):
        headings = [block.layout.heading(k) for k in range(len(cells[b]))]
        written = {name for name, _ in headings}
        find, seen = Lookup(name for name, _ in stacks if name not in written), Counter[str]()
        for (name, unit), part in zip(headings, cells[b], strict=True):
            key = name if (name, 0) in stacks else (name and find(name)) or name
            stack = stacks.setdefault((key, seen[key]), _Stack(name, unit))
            seen[key] += 1
            old, new = stack.unit or unit_in(stack.name), unit or unit_in(name)
            if old and new and old != new:
                raise InputError(
                    f"'{stack.name}' is in {old}, but from {word} {block.header:,} it is in {new}. "
                    "Convert one part to the unit of the other."
                )
            stack.parts[b] = part
    return list(stacks.values())


def _differences(blocks: Sequence[Block], stacks: Sequence[_Stack], word: str) -> list[str]:
    changes = [
        after.header
        for before, after in pairwise(blocks)
        if before.layout.names != after.layout.names
    ]
    gaps = [stack.name for stack in stacks if stack.name and len(stack.parts) < len(blocks)]
    remarks = {
        f"The header changes at {word} {listing(changes)}. Columns were matched by name.": changes,
        f"Empty in the runs whose header lacks them: {listing(gaps)}.": gaps,
    }
    return [remark for remark, items in remarks.items() if items]
