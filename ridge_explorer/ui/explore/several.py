"""Explore's tab for several outputs: their shared subspace, and the design map."""

import panel as pn

from ridge_explorer.data.names import listing
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.outputs.shared import MOST_DRAWN, ExplainedPlot, MapPlot
from ridge_explorer.plots.runs import SELECTING
from ridge_explorer.state.session import Session
from ridge_explorer.state.subspaces import SharedExploration
from ridge_explorer.study.decisions import Condition, describe_conditions
from ridge_explorer.study.shared import SharedMap
from ridge_explorer.ui.design.conditions import CONSTRAINT_SIDES, ConditionFields
from ridge_explorer.ui.design.review import set_objective
from ridge_explorer.ui.explore.subspace import SubspaceCards
from ridge_explorer.ui.parts import TWO_ROWS, Card, Text, grid, hint, place, toolbar
from ridge_explorer.ui.wiring import (
    Control,
    follow,
    link_selection,
    number_field,
    on_move,
    several_select,
)

PLACE = "explore/several"
_MEANING = (
    "The shared subspace holds the directions that matter to all the chosen outputs together. Each "
    "output is divided by its own standard deviation, so its units do not count. The constraints "
    "are those of the Design page."
)
_TOO_FEW = "This study has only one output. The Data page can give more columns that role."


class View:
    def __init__(self, session: Session) -> None:
        self._session, found = session, SharedExploration(session)
        self._found, self._explained, self._map = found, ExplainedPlot(), MapPlot()
        choice = several_select("Outputs", min_width=260, max_width=640)
        self._outputs = Control(
            choice, lambda names: session.look(together=tuple(names), shared_dimension=None)
        )
        self._n = number_field("Directions n", "shared_dimension", session.look, 120)
        self._constraints = ConditionFields(
            session, "constraint", CONSTRAINT_SIDES, self._constrain
        )
        self._status = Text(margin=(0, 12, 5, 12))
        subspace = SubspaceCards(session, found, PLACE, "shared-")
        self._shares = Card(
            session,
            "How much do n directions explain?",
            "The share of each output's variance that a polynomial of the first n shared "
            "directions explains. Where it is found from the outputs' models, it is multiplied by "
            "their held-out R².",
            self._explained.figure,
        )
        self._plane = Card(
            session,
            "Design map",
            "Each output's contours on the first two shared directions, where there are runs. The "
            "shaded region meets the constraints. A run that really meets them is a circle, and "
            f"any other a cross. {SELECTING}",
            self._map.figure,
        )
        place(self._plane.layout, "1 / 3 / 3 / 4")
        cards = subspace.spectrum, subspace.distance, subspace.weights, self._shares, self._plane
        self._grid = grid(*(card.layout for card in cards), columns="5fr 5fr 8fr", rows=TWO_ROWS)
        controls = (
            choice,
            self._n.widget,
            self._constraints.add,
            hint(_MEANING),
            self._constraints.layout,
        )
        self._toolbar = toolbar(*controls)
        self._constraints.layout.styles = self._constraints.layout.styles | {"flex": "1 1 480px"}
        self.layout = pn.Column(
            self._toolbar, self._status.pane, self._grid, sizing_mode="stretch_both"
        )
        on_move(self._explained.divider, found.choose)
        link_selection(session, PLACE, self._map.runs)
        follow(session, PLACE, self._refresh, "study", "view", "refused")
        found.suggestion.param.watch(lambda _: self._mark(), "value")
        self._shares.depend_on(found.explained, self._draw_shares, self._explained.clear)
        self._plane.depend_on(found.map, self._draw_map, self._map.clear)

    def _refresh(self) -> None:
        study, found = self._session.study, self._found
        found.refresh()
        self._outputs.show(found.outputs, options=study.outputs)
        self._constraints.show(found.constraints)
        enough = len(study.outputs) > 1
        problem = "" if found.shared else "Choose at least two outputs." if enough else _TOO_FEW
        self._status.say(problem)
        self._status.pane.visible, self._toolbar.visible, self._grid.visible = (
            bool(problem),
            enough,
            not problem,
        )
        self._mark()

    def _mark(self) -> None:
        found = self._found
        self._n.show(found.dimension, end=self._session.analysis.runs.domain.size)
        if found.explained.value is not None:
            self._shares.say(
                self._explained.mark(found.explained.value, found.outputs, found.dimension)
            )

    def _constrain(self, constraints: tuple[Condition, ...]) -> None:
        set_objective(self._session, constraints=constraints)

    def _draw_shares(self, explained: Array) -> str:
        self._explained.show(explained, self._found.outputs)
        return self._explained.mark(explained, self._found.outputs, self._found.dimension)

    def _draw_map(self, drawn: SharedMap) -> str:
        found, dataset = self._found, self._session.study.dataset
        values = dataset.table[found.outputs[0]].values[drawn.rows]
        self._map.show_runs(drawn.rows, dataset.labels, drawn.places, drawn.meets, values)
        self._map.show(drawn.axes, drawn.surfaces, found.outputs, drawn.margin)
        sentence = f"Contours of {listing(found.outputs[:MOST_DRAWN])}."
        if drawn.margin is None:
            return f"{sentence} Add a constraint to see the feasible region."
        stated = describe_conditions(found.constraints)
        region = "is shaded" if (drawn.margin >= 0).any() else "is nowhere on this map"
        return (
            f"{sentence} The feasible region, with {stated}, {region}. Two directions put "
            f"{drawn.agreement:.0%} of the runs on their true side of its edge."
        )
