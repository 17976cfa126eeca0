"""A curve's error against that of the same modes with BoTorch's default process for each.

python -m tests.benchmarks.curves [PYTHON]

The peer's errors are kept in `curves_peer.json`. Give a Python that has BoTorch to fill in any
that are missing.
"""

import json
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np

from ridge_explorer.surrogate.curves.fit import fit_curves
from ridge_explorer.surrogate.curves.modes import Modes
from tests.benchmarks.curve_cases import HELD_BACK, TUNED_ON, pulse

RUNS, SEED, PEER_MODES = 200, 1, 20
CACHE = Path(__file__).with_name("curves_peer.json")
PEER = """
import sys, numpy as np, torch
from botorch.fit import fit_gpytorch_mll
from botorch.models import SingleTaskGP
from gpytorch.mlls import ExactMarginalLogLikelihood
torch.manual_seed(0)
given = {name: torch.tensor(array) for name, array in np.load(sys.argv[1]).items()}
columns = []
for column in given["coefficients"].T:
    model = SingleTaskGP(given["points"], column[:, None])
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    columns.append(model.posterior(given["fresh"]).mean.detach().numpy()[:, 0])
np.savez(sys.argv[1], predicted=np.transpose(columns))
"""


def relative_error(predicted, curves):
    actual = curves[RUNS:]
    return float(np.sqrt(np.mean((predicted - actual) ** 2) / np.mean(actual.var(axis=0))))


def peer_error(python, points, curves):
    modes = Modes.of(curves[:RUNS])
    coefficients = modes.coefficients(curves[:RUNS])[:, :PEER_MODES]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "runs.npz")
        np.savez(path, points=points[:RUNS], fresh=points[RUNS:], coefficients=coefficients)
        subprocess.run([python, "-W", "ignore", "-c", PEER, path], check=True)
        predicted = np.load(path)["predicted"]
    shapes = (modes.sizes[:, None] * modes.shapes)[:PEER_MODES]
    return relative_error(modes.mean + predicted @ shapes, curves)


def memory():
    points = np.random.default_rng(0).random((RUNS, 50))
    for repeats in (5, 50):
        curves = pulse(points).repeat(repeats, axis=1)
        tracemalloc.start()
        fit_curves(points, curves)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"{curves.shape[1]:,} positions: {peak / 1e6:.0f} MB, {peak / curves.nbytes:.1f}×")


def main():
    peers, ratios = json.loads(CACHE.read_text()) if CACHE.exists() else {}, []
    print("| Case | Inputs | Error | Peer's | Ratio | Band holds | R² said, true | CPU s |")
    print("|---|---|---|---|---|---|---|---|")
    for name, case in (TUNED_ON | HELD_BACK).items():
        points, curves = case(RUNS, SEED)
        if name not in peers:
            peers[name] = peer_error(sys.argv[1], points, curves)
            CACHE.write_text(json.dumps(peers, indent=1) + "\n")
        began = time.process_time()
        model = fit_curves(points[:RUNS], curves[:RUNS])
        seconds = time.process_time() - began
        predicted, lower, upper = model.band(points[RUNS:])
        error = relative_error(predicted, curves)
        held = np.mean((lower <= curves[RUNS:]) & (curves[RUNS:] <= upper))
        ratios.append(error / peers[name])
        cells = f"{error:.4f} | {peers[name]:.4f} | {ratios[-1]:.2f} | {held:.0%}"
        said = f"{model.r2:.4f}, {1 - error**2:.4f}"
        print(f"| {name} | {points.shape[1]} | {cells} | {said} | {seconds:.1f} |", flush=True)
    for label, part in (
        ("tuned on", ratios[: len(TUNED_ON)]),
        ("held back", ratios[len(TUNED_ON) :]),
    ):
        print(f"Geometric mean ratio, {label}: {np.exp(np.mean(np.log(part))):.2f}")
    memory()


if __name__ == "__main__":
    main()
