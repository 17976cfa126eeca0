"""Clearly different designs inside the bounds that give a chosen value or a chosen shadow."""

from collections.abc import Callable

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.domain import Domain
from ridge_explorer.design.region import zonotope
from ridge_explorer.design.space import Locked, Space
from ridge_explorer.design.support import Support, linear_directions
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, standard_deviation
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.progress import checkpoint
from ridge_explorer.surrogate.model import Surrogate

_CANDIDATES = 300
_CLIMBERS = 16
_HIT = 1e-9
_DISTINCT = 0.02


@one_blas_thread
def designs_for_target(
    model: Surrogate,
    domain: Domain,
    points: Array,
    target: float,
    count: int,
    *,
    locked: Locked | None = None,
    seed: int = 0,
    in_units: Callable[[Array], Array] = np.asarray,
) -> Array:
    """`count` normalised designs predicted to give `target`, or fewer if no more differ.

    `points` are the runs. Designs that they support come first. `in_units` turns the model's
    values into the user's, for the message that refuses an unattainable target.
    """
    space = Space(domain, locked)
    starts = _starts(space, points, count, seed)
    values = model.predict(starts)
    ends = np.array([_climb(model, starts, sign * values, space, sign) for sign in (-1, 1)])
    least, most = model.predict(ends)
    scale = float(standard_deviation(np.array([least, most])))
    tolerance = _HIT * (most - least) + 1e-14 * abs(most)
    if not least - tolerance <= target <= most + tolerance:
        target, least, most = in_units(np.array([target, least, most]))
        raise InputError(
            f"{target:.6g} is not attainable. Inside the bounds{_with_locks(locked)}, "
            f"the surrogate gives {least:.6g} to {most:.6g}."
        )
    designs = _project(
        starts,
        space,
        lambda z: (model.predict(z)[:, None] - target) / scale,
        lambda z: model.gradient(z)[:, None] / scale,
    )
    errors = model.predict(designs) - target
    missed = np.abs(errors) > tolerance
    beyond = ends[(errors < 0).astype(int)]
    # Only between designs at the same levels is every design on the way a real one.
    bridged = missed & (designs == beyond)[:, domain.discrete].all(axis=1)
    if bridged.any():
        designs[bridged] = _bisect(model, domain, designs[bridged], beyond[bridged], target)
    if not (hit := (bridged | ~missed) & space.contains(designs)).any():
        raise InputError(
            f"No valid design{_with_locks(locked)} was found that gives exactly "
            f"{in_units(np.array(target)):.6g}. Some inputs take only certain values."
        )
    support = Support(points, linear_directions(model, points), model)
    return _most_different(designs[hit], count, points, support)


@one_blas_thread
def designs_for_shadow(
    directions: Array,
    domain: Domain,
    points: Array,
    shadow: Array,
    count: int,
    *,
    locked: Locked | None = None,
    seed: int = 0,
) -> Array:
    """Up to `count` normalised designs z for which z @ directions is `shadow`."""
    space = Space(domain, locked)
    designs = _project(
        _starts(space, points, count, seed),
        space,
        lambda z: z @ directions - shadow,
        lambda z: np.broadcast_to(directions.T, (len(z), *directions.T.shape)),
    )
    hit = np.abs(designs @ directions - shadow).max(axis=1) < 1e-7
    hit &= space.contains(designs)
    if not hit.any():
        corners = zonotope(directions, *space.box)
        spans = (f"{c.min():.4g} to {c.max():.4g}" for c in corners.T)
        raise InputError(
            f"That point is not attainable. Inside the bounds{_with_locks(locked)}, "
            f"the outlined region spans {' across and '.join(spans)}{' up' * (len(shadow) > 1)}."
        )
    return _most_different(designs[hit], count, points, Support(points, directions))


def _with_locks(locked: Locked | None) -> str:
    return " and with these inputs locked" if locked else ""


def _starts(space: Space, points: Array, count: int, seed: int) -> Array:
    count = limits.whole_number(count, 1, limits.DESIGNS, "The number of designs")
    runs = points[np.random.default_rng(seed).permutation(len(points))[: _CANDIDATES // 2]]
    runs = space.valid(runs)
    return np.vstack([runs[space.contains(runs)], space.sample(_CANDIDATES // 2 + 2 * count, seed)])


def _climb(model: Surrogate, starts: Array, heights: Array, space: Space, sign: int) -> Array:
    """The highest point of sign·f found by projected gradient ascent from several starts."""
    order = np.argsort(-heights)
    chosen = np.concatenate([order[:_CLIMBERS], order[:: -(-len(order) // _CLIMBERS)]])
    z, heights, steps = starts[chosen], heights[chosen], np.ones((len(chosen), 1))
    for _ in range(150):
        checkpoint()
        slopes = _unblocked(sign * space.domain.pull_back(model.gradient(z), z), z, space)
        sizes = np.abs(slopes).max(axis=1, keepdims=True)
        trial = space.valid(z + steps * slopes / np.where(sizes > 0, sizes, 1.0))
        reached = sign * model.predict(trial)
        better = (reached > heights) & space.contains(trial)
        z[better], heights[better] = trial[better], reached[better]
        steps = np.minimum(steps * np.where(better, 1.5, 0.25)[:, None], 1e3)
        if steps.max() < 1e-6:
            break
    best = z[heights.argmax()]
    others = space.neighbours(best)
    others = others[space.contains(others)]
    if len(others) and (reached := sign * model.predict(others)).max() > heights.max():
        return _climb(model, others, reached, space, sign)
    return best


def _unblocked(moves: Array, z: Array, space: Space) -> Array:
    """`moves` without the components that cannot move smoothly, or that push against a bound."""
    lower, upper = space.box
    return np.where(
        ((moves < 0) & (z <= lower)) | ((moves > 0) & (z >= upper)), 0.0, moves * space.smooth
    )


def _project(
    starts: Array,
    space: Space,
    errors: Callable[[Array], Array],
    jacobian: Callable[[Array], Array],
) -> Array:
    """Shortest Newton steps inside the box to where `errors` (designs, k) vanish."""
    designs, moving = starts.copy(), np.arange(len(starts))
    for _ in range(40):
        checkpoint()
        missing = errors(designs[moving])
        unsettled = np.abs(missing).max(axis=1) > _HIT / 10
        moving, missing = moving[unsettled], missing[unsettled]
        if not len(moving):
            break
        z = designs[moving]
        slopes = space.domain.pull_back(jacobian(z), z[:, None]) * space.smooth
        free = _unblocked(_newton_step(slopes, missing), z, space) != 0
        step = _newton_step(slopes * free[:, None], missing)
        designs[moving] = space.valid(z + step / np.abs(step).max(axis=1, initial=1)[:, None])
    return designs


def _newton_step(slopes: Array, errors: Array) -> Array:
    gram = slopes @ slopes.mT + 1e-12 * np.eye(errors.shape[1])
    return -(slopes.mT @ np.linalg.solve(gram, errors[..., None]))[..., 0]


def _bisect(model: Surrogate, domain: Domain, near: Array, far: Array, target: float) -> Array:
    """Where the prediction crosses `target` on each segment from `near` to `far`."""
    below = model.predict(near) < target
    for _ in range(45):
        checkpoint()
        middle = domain.complete((near + far) / 2)
        same = ((model.predict(middle) < target) == below)[:, None]
        near, far = np.where(same, middle, near), np.where(same, far, middle)
    return far


def _most_different(designs: Array, count: int, points: Array, support: Support) -> Array:
    """The least extreme design, then each time the one farthest from those already taken."""
    supported = support.covers(designs)
    gaps = 1e6 - np.linalg.norm(designs - points.mean(axis=0), axis=1)
    taken: list[int] = []
    while len(taken) < count and gaps.max() > _DISTINCT:
        preferred = supported & (gaps > 10 * _DISTINCT)
        taken.append(int(np.argmax(gaps * preferred if preferred.any() else gaps)))
        gaps = np.minimum(gaps, np.linalg.norm(designs - designs[taken[-1]], axis=1))
    return designs[taken]
