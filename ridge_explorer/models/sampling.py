"""Run a built-in model or a user's function on a design, and tabulate the runs."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ridge_explorer import limits
from ridge_explorer.data.domain import Design, Domain
from ridge_explorer.errors import Cancelled, InputError
from ridge_explorer.models.black_box import BlackBox
from ridge_explorer.models.catalogue import MODELS, Evaluate, Model
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.parallel import run_tasks
from ridge_explorer.progress import checkpoint

_MOST_TASKS = 2_000


def sample_model(
    name: str,
    n_runs: int,
    *,
    seed: int = 0,
    design: Design = "latin",
    domain: Domain | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Runs of a built-in model: `Run`, the inputs, the output and `d<output>/d<input>`.

    `domain` replaces the model's densities. It is matched by name, or by position if it shares
    no name with the model. If a run fails, its results are empty and an `error` column says why.
    """
    if name not in MODELS:
        raise InputError(f"There is no built-in model '{name}'. Choose from {', '.join(MODELS)}.")
    model = MODELS[name]
    if domain is not None:
        model = replace(model, domain=_matched(domain, model.domain.names))
    return _sample(model, n_runs, seed, design, True, executor)


def sample_function(
    function: Callable[[Array], float],
    domain: Domain,
    n_runs: int,
    *,
    seed: int = 0,
    design: Design = "latin",
    gradients: bool = False,
    output: str = "f",
    executor: Executor | None = None,
) -> pd.DataFrame:
    """As `sample_model`, for a function that takes one physical point and returns one value.

    `gradients` costs two more calls per input and run, all inside the bounds. If an input is
    categorical, the point is an array of objects that holds its level's name.
    """
    model = Model(output, output, domain, BlackBox(function, domain, gradients).evaluate, batch=1)
    return _sample(model, n_runs, seed, design, gradients, executor)


def _matched(domain: Domain, names: tuple[str, ...]) -> Domain:
    given = dict(zip(domain.names, domain.densities, strict=True))
    if len(domain.names) != len(names):
        raise InputError(f"The model has {len(names)} inputs, and the bounds {len(domain.names)}.")
    missing = [name for name in names if name not in given]
    if len(missing) == len(names):
        return Domain(names, domain.densities)
    if missing:
        raise InputError(f"The bounds have no row for the model's input '{missing[0]}'.")
    return Domain(names, tuple(given[name] for name in names))


def _sample(
    model: Model, n_runs: int, seed: int, design: Design, gradients: bool, executor: Executor | None
) -> pd.DataFrame:
    domain = model.domain
    if gradients and domain.categorical.any():
        raise InputError("There is no gradient by a categorical input, so this cannot be sampled.")
    results = [model.output, *(f"d{model.output}/d{name}" for name in domain.names if gradients)]
    _check_table(["Run", *domain.names, *results, "error"], n_runs, len(domain.names))
    points = domain.physical(domain.sample(n_runs, seed, design))
    points = points.clip(*np.transpose([density.support for density in domain.densities]))
    step = max(model.batch, n_runs // _MOST_TASKS)
    tasks = [points[start : start + step] for start in range(0, n_runs, step)]
    work = partial(_run_task, model.evaluate, model.batch, len(results))
    blocks, messages = zip(*run_tasks(work, tasks, "Sampling", executor), strict=True)
    table = pd.DataFrame(np.hstack([points, np.vstack(blocks)]), columns=[*domain.names, *results])
    for name, density in zip(domain.names, domain.densities, strict=True):
        if density.levels:
            table[name] = np.array(density.levels)[table[name].astype(int)]
    table.insert(0, "Run", np.arange(1, n_runs + 1))
    errors = np.concatenate(messages)
    return table.assign(error=errors) if any(errors) else table


def _check_table(columns: list[str], n_runs: int, n_inputs: int) -> None:
    limits.whole_number(n_runs, 1, limits.ROWS, "The number of runs")
    limits.whole_number(n_inputs, 1, limits.INPUTS, "The number of inputs")
    limits.at_most(n_runs * len(columns), limits.CELLS, "cells")
    repeated = pd.Index(columns)[pd.Index(columns).duplicated()]
    if len(repeated):
        raise InputError(f"Two columns would be named '{repeated[0]}'. Rename that input.")


def _run_task(
    evaluate: Evaluate, batch: int, width: int, points: Array
) -> tuple[Array, np.ndarray]:
    """Each run's results, and its error message or an empty string."""
    results, errors = np.full((len(points), width), np.nan), np.full(len(points), "", dtype=object)
    for start in range(0, len(points), batch):
        checkpoint()
        runs = slice(start, start + batch)
        try:
            with np.errstate(all="ignore"):
                results[runs] = np.column_stack(evaluate(points[runs]))
        except Cancelled:
            raise
        except (Exception, SystemExit) as error:
            errors[runs] = " ".join(f"{type(error).__name__}: {error}".split())
    failed = ~np.isfinite(results).all(axis=1)
    results[failed] = np.nan
    errors[failed & (errors == "")] = "The result is not a finite number."
    return results, errors
