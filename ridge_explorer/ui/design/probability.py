"""How likely is that? The output's distribution under the inputs' densities."""

from functools import partial

import numpy as np
import panel as pn
import panel_material_ui as mui

from ridge_explorer.design.chance import distribution
from ridge_explorer.numerics.arrays import Mask, spread
from ridge_explorer.plots.design.statistics import HistogramPlot
from ridge_explorer.plots.tables import table_html
from ridge_explorer.study.decisions import Condition
from ridge_explorer.ui.design.fields import ValueField, round_to_spread
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.design.review import Review
from ridge_explorer.ui.parts import Card, Text, box, grid, heading, markup, toolbar
from ridge_explorer.ui.wiring import SMALL, Control

_QUANTILES = {"5th percentile": 0.05, "Median": 0.5, "95th percentile": 0.95}


class Probability(Question):
    key, title = "probability", "How likely is that?"

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        self._sample = review.result("Sampling the inputs")
        self._shown: object = None
        self._plot, self._table = HistogramPlot(), markup()
        self._side = mui.Select(
            label="Probability of being", options=["above", "below"], width=150, **SMALL
        )
        self._sign = Control(self._side, lambda _: self._edit())
        self._limit = ValueField(self.session, "Limit", lambda _: self._edit())
        self._card = Card(
            self.session,
            "How the output is spread",
            "Inputs are drawn independently from the densities on the Data page. Each prediction "
            "gets one of the surrogate's held-out errors added, so its own error is included.",
            self._plot.figure,
            lines=2,
        )
        note = Text(
            "The runs agree with the surrogate only if they were drawn from the same densities."
        )
        meaning = (
            "With error: the surrogate's predictions plus its held-out errors. Without: its "
            "predictions alone. The runs: the table's own values."
        )
        numbers = box(
            heading("In numbers", meaning), self._table, note.pane, styles={"overflow": "auto"}
        )
        self.layout = pn.Column(
            toolbar(self._side, self._limit.widget),
            grid(self._card.layout, numbers, columns="3fr 2fr", rows="minmax(300px, 1fr)"),
            sizing_mode="stretch_both",
        )
        self._sample.watch(self._show)

    def mark(self) -> None:
        event, shown = self._event, self.map
        self._sign.show("above" if event.above else "below")
        self._limit.show(event.value)
        work = partial(distribution, shown.response.model, shown.domain, seed=shown.analysis.seed)
        self._sample.ask(shown, work, cached=False)
        self._show()

    @property
    def _event(self) -> Condition:
        """At first, passing the value that a tenth of the runs pass."""
        values = self.map.values
        typical = round_to_spread(np.quantile(values, 0.9), values)
        return self.review.asked.event or Condition(self.session.output, ">", typical)

    def _edit(self) -> None:
        above, output = self._side.value == "above", self.session.output
        event = Condition(output, ">" if above else "<", self._limit.value)
        self.review.set_question("Change the probability's limit", event=event)

    def _show(self) -> None:
        if not (found := self._sample.value):
            self._card.say(self._sample.message)
            return
        event, analysis = self._event, self.map.analysis
        if self._shown == (found, event):
            return
        self._shown, limit, side = (found, event), event.value, self._side.value
        samples = [*map(analysis.in_units, (found.draws, found.predicted)), self.map.values]
        shares = [_percent(event.holds(values)) for values in samples]
        self._plot.show(samples[0], samples[2], limit, event.above, analysis.heading)
        self._card.say(
            f"The probability that {analysis.output} is {side} {limit:.6g} is {shares[0]}, "
            f"from {len(samples[0]):,} draws with the surrogate's error included."
        )
        rows = [
            ("Mean", *(v.mean() for v in samples)),
            ("Standard deviation", *(float(spread(v)) if np.ptp(v) else 0.0 for v in samples)),
            *((name, *(np.quantile(v, q) for v in samples)) for name, q in _QUANTILES.items()),
            (f"Probability {side} the limit", *shares),
        ]
        self._table.object = table_html(
            [analysis.heading, "With error", "Without", "The runs"], rows
        )


def _percent(passed: Mask) -> str:
    """A sample cannot show a probability of zero or one. Three misses is the usual 95% bound."""
    bound = 100 * min(3 / len(passed), 1)
    if not passed.any():
        return f"under {bound:.2g}%"
    return f"over {100 - bound:.5g}%" if passed.all() else f"{100 * passed.mean():.3g}%"
