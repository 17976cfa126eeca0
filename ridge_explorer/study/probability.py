"""Probabilities of conditions, under the inputs' distribution or under scatter around a design."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ridge_explorer.data.domain import Value
from ridge_explorer.data.names import listing
from ridge_explorer.design import risk
from ridge_explorer.design.risk import Probability
from ridge_explorer.design.tolerances import Scatter, Variation, variation_of
from ridge_explorer.numerics.arrays import standard_deviation
from ridge_explorer.progress import track
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.decisions import Condition
from ridge_explorer.study.designs import check_same_inputs, limit_of

Conditions = Sequence[tuple[Condition, Analysis]]
"""Each with the analysis of the output that it is about."""


def probability(conditions: Conditions, scatter: Scatter | None = None) -> Probability:
    """Of all the conditions together."""
    first = conditions[0][1]
    for _, analysis in conditions:
        check_same_inputs(first, analysis)
    limits = [limit_of(condition, analysis) for condition, analysis in conditions]
    found = risk.probability(limits, scatter or first.domain, first.seed)
    return replace(found, assumption=scatter_sentence(scatter) if scatter else first.assumption)


def scatter_around(
    analysis: Analysis, design: Mapping[str, Value], sd: Mapping[str, float]
) -> Scatter:
    return Scatter(analysis.domain, analysis.point_of(design), sd)


def scatter_sentence(scatter: Scatter) -> str:
    pairs = zip(scatter.domain.names, scatter.sd, strict=True)
    given = listing([f"{name} {sd:.6g}" for name, sd in pairs if sd], 12)
    return f"This assumes independent normal scatter, with the standard deviations {given}."


@dataclass(frozen=True, eq=False)
class Tolerances:
    """What scatter around one design does.

    Attributes
    ----------
    statistics : DataFrame
        By output: its `nominal` prediction, and its `mean`, `sd`, `5%` and `95%` points.
    drivers : DataFrame
        The total Sobol index of each scattered input (rows) for each output, at this design.
    passing : Probability or None
        The yield: the share of parts that meet all the constraints together.
    """

    statistics: pd.DataFrame
    drivers: pd.DataFrame
    passing: Probability | None
    assumption: str
    samples: dict[str, np.ndarray]


def tolerances(
    scatter: Scatter, analyses: Sequence[Analysis], constraints: Conditions
) -> Tolerances:
    """Outputs in whose runs other inputs vary than in the scatter's domain are left out."""
    found: dict[str, Variation] = {}
    rows, samples = {}, {}
    for analysis in track([a for a in analyses if a.domain == scatter.domain], "Scattering"):
        name = str(analysis.output)
        found[name] = variation_of(analysis.surrogate(), scatter, analysis.seed)
        values = samples[name] = analysis.in_units(found[name].values)
        nominal = analysis.predictions(scatter.design[None])[0, 0]
        deviation = float(standard_deviation(values)) if np.ptp(values) else 0.0
        rows[name] = nominal, values.mean(), deviation, *np.quantile(values, [0.05, 0.95])
    return Tolerances(
        pd.DataFrame.from_dict(rows, "index", columns=["nominal", "mean", "sd", "5%", "95%"]),
        pd.DataFrame({name: s.totals for name, s in found.items()}, index=list(scatter.names)),
        probability(constraints, scatter) if constraints else None,
        scatter_sentence(scatter),
        samples,
    )
