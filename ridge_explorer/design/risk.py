"""The probability that constraints on outputs hold together, with the models' uncertainty."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from ridge_explorer.data.domain import Domain, normal_scores
from ridge_explorer.design.goal import Limit
from ridge_explorer.design.tolerances import Scatter
from ridge_explorer.numerics.arrays import Array, standard_deviation
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.numerics.rare_events import LEAST, RANGE_DEVIATE, event_probability
from ridge_explorer.progress import track

_DRAWS, _MOST_CELLS, _SCOUTS_FOR_ENDS = 2**14, 4_000_000, 64
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Probability:
    """An `estimate`, never 0 or 1, and a 90% range that includes the models' uncertainty.

    `assumption` says how the inputs were taken to be distributed.
    """

    estimate: float
    lower: float
    upper: float
    assumption: str = ""

    def __str__(self) -> str:
        return f"{self.describe()}. {self.assumption}".strip()

    def describe(self) -> str:
        estimate, lower, upper = self.texts(probability_text)
        return estimate if lower == upper else f"{estimate} (90% range {lower} to {upper})"

    def texts(self, text: Callable[[float], str]) -> tuple[str, str, str]:
        """The estimate and its ends. Far from 0 and 1, an end near them needs no more digits."""
        ordinary = 0.1 <= self.estimate <= 0.9
        lower = "under 0.1%" if ordinary and self.lower < 0.001 else text(self.lower)
        upper = "over 99.9%" if ordinary and self.upper > 0.999 else text(self.upper)
        return text(self.estimate), lower, upper


def probability_text(value: float) -> str:
    """Two or three digits of whichever is smaller: the probability, or what it leaves."""
    if value <= LEAST:
        return "under 10⁻⁹"
    if value >= 1 - LEAST:
        return "over 99.9999999%"
    if value < 1e-3:
        digits, exponent = f"{value:.1e}".split("e")
        return f"{digits} × 10{str(int(exponent)).translate(_SUPERSCRIPTS)}"
    if value < 0.9:
        return f"{100 * value:.{2 if value < 0.1 else 3}g}%"
    return f"{100 * value:.{int(-np.floor(np.log10(1 - value))) - 1 or 1}f}%"


@one_blas_thread
def probability(limits: Sequence[Limit], inputs: Domain | Scatter, seed: int = 0) -> Probability:
    """The estimate gives each prediction a random error of the size that its model has there.

    The range's ends have every model off by its whole 90% interval at once, each way. They also
    allow for the sampling, and for a distribution that was estimated from the runs.
    """
    n_inputs, rng = len(inputs.names), np.random.default_rng(seed)
    width = n_inputs + len(limits)
    scores = normal_scores(min(_DRAWS, _MOST_CELLS // width), width, rng, "sobol")
    margins = list(map(_margin, limits))
    outputs = [[other.response for other in limits].index(limit.response) for limit in limits]

    def margin(u: Array) -> Array:
        points, errors = inputs.at_scores(u[:, :n_inputs]), u[:, n_inputs:].T[outputs]
        return np.min([f(points, e) for f, e in zip(margins, errors, strict=True)], axis=0)

    first = margin(scores)

    estimate, least, most = event_probability(lambda u: margin(u)[0], scores, first[0], rng)
    some, scouts = slice(len(scores) // 4), 0 if 0 < estimate < 1 else _SCOUTS_FOR_ENDS

    def end(k: int) -> tuple[float, float, float]:
        return event_probability(lambda u: margin(u)[k], scores[some], first[k, some], rng, scouts)

    (lower, *_), (upper, _, bound) = map(end, track((1, 2), "Sampling"))
    ends = _deviate(np.array([min(lower, estimate), max(upper or bound, estimate)]))
    ends += _deviate(np.array([least, most])) - _deviate(np.array(estimate))
    if isinstance(inputs, Domain) and inputs.joint.estimated:
        # The standard error of a normal quantile whose mean and sd come from the runs.
        error = np.sqrt((1 + ends**2 / 2) / inputs.joint.n_runs)
        ends += np.array([-1, 1]) * RANGE_DEVIATE * error * (np.abs(ends) < -ndtri(LEAST))
    estimate = float(np.clip(estimate, LEAST, 1 - LEAST))
    lower, upper = min(float(ndtr(ends[0])), estimate), max(float(ndtr(ends[1])), estimate)
    return Probability(
        estimate, lower if lower > LEAST else 0.0, upper if upper < 1 - LEAST else 1.0
    )


def _deviate(probabilities: Array) -> Array:
    return ndtri(probabilities.clip(LEAST / 10, 1 - LEAST / 10))


def _margin(limit: Limit) -> Callable[[Array, Array], Array]:
    """How far a constraint holds at points, given normal errors, in three rows.

    The second and third have the whole model off by its 90% interval, against the constraint and
    for it. All are on the scale of the model's own function, which has no flat floor to stall a
    search.
    """
    response, transform = limit.response, limit.response.model.transform
    floor, ceiling = transform.attainable_range
    at_floor_counts = limit.at_least != limit.strict
    if limit.value < floor or (limit.value == floor and at_floor_counts):
        level = -np.inf
    elif limit.value > ceiling or (limit.value == ceiling and not at_floor_counts):
        level = np.inf
    else:
        positive = limit.value > 0 or not transform.logged_output
        level = float(transform.levels(np.array(limit.value))) if positive else -np.inf
    scale, noise = standard_deviation(transform.levels(response.values)), response.noise_share
    shift = limit.sign * RANGE_DEVIATE * np.sqrt(1 - noise**2)

    def margin(points: Array, errors: Array) -> Array:
        levels, deviations = response.model.levels_and_deviations(points)
        deviates = np.array([errors, noise * errors - shift, noise * errors + shift])
        return limit.sign * (levels + deviates * deviations - level) / scale - 1e-12 * limit.strict

    return margin
