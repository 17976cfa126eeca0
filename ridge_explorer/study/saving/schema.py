"""Format version 3, field by field. An array is saved apart, and stands here as its name.

The plain values of `settings` and `decisions` are part of the format. `docs/study.schema.json`
spells it all out, and a test fails if the two differ: a new field needs a default, and any other
change needs a version and a migration.
"""

from typing import Any

import msgspec
from msgspec import Struct
from numpy import ndarray

from ridge_explorer.data.domain import DensityKind
from ridge_explorer.data.roles import Along, RoleKind
from ridge_explorer.study.dataset import RoleWarning
from ridge_explorer.study.decisions import Design, Questions
from ridge_explorer.study.settings import ModelSettings, Settings, View

FORMAT, VERSION = "ridge-explorer study", 3


class Role(Struct):
    kind: RoleKind
    output: str | None
    input: str | None
    along: Along | None = None


class Density(Struct):
    kind: DensityKind
    lower: float | None
    upper: float | None
    mean: float | None
    sd: float | None
    mode: float | None = None
    shape: float | None = None
    scale: float | None = None
    levels: tuple[str, ...] = ()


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
    correlation: tuple[tuple[str, str, float], ...] | None


class Polynomial(Struct, tag="polynomial"):
    centre: ndarray
    weights: ndarray
    coefficients: ndarray
    degree: int
    energy: ndarray


_SAVED_AS = {"dual_weights": "heights", "slope_weights": "tilts", "sd": "spread"}


class GaussianProcess(Struct, tag="gaussian-process", rename=_SAVED_AS):
    centre: ndarray
    weights: ndarray
    metric: ndarray
    sites: ndarray
    sizes: ndarray
    dual_weights: ndarray
    slope_weights: ndarray
    anchors: ndarray
    trend: ndarray
    offset: float
    shape: float
    warp: float
    mean: float
    sd: float
    energy: ndarray


class Transform(Struct):
    logged: ndarray
    zeros: ndarray
    smallest: ndarray
    scales: ndarray
    offsets: ndarray
    logged_output: bool
    floor: float | None
    ceiling: float | None


class PolynomialVariance(Struct, tag="polynomial"):
    centre: ndarray
    along: ndarray
    across: ndarray
    degree: int


class ProcessVariance(Struct, tag="gaussian-process"):
    centre: ndarray
    across: ndarray
    weights: ndarray
    sites: ndarray
    metric: ndarray
    linear: ndarray
    noise: float
    shape: float


class ErrorModel(Struct):
    variance: PolynomialVariance | ProcessVariance
    knots: ndarray
    log_factors: ndarray
    scores: ndarray
    n_groups: int


class Fold(Struct):
    """The model's function, refitted without the usable runs at the positions `held`."""

    function: Polynomial | GaussianProcess
    held: ndarray


class Validation(Struct):
    rows: ndarray
    predicted: ndarray
    r2: float
    rmse: float
    rmse_mean: float
    rmse_linear: float
    r2_by_dimension: ndarray
    noise: float | None
    noise_r2: float | None
    grouping: str
    n_groups: int
    n_inputs: int
    folds: list[Fold]


class Model(Struct):
    """A model that version 2 saved has only a function and its errors."""

    function: Polynomial | GaussianProcess
    errors: ndarray
    transform: Transform | None = None
    error_model: ErrorModel | None = None
    validation: Validation | None = None


class CurveFunction(Struct):
    centre: ndarray
    scale: ndarray
    bends: ndarray
    sites: ndarray
    metric: ndarray
    linear: ndarray
    noise: float
    shape: float
    dual_weights: ndarray
    shapes: ndarray
    mean: ndarray
    knee: float | None
    floor: float | None
    ceiling: float | None


class CurveFold(Struct):
    function: CurveFunction
    held: ndarray


class CurveModel(Struct):
    function: CurveFunction
    widths: ndarray
    scores: ndarray
    n_groups: int
    r2: float
    rmse: float
    r2_along: ndarray
    folds: list[CurveFold]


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
    tolerances: dict[str, float]
    pinned: tuple[Design, ...]
    proposed: tuple[Design, ...]
    tested: tuple[Design, ...]
    notes: str
    output: str | None
    view: View
    fitted_curves: dict[str, CurveModel] = {}


def json_schema() -> dict[str, Any]:
    """The JSON Schema of `study.json`."""
    schema = msgspec.json.schema(Study, schema_hook=lambda _: {"type": "string", "title": "Array"})
    for definition in schema["$defs"].values():
        definition.pop("description", None)
    return schema
