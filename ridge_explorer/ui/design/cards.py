"""The cards that several questions show: the shadow plots and the airfoil."""

from collections.abc import Sequence

import numpy as np
import panel as pn

from ridge_explorer import limits
from ridge_explorer.models.airfoil import INPUTS
from ridge_explorer.plots.design.maps import DesignMaps
from ridge_explorer.plots.design.shape import ShapePlot
from ridge_explorer.plots.unfinished import MEANING
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.unfinished import unfinished
from ridge_explorer.ui.design.question import PAGE, Question
from ridge_explorer.ui.parts import Card
from ridge_explorer.ui.wiring import Control, corner_select, link_selection

_MAP_KEY = (
    "Dashes mark the range attainable inside the bounds, and hatching where there are no runs. "
    f"The star is the current design, and filled diamonds are other designs. {MEANING}"
)


def row(*cards: pn.Column) -> pn.Row:
    """Cards side by side that share the width equally, however many are visible."""
    for card in cards:
        card.styles = card.styles | {"flex": "1 1 0"}
    styles = {"gap": "8px", "min-height": "0"}
    return pn.Row(*cards, sizing_mode="stretch_both", styles=styles)


class MapCards:
    def __init__(self, question: Question, hint: str) -> None:
        self._question, self._hint, session = question, hint, question.session
        self.plots = DesignMaps(question.key)
        self.line = Card(
            session,
            "Shadow along one direction",
            f"Every run's output against the surrogate's first direction. {_MAP_KEY}",
            self.plots.line,
            lines=2,
        )
        self.plane = Card(
            session,
            "Shadow along two directions",
            f"Every run placed by two directions and coloured by its output. {_MAP_KEY}",
            self.plots.plane,
            lines=2,
        )
        link_selection(session, PAGE, self.plots.runs)

    def draw(self) -> None:
        self._colour_by = self._question.session.view.colour_by
        shown, analysis = self._question.map, self._question.map.analysis
        main, (line, plane), flat = shown.response, shown.shadows, len(shown.plane) == 1
        self.plots.show(
            main.rows[shown.shown],
            analysis.dataset.labels,
            shown.values[shown.shown],
            np.zeros(len(shown.shown), dtype=bool),
            line,
            None if flat else plane,
            analysis.heading,
            analysis.dataset.colouring(self._colour_by, main.rows[shown.shown]),
        )
        self._pending: Sequence[Design] | None = None
        self.plots.show_attainable(*shown.attainable[0], *shown.attainable[1])
        self.plane.layout.visible = not flat
        self.line.say(
            f"{main.model.describe()}, with a held-out error of {main.typical_error:.3g}."
        )
        self.plane.say(
            f"The bounds reach the dashed outline; hatched parts have no runs. {self._hint}"
        )

    def refresh(self, marked: Sequence[Design] = ()) -> None:
        """Follow Explore's choice of colours, and show the pending runs that are not `marked`."""
        session = self._question.session
        if self._colour_by != session.view.colour_by:
            self.draw()
        pending = [run for run in session.study.document.proposed if run not in marked]
        if pending != self._pending:
            self._pending = pending
            for places in unfinished(self._question.map.analysis, pending):
                self.plots.show_unfinished(*places)

    def mark(self, designs: Sequence[Design] = ()) -> None:
        """A pending run is drawn at the value that it was proposed with."""
        shown, designs = self._question.map, designs[: limits.DESIGNS]
        self.refresh(designs)
        points = shown.analysis.normalise([design.inputs for design in designs])
        self.plots.mark(shown.places(self._question.point[None]))
        places = shown.places(points)
        for place, design in zip(places, designs, strict=True):
            if design.id and (said := design.predictions.get(str(shown.analysis.output))):
                place[2:] = said
        self.plots.propose(places[np.isfinite(points).all(axis=1)])


class ShapeCard:
    """Shown for the airfoil demo only."""

    def __init__(self, question: Question) -> None:
        self._question, self._plot = question, ShapePlot(f"{question.key}-shape")
        self._shown: tuple[Sequence[float] | None, str] = None, ""
        select = corner_select(100)
        self._choice = Control(select, lambda _: self.show(*self._shown))
        meaning = "The grey shape is the baseline NACA0012. Heights are exaggerated."
        self._card = Card(
            question.session, "The shape", meaning, self._plot.figure, select, lines=2
        )
        self.layout = self._card.layout

    def draw(self) -> None:
        shown = self._question.map
        self.layout.visible = (
            shown.analysis.dataset.demo == "airfoil" and shown.domain.names == INPUTS
        )
        directions = {f"Direction {k}": k for k in range(1, shown.response.directions.shape[1] + 1)}
        self._choice.show(0, options={"Design": 0} | directions)

    def show(self, design: Sequence[float] | None, name: str) -> None:
        if not self.layout.visible:
            return
        self._shown = design, name
        k = self._choice.widget.value or (1 if design is None else 0)
        if k:
            self._plot.show_direction(self._question.map.response.directions[:, k - 1])
            self._card.say(f"Direction {k} deforms it to the solid line, and back to the dashed.")
        else:
            self._plot.show_design(np.array(design))
            self._card.say(f"{name} against the grey baseline.")
