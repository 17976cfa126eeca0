"""One design: the best that the local models promise inside a box around a run."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import minimize

from ridge_explorer.design.space import Space
from ridge_explorer.numerics.arrays import Array, Indices, Mask
from ridge_explorer.progress import checkpoint
from ridge_explorer.surrogate.process.local import LocalProcess

_MISSING, _CROWDING, _TIE_BREAK = 30.0, 10.0, 0.03
_ITERATIONS, _OTHER_LEVELS, _MOST_CHANGES = 60, 3, 3


@dataclass(frozen=True, eq=False)
class Term:
    """sign·(level − offset) + deviations·sd, of a process. An objective's is over its `weight`."""

    process: LocalProcess
    sign: int
    offset: float
    deviations: float
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Region:
    """A box around `centre`, less a ball of radius `gap` around each of the `others`.

    `radii` and `gap` are shares of each coordinate's range.
    """

    centre: Array
    radii: Array
    others: Array
    gap: float


class Step:
    """Makes the largest of the `objectives` small, while no term of `constraints` is positive.

    The processes take the coordinates at `columns`. Missing a constraint is penalised and not ruled
    out, so the search need not start from a feasible design.
    """

    def __init__(
        self,
        space: Space,
        columns: Indices,
        objectives: Sequence[Term],
        constraints: Sequence[Term],
        region: Region,
        rng: np.random.Generator,
    ) -> None:
        self._space, self._columns, self._region = space, columns, region
        self._terms, self._n_objectives = [*objectives, *constraints], len(objectives)
        self._tie_break = _TIE_BREAK * (len(objectives) > 1)
        domain, centre = space.domain, region.centre
        self.centre, self._widths = centre, np.ptp(domain.box, axis=0)
        self._half = np.maximum(region.radii * self._widths, domain.discrete / domain.affine[1])
        self._box = np.clip([centre - self._half, centre + self._half], *space.box)
        self._free = space.free & np.isin(np.arange(domain.size), columns)
        moves = self._half * self._free * rng.uniform(-1, 1, (100, domain.size))
        self._scales = np.ones(len(self._terms))
        changes = self._values(space.valid(centre + moves[:20])) - self._values(centre[None])
        self._scales = np.sqrt(np.mean(changes**2, axis=0)) + 1e-9
        weights = np.array([term.weight for term in objectives])
        self._scales[: len(objectives)] = weights * np.max(
            self._scales[: len(objectives)] / weights
        )
        self.nearby = space.valid(centre + moves * rng.random((len(moves), 1)))

    def best(self) -> Array:
        """The most promising other levels and whole numbers are tried until none is better."""
        space, smooth = self._space, self._free & self._space.smooth
        design, prices = self._settle([self.centre, self.ranked(self.nearby)[0]])
        for _ in range(_MOST_CHANGES):
            if not len(others := space.neighbours(design)):
                break
            hopeful = others[np.argsort(self._values(others) @ prices)[:_OTHER_LEVELS]]
            found = [(design, prices), *(self._descend(other, smooth) for other in hopeful)]
            design, prices = self._least(found)
            if design is found[0][0]:
                break
        return space.valid(design)

    def best_from(self, starts: Array) -> Array:
        """The best design with the levels of one of these."""
        return self._space.valid(self._settle(list(starts))[0])

    def ranked(self, designs: Array) -> Array:
        """The best first."""
        return designs[np.argsort(self._merit(designs), kind="stable")]

    def _settle(self, starts: list[Array]) -> tuple[Array, Array]:
        """Integers move freely at first. They are then rounded, and the others make up for it."""
        space = self._space
        relaxed, smooth = self._free & ~space.domain.categorical, self._free & space.smooth
        found = self._least([self._descend(start, relaxed) for start in starts])
        whole = np.array_equal(relaxed, smooth)
        return found if whole else self._descend(space.valid(found[0]), smooth)

    def _least(self, found: list[tuple[Array, Array]]) -> tuple[Array, Array]:
        return found[int(np.argmin(self._merit(np.array([design for design, _ in found]))))]

    def _merit(self, designs: Array) -> Array:
        """What is minimised. It is infinite where a derived input is outside its bounds."""
        objectives, constraints = np.hsplit(self._values(designs), [self._n_objectives])
        merit = objectives.max(axis=1) + self._tie_break * objectives.sum(axis=1)
        merit += _MISSING * constraints.max(axis=1, initial=0)
        for other in self._region.others if self._region.gap else ():
            gaps = np.linalg.norm((designs - other) / self._widths, axis=1) / self._region.gap
            merit += _CROWDING * np.maximum(1 - gaps, 0)
        return np.where(self._space.contains(designs), merit, np.inf)

    def _values(self, designs: Array) -> Array:
        """A column for each term, on the scale of its changes across the box."""
        found = []
        for term in self._terms:
            mean, deviation = term.process.predict(designs[:, self._columns])
            found.append(term.sign * (mean - term.offset) + term.deviations * deviation)
        return np.column_stack(found) / self._scales

    def _expand(self, design: Array) -> tuple[Array, Array]:
        """The terms, and then the conditions on the design itself, with their gradients."""
        domain, region = self._space.domain, self._region
        values, gradients = np.empty(len(self._terms)), np.zeros((len(self._terms), domain.size))
        for k, term in enumerate(self._terms):
            found, slopes = term.process.expand(design[self._columns])
            mixture = np.array([term.sign, term.deviations]) / self._scales[k]
            values[k] = mixture @ (found - [term.offset, 0])
            gradients[k, self._columns] = mixture @ slopes
        parts: list[tuple[Array, np.ndarray]] = [(values, gradients)]
        if region.gap:
            offsets = (design - region.others) / self._widths / region.gap
            gaps = np.linalg.norm(offsets, axis=1) + 1e-12
            parts.append((1 - gaps, -offsets / gaps[:, None] / self._widths / region.gap))
        for k in np.flatnonzero(domain.derived).tolist():
            misses = np.array([domain.box[0][k] - design[k], design[k] - domain.box[1][k]])
            parts.append((misses + 1e-5, np.outer([-1, 1], np.arange(domain.size) == k)))
        values, gradients = map(np.concatenate, zip(*parts, strict=True))
        return values, domain.pull_back(gradients, design)

    def _descend(self, start: Array, free: Mask) -> tuple[Array, Array]:
        """Where SLSQP leads, and each term's Lagrange multiplier there.

        Its variables are the moves in half-widths, the largest objective and the worst miss.
        """
        domain, half, n_terms = self._space.domain, self._half[free], len(self._terms)
        known: dict[bytes, tuple[Array, Array]] = {}

        def design(t: Array) -> Array:
            moved = start.copy()
            moved[free] += t[:-2] * half
            return domain.complete(moved)

        def expanded(t: Array) -> tuple[Array, Array]:
            if (key := t[:-2].tobytes()) not in known:
                checkpoint()
                known[key] = self._expand(design(t))
            return known[key]

        def cost(t: Array) -> tuple[float, Array]:
            value, slope = (
                self._tie_break * p[: self._n_objectives].sum(axis=0) for p in expanded(t)
            )
            return value + t[-2] + _MISSING * t[-1], np.append(slope[free] * half, [1, _MISSING])

        first = np.zeros(free.sum() + 2)
        values = expanded(first)[0]
        first[-2:] = (
            values[: self._n_objectives].max(),
            values[self._n_objectives : n_terms].max(initial=0),
        )
        kinds = np.searchsorted([self._n_objectives, n_terms], np.arange(len(values)), "right")
        slacks = np.eye(3, 2)[kinds]
        result = minimize(
            cost,
            first,
            jac=True,
            method="SLSQP",
            bounds=[*((self._box - start)[:, free] / half).T, (None, None), (0, None)],
            constraints={
                "type": "ineq",
                "fun": lambda t: slacks @ t[-2:] - expanded(t)[0],
                "jac": lambda t: np.hstack([-expanded(t)[1][:, free] * half, slacks]),
            },
            options={"maxiter": _ITERATIONS, "ftol": 1e-6},
        )
        ends = np.array([design(np.nan_to_num(result.x)), design(first)])
        return self.ranked(ends)[0], np.nan_to_num(result.multipliers[:n_terms])
