"""Everything that is computed about one output of a study, each result once."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.domain import Domain, Value
from ridge_explorer.data.domain.inferred import with_joint
from ridge_explorer.data.domain.wording import assumption
from ridge_explorer.data.findings import Finding, findings, wild_finding
from ridge_explorer.data.runs import Runs, prepare_runs
from ridge_explorer.design.response import Response
from ridge_explorer.errors import InputError, TooFewRuns
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.sensitivity.analysis import sensitivity
from ridge_explorer.sensitivity.result import Sensitivity
from ridge_explorer.sensitivity.spectrum import model_subspace
from ridge_explorer.study.cache import Cache
from ridge_explorer.study.document import Document
from ridge_explorer.subspace.dimension import Suggestion, by_gap
from ridge_explorer.subspace.estimate import PROVISIONAL, SubspaceEstimate
from ridge_explorer.surrogate.estimators import estimate_subspace
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.outliers import wild_outputs
from ridge_explorer.surrogate.selection import fit_surrogate, quick_surrogate
from ridge_explorer.surrogate.validation import Validation, validate_model


class Analysis:
    """Methods block until their result is known; those that return iterators refine it.

    `earlier` is the same output's analysis before an edit. Its results are kept if the edit left
    the runs' numbers as they were.
    """

    def __init__(
        self, document: Document, output: str | None, earlier: Analysis | None = None
    ) -> None:
        self.dataset, self.output = document.dataset, output
        self.settings, self.model = document.settings, document.model(output)
        self.seed, self.estimator = self.settings.seed, self.settings.estimator
        # Models have a cache of their own, so that no number of plots can push one out.
        self.cache, self._models, self.training = Cache(), Cache(most=10), Cache(most=1)
        self.unfinished = Cache(most=1)  # Fits that were stopped, to be resumed.
        if earlier and earlier._numbers == self._numbers:
            self.cache, self._models = earlier.cache, earlier._models

    def describes(self, document: Document) -> bool:
        """Whether nothing that the results depend on is different in `document`."""
        theirs = document.dataset, document.settings, document.model(self.output)
        return theirs == (self.dataset, self.settings, self.model)

    @cached_property
    def _columns(self) -> tuple[str, ...]:
        """The names of the columns that the runs are made from."""
        roles, output = self.dataset.roles, self.output
        slopes = (name for name, role in roles.items() if role.input and role.output == output)
        return *self.dataset.inputs, *([output] if output else []), *slopes

    @cached_property
    def _numbers(self) -> object:
        """What decides the runs' numbers, whatever they are called. Arrays never change."""
        data, settings = self.dataset, self.settings
        position = {name: k for k, name in enumerate(data.inputs)}
        roles = [(name, data.roles[name].input or name) for name in self._columns]
        columns = [
            (id(data.table[n].values), data.bounds.get(x), position.get(x)) for n, x in roles
        ]
        read = settings.failed, settings.gradient_units, self.model.log
        pairs = data.correlation and [(*map(position.get, p[:2]), p[2]) for p in data.correlation]
        return *columns, data.left_out, read, self.seed, pairs

    @property
    def runs(self) -> Runs:
        data, settings = self.dataset, self.settings
        return self.cache.get(
            ("runs", self._columns, *data.named("identifier")[:1]),
            lambda: prepare_runs(
                data.table,
                data.roles,
                data.bounds,
                self.output,
                failed=settings.failed,
                excluded=data.left_out_rows,
                log_output=self.model.log,
                gradient_units=settings.gradient_units,
            ),
        )

    @property
    def domain(self) -> Domain:
        """The runs' domain with the inputs' joint distribution, which takes a moment to find."""
        runs, data = self.runs, self.dataset

        def find() -> Domain:
            x = runs.domain.read(data.table[name] for name in runs.domain.names)
            x = np.delete(x, data.left_out_rows, axis=0)
            known = (np.abs(runs.domain.normalise(x)) <= limits.MAGNITUDE).all(axis=1)
            return with_joint(runs.domain, x[known], runs.unbounded, data.correlation)

        return (
            runs.domain if runs.points is None else self.cache.get(("domain", self._columns), find)
        )

    @property
    def assumption(self) -> str:
        """How the inputs are taken to be distributed."""
        return assumption(self.domain, self.runs.unbounded)

    @property
    def samples(self) -> tuple[Array, Array]:
        """The normalised points and their values."""
        runs = self.runs
        if runs.points is None or runs.values is None:
            raise InputError("These are gradients alone. A fit needs the inputs and an output too.")
        return runs.points, runs.values

    @property
    def heading(self) -> str:
        """The output's name with its unit."""
        return self.dataset.heading(str(self.output))

    def findings(self) -> list[Finding]:
        def find() -> list[Finding]:
            found, wild = findings(self.dataset.table, self.runs), self.wild
            return [wild, *found] if wild and wild.rows not in [f.rows for f in found] else found

        return self.cache.get(("findings", self._columns, *self.dataset.named("identifier")), find)

    @cached_property
    def wild(self) -> Finding | None:
        """The runs whose output is so far from the others' that they have probably diverged."""
        runs = self.runs
        return None if runs.values is None else wild_finding(runs, wild_outputs(runs.values))

    def normalise(self, designs: Sequence[Mapping[str, Value]]) -> Array:
        """A row for each design, with NaN for an input that it lacks."""
        domain = self.runs.domain
        return domain.normalise(np.reshape([*map(domain.encode, designs)], (-1, len(domain.names))))

    def point_of(self, design: Mapping[str, Value]) -> Array:
        """One design's normalised point. It must have a possible value for every input."""
        domain, (point,) = self.runs.domain, self.normalise([design])
        for k in domain.owners[~np.isfinite(point)][:1]:
            name, density = domain.names[k], domain.densities[k]
            if name not in design:
                raise InputError(f"The design has no value for {name}.")
            raise InputError(f"{name} cannot be {design[name]!r}. It is {density.describe()}.")
        return point

    def inputs_at(self, point: Array) -> dict[str, Value]:
        """Every input's value at a normalised point, those that are constant in the runs too."""
        runs, table = self.runs, self.dataset.table
        values = {name: table[name].cell(runs.rows[0]) for name in runs.constant}
        values |= runs.domain.decode(runs.domain.physical(point))
        return {name: values[name] for name in self.dataset.inputs}

    def in_units(self, values: Array) -> Array:
        """Model values as values of the output's own column, which differ when it is logged."""
        return np.exp(np.minimum(values, 700)) if self.model.log else values

    def modelled(self, value: float) -> float:
        """The inverse of `in_units`."""
        if self.model.log and not value > 0:
            raise InputError(f"{self.output} is logged, so it is always above zero.")
        return float(np.log(value)) if self.model.log else value

    def with_gradients(self) -> Indices:
        """Positions of the runs whose gradients the estimator uses; empty if it uses none."""
        gradients = self.runs.gradients
        if gradients is None or self.estimator not in {"auto", "gradients"}:
            return np.arange(0)
        return np.flatnonzero(~np.isnan(gradients[:, 0]))

    @property
    def from_model(self) -> bool:
        """Whether the subspace comes from the gradients of the output's model."""
        modelled = self.estimator in {"auto", "surrogate"} and self.runs.values is not None
        return modelled and not len(self.with_gradients())

    def subspace_stages(self, gradient_runs: int | None = None) -> Iterator[SubspaceEstimate]:
        """The active subspace from all runs, or from the first `gradient_runs` gradients."""
        if self.from_model and not self.fitted:
            yield self.provisional_subspace()
        yield from self._subspaces(gradient_runs)

    def subspace(self, gradient_runs: int | None = None) -> SubspaceEstimate:
        *_, estimate = self._subspaces(gradient_runs)
        return estimate

    def provisional_subspace(self) -> SubspaceEstimate:
        def estimate() -> SubspaceEstimate:
            runs = self.domain, *self.samples
            model = quick_surrogate(*self.samples, **self.fit_options)
            return replace(model_subspace(model, *runs, seed=self.seed), estimator=PROVISIONAL)

        return self.cache.get("provisional subspace", estimate)

    def _subspaces(self, gradient_runs: int | None) -> Iterator[SubspaceEstimate]:
        usable, n_boot = self.with_gradients(), self.settings.n_boot
        if self.from_model:
            return self.cache.stream(("subspace", self.model, n_boot), self._model_subspace)
        chosen = usable[:gradient_runs] if gradient_runs and gradient_runs < len(usable) else None
        return self.cache.stream(
            ("subspace", self.estimator, n_boot, None if chosen is None else len(chosen)),
            lambda: self.estimate(chosen, self.estimator, n_boot),
        )

    def _model_subspace(self) -> Iterator[SubspaceEstimate]:
        parts = self.surrogate(), self.domain, *self.samples
        validation, n_boot = self._validation_if_any(), self.settings.n_boot
        yield model_subspace(*parts, validation=validation, n_boot=n_boot, seed=self.seed)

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

    @property
    def fit_options(self) -> dict[str, Any]:
        """The keywords that every fit of these runs shares."""
        domain = self.runs.domain
        known = {"zeros": domain.zeros, "discrete": domain.discrete}
        return known | {"seed": self.seed, "log_output": not self.model.log}

    @property
    def model_options(self) -> dict[str, Any]:
        """Those, and whatever the user has fixed of the model's order."""
        return self.fit_options | {"dimension": self.model.dimension, "degree": self.model.degree}

    def surrogate(self, executor: Executor | None = None) -> Surrogate:
        """The output's one model, of normalised points."""

        def fit() -> Surrogate:
            (points, values), gradients = self.samples, self.runs.gradients
            return fit_surrogate(points, values, gradients, **self.model_options, executor=executor)

        return self._models.get(self.model, fit)

    @property
    def fitted(self) -> Surrogate | None:
        """The model, if it has been fitted or read from a file."""
        return self._models.peek(self.model)

    def adopt(self, surrogate: Surrogate) -> None:
        """Use a saved model in place of a new fit."""
        runs, validation = self.runs, surrogate.validation
        held = [validation.rows, *(fold.held for fold in validation.folds)] if validation else []
        beyond = any(rows.min() < 0 or rows.max() >= len(runs.rows) for rows in held)
        if beyond or len(surrogate.basis) != runs.domain.size:
            raise InputError(f"The saved model of {self.output} does not match the table.")
        self._models.put(self.model, surrogate)

    def predictions(self, points: Array, level: float = 0.9) -> Array:
        """A row per normalised point: the prediction and its interval, in the output's units.

        A point with a gap has a row of NaN.
        """
        model, results = self.surrogate(), np.full((len(points), 3), np.nan)
        usable = np.isfinite(points).all(axis=1)
        if len(known := points[usable]):
            results[usable] = np.column_stack([model.predict(known), *model.interval(known, level)])
        return self.in_units(results)

    @property
    def response(self) -> Response:
        """The model with its runs, as the design questions take them."""
        runs, model, validation = self.runs, self.surrogate(), self._validation_if_any()
        return self.cache.get(
            ("response", model, runs.label),
            lambda: Response(
                runs.label, model, *self.samples, runs.rows, runs.gradients, validation
            ),
        )

    def validation(self, executor: Executor | None = None) -> Validation:
        """The model's own. One that version 0.2 saved has none, and is validated here."""
        model, runs = self.surrogate(executor), (*self.samples, self.runs.gradients)
        return model.validation or self.cache.get(
            ("validation", self.model),
            lambda: validate_model(model, *runs, seed=self.seed, executor=executor),
        )

    def suggestion(self, executor: Executor | None = None) -> Suggestion:
        """The one n that is suggested anywhere. Eigenvalues decide only if no runs can."""
        if self.runs.values is not None and (validation := self._validation_if_any(executor)):
            return Suggestion(validation.suggested_dimension, "judged on held-out runs")
        return by_gap(self.subspace())

    def sensitivity(self) -> Sensitivity:
        def compute() -> Sensitivity:
            parts = self.surrogate(), self.domain, *self.samples, self.runs.gradients
            return sensitivity(*parts, validation=self._validation_if_any(), seed=self.seed)

        return self.cache.get(("sensitivity", self.model, self.runs.domain.names), compute)

    def _validation_if_any(self, executor: Executor | None = None) -> Validation | None:
        try:
            return self.validation(executor)
        except TooFewRuns:
            return None
