"""The designs that a search may consider."""

from collections.abc import Mapping

import numpy as np

from ridge_explorer.data.domain import ROUNDING, Domain
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Mask

Locked = Mapping[int, float]
"""Normalised values, by the position of the coordinate that is held at each."""


class Space:
    """Inside the bounds, at the locked values, at real levels and with derived inputs in step.

    `box` has the corners, pinched together at each lock. `free` marks the coordinates that are
    neither locked nor derived, and `smooth` those of them that are not discrete.
    """

    def __init__(self, domain: Domain, locked: Locked | None = None) -> None:
        self.domain, self.locked = domain, locked or {}
        lower, upper = self.box = domain.box
        for position, value in self.locked.items():
            self._check(position, value)
            lower[position] = upper[position] = np.clip(value, lower[position], upper[position])
        self.free = (lower < upper) & ~domain.derived
        self.smooth = self.free & ~domain.discrete

    def valid(self, z: Array) -> Array:
        """The nearest designs, though a derived input may then be outside its bounds."""
        return self.domain.valid(z.clip(*self.box))

    def contains(self, z: Array) -> Mask:
        return np.asarray(~self.domain.outside(z).any(axis=-1))

    def sample(self, count: int, seed: int) -> Array:
        """Up to `count` random designs. There are fewer if there are very many inputs."""
        designs = self.valid(scatter(self.domain, count, seed))
        if not (inside := self.contains(designs)).any():
            raise InputError("With these locks, a derived input is always outside its bounds.")
        return designs[inside]

    def neighbours(self, z: Array) -> Array:
        """The designs with one input at another level, or at the next whole number."""
        domain, found = self.domain, []
        x = domain.physical(z)
        for k in np.unique(domain.owners[self.free & domain.discrete]):
            density = domain.densities[k]
            others = range(len(density.levels)) if density.levels else (x[k] - 1, x[k] + 1)
            lower, upper = density.support
            for value in (v for v in others if v != x[k] and lower <= v <= upper):
                moved = domain.normalise(np.where(np.arange(len(x)) == k, value, x))
                found.append(np.where(domain.owners == k, moved, z))
        return domain.complete(np.reshape(found, (-1, domain.size)))

    def _check(self, position: int, value: float) -> None:
        domain, k = self.domain, self.domain.owners[position]
        name, single = domain.names[k], domain.part(k)
        if domain.derived[position]:
            raise InputError(f"{name} follows from other inputs. Lock those instead.")
        if domain.categorical[position]:
            return
        if single.outside(np.array([value])).item():
            least, most = single.physical(np.array(single.box))[:, 0]
            raise InputError(f"{name} is locked outside its bounds, {least:.4g} to {most:.4g}.")
        if abs(single.valid(np.array([value])).item() - value) > ROUNDING:
            raise InputError(f"{name} can only be locked at a whole number.")


def scatter(domain: Domain, count: int, seed: int) -> Array:
    """`count` draws from the inputs' distribution, or fewer if there are very many inputs."""
    return domain.sample(min(count, max(200, 100 * count // domain.size)), seed)
