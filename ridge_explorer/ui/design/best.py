"""What is best? One output's optimum under limits on others."""

from functools import partial

import numpy as np
import panel as pn

from ridge_explorer.design.goal import Goal
from ridge_explorer.design.optimum import optimum
from ridge_explorer.design.region import zonotope
from ridge_explorer.design.response import free_box
from ridge_explorer.design.trade_off import (
    TradeOff,
    best_run,
    feasible_region,
    principal_angles,
)
from ridge_explorer.numerics.arrays import Array, Mask
from ridge_explorer.plots.canvas import label_axes
from ridge_explorer.plots.design.optimum import FeasiblePlot, TradeOffPlot
from ridge_explorer.plots.tables import table_html
from ridge_explorer.study.bench import Answer
from ridge_explorer.ui.design.aim import AimFields, Locks
from ridge_explorer.ui.design.cards import ShapeCard, row
from ridge_explorer.ui.design.design_list import DesignList
from ridge_explorer.ui.design.question import PAGE, Question, Review
from ridge_explorer.ui.parts import Card, box, grid, heading, markup, toolbar
from ridge_explorer.ui.wiring import button, link_selection

_JOB, _TRACING, _SAMPLING = "Optimising", "Tracing the trade-off", "Sampling the feasible region"
_ANGLES = 4


class Best(Question):
    key, title = "best", "What is best?"

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        session = self.session
        self._aim, self._locks, self._shape = AimFields(self), Locks(self), ShapeCard(self)
        self._list, self._angles = DesignList(self, "The optimum"), markup()
        self._trade_plot, self._region_plot = TradeOffPlot(), FeasiblePlot()
        self._trade = Card(
            session,
            "The trade-off",
            "The line is the best that the surrogates promise as the first limit (dashed) moves. "
            "A Pareto run is one that no other real run beats in both outputs.",
            self._trade_plot.figure,
            lines=2,
        )
        self._region = Card(
            session,
            "The feasible region",
            "Random designs inside the bounds, by whether the surrogates say that they meet the "
            "limits. Dashes outline all that the bounds can reach, and the star is the optimum.",
            self._region_plot.figure,
            lines=2,
        )
        link_selection(session, PAGE, self._trade_plot.runs)
        meaning = (
            "Angles between this output's leading directions and another's. Near 0° the two move "
            "together; near 90° one can be changed without the other. The subspaces' angles are "
            "between the spans of up to four directions of each, smallest first."
        )
        self._geometry = box(
            heading("Angles between outputs", meaning), self._angles, styles={"overflow": "auto"}
        )
        below = row(self._list.layout, self._geometry)
        self._list.layout.styles = self._list.layout.styles | {"flex": "2.03 1 0"}
        optimise = button("Find the optimum", self._optimise, variant="contained")
        self.layout = pn.Column(
            toolbar(*self._aim.widgets, self._locks.widget, optimise),
            pn.Row(self._aim.limits, self._locks.values, sizing_mode="stretch_width"),
            grid(
                row(self._trade.layout, self._region.layout, self._shape.layout),
                below,
                columns="1fr",
                rows="minmax(270px, 1fr) 165px",
            ),
            sizing_mode="stretch_both",
        )

    def draw(self) -> None:
        bench, rows = self.bench, []
        self._shape.draw()
        for name, other in list(bench.responses.items())[1:]:
            mine, theirs = bench.main.model.basis[:, :_ANGLES], other.model.basis[:, :_ANGLES]
            (first,) = principal_angles(mine[:, :1], theirs[:, :1])
            angles = ", ".join(f"{angle:.0f}°" for angle in principal_angles(mine, theirs))
            rows.append((name, f"{first:.0f}°", angles))
        self._angles.object = table_html(
            [f"{bench.output} and", "First directions", "Subspaces"], rows
        )
        self._geometry.visible = self._trade.layout.visible = bool(rows)

    def mark(self) -> None:
        answer = next(iter(self.answers), None)
        if self._list.show(self.answers):
            self._explain(answer)
        self._aim.mark()
        self._locks.mark()
        self._shape.show(tuple(answer.inputs.values()) if answer else None, "The optimum")
        if answer:
            stale = (
                ""
                if answer.aim == self.review.aim
                else "⚠ The aim has changed since this was found. "
            )
            self._list.say(stale + self._verdict)

    def _optimise(self) -> None:
        bench, aim = self.bench, self.review.aim

        def find() -> Array:
            return optimum(bench.goal(aim), bench.domain, seed=bench.seed)[None]

        self.propose(_JOB, aim.describe(bench.output), find, self._list.say)

    def _explain(self, answer: Answer | None) -> None:
        self.session.jobs.drop(_TRACING, _SAMPLING)
        self._trade_plot.clear()
        self._region_plot.clear()
        self._trade.say("Once an optimum is found under a limit, this shows what the limit costs.")
        self._region.say("Find the optimum to see where the limits hold.")
        if answer is None:
            self._list.say("Choose the aim and any limits, then press Find the optimum.")
            return
        bench, goal = self.bench, self.bench.goal(answer.aim)
        self._verdict = self._against_runs(goal, answer)
        sample = partial(feasible_region, goal, bench.domain, 1500, bench.seed)
        self.review.ask(
            _SAMPLING, sample, partial(self._show_region, goal, answer), self._region.say
        )
        if goal.limits and goal.limits[0].response is not goal.response:
            self._trade.say(f"{_TRACING}…")
            trace = partial(bench.trade_off, answer.aim)
            self.review.ask(_TRACING, trace, partial(self._show_trade_off, answer), self._trade.say)

    def _against_runs(self, goal: Goal, answer: Answer) -> str:
        bench, found = self.bench, best_run(goal)
        predicted = f"Predicted {bench.output} is {answer.predictions[bench.output][0]:.4g}."
        if found is None:
            return f"{predicted} No real run meets the limits, so check it with a new one."
        name, value = bench.study.dataset.labels[found[0]], bench.in_units(np.array(found[1]))
        which = " that meets the limits" if goal.limits else ""
        return f"{predicted} The best real run{which} is {name}, with {value:.4g}."

    def _show_region(self, goal: Goal, answer: Answer, sample: tuple[Array, Mask]) -> None:
        bench, (designs, feasible), plane = self.bench, sample, self.bench.plane.copy()
        labels = [f"Direction {k} of {bench.output}" for k in (1, 2)]
        if len(goal.responses) > 1:
            plane[:, 1] = goal.responses[1].model.basis[:, 0]
            labels[1] = f"Direction 1 of {goal.responses[1].label}"
        corners = zonotope(plane, *free_box(bench.domain, goal.locked))
        self._region_plot.show(designs @ plane, feasible, corners, bench.points([answer]) @ plane)
        label_axes(self._region_plot.figure, *labels)
        share = f"{feasible.mean():.1%} of {len(feasible):,} random designs (dots) meet the limits."
        self._region.say(share if goal.limits else "With no limits, every design is feasible.")

    def _show_trade_off(self, answer: Answer, found: TradeOff) -> None:
        bench, (limited, _, limit) = self.bench, answer.aim.limits[0]
        pair = limited, bench.output
        plot, titles = self._trade_plot, [bench.title(name) for name in pair]
        self._trade.say(plot.show(found, bench.study.dataset.labels, titles))
        plot.mark(limit, np.array([answer.predictions[name][0] for name in pair]))
