"""Run the first shapes of `airfoil.csv` through SU2 again, for the pressure on their surfaces.

    python demo_data/generate_pressure.py demo_data/airfoil_pressure.csv

`SU2_CFD` must be on PATH. The same command carries on where an interrupted one stopped.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from generate_airfoil import AROUND, FLOW, baseline_mesh, mesh_text, read_rows, restart_field, solve

from ridge_explorer.models.airfoil import INPUTS
from ridge_explorer.numerics.arrays import Array

MACH, GAMMA = 0.8, 1.4
# The mesh's first ring runs from the trailing edge over the top. Both sides start at the nose.
SIDES = {"upper": np.arange(AROUND // 2, 0, -1), "lower": np.arange(AROUND // 2, AROUND)}


def surface_pressure(design: Array, mesh: tuple[Array, Array, Array]) -> tuple[Array, float]:
    """The pressure coefficient at every node, and the drag. The free stream's pressure is 1."""
    x, y, motion = mesh
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "mesh.su2").write_text(mesh_text(x, y + design @ motion))
        flow = solve(folder, "SU2_CFD", FLOW, "rms[Rho]", -8)
        fields = "Density", "Momentum_x", "Momentum_y", "Energy"
        density, along, across, energy = (restart_field(folder / "flow.dat", f) for f in fields)
    pressure = (GAMMA - 1) * (energy - (along**2 + across**2) / (2 * density))
    return (pressure - 1) / (GAMMA * MACH**2 / 2), float(flow["CD"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("table", type=Path, help="the CSV to write or carry on with")
    parser.add_argument("--runs", type=int, default=1000)
    args = parser.parse_args()

    mesh, nodes = baseline_mesh(), np.concatenate([*SIDES.values()])
    if not args.table.exists():
        names = (f"Cp {side} at x={abs(mesh[0][k]):.4f}" for side in SIDES for k in SIDES[side])
        args.table.write_text(",".join(["Run", *names]) + "\n")
    shapes = read_rows(Path(__file__).with_name("airfoil.csv"))
    with args.table.open("a") as table:
        for shape in shapes[len(read_rows(args.table)) : args.runs]:
            pressure, drag = surface_pressure(np.array([float(shape[k]) for k in INPUTS]), mesh)
            if abs(drag - float(shape["Drag"])) > 1e-6:
                raise SystemExit(f"Run {shape['Run']} has the drag {drag}, not {shape['Drag']}.")
            cells = (f"{value:.4f}" for value in pressure[nodes])
            print(shape["Run"], *cells, sep=",", file=table, flush=True)


if __name__ == "__main__":
    main()
