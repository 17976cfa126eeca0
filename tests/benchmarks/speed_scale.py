"""Very large tables, and how each page's work grows with the runs."""

import multiprocessing
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import ridge_explorer as rx
from ridge_explorer.study import diagnostics, shadows
from ridge_explorer.study.decisions import Objective
from ridge_explorer.study.fits import Fits
from ridge_explorer.study.settings import View
from tests.benchmarks.speed_library import duration, synthetic, synthetic_frame


def timed(function, *arguments, **options):
    began = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - began, result


def peak_megabytes():
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1000


def _library(n_runs, m, seed):
    points, values, gradients = synthetic(n_runs, m, seed)
    spectrum, estimate = timed(rx.active_subspace, gradients)
    fit, _ = timed(rx.fit_ridge, points, values, 2, 3, start=estimate.eigenvectors[:, :2])
    unaided, _ = timed(rx.fit_ridge, points, values, 2, 3)
    return {"spectrum": spectrum, "fit": fit, "fit with no start": unaided}, peak_megabytes()


def _workflow(n_runs, m, seed):
    reading, study = timed(rx.open_frame, synthetic_frame(n_runs, m, seed))
    analysis = study.analysis()
    return {
        "roles and checks": reading + timed(analysis.findings)[0],
        "spectrum": timed(analysis.subspace)[0],
        "shadows": timed(shadows.before_fitting, Fits(analysis, View(2)))[0],
        "verdict": timed(analysis.validation)[0],
    }, peak_megabytes()


def scale(seed):
    for n_runs, m in ((200_000, 100), (2_000, 2_000)):
        allowed = 4 * 8e-6 * n_runs * (2 * m + 1) + 500
        for name, work in (("arrays", _library), ("as a study", _workflow)):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                times, peak = fresh.submit(work, n_runs, m, seed).result()
            ours = ", ".join(f"{part} {duration(seconds)}" for part, seconds in times.items())
            yield (
                f"{n_runs:,} × {m:,}, {name}",
                ours,
                f"{allowed:,.0f} MB allowed",
                f"peak {peak:,.0f} MB",
            )


def _pages(n_runs, seed):
    study = rx.open_frame(synthetic_frame(n_runs, 18, seed))
    analysis, fits = study.analysis(), Fits(study.analysis(), View(2))
    pages = {
        "Data": [analysis.findings],
        "Explore": [
            analysis.subspace,
            lambda: shadows.before_fitting(fits),
            lambda: [*fits.multistart()],
        ],
        "Validate": [
            analysis.validation,
            analysis.sensitivity,
            lambda: diagnostics.error_grid(analysis),
            lambda: diagnostics.learning_curve(analysis),
        ],
        "Design": [lambda: study.search(Objective()).for_target(1.2, 5)],
        "Save and report": [study.to_bytes, study.report_bytes],
    }
    for page, steps in pages.items():
        tracemalloc.reset_peak()
        yield page, sum(timed(step)[0] for step in steps), tracemalloc.get_traced_memory()[1]


def growth(seed):
    sizes = 10_000, 100_000
    times = [list(_pages(size, seed)) for size in sizes]
    tracemalloc.start()
    memory = [list(_pages(size, seed)) for size in sizes]
    tracemalloc.stop()
    for (page, small, _), (_, large, _), (*_, few), (*_, many) in zip(*times, *memory, strict=True):
        result = f"{large / small:.1f}× the time, {many / few:.1f}× the memory"
        yield (
            f"{page}, 100,000 runs × 18",
            duration(large),
            f"10,000 runs {duration(small)}",
            result,
        )
