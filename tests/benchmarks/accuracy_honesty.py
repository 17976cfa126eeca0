"""Reported errors and intervals against fresh runs, on many kinds of function and design.

python -m tests.benchmarks.accuracy_honesty [PATTERN]
"""

import re
import sys

import numpy as np

from ridge_explorer.models.catalogue import MODELS
from ridge_explorer.numerics.arrays import rms
from ridge_explorer.surrogate.selection import fit_surrogate
from tests.benchmarks.accuracy_cases import table, tables

SEEDS = range(10, 20)


def scattered(rng, n_runs, m):
    return rng.uniform(-1, 1, (n_runs, m))


def swept(rng, n_runs, m):
    designs = scattered(rng, n_runs // 10, m - 1).repeat(10, axis=0)
    return np.column_stack([designs, np.tile(np.linspace(-1, 1, 10), n_runs // 10)])


def saltelli(rng, n_runs, m):
    first, second = scattered(rng, n_runs // (m + 2), 2 * m).reshape(-1, 2, m).swapaxes(0, 1)
    return np.vstack([first, second, *(np.where(own, second, first) for own in np.eye(m))])


def repeated(rng, n_runs, m):
    return scattered(rng, n_runs // 4, m).repeat(4, axis=0)


def grid(rng, n_runs, m):
    levels = np.linspace(-1, 1, round(n_runs ** (1 / m)))
    return np.stack(np.meshgrid(*[levels] * m), axis=-1).reshape(-1, m)


def buckling_ratio(x):
    """Euler's ratio P(kL)²/(E·b·h³)."""
    return np.prod(x ** [1.0, 2, 2, -1, -1, -3], axis=1)


def along(z, k):
    return z @ np.cos(np.arange(z.shape[1]) * (k + 1.3) + k) * np.sqrt(2 / z.shape[1])


def mixed(z):
    return np.sin(2 * along(z, 0)) + along(z, 1) ** 2 + 0.3 * np.abs(z[:, 0])


# Name: the function, the noise, the design, the runs and the inputs.
CASES = {
    "smooth ridge": (lambda z: np.tanh(3 * along(z, 0)) + along(z, 1), 0, scattered, 100, 8),
    "three directions": (mixed, 0, scattered, 150, 12),
    "few runs": (mixed, 0, scattered, 30, 6),
    "many inputs": (mixed, 0.02, scattered, 100, 40),
    "kink": (lambda z: np.abs(along(z, 0)) + 0.5 * z[:, 1], 0, scattered, 120, 5),
    "step": (lambda z: (along(z, 0) > 0.2) + 0.3 * z[:, 0], 0, scattered, 150, 4),
    "heavy tail": (lambda z: np.exp(3 * along(z, 0) + mixed(z)), 0, scattered, 150, 6),
    "heavy tail, both signs": (lambda z: np.sinh(3 * mixed(z) - 1), 0, scattered, 150, 5),
    "floor": (lambda z: np.maximum(mixed(z), 0), 0, scattered, 150, 5),
    "idle inputs": (lambda z: np.sin(3 * z[:, 0]) * np.exp(z[:, 1]), 0, scattered, 80, 10),
    "noisy line": (lambda z: along(z, 0), 0.3, scattered, 60, 6),
    "noisy cubic": (lambda z: along(z, 0) ** 3 + along(z, 1) ** 2, 0.1, scattered, 150, 8),
    "growing noise": (lambda z: 3 + 2 * z[:, 0], "growing", scattered, 200, 4),
    "pure noise": (lambda z: 0 * z[:, 0], 1, scattered, 50, 12),
    "noise, 200 inputs": (lambda z: 0 * z[:, 0], 1, scattered, 80, 200),
    "sweeps": (mixed, 0, swept, 200, 5),
    "sweeps of noise": (lambda z: np.sin(1e4 * z[:, 0]) + 0.3 * z[:, -1], 0, swept, 160, 6),
    "Saltelli": (mixed, 0, saltelli, 140, 5),
    "repeats": (mixed, 0.2, repeated, 160, 4),
    "grid": (mixed, 0, grid, 125, 3),
}


def measured(model, points, values):
    """The error, the reported error over it, and the coverage in all and in each fifth."""
    predicted, (lower, upper) = model.predict(points), model.interval(points)
    covered = ((lower <= values) & (values <= upper))[np.argsort(predicted, kind="stable")]
    error = rms(values - predicted)
    fifths = [part.mean() for part in np.array_split(covered, 5)]
    return error / values.std(), model.validation.rmse / error, covered.mean(), *fifths


def synthetic(function, noise, design, n_runs, m, seed):
    rng = np.random.default_rng(seed)

    def run(points):
        size = 0.1 * np.exp(1.5 * points[:, 0]) if noise == "growing" else noise
        return points, function(points) + size * rng.standard_normal(len(points))

    return measured(fit_surrogate(*run(design(rng, n_runs, m))), *run(scattered(rng, 2000, m)))


def physical(name, n_runs, seed):
    if name.endswith("buckling"):
        rng, noise = np.random.default_rng(seed), 0.05 * name.startswith("noisy")
        points = 1 + rng.uniform(size=(n_runs + 2000, 6)) * [19, 3, 4, 2, 4, 3]
        values = buckling_ratio(points) * np.exp(noise * rng.standard_normal(len(points)))
    else:
        model = MODELS[name]
        points = model.domain.physical(model.domain.sample(n_runs + 2000, seed, "random"))
        values = model.evaluate(points)[0]
    fit = fit_surrogate(points[:n_runs], values[:n_runs])
    return measured(fit, points[n_runs:], values[n_runs:])


def rows(pattern):
    trials = {name: (synthetic, *case) for name, case in CASES.items()}
    sizes = [("buckling", 40), ("buckling", 150), ("noisy buckling", 150), ("borehole", 40)]
    sizes += [("borehole", 80), ("piston", 150)]
    trials |= {f"{name}, {n} runs": (physical, name, n) for name, n in sizes}
    for name, (trial, *arguments) in trials.items():
        if re.search(pattern, name):
            results = np.array([trial(*arguments, seed) for seed in SEEDS])
            whole, *fifths = results[:, 2:].mean(axis=0)
            shares = ", ".join(f"{100 * share:.0f}" for share in fifths)
            yield name, *np.median(results[:, :2], axis=0), f"{whole:.0%}", shares


def outer_coverage(points, values, gradients):
    """Trained on the third of the runs nearest the centre, and tested on the outermost third."""
    z = (points - points.mean(axis=0)) / points.std(axis=0)
    inner, _, outer = np.array_split(np.argsort(np.linalg.norm(z, axis=1)), 3)
    known = None if gradients is None else gradients[inner]
    model = fit_surrogate(points[inner], values[inner], known)
    return measured(model, points[outer], values[outer])[2]


def outer_rows():
    for case in tables():
        if case.name.startswith("NACA") and case.n_runs == 200:
            for gradients in (None, case.gradients):
                coverage = outer_coverage(case.points, case.values, gradients)
                yield case.name, "no" if gradients is None else "yes", f"{coverage:.0%}"


def main(pattern=""):
    found = []
    header = ["Case", "Error", "Reported ÷ fresh", "Coverage", "In each fifth (%)"]
    table(header, (found.append(row) or row for row in rows(pattern)))
    if found:
        print(f"Median of reported ÷ fresh: {np.median([row[2] for row in found]):.2f}\n")
    if re.search(pattern, "outer runs"):
        table(["Outer runs", "Gradients", "Coverage"], outer_rows())


if __name__ == "__main__":
    main(*sys.argv[1:])
