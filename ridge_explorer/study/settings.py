"""The choices that a user makes, checked in one place whichever way they arrive."""

from dataclasses import dataclass
from typing import Literal, get_args

from ridge_explorer import limits
from ridge_explorer.data.runs import GradientUnits
from ridge_explorer.errors import InputError
from ridge_explorer.ridge.fit import Method
from ridge_explorer.surrogate.estimators import ESTIMATORS

Tab = Literal["one", "several", "overview", "curves"]

RANGES: dict[str, tuple[int, int, str]] = {
    "seed": (0, limits.SEED, "The seed"),
    "n_boot": (0, limits.REPLICATES, "The number of bootstrap replicates"),
    "dimension": (1, limits.INPUTS, "The dimension"),
    "shared_dimension": (1, limits.INPUTS, "The dimension"),
    "curve_dimension": (1, limits.INPUTS, "The dimension"),
    "degree": (1, limits.DEGREE, "The degree"),
    "gradient_runs": (1, limits.ROWS, "The number of gradient runs"),
    "train_percent": (10, 95, "The training share"),
    "iterations": (1, limits.ITERATIONS, "The number of iterations"),
    "descent_steps": (1, limits.ITERATIONS, "The number of descent steps"),
    "n_random": (0, 50, "The number of random starts"),
}


@dataclass(frozen=True)
class Settings:
    """What applies to every output. A run has failed if its output equals `failed`."""

    failed: float | None = None
    gradient_units: GradientUnits = "auto"
    estimator: str = "auto"
    seed: int = 0
    n_boot: int = 500

    def __post_init__(self) -> None:
        _check_ranges(self)
        _check_choice(self.estimator, ESTIMATORS, "The estimator")
        _check_choice(self.gradient_units, get_args(GradientUnits), "The gradient units")


@dataclass(frozen=True)
class ModelSettings:
    """The specification of one output's model. What is None is chosen from the runs."""

    log: bool = False
    dimension: int | None = None
    degree: int | None = None

    def __post_init__(self) -> None:
        _check_ranges(self)


@dataclass(frozen=True)
class View:
    """What Explore shows. None stands for the suggested dimension, and for all the gradients.

    `together` are the outputs that share a subspace of `shared_dimension`, and `curve` is the
    curve on show, with its `curve_dimension`. Left empty, they are chosen from the study.
    """

    dimension: int | None = None
    degree: int = 3
    gradient_runs: int | None = None
    train_percent: int = 80
    method: Method = "alternating"
    iterations: int = 20
    descent_steps: int = 10
    n_random: int = 10
    started: bool = False
    companions: bool = True
    colour_by: str = ""
    tab: Tab = "one"
    together: tuple[str, ...] = ()
    shared_dimension: int | None = None
    curve: str = ""
    curve_dimension: int | None = None

    def __post_init__(self) -> None:
        _check_ranges(self)
        _check_choice(self.method, get_args(Method), "The method")
        _check_choice(self.tab, get_args(Tab), "The tab")


def _check_ranges(choices: object) -> None:
    for name, value in vars(choices).items():
        # Only a field whose default is None may be left as None.
        if name in RANGES and (value is not None or getattr(type(choices), name) is not None):
            object.__setattr__(choices, name, limits.whole_number(value, *RANGES[name]))


def _check_choice(value: object, choices: tuple[str, ...], what: str) -> None:
    if value not in choices:
        raise InputError(f"{what} must be one of {', '.join(choices)}, not {value!r}.")
