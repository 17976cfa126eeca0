"""Finished runs as a table: `Run`, the inputs, the outputs, and why a run failed."""

import re
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd

from ridge_explorer import limits
from ridge_explorer.data.names import listing
from ridge_explorer.data.roles import Role
from ridge_explorer.errors import InputError
from ridge_explorer.models.outputs import Result

RUN, ERROR, _RUN_ERROR = "Run", "error", "run error"


def check_table(names: Sequence[str], n_runs: int) -> None:
    """Refuse a table of these columns before anything is run for it."""
    limits.whole_number(n_runs, 1, limits.ROWS, "The number of runs")
    columns = pd.Index([RUN, *names, ERROR, _RUN_ERROR])
    limits.at_most(n_runs * len(columns), limits.CELLS, "cells")
    if len(repeated := columns[columns.duplicated()]):
        raise InputError(f"Two columns would be named '{repeated[0]}'. Rename that input.")


def error_heading(outputs: Collection[str]) -> str:
    """An output has the first right to its name."""
    return _RUN_ERROR if ERROR in outputs else ERROR


def output_names(results: Iterable[Result]) -> list[str]:
    """Every name that some run has, but not an input or a run's number that a solver echoes."""
    names = dict.fromkeys(n for run in results for n in run.outputs if n not in run.inputs)
    return [name for name in names if name not in (RUN, _RUN_ERROR)]


def output_roles(names: Sequence[str], inputs: Sequence[str]) -> dict[str, Role]:
    """`d<output>/d<input>` is a gradient, and any other name is an output."""
    known, varied = {*names}, {*inputs}

    def role(name: str) -> Role:
        pairs = ((name[1 : cut.start()], name[cut.end() :]) for cut in re.finditer("/d", name))
        found = (p for p in pairs if name[0] == "d" and p[0] in known and p[1] in varied)
        return Role("gradient", *pair) if (pair := next(found, None)) else Role("output")

    return {name: role(name) for name in names}


def results_frame(
    results: Iterable[Result], inputs: Sequence[str], default: Sequence[str] = ()
) -> pd.DataFrame:
    """In order of id. If no run has an output, the `default` ones stand empty."""
    runs = sorted(results, key=lambda run: run.id)
    names = output_names(runs) or [name for name in default if name not in inputs]
    rows = ({**run.outputs, **run.inputs, RUN: run.id} for run in runs)
    frame = pd.DataFrame(rows, columns=[RUN, *inputs, *names])
    outputs = [n for n, role in output_roles(names, inputs).items() if role.kind == "output"]
    return with_errors(frame, outputs, [run.error for run in runs])


def with_errors(frame: pd.DataFrame, outputs: Sequence[str], errors: Sequence[str]) -> pd.DataFrame:
    """`frame` with a last column that gives the reason for each failure, if there are any."""
    reasons, gaps = list(errors), np.isnan(frame[list(outputs)].to_numpy(dtype=float))
    for row in np.flatnonzero(gaps.any(axis=1)):
        lacking = listing([outputs[k] for k in np.flatnonzero(gaps[row]).tolist()])
        reasons[row] = reasons[row] or f"There is no finite number for {lacking}."
    column = pd.Series(reasons, frame.index, name=error_heading(frame.columns))
    return pd.concat([frame, column], axis=1) if any(reasons) else frame


def failed_runs(frame: pd.DataFrame) -> list[int]:
    """The numbers of the runs for which `with_errors` gave a reason."""
    if frame.columns[-1] != error_heading(frame.columns[:-1]):
        return []
    return [
        run
        for run, x in zip(frame[RUN], frame.iloc[:, -1], strict=True)
        if x and isinstance(x, str)
    ]
