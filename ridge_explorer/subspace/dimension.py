"""How many directions the eigenvalues suggest, where there is no validated model to ask."""

from dataclasses import dataclass

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.subspace.estimate import SubspaceEstimate

MATTERS = 0.01
CLEAR_GAP = 2.0
CLIFF = 1e4


@dataclass(frozen=True)
class Suggestion:
    dimension: int
    reason: str


def energy_shares(estimate: SubspaceEstimate) -> Array:
    """Each eigenvalue's share of their sum; all zero when the gradients are."""
    relative = estimate.eigenvalues / (estimate.eigenvalues[0] or 1.0)
    return relative / (relative.sum() or 1.0)


def by_gap(estimate: SubspaceEstimate) -> Suggestion:
    """The largest ratio λₙ/λₙ₊₁ below an eigenvalue that matters and short of the sample rank."""
    if estimate.n_meaningful == 1 or not estimate.eigenvalues[0]:
        return Suggestion(1, "there is no second direction to compare with")
    shares = np.maximum(energy_shares(estimate), 1e-24)
    last = min(len(estimate.distance_range), estimate.n_meaningful - 1)
    ratios = shares[:last] / shares[1 : last + 1]
    # Nothing is left past a cliff, so one counts even below a small eigenvalue.
    counted = (ratios > CLIFF) & (shares[:last] > 1 / CLIFF)
    counted[: _candidates(estimate)] = True
    n = int(np.argmax(ratios * counted)) + 1
    ratio = ratios[n - 1]
    if ratio < CLEAR_GAP:
        return Suggestion(n, f"no gap is clear; the widest is only {ratio:.2g}×")
    size = f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.1f}×"
    return Suggestion(n, f"the widest gap ({size if ratio < 1e6 else 'over 10⁶×'})")


def _candidates(estimate: SubspaceEstimate) -> int:
    """Gaps widen by chance towards the sample rank, so only its first half is looked at."""
    matter = int(np.sum(energy_shares(estimate) >= MATTERS))
    return max(1, min(matter, estimate.n_runs // 2, estimate.n_meaningful - 1))
