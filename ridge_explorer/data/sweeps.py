"""A long table, with a row for each run and position, as one with a row for each run."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.curves import Curve, column_name
from ridge_explorer.data.names import listing, loose
from ridge_explorer.data.table import Column, Table, check_size
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.progress import track

FEWEST_POSITIONS = 12
"""A table or a block of columns is not taken for curves, unasked, with fewer positions."""

_AXIS = re.compile(
    r"t|(?:sim|elapsed)?time(?:step|stamp)?(?:s|ms|sec|min|h)?|step|iter(?:ation)?|hour|day|year"
    r"|f|freq(?:uency)?(?:hz)?|wavelength|position|station|x/c"
)
_MOST_AXES_TRIED, _MANY_RUNS = 30, 4


@dataclass(frozen=True, eq=False)
class Sweep:
    """`runs` numbers each row's run, in order of appearance.

    The columns `curves` vary within a run, and those in `constant` do not, blanks aside.
    """

    axis: str
    runs: Indices
    curves: tuple[str, ...]
    constant: tuple[str, ...]

    @property
    def positions_each(self) -> float:
        return float(np.median(np.bincount(self.runs)))


def guess_sweep(table: Table, inputs: Collection[str] = ()) -> Sweep | None:
    """A sweep of several runs along a column that is named like a time or a frequency."""
    axes = [name for name in table.names if _AXIS.fullmatch(loose(name)) and name not in inputs]
    found = _best(table, axes)
    enough = found and found.positions_each >= FEWEST_POSITIONS and found.runs.max() >= 2
    return found if found and enough and not _stray(table, found) else None


def sweep_of(table: Table, axis: str | None, curves: Sequence[str] = ()) -> Sweep:
    """The sweep along `axis`, or else along the likeliest column, in which these are `curves`."""
    others = [name for name in table.names if name not in curves]
    likeliest = sorted(others, key=lambda name: not _AXIS.fullmatch(loose(name)))
    found = _best(table, [axis] if axis else likeliest, curves)
    if found is None:
        raise InputError(
            f"The rows do not form curves along {axis or 'any column'}. Each run needs several "
            "rows with the same inputs, each at a different number along the axis."
        )
    if not curves and (problem := _stray(table, found)):
        raise InputError(problem)
    return found


def widened(table: Table, sweep: Sweep, known: Mapping[str, Curve]) -> tuple[Table, list[Curve]]:
    """A row for each run, and its curves. Those that are `known` keep their names and positions."""
    axis = table[sweep.axis]
    placed = np.flatnonzero(np.abs(axis.values) <= limits.MAGNITUDE)
    order = placed[np.lexsort((axis.values[placed], sweep.runs[placed]))]
    rows = np.split(order, np.flatnonzero(np.diff(sweep.runs[order])) + 1)
    label = f"{axis.name} [{axis.unit}]" if axis.unit else axis.name
    own = _common_positions([axis.values[each] for each in rows])
    curves = [
        known.get(name) or Curve(name, label, _names(name, axis.name, own), own)
        for name in sweep.curves
    ]
    check_size(len(rows), sum(len(curve.columns) for curve in curves))
    kept = sweep.runs[[each[0] for each in rows]]
    columns = [
        table[name].take(_first_filled(table.keys([name])[:, 0], sweep.runs)[kept])
        for name in sweep.constant
    ]
    for name, curve in zip(sweep.curves, curves, strict=True):
        source = table[name]
        values = np.column_stack(
            [
                np.interp(curve.positions, axis.values[each], source.values[each], np.nan, np.nan)
                for each in track(rows, "Gathering the curves")
            ]
        )
        columns += [
            replace(source, name=name, values=at, words={})
            for name, at in zip(curve.columns, values, strict=True)
        ]
    remark = (
        f"The {table.n_rows:,} rows were read as {len(rows):,} runs, with {listing(sweep.curves)} "
        f"along {sweep.axis}."
    )
    if lost := [n for n in table.names if n not in {sweep.axis, *sweep.curves, *sweep.constant}]:
        remark += f" Not kept, as they also change along it: {listing(lost)}."
    if not all(np.isin(curves[0].positions, axis.values[each]).all() for each in rows):
        remark += (
            f" The runs differ in their {sweep.axis}, so each was interpolated at the same "
            f"{len(curves[0].positions):,} positions, as far as it goes."
        )
    return Table(tuple(columns), (*table.remarks, remark)), curves


def _names(curve: str, axis: str, positions: Array) -> tuple[str, ...]:
    tries = (tuple(column_name(curve, axis, x, digits) for x in positions) for digits in (6, 17))
    return next(names for names in tries if len({*names}) == len(names))


def _common_positions(positions: Sequence[Array]) -> Array:
    """Those that most runs have. Failing that, as many over the range that nine in ten cover."""
    pooled, usual = np.concatenate(positions), int(np.median([len(each) for each in positions]))
    distinct, counts = np.unique(pooled, return_counts=True)
    if len(shared := distinct[2 * counts > len(positions)]) >= 0.9 * usual:
        return shared
    start = np.quantile([each[0] for each in positions], 0.9, method="higher")
    end = np.quantile([each[-1] for each in positions], 0.1, method="lower")
    if not start < end:
        raise InputError("The runs' curves have no stretch of their axis in common.")
    inside = pooled[(start <= pooled) & (pooled <= end)]
    return np.unique(np.quantile(inside, np.linspace(0, 1, max(usual, 2)), method="nearest"))


def _best(table: Table, axes: Sequence[str], curves: Sequence[str] = ()) -> Sweep | None:
    """With a wrong axis, inputs would seem to vary within a run, so the most constants win."""
    numeric = [name for name in axes if not table[name].text][:_MOST_AXES_TRIED]
    found = (_along(table, axis, curves) for axis in numeric)
    return max(filter(None, found), key=lambda sweep: len(sweep.constant), default=None)


def _along(table: Table, axis: str, curves: Sequence[str]) -> Sweep | None:
    """Columns join the key, from the left, until no run has two rows at one position."""
    places, runs = _codes(table, axis), np.zeros(table.n_rows, dtype=np.intp)
    placed = np.abs(table[axis].values) <= limits.MAGNITUDE
    others = [name for name in table.names if name != axis]

    def distinct() -> bool:
        return len(np.unique(_paired(runs, places)[placed])) == placed.sum()

    for name in track([name for name in others if name not in curves], "Finding the runs"):
        if distinct():
            break
        finer = _paired(runs, _codes(table, name))
        runs = finer if np.median(np.bincount(finer)[finer]) >= 2 else runs
    if not placed.any() or not distinct():
        return None
    firsts = np.unique(runs, return_index=True)[1]
    varying = [name for name in others if name in curves or len(_varying(table, name, runs))]
    numbers = [name for name in varying if not table[name].text]
    if len(varying) == len(others) or not numbers or len(firsts) == table.n_rows:
        return None
    counters = [name for name in numbers if name not in curves and _counts_rows(table[name])]
    wanted = tuple(curves or [name for name in numbers if name not in counters] or numbers)
    constant = tuple(name for name in others if name not in varying)
    return Sweep(axis, np.argsort(np.argsort(firsts))[runs], wanted, constant)


def _counts_rows(column: Column) -> bool:
    steps = np.diff(column.values)
    return bool(np.mean(steps == 1) > 0.45 and (column.values % 1 == 0).all())


def _varying(table: Table, name: str, runs: Indices) -> Indices:
    """The rows at which a column differs from the first value that it has in the same run."""
    keys = table.keys([name])[:, 0]
    return np.flatnonzero(~np.isnan(keys) & (keys != keys[_first_filled(keys, runs)[runs]]))


def _first_filled(keys: Array, runs: Indices) -> Indices:
    """For each run, its first row with a value, or else its first row."""
    order = np.argsort(np.isnan(keys), kind="stable")
    return order[np.unique(runs[order], return_index=True)[1]]


def _stray(table: Table, sweep: Sweep) -> str:
    """A sentence on a column that varies in just one of many runs, as a mistyped input does."""
    for name in sweep.curves if sweep.runs.max() >= _MANY_RUNS else ():
        rows = _varying(table, name, sweep.runs)
        if len(np.unique(sweep.runs[rows])) == 1:
            return (
                f"{name} changes along {sweep.axis} in only one run, at row {rows[0] + 1}. Correct "
                "it if it is an input, or else name the curves."
            )
    return ""


def _codes(table: Table, name: str) -> Indices:
    return np.unique(table.keys([name])[:, 0], return_inverse=True)[1]


def _paired(first: Indices, second: Indices) -> Indices:
    return np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]
