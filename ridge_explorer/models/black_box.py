"""A user's function of one point, with gradients by finite differences."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ridge_explorer.data.domain import Value
from ridge_explorer.errors import InputError
from ridge_explorer.models.inputs import Inputs
from ridge_explorer.models.outputs import named_numbers
from ridge_explorer.numerics.arrays import Array

# In normalised units. It balances rounding against the second-order formulas' truncation.
_STEP = 1e-5


@dataclass(frozen=True, eq=False)
class BlackBox:
    """`function` returns a dict of outputs, or one number, which is then called `output`."""

    function: Callable[[Array], Any]
    inputs: Inputs
    gradients: bool
    output: str = "f"

    def __post_init__(self) -> None:
        if self.gradients and self.inputs.domain.categorical.any():
            raise InputError("There is no gradient by a categorical input, so this cannot be run.")

    def __call__(self, design: Mapping[str, Value]) -> dict[str, float]:
        """The outputs, followed by each one's `d<output>/d<input>` if gradients are wanted."""
        outputs = self._outputs(design)
        if not self.gradients or np.isnan([*outputs.values()]).all():
            return outputs
        domain = self.inputs.domain
        point = domain.encode(design)
        steps = np.maximum(_STEP * domain.jacobian(point), np.spacing(np.abs(point)))
        steps = (point + steps) - point  # The steps that floating point can really take.
        slopes = [self._slopes(design, outputs, k, step) for k, step in enumerate(steps)]
        names = (f"d{output}/d{name}" for output in outputs for name in domain.names)
        return outputs | named_numbers(dict(zip(names, np.ravel(slopes, "F"), strict=True)))

    def _outputs(self, design: Mapping[str, Value]) -> dict[str, float]:
        values = [design[name] for name in self.inputs.names]
        levels = any(isinstance(value, str) for value in values)
        with np.errstate(all="ignore"):
            result = self.function(np.array(values, object if levels else float))
        if hasattr(result, "items"):
            return named_numbers(dict(result.items()))
        if (number := np.asarray(result)).size != 1 or number.dtype.kind not in "biuf":
            raise InputError(
                f"The function must return one real number or a dict, not {result!s:.60}"
            )
        return named_numbers({self.output: number.item()})

    def _slopes(
        self, design: Mapping[str, Value], outputs: dict[str, float], index: int, step: float
    ) -> Array:
        """Central differences, or beside a bound one-sided ones of the same order."""
        name = self.inputs.domain.names[index]
        here, (lower, upper) = float(design[name]), self.inputs.domain.densities[index].support

        def rise(distance: float) -> Array:
            moved = self._outputs({**design, name: here + distance})
            return np.array([moved.get(key, np.nan) - value for key, value in outputs.items()])

        if lower <= here - step and here + step <= upper:
            return (rise(step) - rise(-step)) / (2 * step)
        inwards = step if here - step < lower else -step
        return (4 * rise(inwards) - rise(2 * inwards)) / (2 * inwards)
