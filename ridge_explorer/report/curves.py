"""A study's curves as free-standing figures."""

from collections.abc import Iterator

from ridge_explorer.plots.canvas import Figure
from ridge_explorer.plots.outputs.curve import AlongPlot, ModesPlot, PredictedCurve
from ridge_explorer.plots.outputs.run_lines import RunCurves
from ridge_explorer.plots.weights import WeightsPlot
from ridge_explorer.study.curve_analysis import CurveAnalysis
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.study import Study
from ridge_explorer.subspace.dimension import by_gap

Called = tuple[str, Design]
"""A design, after its name in a sentence."""


def curve_plots(study: Study, at: Called | None = None) -> Iterator[tuple[str, str, Figure]]:
    """A title, a sentence and a figure for each view of each curve.

    The prediction is `at` this design, or else at the last one pinned, or else at the centre.
    """
    last = study.pinned[-1] if study.pinned else None
    at = at or ((f"“{last.label}”", last) if last else ("the centre of the bounds", Design("", {})))
    for number, name in enumerate(study.curves, 1):
        for title, sentence, plot in _plots(study.curve(name), f"curve-{number}", at):
            yield f"{name}: {title}", sentence, plot


def _plots(analysis: CurveAnalysis, name: str, at: Called) -> Iterator[tuple[str, str, Figure]]:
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

    centre, (where, design) = inputs.inputs_at(inputs.domain.centre), at
    (predicted := PredictedCurve(f"{name}-predicted")).frame(*frame, analysis.upside_down)
    predicted.show(*analysis.predictions(inputs.normalise([{**centre, **design.inputs}]))[:, 0])
    said = f"The predicted curve at {where}, with its 90% band. Grey is the range of the runs."
    yield "prediction", f"{said} {caution}", predicted.figure
