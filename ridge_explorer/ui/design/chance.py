"""How likely is that? The output's distribution under the inputs' densities."""

from functools import partial

import numpy as np
import panel as pn
import panel_material_ui as mui

from ridge_explorer.design.chance import Distribution, distribution
from ridge_explorer.numerics.arrays import Mask, spread
from ridge_explorer.plots.design.statistics import HistogramPlot
from ridge_explorer.plots.tables import table_html
from ridge_explorer.ui.design.fields import ValueField, round_to_spread
from ridge_explorer.ui.design.question import Question, Review
from ridge_explorer.ui.parts import Card, Text, box, grid, heading, markup, toolbar
from ridge_explorer.ui.wiring import SMALL, Control

_JOB = "Sampling the inputs"
_QUANTILES = {"5th percentile": 0.05, "Median": 0.5, "95th percentile": 0.95}


class Chance(Question):
    key, title = "chance", "How likely is that?"

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        self._found: Distribution | None = None
        self._plot, self._table = HistogramPlot(), markup()
        self._side = mui.Select(
            label="Chance of being", options=["above", "below"], width=150, **SMALL
        )
        Control(self._side, lambda _: self._show())
        self._limit = ValueField(self.session, "Limit", lambda _: self._show())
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

    def draw(self) -> None:
        bench, self._found = self.bench, None
        values = bench.in_units(bench.main.values)
        self._limit.show(round_to_spread(np.quantile(values, 0.9), values))
        self._card.say(f"{_JOB}…")
        work = partial(distribution, bench.main.model, bench.domain, seed=bench.seed)
        self.review.ask(_JOB, work, self._sampled, self._card.say)

    def _sampled(self, found: Distribution) -> None:
        self._found = found
        self._show()

    def _show(self) -> None:
        if self._found is None:
            return
        bench, limit, side = self.bench, self._limit.value, self._side.value
        samples = [
            bench.in_units(v) for v in (self._found.draws, self._found.predicted, bench.main.values)
        ]
        chances = [_chance(v > limit if side == "above" else v < limit) for v in samples]
        self._plot.show(samples[0], samples[2], limit, side == "above", bench.title())
        self._card.say(
            f"The chance that {bench.output} is {side} {limit:.6g} is {chances[0]}, "
            f"from {len(samples[0]):,} draws with the surrogate's error included."
        )
        rows = [
            ("Mean", *(v.mean() for v in samples)),
            ("Standard deviation", *(float(spread(v)) if np.ptp(v) else 0.0 for v in samples)),
            *((name, *(np.quantile(v, q) for v in samples)) for name, q in _QUANTILES.items()),
            (f"Chance {side} the limit", *chances),
        ]
        self._table.object = table_html([bench.title(), "With error", "Without", "The runs"], rows)


def _chance(passed: Mask) -> str:
    """A sample cannot show a chance of zero or one. Three misses is the usual 95% bound."""
    bound = 100 * min(3 / len(passed), 1)
    if not passed.any():
        return f"under {bound:.2g}%"
    return f"over {100 - bound:.5g}%" if passed.all() else f"{100 * passed.mean():.3g}%"
