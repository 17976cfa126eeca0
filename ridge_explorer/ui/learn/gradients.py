"""Lesson 3: how many gradients an estimate needs."""

from ridge_explorer.experiments.sampled_spectra import SHOWN
from ridge_explorer.state.session import Session
from ridge_explorer.theory.bounds import distance_bound, miss_probability, runs_needed
from ridge_explorer.ui.learn.lesson import Lesson
from ridge_explorer.ui.learn.spectra import HEIGHTS, Spectra

_ACCURACY = 0.5


class GradientsLesson(Lesson):
    question = "How many gradients are enough?"
    text = """
    <p>For f = x<sup>T</sup>Ax/2, uniform on [−1, 1]<sup>10</sup>, we know that C = A²/3, so
    estimates can be checked.</p>
    <p>If the N runs are independent and ‖∇f‖ ≤ L, the talk's bounds say that λ<sub>k</sub> is
    probably within a fraction ε once</p>
    <p class="formula">N ≳ L² λ₁ log m / (λ<sub>k</sub> ε)²</p>
    <p>and, for a small ε and N ≳ L² log m / (λ₁ ε²), that the subspace is off by at most</p>
    <p class="formula">4 λ₁ ε / (λ<sub>n</sub> − λ<sub>n+1</sub>)</p>
    <p>The m inputs count only through log m.</p>
    """
    to_try = """move the gap, and watch the dip in the subspace error follow it. Compare the runs
    that the bounds ask for with what 28 already give."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        spectra = self._spectra = Spectra(
            session,
            "gradients",
            self._show,
            "The talk's bounds beside what happened",
            "The talk leaves a constant open in each ≳; here it is 1. L is the largest gradient "
            "on the cube. A bound of 1 or more on a chance or a distance says nothing.",
        )
        self.lay_out(
            [spectra.form.widget, spectra.runs.widget, spectra.redraw], spectra.rows, HEIGHTS
        )
        self._show()
        self.share(*spectra.controls)

    def _show(self) -> None:
        sampled = self._spectra.sample()
        known = sampled.quadratic.eigenvalues, sampled.quadratic.lipschitz
        n_runs = sampled.estimate.n_runs
        chances = miss_probability(*known, n_runs, _ACCURACY)[:SHOWN]
        needed, distances = runs_needed(*known, _ACCURACY), distance_bound(*known, n_runs)
        rows = {
            "Eigenvalue's error": [f"{error:.1%}" for error in sampled.relative_errors],
            f"Bound on the chance of a {_ACCURACY:.0%} error": [f"{p:.3g}" for p in chances],
            f"Runs the bound asks for, at ε = {_ACCURACY:.0%}": [
                f"{n:.3g}" for n in needed[:SHOWN]
            ],
            "Subspace's error": [f"{distance:.3g}" for distance in sampled.distances],
            "Bound on it": [f"{bound:.3g}" for bound in distances[:SHOWN]],
        }
        self._spectra.tabulate("k or n", rows)
