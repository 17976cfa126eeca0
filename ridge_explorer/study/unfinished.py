"""Where the runs without a result are: those that failed, and those that are pending."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.decisions import Design

_MOST_SHOWN, _FARTHEST = 1000, 1e6


class Places(NamedTuple):
    """Runs by name, with their normalised points. `total` also counts those that have no place."""

    kind: str
    names: list[str]
    points: Array
    total: int


def unfinished(analysis: Analysis, pending: Sequence[Design]) -> tuple[Places, Places]:
    """The runs that lack this output, and the `pending` ones."""
    data, domain, failed = analysis.dataset, analysis.runs.domain, analysis.runs.failed_rows
    rows, designs = failed[-_MOST_SHOWN:], pending[:_MOST_SHOWN]
    points, waiting = np.empty((2, 0, domain.size))
    if len(rows):
        points = domain.normalise(domain.read((data.table[name] for name in domain.names), rows))
    if designs:
        waiting = analysis.normalise([run.inputs for run in designs])
    return (
        _placed("failed", [data.labels[row] for row in rows], points, len(failed)),
        _placed("pending", [str(run.id) for run in designs], waiting, len(pending)),
    )


def _placed(kind: str, names: list[str], points: Array, total: int) -> Places:
    known = np.flatnonzero((np.abs(points) < _FARTHEST).all(axis=1))
    return Places(kind, [names[k] for k in known], points[known], total)
