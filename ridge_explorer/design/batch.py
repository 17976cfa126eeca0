"""A batch of designs towards the optimum, or along the Pareto front, in a trust region."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from ridge_explorer import limits
from ridge_explorer.design.gaps import fill_gaps
from ridge_explorer.design.history import History
from ridge_explorer.design.local_models import LocalModels, local_models
from ridge_explorer.design.step import Region, Step, Term
from ridge_explorer.design.tolerances import Scatter
from ridge_explorer.design.trade_off import pareto_front
from ridge_explorer.design.trust_region import LONGEST_STEP, radius
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.progress import track


@dataclass(frozen=True)
class _Style:
    """How one design of a batch is chosen.

    `length` multiplies the trust region. `hope` standard deviations are taken off each objective,
    and `caution` of them are added to each constraint. The design stays `apart` from the others
    of the batch by this share of the batch's first step. While the trust region's radius is below
    `leaps_below`, it tries another level of a categorical input, in a wide box of its own.
    """

    length: float
    hope: float
    caution: float
    apart: float
    leaps_below: float = 0.0


_STYLES = (
    _Style(length=1.0, hope=0.0, caution=0.8, apart=0.25),
    _Style(length=0.5, hope=0.0, caution=2.2, apart=0.25),
    _Style(length=LONGEST_STEP, hope=0.5, caution=0.2, apart=0.4, leaps_below=0.01),
    _Style(length=1.5, hope=1.0, caution=-1.0, apart=0.55, leaps_below=0.05),
    _Style(length=1.0, hope=2.0, caution=1.3, apart=0.55, leaps_below=1.0),
)
_UNEVENNESS, _SHORTEST_STEP, _APART_ON_A_FRONT, _END_OF_FRONT = 0.4, 0.3, 0.1, 0.2
_GIVEN_UP, _CAUTION_WITH_GRADIENTS = 5.0, 1.0
_FEAR_OF_FAILURE, _MOST_NEIGHBOURS, _ANYWHERE = 0.7, 20, 2000
_LEAP, _LEAP_RADIUS, _LEAPS_COMPARED = _Style(1.0, hope=1.0, caution=0.5, apart=0.25), 0.25, 2


@dataclass(frozen=True, eq=False)
class Proposal:
    """Designs with the models that chose them, which there are not if every run has failed.

    `history` has the constraints that the batch was made for.
    """

    designs: Array
    models: LocalModels | None
    history: History


@one_blas_thread
def runs_towards(
    history: History,
    gradients: Mapping[str, Array],
    count: int,
    *,
    robust: tuple[Scatter, float] | None = None,
    seed: int = 0,
) -> Proposal:
    """Up to `count` new designs. `robust` is a scatter, and the yield that is wanted under it."""
    count = limits.whole_number(count, 1, limits.DESIGNS, "The number of runs")
    if not history.done.any():
        return Proposal(fill_gaps(history, count, seed=seed), None, history)
    models = local_models(history, gradients)
    if robust:
        models = local_models(_tightened(history, models, *robust), gradients)
        history = _tightened(history, models, *robust)
    batch = _Batch(history, models, seed)
    # Small batches take up the styles where the last one left off.
    since_best = len(history.points) - 1 - history.leaders().max()
    first = len(history.pending) + since_best * (count < len(_STYLES))
    for turn in track(range(first, first + count), "Proposing runs"):
        if not batch.add(_STYLES[turn % len(_STYLES)]):
            break
    return Proposal(batch.planned[len(history.pending) :], models, history)


def _tightened(history: History, models: LocalModels, scatter: Scatter, wanted: float) -> History:
    """With each limit moved in by what the scatter does to its output at the best run.

    That is to first order, and the constraints share the parts that may fail equally.
    """
    domain, centre, found = history.space.domain, history.centres()[0], []
    sd = (scatter.sd[domain.owners] / domain.jacobian(domain.physical(centre)))[models.columns]
    for constraint in history.constraints:
        process, slopes = models.outputs[constraint.output], np.zeros(domain.size)
        slopes[models.columns] = process.expand(centre[models.columns])[1][0]
        change = np.linalg.norm(sd * domain.pull_back(slopes[None], centre)[0, models.columns])
        margin = -ndtri((1 - wanted) / len(history.constraints)) * change
        level = process.levels(np.array(constraint.limit)) - constraint.sign * margin
        found.append(replace(constraint, limit=float(process.values(level))))
    return replace(history, constraints=tuple(found))


class _Batch:
    """`planned` holds the pending designs, and then those that have been added."""

    def __init__(self, history: History, models: LocalModels, seed: int) -> None:
        self._history, self._models, self._space = history, models, history.space
        self._centres, self._radius = history.centres(), radius(history)
        self._rng = np.random.default_rng([seed, len(history.points), len(history.pending)])
        self.planned, self._informed = history.pending, models.after(history.pending)

    def add(self, style: _Style) -> bool:
        """Whether a design was found that has not been run or planned."""
        for design in self._candidates(style):
            if self._space.contains(design) and self._history.is_new(design, self.planned):
                self.planned = np.vstack([self.planned, design])
                self._informed = self._informed.after(design[None])
                return True
        return False

    def _candidates(self, style: _Style) -> Iterator[Array]:
        """The best design, then more hopeful ones, then others near it, and then any."""
        categorical = self._space.domain.categorical
        if self._radius < style.leaps_below and (categorical & self._space.free).any():
            step = self._step(_LEAP, _LEAP_RADIUS)
            others = self._space.neighbours(step.centre)
            others = others[(others != step.centre)[:, categorical].any(axis=1)]
            yield step.best_from(self._rng.permutation(others)[:_LEAPS_COMPARED])
        for _ in range(3):
            step = self._step(style, self._radius)
            yield (design := step.best())
            length = min(2 * style.length, LONGEST_STEP)
            style = replace(
                style, length=length, hope=3 * style.hope + 2, caution=style.caution / 2
            )
        yield from step.ranked(np.vstack([step.nearby, self._space.neighbours(design)]))
        yield from step.ranked(self._space.sample(_ANYWHERE, int(self._rng.integers(2**32))))

    def _step(self, style: _Style, size: float) -> Step:
        """Hope counts on the planned runs, so that it looks elsewhere. Caution does not."""
        history, models = self._history, self._models
        centre, start, weights = self._direction()
        objectives = [
            Term(self._informed.outputs[c.output], c.sign, c.sign * cost, -style.hope, weight)
            for c, cost, weight in zip(history.objectives, start, weights, strict=True)
        ]
        conditions = []
        for constraint in history.constraints:
            process = models.outputs[constraint.output]
            level = float(process.levels(np.array(constraint.limit)))
            caution = style.caution + _CAUTION_WITH_GRADIENTS * bool(process.seen.slopes.size)
            conditions.append(Term(process, constraint.sign, level, caution))
        if models.failures:
            conditions.append(Term(models.failures, 1, 0.0, style.caution + _FEAR_OF_FAILURE))
        region = self._region(centre, style, size)
        return Step(self._space, models.columns, objectives, conditions, region, self._rng)

    def _region(self, centre: Array, style: _Style, size: float) -> Region:
        """Each box has its own uneven sides, so that a batch learns about every direction."""
        space = self._space
        uneven = np.exp(_UNEVENNESS * self._rng.standard_normal(len(centre)).clip(-1.5, 1.5))
        offsets = (self.planned - centre) / np.ptp(space.domain.box, axis=0)
        steps = np.linalg.norm(offsets * space.smooth, axis=1)
        corner = size * np.sqrt(space.smooth[self._models.columns].sum())
        gap = style.apart * np.clip(steps[:1].sum(), _SHORTEST_STEP * corner, corner)
        gap *= _APART_ON_A_FRONT if len(self._history.objectives) > 1 else 1
        others = self.planned[-_MOST_NEIGHBOURS:]
        return Region(centre, size * style.length * uneven, others, float(gap))

    def _direction(self) -> tuple[Array, Array, Array]:
        """The run to start from, the costs to improve on, and the weight of each, in levels.

        With two objectives it is towards a gap in the front or past an end, the widest most often.
        """
        history, models = self._history, self._models
        if len(history.objectives) == 1:
            return self._centres[0], np.zeros(1), np.ones(1)
        real, planned, leaders = [], [], history.leaders()
        for objective in history.objectives:
            process = models.outputs[objective.output]
            real.append(objective.sign * process.levels(history.values[objective.output][leaders]))
            planned.append(objective.sign * process.predict(self.planned[:, models.columns])[0])
        front = np.hstack([real, planned]).T
        front = front[pareto_front(front)]
        sides, ranges = np.abs(np.diff(front, axis=0)), np.ptp(front, axis=0) + 1e-12
        pairs = zip(history.objectives, front.T, strict=True)
        values = np.array([models.outputs[c.output].values(c.sign * each) for c, each in pairs])
        widths = np.hypot(*np.diff(values) / (np.ptp(values, axis=1, keepdims=True) + 1e-300))
        odds = np.append(widths**4, [_END_OF_FRONT * np.sum(widths**4) + 1e-300] * 2)
        k = self._rng.choice(len(odds), p=odds / odds.sum())
        start = np.vstack([(front[1:] + front[:-1]) / 2, front[[0, -1]]])[k]
        weights = np.vstack([sides + 0.1 * sides.max(axis=1, keepdims=True), np.ones((2, 2))])[k]
        nearest = np.argmin(np.sum(((np.transpose(real) - start) / ranges) ** 2, axis=1))
        given_up = np.vstack([0 * sides, [[0, _GIVEN_UP], [_GIVEN_UP, 0]]])[k]
        return self._centres[nearest], start + given_up, weights
