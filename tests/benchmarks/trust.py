"""Compare the numbers that users are shown with brute force: python -m tests.benchmarks.trust

docs/trust.md has the method and the current figures.
"""

import argparse
import time
from dataclasses import dataclass

import numpy as np

from ridge_explorer.design.freezing import freezable, freezing_test
from ridge_explorer.numerics.arrays import r_squared, rms
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.sensitivity.analysis import sensitivity
from ridge_explorer.surrogate.selection import fit_surrogate
from ridge_explorer.surrogate.verdict import GOOD, ROUGH
from tests.benchmarks.trust_cases import CASES
from tests.benchmarks.trust_truth import Truth

FRESH = 4000
CLEARLY, MARGIN, PRECISION, MATTERS = 0.05, 0.05, 0.001, 0.01
GRADES = {"good": 2, "rough": 1, "poor": 0, "no ridge": 0}


@dataclass(frozen=True)
class Trial:
    """One fit of one case. `ranges` and `bands` say of each whether it held the truth."""

    size: str
    trust: str
    verdict: str
    r2: float
    fresh_r2: float
    error_ratio: float
    coverage: float
    index_error: float
    width: float
    ranges: np.ndarray
    bands: np.ndarray
    faults: tuple[str, ...]


def run_trial(truth, seed):
    case, domain, rng = truth.case, truth.domain, np.random.default_rng(seed)
    points, values = truth.table(case.design(case.domain, seed), rng)
    fresh, actual = truth.table(case.domain.sample(FRESH, 1000 + seed), rng)
    switches = np.isin(np.arange(points.shape[1]), case.switches)
    model = fit_surrogate(points, values, seed=seed, zeros=domain.zeros, discrete=switches)
    validation, found = model.validation, sensitivity(model, domain, points, values, seed=seed)

    predicted, (lower, upper) = model.predict(fresh), model.interval(fresh)
    fresh_r2, coverage = (
        r_squared(actual, predicted),
        np.mean((lower <= actual) & (actual <= upper)),
    )
    exact = 1e-6 * truth.sd  # Errors below this are rounding.
    ratio = max(validation.rmse, exact) / max(rms(actual - predicted), exact)

    heads, true = [inputs[0] for inputs in truth.factors], truth.indices
    indices = np.array([found.first, found.total])[:, heads]
    ends = np.array([found.first_range, found.total_range])[:, heads]
    matter = true[1] >= MATTERS
    held = (ends[..., 0] - PRECISION <= true) & (true <= ends[..., 1] + PRECISION)
    bands = [np.empty(0, bool)]
    for inputs in (f for f, shown in zip(truth.factors, matter, strict=True) if shown):
        if len(inputs) == 1:
            effect = found.effects[inputs[0]]
            mean, slack = truth.main_effect(inputs[0], effect.x), PRECISION * truth.sd
            bands.append((effect.lower - slack <= mean) & (mean <= effect.upper + slack))

    signal = 1 / (1 + case.noise**2)
    cap = signal if validation.noise_r2 is not None else 1.0
    ridge = min(fresh_r2, truth.ridge_r2 * signal)
    frozen = np.isin(heads, freezable(found, freezing_test(validation, domain, points, values)))
    swapped = (true[1][:, None] > true[1] + CLEARLY) & (indices[1][:, None] < indices[1])
    checks = {
        "ranking": swapped.any() and not found.poor,
        "ranking with ranges apart": (swapped & (ends[1, :, 1:] < ends[1, :, 0])).any(),
        "groups": found.groups != (((0, 1, truth.m),) if case.derived else ()),
        "freezing": true[1][frozen].sum() > 2 * MATTERS,
        "intervals": coverage < 0.8,
        **_grade_faults("trust", validation.trust, fresh_r2 / cap),
        **_grade_faults("verdict", validation.verdict, ridge / cap),
    }
    return Trial(
        size="{:,} × {}".format(*points.shape),
        trust=validation.trust,
        verdict=validation.verdict,
        r2=validation.r2,
        fresh_r2=fresh_r2,
        error_ratio=ratio,
        coverage=coverage,
        index_error=np.abs(indices - true).max(),
        width=np.diff(ends[:, matter]).mean(),
        ranges=held[:, matter].ravel(),
        bands=np.concatenate(bands),
        faults=tuple(name for name, failed in checks.items() if failed),
    )


def _grade_faults(name, grade, r2):
    """A grade is wrong if no R² within `MARGIN` of the true one would have earned it."""
    least, most = np.searchsorted([ROUGH, GOOD], [r2 - MARGIN, r2 + MARGIN], side="right")
    return {f"{name} too high": GRADES[grade] > most, f"{name} too low": GRADES[grade] < least}


def _median(trials, field):
    return np.median([getattr(trial, field) for trial in trials])


def _pooled(trials, field):
    return np.concatenate([getattr(trial, field) for trial in trials]).mean()


def _row(name, trials):
    faults = [fault for trial in trials for fault in trial.faults]
    cells = (
        name,
        trials[0].size,
        *(sorted((getattr(t, f) for t in trials), key=GRADES.get)[len(trials) // 2]
          for f in ("trust", "verdict")),
        f"{_median(trials, 'r2'):.3f}, {_median(trials, 'fresh_r2'):.3f}",
        f"{_median(trials, 'error_ratio'):.3g}",
        f"{np.mean([trial.coverage for trial in trials]):.0%}",
        f"{_median(trials, 'index_error'):.3f}",
        f"{_median(trials, 'width'):.3f}",
        f"{_pooled(trials, 'ranges'):.0%}",
        f"{_pooled(trials, 'bands'):.0%}",
        ", ".join(f"{fault} ({faults.count(fault)})" for fault in dict.fromkeys(faults)),
    )  # fmt: skip
    return f"| {' | '.join(cells)} |"


def _totals(trials):
    factors = np.exp(np.abs(np.log([trial.error_ratio for trial in trials])))
    faults = [fault for trial in trials for fault in trial.faults]
    good = [trial for trial in trials if trial.trust == "good"]
    errors = [trial.index_error for trial in good]
    return [
        f"Reported over fresh error: median {_median(trials, 'error_ratio'):.2f}; off by a factor "
        f"of {np.median(factors):.2f} in the median; within 1.4 in {np.mean(factors <= 1.4):.0%}",
        f"90% intervals hold {np.mean([trial.coverage for trial in trials]):.1%} of fresh runs",
        f"90% ranges hold {_pooled(trials, 'ranges'):.1%} of the indices",
        f"90% bands hold {_pooled(trials, 'bands'):.1%} of the main effects",
        f"Worst index error of the {len(good)} good fits: median {np.median(errors):.3f}, "
        f"largest {max(errors, default=np.nan):.3f}",
        *(f"Wrong, {f}: {faults.count(f)} of {len(trials)} fits" for f in sorted(set(faults))),
    ]


@one_blas_thread
def report(cases, seeds):
    print(
        "| Case | Size | Trust | Verdict | R² reported, fresh | Error ratio | Intervals "
        "| Index error | Range width | Ranges | Bands | Wrong (fits) |\n" + "|---" * 12 + "|"
    )
    everything = []
    for case in cases:
        truth = Truth(case)
        trials = [run_trial(truth, seed) for seed in seeds]
        print(_row(case.name, trials), flush=True)
        everything += trials
    print("", *_totals(everything), f"{time.process_time():.0f} s of CPU", sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5, help="fits of each case")
    parser.add_argument("--first", type=int, default=20, help="the first seed")
    parser.add_argument("--only", default="", help="the cases with this in their names")
    options = parser.parse_args()
    chosen = [case for case in CASES if options.only in case.name]
    report(chosen, range(options.first, options.first + options.seeds))
