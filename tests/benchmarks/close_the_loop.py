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

RUNS, ROUNDS, BATCH, LIFT = 200, 4, 5, 0.31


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
        "| Round | Lift predicted | Lift actual | Drag predicted | Drag actual | Meets the limit |"
    )
    print("|---|---|---|---|---|---|")
    for number in range(1, ROUNDS + 1):
        runs = simulate(study.propose(BATCH, minimize="Drag", limits=f"Lift >= {LIFT}"))
        for said, run in zip(study.predict(runs).itertuples(), runs.itertuples(), strict=True):
            cells = f"{said.Lift:.4f} | {run.Lift:.4f} | {said.Drag:.5f} | {run.Drag:.5f}"
            print(f"| {number} | {cells} | {'yes' if run.Lift >= LIFT else 'no'} |", flush=True)
        study = study.add_runs(runs)
    print(f"\nBest after {ROUNDS} rounds: {least_drag(study.runs):.5f}")
    print(f"Best of all {len(everything):,}: {least_drag(everything):.5f}")


if __name__ == "__main__":
    main()
