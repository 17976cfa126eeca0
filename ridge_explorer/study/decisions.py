"""What a review decides, in the user's own names and units."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from ridge_explorer import limits
from ridge_explorer.data.digits import significant
from ridge_explorer.data.domain import Value
from ridge_explorer.data.names import shortened
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Mask

Sign = Literal["<", "<=", ">", ">="]

_CONDITION = re.compile(r"(?s)(.+)([<>]=?)\s*([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)")


@dataclass(frozen=True)
class Condition:
    """Such as stress ≤ 250."""

    output: str
    sign: Sign
    value: float

    def __post_init__(self) -> None:
        _check_finite(self.value)

    @classmethod
    def parse(cls, text: str) -> Condition:
        if not (match := _CONDITION.fullmatch(str(text).strip())):
            raise InputError(
                f"'{shortened(str(text))}' is not a condition. Write an output's name, one of "
                "<, <=, > and >=, and a number, such as 'stress <= 250'."
            )
        return cls(match[1].strip(), match[2], float(match[3]))  # type: ignore[arg-type]

    @property
    def above(self) -> bool:
        return self.sign.startswith(">")

    def holds(self, values: Array) -> Mask:
        strictly = values > self.value if self.above else values < self.value
        return strictly | (values == self.value) if "=" in self.sign else strictly

    def describe(self) -> str:
        sign = {">=": "≥", "<=": "≤"}.get(self.sign, self.sign)
        return f"{self.output} {sign} {significant(self.value, 12)}"


def describe_conditions(conditions: Iterable[Condition]) -> str:
    return " and ".join(condition.describe() for condition in conditions)


@dataclass(frozen=True)
class SecondObjective:
    """Another output to make least or most, which turns an optimum into a Pareto front."""

    output: str
    maximise: bool = False


@dataclass(frozen=True)
class Objective:
    """The least or most of an output, under constraints, with some inputs locked at values.

    With `min_yield`, at least that share of parts must meet the constraints under the tolerances.
    """

    maximise: bool = False
    constraints: tuple[Condition, ...] = ()
    locked: dict[str, Value] = field(default_factory=dict)
    near_runs: bool = True
    min_yield: float | None = None
    second: SecondObjective | None = None

    def __post_init__(self) -> None:
        limits.at_most(len(self.constraints), limits.CONSTRAINTS, "constraints")
        _check_finite(*(x for x in self.locked.values() if not isinstance(x, str)))
        if self.min_yield is not None and not 0.5 <= self.min_yield <= limits.YIELD:
            raise InputError(
                f"A yield must be from 50% to {limits.YIELD:.4%}, not {100 * self.min_yield:.10g}%."
            )

    def describe(self, output: str) -> str:
        best = f"{'Most' if self.maximise else 'Least'} {output}"
        if self.second:
            best += f" and {'most' if self.second.maximise else 'least'} {self.second.output}"
        stated = describe_conditions(self.constraints)
        share = f" at {100 * self.min_yield:.10g}% yield" if self.min_yield else ""
        return f"{best} with {stated}{share}" if stated else best


@dataclass(frozen=True)
class Questions:
    """What is asked of one output: its objective, a value to hit, and an event.

    The event is that all its conditions hold together.
    """

    objective: Objective = field(default_factory=Objective)
    target: float | None = None
    event: tuple[Condition, ...] = ()

    def __post_init__(self) -> None:
        _check_finite(self.target or 0.0)
        limits.at_most(len(self.event), limits.CONSTRAINTS, "conditions")


@dataclass(frozen=True)
class Design:
    """A value for every input. A design that is proposed as a run has that run's `id`.

    `predictions` holds, by output, what was predicted when the design was made, with the lower
    and upper end of its interval.
    """

    label: str
    inputs: dict[str, Value]
    predictions: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    id: int | None = None


def _check_finite(*values: float) -> None:
    for value in values:
        if not abs(value) <= limits.MAGNITUDE:
            raise InputError(f"Targets, constraints and locked inputs must be finite, not {value}.")
