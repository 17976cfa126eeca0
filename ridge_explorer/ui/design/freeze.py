"""What can we freeze? The inputs' total Sobol indices, and the held-out cost of ignoring some."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np
import panel as pn

from ridge_explorer.data.names import listing
from ridge_explorer.design.freezing import freezing_order
from ridge_explorer.plots.design.statistics import FreezingPlot
from ridge_explorer.plots.sobol import SobolPlot
from ridge_explorer.study.diagnostics import freezing
from ridge_explorer.surrogate.verdict import floored_percent
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.design.review import Review
from ridge_explorer.ui.number_field import NumberField
from ridge_explorer.ui.parts import Card, grid, toolbar
from ridge_explorer.ui.validate.inputs import SOBOL_MEANING
from ridge_explorer.ui.wiring import Control, button, on_tap, several_select


class Freeze(Question):
    key, title = "freeze", "What can we freeze?"

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        self._found = review.result("Ranking the inputs")
        self._test = review.result("Measuring what freezing costs")
        self._bars, self._curve = SobolPlot("freezing-indices", most=25), FreezingPlot()
        self._idle = button("Freeze the idle inputs", self._freeze_idle, variant="contained")
        self._frozen = Control(
            several_select("Frozen inputs, which every search holds at their centres"),
            self._freeze,
        )
        self._count = Control(
            NumberField("Freeze the least important", 0, 0, 1, 190),
            self._freeze_least,
        )
        self._scores = Card(
            self.session,
            "Which inputs matter?",
            f"{SOBOL_MEANING} Click a bar to freeze or release its input.",
            self._bars.figure,
            lines=2,
        )
        self._cost = Card(
            self.session,
            "What freezing costs",
            "The root mean square error on runs that the surrogate has not seen, when it is told "
            "that the frozen inputs are at the centres of their ranges. The star is your choice.",
            self._curve.figure,
            lines=2,
        )
        on_tap(self._bars.figure, self._tap_bar)
        on_tap(self._curve.figure, lambda count, _: self._freeze_least(round(count)))
        self.layout = pn.Column(
            toolbar(self._idle, self._count.widget, self._frozen.widget),
            grid(
                self._scores.layout, self._cost.layout, columns="1fr 1fr", rows="minmax(300px, 1fr)"
            ),
            sizing_mode="stretch_both",
        )
        for result in self._found, self._test:
            result.param.watch(
                lambda *_: self.mark() if review.ready else None, ["status", "value"]
            )

    def mark(self) -> None:
        shown, names = self.map, list(self.map.domain.names)
        frozen = [name for name in self.session.study.document.frozen if name in names]
        self._frozen.show(frozen, options=names)
        self._count.show(len(frozen), end=len(names))
        self._found.ask(shown, shown.analysis.sensitivity, cached=False)
        self._test.ask(shown, partial(freezing, shown.analysis), cached=False)
        self._show()

    def _freeze(self, names: list[str]) -> None:
        others = (n for n in self.session.study.document.frozen if n not in self.map.domain.names)
        self.session.edit("Freeze inputs", replace, frozen=(*names, *others))

    def _freeze_at(self, positions: Iterable[int]) -> None:
        self._freeze([self.map.domain.names[k] for k in positions])

    def _freeze_idle(self) -> None:
        if self._test.value:
            self._freeze_at(self._test.value[2])

    def _freeze_least(self, count: int | None) -> None:
        if self._found.value and count is not None:
            self._freeze_at(freezing_order(self._found.value)[: max(count, 0)])

    def _tap_bar(self, _: float, height: float) -> None:
        if (found := self._found.value) and 0 <= height < len(self._bars.drawn):
            names = [found.names[k] for k in found.group_of(self._bars.drawn[int(height)])]
            frozen = self._frozen.widget.value
            others = [name for name in frozen if name not in names]
            self._freeze(others if set(names) <= set(frozen) else others + names)

    def _show(self) -> None:
        frozen = np.isin(self.map.domain.names, self._frozen.widget.value)
        if self._found.value:
            self._scores.say(self._bars.show(self._found.value, frozen))
        else:
            self._bars.clear()
            self._scores.say(self._found.message)
        self._idle.disabled = not (self._test.value and len(self._test.value[2]))
        if self._test.value:
            self._show_cost(np.flatnonzero(frozen).tolist())
        else:
            self._curve.show(np.empty(0), np.empty(0), self.map.response.label)
            self._cost.say(self._test.message)

    def _show_cost(self, frozen: list[int]) -> None:
        test, curve, idle = self._test.value
        (before, _), (after, r2) = test.cost([]), test.cost(frozen)
        self._curve.show(curve, np.array([len(frozen), after]), self.map.response.label)
        advice = "No input is clearly idle."
        if len(idle):
            names = listing([self.map.domain.names[k] for k in idle])
            advice = f"For {self.session.output}, idle and safe to freeze: {names}."
        cost = (
            f"Freezing {len(frozen):,} of the inputs takes the held-out error from "
            f"{before:.3g} to {after:.3g}. The model then explains {floored_percent(r2)}."
            if frozen
            else f"With nothing frozen the held-out error is {before:.3g}."
        )
        self._cost.say(self.map.caution or f"{cost} {advice}")
