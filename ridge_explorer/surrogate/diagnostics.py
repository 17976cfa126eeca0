"""Which model order is enough, whether more runs would help, and whether the start mattered."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer.errors import InputError, TooFewRuns
from ridge_explorer.numerics.arrays import Array, Mask, as_matrix, rms, standard_deviation
from ridge_explorer.numerics.parallel import one_blas_thread, run_tasks
from ridge_explorer.numerics.polynomials import count_terms
from ridge_explorer.numerics.subspaces import subspace_distance
from ridge_explorer.ridge.fit import fit_ridge
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate.least_squares import least_squares_ridge
from ridge_explorer.surrogate.options import Options, as_zeros
from ridge_explorer.surrogate.sample import Sample, Split, as_sample
from ridge_explorer.surrogate.selection import chosen_function
from ridge_explorer.surrogate.transform import TransformedRidge

_DIMENSIONS, _DEGREES = range(1, 7), range(1, 6)
_ADEQUATE, _NEGLIGIBLE = 1.1, 1e-3
_MOST_RUNS = 5_000


@dataclass(frozen=True)
class OrderError:
    """A least-squares polynomial ridge's held-out RMSE, over the output's standard deviation."""

    dimension: int
    degree: int
    error: float


@dataclass(frozen=True)
class CurvePoint:
    """The default surrogate's error, measured as a `OrderError`'s is, when trained on `n_runs`."""

    n_runs: int
    error: float


def error_grid(
    points: ArrayLike,
    values: ArrayLike,
    gradients: ArrayLike | None = None,
    *,
    seed: int = 0,
    executor: Executor | None = None,
) -> Iterator[OrderError]:
    """A cell for each n to 6 and degree to 5 that the runs can determine, cheapest first."""
    sample = as_sample(points, values, gradients, seed).at_most(_MOST_RUNS, seed)
    splits = sample.few_splits(seed)
    fewest = min(len(kept) for kept, _ in splits)
    orders = [(n, p) for n in _DIMENSIONS[: sample.n_inputs] for p in _DEGREES]
    orders = sorted((f for f in orders if count_terms(*f) <= fewest), key=lambda f: count_terms(*f))
    return run_tasks(
        partial(_cell, sample, splits, seed), orders, "Comparing model orders", executor
    )


def simplest_adequate(cells: Iterable[OrderError]) -> OrderError:
    """The fewest directions, then the lowest degree, with an error within 10% of the least."""
    cells = list(cells)
    if not cells:
        raise TooFewRuns("There are too few runs to compare any model orders.")
    enough = max(_ADEQUATE * min(cell.error for cell in cells), _NEGLIGIBLE)
    return min((c for c in cells if c.error <= enough), key=lambda c: (c.dimension, c.degree))


def learning_curve(
    points: ArrayLike,
    values: ArrayLike,
    gradients: ArrayLike | None = None,
    *,
    seed: int = 0,
    zeros: ArrayLike | None = None,
    log_output: bool = True,
    discrete: Mask | None = None,
    whole: bool = True,
    executor: Executor | None = None,
) -> Iterator[CurvePoint]:
    """The error on the same held-out runs as the training runs double, up to all or half of them.

    Runs that belong together are added together. The other options are those of `fit_surrogate`.
    """
    sample = as_sample(points, values, gradients, seed, discrete)
    ranks = np.random.default_rng(seed).permutation(sample.groups.count)[sample.groups.labels]
    splits = [(kept[np.argsort(ranks[kept])], held) for kept, held in sample.few_splits(seed)]
    most = min(len(kept) for kept, _ in splits)
    sizes = [most >> k for k in range(3, 0, -1) if most >> k >= 5] + [most] * whole
    options = Options(seed=seed, zeros=as_zeros(zeros, sample.n_inputs), log_output=log_output)
    task = partial(_curve_point, sample, splits, options)
    return run_tasks(task, sizes, "Learning curve", executor)


def more_runs_advice(curve: Iterable[CurvePoint]) -> str:
    """Whether more runs would help, from the trend over the curve's last two doublings."""
    last = sorted(curve, key=lambda point: point.n_runs)[-3:]
    if last and last[-1].error < _NEGLIGIBLE:
        return (
            "More runs are not needed: the error is already below 0.1% "
            "of the output's standard deviation."
        )
    if len(last) < 2:
        return "There are too few runs to see a trend, so more would very likely help."
    if last[-1].error > 0.9:
        return (
            "The surrogate does little better than the mean so far. Either the output is mostly "
            "noise, or it needs many more runs than these."
        )
    sizes, errors = np.log2([(point.n_runs, max(point.error, _NEGLIGIBLE)) for point in last]).T
    gain = 1 - 2 ** np.polyfit(sizes, errors, 1)[0]
    if gain < 0.05:
        return "More runs would hardly help: the error has stopped falling as runs are added."
    return (
        f"More runs would help{' a little' * int(gain < 0.15)}: "
        f"each doubling of the runs has lately cut the error by about {min(gain, 0.99):.0%}."
    )


@one_blas_thread
def start_warning(
    points: ArrayLike,
    values: ArrayLike,
    eigenvectors: ArrayLike,
    *,
    dimension: int,
    degree: int,
    seed: int = 0,
) -> str | None:
    """A sentence if another start ends elsewhere with under half the active start's residual.

    It must also predict held-out runs better, since with few runs any start can fit noise.
    """
    sample = as_sample(points, values, None, seed).at_most(_MOST_RUNS, seed)
    active = as_matrix(eigenvectors, "eigenvectors")
    if len(active) != sample.n_inputs:
        raise InputError(f"eigenvectors must have {sample.n_inputs} rows, not {len(active)}.")
    fit = fit_ridge(sample.points, sample.values, dimension, degree, start=active[:, :dimension])
    # A long step can leave the active subspace altogether, which is no credit to that start.
    escaped = subspace_distance(fit.steps[0].ridge.basis, fit.basis) > 0.9
    ours = fit.steps[0 if escaped else -1].ridge
    other = least_squares_ridge(sample, dimension, degree, seed)
    error = partial(_relative_error, sample.values)
    before, after = (error(sample.values - ridge.predict(sample.points)) for ridge in (ours, other))
    distance = subspace_distance(ours.basis, other.basis)
    if before < _NEGLIGIBLE or 2 * after**2 > before**2 or distance < 0.2:
        return None
    if sample.groups.count - 1 < 2 * count_terms(dimension, degree):
        return None
    held_out = _cell(sample, sample.few_splits(seed), seed, (dimension, degree)).error
    if held_out > 0.8 * min(before, 1):
        return None
    return (
        f"Another start clearly beats the active subspace: it leaves {after**2:.1%} of the "
        f"variance unexplained instead of {before**2:.1%}, on a subspace "
        f"{np.degrees(np.arcsin(distance)):.0f}° away. Large gradients can come from small, fast "
        "ripples that matter little to the output."
    )


def _cell(sample: Sample, splits: list[Split], seed: int, order: tuple[int, int]) -> OrderError:
    fits = (least_squares_ridge(sample.take(kept), *order, seed, quick=True) for kept, _ in splits)
    return OrderError(*order, _held_out_error(sample, splits, fits))


def _curve_point(sample: Sample, splits: list[Split], options: Options, n_runs: int) -> CurvePoint:
    parts = (sample.take(kept[:n_runs]) for kept, _ in splits)
    fits = (chosen_function(part, options) for part in parts)
    return CurvePoint(n_runs, _held_out_error(sample, splits, fits))


def _held_out_error(
    sample: Sample, splits: list[Split], fits: Iterable[PolynomialRidge | TransformedRidge]
) -> float:
    actual = np.concatenate([sample.values[held] for _, held in splits])
    pairs = zip(fits, splits, strict=True)
    predicted = np.concatenate([fit.predict(sample.points[held]) for fit, (_, held) in pairs])
    return _relative_error(actual, actual - predicted)


def _relative_error(values: Array, errors: Array) -> float:
    return rms(errors) / float(standard_deviation(values))
