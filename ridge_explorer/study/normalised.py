"""A study's model as scripts get it: of normalised points, and refusing physical ones."""

from dataclasses import dataclass, field, fields

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ridge_explorer.data.domain import Domain
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, as_points
from ridge_explorer.surrogate.model import Surrogate

_SLACK = 0.25


@dataclass(frozen=True, eq=False)
class NormalisedSurrogate(Surrogate):
    """Points in physical units would give a wrong number that looks like any other."""

    domain: Domain = field(kw_only=True)

    @classmethod
    def of(cls, model: Surrogate, domain: Domain) -> NormalisedSurrogate:
        return cls(
            **{part.name: getattr(model, part.name) for part in fields(model)}, domain=domain
        )

    def coordinates(self, points: ArrayLike) -> Array:
        return super().coordinates(self._checked(points))

    def gradient(self, points: ArrayLike) -> Array:
        return super().gradient(self._checked(points))

    def _checked(self, points: ArrayLike) -> Array:
        """Points are physical if they have the inputs' names, or are in bounds only as that."""
        domain, names = self.domain, self.domain.names
        if not (isinstance(points, pd.DataFrame | pd.Series) and set(names) <= set(points.keys())):
            given = as_points(points, domain.size)
            physical = domain.normalise(given[:, domain.firsts])
            inside = [~domain.outside(z, _SLACK).any(axis=1) for z in (given, physical)]
            inside[1] &= np.isfinite(physical).all(axis=1)
            if not len(given) or inside[0].mean() > 0.5 or not inside[1].all():
                return given
        raise InputError(
            "This model takes an array of normalised points. For designs in the table's own "
            "names and units, call study.predict."
        )
