"""`sample`: runs of a built-in model or of the user's own function."""

import argparse
import pkgutil
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from ridge_explorer.cli.running import chosen_executor, progress_bar
from ridge_explorer.data.domain import Domain
from ridge_explorer.data.domain.bounds import bounded_names, read_bounds
from ridge_explorer.data.reading import read_table
from ridge_explorer.data.writing import csv_text
from ridge_explorer.errors import InputError
from ridge_explorer.models.sampling import sample_function, sample_model
from ridge_explorer.study.disk import read_file


def run(args: argparse.Namespace) -> None:
    domain = _domain(args.bounds) if args.bounds else None
    # Whatever the user's function prints must not land in the CSV.
    with chosen_executor(args) as executor, progress_bar(), redirect_stdout(sys.stderr):
        options = {"seed": args.seed, "design": args.design, "executor": executor}
        if ":" not in args.model:
            frame = sample_model(args.model, args.runs, domain=domain, **options)
        elif domain is None:
            raise InputError("Your own function needs --bounds, with a row for each input.")
        else:
            function = _import(args.model)
            frame = sample_function(
                function, domain, args.runs, gradients=args.gradients, **options
            )
    if "error" in frame:
        failed = int(frame["error"].fillna("").astype(bool).sum())
        print(f"{failed:,} runs failed. The column 'error' says why.", file=sys.stderr)
    sys.stdout.write(csv_text(list(frame.columns), frame.itertuples(index=False)))


def _domain(path: Path) -> Domain:
    table = read_table(*read_file(path))
    names = bounded_names(table) or tuple(f"x{k + 1}" for k in range(table.n_rows))
    densities = read_bounds(table, names)
    if fixed := [name for name in names if name not in densities]:
        raise InputError(f"{path.name}: The lower bound of {fixed[0]} must be below its upper.")
    return Domain(names, tuple(densities[name] for name in names))


def _import(name: str) -> Any:
    sys.path.insert(0, str(Path.cwd()))
    try:
        function = pkgutil.resolve_name(name.replace(".py:", ":"))
    except Exception as error:  # Importing runs the user's module, which may raise anything.
        raise InputError(f"Could not load {name}: {type(error).__name__}: {error}") from error
    if not callable(function):
        raise InputError(f"{name} is not a function.")
    return function
