"""A study's plots as free-standing Bokeh figures, for the report and for notebooks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ridge_explorer.plots.canvas import Figure
from ridge_explorer.plots.curves import CurvesPlot
from ridge_explorer.plots.dimension import DimensionPlot
from ridge_explorer.plots.main_effects import MainEffectsPlot
from ridge_explorer.plots.shadows import ShadowPlots
from ridge_explorer.plots.sobol import PairsPlot, SharesPlot, SobolPlot
from ridge_explorer.plots.spectrum import DistancePlot, SpectrumPlot
from ridge_explorer.plots.validation import ValidationPlots
from ridge_explorer.plots.weights import WeightsPlot
from ridge_explorer.report.curves import curve_plots
from ridge_explorer.study import shadows
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.fits import Fits
from ridge_explorer.study.held_out import held_out
from ridge_explorer.study.settings import View
from ridge_explorer.study.statements import caution
from ridge_explorer.study.study import Study

Captioned = tuple[str, str, Figure]
"""A title, a sentence and the figure."""
_EFFECTS_AT_ONCE, _MOST_EFFECTS = 4, 20


def figures(study: Study, **view: Any) -> dict[str, Figure]:
    """The plots of a study's chosen output and of its curves, for `bokeh.io.show`.

    Parameters
    ----------
    study : Study
        Its models are fitted if they have not been yet.
    **view
        Fields of `View`, such as `dimension`, the number of directions (by default the suggested
        one), and `degree`, that of the polynomial on the shadow plots (3).

    Returns
    -------
    dict
        Bokeh figures by name. Gradients alone give "spectrum", "distance" and "weights". Values add
        "shadow-1d", "shadow-2d", "predicted", "residuals", "dimension", "model-shadow", "sobol",
        "pairs" and "main-effects", with "main-effects-5" and so on for each four further inputs.
        Correlated inputs add "shapley". The first curve adds "curve-1", and that name followed by
        "-modes", "-along", "-weights" and "-predicted".

    Examples
    --------
    >>> import numpy as np, pandas as pd, ridge_explorer as rx
    >>> runs = pd.DataFrame(np.random.default_rng(0).random((30, 2)), columns=["a", "b"])
    >>> study = rx.open_frame(runs.assign(y=runs.a + 2 * runs.b), output="y")
    >>> list(rx.figures(study, degree=1))[:3]
    ['spectrum', 'distance', 'weights']
    """
    plots = [plot for *_, plot in (*captioned(study, View(**view)), *curve_plots(study))]
    for plot in plots:  # They have no card to fill.
        plot.update(sizing_mode="stretch_width", height=330)
    return {plot.name: plot for plot in plots}


def captioned(study: Study, view: View) -> Iterator[Captioned]:
    analysis = study.analysis()
    estimate, runs = analysis.subspace(view.gradient_runs), analysis.runs
    suggestion = analysis.suggestion()
    n = min(view.dimension or suggestion.dimension, runs.domain.size)
    warning = caution([analysis] * analysis.from_model)
    spectrum, distance, weights = SpectrumPlot(), DistancePlot(), WeightsPlot()
    spectrum.show(estimate, suggestion)
    distance.show(estimate)
    sentences = spectrum.mark(estimate, n, suggestion), distance.mark(estimate, n)
    for band in spectrum, distance:
        band.divider.fix()
    yield "Eigenvalues", f"{sentences[0]} {warning}", spectrum.figure
    yield "Subspace distance", sentences[1], distance.figure
    leading = weights.show(estimate, runs.domain.coordinates, range(min(n, 4)))
    yield "Weights", f"{leading} {warning}", weights.figure
    if runs.values is not None:
        yield from _fits(study, Fits(analysis, replace(view, dimension=n)))
        yield from _validation(analysis, n)
        yield from _sensitivity(analysis)


def _fits(study: Study, fits: Fits) -> Iterator[Captioned]:
    if fits.view.started:
        *_, multistart = fits.multistart()
        curves = CurvesPlot()
        yield (
            "Fits from several starts",
            curves.show(multistart, multistart.length or 1),
            curves.figure,
        )
        shown = shadows.during_fits(fits, multistart, 0, len(multistart.fits[0].steps) - 1)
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
        study.dataset.colouring(fits.view.colour_by, shown.rows),
    )
    yield "Shadow along one direction", shown.captions[0], plots.line
    yield "Shadow along two directions", shown.captions[1], plots.plane


def _validation(analysis: Analysis, dimension: int) -> Iterator[Captioned]:
    plots, curve, validation = ValidationPlots(), DimensionPlot(), analysis.validation()
    against, along, residuals = plots.show(held_out(analysis))
    yield "Predicted against actual", against, plots.against
    yield "Residuals", residuals, plots.residuals
    sentence = curve.show(validation, analysis.runs.label)
    curve.mark(validation, dimension)
    curve.divider.fix()
    yield "How many directions are enough?", sentence, curve.figure
    yield "Shadow along the model's first direction", along, plots.along


def _sensitivity(analysis: Analysis) -> Iterator[Captioned]:
    found, indices, pairs = analysis.sensitivity(), SobolPlot(), PairsPlot()
    yield "Sobol indices", indices.show(found), indices.figure
    if found.shapley is not None:
        (shapley := SharesPlot("shapley")).show(found.names, found.shapley)
        yield "Shapley effects", found.shapley_summary(), shapley.figure
    yield "Strongest pairs", pairs.show(found), pairs.figure
    for first in range(0, min(len(found.ranking), _MOST_EFFECTS), _EFFECTS_AT_ONCE):
        name = f"main-effects-{first + 1}" if first else "main-effects"
        effects, inputs = MainEffectsPlot(name, _EFFECTS_AT_ONCE), found.ranking[first:].tolist()
        yield "Main effects", effects.show(found, analysis.runs.label, inputs), effects.figure
