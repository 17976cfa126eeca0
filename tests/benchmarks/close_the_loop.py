"""Least drag at a lift of 0.31 from the airfoil's first 200 runs, checked with SU2.

python -m tests.benchmarks.close_the_loop      (SU2_CFD and SU2_CFD_AD must be on PATH)
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

import ridge_explorer as rx
from ridge_explorer.data.demos import demo_path
from ridge_explorer.study.decisions import Condition, Objective

RUNS, ROUNDS, BATCH, LIFT = 200, 4, 5, 0.31
OBJECTIVE = Objective(constraints=(Condition("Lift", ">=", LIFT),))


def simulate(designs):
    with tempfile.TemporaryDirectory() as folder:
        asked, answered = Path(folder, "designs.csv"), Path(folder, "results.csv")
        designs.to_csv(asked, index=False)
        generator = demo_path("generate_airfoil.py")
        subprocess.run([sys.executable, generator, answered, "--designs", asked], check=True)
        return pd.read_csv(answered)


def least_drag(runs):
    return runs.Drag[runs.Lift >= LIFT].min()


def main():
    everything = pd.read_csv(demo_path("airfoil.csv"))
    study = rx.open_frame(everything[:RUNS], output="Drag", bounds=demo_path("airfoil_bounds.csv"))
    print(f"Best of the first {RUNS}: {least_drag(study.runs):.5f}\n")
    print(
        "| Round | Meet the constraint | Mean miss in lift | Mean miss in drag | Best drag so far |"
    )
    print("|---|---|---|---|---|")
    for number in range(1, ROUNDS + 1):
        designs = study.search(OBJECTIVE).runs_towards(BATCH)
        runs = simulate(pd.DataFrame(design.inputs for design in designs))
        said = pd.DataFrame(design.predictions for design in designs).map(lambda ends: ends[0])
        misses, study = (said - runs[list(said)]).abs().mean(), study.add_runs(runs)
        cells = f"{misses.Lift:.3f} | {misses.Drag:.5f} | {least_drag(study.runs):.5f}"
        print(f"| {number} | {(runs.Lift >= LIFT).sum()} of {BATCH} | {cells} |", flush=True)
    print(f"\nBest of all {len(everything):,}: {least_drag(everything):.5f}")


if __name__ == "__main__":
    main()
