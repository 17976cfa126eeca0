"""Guessing roles in a table where some blocks of columns are curves."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.curves import curve_roles, curves_in, numbered_blocks
from ridge_explorer.data.guessing import Guess
from ridge_explorer.data.guessing.gradient_columns import numbered_families
from ridge_explorer.data.names import listing
from ridge_explorer.data.roles import Role, having
from ridge_explorer.data.summaries import summary_column, summary_name, summary_of
from ridge_explorer.data.sweeps import FEWEST_POSITIONS
from ridge_explorer.data.table import Column, Table
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import standard_deviation

_FEWEST_RUNS, _MOST_RUNS, _SMOOTH, _SLOW = 4, 200, 1.2, 0.4
# y1, y2, … and output_1, output_2, … are more often separate outputs than a curve.
_COUNTED = re.compile(r"(?i)(?:(?!(?:.*[ _])?(?:t|time|step)\d).*[a-z]|(?:out|output|qoi)[ _])\d+")
_TOO_MANY_TO_COUNT = 100


def likely_curves(table: Table, claimed: Collection[str]) -> list[dict[str, Role]]:
    """The roles of each of the `smooth_blocks` whose numbers are more than a count."""
    found, taken = list[dict[str, Role]](), list(table.names)
    for block in smooth_blocks(table, claimed):
        if len(block) >= _TOO_MANY_TO_COUNT or not all(map(_COUNTED.fullmatch, block)):
            found.append(curve_roles(table, block, taken))
            taken += curves_in(found[-1])
    return found


def smooth_blocks(table: Table, claimed: Collection[str]) -> list[list[str]]:
    """Numbered columns that change gradually from one to the next.

    A block is left alone if any of it is `claimed`, or if it is named like a gradient.
    """
    numbers = [c.name for c in table.columns if c.named and c.text is None]
    blocks = [b for b in numbered_blocks(numbers) if FEWEST_POSITIONS <= len(b) < len(table.names)]
    families = numbered_families(table, table.names) if blocks else []
    slopes = {f.columns[0] for f in families if 2 * len(f.columns) < len(table.names)}
    others = {*claimed, *slopes}
    return [block for block in blocks if others.isdisjoint(block) and _is_smooth(table, block)]


def guess_beside(
    table: Table,
    stated: Sequence[dict[str, Role]],
    likely: Sequence[dict[str, Role]],
    guess: Callable[[Table, str | None], Guess],
) -> Guess:
    """Each curve stands in the guess as its mean. A likely one whose mean is no output is none.

    `guess` takes that narrower table, and a column of it that is sure to be an output. The
    resulting `output` is None if there are only curves.
    """
    blocks = [*stated, *likely]
    means = {next(iter(block)): _mean(table, block) for block in blocks}
    roles = {name: role for block in blocks for name, role in block.items()}
    columns = (
        means.get(c.name, c) for c in table.columns if c.name in means or c.name not in roles
    )
    names = [mean.name for mean in means.values()]
    found = guess(Table(tuple(columns), table.remarks), names[0] if stated else None)
    guessed = zip(likely, names[len(stated) :], strict=True)
    kept = [block for block, name in guessed if found.roles[name].kind == "output"]
    if len(kept) < len(likely):
        found = guess_beside(table, stated, kept, guess)
        # Its place can make one mean an input where the block's own columns are plainly outputs.
        again = [b for b in likely if 2 * len({*b} & {*having(found.roles, "output")}) > len(b)]
        if not again or len(having(found.roles, "input")) < 2:
            return found
        found = guess_beside(table, [*stated, *again], kept, guess)
        warnings = (f"Are {listing(list(block))} one curve, and an output?" for block in again)
        return replace(found, warnings=(*found.warnings, *warnings))
    if blocks and not any(r.kind == "input" and n not in names for n, r in found.roles.items()):
        if likely:
            return guess_beside(table, stated, (), guess)
        raise InputError("The table has no input beside its curves.")
    roles = {name: roles.get(name) or found.roles[name] for name in table.names}
    outputs = [name for name, role in roles.items() if role.kind == "output"]
    output = next(reversed(outputs), None) if found.output in names else found.output
    return replace(found, roles=roles, output=output)


def _mean(table: Table, block: dict[str, Role]) -> Column:
    (curve,) = curves_in(block).values()
    summary = summary_of(curve, "mean")
    name = summary_name(summary)
    return summary_column(table, curve, summary, name + " " * (name in table.names))


def _is_smooth(table: Table, block: Sequence[str]) -> bool:
    """Whether the runs' steps from column to column are gradual, or are small for the block.

    Among unrelated columns, second differences are √3 times the first, and the lag changes nothing.
    """
    rows = np.flatnonzero(np.abs(table[block[len(block) // 2]].values) <= limits.MAGNITUDE)
    values = table.matrix(block, rows[:_MOST_RUNS])
    values = values[:, 2 * np.sum(np.abs(values) <= limits.MAGNITUDE, axis=0) > len(values)]
    values = values[(np.abs(values) <= limits.MAGNITUDE).all(axis=1)]
    if len(values) < _FEWEST_RUNS or values.shape[1] < FEWEST_POSITIONS:
        return False
    values = (values - np.median(values, axis=0)) / standard_deviation(values.ravel())
    lags = (1, *(values.shape[1] // parts for parts in (2, 3, 5)))
    near, *far = (np.abs(values[:, lag:] - values[:, :-lag]).mean() for lag in lags)
    return bool(np.abs(np.diff(values, 2)).mean() < _SMOOTH * near or near < _SLOW * max(far))
