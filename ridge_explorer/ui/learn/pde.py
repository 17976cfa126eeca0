"""Lesson 8: the talk's Poisson problem with 100 inputs."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ridge_explorer.experiments import pde
from ridge_explorer.models.catalogue import CORRELATION_LENGTHS
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.lessons.pde import PdePlots
from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.lesson import Lesson, choice, slider
from ridge_explorer.ui.parts import Card

Stage = tuple[pde.PdeRuns, pde.ActiveKriging | None, Array | None]


class PdeLesson(Lesson):
    question = "Does it work with 100 inputs?"
    text = """
    <p class="formula">−∇·(a ∇u) = 1, &nbsp; log a = Σ θ<sub>i</sub> γ<sub>i</sub> φ<sub>i</sub></p>
    <p>Heat spreads through a square of random conductivity a. Three sides are held at u = 0; the
    right one is insulated, and f is its mean temperature.</p>
    <p>The 100 Gaussian inputs θ weigh the Karhunen–Loève modes of a field with correlation
    length β. One adjoint solve gives all 100 slopes, and 300 such gradients give the active
    direction.</p>
    """
    to_try = """shorten the correlation. The field now needs all its modes; does f? How few runs
    does the one variable need?"""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._runs: pde.PdeRuns | None = None
        plots = self._plots = PdePlots()
        lengths = {f"{k.capitalize()}: β = {beta:g}": k for k, beta in CORRELATION_LENGTHS.items()}
        self._length = choice(lengths, self._compute)
        self._run = slider("Run shown", 1, (1, 100), self._show_fields)
        self._sites = slider("Runs along the active variable", 5, (3, 9), self._compute)
        self._cards = {
            name: Card(session, *words, getattr(plots, name), lines=2)
            for name, words in _CARDS.items()
        }
        cards = [card.layout for card in self._cards.values()]
        self.lay_out(
            [self._length.widget, self._run.widget, self._sites.widget], [cards[:3], cards[3:]]
        )
        self._stage = session.result("Kriging")
        self._stage.watch(self._show)
        self._compute()
        self.share(self._length, self._run, self._sites)

    def _compute(self) -> None:
        request = self._length.widget.value, self._sites.widget.value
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
                f"{len(active.sites)} runs along the active direction give the curve. "
                f"It is tested on {pde.N_TEST} others."
            )
            if full is not None:
                self._plots.show_full(runs, full)
                self._cards["comparison"].say(
                    f"Error: {reduced} with 1 variable and {len(active.sites)} runs; "
                    f"{runs.test_error(full):.1%} with 100 inputs and {pde.N_TRAINING} runs."
                )

    def _show_runs(self, runs: pde.PdeRuns) -> None:
        self._plots.show_runs(runs)
        self._show_fields()
        field, active = runs.problem.field.eigenvalues, runs.eigenvalues
        self._cards["spectra"].say(
            f"λ₁/λ₂ is {active[0] / active[1]:,.0f} for the active subspace, and only "
            f"{field[0] / field[1]:.3g} for the field's expansion."
        )
        self._cards["weights"].say(
            f"The first input holds {runs.direction[0] ** 2:.0%} of the direction; "
            f"{np.sum(np.abs(runs.direction) > 0.05)} weights are above 0.05."
        )

    def _show_fields(self) -> None:
        if runs := self._runs:
            run = self._run.widget.value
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
    "coefficient": ("The field log a", "One draw of the 100 inputs, summed into a field."),
    "solution": ("The solution u", "Solved now, with 48 × 48 bilinear finite elements."),
    "spectra": (
        "Two spectra",
        "The expansion's eigenvalues say how many inputs the field needs. The active ones say "
        "how many combinations of them the output needs.",
    ),
    "weights": ("The first eigenvector", "How much each mode counts in the active variable."),
    "shadow": ("The shadow plot", "Kriging is Gaussian process regression."),
    "comparison": (
        "Kriging, two ways",
        "Predictions at the test runs; the diagonal is perfect. The error is the root mean "
        "square miss over the standard deviation of f.",
    ),
}
