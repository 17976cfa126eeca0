"""The best design whose constraints hold for a given share of the parts made to it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.special import ndtri

from ridge_explorer.data.domain import Domain
from ridge_explorer.design.goal import Goal, Limit
from ridge_explorer.design.optimum import Infeasible, Search, candidates, optimum_in_trust_region
from ridge_explorer.design.risk import probability, probability_text
from ridge_explorer.design.tolerances import Scatter
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.numerics.rare_events import LEAST, RANGE_DEVIATE
from ridge_explorer.progress import track

_ROUNDS, _CLOSE, _LONGEST_STEP, _DIFFERENCE = 8, 0.1, 1.0, 1e-4


@one_blas_thread
def optimum_for_yield(
    goal: Goal, domain: Domain, sd: Mapping[str, float], wanted: float, *, seed: int = 0
) -> Array:
    """The normalised optimum among designs whose yield is at least `wanted` at its range's low end.

    Each constraint must hold at the worst point some standard deviations from the design. That
    number is adjusted until the sampled yield against all the constraints together is just enough.
    """
    if not goal.limits:
        raise InputError("A yield is the share of parts that meet the constraints. Add one.")
    scatter, target = Scatter(domain, domain.centre, sd), float(ndtri(wanted))

    def guarded(deviations: float) -> Goal:
        parts: dict[str, Any] = {"scatter": scatter, "deviations": deviations, "wanted": wanted}
        return replace(goal, limits=tuple(_Guarded(**vars(limit) | parts) for limit in goal.limits))

    deviations, enough, best = target, list[Array](), 0.0
    design, region = optimum_in_trust_region(
        guarded(deviations), domain, candidates(goal, domain, seed)
    )
    with suppress(Infeasible):
        for _ in track(range(_ROUNDS), "Optimising for yield"):
            found = probability(goal.limits, Scatter(domain, design, sd), seed).lower
            best, gap = max(best, found), target - float(ndtri(max(found, LEAST)))
            enough += [design] * (gap <= 0)
            if -_CLOSE < gap <= 0:
                break
            deviations += float(np.clip(gap + _CLOSE / 2, -_LONGEST_STEP, _LONGEST_STEP))
            previous, design = (
                design,
                Search(guarded(deviations), domain, region).best(design[None]),
            )
            if gap <= 0 and np.allclose(design, previous, atol=1e-5):
                break
    if not enough:
        raise Infeasible(
            f"No design was found that is sure of a yield of {100 * wanted:.10g}%. The best is "
            f"sure of {probability_text(best)}. Tighten the tolerances, or add runs to improve "
            "the model."
        )
    return enough[int(np.argmin(goal.sign * goal.response.model.predict(np.array(enough))))]


@dataclass(frozen=True, eq=False)
class _Guarded(Limit):
    """A constraint at the worst point so many `deviations` away, with a large model error."""

    scatter: Scatter = field(kw_only=True)
    deviations: float = field(kw_only=True)
    wanted: float = field(kw_only=True)

    def predict(self, designs: Array) -> Array:
        domain, model, noise = self.scatter.domain, self.response.model, self.response.noise_share
        sd = self.scatter.sd[domain.owners] / domain.jacobian(domain.physical(designs))
        slopes = sd * domain.pull_back(model.gradient(designs), designs) / self.response.scale
        lengths = np.linalg.norm(slopes, axis=1, keepdims=True).clip(1e-12)
        worst = domain.complete(designs - self.sign * self.deviations * sd * slopes / lengths)
        levels, deviations = model.levels_and_deviations(worst)
        deviate = RANGE_DEVIATE * np.sqrt(1 - noise**2) + self.deviations * noise
        return model.transform.values(levels - self.sign * deviate * deviations)

    def gradient(self, designs: Array) -> Array:
        count, m = designs.shape
        steps = _DIFFERENCE * np.vstack([np.eye(m), -np.eye(m)])
        found = self.predict((designs[:, None] + steps).reshape(-1, m)).reshape(count, 2, m)
        return (found[:, 0] - found[:, 1]) / (2 * _DIFFERENCE)

    def describe(self) -> str:
        return f"{super().describe()} at a yield of {100 * self.wanted:.10g}%"
