"""Lesson 7: the paper's three theorems, and the talk's bound for an estimated subspace."""

import numpy as np

from ridge_explorer.experiments.theorems import DIMENSION, check_estimated, check_theorems
from ridge_explorer.plots.lessons.theorems import ClaimPlot, EigenvaluePlot
from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.lesson import Lesson, slider, stepped
from ridge_explorer.ui.parts import Card
from ridge_explorer.ui.wiring import on_move

_DEPARTURES = np.arange(101) / 100
_RUNS = {str(n): n for n in (2, 3, 5, 10, 30, 100, 300)}


class TheoremsLesson(Lesson):
    question = "How tight are the theorems?"
    text = """
    <p>f is a sum of waves in m = 6 Gaussian inputs. t is how far it departs from a ridge.
    At t = 0 it is a ridge with n = 2, and at
    100% none. Let μ be its conditional mean on the active subspace, L bound ‖∇f‖, and
    s² = λ₃ + … + λ₆.</p>
    <p><b>Theorem 1:</b> f is flat along exactly the null space of C. <b>Theorems 2 and 3:</b></p>
    <p class="formula">‖f − μ‖ ≤ s</p>
    <p class="formula">‖∇R‖ ≤ L (2√m + √(m − n)) s</p>
    <p><b>The talk,</b> for a subspace that is off by ε:</p>
    <p class="formula">‖f − μ‖ ≤ ε √(λ₁ + λ₂) + s</p>
    """
    to_try = """slide t to 0 and see everything vanish. Which bound would you trust as an
    estimate of the error?"""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._percent = slider("t in percent", 20, (0, 100), self._mark)
        self._runs = stepped("Gradients for the estimate", 10, _RUNS, self._estimate)
        self._spectrum = EigenvaluePlot("theorems-spectrum")
        self._plots = error, gradient, estimated = (
            ClaimPlot("theorems-error", "‖f − μ‖"),
            ClaimPlot("theorems-gradient", "‖∇R‖", log=True),
            ClaimPlot("theorems-estimated", "‖f − μ‖"),
        )
        figures = self._spectrum.figure, *(plot.figure for plot in self._plots)
        self._cards = [
            Card(session, *words, figure, lines=2)
            for figure, words in zip(figures, _CARDS.items(), strict=True)
        ]
        checked = [check_theorems(t) for t in _DEPARTURES]
        error.show([theorems.error for theorems in checked])
        gradient.show([theorems.gradient for theorems in checked])
        for plot in (error, gradient, estimated):
            on_move(plot.divider, self._drag)
        cards = [card.layout for card in self._cards]
        self.lay_out([self._percent.widget, self._runs.widget], [cards[:2], cards[2:]])
        self._estimate()
        self.share(self._percent, self._runs)

    def _estimate(self) -> None:
        self._estimates = [check_estimated(t, self._runs.widget.value) for t in _DEPARTURES]
        self._plots[2].show([claim for claim, _ in self._estimates])
        self._mark()

    def _drag(self, percent: int) -> None:
        self._percent.widget.value = min(percent, 100)

    def _mark(self) -> None:
        percent = self._percent.widget.value
        theorems, (estimated, distance) = check_theorems(percent / 100), self._estimates[percent]
        claims = theorems.error, theorems.gradient, estimated
        sentences = [plot.mark(percent, c) for plot, c in zip(self._plots, claims, strict=True)]
        sentences[2] += f" The subspace is off by ε = {round(distance, 12):.3g}."
        sentences.insert(0, self._spectrum.show(theorems.eigenvalues, DIMENSION))
        for card, sentence in zip(self._cards, sentences, strict=True):
            card.say(sentence)


_CARDS = {
    "Theorem 1: the null space": "The exact eigenvalues of C. Zeros are hollow, on the floor.",
    "Theorem 2: the error": "The root mean square distance from f to its conditional mean. For "
    "Gaussian inputs the Poincaré constant is 1. Drag the line to change t.",
    "Theorem 3: nearly stationary": "How fast the error R changes as the active subspace turns: "
    "the norm of its gradient on the Grassmann manifold, the set of all such subspaces.",
    "The talk: an estimated subspace": "The error on a subspace estimated from a few gradients. "
    "ε is its distance from the true active subspace.",
}
