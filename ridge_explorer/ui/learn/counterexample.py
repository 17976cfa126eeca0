"""Lesson 2: the counterexample of the paper's section 4.1."""

import numpy as np

from ridge_explorer.experiments.counterexample import counterexample_sweep
from ridge_explorer.models.counterexample import Counterexample
from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.angle_sweep import AngleSweep
from ridge_explorer.ui.learn.controls import choice, side_by_side, slider, stepped
from ridge_explorer.ui.learn.lesson import PAPER, Lesson

_FREQUENCIES = {f"{k / 4:g}π": k / 4 for k in range(1, 49)}


class CounterexampleLesson(Lesson):
    title = "Can the active direction be wrong?"
    source = f"section 4.1 and Figure 1 of {PAPER}"
    text = r"""
    <p>Take two Gaussian inputs, a slope $a$ along $x_1$, and a ripple of frequency $\omega$ along
    $x_2$. The paper has $a = 5$ and $\omega = 10\pi$.</p>
    $$f = a x_1 + \sin(\omega x_2) \tag{26}$$
    <p>As in lesson 1, $\mathbb{E}$ is the mean, $\mu$ is the best curve along the direction at
    angle $\alpha$, and $R$ is its error:</p>
    $$R = \tfrac{1}{2} \, \mathbb{E}[(f - \mu)^2] \tag{11}$$
    <p>The paper's <b>heuristic</b>, or rule of thumb, is to start from the active direction, the
    first eigenvector of $C = \mathbb{E}[\nabla f \, \nabla f^{T}]$, and to go downhill in $R$. For
    a fast ripple,</p>
    $$C \approx \begin{bmatrix} a^2 & 0 \\ 0 & \omega^2/2 \end{bmatrix} \tag{27}$$
    <p>The ripple is steep but never higher than 1. Gradients see only its steepness, and choose
    $x_2$, although a ridge along $x_1$ misses far less.</p>
    <p>The paper takes its means by <b>quadrature</b>, a weighted sum over a grid of nodes. Its
    nodes are too far apart to follow the ripple, so it prints 526.4 for the exact
    $\omega^2/2 = 493.48$. The conclusion is the same.</p>
    """
    notice = (
        (
            "The function",
            "The colour changes most from left to right, yet the dashed line is upright.",
        ),
        ("Its shadow", "The runs form a thin band at 0°, and a shapeless cloud at 90°."),
        ("The error at every angle", "The active direction is near the very top."),
        (
            "Close up",
            "It sits in a small dip. From the shaded angles, its <b>basin</b>, going downhill ends "
            "in the same place. Press Descend at 88°, and again at 85°.",
        ),
    )
    question = r"""With $a = 5$, what is the highest frequency on the slider at which the heuristic
    still works? Which two numbers change places there?"""
    answer = r"""It is $2.25\pi$. Just above it, at $\omega = a\sqrt{2}$, the ripple's mean squared
    slope $\omega^2/2$ passes $a^2$, and the active direction jumps from 0° to 90°."""

    def __init__(self, session: Session, key: str) -> None:
        super().__init__(session, key)
        view = self._view = AngleSweep(session, key, angle=45, half_width=0.5, trap=True)
        self._slope = slider("Slope a", 5, (1, 25), self._show)
        self._frequency = stepped("Frequency ω", 10.0, _FREQUENCIES, self._show)
        self._means = choice(
            {"exact": "Exact means", "paper": "The paper's quadrature"}, self._show
        )
        shape = side_by_side(self._slope.widget, self._frequency.widget)
        self.lay_out([view.angle.widget, shape, self._means.widget, view.buttons], view.rows)
        self._show()
        self.keep(slope=self._slope, frequency=self._frequency, means=self._means, angle=view.angle)

    def _show(self) -> None:
        f = Counterexample(self._slope.value, np.pi * self._frequency.value)
        sweep = exact = counterexample_sweep(f)
        source = "The eigenvalues of C are"
        remark = "The dashed line is the active direction."
        if self._means.value == "paper":
            sweep = counterexample_sweep(f, as_in_paper=True)
            source, miss = "The paper's 101 nodes give", np.abs(sweep.errors - exact.errors).max()
            found = f"are off by up to {miss:.3g}" if miss > 1e-9 else "are enough"
            remark = f"Its 301 nodes for R {found}."
        first, second = sweep.eigenvalues
        self._view.show(sweep, f"{source} {first:.5g} and {second:.5g}. {remark}")
