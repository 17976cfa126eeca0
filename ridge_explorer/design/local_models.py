"""Models of each output, and of where runs fail, from the runs nearest the best ones."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from ridge_explorer.design.history import History
from ridge_explorer.numerics.arrays import Array, Indices, Mask, standard_deviation
from ridge_explorer.progress import track
from ridge_explorer.surrogate.process.classifier import fit_failures
from ridge_explorer.surrogate.process.local import LocalProcess
from ridge_explorer.surrogate.process.local_fit import fit_local
from ridge_explorer.surrogate.sample import Sample

_FEWEST_RUNS, _MOST_RUNS, _RUNS_PER_INPUT = 50, 200, 4
_RUNS_WITH_GRADIENTS, _MOST_SLOPES, _MOST_LABELS, _MOST_INPUTS = 25, 1000, 150, 100


@dataclass(frozen=True, eq=False)
class LocalModels:
    """The processes take the coordinates at `columns`. `failures` is above zero where runs fail."""

    columns: Indices
    outputs: Mapping[str, LocalProcess]
    failures: LocalProcess | None

    def after(self, designs: Array) -> LocalModels:
        """As they will be once these designs have been run, if they come out as predicted."""
        points = designs[:, self.columns]
        return replace(self, outputs={name: p.after(points) for name, p in self.outputs.items()})

    def success(self, designs: Array) -> Array:
        """The probability that each design's run does not fail."""
        return success_probability(self.failures, designs[:, self.columns])


def local_models(history: History, gradients: Mapping[str, Array]) -> LocalModels:
    """`gradients` has a row for each run, with NaN if it lacks one, for the outputs with any."""
    domain, order = history.space.domain, _nearest(history)
    columns = _columns(history, gradients, order[history.done[order]][:_MOST_RUNS])
    count = min(max(_FEWEST_RUNS, _RUNS_PER_INPUT * len(columns)), _MOST_RUNS)
    points, (lower, upper), outputs = history.points[:, columns], domain.box, {}
    for name in track(history.values, "Fitting local models"):
        values, slopes = history.values[name], gradients.get(name)
        runs = order[np.isfinite(values[order])][:count]
        if slopes is not None:
            most = min(_RUNS_WITH_GRADIENTS, _MOST_SLOPES // len(columns))
            runs = runs[np.cumsum(np.isfinite(slopes[runs, 0])) <= most]
            slopes = slopes[runs][:, columns]
        positive = all(
            constraint.limit > 0 for constraint in history.constraints if constraint.output == name
        )
        sample, box = Sample(points[runs], values[runs], slopes), (lower[columns], upper[columns])
        outputs[name] = fit_local(sample, domain.zeros[columns], box, positive)
    runs = order[:_MOST_LABELS]
    return LocalModels(columns, outputs, failures_among(points[runs], ~history.done[runs]))


def failures_among(points: Array, failed: Mask) -> LocalProcess | None:
    """None unless some runs failed and some did not, for reasons that lie in their inputs."""
    process = fit_failures(points, failed) if 0 < failed.sum() < len(failed) else None
    return process if process and process.prior.noise < 1 else None


def success_probability(failures: LocalProcess | None, points: Array) -> Array:
    if not failures:
        return np.ones(len(points))
    mean, deviation = failures.predict(points)
    return ndtr(-mean / np.sqrt(deviation**2 + failures.prior.noise))


def _nearest(history: History) -> Indices:
    """The runs in order of their distance from the nearest leading one."""
    domain = history.space.domain
    lower, upper = domain.box
    widths = (upper - lower) * np.where(domain.categorical, 4, 1)
    gaps = np.full(len(history.points), np.inf)
    for centre in history.centres():
        gaps = np.minimum(gaps, np.sum(((history.points - centre) / widths) ** 2, axis=1))
    return np.argsort(gaps, kind="stable")


def _columns(history: History, gradients: Mapping[str, Array], runs: Indices) -> Indices:
    """Every coordinate or, of very many, those of the inputs with the steepest slopes."""
    domain = history.space.domain
    if domain.size <= _MOST_INPUTS:
        return np.arange(domain.size)
    points, importance = history.points[runs], np.zeros(domain.size)
    for name, values in history.values.items():
        slopes = np.nan_to_num(gradients[name][runs]) if name in gradients else 0 * points
        if not slopes.any():
            changes = (values[runs] - values[runs].mean()) / standard_deviation(values[runs])
            slopes = np.linalg.lstsq(points - points.mean(axis=0), changes, 1e-2)[0][None]
        energy = np.sum((slopes / (np.abs(slopes).max() or 1.0)) ** 2, axis=0)
        importance += energy / (energy.sum() or 1.0)
    steepest = np.argsort(-importance * history.space.free, kind="stable")[:_MOST_INPUTS]
    return domain.columns(domain.owners[steepest])
