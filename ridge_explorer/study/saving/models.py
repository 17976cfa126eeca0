"""A fitted model as the schema records it, and back."""

from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict

from ridge_explorer import limits
from ridge_explorer.numerics.polynomials import count_terms
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.study.saving import schema
from ridge_explorer.surrogate.curves.function import CurveFunction
from ridge_explorer.surrogate.curves.model import CurveFold, CurveSurrogate
from ridge_explorer.surrogate.gaussian import GaussianRidge
from ridge_explorer.surrogate.intervals import ErrorModel
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.transform import Ridge, Transform, TransformedRidge
from ridge_explorer.surrogate.variance import PolynomialVariance, ProcessVariance
from ridge_explorer.surrogate.verdict import Fold, Validation

_RECORDS: dict[type, Any] = {
    PolynomialRidge: schema.Polynomial,
    GaussianRidge: schema.GaussianProcess,
    PolynomialVariance: schema.PolynomialVariance,
    ProcessVariance: schema.ProcessVariance,
}
_PARTS = {record: part for part, record in _RECORDS.items()}


def model_record(model: Surrogate) -> schema.Model:
    record = schema.Model(
        _tagged(model.function), model.errors, _record(schema.Transform, model.transform)
    )
    if errors := model.error_model:
        record.error_model = _record(schema.ErrorModel, errors, variance=_tagged(errors.variance))
    if validation := model.validation:
        folds = [schema.Fold(_tagged(fold.model.function), fold.held) for fold in validation.folds]
        record.validation = _record(schema.Validation, validation, folds=folds)
    return record


def model_of(record: schema.Model) -> Surrogate:
    """Raises now, and not on some later page, if the parts do not fit together."""
    transform = Transform(**asdict(record.transform)) if record.transform else Transform()
    error_model = None
    if saved := record.error_model:
        variance = _PARTS[type(saved.variance)](**asdict(saved.variance))
        error_model = ErrorModel(**asdict(saved) | {"variance": variance})
    model = Surrogate(
        _function(record.function),
        record.errors,
        transform=transform,
        error_model=error_model,
        validation=_validation(record.validation, transform) if record.validation else None,
    )
    centre, folds = np.zeros(len(model.basis)), model.validation.folds if model.validation else ()
    predictions = *model.interval(centre), *(fold.model.predict(centre) for fold in folds)
    if any(prediction.shape != (1,) for prediction in predictions):
        raise ValueError("a model does not give one prediction for one design")
    return model


def curve_record(model: CurveSurrogate) -> schema.CurveModel:
    folds = [
        schema.CurveFold(_record(schema.CurveFunction, fold.function), fold.held)
        for fold in model.folds
    ]
    function = _record(schema.CurveFunction, model.function)
    return _record(schema.CurveModel, model, function=function, folds=folds)


def curve_of(record: schema.CurveModel) -> CurveSurrogate:
    folds = tuple(CurveFold(CurveFunction(**asdict(f.function)), f.held) for f in record.folds)
    parts: dict[str, Any] = {"function": CurveFunction(**asdict(record.function)), "folds": folds}
    model = CurveSurrogate(**asdict(record) | parts)
    centre = model.function.centre
    predictions = *model.band(centre), *(fold.function.predict(centre) for fold in folds)
    whole = all(fold.held.dtype.kind == "i" and fold.held.ndim == 1 for fold in folds)
    if not whole or {prediction.shape for prediction in predictions} != {
        (1, *model.r2_along.shape)
    }:
        raise ValueError("a curve's model does not give one curve for one design")
    return model


def _record[S: Struct](kind: type[S], source: object, **given: object) -> S:
    return kind(**{name: getattr(source, name) for name in kind.__struct_fields__} | given)


def _tagged(part: object) -> Any:
    return _record(_RECORDS[type(part)], part)


def _function(saved: schema.Polynomial | schema.GaussianProcess) -> Ridge:
    if isinstance(saved, schema.Polynomial):  # A wild degree would exhaust the memory.
        limits.whole_number(saved.degree, 1, limits.DEGREE, "A saved polynomial's degree")
        if count_terms(saved.weights.shape[1], saved.degree) != len(saved.coefficients):
            raise ValueError("a polynomial does not have a coefficient for each term")
    return _PARTS[type(saved)](**asdict(saved))


def _validation(saved: schema.Validation, transform: Transform) -> Validation:
    positions = [saved.rows, *(fold.held for fold in saved.folds)]
    whole = all(rows.dtype.kind == "i" and rows.ndim == 1 and len(rows) for rows in positions)
    curve = saved.r2_by_dimension.ndim == 1 and len(saved.r2_by_dimension)
    if not (whole and curve and saved.folds and saved.predicted.shape == saved.rows.shape):
        raise ValueError("a model's validation is incomplete")
    folds = tuple(
        Fold(TransformedRidge(_function(fold.function), transform=transform), fold.held)
        for fold in saved.folds
    )
    fields: dict[str, Any] = asdict(saved) | {"folds": folds}
    return Validation(**fields)
