"""A validation together with the names and values of its runs."""

from collections.abc import Sequence
from dataclasses import dataclass

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.surrogate.verdict import Validation


@dataclass(frozen=True, eq=False)
class HeldOut:
    """`rows` index `labels`. `along` is each run's place along the model's first direction."""

    validation: Validation
    rows: Indices
    labels: Sequence[str]
    actual: Array
    along: Array
    output: str
    power_law: str | None
