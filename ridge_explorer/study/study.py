"""A data set and its settings, and the record that is kept of a review of them."""

from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import Any

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.study.settings import Settings, View
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.validation import Validation

_KEEP_RESULTS = {"output", "dimension", "degree"}


@dataclass(frozen=True, eq=False)
class Study:
    """Never changes. `changed` and `with_dataset` give a new one, sharing what still holds."""

    dataset: Dataset
    settings: Settings
    analyses: dict[str | None, Analysis] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        outputs, chosen = self.dataset.outputs, self.settings.output
        if chosen not in outputs and (outputs or chosen is not None):
            raise InputError(f"{chosen!r} is not an output. The outputs are: {', '.join(outputs)}.")
        if not all(0 <= row < self.dataset.table.n_rows for row in self.settings.excluded):
            raise InputError(f"The rows to leave out must be 1 to {self.dataset.table.n_rows}.")

    def analysis(self, output: str | None = None) -> Analysis:
        """The results for `output`, by default the chosen one."""
        name = output or self.settings.output
        return self.analyses.setdefault(name, Analysis(self.dataset, self.settings, name))

    def surrogate(self, output: str | None = None) -> Surrogate:
        """The model that predicts `output`. A fixed form applies to the chosen output only."""
        if output not in {None, self.settings.output}:
            return self.analysis(output).surrogate()
        return self.analysis().surrogate(self.settings.dimension, self.settings.degree)

    def validation(self, executor: Executor | None = None) -> Validation:
        return self.analysis().validation(self.settings.dimension, self.settings.degree, executor)

    def changed(self, **settings: Any) -> "Study":
        differing = {name for name, new in settings.items() if new != getattr(self.settings, name)}
        analyses = self.analyses if differing <= _KEEP_RESULTS else {}
        return Study(self.dataset, replace(self.settings, **settings), analyses)

    def with_dataset(self, dataset: Dataset) -> "Study":
        """The same settings on a table with other roles, bounds or further rows."""
        outputs, output = dataset.outputs, self.settings.output
        if output not in outputs:
            output = outputs[-1] if outputs else None
        return Study(dataset, replace(self.settings, output=output, dimension=None, degree=None))


@dataclass(frozen=True)
class Design:
    """A point in the user's own units, with each output's prediction, lower and upper limit."""

    label: str
    inputs: dict[str, float]
    predictions: dict[str, tuple[float, float, float]]


@dataclass(frozen=True)
class Aim:
    """A `Goal` as the user states it. A limit is an output, whether it is a floor, and a value."""

    maximise: bool = False
    limits: tuple[tuple[str, bool, float], ...] = ()
    locked: dict[str, float] = field(default_factory=dict)
    supported: bool = True

    def __post_init__(self) -> None:
        limits.at_most(len(self.limits), limits.OUTPUT_LIMITS, "limits")
        values = *(value for *_, value in self.limits), *self.locked.values()
        if not all(abs(value) <= limits.MAGNITUDE for value in values):
            raise InputError("Limits and locked inputs must be finite numbers.")

    def describe(self, output: str) -> str:
        stated = (
            f"{name} {'≥' if floor else '≤'} {value:.6g}" for name, floor, value in self.limits
        )
        best = f"{'Most' if self.maximise else 'Least'} {output}"
        return f"{best} with {' and '.join(stated)}" if self.limits else best


@dataclass(frozen=True, eq=False)
class Record:
    """What a study file holds. `aims` are by the output to be optimised."""

    study: Study
    view: View = field(default_factory=View)
    pinned: tuple[Design, ...] = ()
    notes: str = ""
    aims: dict[str, Aim] = field(default_factory=dict)
