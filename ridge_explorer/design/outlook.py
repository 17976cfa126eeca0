"""What the local models expect of a batch: each run's results, and whether the batch will pay."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from ridge_explorer.design.batch import Proposal
from ridge_explorer.design.history import History
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.parallel import one_blas_thread

# A design is chosen where the models flatter it, so their own deviations are too small. Errors are
# taken to be Student's t times this factor.
_WIDENING, _FREEDOM = 1.5, 3
# In the other batches the models are wrong in kind, and no run pays.
_SOUND = 0.8
_DRAWS, _WORTHWHILE, _FEWEST_RUNS = 2000, 1e-3, 10


@dataclass(frozen=True)
class Outlook:
    """The `probability` that a batch has a run that is `wanted`.

    `gain` is the median improvement of the best run if it does, in the objective's units. It is
    NaN with two objectives, or with no feasible run to improve on. A gain up to `step` does not
    count.
    """

    probability: float
    gain: float
    wanted: str
    step: float = 0.0

    def describe(self) -> str:
        """Probabilities are given to the nearest tenth, since they are known no better."""
        if np.isnan(self.probability):
            return "No run has succeeded yet, so the next batch looks for designs that do."
        tenths = round(10 * self.probability)
        odds = f"about {tenths}" if tenths else "under 1"
        size = f" If it does, expect a gain of about {self.gain:.2g}." * bool(
            tenths and self.gain > 0
        )
        return f"The probability that the next batch {self.wanted} is {odds} in 10.{size}"


def predictions(proposal: Proposal) -> dict[str, Array]:
    """By output, a row for each design: its prediction and the ends of a 90% interval."""
    found, offsets = dict[str, Array](), _WIDENING * stdtrit(_FREEDOM, 0.95) * np.array([0, -1, 1])
    if models := proposal.models:
        for name, process in models.outputs.items():
            mean, covariance = process.joint(proposal.designs[:, models.columns])
            deviation = np.sqrt(covariance.diagonal().clip(0))
            found[name] = process.values(mean[:, None] + deviation[:, None] * offsets)
    return found


@one_blas_thread
def outlook(proposal: Proposal, seed: int = 0) -> Outlook:
    """By drawing the results of the whole batch together."""
    history, models, rng = proposal.history, proposal.models, np.random.default_rng(seed)
    if not models:
        return Outlook(np.nan, np.nan, "succeeds")
    designs, drawn = proposal.designs, {}
    for name, process in models.outputs.items():
        mean, covariance = process.joint(designs[:, models.columns])
        variances, axes = np.linalg.eigh(covariance)
        errors = rng.standard_normal((_DRAWS, len(mean))) * np.sqrt(variances.clip(0)) @ axes.T
        errors *= _WIDENING / np.sqrt(rng.chisquare(_FREEDOM, (_DRAWS, 1)) / _FREEDOM)
        drawn[name] = process.values(mean + errors)
    feasible = rng.random((_DRAWS, len(designs))) < models.success(designs)
    feasible &= (np.arange(_DRAWS) < _SOUND * _DRAWS)[:, None]
    for constraint in history.constraints:
        feasible &= constraint.sign * (drawn[constraint.output] - constraint.limit) <= 0
    if not len(best := history.best()):
        return Outlook(float(feasible.any(axis=1).mean()), np.nan, "finds a feasible run")
    costs = np.stack(
        [objective.sign * drawn[objective.output] for objective in history.objectives], axis=-1
    )
    steps = _worthwhile(history)
    for run in history.costs[best]:
        feasible &= (costs < run - steps).any(axis=-1)
    paid = feasible.any(axis=1)
    if len(history.objectives) > 1:
        return Outlook(float(paid.mean()), np.nan, "adds to the Pareto front")
    gains = history.costs[best[0], 0] - np.min(costs[..., 0], 1, initial=np.inf, where=feasible)
    wanted = f"improves {history.objectives[0].output} by more than {steps[0]:.2g}"
    gain = float(np.median(gains[paid])) if paid.any() else 0.0
    return Outlook(float(paid.mean()), gain, wanted, float(steps[0]))


def _worthwhile(history: History) -> Array:
    """For each objective, a thousandth of its interquartile range in the first batch."""
    batches, costs = history.batches[history.done], history.costs[history.done]
    first = costs[: max(_FEWEST_RUNS, np.sum(batches == batches[0]))]
    return _WORTHWHILE * np.ptp(np.quantile(first, [0.25, 0.75], axis=0), axis=0)
