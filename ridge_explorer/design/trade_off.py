"""What one output costs in another: the surrogates' curve, the real runs, and the geometry."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from scipy.linalg import subspace_angles

from ridge_explorer.data.domain import Domain
from ridge_explorer.design.goal import Goal
from ridge_explorer.design.optimum import Infeasible, Search, candidates, optimum_in_trust_region
from ridge_explorer.design.response import Response
from ridge_explorer.design.space import Space
from ridge_explorer.numerics.arrays import Array, Indices, Mask
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.progress import track

_MOST_LEADERS = 200


@dataclass(frozen=True, eq=False)
class TradeOff:
    """Points are (the first constraint's output, the objective).

    `runs` are those that meet the other constraints, numbered by `rows`. `pareto` holds the
    positions of the runs that no other beats in both, in order along the front.
    """

    curve: Array
    runs: Array
    rows: Indices
    pareto: Indices


@one_blas_thread
def trade_off(goal: Goal, domain: Domain, *, n_levels: int = 13, seed: int = 0) -> TradeOff:
    """The optimum as the first constraint's limit moves over the range that the runs cover."""
    first, *others = goal.limits
    rows, values = _shared_runs(goal)
    runs = np.column_stack([values[first.response], values[goal.response]])
    signs = np.array([-first.sign, goal.sign])
    pareto, pool = pareto_front(runs * signs), candidates(goal, domain, seed)
    best, region = optimum_in_trust_region(goal, domain, pool)
    leaders = goal.response.points[np.searchsorted(goal.response.rows, rows[pareto])]
    designs, pool = [best], np.vstack([pool, leaders[:: len(leaders) // _MOST_LEADERS + 1]])
    levels = np.linspace(first.response.values.min(), first.response.values.max(), n_levels)
    for level in track(levels[:: -first.sign], "Trade-off"):
        search = Search(
            replace(goal, limits=(replace(first, value=level), *others)), domain, region
        )
        with suppress(Infeasible):
            designs.append(search.best(search.promising(np.vstack([pool, *designs]), 3)))
    pair = first.response, goal.response
    curve = np.array([[r.model.predict(z)[0] for r in pair] for z in designs])
    return TradeOff(curve[pareto_front(curve * signs)], runs, rows, pareto)


def pareto_front(costs: Array) -> Indices:
    """Positions of the rows of `costs` (count, 2) that no other undercuts, by the first cost."""
    order = np.lexsort(costs.T[::-1])
    second = costs[order, 1]
    return order[second < np.minimum.accumulate(np.append(np.inf, second))[:-1]]


def feasible_region(goal: Goal, domain: Domain, count: int, seed: int) -> tuple[Array, Mask]:
    """Random designs inside the bounds, and which are predicted to meet the constraints."""
    designs = Space(domain, goal.locked).sample(count, seed)
    return designs, goal.shortfall(designs) == 0


def principal_angles(first: Array, second: Array) -> Array:
    """The angles between two orthonormal bases' subspaces in degrees, ascending."""
    return np.degrees(subspace_angles(first, second)[::-1])


def _shared_runs(goal: Goal) -> tuple[Indices, dict[Response, Array]]:
    """The runs that have every output and meet the constraints after the first."""
    rows = reduce(np.intersect1d, [response.rows for response in goal.responses])
    values = {r: r.values[np.searchsorted(r.rows, rows)] for r in goal.responses}
    met = np.ones(len(rows), dtype=bool)
    for limit in goal.limits[1:]:
        met &= limit.slack(values[limit.response]) >= 0
    return rows[met], {response: column[met] for response, column in values.items()}
