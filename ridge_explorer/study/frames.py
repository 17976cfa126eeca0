"""DataFrames and tables on their way into and out of a study."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ridge_explorer import limits
from ridge_explorer.data.table import Table, from_frame
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.progress import track
from ridge_explorer.sensitivity.along import SensitivityAlong
from ridge_explorer.sensitivity.result import Sensitivity
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.batches import check_units, matched
from ridge_explorer.study.curve_analysis import CurveAnalysis
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.study.document import Document

_ENDS = "", " lower", " upper"


def as_frame(rows: pd.DataFrame | pd.Series | Mapping[str, Any]) -> pd.DataFrame:
    """A Series, or a dict of single values, is one row."""
    one = isinstance(rows, pd.Series | Mapping) and not any(map(np.ndim, dict(rows).values()))
    try:
        return pd.DataFrame([dict(rows)] if one else rows)
    except ValueError as error:
        raise InputError(f"That is not a table with a row for each run: {error}") from error


def one_design(design: pd.DataFrame | pd.Series | Mapping[str, Any]) -> dict[str, Any]:
    if len(frame := as_frame(design)) != 1:
        raise InputError(f"Give one design, not {len(frame):,}.")
    return dict(frame.to_dict("records")[0])


def physical_in(table: Table, analysis: Analysis) -> Array:
    """The inputs of an output's model in each of a table's rows.

    Inputs are found by name, or by position in a table that has no header and nothing else.
    """
    dataset, domain = analysis.dataset, analysis.runs.domain
    if len(table.names) == len(domain.names) and not any(c.named for c in table.columns):
        return domain.read(table.columns)
    found = matched(table, dataset.table, dataset.former_names)
    if missing := [name for name in domain.names if name not in found]:
        raise InputError(f"The table has no column for the input '{missing[0]}'.")
    check_units({name: found[name] for name in domain.names}, dataset.table)
    return domain.read(found[name] for name in domain.names)


def predictions_frame(
    designs: pd.DataFrame, analyses: Sequence[Analysis], level: float
) -> pd.DataFrame:
    table, columns = from_frame(designs), dict[str, Array]()
    for analysis in track(analyses, "Predicting"):
        points = analysis.runs.domain.normalise(physical_in(table, analysis))
        names = (f"{analysis.output}{end}" for end in _ENDS)
        columns |= zip(names, analysis.predictions(points, level).T, strict=True)
    return pd.DataFrame(columns, index=designs.index)


def curves_frame(designs: Table, analysis: CurveAnalysis, level: float) -> pd.DataFrame:
    """A column for each position under its own name, each followed by the ends of its band."""
    domain, inputs = analysis.inputs.runs.domain, analysis.inputs
    found = analysis.predictions(domain.normalise(physical_in(designs, inputs)), level)
    names = [name + end for name in analysis.curve.columns for end in _ENDS]
    return pd.DataFrame(found.transpose(1, 2, 0).reshape(designs.n_rows, -1), columns=names)


def along_frame(analysis: CurveAnalysis, first: bool) -> pd.DataFrame:
    found, curve = analysis.sensitivity(), analysis.curve
    index = pd.Index(curve.positions[found.places], name=curve.axis)
    return pd.DataFrame((found.first if first else found.total).T, index, found.names)


def overall_frame(found: SensitivityAlong) -> pd.DataFrame:
    columns = {"first": found.overall(found.first), "total": found.overall(found.total)}
    groups = {"group": [found.label(k) for k in range(len(found.names))]}
    return pd.DataFrame({**columns, **groups}, index=pd.Index(found.names, name="input"))


def indices_frame(found: Sensitivity) -> pd.DataFrame:
    columns = {
        "first": found.first,
        "total": found.total,
        "total_lower": found.total_range[:, 0],
        "total_upper": found.total_range[:, 1],
        "first_lower": found.first_range[:, 0],
        "first_upper": found.first_range[:, 1],
        "activity": found.activity,
        "group": [found.label(k) for k in range(len(found.names))],
    }
    columns |= {} if found.shapley is None else {"shapley": found.shapley}
    return pd.DataFrame(columns, index=pd.Index(found.names, name="input"))


def pairs_frame(found: Sensitivity) -> pd.DataFrame:
    rows = [(*map(found.label, pair.inputs), pair.index) for pair in found.pairs]
    return pd.DataFrame(rows, columns=["input", "other", "second"])


def effects_frame(found: Sensitivity) -> pd.DataFrame:
    curves = (
        {"input": name, "value": e.values, "mean": e.mean, "lower": e.lower, "upper": e.upper}
        for name, e in zip(found.names, found.effects, strict=True)
    )
    return pd.concat(map(pd.DataFrame, curves), ignore_index=True)


def runs_frame(document: Document) -> pd.DataFrame:
    """A run has failed if it lacks an input or any output. It still counts for its other ones."""
    data = document.dataset
    columns = {column.name: column.text or column.values for column in data.table.columns}
    frame = pd.DataFrame(columns, index=data.ids)
    present = np.abs(data.table.keys(data.inputs + data.outputs or data.named("gradient")))
    done = (present <= limits.MAGNITUDE).all(axis=1)
    done &= (frame[data.outputs] != document.settings.failed).all(axis=1).to_numpy()
    status = np.where(
        np.isin(data.ids, data.left_out), "left out", np.where(done, "done", "failed")
    )
    if proposed := document.proposed:
        more = pd.DataFrame([run.inputs for run in proposed], index=[run.id for run in proposed])
        frame = pd.concat([frame, more])
    heading = "run status" if "status" in frame else "status"
    frame.insert(0, heading, [*status.tolist(), *["proposed"] * len(proposed)], True)
    return frame.rename_axis("id")


def columns_frame(dataset: Dataset) -> pd.DataFrame:
    rows = {
        c.name: (
            dataset.roles[c.name].kind,
            c.unit,
            np.fmin.reduce(c.values),
            np.fmax.reduce(c.values),
        )
        for c in dataset.table.columns
    }
    return pd.DataFrame.from_dict(rows, "index", columns=["role", "unit", "least", "most"])
