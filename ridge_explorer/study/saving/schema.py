"""Format version 3, field by field. An array is saved apart, and stands here as its name.

The plain values of `settings` and `decisions` are part of the format. `docs/study.schema.json`
spells it all out, and a test fails if the two differ: a change needs a version and a migration.
"""

from typing import Any

import msgspec
from msgspec import Struct
from numpy import ndarray

from ridge_explorer.data.domain import DensityKind
from ridge_explorer.data.roles import RoleKind
from ridge_explorer.study.dataset import RoleWarning
from ridge_explorer.study.decisions import Design, Questions
from ridge_explorer.study.settings import ModelSettings, Settings, View

FORMAT, VERSION = "ridge-explorer study", 3


class Role(Struct):
    kind: RoleKind
    output: str | None
    input: str | None


class Density(Struct):
    kind: DensityKind
    lower: float | None
    upper: float | None
    mean: float | None
    sd: float | None


class Column(Struct):
    """`values` and `text` have an array for each batch. Text is a JSON list, as UTF-8 bytes."""

    name: str
    named: bool
    unit: str
    source: str
    role: Role
    values: list[ndarray]
    text: list[ndarray] | None


class Batch(Struct):
    source: str
    ids: ndarray


class Runs(Struct):
    columns: list[Column]
    remarks: tuple[str, ...]
    batches: list[Batch]
    bounds: dict[str, Density]
    left_out: tuple[int, ...]
    warnings: tuple[RoleWarning, ...]
    confirmed: tuple[str, ...]
    former_names: dict[str, str]
    demo: str


class Polynomial(Struct, tag="polynomial"):
    centre: ndarray
    weights: ndarray
    coefficients: ndarray
    degree: int
    energy: ndarray


class GaussianProcess(Struct, tag="gaussian-process"):
    centre: ndarray
    weights: ndarray
    metric: ndarray
    sites: ndarray
    sizes: ndarray
    heights: ndarray
    tilts: ndarray
    anchors: ndarray
    trend: ndarray
    offset: float
    shape: float
    warp: float
    mean: float
    spread: float
    energy: ndarray


class Model(Struct):
    function: Polynomial | GaussianProcess
    errors: ndarray


class Study(Struct):
    """`models` specifies each output's model, and `fitted` holds it."""

    format: str
    version: int
    id: str
    title: str
    runs: Runs
    settings: Settings
    models: dict[str, ModelSettings]
    fitted: dict[str, Model]
    questions: dict[str, Questions]
    frozen: tuple[str, ...]
    pinned: tuple[Design, ...]
    proposed: tuple[Design, ...]
    tested: tuple[Design, ...]
    notes: str
    output: str | None
    view: View


def json_schema() -> dict[str, Any]:
    """The JSON Schema of `study.json`."""
    schema = msgspec.json.schema(Study, schema_hook=lambda _: {"type": "string", "title": "Array"})
    for definition in schema["$defs"].values():
        definition.pop("description", None)
    return schema
