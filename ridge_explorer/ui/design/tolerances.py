"""Will it hold? Scatter around the current design, and the yield against the constraints."""

import numpy as np
import panel as pn

from ridge_explorer.data.writing import text_like
from ridge_explorer.errors import InputError
from ridge_explorer.plots.design.statistics import HistogramPlot
from ridge_explorer.plots.names import broken
from ridge_explorer.plots.sobol import SharesPlot
from ridge_explorer.sensitivity.result import share
from ridge_explorer.study import edits
from ridge_explorer.study.decisions import describe_conditions
from ridge_explorer.study.probability import Tolerances, scatter_around, tolerances
from ridge_explorer.ui.design.conditions import constraint_fields
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.design.review import Review
from ridge_explorer.ui.lists import RowTable, cell_text, text_field
from ridge_explorer.ui.number_field import parse_number
from ridge_explorer.ui.parts import Card, Text, box, grid, heading
from ridge_explorer.ui.wiring import button

_EXAMPLE = (
    "This example takes 1% of each input's range. Type a standard deviation for each input that "
    "scatters, such as 0.1 or 2%."
)


class Scatter(Question):
    key, title = "tolerances", "Will it hold?"

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        self._constraints, self._found = constraint_fields(self), review.result("Scattering")
        self._inputs, self._statistics = RowTable(edit=self._type), RowTable(pick=self._pick)
        self._yield = Text(styles={"font-weight": "600"}, min_height=36)
        self._histogram, self._drivers = HistogramPlot("scatter"), SharesPlot("drivers", 8)
        self._output = ""
        self._example = button("Keep 1% of each range", self._keep_example, align="center")
        self._histogram_card = Card(
            self.session,
            "The output of many parts",
            "The surrogate's predictions for parts made to this design with these tolerances.",
            self._histogram.figure,
            lines=2,
        )
        self._drivers_card = Card(
            self.session,
            "Which tolerances drive it here?",
            "Total Sobol indices under this scatter. They can differ wholly from the ranking over "
            "all designs. Tighten the tolerance with the longest bar first.",
            self._drivers.figure,
            lines=2,
        )
        meaning = (
            "The design is the current one: that of What if, or the last one found or chosen. Each "
            "input scatters about it normally and independently. A percentage is of its value now."
        )
        answers = grid(
            grid(
                self._histogram_card.layout, self._drivers_card.layout, columns="1fr 1fr", margin=0
            ),
            box(
                heading("Variation of each output", "Choose a row to plot that output."),
                self._statistics,
            ),
            columns="1fr",
            rows="minmax(200px, 3fr) minmax(125px, 2fr)",
            margin=0,
        )
        self.layout = pn.Column(
            pn.Row(
                self._example,
                self._constraints.add,
                self._constraints.layout,
                sizing_mode="stretch_width",
            ),
            self._yield.pane,
            grid(box(heading("Tolerances", meaning), self._inputs), answers, columns="1fr 2fr"),
            sizing_mode="stretch_both",
        )
        self._constraints.add.align = "center"
        self._found.watch(self._show)

    def mark(self) -> None:
        review, search, domain = self.review, self.review.search, self.map.domain
        design, analyses = domain.decode(np.array(self.current)), review.analyses
        self._example.visible = not search.tolerances.keys() & design.keys()
        example = self._one_percent() if self._example.visible else {}
        sd = example or search.tolerances
        self._constraints.show(search.objective.constraints)
        fixed = (domain.categorical | domain.derived)[domain.firsts]
        rows = (
            [
                broken(search.main.dataset.heading(name), 25),
                text_like(design[name], search.main.dataset.table[name]),
                ""
                if is_fixed
                else text_field(
                    "sd",
                    f"sd of {name}",
                    search.tolerances.get(name),
                    cell_text(example.get(name, "")),
                ),
            ]
            for name, is_fixed in zip(domain.names, fixed, strict=True)
        )
        self._inputs.fill(["Input", "Design", "Standard deviation"], rows)

        def work() -> Tolerances:
            return tolerances(scatter_around(search.main, design, sd), analyses, search.conditions)

        if sd.keys() & design.keys():
            self._found.ask((design, sd, search.conditions, analyses, example), work, cached=False)
        else:
            self._found.clear()

    def _keep_example(self) -> None:
        self.session.edit("Set tolerances", edits.set_tolerances, self._one_percent())

    def _one_percent(self) -> dict[str, float]:
        """A first tolerance for each continuous input."""
        domain, table = self.map.domain, self.map.analysis.dataset.table
        free = ~(domain.discrete | domain.derived)[domain.firsts]
        spans = np.ptp(table.matrix(domain.names, self.map.response.rows), axis=0)
        return {domain.names[k]: float(f"{spans[k] / 100:.2g}") for k in np.flatnonzero(free)}

    def _type(self, position: int, _: str, text: str) -> None:
        name, text = self.map.domain.names[position], text.strip()
        try:
            sd = parse_number(text.removesuffix("%").strip() or "0", f"The sd of {name}")
        except InputError as error:
            self.session.refuse(str(error))
            return
        sd = float(f"{sd * abs(self.current[position]) / 100:.4g}") if text.endswith("%") else sd
        self.session.edit("Set a tolerance", edits.set_tolerances, {name: sd})

    def _pick(self, position: int, _: bool) -> None:
        self._output = self._found.value.statistics.index[position]
        self._show()

    def _show(self) -> None:
        if not (found := self._found.value):
            self._yield.say(self._found.message or "Type a standard deviation for an input.")
            self._histogram.clear()
            self._drivers.clear()
            self._statistics.fill([], [])
            for card in self._histogram_card, self._drivers_card:
                card.say("")
            return
        constraints = [condition for condition, _ in self._found.request[2]]
        said = "Add a constraint to see the yield."
        if found.passing:
            met = describe_conditions(constraints)
            said = f"The yield against {met} is {found.passing.describe()}."
        self._yield.say(
            f"{_EXAMPLE} {said}" if self._example.visible else f"{said} {found.assumption}"
        )
        outputs, dataset = list(found.statistics.index), self.map.analysis.dataset
        wanted = [self._output, *(c.output for c in constraints), *outputs]
        output = next(name for name in wanted if name in outputs)
        rows = (
            [dataset.heading(name)]
            + [x if key == "sd" else text_like(x, dataset.table[name]) for key, x in row.items()]
            for name, row in found.statistics.to_dict("index").items()
        )
        self._statistics.fill(
            ["Output", "Nominal", "Mean", "Standard deviation", "5%", "95%"], rows
        )
        self._statistics.chosen = [outputs.index(output)]
        constraint = next((c for c in constraints if c.output == output), None)
        past = (constraint.value, not constraint.above) if constraint else None
        self._histogram.show(found.samples[output], None, past, dataset.heading(output))
        self._histogram_card.say(
            f"{output} has a standard deviation of {found.statistics.sd[output]:.3g}."
        )
        totals = found.drivers[output]
        self._drivers.show(list(totals.index), totals.to_numpy())
        self._drivers_card.say(
            f"{totals.idxmax()} drives {output} most, with {share(totals.max())}."
            if totals.any()
            else f"No tolerance moves {output}."
        )
