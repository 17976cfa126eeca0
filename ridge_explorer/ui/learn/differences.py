"""Lesson 4: gradients from finite differences."""

from ridge_explorer.experiments.sampled_spectra import SHOWN
from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.lesson import Lesson, stepped
from ridge_explorer.ui.learn.spectra import HEIGHTS, Spectra

_STEPS = {
    f"{step:.5f}".rstrip("0"): step
    for step in (1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2, 1e-1)
}


class DifferencesLesson(Lesson):
    question = "What if the gradients are inexact?"
    text = """
    <p>The same quadratics, with each slope taken from two runs a step h apart:</p>
    <p class="formula">∂f/∂x<sub>i</sub> ≈ (f(x + h e<sub>i</sub>) − f(x)) / h</p>
    <p>That adds the same error, h diag(A)/2, to every gradient. If its length is δ, no √λ moves by
    more than δ. Large eigenvalues hardly notice; those under 4δ², in the red zone, may be mostly
    error.</p>
    <p>The bootstrap cannot see this, because every replicate shares the error.</p>
    """
    to_try = """go from h = 0.00001 to 0.1. Then raise N: the bands shrink around the wrong
    values."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        spectra = self._spectra = Spectra(
            session,
            "differences",
            self._show,
            "Which eigenvalues can be believed?",
            "One in the red zone may happen to be close, but nothing guarantees it, and its "
            "eigenvector is usually wrong.",
            marked=SHOWN - 1,
        )
        self._step = stepped("Step h", 1e-3, _STEPS, self._show)
        controls = [spectra.form.widget, self._step.widget, spectra.runs.widget]
        self.lay_out(controls, spectra.rows, HEIGHTS)
        self._show()
        self.share(self._step, *spectra.controls)

    def _show(self) -> None:
        sampled = self._spectra.sample(self._step.widget.value)
        trusted = ["yes" if k < sampled.n_believable else "no" for k in range(SHOWN)]
        rows = {
            "True": [f"{value:.4g}" for value in sampled.quadratic.eigenvalues[:SHOWN]],
            "Estimated": [f"{value:.4g}" for value in sampled.estimate.eigenvalues[:SHOWN]],
            f"Above 4δ² = {sampled.floor:.3g}?": trusted,
        }
        self._spectra.tabulate("k", rows)
