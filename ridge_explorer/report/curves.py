"""A study's curves as free-standing figures."""

from collections.abc import Iterator

from ridge_explorer.plots.canvas import Figure
from ridge_explorer.plots.outputs.curve import AlongPlot, ModesPlot, PredictedCurve
from ridge_explorer.plots.outputs.run_lines import RunCurves
from ridge_explorer.plots.weights import WeightsPlot
from ridge_explorer.study.curve_analysis import CurveAnalysis
from ridge_explorer.study.study import Study
from ridge_explorer.subspace.dimension import by_gap


def curve_plots(study: Study) -> Iterator[tuple[str, str, Figure]]:
    """A title, a sentence and a figure for each view of each curve."""
    for number, name in enumerate(study.curves, 1):
        for title, sentence, plot in _plots(study, study.curve(name), f"curve-{number}"):
            yield f"{name}: {title}", sentence, plot


def _plots(study: Study, analysis: CurveAnalysis, name: str) -> Iterator[tuple[str, str, Figure]]:
    curve, inputs, caution = analysis.curve, analysis.inputs, analysis.caution
    frame = curve.positions, analysis.values, curve.axis, analysis.heading
    runs, modes, along = RunCurves(name), ModesPlot(f"{name}-modes"), AlongPlot(f"{name}-along")
    runs.figure.y_range.flipped = analysis.upside_down
    yield "the runs", runs.show(inputs.runs.rows, *frame), runs.figure
    yield "modes", modes.show(analysis.modes(), curve.positions, curve.axis), modes.figure
    sentence = along.show(analysis.sensitivity(), curve.positions, curve.axis)
    yield "what drives each part", f"{sentence} {caution}", along.figure
    estimate, weights = analysis.subspace(), WeightsPlot(f"{name}-weights")
    directions = range(min(by_gap(estimate).dimension, 4))
    sentence = weights.show(estimate, inputs.runs.domain.coordinates, directions)
    yield "active directions", f"{sentence} {caution}", weights.figure

    centre = inputs.inputs_at(inputs.domain.centre)
    last = study.pinned[-1] if study.pinned else None
    design, where = (last.inputs, f"“{last.label}”") if last else ({}, "the centre of the bounds")
    (predicted := PredictedCurve(f"{name}-predicted")).frame(*frame, analysis.upside_down)
    predicted.show(*analysis.predictions(inputs.normalise([centre | design]))[:, 0])
    said = f"The curve at {where}, with its 90% band. Grey is the range of the runs. {caution}"
    yield "prediction", said, predicted.figure
