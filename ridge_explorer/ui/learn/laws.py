"""Lesson 9: physical laws as ridges in the logarithms."""

import numpy as np

from ridge_explorer.experiments.laws import LAWS, N_RUNS, LawRuns, sample_law
from ridge_explorer.plots.lessons.laws import LawPlots
from ridge_explorer.plots.lessons.theorems import EigenvaluePlot
from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.controls import choice, stepped
from ridge_explorer.ui.learn.lesson import Lesson
from ridge_explorer.ui.parts import Card

_FACTORS = {f"{factor:g}": factor for factor in (1.1, 1.25, 1.5, 2, 2.5, 3)}
_CARDS = {
    "Eigenvalues": "Those of C, as fractions of the first. Zeros are hollow, on the floor.",
    "The first eigenvector": "It is scaled so that ρ has weight 1. Crosses are the exponents of "
    "the nearest product of powers of the inputs that has no units.",
    "The shadow plot": "The runs are the same with and without logarithms. Each input, or its "
    "logarithm, is scaled to run from −1 to 1.",
}


class LawsLesson(Lesson):
    title = "Why are physical laws ridges?"
    source = """Constantine, del Rosario and Iaccarino, <i>Many physical laws are ridge
    functions</i>, arXiv:1605.07974 (2016)"""
    text = r"""
    <p>A law cannot depend on our choice of units. <b>Buckingham's Pi theorem</b> says what
    follows: an output without units depends on its $m$ inputs only through $m - k$ products of
    their powers that have no units either. Here $k$ counts the independent units, which are three:
    mass, length and time.</p>
    <p>A fluid of density $\rho$ and viscosity $\eta$ flows at speed $V$ past a <b>sphere</b> of
    diameter $D$. These four inputs leave one product, the Reynolds number $\mathrm{Re}$. The output
    $f$ is the drag coefficient, by White's formula:</p>
    $$\mathrm{Re} = \rho V D / \eta$$
    $$f = \frac{24}{\mathrm{Re}} + \frac{6}{1 + \sqrt{\mathrm{Re}}} + 0.4$$
    <p>Logarithms turn a product into a weighted sum, whose weights are the exponents:</p>
    $$\ln\,\mathrm{Re} = \ln\,\rho + \ln\,V + \ln\,D - \ln\,\eta$$
    <p>So in the logarithms $f$ is exactly a ridge, and the matrix
    $C = \mathbb{E}[\nabla f \, \nabla f^{T}]$ of lesson 1 finds the product from gradients
    alone.</p>
    <p>A <b>pipe</b> of diameter $D$ has a fifth input, the roughness $e$ of its wall, and so a
    second product, $e/D$. Its $f$ is the friction factor, by Haaland's formula:</p>
    $$\frac{1}{\sqrt{f}} = -1.8 \,\log_{10} \left[ \left( \frac{e/D}{3.7} \right)^{1.11}
    + \frac{6.9}{\mathrm{Re}} \right]$$
    <p>If your own inputs are positive and span wide ranges, try their logarithms.</p>
    """
    notice = (
        ("Eigenvalues", "With logarithms, all but $m - k$ of them drop to zero."),
        (
            "The first eigenvector",
            "With logarithms, its weights are exponents that cancel the units.",
        ),
        (
            "The shadow plot",
            "The sphere's cloud becomes one curve. Over narrow ranges it nearly is "
            "one without logarithms, because any smooth function is then almost linear.",
        ),
    )
    question = """How many directions does the pipe need without logarithms, and how many with
    them? Does either count change with the range of the inputs?"""
    answer = r"""It needs all five without logarithms, and exactly $5 - 3 = 2$ with them, over
    every range. A narrow range makes the later eigenvalues small, but only the logarithms make
    three of them zero."""

    def __init__(self, session: Session, key: str) -> None:
        super().__init__(session, key)
        self._law = choice({"sphere": "Drag on a sphere", "pipe": "Friction in a pipe"}, self._show)
        self._inputs = choice({"plain": "Inputs as they are", "log": "Logarithms"}, self._show)
        self._factor = stepped("Inputs vary up and down by a factor of", 3, _FACTORS, self._show)
        self._spectrum, self._plots = EigenvaluePlot("laws-spectrum", floor=1e-9), LawPlots()
        figures = self._spectrum.figure, self._plots.weights, self._plots.shadow
        self._cards = [
            Card(session, *words, figure, lines=2)
            for figure, words in zip(figures, _CARDS.items(), strict=True)
        ]
        cards = [card.layout for card in self._cards]
        controls = self._law.widget, self._inputs.widget, self._factor.widget
        self.lay_out(controls, [cards[:2], cards[2:]])
        self._show()
        self.keep(law=self._law, inputs=self._inputs, factor=self._factor)

    def _show(self) -> None:
        logarithms = self._inputs.value == "log"
        runs = sample_law(LAWS[self._law.value], self._factor.value, logarithms=logarithms)
        self._plots.show(runs, logarithms)
        m = len(runs.eigenvalues)
        needed = m - self._spectrum.show(runs.eigenvalues)
        self._cards[0].say(
            f"{needed} of the {m} eigenvalues {'is' if needed == 1 else 'are'} above zero, so f "
            + (f"is an exact ridge with n = {needed}." if needed < m else "is not an exact ridge.")
        )
        self._cards[1].say(
            f"These weights are the exponents of {_product(runs)}, which has no units."
            if logarithms
            else "These weigh the inputs themselves, so they are not exponents."
        )
        left = runs.eigenvalues[1:].sum() / runs.eigenvalues.sum()
        self._cards[2].say(
            f"All {N_RUNS} runs lie on one curve."
            if needed == 1
            else f"The {N_RUNS} runs scatter about a curve: {100 * left:.2g}% of the mean squared "
            "slope lies in other directions."
        )


def _product(runs: LawRuns) -> str:
    factors = zip(runs.law.groups, runs.powers, strict=True)
    return " times ".join(
        name if np.isclose(power, 1) else f"{name} to the power {power:.2f}".replace("-", "−")
        for name, power in factors
    )
