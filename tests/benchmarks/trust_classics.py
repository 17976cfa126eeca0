"""Sobol indices of two classic functions, and what they cost, for docs/sensitivity.md."""

import time

import numpy as np

from ridge_explorer.models.catalogue import MODELS
from ridge_explorer.models.formulas import borehole
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.sensitivity.analysis import sensitivity
from ridge_explorer.sensitivity.spectrum import model_subspace
from ridge_explorer.surrogate.selection import fit_surrogate
from tests.benchmarks.trust import run_trial
from tests.benchmarks.trust_cases import Case, drawn, unit
from tests.benchmarks.trust_truth import Truth
from tests.sensitivity.known import ishigami

SEEDS, SIZES = range(20, 40), ((240, 20), (749, 50), (200_000, 10), (300, 2000))
CASES = (
    Case("Ishigami", lambda x: ishigami(2 * x.T - 1), unit(3), drawn(200)),
    Case("Ishigami and two idle inputs", lambda x: ishigami(2 * x.T - 1), unit(5), drawn(200)),
    Case("Borehole", lambda x: borehole(x.T), MODELS["borehole"].domain, drawn(40)),
)


def accuracy(case):
    truth = Truth(case)
    trials = [run_trial(truth, seed) for seed in SEEDS]
    errors = np.array([trial.index_error for trial in trials])
    held = np.concatenate([trial.ranges for trial in trials]).mean()
    return (
        f"| {case.name} | {trials[0].size} | {np.median(errors):.4f} | {errors.max():.4f} "
        f"| {np.sum(errors <= 0.03)} of {len(SEEDS)} | {held:.0%} |"
    )


def cost(n_runs, n_inputs):
    domain = unit(n_inputs)
    points = domain.sample(n_runs, 0)
    y = (points @ np.random.default_rng(0).normal(0, n_inputs**-0.5, (n_inputs, 3))).T
    values = np.sin(2 * y[0]) + np.abs(y[1]) + np.exp(y[2])
    model, times = fit_surrogate(points, values), [time.process_time()]
    for analysis in (sensitivity, model_subspace):
        analysis(model, domain, points, values)
        times.append(time.process_time())
    return "| {:,} × {:,} | {:.2f} | {:.2f} |".format(n_runs, n_inputs, *np.diff(times))


if __name__ == "__main__":
    with one_blas_thread:
        print("| Function | Size | Median | Largest | At most 0.03 | Ranges |\n" + "|---" * 6 + "|")
        print(*map(accuracy, CASES), sep="\n")
        print("\n| Size | `sensitivity` (s) | `model_subspace` (s) |\n|---|---|---|")
        print(*(cost(*size) for size in SIZES), sep="\n")
