"""Everything that is computed about one output of a study, each result once."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from typing import TypeVar

import numpy as np

from ridge_explorer.data.findings import Finding, findings
from ridge_explorer.data.runs import Runs, prepare_runs
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.study.memo import Memo
from ridge_explorer.study.settings import Settings
from ridge_explorer.subspace.dimension import by_gap
from ridge_explorer.subspace.estimate import SubspaceEstimate
from ridge_explorer.surrogate.diagnostics import (
    Cell,
    CurvePoint,
    error_grid,
    learning_curve,
    start_warning,
)
from ridge_explorer.surrogate.estimators import estimate_subspace
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.selection import fit_surrogate
from ridge_explorer.surrogate.validation import Validation, validate

T = TypeVar("T")


class Analysis:
    """Methods block until their result is known; those that return iterators refine it."""

    def __init__(self, dataset: Dataset, settings: Settings, output: str | None) -> None:
        self.dataset, self.output, self.memo = dataset, output, Memo()
        self.seed, self.logged = settings.seed, output in settings.logged
        self._settings = settings
        self.training = Memo(most=1)
        """The latest copy of the training runs, which is too large to keep several of."""

    @property
    def runs(self) -> Runs:
        data, settings = self.dataset, self._settings
        return self.memo.get(
            "runs",
            lambda: prepare_runs(
                data.table,
                data.roles,
                data.bounds,
                self.output,
                failed=settings.failed,
                excluded=settings.excluded,
                log_output=self.logged,
                gradient_units=settings.gradient_units,
            ),
        )

    @property
    def samples(self) -> tuple[Array, Array]:
        """The normalised points and their values."""
        runs = self.runs
        if runs.points is None or runs.values is None:
            raise InputError("These are gradients alone. A fit needs the inputs and an output too.")
        return runs.points, runs.values

    def in_units(self, values: Array) -> Array:
        """Model values as values of the output's own column, which differ when it is logged."""
        return np.exp(np.minimum(values, 700)) if self.logged else values

    def modelled(self, value: float) -> float:
        """The inverse of `in_units`."""
        if self.logged and not value > 0:
            raise InputError(f"{self.output} is logged, so it is always above zero.")
        return float(np.log(value)) if self.logged else value

    def findings(self) -> list[Finding]:
        return self.memo.get("findings", lambda: findings(self.dataset.table, self.runs))

    def with_gradients(self) -> Indices:
        """Positions of the runs whose gradients the estimator uses; empty if it uses none."""
        gradients = self.runs.gradients
        if gradients is None or self._settings.estimator not in {"auto", "gradients"}:
            return np.arange(0)
        return np.flatnonzero(~np.isnan(gradients[:, 0]))

    def subspace_stages(self, gradient_runs: int | None = None) -> Iterator[SubspaceEstimate]:
        """The active subspace from all runs, or from the first `gradient_runs` gradients."""
        usable = self.with_gradients()
        chosen = usable[:gradient_runs] if gradient_runs and gradient_runs < len(usable) else None
        return self.memo.stream(
            f"subspace {'all' if chosen is None else len(chosen)}",
            lambda: self.estimate(chosen, self._settings.estimator, self._settings.n_boot),
        )

    def subspace(self, gradient_runs: int | None = None) -> SubspaceEstimate:
        *_, estimate = self.subspace_stages(gradient_runs)
        return estimate

    def estimate(
        self, positions: Indices | None, estimator: str, n_boot: int
    ) -> Iterator[SubspaceEstimate]:
        """A subspace from some of the runs, not remembered."""
        runs = self.runs
        used = runs.points, runs.values, runs.gradients
        if estimator == "gradients" and runs.gradients is not None:
            used = None, None, runs.gradients
        points, values, gradients = (
            part if part is None or positions is None else part[positions] for part in used
        )
        return estimate_subspace(
            points,
            values,
            gradients,
            estimator=estimator,
            variances=runs.domain.variances,
            n_boot=n_boot,
            seed=self.seed,
        )

    def surrogate(self, dimension: int | None = None, degree: int | None = None) -> Surrogate:
        return self.memo.get(
            f"surrogate {dimension} {degree}",
            lambda: self._on_runs(fit_surrogate, dimension=dimension, degree=degree),
        )

    def validation(
        self,
        dimension: int | None = None,
        degree: int | None = None,
        executor: Executor | None = None,
    ) -> Validation:
        return self.memo.get(
            f"validation {dimension} {degree}",
            lambda: self._on_runs(validate, dimension=dimension, degree=degree, executor=executor),
        )

    def error_grid(self, executor: Executor | None = None) -> tuple[Cell, ...]:
        return self.memo.get(
            "error_grid", lambda: tuple(self._on_runs(error_grid, executor=executor))
        )

    def learning_curve(self, executor: Executor | None = None) -> tuple[CurvePoint, ...]:
        return self.memo.get(
            "learning_curve", lambda: tuple(self._on_runs(learning_curve, executor=executor))
        )

    def start_warning(self) -> str | None:
        """A sentence, if another start clearly beats the active one at the suggested dimension."""

        def compare() -> str | None:
            estimate = self.subspace()
            form = {"dimension": by_gap(estimate).dimension, "degree": 3}
            return start_warning(*self.samples, estimate.eigenvectors, **form, seed=self.seed)

        return self.memo.get("start_warning", compare)

    def _on_runs(self, function: Callable[..., T], **options: object) -> T:
        return function(*self.samples, self.runs.gradients, seed=self.seed, **options)
