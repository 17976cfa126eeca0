"""What a careful engineer would want to be told about the runs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh
lazy from scipy.spatial.distance import cdist

from ridge_explorer.data.failures import where_runs_fail
from ridge_explorer.data.names import listing, run_listing
from ridge_explorer.data.runs import Runs
from ridge_explorer.data.shapes import looks_log_uniform, wild
from ridge_explorer.data.table import Table
from ridge_explorer.data.writing import number_text
from ridge_explorer.numerics.arrays import Array, Indices, standard_deviation

_MOST_RUNS = 5_000
_SLACK = 0.01  # Of the bounds' width. Rounded values may fall just outside.
_TAIL = 0.5
_NEAR = 0.2  # Of the range of the other values.
_MOST_NEAR = 500
_MOST_FAILED = 500
_FEWEST_AT_LEVEL = 3


@dataclass(frozen=True)
class Finding:
    """`rows` count from 0 in the table. `value` is a suspected failure code.

    The kinds are failed, failure-code, constant, duplicates, outside, outliers, correlated,
    log-uniform, dominant, missing-gradients, inconsistent, rare-level and wild.
    """

    kind: str
    message: str
    rows: tuple[int, ...] = ()
    value: float | None = None


def findings(table: Table, runs: Runs) -> list[Finding]:
    found = [*_failed(table, runs), *_unused_gradients(runs)]
    if runs.points is not None and runs.output is not None:
        found += _failure_code(table[runs.output].values[runs.rows], runs, runs.points)
        strays = [*_outside(runs, runs.points), *_outliers(table, runs, runs.points)]
        found += [*strays, *_constant(runs), *_rare_levels(runs, runs.points), *_duplicates(runs)]
        tame = ~np.isin(runs.rows, [row for finding in strays for row in finding.rows])
        some = np.random.default_rng(0).permutation(np.flatnonzero(tame))[:_MOST_RUNS]
        if len(some) > 7:
            found += [*_correlated(runs, runs.points[some]), *_log_uniform(table, runs, some)]
    if runs.gradients is not None:
        found += _dominant(runs, runs.gradients)
    return found


def wild_finding(runs: Runs, positions: Indices) -> Finding | None:
    message = (
        f"{runs.output} is far beyond its value in every other run, and would spoil the model. "
        "If the solver diverged, leave them out."
    )
    return next(_about(runs, "wild", runs.rows[positions], message), None)


def _about(
    runs: Runs, kind: str, rows: Indices, message: str, value: float | None = None
) -> Iterator[Finding]:
    """A finding about these rows, if there are any."""
    if len(rows):
        named = run_listing(rows.tolist(), runs.labels, _MOST_FAILED if kind == "failed" else 8)
        yield Finding(kind, f"{named}: {message}", tuple(rows.tolist()), value)


def _failed(table: Table, runs: Runs) -> Iterator[Finding]:
    lacking = f"an input or {runs.output}" if runs.output else "a gradient"
    message = f"failed, with no usable value for {lacking}, and not used."
    if runs.output and len(runs.failed_rows):
        x = runs.domain.read(table[name] for name in runs.domain.names)
        message += f" {where_runs_fail(runs.domain, x[runs.failed_rows], x[runs.rows])}".rstrip()
    yield from _about(runs, "failed", runs.failed_rows, message)


def _unused_gradients(runs: Runs) -> Iterator[Finding]:
    if runs.check and runs.check.units == "inconsistent":
        use = "They are not used." if runs.gradients is None else "They are used as you asked."
        yield Finding("inconsistent", f"{runs.check.evidence[0]} {use}")
    if runs.without_gradient:
        message = f"The gradients are not used: there is none by {listing(runs.without_gradient)}."
        yield Finding("missing-gradients", message)
    if runs.gradients is not None:
        rows = runs.rows[np.isnan(runs.gradients[:, 0])]
        yield from _about(
            runs, "missing-gradients", rows, "no complete gradient, so only the value is used."
        )


def _failure_code(values: Array, runs: Runs, points: Array) -> Iterator[Finding]:
    """An extreme value that repeats where others do not, or a telltale one far from the rest."""
    for code in values.min(), values.max():
        same = values == code
        others = np.unique(values[~same])
        if len(others) < max(3, (~same).sum() / 2):
            continue
        gap = np.abs(others - code).min() / np.ptp(others)
        telltale = code in (-1, 0) or set(f"{abs(code):.0f}") == {"9"} or abs(code) >= 1e20
        if gap < _NEAR and _levels_off(points, np.abs(values - code)):
            continue
        repeats = len(np.unique(runs.groups[same]))
        if (repeats >= 3 and (telltale or gap > _NEAR)) or (telltale and gap > 1 / repeats**2):
            exactly = f"{runs.output} is exactly {number_text(code)}"
            message = f"{exactly}, which looks like a code for a failed run."
            yield from _about(runs, "failure-code", runs.rows[same], message, float(code))


def _levels_off(points: Array, heights: Array) -> bool:
    """Whether the runs of height zero lie where the others head for zero, as at a floor.

    Either a linear fit to the others puts them low, or their nearest neighbours are low.
    """
    floor, rest = points[heights == 0][:_MOST_NEAR], np.flatnonzero(heights)[:_MOST_NEAR]
    others, ranks = points[rest], heights[rest].argsort().argsort() / len(rest) - 0.5
    centre = others.mean(axis=0)
    slope = np.linalg.lstsq(others - centre, ranks)[0]
    nearest = ranks[np.unique(cdist(floor, others).argmin(axis=1))]
    by_chance = 2 / np.sqrt(12 * len(nearest))  # Twice the standard error of a mean of ranks.
    return bool(np.median((floor - centre) @ slope) < -0.25 or nearest.mean() < -by_chance)


def _constant(runs: Runs) -> Iterator[Finding]:
    if runs.constant:
        yield Finding("constant", f"Set aside because constant: {listing(runs.constant)}.")


def _rare_levels(runs: Runs, points: Array) -> Iterator[Finding]:
    domain, rare = runs.domain, list[str]()
    for k in np.unique(domain.owners[domain.categorical]).tolist():
        places = domain.part(k).physical(points[:, domain.owners == k])[:, 0].astype(int)
        levels = np.array(domain.densities[k].levels)[np.bincount(places) < _FEWEST_AT_LEVEL]
        rare += [f"{domain.names[k]} = {level}" for level in levels]
    if rare:
        message = f"Under {_FEWEST_AT_LEVEL} runs have {listing(rare)}, too few to check the model."
        yield Finding("rare-level", message)


def _duplicates(runs: Runs) -> Iterator[Finding]:
    repeats = np.delete(runs.rows, np.unique(runs.groups, return_index=True)[1])
    message = (
        "the same inputs as an earlier run. Repeats stay on one side of every train/test split."
    )
    yield from _about(runs, "duplicates", repeats, message)


def _outside(runs: Runs, points: Array) -> Iterator[Finding]:
    beyond = runs.domain.outside(points, np.where(runs.domain.tailed, _TAIL, _SLACK))
    names = [runs.domain.coordinates[k] for k in np.flatnonzero(beyond.any(axis=0))]
    message = f"outside the bounds of {listing(names)}. Check the units, or leave them out."
    yield from _about(runs, "outside", runs.rows[beyond.any(axis=1)], message)


def _outliers(table: Table, runs: Runs, points: Array) -> Iterator[Finding]:
    far, names = np.zeros(len(points), dtype=bool), list[str]()
    numeric = (name for name in runs.unbounded if not table[name].text)
    for name in numeric if len(points) >= 8 else ():
        values = table[name].values[runs.rows]
        stray = wild(values)
        if stray.any() and values.min() > 0:  # A long tail is no fault on a logarithmic scale.
            stray &= wild(np.log(values)) | (values < np.median(values))
        if stray.any():
            far, names = far | stray, [*names, name]
    message = f"far from the other runs in {listing(names)}. Check the units, or leave them out."
    yield from _about(runs, "outliers", runs.rows[far], message)


def _correlated(runs: Runs, points: Array) -> Iterator[Finding]:
    z = (points - points.mean(axis=0)) / standard_deviation(points)
    owners = runs.domain.owners
    correlation = z.T @ z / len(z) * (owners[:, None] < owners)
    by_chance = np.tanh(np.sqrt((4 * np.log(z.shape[1]) + 8) / (len(z) - 3)))
    pairs = np.argwhere(np.abs(correlation) > max(0.8, by_chance))
    if len(pairs):
        names = runs.domain.coordinates
        shown = [f"{names[i]} and {names[j]} ({correlation[i, j]:.2f})" for i, j in pairs[:3]]
        more = f" and {len(pairs) - 3:,} more pairs" if len(pairs) > 3 else ""
        listed = "; ".join(shown) + more
        yield Finding("correlated", f"Inputs too correlated to tell their weights apart: {listed}.")


def _log_uniform(table: Table, runs: Runs, some: Indices) -> Iterator[Finding]:
    plain = (
        n
        for n, d in zip(runs.domain.names, runs.domain.densities, strict=True)
        if d.kind == "uniform"
    )
    if names := [name for name in plain if looks_log_uniform(table[name].values[runs.rows[some]])]:
        message = (
            f"Evenly spread on a log scale: {listing(names)}. Make them loguniform to plot so."
        )
        yield Finding("log-uniform", message)


def _dominant(runs: Runs, gradients: Array) -> Iterator[Finding]:
    """Runs that supply most of one of the leading eigenvalues on their own."""
    whole = ~np.isnan(gradients[:, 0])
    g = gradients[whole]
    if len(g) < 20 or not (size := max(g.max(), -g.min())):
        return
    g /= size
    wide = g.shape[1] > len(g)
    eigenvalues, vectors = _leading(g @ g.T if wide else g.T @ g)
    for k, eigenvalue in enumerate(eigenvalues):
        if eigenvalue < 0.01 * eigenvalues[0]:
            break
        shares = vectors[:, k] ** 2 if wide else (g @ vectors[:, k]) ** 2 / eigenvalue
        if shares.max() > max(0.5, 15 / len(g)):
            message = (
                f"this run's gradient alone makes {shares.max():.0%} of eigenvalue {k + 1}. "
                "Check that it converged."
            )
            yield from _about(runs, "dominant", runs.rows[whole][[shares.argmax()]], message)


def _leading(gram: Array) -> tuple[Array, Array]:
    eigenvalues, vectors = eigh(gram, subset_by_index=(max(len(gram) - 6, 0), len(gram) - 1))
    return eigenvalues[::-1], vectors[:, ::-1]
