"""What `sample --save` and `optimize` do before and after their runs."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from ridge_explorer import limits
from ridge_explorer.cli.running import say
from ridge_explorer.cli.solving import print_runs, working
from ridge_explorer.errors import InputError
from ridge_explorer.models.inputs import Inputs
from ridge_explorer.models.tabulating import RUN, with_errors
from ridge_explorer.solvers.campaign import Campaign
from ridge_explorer.solvers.function import BuiltIn
from ridge_explorer.solvers.ledger import Ledger
from ridge_explorer.solvers.run import Solver
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.study.disk import locked
from ridge_explorer.study.named_objective import NamedObjective
from ridge_explorer.study.results import reasons_in

_SAVED_VALUES = 1_000_000
"""A plan waits in the study file, which is rewritten as results arrive."""


@contextmanager
def campaign(
    args: argparse.Namespace, inputs: Inputs, solver: Solver, wanted: NamedObjective | None = None
) -> Iterator[Campaign]:
    """However the block ends, every finished run is saved and printed.

    One command at a time makes a study's runs. Another waits, and then carries on from there.
    """
    limits.at_most(args.runs * len(inputs.names), _SAVED_VALUES, "runs × inputs for --save")
    model = solver.name if isinstance(solver, BuiltIn) else None
    ledger = Ledger(args.save, inputs, wanted, model, args.seed)
    busy = f"Another command is making runs for {args.save}. Waiting for it to end."
    with locked(args.save, "running", lambda: say(busy)), _file_errors():
        ledger.resume(say)
        if ledger.study:
            say(f"{args.save} has {ledger.n_runs:,} of the {args.runs:,} runs.")
        before, work, ended = ledger.n_runs, None, False
        try:
            with working(args, solver, ledger.home) as pool:
                yield (work := Campaign(ledger, pool, args.seed, args.design, say))
            ended = True
        except KeyboardInterrupt:
            say(f"Stopped. The same command carries on from the runs in {args.save}.")
            raise
        finally:
            try:
                if work:
                    work.save()
            finally:
                if ledger.study and (ended or ledger.n_runs > before):
                    print_runs(_frame(ledger.study.dataset), ledger.home)


@contextmanager
def _file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if not error.filename:
            raise
        raise InputError(f"Could not write {error.filename}: {error.strerror}.") from error


def _frame(data: Dataset) -> pd.DataFrame:
    """In the order of a table that was not saved, whichever run first had each column."""
    results = [name for name, role in data.roles.items() if role.kind in ("output", "curve")]
    reasons, first = reasons_in(data), [*data.inputs, *results, *data.named("gradient")]
    names = dict.fromkeys([RUN, *first, *data.table.names])
    columns = {c.name: c.text or c.values for c in data.table.columns if c is not reasons}
    columns.setdefault(RUN, data.ids.astype(float))
    frame = pd.DataFrame({name: columns[name] for name in names if name in columns})
    return with_errors(frame, results, reasons.cells() if reasons else [""] * len(frame))
