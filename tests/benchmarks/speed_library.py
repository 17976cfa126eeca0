"""The library and the command line, beside PSDR, ATHENA and plain pymanopt."""

import json
import multiprocessing
import subprocess
import sys
import tempfile
import venv
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import ridge_explorer as rx
from ridge_explorer.data.demos import demo_path
from ridge_explorer.experiments.starts import start_grid
from ridge_explorer.study.disk import read_file
from ridge_explorer.study.sources import demo, from_files
from tests.benchmarks.peers import best_of

ROOT = Path(__file__).parents[2]
SHARED, PEERS = ROOT.parent / "shared" / "data", ROOT / ".venv" / "peers"
PLAIN_SIZES = (100, 8), (240, 20), (450, 32), (749, 50)
NEEDED = """numpy scipy matplotlib scikit-learn tqdm iterprinter sobol_seq dask
backports.cached-property pymanopt autograd"""


def peer(task, **arrays):
    python = PEERS / "bin" / "python"
    if not (PEERS / "ready").exists():
        venv.create(PEERS, with_pip=True)
        for packages in (NEEDED, "--no-deps psdr polyrat athena-mathlab"):
            subprocess.run([python, "-m", "pip", "install", "-q", *packages.split()], check=True)
        (PEERS / "ready").touch()
    with tempfile.NamedTemporaryFile(suffix=".npz") as file:
        np.savez(file.name, **arrays)
        command = [python, Path(__file__).with_name("peers.py"), task, file.name]
        return json.loads(subprocess.check_output(command).splitlines()[-1])


def duration(seconds):
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def arrays_of(study, output=None, n_runs=None):
    runs = study.analysis(output).runs
    return [np.ascontiguousarray(a[:n_runs]) for a in (runs.points, runs.values, runs.gradients)]


def shared(folder, *selection):
    return arrays_of(
        from_files([read_file(p) for p in sorted((SHARED / folder).iterdir())]), *selection
    )


def synthetic(n_runs, m, seed):
    """A curved ridge of two directions, with ripples along every input."""
    rng = np.random.default_rng([seed, m])
    basis, points = np.linalg.qr(rng.normal(size=(m, 2)))[0], rng.uniform(-1, 1, (n_runs, m))
    (a, b), ripple = (points @ basis).T, 0.2 / np.arange(1, m + 1)
    values = np.exp(0.7 * a) + np.sin(b) * (1 + a / 2) + np.sin(3 * points) @ ripple / 3
    slopes = np.c_[0.7 * np.exp(0.7 * a) + np.sin(b) / 2, np.cos(b) * (1 + a / 2)]
    return points, values, slopes @ basis.T + np.cos(3 * points) * ripple


def synthetic_frame(n_runs, m, seed):
    names = [f"x{k}" for k in range(1, m + 1)]
    columns = [*names, "f", *(f"df/d{name}" for name in names)]
    return pd.DataFrame(np.column_stack(synthetic(n_runs, m, seed)), columns=columns, copy=False)


def fits(seed):
    def compare(name, runs, n, degree):
        points, values, gradients = runs
        start = rx.active_subspace(gradients, n_boot=0).eigenvectors[:, :n]
        ours, fit = best_of(lambda: rx.fit_ridge(points, values, n, degree, start=start))
        theirs, residual = peer("psdr", points=points, values=values, start=start, degree=degree)
        ratios.append(theirs / ours)
        result = f"{ratios[-1]:.0f}×, residual {fit.residuals[-1] / residual:.6f} of theirs"
        return (
            f"Fit, {name}, n = {n}, degree {degree}",
            duration(ours),
            f"PSDR {duration(theirs)}",
            result,
        )

    ratios, airfoil = [], shared("naca0012", "Drag", 1000)
    for order in ((1, 2), (1, 5), (2, 3), (2, 5), (3, 4), (4, 2), (4, 5)):
        yield compare("NACA0012 drag", airfoil, *order)
    yield "Geometric mean of those seven", "", "", f"{np.exp(np.mean(np.log(ratios))):.0f}×"
    yield compare("ONERA M6 drag", shared("onera_m6"), 2, 3)
    yield compare("solar cell", shared("single_diode_pv"), 2, 3)
    yield compare("synthetic 20,000 × 100", synthetic(20_000, 100, seed), 2, 3)
    yield compare("demo lift", arrays_of(demo("airfoil"), "Lift"), 3, 3)


def bootstrap(seed):
    from scipy.io import loadmat

    *_, sampled = loadmat(SHARED / "mcmc_gradients" / "Gradient_Samples.mat").values()
    for name, gradients in {
        "NACA0012": shared("naca0012")[2],
        "synthetic": synthetic(20_000, 18, seed)[2],
        "MCMC": sampled if len(sampled) > 100 else sampled.T,
        "synthetic ": synthetic(1000, 100, seed)[2],
        "ONERA M6": shared("onera_m6")[2],
    }.items():
        (theirs, _), m = peer("athena", gradients=gradients), gradients.shape[1]
        for most in dict.fromkeys([m - 1, min(m - 1, 20)]):
            ours, _ = best_of(partial(rx.active_subspace, gradients, max_dimension=most), 4)
            work = f"Bootstrap, {name.strip()} {len(gradients):,} × {m}, {most} distances"
            yield work, duration(ours), f"ATHENA {duration(theirs)}", f"{theirs / ours:.1f}×"


def figure_4(seed):
    points, values, gradients = shared("naca0012", "Drag", 1000)
    vectors = rx.active_subspace(gradients, n_boot=0).eigenvectors
    alone, _ = best_of(lambda: list(start_grid(points, values, vectors, seed=seed)))
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        paired, _ = best_of(lambda: list(start_grid(points, values, vectors, executor=pool)), 10)
    theirs, _ = peer("plain_figure_4", points=points, values=values, eigenvectors=vectors)
    for cores, ours in (("one core", alone), ("two cores", paired)):
        reference = f"autograd on one core {duration(theirs)}"
        yield f"Figure 4's 192 fits, {cores}", duration(ours), reference, f"{theirs / ours:.0f}×"


def commands(seed):
    order = "--dimension", "2", "--degree", "3"
    airfoil = SHARED / "naca0012" / "NACA0012.txt"
    with tempfile.TemporaryDirectory() as folder:
        study, table = Path(folder) / "study.ridge", Path(folder) / "runs.csv"
        synthetic_frame(20_000, 30, seed).to_csv(table, index=False)
        plain = {size: Path(folder) / f"{size[0]}.csv" for size in PLAIN_SIZES}
        for (n_runs, m), path in plain.items():
            synthetic_frame(n_runs, m, seed).iloc[:, : m + 1].to_csv(path, index=False)
        for name, words in {
            "`--help`": ["--help"],
            **{f"`analyze` {n} × {m}, no gradients": ["analyze", p] for (n, m), p in plain.items()},
            "`analyze` NACA0012, n and degree given": ["analyze", airfoil, *order],
            "`analyze` NACA0012, `--save`": ["analyze", airfoil, "--save", study],
            "`analyze` synthetic 20,000 × 30, n and degree given": ["analyze", table, *order],
            "`predict` 4,000 rows": ["predict", study, demo_path("airfoil.csv")],
            "`designs`": ["designs", study, "--target", "0.02"],
            "`sample borehole`, 10,000 runs": ["sample", "borehole", "--runs", "10000"],
        }.items():
            command = [Path(sys.executable).with_name("ridge-explorer"), *words]
            seconds, _ = best_of(lambda command=command: subprocess.check_output(command), 4)
            yield name, duration(seconds), "", ""
