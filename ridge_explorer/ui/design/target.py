"""How do I get there? Designs for a typed value or a clicked point."""

from functools import partial

import numpy as np
import panel as pn

from ridge_explorer.design.inverse import designs_for_shadow
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.study.predictions import designs_for
from ridge_explorer.ui.design.aim import Locks
from ridge_explorer.ui.design.cards import MapCards, ShapeCard, row
from ridge_explorer.ui.design.design_list import DesignList
from ridge_explorer.ui.design.fields import ValueField, count_field, round_to_spread
from ridge_explorer.ui.design.question import Question, Review
from ridge_explorer.ui.parts import grid, toolbar
from ridge_explorer.ui.wiring import button, on_tap

_JOB = "Finding designs"


class Target(Question):
    key, title = "target", "How do I get there?"

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        session = self.session
        self._maps, self._shape = MapCards(self, "Click a point to reach it."), ShapeCard(self)
        self._list, self._locks = DesignList(self, "Designs that get there"), Locks(self)
        self._count = count_field("Designs")
        self._value = ValueField(session, "Target", lambda _: self._for_value())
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
                button("Find designs", self._for_value, variant="contained"),
                self._at_point,
                self._count,
                self._locks.widget,
            ),
            self._locks.values,
            grid(
                row(self._maps.line.layout, self._maps.plane.layout, self._shape.layout),
                self._list.layout,
                columns="1fr",
                rows="minmax(260px, 5fr) minmax(215px, 4fr)",
            ),
            sizing_mode="stretch_both",
        )

    def draw(self) -> None:
        bench = self.bench
        self._maps.draw()
        self._maps.line.say(f"Click at the height of the {bench.output} that you want.")
        self._shape.draw()
        self._values = bench.in_units(bench.main.values)
        typical = np.median(bench.predictions(bench.main.points[:200])[:, 0])
        self._value.show(round_to_spread(typical, self._values))
        for field in self._place:
            field.show(0.0)
        self._at_point.visible = len(bench.plane) > 1

    def mark(self) -> None:
        self._maps.mark(self.answers)
        self._locks.mark()
        self._shape.show(self.current, "The chosen design")
        if self._list.show(answers := self.answers):
            self._list.say(self._summary(len(answers)))

    def _summary(self, found: int) -> str:
        if not found:
            return f"Type a target for {self.bench.output}, or click a shadow plot."
        if found == 1:
            return "One design inside the bounds gets there, by the surrogate."
        return (
            f"{found} designs inside the bounds get there by the surrogate, chosen to differ most."
        )

    def _tap_value(self, _: float, value: float) -> None:
        self._value.show(round_to_spread(value, self._values))
        self._for_value()

    def _tap_place(self, *place: float) -> None:
        for field, value in zip(self._place, place, strict=True):
            field.show(round(value, 3))
        self._for_place()

    def _for_value(self) -> None:
        bench, aim, value, count = self.bench, self.review.aim, self._value.value, self._count.value

        find = partial(designs_for, bench.study, value, count, bench.locked(aim))
        self.propose(_JOB, f"{bench.output} = {value:.6g}", find, self._list.say)

    def _for_place(self) -> None:
        bench, aim, count = self.bench, self.review.aim, self._count.value
        place = np.array([field.value for field in self._place])

        def find() -> Array:
            problem = bench.plane, bench.domain, bench.main.points, place, count
            return designs_for_shadow(*problem, locked=bench.locked(aim), seed=bench.seed)

        self.propose(_JOB, f"At {place[0]:.3g}, {place[1]:.3g}", find, self._list.say)
