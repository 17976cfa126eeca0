"""The CPU time of the default analysis without gradients, and of the provisional one.

python -m tests.benchmarks.accuracy_time [RUNSxINPUTS ...]
"""

import sys
import time

import numpy as np

from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.sensitivity.analysis import sensitivity
from ridge_explorer.sensitivity.spectrum import model_subspace
from ridge_explorer.surrogate.selection import fit_surrogate, quick_surrogate
from tests.benchmarks.accuracy_cases import table
from tests.benchmarks.accuracy_honesty import along, mixed
from tests.benchmarks.trust_cases import box

SIZES = ("100x10", "150x20", "240x20", "320x30", "500x20", "400x50", "749x50", "1000x50")

# Each takes normalised inputs z. The physical inputs are 2 + z, so any of them may be logged.
FUNCTIONS = {
    "mixed": mixed,
    "cubic": lambda z: along(z, 0) ** 3 + along(z, 1) ** 2 + 0.02 * np.sin(1e4 * z[:, 0]),
    "power laws": lambda z: np.exp(along(np.log(2 + z), 0)) + np.exp(along(np.log(2 + z), 1)),
    "heavy tail": lambda z: np.exp(2 * along(z, 0) + mixed(z)),
    "few inputs": lambda z: 9 + np.sin(3 * z[:, 0]) * np.exp(z[:, 1]) + z[:, 2] / (1.3 + z[:, 3]),
    "floor": lambda z: np.maximum(mixed(z), 0),
    "no ridge": lambda z: np.abs(z).sum(axis=1),
    "noise": lambda z: 2 + np.sin(1e4 * along(z, 0)),
}


def seconds(function, n_runs, n_inputs):
    """Of the full analysis, and of the provisional one."""
    domain = box(*[(1, 3)] * n_inputs)
    points, zeros = domain.sample(n_runs, 0, "random"), domain.normalise(np.zeros(n_inputs))
    values, start = function(points), time.process_time()
    model = fit_surrogate(points, values, zeros=zeros)
    sensitivity(model, domain, points, values)
    model_subspace(model, domain, points, values, n_boot=500)
    middle = time.process_time()
    model_subspace(quick_surrogate(points, values, zeros=zeros), domain, points, values, n_boot=0)
    return middle - start, time.process_time() - middle


def rows(sizes):
    for size in sizes:
        shape = [int(count) for count in size.split("x")]
        full, quick = np.transpose([seconds(f, *shape) for f in FUNCTIONS.values()])
        cells = np.median(full), full.max(), quick.max()
        slowest = list(FUNCTIONS)[full.argmax()]
        yield "{:,} × {}".format(*shape), *(f"{cell:.1f}" for cell in cells), slowest


if __name__ == "__main__":
    with one_blas_thread:
        header = ["Size", "Median (s)", "Longest (s)", "Provisional, longest (s)", "Slowest"]
        table(header, rows(sys.argv[1:] or SIZES))
