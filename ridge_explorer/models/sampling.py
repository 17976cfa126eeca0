"""Run a built-in model or a user's function on a design, and tabulate the runs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ridge_explorer.data.domain import Domain, PlanKind, Value
from ridge_explorer.errors import Cancelled, InputError
from ridge_explorer.models.black_box import BlackBox
from ridge_explorer.models.catalogue import MODELS, Model
from ridge_explorer.models.inputs import Inputs
from ridge_explorer.models.outputs import Result, reason
from ridge_explorer.models.tabulating import RUN, check_table, results_frame, with_errors
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.parallel import run_tasks
from ridge_explorer.progress import checkpoint

_MOST_TASKS = 2_000
Block = tuple[Array, list[str]]
"""Some runs' results, and each one's error message or an empty string."""


def sample_model(
    name: str,
    n_runs: int,
    *,
    seed: int = 0,
    design: PlanKind = "latin",
    domain: Domain | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Runs of a built-in model: `Run`, the inputs, the output and `d<output>/d<input>`.

    `domain` replaces the model's densities. It is matched by name, or by position if it shares
    no name with the model. If a run fails, its results are empty and an `error` column says why.
    """
    inputs = model_inputs(name, Inputs.of(domain) if domain else None)
    check_table([*inputs.names, *result_names(name)], n_runs)
    plan = plan_frame(inputs, n_runs, seed, design)
    return with_blocks(name, plan, run_blocks(name, plan, executor))


def run_model(
    name: str, designs: Sequence[Mapping[str, Value]], executor: Executor | None = None
) -> pd.DataFrame:
    """The columns of `sample_model` but for `Run`, at these designs."""
    plan = pd.DataFrame(designs, columns=list(_model(name).domain.names))
    return with_blocks(name, plan, run_blocks(name, plan, executor))


def sample_function(
    function: Callable[[Array], Any],
    domain: Domain,
    n_runs: int,
    *,
    seed: int = 0,
    design: PlanKind = "latin",
    gradients: bool = False,
    output: str = "f",
    executor: Executor | None = None,
) -> pd.DataFrame:
    """As `sample_model`, for a function of one physical point that returns a value or a dict.

    `gradients` costs two more calls per input and run, all inside the bounds. If an input is
    categorical, the point is an array of objects that holds its level's name.
    """
    box = BlackBox(function, Inputs.of(domain), gradients, output)
    names = [output, *(f"d{output}/d{name}" for name in domain.names if gradients)]
    check_table([*domain.names, *names], n_runs)
    runs = list(enumerate(box.inputs.designs(n_runs, seed, design), 1))
    tasks = run_tasks(partial(_run_function, box), _cut(runs, 1), "Sampling", executor)
    return results_frame((run for task in tasks for run in task), domain.names, names)


def plan_frame(inputs: Inputs, n_runs: int, seed: int, design: PlanKind) -> pd.DataFrame:
    """`Run` and the inputs."""
    return pd.DataFrame({RUN: np.arange(1, n_runs + 1), **inputs.plan(n_runs, seed, design)})


def model_inputs(name: str, given: Inputs | None = None) -> Inputs:
    """A built-in model's inputs, with the bounds `given` for them by name or by position."""
    own = _model(name).domain
    if given is None:
        return Inputs.of(own)
    if len(given.names) != len(own.names):
        raise InputError(
            f"The model has {len(own.names)} inputs, and the bounds {len(given.names)}."
        )
    if given.domain.categorical.any() or any(isinstance(x, str) for x in given.constants.values()):
        raise InputError("A built-in model's inputs are numbers, so none can be categorical.")
    missing = [name for name in own.names if name not in given.names]
    if len(missing) == len(own.names):
        return given.renamed(dict(zip(given.names, own.names, strict=True)))
    if missing:
        raise InputError(f"The bounds have no row for the model's input '{missing[0]}'.")
    varying = tuple(name for name in own.names if name in given.bounds)
    domain = Domain(varying, tuple(given.bounds[name] for name in varying))
    return replace(given, names=own.names, domain=domain)


def result_names(name: str) -> list[str]:
    """A built-in model's output, then its gradients. A curve has only its columns."""
    model = _model(name)
    return list(model.columns) or [
        model.output,
        *(f"d{model.output}/d{x}" for x in model.domain.names),
    ]


def run_blocks(name: str, plan: pd.DataFrame, executor: Executor | None) -> Iterator[Block]:
    """A built-in model's results for the rows of `plan`, in order and a few at a time."""
    model = _model(name)
    points = np.ascontiguousarray(plan[list(model.domain.names)], dtype=float)
    return run_tasks(partial(run_block, name), _cut(points, model.batch), "Sampling", executor)


def run_block(name: str, points: Array) -> Block:
    model = MODELS[name]
    results, errors = np.full((len(points), len(result_names(name))), np.nan), [""] * len(points)
    for start in range(0, len(points), model.batch):
        checkpoint()
        runs = slice(start, start + model.batch)
        try:
            with np.errstate(all="ignore"):
                results[runs] = np.column_stack(model.evaluate(points[runs]))
        except Cancelled:
            raise
        except Exception as error:
            errors[runs] = [reason(error)] * len(points[runs])
    results[~np.isfinite(results).all(axis=1)] = np.nan
    return results, errors


def with_blocks(name: str, plan: pd.DataFrame, blocks: Iterable[Block]) -> pd.DataFrame:
    """The first rows of `plan`, as many as `blocks` has results for, with those results."""
    results, errors = zip(*blocks, strict=True)
    found = pd.DataFrame(np.vstack(results), columns=result_names(name))
    table = pd.concat([plan[: len(found)], found], axis=1)
    return with_errors(table, found.columns[:1], [error for block in errors for error in block])


def _model(name: str) -> Model:
    if name not in MODELS:
        raise InputError(f"There is no built-in model '{name}'. Choose from {', '.join(MODELS)}.")
    return MODELS[name]


def _cut(runs: Any, least: int) -> list[Any]:
    step = max(least, len(runs) // _MOST_TASKS)
    return [runs[start : start + step] for start in range(0, len(runs), step)]


def _run_function(box: BlackBox, runs: list[tuple[int, dict[str, Value]]]) -> list[Result]:
    results = []
    for number, design in runs:
        checkpoint()
        try:
            results.append(Result(number, design, box(design)))
        except Cancelled:
            raise
        except (Exception, SystemExit) as error:
            results.append(Result(number, design, error=reason(error)))
    return results
