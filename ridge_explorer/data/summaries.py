"""One number from each run's curve, which then serves as an ordinary output."""

import re
from collections.abc import Mapping

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.curves import Curve
from ridge_explorer.data.names import Lookup
from ridge_explorer.data.roles import Along, Statistic
from ridge_explorer.data.table import Column, Table
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.polylines import heights_at

_OF = re.compile(r"(?is)(max|min|mean)(?:imum)?\s*(?:\((.+)\)|\s(?:of\s)?(.+))")
_AT = re.compile(
    r"(?s)(.+?)\s*(?:\(|\sat\s)\s*(?:[^=()]+=\s*)?([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*\)?"
)
_LONGEST = 300


def summary_of(curve: Curve, statistic: Statistic, position: float = 0.0) -> Along:
    first, last = curve.positions[[0, -1]]
    if statistic == "value" and not first <= position <= last:
        raise InputError(
            f"{curve.name} runs along {curve.axis} from {first:.6g} to {last:.6g}, so it has no "
            f"value at {position:.6g}."
        )
    return Along(curve.name, curve.axis, position if statistic == "value" else 0.0, statistic)


def parse_summary(text: str, curves: Mapping[str, Curve]) -> Along | None:
    """From "max(T)", "min(T)", "mean(T)", "T(2.5)", or the name of one of T's columns."""
    find, text = Lookup(curves), text.strip()
    for curve in curves.values():
        if text in curve.columns:
            return summary_of(curve, "value", float(curve.positions[curve.columns.index(text)]))
    if len(text) > _LONGEST:
        return None
    if (match := _OF.fullmatch(text)) and (name := find((match[2] or match[3]).strip())):
        return summary_of(curves[name], match[1].lower())  # type: ignore[arg-type]
    if (match := _AT.fullmatch(text)) and (name := find(match[1])):
        return summary_of(curves[name], "value", float(match[2]))
    return None


def summary_name(summary: Along) -> str:
    if summary.statistic == "value":
        return f"{summary.curve}({summary.position:.12g})"
    return f"{summary.statistic}({summary.curve})"


def summary_column(table: Table, curve: Curve, summary: Along, name: str) -> Column:
    """A run whose curve has a gap has no value."""
    curves, first = table.matrix(curve.columns), table[curve.columns[0]]
    whole = (np.abs(curves) <= limits.MAGNITUDE).all(axis=1)
    values = np.full(table.n_rows, np.nan)
    values[whole] = summarise(curves if whole.all() else curves[whole], curve.positions, summary)
    return Column(name, values, None, first.unit, first.source, True)


def summarise(curves: Array, positions: Array, summary: Along) -> Array:
    """The curves are taken to be straight between their positions."""
    if summary.statistic in {"max", "min"}:
        return curves.max(axis=1) if summary.statistic == "max" else curves.min(axis=1)
    if summary.statistic == "mean":
        area = np.trapezoid(curves - curves[:, :1], positions)
        return curves[:, 0] + area / (positions[-1] - positions[0] or 1.0)
    return heights_at(positions, curves, summary.position)
