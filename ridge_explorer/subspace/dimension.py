"""Three opinions on how many directions to keep: the gap, the bootstrap and the energy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.subspace.estimate import SubspaceEstimate

MATTERS = 0.01
CLEAR_GAP = 2.0
CLIFF = 1e4
ENOUGH_ENERGY = 0.9


@dataclass(frozen=True)
class Suggestion:
    dimension: int
    reason: str


def energy_shares(estimate: SubspaceEstimate) -> Array:
    """Each eigenvalue's share of their sum; all zero when the gradients are."""
    relative = estimate.eigenvalues / (estimate.eigenvalues[0] or 1.0)
    return relative / (relative.sum() or 1.0)


def top_inputs(estimate: SubspaceEstimate, names: Sequence[str], count: int) -> str:
    """The first of `ranked_inputs` in words: "x11 24%, x12 19%"."""
    return ", ".join(
        f"{name} {share:.0%}" for name, share in ranked_inputs(estimate, names)[:count]
    )


def ranked_inputs(estimate: SubspaceEstimate, names: Sequence[str]) -> list[tuple[str, float]]:
    """Each input with its share of the mean squared gradient, the largest first."""
    shares = estimate.eigenvectors**2 @ energy_shares(estimate)
    return [(names[i], float(shares[i])) for i in np.argsort(-shares, kind="stable")]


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


def by_bootstrap(estimate: SubspaceEstimate) -> Suggestion:
    """The subspace that moves least under resampling, among those whose eigenvalues matter."""
    means = estimate.distance_range[: _candidates(estimate), 1]
    if not len(means) or not estimate.n_boot:
        return Suggestion(1, "there is nothing to compare")
    n = int(np.argmin(means)) + 1
    return Suggestion(n, f"the steadiest subspace (mean distance {means[n - 1]:.2g})")


def by_energy(estimate: SubspaceEstimate) -> Suggestion:
    """The fewest directions that carry 90% of the mean squared gradient."""
    carried = np.cumsum(energy_shares(estimate))
    n = int(np.argmax(carried >= ENOUGH_ENERGY)) + 1
    return Suggestion(n, f"the fewest that carry {ENOUGH_ENERGY:.0%} ({carried[n - 1]:.0%})")


def _candidates(estimate: SubspaceEstimate) -> int:
    """Gaps widen by chance towards the sample rank, so only its first half is looked at."""
    matter = int(np.sum(energy_shares(estimate) >= MATTERS))
    return max(1, min(matter, estimate.n_runs // 2, estimate.n_meaningful - 1))
