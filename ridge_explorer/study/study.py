"""The one workflow behind the app, the command line and scripts."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import reduce
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from ridge_explorer.data.domain import Value
from ridge_explorer.data.names import listing
from ridge_explorer.data.roles import Along
from ridge_explorer.data.table import Table, from_frame
from ridge_explorer.design.risk import Probability
from ridge_explorer.design.tolerances import Scatter
from ridge_explorer.errors import InputError
from ridge_explorer.progress import track
from ridge_explorer.sensitivity.result import Sensitivity
from ridge_explorer.study import arguments, batches, frames
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.curve_analysis import CurveAnalysis
from ridge_explorer.study.curve_edits import add_summary, conformed
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.study.decisions import Condition, Design, Objective
from ridge_explorer.study.designs import Search
from ridge_explorer.study.disk import write_atomically
from ridge_explorer.study.document import Document, new_id
from ridge_explorer.study.edits import Edit
from ridge_explorer.study.normalised import NormalisedSurrogate
from ridge_explorer.study.probability import Tolerances, probability, scatter_around, tolerances
from ridge_explorer.study.record import record_predictions
from ridge_explorer.study.saving.codec import Contents
from ridge_explorer.study.saving.file import to_bytes
from ridge_explorer.study.settings import View
from ridge_explorer.study.shared import Shared
from ridge_explorer.study.statements import caution
from ridge_explorer.subspace.estimate import SubspaceEstimate
from ridge_explorer.surrogate.curves.model import CurveSurrogate
from ridge_explorer.surrogate.model import Surrogate
lazy from ridge_explorer.report.exports import exported
lazy from ridge_explorer.report.page import report


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """A table of runs, a model of each output, and what was decided about them.

    Names and units are the table's own, going in and coming out. A study never changes: methods
    such as `add_runs` return a new one. Each model is fitted when it is first needed, and
    an answer that rests on a poor one comes with a warning.

    Attributes
    ----------
    output : str or None
        The output that methods are about unless they are given another.
    inputs, outputs : list of str
        The names of the columns with those roles.
    curves : list of str
        The outputs that are curves. Wherever a method takes an output's name, a curve T gives
        "max(T)", "min(T)", "mean(T)" and its value at a position, such as "T(2.5)".
    runs : DataFrame
        The table by run id, with each run's status: done, failed, left out or proposed.

    Examples
    --------
    >>> import numpy as np, pandas as pd, ridge_explorer as rx
    >>> runs = pd.DataFrame(np.random.default_rng(0).random((30, 2)), columns=["a", "b"])
    >>> study = rx.open_frame(runs.assign(y=runs.a + 2 * runs.b), output="y")
    >>> study.predict({"a": 0.5, "b": 0.25})["y"].round(6).tolist()
    [1.0]
    """

    document: Document
    output: str | None
    view: View = field(default_factory=View)
    _analyses: dict[str | None, Analysis] = field(default_factory=dict)
    _curves: dict[str, CurveAnalysis] = field(default_factory=dict)
    _wider: dict[tuple[Along, ...], Study] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.output not in self.outputs and (self.outputs or self.output is not None):
            raise InputError(
                f"{self.output!r} is not an output. The outputs are: {listing(self.outputs, 30)}."
            )

    def __repr__(self) -> str:
        outputs = listing(self.outputs + self.curves, 4)
        return (
            f"<Study {self.title!r}: {self.dataset.table.n_rows:,} runs, "
            f"{len(self.inputs):,} inputs, outputs {outputs or 'none'}>"
        )

    def _repr_html_(self) -> str:
        return f"<p><b>{escape(repr(self)[1:-1])}</b></p>{self.columns.to_html(max_rows=30)}"

    @property
    def study(self) -> Study:
        """The study itself, as in `open_study(path).study`."""
        return self

    @property
    def dataset(self) -> Dataset:
        return self.document.dataset

    @property
    def title(self) -> str:
        return self.document.title

    @property
    def notes(self) -> str:
        return self.document.notes

    @property
    def pinned(self) -> tuple[Design, ...]:
        return self.document.pinned

    @property
    def inputs(self) -> list[str]:
        return list(self.dataset.inputs)

    @property
    def outputs(self) -> list[str]:
        return list(self.dataset.outputs)

    @property
    def curves(self) -> list[str]:
        return list(self.dataset.curves)

    @property
    def runs(self) -> pd.DataFrame:
        return frames.runs_frame(self.document)

    @property
    def columns(self) -> pd.DataFrame:
        """Each column's role, unit and range, by name."""
        return frames.columns_frame(self.dataset)

    def predict(
        self, designs: pd.DataFrame | pd.Series | Mapping[str, Any], level: float = 0.9
    ) -> pd.DataFrame:
        """Every output at some designs, with an interval that holds the share `level` of runs.

        Parameters
        ----------
        designs : DataFrame, Series or dict
            A row for each design, with the inputs under their names. Other columns are ignored.

        Returns
        -------
        DataFrame
            The columns "y", "y lower" and "y upper" for each output y, on the index of `designs`.
            A curve has them for each of its columns.
        """
        rows, curves = frames.as_frame(designs), list(map(self.curve, self.curves))
        bands = (frames.curves_frame(from_frame(rows), curve, level) for curve in curves)
        parts = [self._predict(rows, level), *(band.set_axis(rows.index) for band in bands)]
        _warn_if_poor([*map(self.analysis, self.outputs), *curves])
        return pd.concat(parts, axis=1)

    def sensitivity(self, output: str | None = None) -> pd.DataFrame:
        """Which inputs matter: their Sobol indices, as shares of an output's variance.

        Returns
        -------
        DataFrame
            A row for each input. `first` is Var E[y | x] / Var y, and `total` adds every
            interaction. Each has a 90% range, such as `total_lower` to `total_upper`. `activity` is
            the share of the mean squared gradient. Inputs that depend on each other have the same
            `group`, and each carries that whole group's indices. If inputs are correlated,
            `shapley` has their Shapley effects, which tell them apart and sum to one.
            A curve has `first`, `total` and `group`, as shares of its variance at all positions.
        """
        if arguments.curve_named(self.dataset, output):
            _warn_if_poor([curve := self.curve(output)])
            return frames.overall_frame(curve.sensitivity())
        return frames.indices_frame(self._sensitivity(output))

    def sensitivity_along(self, curve: str | None = None, first: bool = False) -> pd.DataFrame:
        """Total Sobol indices along a curve, or `first`-order ones.

        Returns
        -------
        DataFrame
            A column for each input and a row for each position, or for 500 evenly spaced ones of
            more. A row is NaN where the curve never changes.
        """
        _warn_if_poor([analysis := self.curve(curve)])
        return frames.along_frame(analysis, first)

    def interactions(self, output: str | None = None) -> pd.DataFrame:
        """The strongest pairs of inputs: `input`, `other` and their `second`-order Sobol index."""
        return frames.pairs_frame(self._sensitivity(output))

    def main_effects(self, output: str | None = None) -> pd.DataFrame:
        """An output's `mean` where one `input` has a `value`, with a band `lower` to `upper`."""
        return frames.effects_frame(self._sensitivity(output))

    def subspace(self, output: str | Sequence[str] | None = None) -> SubspaceEstimate:
        """An output's or a curve's active subspace, as `active_subspace` gives it.

        It is in normalised inputs. Several outputs give their shared one, of the matrix
        Σ E[∇f ∇fᵀ] / Var f.
        """
        names = arguments.as_list(output)
        if len(names) == 1 and arguments.curve_named(self.dataset, names[0]):
            _warn_if_poor([curve := self.curve(names[0])])
            return curve.subspace()
        if len(names) > 1:
            _warn((shared := self.shared(names)).caution)
            return shared.subspace()
        if output is not None and not names:
            raise InputError("Name at least one output.")
        analysis = self._named(names[0] if names else None)
        _warn_if_poor([analysis] * analysis.from_model)
        return analysis.subspace()

    def explained(self, outputs: Sequence[str]) -> pd.DataFrame:
        """The share of each output's variance that their first n shared directions explain.

        Returns
        -------
        DataFrame
            A row for each n up to 10, and a column for each output.
        """
        _warn((shared := self.shared(outputs)).caution)
        shares, names = shared.explained().T, [analysis.output for analysis in shared.analyses]
        return pd.DataFrame(shares, pd.RangeIndex(1, len(shares) + 1, name="n"), names)

    def probability(
        self,
        conditions: str | Sequence[str],
        *,
        around: pd.Series | Mapping[str, Value] | None = None,
        sd: Mapping[str, float] | None = None,
    ) -> Probability:
        """How likely it is that all the `conditions`, such as "stress > 250", hold together.

        Parameters
        ----------
        around : Series or dict
            A design. Without one, the inputs follow their joint distribution.
        sd : dict
            The standard deviations of normal scatter around it, by default the study's tolerances.

        Returns
        -------
        Probability
            Its `estimate`, a range from `lower` to `upper` that includes the models' uncertainty,
            and the `assumption` about the inputs.
        """
        if not (stated := self._with_analyses(conditions)):
            raise InputError("Give at least one condition, such as 'stress > 250'.")
        if around is None and sd is not None:
            raise InputError("Scatter needs a design. Give it as `around`.")
        scatter = None if around is None else self._scatter(stated[0][1], around, sd)
        found = probability(stated, scatter)
        _warn_if_poor(dict.fromkeys(analysis for _, analysis in stated))
        return found

    def tolerances(
        self,
        design: pd.Series | Mapping[str, Value],
        sd: Mapping[str, float] | None = None,
        limits: str | Sequence[str] = (),
    ) -> Tolerances:
        """Each output's variation around a design, what drives it, and the yield against `limits`.

        The scatter is as in `probability`. Nothing is refitted for it.
        """
        study = self.knowing(arguments.subjects(limits))
        analyses = list(map(study.analysis, study.outputs))
        scatter = self._scatter(self.analysis(), design, sd)
        found = tolerances(scatter, analyses, self._with_analyses(limits))
        _warn_if_poor(analyses)
        return found

    def optimum(
        self,
        *,
        minimize: str | None = None,
        maximize: str | None = None,
        limits: str | Sequence[str] = (),
        locked: Mapping[str, Value] | None = None,
        min_yield: float | None = None,
        sd: Mapping[str, float] | None = None,
    ) -> pd.Series:
        """The best design near the runs, as its inputs followed by every output's prediction.

        Parameters
        ----------
        minimize, maximize : str
            The output to optimise. Give one of the two.
        limits : list of str
            Constraints on outputs, such as "stress <= 250".
        locked : dict
            Inputs to hold at these values.
        min_yield : float
            The share of parts, such as 0.99, that must meet all the constraints under the scatter
            `sd`, even at the low end of the yield's range.
        """
        if not (minimize or maximize):
            raise InputError("Name the output to minimize or to maximize.")
        if sd is not None and min_yield is None:
            raise InputError("Scatter changes the optimum only with a min_yield, such as 0.99.")
        study = self.knowing([minimize or "", maximize or "", *arguments.subjects(limits)])
        search = study._stated(minimize, maximize, limits, locked, min_yield, sd)
        if search.objective.second:
            raise InputError("An optimum has one objective. Give minimize or maximize, not both.")
        (best,) = search.optimum()
        _warn_if_poor(search.analyses.values())
        return pd.concat([pd.Series(best.inputs), study._predict(best.inputs).iloc[0]])

    def propose(
        self,
        count: int = 5,
        *,
        minimize: str | Sequence[str] | None = None,
        maximize: str | Sequence[str] | None = None,
        limits: str | Sequence[str] = (),
        locked: Mapping[str, Value] | None = None,
    ) -> pd.DataFrame:
        """Up to `count` designs to simulate next, a row each, with a column for every input.

        The options are those of `optimum`. With no objective, the designs improve the model. With
        two, as `minimize` and `maximize` or as a list in either, they extend the Pareto front.
        """
        search, optimising = self._stated(minimize, maximize, limits, locked), minimize or maximize
        if limits and not optimising:
            raise InputError(
                "Constraints need an objective. Name an output to minimize or maximize."
            )
        designs = search.runs_towards(count) if optimising else search.runs_to_improve(count)
        _warn_if_poor(a for a in search.analyses.values() if optimising and a.fitted)
        return pd.DataFrame([design.inputs for design in designs], columns=self.inputs)

    def add_runs(self, runs: pd.DataFrame) -> Study:
        """A study with these runs as well, and everything else as it was.

        Columns match by name, and a run whose output is NaN has failed. Other units, a missing
        input or output, or runs that are already present raise `InputError`.
        """
        table = conformed(from_frame(frames.as_frame(runs)), self.dataset)
        longer = self.with_runs(table)
        if remark := batches.unused_columns(self.dataset, table):
            warnings.warn(remark, stacklevel=2)
        return longer

    def save(self, path: str | Path) -> None:
        """Write a study file that holds every output's model, whole or not at all."""
        write_atomically(Path(path), self.to_bytes())

    def report(self, path: str | Path) -> None:
        """Write one HTML page that works offline."""
        write_atomically(Path(path), self.report_bytes())

    def export(self, path: str | Path, output: str | None = None) -> None:
        """Write an output's model as Python (.py) or as a spreadsheet (.xlsx).

        A curve is written as Python. It is the default in a study that has only it and its mean.
        """
        write_atomically(Path(path), self.export_bytes(Path(path).suffix, output))

    def analysis(self, output: str | None = None) -> Analysis:
        """The results for `output`, by default the chosen one, in normalised inputs."""
        name = output or self.output
        if name not in self._analyses:
            self._analyses.setdefault(name, Analysis(self.document, name))
        return self._analyses[name]

    def curve(self, name: str | None = None) -> CurveAnalysis:
        """The results for a curve, by default the first, in normalised inputs."""
        found = arguments.curve_named(self.dataset, name or next(iter(self.curves), None))
        if not found:
            known = f"The curves are: {listing(self.curves)}." if self.curves else "There is none."
            raise InputError(f"{name or 'The output'} is not a curve. {known}")
        if found not in self._curves:
            self._curves.setdefault(found, CurveAnalysis(self.document, found))
        return self._curves[found]

    def shared(self, outputs: Sequence[str]) -> Shared:
        """The results for several outputs together, in normalised inputs."""
        study = self.knowing(names := arguments.as_list(outputs))
        if len(analyses := list(dict.fromkeys(map(study._named, names)))) < 2:
            raise InputError("A shared subspace needs at least two different outputs.")
        return Shared(analyses)

    def knowing(self, names: Iterable[str]) -> Study:
        """This study, with an output for each summary of a curve among `names`, such as max(T)."""
        if not (wanted := arguments.new_summaries(self.dataset, names)):
            return self
        if wanted not in self._wider:
            for name in self.outputs:  # So that both studies share every fit.
                self.analysis(name)
            self._wider[wanted] = self.apply(lambda document: reduce(add_summary, wanted, document))
        return replace(self._wider[wanted], output=self.output)

    def on_output(self, name: str) -> Study:
        """This study with another chosen output. A curve stands for its mean."""
        if curve := arguments.curve_named(self.dataset, name):
            name = f"mean({curve})"
        study = self.knowing([name])
        return replace(study, output=arguments.output_named(study.dataset, name))

    def surrogate(self, output: str | None = None) -> Surrogate:
        """An output's model, which takes normalised points. `predict` takes physical ones."""
        analysis = self._named(output)
        return NormalisedSurrogate.of(analysis.surrogate(), analysis.runs.domain)

    def search(self, objective: Objective, output: str | None = None) -> Search:
        """`objective`, without what it says of columns that are no longer outputs or inputs."""
        constraints = tuple(c for c in objective.constraints if c.output in self.dataset.outputs)
        locked = {name: x for name, x in objective.locked.items() if name in self.dataset.inputs}
        second = objective.second
        second = second if second and second.output in self.dataset.outputs else None
        names = output, *(named.output for named in (second, *constraints) if named)
        applicable = replace(objective, constraints=constraints, locked=locked, second=second)
        return Search(applicable, self.document, *map(self.analysis, names))

    def apply(self, edit: Edit, *given: Any, **options: Any) -> Study:
        """The study after an edit of its document, with the results that still hold."""
        document = edit(self.document, *given, **options)
        dataset, analyses = document.dataset, self._analyses
        before = self.document.dataset, self.document.settings, self.document.models
        if before != (dataset, document.settings, document.models):
            analyses = {}
            for old in list(self._analyses.values()):
                name = dataset.counterpart(old.output, self.dataset)
                if name in dataset.outputs or not dataset.outputs:
                    analyses[name] = (
                        old if old.describes(document) else Analysis(document, name, old)
                    )
        return Study(document, self.output_in(dataset), self.view, analyses, self._kept(document))

    def _kept(self, document: Document) -> dict[str, CurveAnalysis]:
        """The curves' analyses for another revision. A curve is known by its first column."""
        if (document.dataset, document.settings) == (self.dataset, self.document.settings):
            return self._curves
        kept, data = {}, document.dataset
        for old in list(self._curves.values()):
            role = data.roles.get(data.counterpart(old.curve.columns[0], self.dataset) or "")
            if role and role.kind == "curve" and role.along:
                kept[role.along.curve] = CurveAnalysis(document, role.along.curve, old)
        return kept

    def output_in(self, dataset: Dataset) -> str | None:
        """The chosen output in another revision, or else that revision's last output."""
        name = dataset.counterpart(self.output, self.dataset)
        return name if name in dataset.outputs else next(reversed(dataset.outputs), None)

    def with_runs(self, table: Table) -> Study:
        """`add_runs` for a table. The models that are fitted predict the new runs first."""
        longer = self.apply(batches.add_runs, conformed(table, self.dataset)).prepared()
        fitted = [analysis for analysis in list(self._analyses.values()) if analysis.fitted]
        return longer.apply(record_predictions, self.document, fitted)

    def copy(self) -> Study:
        """The same study under a new id."""
        return self.apply(replace, id=new_id())

    def prepared(self) -> Study:
        """This study, once the chosen output's runs exist. Raises `InputError` if they cannot."""
        if not (len(self.analysis().runs.rows) and self.dataset.labels):
            raise InputError("No runs are left.")
        return self

    def contents(self) -> Contents:
        """What is saved, with the models that have been fitted so far."""
        analyses: list[tuple[Any, Any]] = [*self._analyses.items(), *self._curves.items()]
        models = {name: model for name, a in analyses if name and (model := a.fitted)}
        return Contents(self.document, self.output, self.view, models)

    @classmethod
    def of(cls, contents: Contents) -> Study:
        study = cls(contents.document, contents.output, contents.view).prepared()
        if (study.view.dimension or 1) > study.analysis().runs.domain.size:
            study = replace(study, view=replace(study.view, dimension=None))
        for output, surrogate in contents.models.items():
            if isinstance(surrogate, CurveSurrogate):
                study.curve(output).adopt(surrogate)
            else:
                study.analysis(output).adopt(surrogate)
        return study

    def to_bytes(self) -> bytes:
        """The study file, after fitting every model that can be fitted."""
        analyses: list[Analysis | CurveAnalysis] = [*map(self.analysis, self.outputs)]
        analyses += map(self.curve, self.curves)
        for analysis in track(analyses, "Fitting every output"):
            with suppress(InputError):
                analysis.surrogate()
        return to_bytes(self.contents())

    def report_bytes(self) -> bytes:
        return report(self)

    def export_bytes(self, suffix: str, output: str | None = None) -> bytes:
        if not output and suffix.lower() == ".py" and len(self.outputs) == 1:
            mean = self.dataset.roles[self.outputs[0]].along
            output = mean.curve if mean and mean.statistic == "mean" else None
        is_curve = arguments.curve_named(self.dataset, output)
        return exported(self.curve(output) if is_curve else self._named(output), suffix)

    def _predict(self, designs: Any, level: float = 0.9) -> pd.DataFrame:
        analyses = [self.analysis(name) for name in self.outputs or [""]]
        return frames.predictions_frame(frames.as_frame(designs), analyses, level)

    def _sensitivity(self, output: str | None) -> Sensitivity:
        analysis = self._named(output)
        found = analysis.sensitivity()
        _warn_if_poor([analysis], depth=2)
        return found

    def _named(self, output: str | None) -> Analysis:
        study = self.knowing([output or ""])
        return study.analysis(output and arguments.output_named(study.dataset, output))

    def _with_analyses(self, texts: str | Sequence[str]) -> list[tuple[Condition, Analysis]]:
        study = self.knowing(arguments.subjects(texts))
        return [(c, study.analysis(c.output)) for c in arguments.conditions(study.dataset, texts)]

    def _with_scatter(self, sd: Mapping[str, float] | None) -> Study:
        if sd is None:
            return self
        return self.apply(
            replace, tolerances=arguments.by_input(self.dataset, dict(sd), "have a tolerance")
        )

    def _scatter(self, analysis: Analysis, design: Any, sd: Mapping[str, float] | None) -> Scatter:
        tolerances = self._with_scatter(sd).document.tolerances
        return scatter_around(analysis, frames.one_design(design), tolerances)

    def _stated(
        self,
        minimize: str | Sequence[str] | None,
        maximize: str | Sequence[str] | None,
        constraints: str | Sequence[str],
        locked: Mapping[str, Value] | None,
        min_yield: float | None = None,
        sd: Mapping[str, float] | None = None,
    ) -> Search:
        objectives = *arguments.as_list(minimize), *arguments.as_list(maximize)
        study = self.knowing([*objectives, *arguments.subjects(constraints)])
        asked = arguments.objective(
            study.dataset, minimize, maximize, constraints, locked, min_yield
        )
        return study._with_scatter(sd).search(*asked)


def _warn_if_poor(analyses: Iterable[Analysis | CurveAnalysis], depth: int = 1) -> None:
    given = list(analyses)
    curves = [each.caution for each in given if isinstance(each, CurveAnalysis)]
    others = caution(each for each in given if isinstance(each, Analysis))
    _warn(" ".join(filter(None, [others, *curves])), depth + 1)


def _warn(sentence: str, depth: int = 1) -> None:
    """The warning points at the caller of the method that is `depth` calls up."""
    if sentence:
        warnings.warn(sentence, stacklevel=2 + depth)
