"""The card of a curve's prediction at the current design, on Explore and on Design."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ridge_explorer.data.domain import Value
from ridge_explorer.plots.outputs.curve import PredictedCurve
from ridge_explorer.state.session import Session
from ridge_explorer.study.curve_analysis import CurveAnalysis
from ridge_explorer.ui.parts import Card

_MEANING = (
    "The line is the curve that the surrogate predicts for the current design, and the band around "
    "it holds nine in ten values of held-out runs. Grey shows the range of all the runs, and "
    "dashes their mean."
)


def shown_curve(session: Session) -> CurveAnalysis | None:
    """The curve that the view names, or else the study's first."""
    study, name = session.study, session.view.curve
    return study.curve(name if name in study.curves else None) if study.curves else None


class PredictedCurveCard:
    def __init__(self, session: Session, name: str, *below: Any) -> None:
        self._plot, self._model = PredictedCurve(name), session.result("Fitting the curve's model")
        self._card = Card(session, "Predicted curve", _MEANING, self._plot.figure, *below)
        self.layout = self._card.layout
        self._design: Mapping[str, Value] | None = None
        self._drawn: object = None
        self._card.depend_on(self._model, self._frame, self._plot.clear)

    def show(self, analysis: CurveAnalysis, design: Mapping[str, Value] | None) -> None:
        """None is the design at the centre of the bounds."""
        self._design = design
        self._model.ask(analysis, partial(_ready, analysis))
        self._morph()

    def _frame(self, analysis: CurveAnalysis) -> str:
        curve, inverted = analysis.curve, analysis.upside_down
        self._plot.frame(curve.positions, analysis.values, curve.axis, analysis.heading, inverted)
        self._drawn = None
        self._morph()
        return " ".join(analysis.statements())

    def _morph(self) -> None:
        analysis: CurveAnalysis | None = self._model.value
        if analysis and self._drawn != (self._design,):
            self._drawn, inputs = (self._design,), analysis.inputs
            design = inputs.inputs_at(inputs.domain.centre) | dict(self._design or {})
            self._plot.show(*analysis.predictions(inputs.normalise([design]))[:, 0])


def _ready(analysis: CurveAnalysis) -> CurveAnalysis:
    """With everything computed that the first drag would wait for."""
    analysis.predictions(analysis.inputs.domain.centre[None])
    return analysis
