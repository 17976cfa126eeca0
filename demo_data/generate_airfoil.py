"""Run airfoil shapes through SU2: lift, drag and both adjoint gradients.

    python demo_data/generate_airfoil.py demo_data/airfoil.csv
    python demo_data/generate_airfoil.py results.csv --designs proposals.csv

`SU2_CFD` and `SU2_CFD_AD` must be on PATH. Each finished run is appended at once, and the
same command carries on where an interrupted one stopped. A run that fails has empty results.
"""

import argparse
import csv
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from scipy.optimize import brentq
from scipy.stats import qmc

from ridge_explorer.models.airfoil import BOUND, INPUTS, bumps, half_thickness, outline
from ridge_explorer.numerics.arrays import Array

AROUND, OUTWARD, FAR_FIELD = 128, 32, 20.0
GRADIENTS = [f"d{output}{name[1:]}" for output in ("lift", "drag") for name in INPUTS]
COLUMNS = ["Run", *INPUTS, "Lift", "Drag", *GRADIENTS]

COMMON = """
SOLVER=EULER
MACH_NUMBER=0.8
AOA=1.25
REF_AREA=1
REF_DIMENSIONALIZATION=FREESTREAM_PRESS_EQ_ONE
MARKER_EULER=(airfoil)
MARKER_FAR=(farfield)
MARKER_MONITORING=(airfoil)
CONV_NUM_METHOD_FLOW=JST
JST_SENSOR_COEFF=(0.5, 0.02)
MUSCL_FLOW=NO
NUM_METHOD_GRAD=GREEN_GAUSS
TIME_DISCRE_FLOW=EULER_IMPLICIT
MGLEVEL=0
LINEAR_SOLVER=FGMRES
LINEAR_SOLVER_PREC=ILU
CONV_STARTITER=5
MESH_FILENAME=mesh.su2
RESTART_FILENAME=flow
SOLUTION_FILENAME=flow
RESTART_ADJ_FILENAME=adjoint
OUTPUT_FILES=(RESTART)
OUTPUT_PRECISION=12
OUTPUT_WRT_FREQ=10000
"""
FLOW = """
CFL_NUMBER=1000
CENTRAL_JACOBIAN_FIX_FACTOR=1.5
LINEAR_SOLVER_ITER=10
LINEAR_SOLVER_ERROR=0.1
CONV_FIELD=RMS_DENSITY
CONV_RESIDUAL_MINVAL=-8
ITER=600
HISTORY_OUTPUT=(ITER, RMS_RES, AERO_COEFF)
"""
ADJOINT = """
MATH_PROBLEM=DISCRETE_ADJOINT
CFL_NUMBER=300
CENTRAL_JACOBIAN_FIX_FACTOR=2
QUASI_NEWTON_NUM_SAMPLES=20
CONV_FIELD=RMS_ADJ_DENSITY
CONV_RESIDUAL_MINVAL=-7
ITER=300
HISTORY_OUTPUT=(ITER, RMS_RES)
"""
ADJOINT_SOLVERS = (
    "DISCADJ_LIN_SOLVER=SMOOTHER\nLINEAR_SOLVER_SMOOTHER_RELAXATION=0.8\n"
    "LINEAR_SOLVER_ITER=10\nLINEAR_SOLVER_ERROR=1e-12\n",
    "DISCADJ_LIN_SOLVER=FGMRES\nLINEAR_SOLVER_ITER=25\nLINEAR_SOLVER_ERROR=1e-3\n",
)
# Without these, Open MPI spends longer probing for networks than SU2 spends solving.
SINGLE_PROCESS = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self",
    "OMPI_MCA_osc": "^ucx",
    "UCX_MEM_EVENTS": "no",
}


class RunFailed(Exception):
    """The shape is impossible, or a solver did not converge."""


def baseline_mesh() -> tuple[Array, Array, Array]:
    """A Karman-Trefftz O-grid: node x, node y, and B with y = y0 + design @ B."""
    wedge = 2 * np.arctan(half_thickness(np.array(1 - 1e-6)) / 1e-6)
    power, nose = 2 - wedge / np.pi, 0.008

    def to_circle(x: Array) -> np.ndarray:
        z = x + 1j * np.abs(half_thickness(x))
        w = ((z - 1) / (z - nose)) ** (1 / power)
        return (1 + w) / (1 - w)

    dense = (1 + np.cos(np.linspace(0, np.pi, 20001))) / 2
    centre = (1 + to_circle(dense)[-1].real) / 2
    angles = np.abs(np.angle(to_circle(dense) - centre))
    top = np.interp(np.linspace(0, np.pi, AROUND // 2 + 1), angles, dense)
    chord = np.concatenate([top, top[-2:0:-1]])
    upper = np.arange(AROUND) <= AROUND // 2
    ring = np.where(upper, to_circle(chord), to_circle(chord).conj())

    step, reach = 2 * np.pi / AROUND, FAR_FIELD * 2 * power / (1 - centre)
    growth = brentq(lambda g: 1 + step * (g**OUTWARD - 1) / (g - 1) - reach, 1.01, 2)
    radii = 1 + step * (growth ** np.arange(OUTWARD + 1) - 1) / (growth - 1)
    zeta = centre + radii[:, None] * (ring - centre)
    w = ((zeta - 1) / (zeta + 1)) ** power
    z = (1 - nose * w) / (1 - w)
    z[0] = chord + 1j * np.where(upper, 1, -1) * half_thickness(chord)

    motion = bumps(chord, upper)[:, None, :] * np.exp(-((np.abs(z - z[0]) / 0.4) ** 2))
    return z.real.ravel(), z.imag.ravel(), motion.reshape(len(INPUTS), -1)


def mesh_text(x: Array, y: Array) -> str:
    node = np.arange(len(x)).reshape(OUTWARD + 1, AROUND)
    beside = np.roll(node, -1, axis=1)
    quads = np.stack([node[:-1], node[1:], beside[1:], beside[:-1]], axis=-1).reshape(-1, 4)
    lines = ["NDIME= 2", f"NELEM= {len(quads)}"]
    lines += [f"9 {a} {b} {c} {d}" for a, b, c, d in quads.tolist()]
    lines += [f"NPOIN= {len(x)}"]
    lines += [f"{a!r} {b!r}" for a, b in zip(x.tolist(), y.tolist(), strict=True)]
    lines += ["NMARK= 2"]
    for tag, row in (("airfoil", 0), ("farfield", -1)):
        lines += [f"MARKER_TAG= {tag}", f"MARKER_ELEMS= {AROUND}"]
        lines += [f"3 {a} {b}" for a, b in zip(node[row], beside[row], strict=True)]
    return "\n".join(lines) + "\n"


def solve(folder: Path, program: str, options: str, residual: str, limit: float) -> dict[str, str]:
    """The last row of the convergence history. A stalled run exits 0, so check the residual."""
    (folder / "case.cfg").write_text(COMMON + options)
    done = subprocess.run(
        [program, "case.cfg"], cwd=folder, env=os.environ | SINGLE_PROCESS, capture_output=True
    )
    if done.returncode:
        raise RunFailed(f"{program}: {(done.stdout + done.stderr).decode()[-400:]}")
    with (folder / "history.csv").open() as history:
        last = {key.strip(' "'): text for key, text in [*csv.DictReader(history)][-1].items()}
    if not float(last[residual]) <= limit:
        raise RunFailed(f"{program} stalled at {residual} = {last[residual]}")
    return last


def restart_field(path: Path, name: str) -> Array:
    """One field of a binary restart file: five integers, 33-byte names, then rows of doubles."""
    raw = path.read_bytes()
    _, n_fields, n_points, _, _ = np.frombuffer(raw, np.int32, 5).tolist()
    names = [raw[20 + 33 * k : 53 + 33 * k].split(b"\0")[0].decode() for k in range(n_fields)]
    data = np.frombuffer(raw, np.float64, n_fields * n_points, 20 + 33 * n_fields)
    return data.reshape(n_points, n_fields)[:, names.index(name)]


def node_sensitivity(folder: Path, objective: str, suffix: str) -> Array:
    for solver in ADJOINT_SOLVERS:
        options = f"{ADJOINT}{solver}OBJECTIVE_FUNCTION={objective}\n"
        try:
            solve(folder, "SU2_CFD_AD", options, "rms[A_Rho]", -7)
        except RunFailed as error:
            failure = error
        else:
            return restart_field(folder / f"adjoint_{suffix}.dat", "Sensitivity_y")
    raise failure


def simulate(design: Array, mesh: tuple[Array, Array, Array]) -> list[float]:
    """Lift, drag, the lift gradient and the drag gradient of one shape."""
    surface = outline(design)[1]
    if np.any((surface - surface[::-1])[1 : len(surface) // 2] <= 0):
        raise RunFailed("the surfaces cross")
    x, y, motion = mesh
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "mesh.su2").write_text(mesh_text(x, y + design @ motion))
        flow = solve(folder, "SU2_CFD", FLOW, "rms[Rho]", -8)
        lift = motion @ node_sensitivity(folder, "LIFT", "cl")
        drag = motion @ node_sensitivity(folder, "DRAG", "cd")
    return [float(flow["CL"]), float(flow["CD"]), *lift, *drag]


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("table", type=Path, help="the CSV to write or carry on with")
    parser.add_argument("--designs", type=Path, help="run these shapes, not a Latin hypercube")
    parser.add_argument("--runs", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=1)
    args = parser.parse_args()

    if args.designs:
        designs = np.array([[float(row[k]) for k in INPUTS] for row in read_rows(args.designs)])
    else:
        unit = qmc.LatinHypercube(len(INPUTS), rng=args.seed).random(args.runs)
        designs = BOUND * (2 * unit - 1)
    designs = designs.round(8)  # What the table prints is exactly what was run.
    if not args.table.exists():
        args.table.write_text(",".join(COLUMNS) + "\n")
    mesh = baseline_mesh()

    def row(index: int) -> str:
        try:
            results = [f"{value:.7g}" for value in simulate(designs[index], mesh)]
        except RunFailed as error:
            print(f"run {index + 1} failed: {error}", flush=True)
            results = [""] * (2 + len(GRADIENTS))
        return ",".join([str(index + 1), *(f"{v:.8g}" for v in designs[index]), *results])

    remaining = range(len(read_rows(args.table)), len(designs))
    with ThreadPoolExecutor(args.workers) as pool, args.table.open("a") as table:
        for line in pool.map(row, remaining):
            print(line, file=table, flush=True)


if __name__ == "__main__":
    main()
