"""What a caller may ask of a surrogate, checked once and passed around together."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.ridge.problem import check_order
from ridge_explorer.surrogate.sample import Sample


@dataclass(frozen=True, eq=False, kw_only=True)
class Options:
    """The keywords of `fit_surrogate`. `quick` leaves out the slow parts of the search."""

    zeros: Array
    log_output: bool = True
    dimension: int | None = None
    degree: int | None = None
    max_dimension: int | None = None
    seed: int = 0
    quick: bool = False

    def check(self, sample: Sample) -> None:
        dimension, most = self.dimension, self.max_dimension
        if most is not None:
            limits.whole_number(most, 1, limits.INPUTS, "max_dimension")
        if dimension is not None:
            limits.whole_number(dimension, 1, sample.n_inputs, "The dimension")
            if most and dimension > most:
                raise InputError(f"The dimension, {dimension}, is over max_dimension, {most}.")
        if self.degree is not None:
            check_order(len(sample), sample.n_inputs, dimension or 1, self.degree)


def as_zeros(zeros: ArrayLike | None, n_inputs: int) -> Array:
    """Where each input's physical zero lies, NaN if its logarithm must not be taken."""
    if zeros is None:
        return np.zeros(n_inputs)
    try:
        array = np.asarray(zeros, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"zeros must be numbers: {error}") from error
    if array.shape != (n_inputs,):
        raise InputError(f"zeros must have shape ({n_inputs},), one per input, not {array.shape}.")
    return np.where(np.isfinite(array), array, np.nan)
