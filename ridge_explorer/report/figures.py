"""A study's plots as free-standing Bokeh figures, for the report and for notebooks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ridge_explorer.plots.canvas import Figure
from ridge_explorer.plots.curves import CurvesPlot
from ridge_explorer.plots.shadows import ShadowPlots
from ridge_explorer.plots.spectrum import DistancePlot, SpectrumPlot
from ridge_explorer.plots.validation import ValidationPlots
from ridge_explorer.plots.weights import WeightsPlot
from ridge_explorer.study import shadows
from ridge_explorer.study.fits import Fits
from ridge_explorer.study.settings import View
from ridge_explorer.study.study import Study
from ridge_explorer.subspace.dimension import by_gap

Captioned = tuple[str, str, Figure]
"""A title, a sentence and the figure."""


def figures(study: Study, **view: Any) -> dict[str, Figure]:
    """The figures by name, for `bokeh.io.show`. Options are fields of `View`, such as `degree`."""
    return {plot.name: plot for *_, plot in sized(captioned(study, View(**view)))}


def sized(plots: Iterable[Captioned]) -> Iterator[Captioned]:
    """The plots at a height of their own, as they have no card to fill."""
    for title, sentence, plot in plots:
        plot.update(sizing_mode="stretch_width", height=330)
        yield title, sentence, plot


def captioned(study: Study, view: View) -> Iterator[Captioned]:
    analysis = study.analysis()
    estimate, runs = analysis.subspace(view.gradient_runs), analysis.runs
    n = min(view.dimension or by_gap(estimate).dimension, len(runs.domain.names))
    for title, band in (("Eigenvalues", SpectrumPlot()), ("Subspace distance", DistancePlot())):
        band.show(estimate)
        sentence = band.mark(estimate, n)
        band.divider.fix()
        yield title, sentence, band.figure
    weights = WeightsPlot()
    yield "Weights", weights.show(estimate, runs.domain.names, range(min(n, 4))), weights.figure
    if runs.values is not None:
        yield from _fits(study, Fits(analysis, replace(view, dimension=n)))
        yield from _validation(study)


def _fits(study: Study, fits: Fits) -> Iterator[Captioned]:
    if fits.view.started:
        *_, race = fits.multistart()
        curves = CurvesPlot()
        yield "Fits from several starts", curves.show(race, race.length or 1), curves.figure
        shown = shadows.during_fits(fits, race, 0, len(race.fits[0].steps) - 1)
    else:
        shown = shadows.before_fitting(fits)
    plots, label = ShadowPlots(), study.analysis().runs.label
    plots.show(
        shown.rows,
        study.dataset.labels,
        shown.values,
        shown.held_out,
        shown.line,
        shown.plane,
        label,
    )
    yield "Shadow along one direction", shown.captions[0], plots.line
    yield "Shadow along two directions", shown.captions[1], plots.plane


def _validation(study: Study) -> Iterator[Captioned]:
    analysis, plots = study.analysis(), ValidationPlots()
    validation = analysis.validation()
    runs, actual = analysis.runs, analysis.samples[1][validation.rows]
    worst = plots.show(
        runs.rows[validation.rows], study.dataset.labels, actual, validation.predicted, runs.label
    )
    sentence = f"The surrogate on {len(actual):,} held-out runs: R² {validation.r2:.4f}."
    yield "Predicted against actual", sentence, plots.against
    yield "Residuals", worst, plots.residuals
