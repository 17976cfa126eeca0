"""The built-in models, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ridge_explorer.data.curves import column_name
from ridge_explorer.data.domain import Density, Domain
from ridge_explorer.models import formulas, quadratic
from ridge_explorer.models.counterexample import Counterexample
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.differences import Function, complex_step
lazy from ridge_explorer.models.poisson import poisson

Evaluate = Callable[[Array], tuple[Array, Array]]
CORRELATION_LENGTHS = {"long": 1.0, "short": 0.01}


@dataclass(frozen=True, eq=False)
class Model:
    title: str
    output: str
    domain: Domain
    evaluate: Evaluate
    """From physical points (runs, m) to values (runs,) and physical gradients (runs, m)."""
    batch: int = 10_000
    """How many runs one call should take, to be over in a moment."""
    columns: tuple[str, ...] = ()
    """For a curve, the names of its values, which are then (runs, columns) with no gradients."""


def _analytic(formula: Function, points: Array) -> tuple[Array, Array]:
    return formula(points), complex_step(formula, points)


def _ringing(points: Array) -> tuple[Array, Array]:
    return formulas.ringing(points), points[:, :0]


def _poisson(correlation_length: float, points: Array) -> tuple[Array, Array]:
    return poisson(correlation_length).evaluate(points)


def _alike(n_inputs: int, density: Density, stem: str = "x") -> Domain:
    return Domain(tuple(f"{stem}{k + 1}" for k in range(n_inputs)), (density,) * n_inputs)


def _box(**bounds: tuple[float, float]) -> Domain:
    return Domain(tuple(bounds), tuple(Density("uniform", *ends) for ends in bounds.values()))


_UNIFORM, _GAUSSIAN = Density("uniform", -1.0, 1.0), Density("normal", mean=0.0, sd=1.0)
_BOREHOLE = _box(
    rw=(0.05, 0.15),
    r=(100, 50_000),
    Tu=(63_070, 115_600),
    Hu=(990, 1110),
    Tl=(63.1, 116),
    Hl=(700, 820),
    L=(1120, 1680),
    Kw=(9855, 12_045),
)
_PISTON = _box(
    M=(30, 60),
    S=(0.005, 0.02),
    V0=(0.002, 0.01),
    k=(1000, 5000),
    P0=(90_000, 110_000),
    Ta=(290, 296),
    T0=(340, 360),
)
_WING = _box(
    Sw=(150, 200),
    Wfw=(220, 300),
    A=(6, 10),
    sweep=(-10, 10),
    q=(16, 45),
    taper=(0.5, 1),
    tc=(0.08, 0.18),
    Nz=(2.5, 6),
    Wdg=(1700, 2500),
    Wp=(0.025, 0.08),
)

_RINGING = _box(
    amplitude=(0.5, 1.5),
    decay=(0.1, 0.5),
    frequency=(1.8, 2.2),
    drift=(-0.02, 0.02),
    idle1=(0, 1),
    idle2=(0, 1),
)

MODELS: dict[str, Model] = {
    "planted": Model(
        "Planted ridge (n = 2)", "f", _alike(10, _UNIFORM), partial(_analytic, formulas.planted)
    ),
    "counterexample": Model(
        "The paper's counterexample",
        "f",
        _alike(2, _GAUSSIAN),
        partial(_analytic, Counterexample().values),
    ),
    **{
        f"quadratic-{name}": Model(
            f"Quadratic, {form.title.lower()}",
            "f",
            _alike(quadratic.N_INPUTS, _UNIFORM),
            form.evaluate,
        )
        for name, form in quadratic.QUADRATICS.items()
    },
    "sphere": Model(
        "Sphere (no ridge)", "f", _alike(10, _UNIFORM), partial(_analytic, formulas.sphere)
    ),
    "borehole": Model("Borehole", "flow", _BOREHOLE, partial(_analytic, formulas.borehole)),
    "piston": Model("Piston", "time", _PISTON, partial(_analytic, formulas.piston)),
    "wing-weight": Model("Wing weight", "weight", _WING, partial(_analytic, formulas.wing_weight)),
    "ringing": Model(
        "Ringing (a time series)",
        "signal",
        _RINGING,
        _ringing,
        columns=tuple(column_name("signal", "time", t) for t in formulas.RINGING_TIMES),
    ),
    **{
        f"poisson-{name}": Model(
            f"Poisson problem, {name} correlation (β = {beta:g})",
            "f",
            _alike(100, _GAUSSIAN, "theta"),
            partial(_poisson, beta),
            batch=1,
        )
        for name, beta in CORRELATION_LENGTHS.items()
    },
}
