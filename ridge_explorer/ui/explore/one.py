"""Explore's first tab: six linked views of one output."""

import panel as pn

from ridge_explorer.state.explore import Exploration
from ridge_explorer.state.session import Session
from ridge_explorer.ui.explore.controls import Controls
from ridge_explorer.ui.explore.fits import CurvesCard, ShadowCards
from ridge_explorer.ui.explore.subspace import SubspaceCards
from ridge_explorer.ui.parts import TWO_ROWS, VERDICT_MEANING, Text, grid
from ridge_explorer.ui.wiring import follow

PLACE = "explore/one"


class View:
    def __init__(self, session: Session) -> None:
        exploration = self._exploration = Exploration(session)
        follow(session, PLACE, exploration.refresh, "analysis", "view", "start", "iteration")
        self._verdict = Text(meaning=VERDICT_MEANING, min_height=34, margin=(0, 12, 5, 12))
        self._verdict.shorten(1)
        exploration.verdict.watch(self._judge)
        follow(session, PLACE, self._judge, "study")
        self._grid = grid(columns="1fr 1fr 1fr", rows=TWO_ROWS)
        self.layout = pn.Column(
            Controls(exploration).layout,
            self._verdict.pane,
            self._grid,
            sizing_mode="stretch_both",
        )
        subspace = SubspaceCards(session, exploration, PLACE)
        curves, shadows = CurvesCard(exploration), ShadowCards(exploration)
        top = subspace.spectrum, subspace.distance, subspace.weights
        self._cards = *top, curves.card, shadows.line, shadows.plane

    def add_cards(self) -> None:
        """The browser can draw the controls while these are on their way."""
        self._grid.objects = [card.layout for card in self._cards]

    def _judge(self) -> None:
        exploration = self._exploration
        runs, result = exploration.analysis.runs, exploration.verdict
        caution, unsure = "", exploration.session.study.dataset.warnings
        verdict = "" if unsure else result.value or result.message
        if runs.check and runs.gradients is None:
            caution += " The gradients disagree with the outputs and are not used."
        self._verdict.say(
            f"{exploration.session.study.title}: {len(runs.rows):,} runs, "
            f"{len(runs.domain.names):,} inputs.{caution} {verdict}"
        )
