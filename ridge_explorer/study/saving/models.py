"""A fitted model as the schema records it, and back."""

import numpy as np
from msgspec.structs import asdict

from ridge_explorer import limits
from ridge_explorer.numerics.polynomials import count_terms
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.study.saving import schema
from ridge_explorer.surrogate.gaussian import GaussianRidge
from ridge_explorer.surrogate.model import Surrogate


def model_record(model: Surrogate) -> schema.Model:
    function = model.function
    kind = schema.Polynomial if isinstance(function, PolynomialRidge) else schema.GaussianProcess
    fields = {name: getattr(function, name) for name in kind.__struct_fields__}
    return schema.Model(kind(**fields), model.errors)


def model_of(record: schema.Model) -> Surrogate:
    """Raises now, and not on some later page, if the parts do not fit together."""
    saved = record.function
    if isinstance(saved, schema.GaussianProcess):
        model = Surrogate(GaussianRidge(**asdict(saved)), record.errors)
    else:  # A wild degree would exhaust the memory.
        limits.whole_number(saved.degree, 1, limits.DEGREE, "A saved polynomial's degree")
        if count_terms(saved.weights.shape[1], saved.degree) != len(saved.coefficients):
            raise ValueError("a polynomial does not have a coefficient for each term")
        model = Surrogate(PolynomialRidge(**asdict(saved)), record.errors)
    if np.shape(model.interval(np.zeros(len(model.basis)))) != (2, 1):
        raise ValueError("a model does not give one prediction for one design")
    return model
