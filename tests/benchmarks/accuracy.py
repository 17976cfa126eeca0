"""The surrogate's accuracy, interval coverage and fit times beside other libraries, as Markdown.

python -m tests.benchmarks.accuracy [--cache FILE]
"""

import argparse
import json
import resource
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from ridge_explorer.models.catalogue import MODELS
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.surrogate.model import rms
from ridge_explorer.surrogate.selection import fit_surrogate
from tests.benchmarks.accuracy_cases import models, table, tables
from tests.benchmarks.accuracy_peers import PEERS, peer_error

TARGETS = [(50, True, 0.165, 0.105), (200, True, 0.130, 0.088), (200, False, 0.230, 0.125)]


def ours(case, with_gradients):
    """The median relative error and the mean coverage of 90% intervals over the splits."""
    if with_gradients and case.gradients is None:
        return None, None
    errors, coverages = [], []
    for train, test in case.splits():
        gradients = case.gradients[train] if with_gradients else None
        model = fit_surrogate(case.points[train], case.values[train], gradients)
        points, values = case.points[test], case.values[test]
        lower, upper = model.interval(points)
        errors.append(rms(values - model.predict(points)) / values.std())
        coverages.append(np.mean((lower <= values) & (values <= upper)))
    return np.median(errors), np.mean(coverages)


def peers(case, known):
    """Each peer's error, from `known` where it is there. SMT is left out unless installed."""
    keys = {name: f"{case.name}|{case.n_runs}|{name}" for name in PEERS}
    for name, key in keys.items():
        if key not in known and (name == "scikit-learn" or find_spec("smt")):
            known[key] = peer_error(name, case)
    return [known.get(key) for key in keys.values()]


def target_rows():
    drag = {case.n_runs: case for case in tables() if case.name == "NACA 0012 drag"}
    for n_runs, with_gradients, must, aim in TARGETS:
        label = f"{n_runs} runs" + (" with gradients" if with_gradients else ", values only")
        yield label, ours(drag[n_runs], with_gradients)[0], must, aim


def comparison_rows(known):
    for case in (*tables(), *models()):
        (alone, first), (informed, second) = ours(case, False), ours(case, True)
        *plain, enhanced = peers(case, known)
        coverage = ", ".join(f"{share:.0%}" for share in (first, second) if share is not None)
        size = f"{case.n_runs} × {case.points.shape[1]}"
        yield case.name, size, alone, *plain, informed, enhanced, coverage


def seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return f"{time.process_time() - start:.1f}"


def time_rows():
    airfoil = next(case for case in tables() if case.name == "Demo airfoil drag")
    runs = airfoil.points, airfoil.values, airfoil.gradients
    samples = [("Demo airfoil drag", *(part[:n] for part in runs)) for n in (200, 1000, 1756)]
    wing = MODELS["wing-weight"]
    design = wing.domain.physical(wing.domain.sample(20_000, 0, "random"))
    samples.append(("wing-weight", design, *wing.evaluate(design)))
    for name, points, values, gradients in samples:
        fits = [seconds(fit_surrogate, points, values, given) for given in (None, gradients)]
        size = "{:,} × {}".format(*points.shape)
        yield name, size, *fits


@one_blas_thread
def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, help="JSON file that keeps the peers' errors")
    cache = parser.parse_args().cache
    known = json.loads(cache.read_text()) if cache and cache.exists() else {}

    table(["NACA 0012 drag", "Error", "Required", "Aim"], target_rows())
    table(["Case", "Size", "Fit, values (s)", "Fit, gradients (s)"], time_rows())
    print(f"Peak memory so far: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB.\n")
    *plain, enhanced = PEERS
    header = ["Case", "Size", "**Values**", *plain, "**Gradients**", enhanced, "Coverage"]
    table(header, comparison_rows(known))
    if cache:
        cache.write_text(json.dumps(known))


if __name__ == "__main__":
    main()
