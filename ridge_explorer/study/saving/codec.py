"""A study's contents as JSON and named arrays, and back. Only the schema's types are built."""

import dataclasses
import hashlib
import json
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict

from ridge_explorer.data.domain import Density
from ridge_explorer.data.roles import Role
from ridge_explorer.data.table import Column, Table, check_size
from ridge_explorer.study.dataset import Batch, Dataset
from ridge_explorer.study.document import Document
from ridge_explorer.study.saving import schema
from ridge_explorer.study.saving.arrays import Arrays, array_text, text_array
from ridge_explorer.study.saving.migrations import migrated
from ridge_explorer.study.saving.models import curve_of, curve_record, model_of, model_record
from ridge_explorer.study.settings import View
from ridge_explorer.surrogate.curves.model import CurveSurrogate
from ridge_explorer.surrogate.model import Surrogate

_DOCUMENT = (
    *("id", "title", "settings", "models", "questions", "frozen", "tolerances"),
    *("pinned", "proposed", "tested", "notes"),
)
_DATASET = "left_out", "warnings", "confirmed", "former_names", "demo", "correlation"


@dataclasses.dataclass(frozen=True, eq=False)
class Contents:
    document: Document
    output: str | None
    view: View
    models: dict[str, Surrogate | CurveSurrogate]


def encode(contents: Contents) -> tuple[str, Arrays]:
    """An array is named after its content, so one that has not changed keeps its name."""
    arrays: Arrays = {}

    def name(value: np.ndarray | np.generic) -> object:
        if isinstance(value, np.generic):
            return value.item()
        digest = hashlib.sha256(f"{value.dtype.str}{value.shape}".encode())
        digest.update(np.ascontiguousarray(value).reshape(-1).data)
        arrays[digest.hexdigest()[:40]] = value
        return digest.hexdigest()[:40]

    models = contents.models.items()
    record = schema.Study(
        format=schema.FORMAT,
        version=schema.VERSION,
        runs=_runs_record(contents.document.dataset),
        fitted={name: model_record(m) for name, m in models if isinstance(m, Surrogate)},
        fitted_curves={n: curve_record(m) for n, m in models if isinstance(m, CurveSurrogate)},
        output=contents.output,
        view=contents.view,
        **_fields(contents.document, _DOCUMENT),
    )
    return json.dumps(msgspec.to_builtins(record, enc_hook=name)), arrays


def decode(text: str | bytes, arrays: Arrays) -> Contents:
    """Contents of any released version."""
    manifest = migrated(json.loads(text), arrays)
    record = msgspec.convert(manifest, schema.Study, dec_hook=lambda _, name: arrays[name])
    document = Document(dataset=_dataset(record.runs), **_fields(record, _DOCUMENT))
    models = {output: model_of(model) for output, model in record.fitted.items()}
    curves = {name: curve_of(model) for name, model in record.fitted_curves.items()}
    return Contents(document, record.output, record.view, {**models, **curves})


def _fields(source: object, names: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}


def _runs_record(dataset: Dataset) -> schema.Runs:
    """Columns are cut by batch, so that adding runs leaves the earlier arrays as they were."""
    ends = np.cumsum([0, *(len(batch.ids) for batch in dataset.batches)])
    parts = [slice(*span) for span in pairwise(ends)]
    columns = [
        schema.Column(
            role=schema.Role(**vars(dataset.roles[column.name])),
            values=[column.values[part] for part in parts],
            text=None if column.text is None else [text_array(column.text[p]) for p in parts],
            **_fields(column, ("name", "named", "unit", "source")),
        )
        for column in dataset.table.columns
    ]
    return schema.Runs(
        columns=columns,
        remarks=dataset.table.remarks,
        batches=[schema.Batch(batch.source, batch.ids) for batch in dataset.batches],
        bounds={
            name: schema.Density(**dataclasses.asdict(d)) for name, d in dataset.bounds.items()
        },
        **_fields(dataset, _DATASET),
    )


def _dataset(runs: schema.Runs) -> Dataset:
    shapes = [(len(batch.ids),) for batch in runs.batches]
    check_size(sum(size for (size,) in shapes), len(runs.columns))
    columns = []
    for column in runs.columns:
        if [part.shape for part in column.values] != shapes:
            raise ValueError(f"its column '{column.name}' does not have a value for each run")
        values = np.concatenate(column.values, dtype=np.float64)
        text = None if column.text is None else array_text(column.text, len(values))
        described = _fields(column, ("name", "named", "unit", "source"))
        columns.append(Column(values=values, text=text, **described))
    dataset = Dataset(
        Table(tuple(columns), runs.remarks),
        {column.name: Role(**asdict(column.role)) for column in runs.columns},
        {name: Density(**asdict(density)) for name, density in runs.bounds.items()},
        tuple(Batch(b.source, b.ids.astype(np.intp, casting="same_kind")) for b in runs.batches),
        **_fields(runs, _DATASET),
    )
    for curve in dataset.curves.values():
        if curve.name in dataset.roles or not np.all(np.diff(curve.positions) > 0):
            raise ValueError(f"its curve '{curve.name}' has no name or positions of its own")
    if dataset.ids.shape != np.unique(dataset.ids).shape:
        raise ValueError("two of its runs have the same id")
    return dataset
