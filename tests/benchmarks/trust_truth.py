"""The right answers for a trust case, by brute force on its function alone."""

from functools import cached_property

import numpy as np

from ridge_explorer.data.domain import Density, Domain
from ridge_explorer.numerics.arrays import r_squared
from ridge_explorer.ridge.fit import fit_ridge

_DRAWS, _CHAINS, _STEPS = 1 << 16, 1 << 13, 40


class Truth:
    """The table's inputs are the case's and then the derived one, grouped with the first two."""

    def __init__(self, case):
        self.case, self.m = case, len(case.domain.names)
        twice = Domain(case.domain.names * 2, case.domain.densities * 2)
        self._a, self._b = np.split(twice.sample(_DRAWS, 12345, "sobol"), 2, axis=1)
        self.factors = [[k] for k in range(self.m)]
        self.domain = case.domain
        if case.derived:
            self.factors[:2] = [[0, 1]]
            column = case.derived(*self.physical(self._a).T[:2])
            extra = Density("uniform", column.min(), column.max())
            self.domain = Domain((*case.domain.names, "derived"), (*case.domain.densities, extra))
        self.sd = self.values(self._a).std()

    def physical(self, z):
        x = self.case.domain.physical(z)
        x[:, self.case.switches] = x[:, self.case.switches].round()
        return x

    def values(self, z):
        return self.case.function(self.physical(z).T)

    def table(self, z, rng):
        """The normalised inputs and the noisy values that a user would have for these runs."""
        noise = self.case.noise * self.sd * rng.standard_normal(len(z))
        return self._points(z), self.values(z) + noise

    def _points(self, z):
        x = self.physical(z)
        if self.case.derived:
            x = np.column_stack([x, self.case.derived(*x.T[:2])])
        return self.domain.normalise(x)

    @cached_property
    def indices(self):
        """First-order and total indices (2, factors), by Saltelli's and Jansen's estimators."""
        a, b = self.values(self._a), self.values(self._b)
        found = []
        for inputs in self.factors:
            mixed = self._a.copy()
            mixed[:, inputs] = self._b[:, inputs]
            change = self.values(mixed) - a
            found.append([np.mean((b - b.mean()) * change), np.mean(change**2) / 2])
        return np.array(found).T / np.r_[a, b].var()

    def main_effect(self, position, x):
        """The mean output at each physical value `x` of one input."""
        points, means = self.physical(self._a[:_CHAINS]), []
        for value in x:
            points[:, position] = value
            means.append(self.case.function(points.T).mean())
        return np.array(means)

    @cached_property
    def ridge_r2(self):
        """What half as many directions as inputs explain: the best of the active directions, the
        most important inputs and a polynomial of many runs. The best ridge may explain more."""
        n, z = max(1, len(self.domain.names) // 2), self._a[:_CHAINS]
        inner, steps = 0.95 * z, 0.05 * np.eye(self.m)
        slopes = [self.values(inner + step) - self.values(inner - step) for step in steps]
        ranked = [k for f in np.argsort(-self.indices[1]) for k in self.factors[f]]
        bases = np.linalg.svd(np.array(slopes), full_matrices=False).U, np.eye(self.m)[:, ranked]
        pairs = (np.corrcoef(self.values(z), self.values(self._moved(z, w[:, n:]))) for w in bases)
        return max(*(pair[0, 1] for pair in pairs), self._polynomial_r2(n))

    def _polynomial_r2(self, n):
        """Of a quartic ridge in the table's own inputs, in which a switch has only two values."""
        runs, fresh = (self._points(z[:_CHAINS]) for z in (self._a, self._b))
        ridge = fit_ridge(runs, self.values(self._a[:_CHAINS]), min(n, 3), 4)
        return r_squared(self.values(self._b[:_CHAINS]), ridge.predict(fresh))

    def _moved(self, z, inactive):
        """Drawn again along the `inactive` directions alone: in a box, by a hit-and-run walk."""
        rng = np.random.default_rng(0)
        if self.case.domain.tailed.all():
            return z + (rng.standard_normal(z.shape) - z) @ inactive @ inactive.T
        for step in range(max(_STEPS, 10 * inactive.shape[1])):
            along = inactive[:, step % inactive.shape[1]]
            moving = np.abs(along) > 1e-9
            ends = (np.array([-1, 1])[:, None, None] - z[:, moving]) / along[moving]
            low, high = ends.min(axis=0).max(axis=1), ends.max(axis=0).min(axis=1)
            z = z + (low + (high - low) * rng.random(len(z)))[:, None] * along
        return z
