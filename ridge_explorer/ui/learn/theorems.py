"""Lesson 7: the paper's three theorems, and the talk's bound for an estimated subspace."""

import numpy as np

from ridge_explorer.experiments.theorems import DIMENSION, check_estimated, check_theorems
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.lessons.theorems import ClaimPlot, EigenvaluePlot
from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.controls import slider, stepped
from ridge_explorer.ui.learn.lesson import PAPER, TALK, Lesson
from ridge_explorer.ui.parts import Card
from ridge_explorer.ui.wiring import on_move

_DEPARTURES = np.arange(101) / 100
_RUNS = {str(n): n for n in (2, 3, 5, 10, 30, 100, 300)}


class TheoremsLesson(Lesson):
    title = "How tight are the theorems?"
    source = f"section 3 of {PAPER}, and slide 27 of {TALK}"
    text = r"""
    <p>Here $f$ is a sum of waves in $m = 6$ Gaussian inputs. The slider $t$ blends an exact ridge
    of $n = 2$ directions, at 0%, into a function with no ridge, at 100%.</p>
    <p>As in lesson 1, $\mathbb{E}$ is the mean, and $C = \mathbb{E}[\nabla f \, \nabla f^{T}]$ has
    eigenvalues $\lambda_1 \ge \cdots \ge \lambda_m$. Its first $n$ eigenvectors span the active
    subspace, and $\mu$ is the best ridge on that. Write $\|f - \mu\|$ for its root mean square
    miss, and $s$ for the slope that it leaves out:</p>
    $$s = \sqrt{\lambda_{n+1} + \cdots + \lambda_m}$$
    <p><b>Theorem 1</b> says that zero eigenvalues mark exactly the directions $w$ that do not
    matter:</p>
    $$C w = 0 \;\iff\; f \text{ is constant along } w$$
    <p><b>Theorem 2</b> says that if little slope is left out, the ridge misses little. Other
    inputs than Gaussian ones put a constant before $s$.</p>
    $$\|f - \mu\| \le s \tag{24}$$
    <p><b>Theorem 3</b> says that the active subspace is then <b>nearly stationary</b>: turning it
    slightly hardly changes the error $R = \tfrac{1}{2} \|f - \mu\|^2$. Let $\|\nabla R\|$ be the
    steepest rate of that change, and let no gradient of $f$ be longer than $L$.</p>
    $$\|\nabla R\| \le L \, (2 \sqrt{m} + \sqrt{m - n}) \, s \tag{25}$$
    <p>Level ground need not be the lowest ground, as lesson 2 shows.</p>
    <p><b>The talk</b> adds that an estimated subspace costs only in proportion to its error
    $\varepsilon$, the sine of its largest angle to the true one:</p>
    $$\|f - \mu\| \le \varepsilon \sqrt{\lambda_1 + \cdots + \lambda_n} + s$$
    """
    notice = (
        ("Theorem 1", "At $t = 0$ four eigenvalues drop to zero, and so does every error."),
        ("Theorem 2", "The measured error stays under the dashed bound, and has its shape."),
        ("Theorem 3", "The axis is logarithmic, so the space between the lines is a large factor."),
        (
            "The talk",
            "More gradients bring it towards that of Theorem 2, most quickly for a small $t$.",
        ),
    )
    question = """A bound is tight if it is near what it bounds. Move $t$ from end to end. Which of
    Theorems 2 and 3 could you use as an estimate?"""
    answer = """Theorem 2, whose bound stays within a factor of 2. That of Theorem 3 is at least 800
    times too large: it explains why the active subspace is a good start, but not how good."""

    def __init__(self, session: Session, key: str) -> None:
        super().__init__(session, key)
        self._percent = slider("t in percent", 20, (0, 100), self._mark)
        self._runs = stepped("Gradients for the talk's estimate", 10, _RUNS, self._estimate)
        self._spectrum = EigenvaluePlot("theorems-spectrum", floor=1e-6)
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
        self.keep(t=self._percent, runs=self._runs)

    def _estimate(self) -> None:
        self._estimates = [check_estimated(t, self._runs.value) for t in _DEPARTURES]
        self._plots[2].show([claim for claim, _ in self._estimates])
        self._mark()

    def _drag(self, percent: int) -> None:
        self._percent.widget.value = min(percent, 100)

    def _mark(self) -> None:
        percent = self._percent.value
        theorems, (estimated, distance) = check_theorems(percent / 100), self._estimates[percent]
        claims = theorems.error, theorems.gradient, estimated
        sentences = [plot.mark(percent, c) for plot, c in zip(self._plots, claims, strict=True)]
        sentences[2] += f" The subspace is off by ε = {round(distance, 12):.3g}."
        sentences.insert(0, self._show_spectrum(theorems.eigenvalues))
        for card, sentence in zip(self._cards, sentences, strict=True):
            card.say(sentence)

    def _show_spectrum(self, eigenvalues: Array) -> str:
        if zeros := self._spectrum.show(eigenvalues):
            return f"{zeros} eigenvalues are zero, so f is flat along {zeros} directions."
        share = eigenvalues[DIMENSION:].sum() / eigenvalues.sum()
        return f"None is zero. Those after the first {DIMENSION} are {100 * share:.3g}% of the sum."


_CARDS = {
    "Theorem 1: zero eigenvalues": "The exact eigenvalues of C. Zeros are hollow, on the floor.",
    "Theorem 2: the error": "The root mean square distance from f to its conditional mean. "
    "Drag the line to change t.",
    "Theorem 3: nearly stationary": "How fast the error R changes as the active subspace turns: "
    "the norm of its gradient on the Grassmann manifold, the set of all such subspaces.",
    "The talk: an estimated subspace": "The error on a subspace estimated from a few gradients. "
    "ε is its distance from the true active subspace.",
}
