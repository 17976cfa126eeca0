"""What if? Sliders that move one design."""

import numpy as np
import panel as pn

from ridge_explorer.data.domain import Density
from ridge_explorer.data.writing import digits_of, text_like
from ridge_explorer.design.what_if import nearest_runs
from ridge_explorer.errors import InputError
from ridge_explorer.plots.names import broken
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.designs import predicted, why_extrapolating
from ridge_explorer.ui.design.cards import MapCards, ShapeCard, row
from ridge_explorer.ui.design.design_list import pin, prediction_texts
from ridge_explorer.ui.design.fields import run_field
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.design.review import Review
from ridge_explorer.ui.lists import RowTable, Sliders
from ridge_explorer.ui.number_field import parse_number
from ridge_explorer.ui.parts import box, grid, heading, toolbar
from ridge_explorer.ui.predicted_curve import PredictedCurveCard, shown_curve
from ridge_explorer.ui.wiring import Control, button, corner_select

_FARTHEST = 100


class WhatIf(Question):
    key, title = "what-if", "What if?"

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        session = self.session
        self._maps, self._shape = MapCards(self, "The star is this design."), ShapeCard(self)
        select = corner_select(90)
        self._which = Control(select, lambda name: session.look(curve=name))
        self._curve = PredictedCurveCard(session, "what-if-predicted", select)
        self._sliders = Sliders(slide=self._slide, enter=self._enter)
        # Changing an HTML pane would lay out and repaint the whole page at every step of a drag.
        self._predicted = RowTable()
        self._nearest = RowTable(pick=lambda k, _: self._start_from((self._near_rows[k],)))
        self._near_rows: list[int] = []
        self._run = run_field(session, "Start from run", self._start_from)
        self._selected = button(
            "Start from the selected run", lambda: self._start_from(session.selection)
        )
        self._every = button("Predict every output", self._predict_every, variant="text")
        meaning = (
            "Nine in ten held-out runs fall inside the interval. Away from the runs it cannot be "
            "relied on, and the table says so. Distances are in normalised inputs. "
            "Choose a nearest run to start from it."
        )
        tables = grid(
            self._predicted, self._nearest, columns="repeat(auto-fit,minmax(370px,1fr))", margin=0
        )
        tables.styles = tables.styles | {"gap": "0"}
        readout = box(heading("Predicted", meaning), tables)
        plots = grid(
            row(self._maps.line.layout, self._maps.plane.layout),
            row(readout, self._shape.layout, self._curve.layout),
            columns="1fr",
            rows="minmax(200px, 1fr)",
            margin=0,
        )
        readout.styles = readout.styles | {"min-width": "385px"}
        self.layout = pn.Column(
            toolbar(
                self._run.widget,
                self._selected,
                button("Back to the centre", lambda: setattr(session, "what_if", None)),
                button("Pin this design", self._pin),
                self._every,
            ),
            grid(box(heading("Inputs"), self._sliders), plots, columns="5fr 14fr"),
            sizing_mode="stretch_both",
        )

    def draw(self) -> None:
        domain, dataset = self.map.domain, self.map.analysis.dataset
        self._maps.draw()
        self._shape.draw()
        self._sliders.inputs = [
            {"name": dataset.heading(name), "label": broken(dataset.heading(name), 22)}
            | {"levels": list(density.levels), "disabled": derived}
            | _slider_range(density)
            for name, density, derived in zip(
                domain.names, domain.densities, domain.derived[domain.firsts].tolist(), strict=True
            )
        ]

    def mark(self) -> None:
        current, domain = self.current, self.map.domain
        places = np.where(domain.discrete[domain.firsts], current, self.point[domain.firsts])
        digits = (max(digits_of(self.map.analysis.dataset.table[n]), 5) for n in domain.names)
        self._sliders.values = [
            [z, f"{x:.{d}g}"] for z, x, d in zip(places.tolist(), current, digits, strict=True)
        ]
        self._maps.mark()
        self._shape.show(current, "This design")
        self._selected.disabled = not self.session.selection
        self._show_predictions()
        self._show_nearest()
        self._show_curve()

    def _show_curve(self) -> None:
        curve, names = shown_curve(self.session), self.session.study.curves
        self._curve.layout.visible = bool(curve)
        if curve:
            self._which.show(curve.name, options=names, visible=len(names) > 1)
            self._curve.show(curve, self.map.analysis.inputs_at(self.point))

    def _predict_every(self) -> None:
        self.review.every_output = True
        self.review.refresh()

    def _show_predictions(self) -> None:
        analyses, inputs, rows = self.review.analyses, self.map.analysis.inputs_at(self.point), []
        for analysis in analyses:
            texts = prediction_texts(*analysis.predictions(analysis.normalise([inputs]))[0])
            outside = why_extrapolating(inputs, [analysis])
            rows.append((broken(analysis.heading, 22), *texts, "⚠ yes" if outside else "no"))
        reason = why_extrapolating(inputs, analyses)
        header = ["Output", "Prediction", "90% interval", "Extrapolates"]
        self._predicted.fill(header, rows, f"Take care: {reason}." if reason else "")
        self._every.visible = len(self.review.others.request) + 1 < len(self.session.study.outputs)

    def _show_nearest(self) -> None:
        main, dataset = self.map.response, self.map.analysis.dataset
        near, distances = nearest_runs(main.points, self.point, 3)
        rows, outputs = main.rows[near], [str(a.output) for a in self.review.analyses]
        cells = zip(rows, distances, dataset.table.matrix(outputs, rows), strict=True)
        self._near_rows, columns = rows.tolist(), [dataset.table[name] for name in outputs]
        self._nearest.fill(
            ["Nearest run", "Distance", *outputs],
            (
                [
                    dataset.labels[row],
                    round(distance, 3),
                    *map(text_like, values, columns, strict=True),
                ]
                for row, distance, values in cells
            ),
        )

    def _slide(self, position: int, place: float) -> None:
        """A discrete input's slider is in its own values, and any other's is normalised."""
        single = self.map.domain.part(position)
        value = place if single.discrete[0] else single.physical(np.array([place]))[0]
        self._move(position, float(value))

    def _enter(self, position: int, text: str) -> None:
        try:
            self._move(position, parse_number(text, self.map.domain.names[position]))
        except InputError as error:
            self.session.tell(str(error))

    def _move(self, position: int, value: float) -> None:
        if not self.review.ready:
            return
        domain, current = self.map.domain, self.current
        moved = (*current[:position], value, *current[position + 1 :])
        if np.abs(point := domain.normalise(np.array(moved))).max() <= _FARTHEST:
            self.session.what_if = self.physical(domain.valid(point))
        else:
            self.session.tell(
                f"{domain.names[position]} = {value:g} is too far outside its bounds."
            )

    def _start_from(self, rows: tuple[int, ...]) -> None:
        self._run.show("")
        if not rows or not self.review.ready:
            return
        if inputs := self.run_at(rows[0]):
            self.session.param.update(what_if=inputs, selection=rows[:1])
        else:
            self.session.tell("That run lacks some of its inputs.")

    def _pin(self) -> None:
        if self.review.ready:
            label = f"What if ({len(self.session.study.pinned) + 1})"
            design = Design(label, self.map.analysis.inputs_at(self.point))
            pin(self.session, predicted([design], self.review.analyses)[0], {})


def _slider_range(density: Density) -> dict[str, float]:
    lower, upper = density.support if density.discrete else density.usual_range
    return {"min": lower, "max": upper, "step": 1 if density.discrete else (upper - lower) / 200}
