"""What can we freeze? The inputs' activity, and the held-out cost of ignoring some."""

from dataclasses import replace
from functools import partial

import numpy as np
import panel as pn
import panel_material_ui as mui

from ridge_explorer.design.freezing import FreezingTest, activity_scores, freezing_test
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.plots.design.statistics import ActivityPlot, FreezingPlot
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.design.review import Review
from ridge_explorer.ui.number_field import NumberField
from ridge_explorer.ui.parts import Card, grid, toolbar
from ridge_explorer.ui.wiring import Control, on_tap

_STEPS = 30


class Freeze(Question):
    key, title = "freeze", "What can we freeze?"

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        self._activity = review.result("Scoring the inputs")
        self._test = review.result("Refitting without some runs")
        self._drawn: Indices = np.arange(0)
        self._bars, self._curve = ActivityPlot(), FreezingPlot()
        self._frozen = Control(
            mui.MultiChoice(label="Frozen inputs", sizing_mode="stretch_width", margin=6),
            self._freeze,
        )
        self._count = Control(
            NumberField("Freeze the least active", 0, 0, 1, 165),
            self._freeze_least,
        )
        self._scores = Card(
            self.session,
            "Which inputs matter",
            "An activity score is an input's share of the mean squared gradient in normalised "
            "inputs: its squared weight in each direction times the eigenvalue, summed. The "
            "lines are bootstrap ranges. Click a bar to freeze or release its input.",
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
            toolbar(self._count.widget, self._frozen.widget),
            grid(
                self._scores.layout, self._cost.layout, columns="1fr 1fr", rows="minmax(300px, 1fr)"
            ),
            sizing_mode="stretch_both",
        )
        for result in self._activity, self._test:
            result.param.watch(
                lambda *_: self.mark() if review.ready else None, ["status", "value"]
            )

    def mark(self) -> None:
        shown, names = self.map, list(self.map.domain.names)
        frozen = [name for name in self.session.study.document.frozen if name in names]
        self._frozen.show(frozen, options=names)
        self._count.show(len(frozen), end=len(names))
        main, analysis = shown.response, shown.analysis
        runs = main.points, main.values, main.gradients
        work = partial(activity_scores, *runs, shown.domain.variances, seed=analysis.seed)
        self._activity.ask(shown, work, cached=False)

        def test() -> tuple[FreezingTest, Array]:
            model = analysis.model
            test = freezing_test(
                *runs, dimension=model.dimension, degree=model.degree, seed=analysis.seed
            )
            order = np.argsort(activity.scores, kind="stable").tolist()
            counts = np.unique(np.linspace(0, len(order), _STEPS + 1).round().astype(int))
            return test, np.array([(k, test.cost(order[:k])[0]) for k in counts])

        if activity := self._activity.value:
            self._test.ask(shown, test, cached=False)
        self._show()

    def _freeze(self, names: list[str]) -> None:
        others = (n for n in self.session.study.document.frozen if n not in self.map.domain.names)
        self.session.edit("Freeze inputs", replace, frozen=(*names, *others))

    def _freeze_least(self, count: int | None) -> None:
        if self._activity.value and count is not None:
            least = np.argsort(self._activity.value.scores, kind="stable")[: max(count, 0)]
            self._freeze([self.map.domain.names[k] for k in least])

    def _tap_bar(self, _: float, height: float) -> None:
        if self._activity.value and 0 <= height < len(self._drawn):
            name = self.map.domain.names[self._drawn[int(height)]]
            frozen = self._frozen.widget.value
            self._freeze([n for n in frozen if n != name] if name in frozen else [*frozen, name])

    def _show(self) -> None:
        if not self._test.value:
            self._curve.show(np.empty(0), np.empty(0), self.map.response.label)
            self._cost.say(self._test.message or self._activity.message)
        if not (activity := self._activity.value):
            self._bars.clear()
            self._scores.say(self._activity.message)
            return
        names, scores = self.map.domain.names, activity.scores
        frozen = np.isin(names, self._frozen.widget.value)
        self._drawn = self._bars.show(names, scores, activity.ranges, frozen)
        needed = int(np.argmax(np.cumsum(np.sort(scores)[::-1]) >= 0.9)) + 1
        cut = (
            f" The {len(self._drawn)} most active are drawn."
            if len(self._drawn) < len(names)
            else ""
        )
        self._scores.say(
            f"90% of the activity is in {needed} of {len(names):,} inputs, most of all "
            f"{names[self._drawn[-1]]}.{cut}"
            if scores.any()
            else "No input changes the output."
        )
        if self._test.value:
            test, curve = self._test.value
            self._show_cost(test, curve, np.flatnonzero(frozen).tolist())

    def _show_cost(self, test: FreezingTest, curve: Array, frozen: list[int]) -> None:
        (before, r2_before), (after, r2_after) = test.cost([]), test.cost(frozen)
        self._curve.show(curve, np.array([len(frozen), after]), self.map.response.label)
        self._cost.say(
            f"Freezing {len(frozen):,} of the inputs takes the held-out error from "
            f"{before:.3g} to {after:.3g}, and R² from {r2_before:.3f} to {r2_after:.3f}."
            if frozen
            else f"With nothing frozen the held-out error is {before:.3g} (R² {r2_before:.3f}). "
            "Choose inputs above, or click a bar."
        )
