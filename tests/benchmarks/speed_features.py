"""Each feature of a study on a small and a large table, in the library and on the command line."""

import subprocess
import sys
import tempfile
import time
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import ridge_explorer as rx
from ridge_explorer.store.database import Entry, Store
from ridge_explorer.study import edits
from ridge_explorer.study.decisions import Condition, Design, Objective, SecondObjective
from ridge_explorer.study.front import predicted_front
from ridge_explorer.study.overview import overview
from tests.benchmarks.speed_library import duration

SIZES = (150, 8), (3000, 40)
OUTPUTS = ["mass", "stress", "sag"]


def table(n_runs, m, seed):
    """Three outputs with directions of their own, and a curve. None is exactly a ridge."""
    mixing = np.random.default_rng([seed, m]).normal(size=(m, 4)) / np.arange(1, m + 1)[:, None]
    z = np.random.default_rng([seed, m, n_runs]).uniform(-1, 1, (n_runs, m))
    a, b, c, d = (z @ mixing / np.linalg.norm(mixing, axis=0)).T
    ripple, t = np.sin(3 * z).sum(axis=1) / m / 10, np.linspace(0, 1, 100)
    frame = pd.DataFrame(10 + 2 * z).add_prefix("x")
    frame["mass"] = 5 + a + 0.3 * b**2 + ripple
    frame["stress"] = 200 * np.exp(0.2 * c - 0.4 * a + ripple)
    frame["sag"] = 3 + np.tanh(d - a) + 0.4 * b * c + ripple
    curve = (2 + a[:, None]) * np.exp(-t * (2 + b[:, None])) * np.cos(t * (6 + c[:, None]))
    return frame, pd.DataFrame(curve).add_prefix("T_")


def library(n_runs, m, seed, folder):
    """Each step's name and work, in order. A step reuses what the earlier ones have computed."""
    (frame, curve), (fresh, _) = table(n_runs, m, seed), table(1000, m, seed)
    inputs, limit = list(frame)[:m], "stress <= 200"
    study = rx.open_frame(frame, inputs=inputs, outputs=OUTPUTS, output="mass")
    wanted, sd = {"minimize": "mass", "limits": limit}, dict.fromkeys(inputs, 0.1)
    yield "One validated model", lambda: study.analysis().validation()
    yield "Two more", lambda: [study.analysis(name).validation() for name in OUTPUTS]
    yield "Predict 1,000 designs", lambda: study.predict(fresh)
    yield "Sensitivity", study.sensitivity
    yield "Overview", lambda: list(overview([*map(study.analysis, OUTPUTS)]))
    yield "Shared subspace", lambda: study.explained(OUTPUTS)
    yield "Probability", lambda: study.probability("stress > 280")
    yield "Rare probability", lambda: study.probability(["stress > 360", "sag > 4.2"])
    yield "Optimum", lambda: study.optimum(**wanted)
    yield "Optimum with a yield", lambda: study.optimum(**wanted, min_yield=0.99, sd=sd)
    yield "Tolerances", lambda: study.tolerances(frame.iloc[0][inputs], sd, limit)
    second = SecondObjective("stress", False)
    yield "Predicted front", lambda: predicted_front(study, Objective(second=second), second)
    yield "Propose 5 towards the optimum", lambda: study.propose(5, **wanted)
    yield "Propose 5 to improve the model", lambda: study.propose(5)
    yield "Add 20 runs", lambda: study.add_runs(fresh[:20])
    yield "Save", lambda: study.save(folder / "study.ridge")
    yield "Open", lambda: rx.open_study(folder / "study.ridge")
    store, entry = Store(folder), Entry(study.document.id, "me", "", "", ((0, ""),), 0, {}, 0, 0)
    yield "Write to the store", lambda: store.write(entry, {0: study.contents()}, None)
    yield "Read from the store", lambda: rx.Study.of(store.read(entry))
    yield "Export Python", lambda: study.export(folder / "model.py")
    yield "Export a spreadsheet", lambda: study.export(folder / "model.xlsx")
    review = study.apply(edits.set_objective, "mass", constraints=(Condition.parse(limit),))
    review = review.apply(replace, tolerances=sd)
    for k in range(20):
        review = review.apply(edits.pin, Design(f"Design {k}", fresh.iloc[k][inputs].to_dict()))
    yield "Report with 20 pinned designs and tolerances", lambda: review.report(folder / "r.html")
    curves = rx.open_frame(frame[inputs].join(curve), inputs=inputs, curve="T_*")
    yield "Model of a curve with 100 positions", lambda: curves.curve().surrogate()
    yield "Sensitivity along the curve", curves.sensitivity_along


def commands(n_runs, m, seed, folder):
    table(n_runs, m, seed)[0].to_csv(folder / "runs.csv", index=False)
    table(20, m, seed)[0].to_csv(folder / "new.csv", index=False)
    for name, words in {
        "analyze --save": "analyze runs.csv --outputs mass,stress,sag --output mass --save s.ridge",
        "analyze STUDY --report": "analyze s.ridge --report r.html",
        "predict": "predict s.ridge new.csv",
        "propose": "propose s.ridge --count 5 --minimize mass --limit stress<=200",
        "add": "add s.ridge new.csv",
    }.items():
        command = [Path(sys.executable).with_name("ridge-explorer"), *words.split()]
        yield f"`{name}`", lambda c=command: subprocess.check_output(c, cwd=folder)


def _times(n_runs, m, seed):
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for steps in library, commands:
            for name, work in steps(n_runs, m, seed, Path(folder)):
                began = time.perf_counter()
                work()
                yield name, time.perf_counter() - began


def features(seed):
    """Each is timed once, since a study remembers its results. The first use pays for imports."""
    small, large = (dict(_times(*size, seed)) for size in SIZES)
    few, many = (f"{n_runs:,} × {m}" for n_runs, m in SIZES)
    for name, seconds in small.items():
        yield name, f"{few}: {duration(seconds)}", f"{many}: {duration(large[name])}", ""
