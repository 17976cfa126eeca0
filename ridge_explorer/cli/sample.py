"""`sample`: a plan of runs, and a solver's results for it."""

import argparse
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from ridge_explorer.cli.running import chosen_executor, progress_bar
from ridge_explorer.cli.solving import print_runs, problem, working
from ridge_explorer.errors import InputError
from ridge_explorer.models.inputs import Inputs
from ridge_explorer.models.sampling import Block, plan_frame, run_blocks, with_blocks
from ridge_explorer.models.tabulating import failed_runs, results_frame
from ridge_explorer.solvers.function import BuiltIn
from ridge_explorer.solvers.run import Run, Solver, run_folder
lazy from ridge_explorer.cli.saved_runs import campaign


def run(args: argparse.Namespace) -> None:
    inputs, solver = problem(args)
    if solver is None:
        if args.save:
            raise InputError("A plan alone makes no study. Name a solver, or leave out --save.")
        print_runs(plan_frame(inputs, args.runs, args.seed, args.design))
    elif args.save:
        with campaign(args, inputs, solver) as work:
            work.sample(args.runs)
    elif isinstance(solver, BuiltIn) and not args.timeout:
        _sample_in_blocks(args, inputs)
    else:
        _sample_unsaved(args, inputs, solver)


def _sample_in_blocks(args: argparse.Namespace, inputs: Inputs) -> None:
    """A built-in model takes many runs in one call."""
    plan, blocks = plan_frame(inputs, args.runs, args.seed, args.design), list[Block]()
    try:
        with chosen_executor(args) as executor, progress_bar():
            for block in run_blocks(args.model, plan, executor):
                blocks.append(block)
    finally:
        if blocks:
            print_runs(with_blocks(args.model, plan, blocks))


def _sample_unsaved(args: argparse.Namespace, inputs: Inputs, solver: Solver) -> None:
    """The runs that finished are printed however it ends. Only failed runs keep their folders."""
    designs = inputs.designs(args.runs, args.seed, args.design)
    home = Path(tempfile.mkdtemp(prefix="ridge-runs-")).absolute() if solver.external else None
    runs, pool = [Run(k, inputs.typed(x), home) for k, x in enumerate(designs, 1)], None
    try:
        with working(args, solver, home) as pool:
            for _ in pool.run(runs):
                pass
    finally:
        frame = results_frame(pool.finished if pool else [], inputs.names, [] if home else ["f"])
        if len(frame):
            print_runs(frame, home)
        if home:
            _keep_only(home, failed_runs(frame))


def _keep_only(home: Path, runs: list[int]) -> None:
    kept = {run_folder(home, number) for number in runs}
    for path in {*home.iterdir()} - kept:
        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink()
    with suppress(OSError):
        home.rmdir()
