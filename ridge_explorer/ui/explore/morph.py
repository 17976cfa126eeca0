"""Dragging the current design along a direction, and the curve and the shape that follow it."""

from functools import partial

import numpy as np

from ridge_explorer.data.domain import Value
from ridge_explorer.models.airfoil import INPUTS
from ridge_explorer.plots.design.shape import ShapePlot
from ridge_explorer.plots.outputs.direction import DirectionPlot
from ridge_explorer.state.session import Session
from ridge_explorer.study.curve_edits import summaries
from ridge_explorer.study.directions import Direction, direction
from ridge_explorer.ui.parts import Card, place
from ridge_explorer.ui.predicted_curve import PredictedCurveCard, shown_curve
from ridge_explorer.ui.wiring import Control, follow, name_select, on_move

PLACE = "explore/curves"
_MOST_OUTPUTS = 20


class Morph:
    """The design is the session's `what_if`, so the Design page's sliders move it too."""

    def __init__(self, session: Session) -> None:
        self._session, self._plot, self._outline = (
            session,
            DirectionPlot(),
            ShapePlot("morph-shape"),
        )
        self._outline.figure.y_range.update(start=-0.14, end=0.14)
        self._found = session.result("Finding the direction")
        self._options: dict[str, tuple[str, int]] = {}
        self._picked = ""
        self._dragged: tuple[float, ...] | None = None
        self._start = np.zeros(0)
        self.choice = name_select("Drag along", 215)
        self._choice = Control(self.choice, self._pick)
        self.direction = Card(
            session,
            "Drag the line to move the design",
            "Each dot is a run. The line is the current design, which starts at the centre of the "
            "bounds or where the Design page's sliders left it. An input stops at its bound.",
            self._plot.figure,
        )
        self._curve = PredictedCurveCard(session, "morph")
        meaning = "The grey shape is the baseline NACA0012. Heights are exaggerated."
        self._shape = Card(session, "The shape", meaning, self._outline.figure, lines=1)
        self._shape.say("The current design against the grey baseline.")
        place(self._shape.layout, "1 / 2")
        self.middle = self._shape.layout, self._curve.layout
        on_move(self._plot.divider, self._drag)
        follow(session, PLACE, lambda: self._plot.runs.select(session.selection), "selection")
        follow(session, PLACE, self._refresh, "study", "view")
        follow(session, PLACE, self._show_design, "what_if")
        self.direction.depend_on(self._found, self._draw, self._plot.clear)

    def _refresh(self) -> None:
        study, curve = self._session.study, shown_curve(self._session)
        if not curve:
            self._found.clear()
            return
        own = [(curve.name, k) for k in range(1, min(3, len(study.inputs)) + 1)]
        outputs = list(dict.fromkeys([str(study.output), *study.outputs]))[:_MOST_OUTPUTS]
        others = [(name, 1) for name in outputs]
        ordered = own + others if study.output in summaries(study.dataset) else others + own
        self._options = {f"{name}, direction {k}": (name, k) for name, k in ordered}
        label = self._picked if self._picked in self._options else next(iter(self._options))
        self._choice.show(label, options=list(self._options))
        name, number = self._options[label]
        analysis = curve if name == curve.name else study.analysis(name)
        self._found.ask((analysis, number), partial(direction, analysis, number))
        airfoil = (
            study.dataset.demo == "airfoil" and self._session.analysis.runs.domain.names == INPUTS
        )
        self._shape.layout.visible = airfoil
        place(self._curve.layout, "2 / 2" if airfoil else "1 / 2 / 3 / 3")
        self._show_design()

    def _pick(self, label: str) -> None:
        self._picked = label
        self._refresh()

    def _draw(self, found: Direction) -> str:
        labels = found.analysis.dataset.labels
        self._plot.show(found.rows, labels, found.along, found.values, found.titles)
        self._dragged = None
        self._mark()
        leading = np.argsort(-np.abs(found.vector))[:3]
        names = ", ".join(found.analysis.runs.domain.coordinates[k] for k in leading)
        return f"{found.titles[0]} leans most on {names}."

    def _design(self) -> dict[str, Value] | None:
        session = self._session
        return (
            session.analysis.runs.domain.decode(np.array(session.what_if))
            if session.what_if
            else None
        )

    def _show_design(self) -> None:
        if curve := shown_curve(self._session):
            self._curve.show(curve, self._design())
            if self._shape.layout.visible:
                self._outline.show_design(np.array(self._session.what_if or np.zeros(len(INPUTS))))
            self._mark()

    def _mark(self) -> None:
        """A drag starts from the design as something else last left it, so it can be taken back."""
        found: Direction | None = self._found.value
        if found and (self._dragged is None or self._dragged != self._session.what_if):
            analysis, centre = found.analysis, found.analysis.domain.centre
            (point,) = analysis.normalise([analysis.inputs_at(centre) | (self._design() or {})])
            self._start = np.where(np.isfinite(point), point, centre)
            self._plot.mark(float(self._start @ found.vector))

    def _drag(self, step: int) -> None:
        if found := self._found.value:
            design = found.moved(self._start, self._plot.place_at(step))
            x = self._session.analysis.runs.domain.encode(design)
            if np.isfinite(x).all():
                self._dragged = self._session.what_if = tuple(x.tolist())
