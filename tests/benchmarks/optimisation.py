"""The gap to the known optimum after 30 initial runs and 14 batches of five, against the peers.

python -m tests.benchmarks.optimisation
"""

import time

import numpy as np
import pandas as pd

import ridge_explorer as rx
from ridge_explorer.study.decisions import Condition, Objective
from tests.benchmarks.optimisation_peers import PEERS, cached
from tests.benchmarks.optimisation_problems import BATCH, FURTHER, HELD_OUT, PROBLEMS, SEEDS

LEVELS = "abcdefgh"
SOLVED = 1e-4
"""In ratios, a smaller gap counts as this, so that no ratio rests on digits that nobody needs."""


def table(problem, designs):
    runs = pd.DataFrame(designs).add_prefix("x")
    for k in problem.levels:
        runs[f"x{k}"] = [LEVELS[int(level)] for level in designs[:, k]]
    return runs.join(pd.DataFrame(problem.run(designs)).add_prefix("y"))


def opened(problem, designs):
    runs = table(problem, designs)
    inputs, outputs = (list(runs.filter(like=letter)) for letter in "xy")
    bounds = pd.DataFrame({"name": inputs, "lower": problem.lower, "upper": problem.upper})
    bounds = bounds.assign(density=np.where(problem.discrete, "integer", "uniform"), levels="")
    for k, count in problem.levels.items():
        bounds.iloc[k, 1:] = np.nan, np.nan, "categorical", ";".join(LEVELS[:count])
    return rx.open_frame(runs, inputs=inputs, outputs=outputs, output="y0", bounds=bounds)


def objective(problem):
    stated = (Condition(f"y{k}", "<=", limit) for k, limit in enumerate(problem.limits, 1))
    return Objective(constraints=tuple(stated))


def optimised(problem, seed, batches=FURTHER // BATCH):
    """The study at the end, and a row for each batch on what was foreseen and what happened."""
    study, record = opened(problem, problem.initial(seed)), []
    for _ in range(batches):
        search, start = study.search(objective(problem)), time.process_time()
        designs = search.runs_towards(BATCH)
        seconds, outlook = time.process_time() - start, search.outlook(BATCH)
        cells = [design.inputs.values() for design in designs]
        x = [[LEVELS.index(v) if isinstance(v, str) else v for v in row] for row in cells]
        before = problem.gap(study.runs[study.outputs].to_numpy())
        study = study.add_runs(runs := table(problem, np.array(x)))
        after = problem.gap(study.runs[study.outputs].to_numpy())
        actual = runs[study.outputs].to_numpy()
        said = np.array([[design.predictions[y] for y in study.outputs] for design in designs])
        inside = (said[..., 1] <= actual) & (actual <= said[..., 2])
        gain = (before - after) * abs(problem.optimum) if after < before else 0.0
        record.append(
            {
                "seconds": seconds,
                "probability": outlook.probability,
                "paid": gain > outlook.step,
                "gain over foreseen": gain / (outlook.gain or np.nan),
                "inside": inside.sum(),
                "results": np.isfinite(actual).sum(),
                "gap": after,
            }
        )
    return study, pd.DataFrame(record)


def cell(gaps):
    """The median, and the number of seeds if some have not been run."""
    gap = gaps.median()
    text = f"{100 * gap:.2g}%" if gap < 0.995 else f"{gap:.0%}" if gap < np.inf else "none"
    return text + f" ({len(gaps)})" * (len(gaps) < len(SEEDS)) if len(gaps) else "not run"


def report(record):
    ours = record.groupby(["problem", "seed"]).gap.last().unstack()
    peers = pd.Series(cached()).unstack().reindex(pd.MultiIndex.from_product([PROBLEMS, PEERS]))
    ratios = {}
    print(f"| Problem | Inputs | Ridge Explorer | {' | '.join(PEERS)} | Over the best peer |")
    print("|---" * (4 + len(PEERS)) + "|")
    for name, problem in PROBLEMS.items():
        gaps = [ours.loc[name], *(peers.loc[name, peer].dropna() for peer in PEERS)]
        best = np.nanmin([each.median() for each in gaps[1:]])
        ratios[name] = max(gaps[0].median(), SOLVED) / max(best, SOLVED)
        cells = " | ".join(map(cell, gaps))
        print(f"| {name} | {len(problem.lower)} | {cells} | {ratios[name]:.2g} |")
    for label, names in ("all", PROBLEMS), ("held out", HELD_OUT):
        print(f"Geometric mean, {label}: {np.exp(np.log([ratios[n] for n in names]).mean()):.2g}")
    print(f"\nEach seed's gap in percent:\n{(100 * ours).round(3)}")
    print(f"\nCPU seconds a batch:\n{record.groupby('problem').seconds.agg(['median', 'max'])}")
    for held_out, part in record.groupby(record.problem.isin(HELD_OUT)):
        print(f"\n{'Held out' if held_out else 'Tuned on'}")
        print(f"Inside their 90% intervals: {part.inside.sum() / part.results.sum():.0%}")
        bins = pd.cut(part.probability, [-1, 0.1, 0.5, 1])
        print(
            part.groupby(bins, observed=True)[["probability", "paid"]]
            .agg(["mean", "size"])
            .round(2)
        )
        gains = part["gain over foreseen"][part.paid].quantile([0.1, 0.5, 0.9]).round(2)
        print(f"Gain over the one foreseen, 10%, 50% and 90% points: {gains.tolist()}")


def main():
    cases = [(name, seed) for name in PROBLEMS for seed in SEEDS]
    records = (optimised(PROBLEMS[n], seed)[1].assign(problem=n, seed=seed) for n, seed in cases)
    report(pd.concat(records, ignore_index=True))


if __name__ == "__main__":
    main()
