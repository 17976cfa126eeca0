"""Small probabilities by subset simulation (Au and Beck 2001).

A rare event is reached through ever rarer ones, each about a tenth as likely as the last. Markov
chains carry the samples from one to the next (Papaioannou and others 2015).
"""

from collections.abc import Callable

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.progress import checkpoint

RANGE_DEVIATE = 1.645
"""How many standard deviations a 90% range reaches to each side."""

LEAST = 1e-9
"""Nothing rarer is resolved."""

_STEPS, _ACCEPTANCE, _CHAIN_VARIANCE = 10, 0.44, 4.0
_FIRST_STEP, _SAFETY = 0.6, 10


def event_probability(
    margin: Callable[[Array], Array],
    scores: Array,
    margins: Array,
    rng: np.random.Generator,
    scouts: int = 256,
) -> tuple[float, float, float]:
    """P(margin(u) ≥ 0) for standard normal u, and the ends of its 90% sampling range.

    `scores` (draws, dimensions) is a first sample of u, which has these `margins`. An event that
    is nearly certain is found through its complement. So many `scouts` look first whether it is
    in sight at all. Too few may all follow a second, rarer way into the event.
    """
    if np.mean(margins >= 0) <= 0.5:
        return _tail(margin, scores, margins, rng, scouts)
    below = np.finfo(float).tiny
    missed, least, most = _tail(lambda u: -margin(u) - below, scores, -margins - below, rng, scouts)
    return 1 - missed, 1 - most, 1 - least


def _tail(
    margin: Callable[[Array], Array],
    scores: Array,
    margins: Array,
    rng: np.random.Generator,
    scouts: int,
) -> tuple[float, float, float]:
    if _out_of_sight(margin, scores, margins, rng.spawn(1)[0], scouts):
        return 0.0, 0.0, LEAST / _STEPS
    probability, variance, step, count = 1.0, 0.0, _FIRST_STEP, len(scores)
    while True:
        threshold = min(np.quantile(margins, 1 - 1 / _STEPS, method="higher"), 0.0)
        if threshold < 0 and np.mean(margins >= threshold) > 0.5:  # A plateau.
            threshold = np.nextafter(threshold, 1)
        if not (kept := margins >= threshold).any():
            return 0.0, 0.0, 0.0 if np.isneginf(margins).all() else 3 * probability / count
        share = float(kept.mean())
        variance += (1 - share) / (share * count) * (1 if probability == 1 else _CHAIN_VARIANCE)
        probability *= share
        if threshold >= 0:
            factor = float(np.exp(RANGE_DEVIATE * np.sqrt(variance)))
            return probability, probability / factor, min(probability * factor, 1.0)
        if probability < LEAST:
            return 0.0, 0.0, probability
        seeds = np.resize(rng.permutation(np.flatnonzero(kept)), count // _STEPS)
        scores, margins, step = _chains(margin, scores[seeds], margins[seeds], threshold, step, rng)


def _out_of_sight(
    margin: Callable[[Array], Array],
    scores: Array,
    margins: Array,
    rng: np.random.Generator,
    scouts: int,
) -> bool:
    """Whether a few chains from the nearest draws find the event far rarer than `LEAST`.

    That spares the many chains, which would go all the way only to find the same.
    """
    probability, step = 1.0, _FIRST_STEP
    while margins.max() < 0 and 0 < scouts < len(margins) / 2:
        nearest = np.argsort(margins)[-scouts:]
        threshold = margins[nearest[0]]
        if (share := float(np.mean(margins >= threshold))) > 0.5:  # A plateau.
            break
        if (probability := probability * share) < LEAST / _SAFETY:
            return True
        scores, margins, step = _chains(
            margin, scores[nearest], margins[nearest], threshold, step, rng
        )
    return False


def _chains(
    margin: Callable[[Array], Array],
    scores: Array,
    margins: Array,
    threshold: float,
    step: float,
    rng: np.random.Generator,
) -> tuple[Array, Array, float]:
    """States of chains that stay standard normal given the threshold, and the adapted step."""
    states = []
    for _ in range(_STEPS):
        checkpoint()
        proposed = np.sqrt(1 - step**2) * scores + step * rng.standard_normal(scores.shape)
        found = margin(proposed)
        accepted = found >= threshold
        scores = np.where(accepted[:, None], proposed, scores)
        states.append((scores, margins := np.where(accepted, found, margins)))
        step = min(step * float(np.exp(accepted.mean() - _ACCEPTANCE)), 1.0)
    return np.vstack([s for s, _ in states]), np.concatenate([m for _, m in states]), step
