"""Small probabilities from 150 runs against brute force: python -m tests.benchmarks.risk

docs/risk.md has the method and the current figures.
"""

import argparse
import time
import warnings

import numpy as np
import pandas as pd
from scipy import stats

import ridge_explorer as rx
from tests import brackets

N_RUNS, N_TRUE, CHUNK = 150, 30_000_000, 500_000


def normal(mean, sd):
    return {"density": "normal", "mean": mean, "sd": sd}, stats.norm(mean, sd)


def lognormal(median, sd):
    row = {"density": "lognormal", "mean": np.log(median), "sd": sd}
    return row, stats.lognorm(sd, scale=median)


def truncated(mean, sd, lower, upper):
    row = {"density": "normal", "mean": mean, "sd": sd, "lower": lower, "upper": upper}
    return row, stats.truncnorm((lower - mean) / sd, (upper - mean) / sd, mean, sd)


def weibull(shape, scale):
    return {"density": "weibull", "shape": shape, "scale": scale}, stats.weibull_min(
        shape, 0, scale
    )


def triangular(lower, mode, upper):
    row = {"density": "triangular", "lower": lower, "mode": mode, "upper": upper}
    return row, stats.triang((mode - lower) / (upper - lower), lower, upper - lower)


def uniform(lower, upper):
    return {"density": "uniform", "lower": lower, "upper": upper}, stats.uniform(
        lower, upper - lower
    )


CASES = {
    "cantilever": (
        [normal(500, 100), normal(1000, 100), normal(2.4, 0.08), normal(3.9, 0.1)],
        lambda a, b, w, t: 600 * b / (w * t**2) + 600 * a / (w**2 * t),
    ),
    "short column": (
        [normal(500, 100), normal(2000, 400), lognormal(5, 0.1), uniform(8, 9), uniform(24, 26)],
        lambda p, m, y, b, h: 4 * m / (b * h**2 * y) + (p / (b * h * y)) ** 2,
    ),
    "wind load": (
        [weibull(2, 12), triangular(1, 1.2, 1.6), truncated(1.2, 0.1, 1, 1.4), lognormal(3, 0.15)],
        lambda v, c, rho, k: 0.5 * rho * c * v**2 / k + 3 * c,
    ),
    "oscillator": (
        [normal(1, 0.05), normal(1, 0.1), normal(0.1, 0.01), normal(1, 0.2), normal(1, 0.1)],
        lambda m, c, d, f, t: 2 * f / (c + d) * np.sin(np.sqrt((c + d) / m) * t / 2),
    ),
    "curved ridge": (
        [normal(0, 1)] * 8,
        lambda *x: np.exp(0.25 * (x[0] + x[1] + 0.5 * x[2])) + 0.1 * x[3] * x[0] + 0.2 * x[4],
    ),
    "two failure regions": (
        [normal(0, 1)] * 4,
        lambda a, b, c, d: np.sqrt(4 + (a + b) ** 2) + 0.3 * c,
    ),
}


def draws(marginals, correlation, count, rng):
    scores = rng.standard_normal((len(marginals), count))
    scores[1] = correlation * scores[0] + np.sqrt(1 - correlation**2) * scores[1]
    return [_quantiles(frozen, u) for (_, frozen), u in zip(marginals, scores, strict=True)]


def _quantiles(frozen, scores):
    grid = np.linspace(-6.5, 6.5, 4001)
    return np.interp(scores, grid, frozen.ppf(stats.norm.cdf(grid)))


def true_limits(marginals, function, correlation):
    """The output's values that are passed once in 10³ and once in 10⁵ draws."""
    rng, kept = np.random.default_rng(0), []
    for _ in range(N_TRUE // CHUNK):
        kept.append(
            np.partition(function(*draws(marginals, correlation, CHUNK, rng)), -2000)[-2000:]
        )
    largest = np.sort(np.concatenate(kept))[::-1]
    return {p: float(largest[round(p * N_TRUE)]) for p in (1e-3, 1e-5)}


def study_of(marginals, function, correlation, seed):
    names = [f"x{k + 1}" for k in range(len(marginals))]
    x = draws(marginals, correlation, N_RUNS, np.random.default_rng(seed))
    runs = pd.DataFrame(dict(zip(names, x, strict=True))).assign(y=function(*x))
    bounds = {name: row for name, (row, _) in zip(names, marginals, strict=True)}
    pair = pd.DataFrame([[1, correlation], [correlation, 1]], index=names[:2], columns=names[:2])
    return rx.open_frame(runs, output="y", bounds=bounds, correlation=pair)


def probabilities(seeds):
    print("| Case | Correlation | Estimate over truth at 10⁻³ | At 10⁻⁵ | Ranges that hold it |")
    seconds = []
    for name, (marginals, function) in CASES.items():
        for correlation in 0.0, 0.7:
            limits, found = true_limits(marginals, function, correlation), {1e-3: [], 1e-5: []}
            for seed in seeds:
                (study := study_of(marginals, function, correlation, seed)).surrogate()
                for p, limit in limits.items():
                    start = time.process_time()
                    found[p].append(study.probability(f"y > {limit}"))
                    seconds.append(time.process_time() - start)
            ratios = (", ".join(f"{r.estimate / p:.2f}" for r in found[p]) for p in found)
            held = sum(r.lower <= p <= r.upper for p in found for r in found[p])
            print(f"| {name} | {correlation} | {' | '.join(ratios)} | {held} of {2 * len(seeds)} |")
    print(
        f"CPU seconds for one probability: median {np.median(seconds):.2f}, most {max(seconds):.2f}"
    )


def yields(seeds):
    for limit in 40, 70:
        least = brackets.lightest(limit, 0.99)
        for seed in seeds:
            study = rx.open_frame(brackets.brackets(120, seed), outputs=["Mass", "Stress"])
            study.predict(study.runs[:1])
            start = time.process_time()
            options = {"locked": brackets.LOCKED, "min_yield": 0.99, "sd": brackets.SCATTER}
            best = study.optimum(minimize="Mass", limits=f"Stress <= {limit}", **options)
            seconds, design = time.process_time() - start, best[study.inputs]
            mass = brackets.with_results(pd.DataFrame([dict(design)])).Mass[0]
            print(
                f"Stress ≤ {limit}: true yield {brackets.true_yield(design, limit):.2%}, "
                f"mass {mass / least - 1:.1%} over the least, {seconds:.1f} s"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--only", choices=["probabilities", "yields"])
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    for part in probabilities, yields:
        if args.only in {None, part.__name__}:
            part(args.seeds)
