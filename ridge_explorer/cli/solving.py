"""From the options of `sample` and `optimize` to a solver at work."""

import argparse
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import pandas as pd

from ridge_explorer.cli.running import chosen_executor, progress_bar, say, worker_count
from ridge_explorer.data.names import listing
from ridge_explorer.data.reading import read_table
from ridge_explorer.data.writing import csv_text
from ridge_explorer.errors import InputError
from ridge_explorer.models.inputs import Inputs, read_inputs
from ridge_explorer.models.outputs import Result
from ridge_explorer.models.sampling import model_inputs, result_names
from ridge_explorer.models.tabulating import check_table, failed_runs
from ridge_explorer.solvers.command import Command
from ridge_explorer.solvers.function import BuiltIn, Function
from ridge_explorer.solvers.pool import Pool
from ridge_explorer.solvers.run import LOG, Solver, run_folder
from ridge_explorer.solvers.template import Template
from ridge_explorer.study.disk import read_file

_FAILURES_SHOWN = 5


def problem(args: argparse.Namespace) -> tuple[Inputs, Solver | None]:
    _check_options(args)
    given = read_inputs(read_table(*read_file(args.bounds))) if args.bounds else None
    if args.model and ":" not in args.model:
        inputs, results = model_inputs(args.model, given), result_names(args.model)
        check_table([*inputs.names, *results], args.runs)
        return inputs, BuiltIn(args.model, results)
    if given is None:
        raise InputError("Give --bounds, with a row for each input, or name a built-in model.")
    check_table(given.names, args.runs)
    if args.line is not None:
        return given, Command.parse(args.line, args.template and _template(args.template, given))
    return given, Function(args.model, given, args.gradients) if args.model else None


@contextmanager
def working(args: argparse.Namespace, solver: Solver, home: Path | None) -> Iterator[Pool]:
    """The first few failures are told as they happen, since the end may be hours away."""
    failures = 0

    def tell(run: Result) -> None:
        nonlocal failures
        if run.error and (failures := failures + 1) <= _FAILURES_SHOWN and home:
            log = run_folder(home, run.id) / LOG
            say(f"Run {run.id} failed: {run.error}" + f" See {log}" * log.exists())

    with (
        chosen_executor(args) if args.scheduler else nullcontext() as cluster,
        progress_bar(),
        Pool(solver, args.timeout, worker_count(args), cluster, tell) as pool,
    ):
        yield pool


def print_runs(frame: pd.DataFrame, home: Path | None = None) -> None:
    """As CSV. A last column of text says why runs failed, and `home` holds their logs."""
    sys.stdout.write(csv_text(list(frame.columns), frame.itertuples(index=False)))
    if failed := len(failed_runs(frame)):
        logs = f" Logs are in {home}" if home and any(home.glob(f"*/{LOG}")) else ""
        runs = f"{failed:,} run{'s' * (failed > 1)}"
        say(f"{runs} failed. The column '{frame.columns[-1]}' says why.{logs}")


def _check_options(args: argparse.Namespace) -> None:
    if args.model and args.line is not None:
        raise InputError(
            f"Give either {args.model} or --command, not both. Put a command's words in quotes."
        )
    if args.template and args.line is None:
        raise InputError("A --template is the input of a --command. Give that too.")
    if args.gradients and not args.model:
        raise InputError(
            "--gradients is for module:function. A command can write them as outputs named "
            "d<output>/d<input>."
        )
    if args.timeout is not None and not 0 < args.timeout < math.inf:
        raise InputError(f"The timeout must be some seconds above zero, not {args.timeout:g}.")


def _template(path: Path, inputs: Inputs) -> Template:
    (template := Template(*read_file(path))).check(inputs.names)
    if unused := [name for name in inputs.domain.names if name not in template.places]:
        say(f"{path.name} has no place for {listing(unused)}.")
    return template
