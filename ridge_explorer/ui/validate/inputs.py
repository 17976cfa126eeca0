"""Which inputs matter: Sobol indices, main effects and pairs."""

import panel as pn

from ridge_explorer.plots.main_effects import MainEffectsPlot
from ridge_explorer.plots.sobol import PairsPlot, SharesPlot, SobolPlot
from ridge_explorer.sensitivity.result import LEVEL, Sensitivity
from ridge_explorer.state.session import Session
from ridge_explorer.ui.parts import CORNER, Card, reveal
from ridge_explorer.ui.wiring import button, follow

SOBOL_MEANING = (
    "A first-order Sobol index is the share of the output's variance that an input causes on its "
    "own. The total index adds what it causes together with others, so an input with a total near "
    "zero does not matter. The ranges include the surrogate's uncertainty."
)
_AT_ONCE = 4


class InputCards:
    def __init__(self, session: Session) -> None:
        self._session, self._first = session, 0
        sobol, pairs, self._effects = SobolPlot(most=8), PairsPlot(), MainEffectsPlot(most=_AT_ONCE)
        self._next = button(f"Next {_AT_ONCE}", self._next_inputs, variant="text", margin=0)
        self._corner = pn.Row(styles=CORNER)
        self.indices = Card(session, "Which inputs matter?", SOBOL_MEANING, sobol.figure, lines=2)
        self.effects = Card(
            session,
            "What does each input do?",
            "A main effect is the output's mean when one input is fixed and the others vary. The "
            "inputs are in order of their total index, and share the output's axis. "
            f"Bands are {LEVEL:.0%} ranges.",
            self._effects.figure,
            self._corner,
            lines=2,
        )
        self.pairs = Card(
            session,
            "Which inputs act together?",
            "A second-order Sobol index is the share of the variance that two inputs cause "
            "together, beyond what each causes on its own.",
            pairs.figure,
            lines=2,
        )
        self._shares = SharesPlot("shapley", most=8)
        self.shapley = Card(
            session,
            "Which of the correlated inputs?",
            "A Shapley effect is an input's fair share of the variance. Inputs that move together "
            "share what they cause together, and the effects sum to 100%.",
            self._shares.figure,
            lines=2,
        )
        self.found = session.result("Ranking the inputs")
        self.indices.depend_on(self.found, sobol.show, sobol.clear)
        self.pairs.depend_on(self.found, pairs.show, pairs.clear)
        self.effects.depend_on(self.found, self._show_effects, self._effects.clear)
        self.found.watch(self._show_shapley)
        follow(session, "validate", self._refresh, "analysis")

    def _refresh(self) -> None:
        self._first = 0
        self.found.ask(self._session.analysis, self._session.analysis.sensitivity)

    def _show_shapley(self) -> None:
        found = self.found.value
        self.shapley.layout.visible = bool(found and found.shapley_summary())
        if self.shapley.layout.visible:
            self._shares.show(found.names, found.shapley)
            self.shapley.say(found.shapley_summary(3))

    def _show_effects(self, found: Sensitivity) -> str:
        reveal(self._corner, len(found.ranking) > _AT_ONCE, self._next)
        inputs = found.ranking[self._first :].tolist()
        return self._effects.show(found, self.found.request.runs.label, inputs)

    def _next_inputs(self) -> None:
        if found := self.found.value:
            following = self._first + _AT_ONCE
            self._first = following if following < len(found.ranking) else 0
            self.effects.say(self._show_effects(found))
