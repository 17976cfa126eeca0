"""Lesson 4: gradients from finite differences."""

from ridge_explorer.experiments.sampled_spectra import SHOWN
from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.controls import stepped
from ridge_explorer.ui.learn.lesson import TALK, Lesson
from ridge_explorer.ui.learn.spectra import HEIGHTS, Spectra

_STEPS = {
    f"{step:.5f}".rstrip("0"): step
    for step in (1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2, 1e-1)
}


class DifferencesLesson(Lesson):
    title = "What if the gradients are inexact?"
    source = f"slides 20 to 25 of {TALK}"
    text = r"""
    <p>Many solvers give no gradient. A <b>finite difference</b> then takes the slope along input
    $i$ from a second run, a step $h$ away along that input's unit vector $e_i$:</p>
    $$\frac{\partial f}{\partial x_i} \approx \frac{f(x + h e_i) - f(x)}{h}$$
    <p>We use lesson 3's quadratics, $f = \tfrac{1}{2} x^{T} A x$ with a symmetric matrix $A$, and
    estimate the eigenvalues $\lambda_k$ of $C$ from $N$ gradients. Slope $i$ is now too large by
    $h A_{ii} / 2$, so every gradient has the same error, of length</p>
    $$\delta = \frac{h}{2} \sqrt{A_{11}^2 + \cdots + A_{10,10}^2}$$
    <p>An estimate misses the truth for two reasons. Few runs give a <b>sampling error</b>, even in
    the estimate $\hat{\lambda}_k$ from exact gradients. The differences then move that to
    $\tilde{\lambda}_k$, and only this second move is limited by $\delta$:</p>
    $$\left| \sqrt{\tilde{\lambda}_k} - \sqrt{\hat{\lambda}_k} \right| \le \delta$$
    <p>Large eigenvalues hardly notice. Under $4\delta^2$, in the <b>red zone</b>, more than half of
    the square root may be error.</p>
    """
    notice = (
        ("Eigenvalues", "The red zone rises with $h$, and dots inside it can leave their crosses."),
        (
            "Error of the subspace",
            "Once it takes in a red eigenvalue, it can be wholly wrong. "
            "The bootstrap reuses the gradients, so it cannot see an error that they all share.",
        ),
        ("The table", r"The first two rows differ by sampling error. No move is above $\delta$."),
    )
    question = """With “Steady decay” and $h = 0.1$, how many eigenvalues can be believed? Do 5,000
    gradients rescue the others?"""
    answer = """Two, however many gradients there are. More runs narrow the bands around the wrong
    values. Only a smaller step helps: at $h = 0.00001$ all six are clear of the red zone."""

    def __init__(self, session: Session, key: str) -> None:
        super().__init__(session, key)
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
        controls = [spectra.quadratic.widget, self._step.widget, spectra.sampling]
        self.lay_out(controls, spectra.rows, HEIGHTS)
        self._show()
        self.keep(step=self._step, **spectra.settings)

    def _show(self) -> None:
        sampled = self._spectra.sample(self._step.value)
        trusted = ["yes" if k < sampled.n_believable else "no" for k in range(SHOWN)]
        rows = {
            "True λ": [f"{value:.4g}" for value in sampled.quadratic.eigenvalues[:SHOWN]],
            "From exact gradients": [f"{value:.4g}" for value in sampled.without_noise],
            "From differences": [f"{value:.4g}" for value in sampled.estimate.eigenvalues[:SHOWN]],
            f"Move of √λ between those two; δ = {sampled.noise**0.5:.2g}": [
                f"{shift:.2g}" for shift in sampled.shifts
            ],
            f"Above 4δ² = {sampled.floor:.3g}?": trusted,
        }
        self._spectra.tabulate("k", rows)
