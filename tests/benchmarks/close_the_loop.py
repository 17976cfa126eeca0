"""Least drag at a lift of 0.31 from the airfoil's first 200 runs, checked with SU2.

python -m tests.benchmarks.close_the_loop      (SU2_CFD and SU2_CFD_AD must be on PATH)
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from ridge_explorer.study.bench import Bench, designs_csv
from ridge_explorer.study.outcomes import appended

from ridge_explorer.data.demos import demo_path
from ridge_explorer.design.next_runs import runs_towards
from ridge_explorer.design.trade_off import best_run
from ridge_explorer.study.sources import demo, from_files
from ridge_explorer.study.study import Aim

RUNS, ROUNDS, BATCH, LIFT = 200, 2, 5, 0.31
AIM = Aim(limits=(("Lift", True, LIFT),))


def simulate(designs):
    with tempfile.TemporaryDirectory() as folder:
        asked, answered = Path(folder, "designs.csv"), Path(folder, "results.csv")
        asked.write_bytes(designs_csv(designs, [""] * len(designs)))
        generator = demo_path("generate_airfoil.py")
        subprocess.run([sys.executable, generator, answered, "--designs", asked], check=True)
        return answered.name, answered.read_bytes()


def main():
    lines = demo_path("airfoil.csv").read_bytes().splitlines(keepends=True)
    bounds = "bounds.csv", demo_path("airfoil_bounds.csv").read_bytes()
    study = from_files([("runs.csv", b"".join(lines[: RUNS + 1])), bounds], output="Drag")
    bench = Bench(study)
    print(f"Best of the first {RUNS}: {best_run(bench.goal(AIM))[1]:.5f}\n")
    print(
        "| Round | Lift predicted | Lift actual | Drag predicted | Drag actual | Meets the limit |"
    )
    print("|---|---|---|---|---|---|")
    for number in range(1, ROUNDS + 1):
        points = runs_towards(bench.goal(AIM), bench.domain, BATCH, seed=bench.seed)
        outcomes = appended(bench, [simulate([bench.design("", point) for point in points])])
        for lift, drag in zip(outcomes.by_output["Lift"], outcomes.by_output["Drag"], strict=True):
            cells = f"{lift[1]:.4f} | {lift[0]:.4f} | {drag[1]:.5f} | {drag[0]:.5f}"
            print(f"| {number} | {cells} | {'yes' if lift[0] >= LIFT else 'no'} |", flush=True)
        bench = Bench(bench.study.with_dataset(outcomes.dataset))
    print(f"\nBest after {ROUNDS} rounds: {best_run(bench.goal(AIM))[1]:.5f}")
    lift, drag = demo("airfoil").dataset.table.matrix(["Lift", "Drag"]).T
    print(f"Best of all {len(drag):,}: {drag[lift >= LIFT].min():.5f}")


if __name__ == "__main__":
    main()
