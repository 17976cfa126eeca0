"""Every run of a study, failed ones too, and how they stand against an objective."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ridge_explorer.design.space import Space
from ridge_explorer.design.trade_off import pareto_front
from ridge_explorer.numerics.arrays import Array, Indices, Mask, standard_deviation

_AS_LOCKED, _SAME = 0.02, 1e-4


@dataclass(frozen=True)
class Criterion:
    """An output that is better the smaller `sign` times it is, with a `limit` if it has one."""

    output: str
    sign: int
    limit: float = 0.0
    strict: bool = False


@dataclass(frozen=True, eq=False)
class History:
    """The runs that are not left out, in normalised inputs. `rows` are their places in the table.

    `values` are in the outputs' own units, with NaN where a run failed. `batches` numbers each
    run's batch. `pending` are the designs that await results, and `left_out` the other runs.
    """

    space: Space
    rows: Indices
    points: Array
    batches: Indices
    values: Mapping[str, Array]
    pending: Array
    left_out: Array
    objectives: tuple[Criterion, ...]
    constraints: tuple[Criterion, ...] = ()

    @cached_property
    def done(self) -> Mask:
        """The runs that have every output."""
        return np.asarray(np.isfinite(np.array([*self.values.values()])).all(axis=0))

    @cached_property
    def costs(self) -> Array:
        """A column for each objective, to be made small."""
        return np.column_stack([c.sign * self.values[c.output] for c in self.objectives])

    @cached_property
    def violations(self) -> Array:
        """A run's total miss of the constraints, in standard deviations of their outputs."""
        total = np.where(self.done, 0.0, np.inf)
        for constraint in self.constraints if self.done.any() else ():
            values = self.values[constraint.output][self.done]
            misses = constraint.sign * (values - constraint.limit) / standard_deviation(values)
            total[self.done] += misses.clip(0) + 1e-300 * (constraint.strict & (misses == 0))
        return total

    @cached_property
    def held(self) -> Mask:
        """The runs that have the locked values, to 1% of the range of a continuous input."""
        locked = self.space.locked
        slack = np.where(self.space.domain.discrete[list(locked)], 1e-9, _AS_LOCKED)
        misses = np.abs(self.points[:, list(locked)] - list(locked.values()))
        return np.asarray((misses <= slack).all(axis=1))

    @cached_property
    def feasible(self) -> Mask:
        return self.held & (self.violations == 0)

    @cached_property
    def taken(self) -> Array:
        """Every design that has been run or is pending."""
        return np.vstack([self.points, self.left_out, self.pending])

    def is_new(self, design: Array, planned: Array) -> bool:
        """Whether it differs from all that is taken or planned, by 0.01% of some input's range."""
        domain = self.space.domain
        least = np.where(domain.discrete, 1e-12, _SAME) * np.ptp(domain.box, axis=0)
        differences = (np.abs(others - design) > least for others in (self.taken, planned))
        return all(differs.any(axis=1).all() for differs in differences)

    def contrast(self) -> Array:
        """For each coordinate, how far the failed runs' mean is from that of the others."""
        return np.abs((self.done - self.done.mean()) @ self.points)

    def centres(self) -> Array:
        """The leading runs, moved inside the bounds and to the locked values."""
        return self.space.valid(self.points[self.leaders()])

    def best(self, count: int | None = None) -> Indices:
        """The best feasible run, or the Pareto front, of all the runs or of the first `count`."""
        return self._front(np.flatnonzero(self.feasible[:count]))

    def leaders(self, count: int | None = None) -> Indices:
        """`best`, or else the run that is nearest to being feasible. Empty if every run failed."""
        done, violations = self.done[:count], self.violations[:count]
        held = done & self.held[:count]
        eligible = held if held.any() else done
        least = violations[eligible].min(initial=np.inf)
        return self._front(np.flatnonzero(eligible & (violations == least)))

    def _front(self, runs: Indices) -> Indices:
        costs = self.costs[runs]
        return runs[pareto_front(costs[:, [0, -1]])]
