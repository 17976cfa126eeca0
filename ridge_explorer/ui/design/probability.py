"""How likely is that? Conditions on the outputs, under the inputs' distribution."""

from functools import partial

import numpy as np
import panel as pn

from ridge_explorer.data.writing import text_like
from ridge_explorer.design.distribution import distribution
from ridge_explorer.numerics.arrays import standard_deviation
from ridge_explorer.plots.design.statistics import HistogramPlot
from ridge_explorer.plots.tables import table_html
from ridge_explorer.study.decisions import Condition, describe_conditions
from ridge_explorer.study.probability import probability
from ridge_explorer.study.statements import caution
from ridge_explorer.ui.design.conditions import EVENT_SIDES, ConditionFields, Conditions
from ridge_explorer.ui.design.fields import round_for_display
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.design.review import Review
from ridge_explorer.ui.parts import Card, Text, box, grid, heading, markup

_QUANTILES = {"5th percentile": 0.05, "Median": 0.5, "95th percentile": 0.95}


class Probability(Question):
    key, title = "probability", "How likely is that?"

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        self._sample = review.result("Sampling the inputs")
        self._risk = review.result("Estimating the probability")
        self._shown: object = None
        self._plot, self._table = HistogramPlot(), markup()
        self._fields = ConditionFields(self.session, "condition", EVENT_SIDES, self._edit, fewest=1)
        self._fields.add.align = "center"
        self._answer, self._assumption = Text(styles={"font-weight": "600"}), Text(min_height=22)
        self._card = Card(
            self.session,
            "How the output is distributed",
            "Inputs are drawn from their distribution, which the Data page sets. Each prediction "
            "gets one of the surrogate's held-out errors added, so its own error is included.",
            self._plot.figure,
            lines=1,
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
            pn.Row(self._fields.add, self._fields.layout, sizing_mode="stretch_width"),
            self._answer.pane,
            self._assumption.pane,
            grid(self._card.layout, numbers, columns="3fr 2fr", rows="minmax(300px, 1fr)"),
            sizing_mode="stretch_both",
        )
        self._sample.watch(self._show)
        self._risk.watch(self._say)

    def mark(self) -> None:
        event, shown = self._event, self.map
        conditions = [(c, self.session.study.analysis(c.output)) for c in event]
        self._fields.show(event)

        def risk() -> tuple[str, str]:
            found, others = probability(conditions), {a for _, a in conditions} - {shown.analysis}
            sentence = f"The probability that {describe_conditions(event)} is {found.describe()}."
            return f"{sentence} {caution(others)}".strip(), found.assumption

        work = partial(distribution, shown.response.model, shown.domain, seed=shown.analysis.seed)
        self._risk.ask(conditions, risk, cached=False)
        self._sample.ask(shown, work, cached=False)
        self._show()

    @property
    def _event(self) -> Conditions:
        """At first, passing the value that a tenth of the runs pass."""
        values, session = self.map.values, self.session
        typical = round_for_display(np.quantile(values, 0.9), values)
        asked = tuple(c for c in self.review.asked.event if c.output in session.study.outputs)
        return asked or (Condition(session.output, ">", typical),)

    def _edit(self, event: Conditions) -> None:
        self.review.set_question("Change the probability's conditions", event=event)

    def _say(self) -> None:
        answer, assumption = self._risk.value or (self._risk.message, "")
        self._answer.say(answer)
        self._assumption.say(assumption)

    def _show(self) -> None:
        if not (found := self._sample.value):
            self._card.say(self._sample.message)
            return
        analysis = self.map.analysis
        own = next((c for c in self._event if c.output == analysis.output), None)
        if self._shown == (found, own):
            return
        self._shown = found, own
        samples = [*map(analysis.in_units, (found.draws, found.predicted)), self.map.values]
        past = (own.value, own.above) if own else None
        self._plot.show(samples[0], samples[2], past, analysis.heading)
        count = f"{own.holds(samples[2]).sum():,} of the runs have {own.describe()}." if own else ""
        self._card.say(f"From {len(samples[0]):,} draws. {count}")
        text = partial(text_like, column=analysis.dataset.table[str(analysis.output)])
        rows = [
            ("Mean", *(text(v.mean()) for v in samples)),
            (
                "Standard deviation",
                *(float(standard_deviation(v)) if np.ptp(v) else 0.0 for v in samples),
            ),
            *(
                (name, *(text(np.quantile(v, q)) for v in samples))
                for name, q in _QUANTILES.items()
            ),
        ]
        self._table.object = table_html(
            [analysis.heading, "With error", "Without", "The runs"], rows
        )
