"""`optimize`: a plan, then batches of runs towards the best design that meets the constraints."""

import argparse

from ridge_explorer import limits
from ridge_explorer.cli.running import say, worker_count
from ridge_explorer.cli.saved_runs import campaign
from ridge_explorer.cli.solving import problem
from ridge_explorer.errors import InputError
from ridge_explorer.models.inputs import Inputs
from ridge_explorer.models.outputs import Result
from ridge_explorer.solvers.function import BuiltIn
from ridge_explorer.solvers.standing import standing
from ridge_explorer.study.named_objective import NamedObjective
from ridge_explorer.study.results import begun
from ridge_explorer.study.study import Study


def run(args: argparse.Namespace) -> None:
    if not (wanted := NamedObjective(args.minimize, args.maximize, args.limit)).objectives:
        raise InputError("Name the output to --minimize or to --maximize.")
    inputs, solver = problem(args)
    if solver is None:
        raise InputError("Name a solver: a built-in model, module:function or a --command.")
    if isinstance(solver, BuiltIn):
        _check_names(wanted, inputs, solver)
    if named := [name for name in wanted.subjects if name in inputs.names]:
        raise InputError(f"{named[0]} is an input. Objectives and constraints are about outputs.")
    batch = min(max(5, worker_count(args)), limits.DESIGNS) if args.batch is None else args.batch
    limits.whole_number(batch, 1, limits.DESIGNS, "The batch")
    initial = _initial(inputs.domain.size, args.runs) if args.initial is None else args.initial
    limits.whole_number(initial, 1, limits.ROWS, "The number of initial runs")
    with campaign(args, inputs, solver, wanted) as work:
        work.optimize(wanted, args.runs, initial, batch)
    assert work.ledger.study
    say(standing(work.ledger.study, whole=True))


def _check_names(wanted: NamedObjective, inputs: Inputs, model: BuiltIn) -> None:
    """A built-in model's outputs are known beforehand, so try the objective on a blank run."""
    blank = Result(1, dict.fromkeys(inputs.names, 0.0), dict.fromkeys(model.results, 0.0))
    document = begun("", inputs, [], blank)
    wanted.stored_in(Study(document, document.dataset.outputs[0]))


def _initial(n_inputs: int, n_runs: int) -> int:
    """Three runs for each input, but no more than a third of them all if a plane can be fitted."""
    return max(min(3 * n_inputs, n_runs // 3), min(n_inputs + 2, n_runs // 2), 5)
