"""Lesson 8: the talk's Poisson problem with 100 inputs."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ridge_explorer.experiments import pde
from ridge_explorer.models.catalogue import CORRELATION_LENGTHS
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.lessons.pde import PdePlots
from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.controls import choice, slider
from ridge_explorer.ui.learn.lesson import TALK, Lesson
from ridge_explorer.ui.parts import Card

Stage = tuple[pde.PdeRuns, pde.ActiveKriging | None, Array | None]


class PdeLesson(Lesson):
    title = "Does it work with 100 inputs?"
    source = f"slides 28 to 30 of {TALK}"
    text = r"""
    <p>A square plate is heated evenly. At the point $s = (s_1, s_2)$ it has conductivity $a$, and
    its temperature $u$ solves the partial differential equation (PDE)</p>
    $$-\nabla \cdot (a \nabla u) = 1$$
    <p>Three sides are held at $u = 0$. The right side is insulated, and the output $f$ is its mean
    temperature.</p>
    <p>The conductivity is random, and alike at points closer than the <b>correlation length</b>
    $\beta$. Such a field is a sum of fixed patterns $\phi_i$, its <b>Karhunen–Loève modes</b>,
    which run from broad to fine like the terms of a Fourier series. Mode $i$ has a fixed size
    $\gamma_i$ and a Gaussian weight $x_i$. These weights are our 100 inputs:</p>
    $$\ln\,a(s) = \sum_{i=1}^{100} x_i \, \gamma_i \, \phi_i(s)$$
    <p>One extra solve, the <b>adjoint</b>, gives all 100 slopes of a run. From 300 such runs we
    estimate the matrix $C$ of lesson 1. The <b>active variable</b> is the coordinate along its
    first eigenvector.</p>
    <p><b>Kriging</b>, or Gaussian process regression, passes a smooth surface through runs. We
    compare kriging on the active variable, from a few more runs, with kriging on all the inputs,
    from 500. Counting the adjoints, the first takes over 600 solves, so it is no cheaper. The error
    is the root mean square miss on 100 other runs, over the standard deviation of $f$.</p>
    """
    notice = (
        ("Kriging, two ways", "The nearer the diagonal, the better the predictions."),
        ("The shadow plot", "Runs that differ in 100 inputs fall close to one curve."),
        ("Two spectra", r"The eigenvalues of $C$ fall far faster than the field's, $\gamma_i^2$."),
        ("The first eigenvector", r"For a long $\beta$, a few broad modes carry most of it."),
        ("The field", r"It is smooth for a long $\beta$, and mottled for a short one."),
        ("The temperature", "It is smooth either way, since heat averages over fine detail."),
    )
    question = """Shorten the correlation, so that the field needs all its modes. Is one variable
    still enough for $f$? Does it still beat kriging on all the inputs?"""
    answer = """One variable still gives an error of about 11%. But $f$ is now almost linear, so
    kriging on all the inputs does as well. The active variable wins when $f$ is curved, as with the
    long correlation: about 10% against 59%."""

    def __init__(self, session: Session, key: str) -> None:
        super().__init__(session, key)
        self._runs: pde.PdeRuns | None = None
        plots = self._plots = PdePlots()
        lengths = {k: f"{k.capitalize()}: β = {beta:g}" for k, beta in CORRELATION_LENGTHS.items()}
        self._length = choice(lengths, self._compute)
        self._run = slider("Run whose field is shown", 1, (1, 100), self._show_fields)
        self._sites = slider("Runs along the active variable", 5, (3, 9), self._compute)
        self._cards = {
            name: Card(session, *words, getattr(plots, name), lines=2)
            for name, words in _CARDS.items()
        }
        cards = [card.layout for card in self._cards.values()]
        self.lay_out(
            [self._length.widget, self._run.widget, self._sites.widget],
            [cards[:3], cards[3:]],
            widths="8fr 5fr 5fr",
        )
        self._stage = session.result("Kriging")
        self._stage.watch(self._show)
        self._compute()
        self.keep(length=self._length, run=self._run, sites=self._sites)

    def _compute(self) -> None:
        request = self._length.value, self._sites.value
        self._stage.ask(request, partial(_stages, *request), cached=False)

    def _show(self) -> None:
        if self._stage.value is None or self._stage.error:
            self._cards["comparison"].say(self._stage.message)
            return
        runs, active, full = self._stage.value
        if runs is not self._runs:
            self._runs = runs
            self._show_runs(runs)
        if active:
            self._plots.show_active(runs, active)
            reduced = f"{runs.test_error(active.predicted):.1%}"
            self._cards["shadow"].say(
                f"Kriging passes through {len(active.sites)} runs, and is tested on {pde.N_TEST}."
            )
            if full is not None:
                self._plots.show_full(runs, full)
                self._cards["comparison"].say(
                    f"One variable misses by {reduced}, from {pde.N_GRADIENTS} runs with gradients "
                    f"and {len(active.sites)} more. All 100 inputs miss by "
                    f"{runs.test_error(full):.1%}, from {pde.N_TRAINING} runs."
                )

    def _show_runs(self, runs: pde.PdeRuns) -> None:
        self._plots.show_runs(runs)
        self._show_fields()
        field, active = runs.problem.field.eigenvalues, runs.eigenvalues
        self._cards["spectra"].say(
            f"λ₁/λ₂ is {active[0] / active[1]:,.0f} for C, and only "
            f"{field[0] / field[1]:.3g} for the field."
        )
        self._cards["weights"].say(
            f"The first input holds {runs.direction[0] ** 2:.0%} of the direction; "
            f"{np.sum(np.abs(runs.direction) > 0.05)} weights are above 0.05."
        )

    def _show_fields(self) -> None:
        if runs := self._runs:
            run = self._run.value
            fields = runs.fields(run - 1)
            self._plots.show_fields(fields)
            low, high = np.exp([fields[0].min(), fields[0].max()])
            self._cards["coefficient"].say(f"In run {run}, a goes from {low:.3g} to {high:.3g}.")
            self._cards["solution"].say(f"Its mean on the right is f = {runs.values[run - 1]:.4g}.")


def _stages(name: str, n_sites: int) -> Iterator[Stage]:
    runs = pde.pde_runs(name)
    yield runs, None, None
    active = pde.active_kriging(name, n_sites)
    yield runs, active, None
    yield runs, active, pde.full_kriging(name)


_CARDS = {
    "comparison": ("Kriging, two ways", "Predictions at the test runs; the diagonal is perfect."),
    "shadow": ("The shadow plot", "The test runs, and kriging on the active variable alone."),
    "spectra": (
        "Two spectra",
        "The field's eigenvalues say how many inputs it needs. Those of C say how many "
        "combinations of them the output needs.",
    ),
    "weights": ("The first eigenvector", "How much each mode counts in the active variable."),
    "coefficient": ("The field ln a", "One draw of the 100 inputs, summed into a field."),
    "solution": ("The temperature u", "Solved now, with 48 × 48 bilinear finite elements."),
}
