"""How do I get there? Designs for a typed value or a clicked point."""

from collections.abc import Callable
from functools import partial

import numpy as np
import panel as pn

from ridge_explorer.study.decisions import Design
from ridge_explorer.ui.design.cards import MapCards, ShapeCard, row
from ridge_explorer.ui.design.design_list import DesignList
from ridge_explorer.ui.design.fields import ValueField, count_field, round_for_display
from ridge_explorer.ui.design.objective import Locks
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.design.review import Review
from ridge_explorer.ui.parts import grid, toolbar
from ridge_explorer.ui.wiring import button, on_tap


class Target(Question):
    key, title = "target", "How do I get there?"

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        session = self.session
        self._maps, self._shape = MapCards(self, "Click a point to reach it."), ShapeCard(self)
        self._list, self._locks = DesignList(self, "Designs that get there"), Locks(self)
        self._count = count_field("Designs")
        self._value = ValueField(session, "Target", lambda _: self.for_value())
        self._place = [ValueField(session, f"Direction {k}", lambda _: None, 105) for k in (1, 2)]
        self._at_point = pn.Row(
            *(field.widget for field in self._place), button("Find at this point", self._for_place)
        )
        for plot, tapped in (
            (self._maps.plots.line, self._tap_value),
            (self._maps.plots.plane, self._tap_place),
        ):
            plot.toolbar.active_tap = None
            on_tap(plot, tapped)
        self.layout = pn.Column(
            toolbar(
                self._value.widget,
                button("Find designs", self.for_value, variant="contained"),
                self._at_point,
                self._count,
                self._locks.widget,
            ),
            self._locks.values,
            grid(
                row(self._maps.line.layout, self._maps.plane.layout, self._shape.layout),
                self._list.layout,
                columns="1fr",
                rows="minmax(220px, 5fr) minmax(175px, 4fr)",
            ),
            sizing_mode="stretch_both",
        )
        self.finds_designs("Finding designs")

    def draw(self) -> None:
        analysis = self.map.analysis
        self._maps.draw()
        self._maps.line.say(f"Type a target for {analysis.output}, or click at its height.")
        self._shape.draw()
        typical = np.median(analysis.predictions(self.map.response.points[:200])[:, 0])
        self._typical = round_for_display(typical, self.map.values)
        for field in self._place:
            field.show(0.0)
        self._at_point.visible = len(self.map.plane) > 1

    def mark(self) -> None:
        target = self.review.asked.target
        self._value.show(self._typical if target is None else target)
        self.suggest(self._work(self._value.value), self._value.value, self._count.value)
        self._maps.mark(self.designs)
        self._locks.mark()
        self._shape.show(self.current, "The current design")
        self._list.show(self.designs)
        self._list.say(self.finding.message or self._summary(len(self.designs)))

    def _summary(self, found: int) -> str:
        if found == 1:
            return "One design inside the bounds gets there, by the model."
        return f"{found} designs inside the bounds get there by the model, chosen to differ most."

    def _tap_value(self, _: float, value: float) -> None:
        self._value.show(round_for_display(value, self.map.values))
        self.for_value()

    def _tap_place(self, *place: float) -> None:
        for field, value in zip(self._place, place, strict=True):
            field.show(round(value, 3))
        self._for_place()

    def for_value(self) -> None:
        target = self._value.value
        self.review.set_question("Set the target", target=target)
        self.find(self._work(target))

    def _work(self, target: float) -> Callable[[], list[Design]]:
        return partial(self.review.search.for_target, target, self._count.value)

    def _for_place(self) -> None:
        place = np.array([field.value for field in self._place])
        self.find(partial(self.review.search.for_place, self.map.plane, place, self._count.value))
