"""Evaluate a model at the draws, in blocks. Each block may have a model of its own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.progress import track
from ridge_explorer.sensitivity.sampling import N_DRAWS, N_GRADIENTS, Draws
from ridge_explorer.surrogate.transform import TransformedRidge

BLOCKS, _WILD = 8, 1e40


@dataclass(frozen=True, eq=False)
class Probes:
    """What `models`, one for each block, give at the draws, in units of `scale`."""

    models: Sequence[TransformedRidge]
    draws: Draws
    scale: float
    values: Array
    """(blocks, draws in each)."""
    gradients: Array
    """(blocks, fewer draws in each, m)."""
    changes: dict[int, Array]
    """For some factors (blocks, fewer draws in each): the change when it alone is drawn again."""

    def redrawn(self, counts: Mapping[int, int]) -> Probes:
        """With each of these factors drawn again that many times in each block."""
        draws, n_blocks, changes = self.draws, len(self.models), {}
        for k in track(counts, "Varying each input"):
            factor, shape = draws.factors[k], (n_blocks, counts[k])
            points = in_blocks(draws.points, *shape).copy()
            points[..., factor.inputs] = factor.levels[factor.pick(in_blocks(draws.spare, *shape))]
            values = _each([model.predict for model in self.models], points, self.scale)
            changes[k] = values - in_blocks(self.values.ravel(), *shape)
        return replace(self, changes=changes)

    def first_blocks(self, count: int) -> Probes:
        changes = {k: change[:count] for k, change in self.changes.items()}
        values, gradients = self.values[:count], self.gradients[:count]
        return Probes(self.models[:count], self.draws, self.scale, values, gradients, changes)


def probe(models: Sequence[TransformedRidge], draws: Draws, scale: float) -> Probes:
    """Values and gradients in the first blocks, as many as there are `models`."""
    many, few = (in_blocks(draws.points, len(models), n // BLOCKS) for n in (N_DRAWS, N_GRADIENTS))
    values = _each([model.predict for model in models], many, scale)
    gradients = _each([model.gradient for model in models], few, scale)
    return Probes(models, draws, scale, values, gradients, {})


def in_blocks(rows: np.ndarray, count: int, size: int) -> np.ndarray:
    """The first rows as `count` blocks of `size`."""
    return rows[: count * size].reshape(count, size, *rows.shape[1:])


def _each(functions: Sequence[Callable[[Array], Array]], blocks: Array, scale: float) -> Array:
    """A wild model is cut off where its powers would overflow."""
    results = np.array([function(x) for function, x in zip(functions, blocks, strict=True)])
    return results.clip(-_WILD * scale, _WILD * scale) / scale
