"""A direction of an output or of a curve, along which a design can be moved."""

from dataclasses import dataclass

import numpy as np

from ridge_explorer.data.domain import Value
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.sensitivity.profiles import profiles
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.curve_analysis import CurveAnalysis

_LENGTHS = np.sinh(np.linspace(-5, 5, 401))
_MOST_MODES, _MOST_RUNS = 4, 2_000


@dataclass(frozen=True, eq=False)
class Direction:
    """`vector` is in the normalised inputs of `analysis`, whose runs have these `values`."""

    analysis: Analysis
    vector: Array
    values: Array
    titles: tuple[str, str]

    @property
    def rows(self) -> Indices:
        return self.analysis.runs.rows

    @property
    def along(self) -> Array:
        return self.analysis.samples[0] @ self.vector

    def moved(self, start: Array, place: float) -> dict[str, Value]:
        """The design at `place` along the direction from `start`. Inputs stop at their bounds."""
        domain = self.analysis.domain
        lower, upper = domain.box
        lower, upper = np.minimum(lower, start), np.maximum(upper, start)
        places = (start + _LENGTHS[:, None] * self.vector).clip(lower, upper) @ self.vector
        point = (start + np.interp(place, places, _LENGTHS) * self.vector).clip(lower, upper)
        return self.analysis.inputs_at(domain.valid(point))


def direction(analysis: Analysis | CurveAnalysis, number: int) -> Direction:
    """The active direction with this number, from 1. A curve shows its most telling mode."""
    vectors = analysis.subspace().eigenvectors
    if number > len(vectors):
        raise InputError(f"There is no direction {number} among {len(vectors)} inputs.")
    vector = vectors[:, number - 1]
    if isinstance(analysis, Analysis):
        analysis.domain  # noqa: B018 The first drag would otherwise wait for it.
        titles = f"Direction {number} of {analysis.output}", analysis.heading
        return Direction(analysis, vector, analysis.in_units(analysis.samples[1]), titles)
    modes = analysis.modes()
    coefficients = modes.coefficients(analysis.values)[:, :_MOST_MODES]
    along = analysis.points[:_MOST_RUNS] @ vector[:, None]
    k = int(np.argmax(profiles(along, coefficients[:_MOST_RUNS]).r2 * modes.sizes[:_MOST_MODES]))
    titles = f"Direction {number} of {analysis.name}", f"Amount of mode {k + 1}"
    return Direction(analysis.inputs, vector, coefficients[:, k], titles)
