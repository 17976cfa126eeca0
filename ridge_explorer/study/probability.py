"""How likely some conditions on the outputs are when the inputs follow their densities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from ridge_explorer.design.chance import distribution
from ridge_explorer.design.response import scatter
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.decisions import Condition
from ridge_explorer.study.designs import check_same_inputs

_DRAWS = 40_000


@dataclass(frozen=True)
class Probability:
    """`lower` and `upper` allow for the models' 90% intervals and for the finite sample."""

    estimate: float
    lower: float
    upper: float


def probability(conditions: Sequence[tuple[Condition, Analysis]]) -> Probability:
    """Of all the conditions together, each with the analysis of the output that it is about."""
    first = conditions[0][1]
    domain, held = first.runs.domain, []
    points = scatter(domain, _DRAWS, first.seed)
    for condition, analysis in conditions:
        check_same_inputs(first, analysis)
        draws = distribution(analysis.surrogate(), domain, seed=first.seed).draws
        drawn = condition.holds(analysis.in_units(draws))
        ends = condition.holds(analysis.predictions(points)[:, 1:])
        held.append([drawn, ends.all(axis=1), ends.any(axis=1)])
    count, surely, possibly = np.all(held, axis=0).sum(axis=1).tolist()
    fewest, most, n = min(surely, count), max(possibly, count), len(points)
    # The Clopper–Pearson bounds of those two counts.
    lower = betaincinv(fewest, n - fewest + 1, 0.05) if fewest else 0.0
    upper = betaincinv(most + 1, n - most, 0.95) if most < n else 1.0
    return Probability(count / n, float(lower), float(upper))
