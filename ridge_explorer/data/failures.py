"""Where in the inputs the failed runs lie."""

from collections.abc import Iterator

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.numerics.arrays import Array, Mask

_BY_CHANCE = 0.02


def where_runs_fail(domain: Domain, failed: Array, done: Array) -> str:
    """The one bound or level that best marks out the `failed` runs, if chance would not give it.

    Both arrays hold physical points.
    """
    failed = failed[np.isfinite(failed).all(axis=1)]
    if len(failed) < 2:
        return ""
    words, others = min(_sides(domain, failed, done), key=lambda side: side[1].sum())
    # The probability that so many runs, picked at random, would all lie among those on this side.
    steps = np.arange(len(failed))
    probability = np.prod((others.sum() + len(failed) - steps) / (len(done) + len(failed) - steps))
    if 2 * len(domain.names) * probability > _BY_CHANCE:
        return ""
    return f"All have {words}, as do {others.sum() or 'none'} of the {len(done):,} other runs."


def _sides(domain: Domain, failed: Array, done: Array) -> Iterator[tuple[str, Mask]]:
    """Statements that hold for every failed run, and the other runs for which they do."""
    for name, density, ours, theirs in zip(
        domain.names, domain.densities, failed.T, done.T, strict=True
    ):
        if density.levels:
            levels = " or ".join(density.levels[int(k)] for k in np.unique(ours))
            yield f"{name} = {levels}", np.isin(theirs, ours)
            continue
        for sign, side in (1, "above"), (-1, "below"):
            edge = (sign * ours).min()
            if len(short := sign * theirs[sign * theirs < edge]):
                cut = _roundest(short.max(), edge)
                yield f"{name} {side} {sign * cut + 0.0:.12g}", sign * theirs > cut
        yield f"a value of {name}", np.ones(len(theirs), dtype=bool)


def _roundest(low: float, high: float) -> float:
    """A number with few digits that is at least `low` and below `high`."""
    rounded = (float(f"{(low + high) / 2:.{digits}e}") for digits in range(12))
    return next((x for x in (0.0, *rounded) if low <= x < high), low)
