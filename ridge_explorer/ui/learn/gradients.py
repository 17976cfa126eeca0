"""Lesson 3: how many gradients an estimate needs."""

from ridge_explorer.experiments.sampled_spectra import SHOWN
from ridge_explorer.state.session import Session
from ridge_explorer.theory.bounds import distance_bound, miss_probability, runs_needed
from ridge_explorer.ui.learn.lesson import TALK, Lesson
from ridge_explorer.ui.learn.spectra import HEIGHTS, Spectra

_ACCURACY = 0.5


class GradientsLesson(Lesson):
    title = "How many gradients are enough?"
    source = f"slides 11 to 19 of {TALK}"
    text = r"""
    <p>The matrix $C$ of lesson 1 is a mean. In practice we average the gradients $\nabla f_j$ of
    $N$ random runs. A hat marks such an estimate:</p>
    $$\hat{C} = \frac{1}{N} \sum_{j=1}^{N} \nabla f_j \, \nabla f_j^{T}$$
    <p>To check it we need a known answer. Let $A$ be a fixed symmetric matrix, and let $m = 10$
    inputs $x$ be uniform from −1 to 1. Then</p>
    $$f = \tfrac{1}{2} x^{T} A x \quad \text{has} \quad C = A^2 / 3$$
    <p>The three buttons choose $A$, and so the eigenvalues $\lambda_1 \ge \cdots \ge \lambda_m$ of
    $C$. A <b>gap</b> is a large drop from one, $\lambda_n$, to the next. The first $n$ eigenvectors
    span the <b>active subspace</b>. Its error, or distance from the truth, is the sine of the
    largest angle between the two, from 0 to 1.</p>
    <p>When the truth is unknown, the <b>bootstrap</b> stands in: draw $N$ of the same gradients
    again, allowing repeats, and see how much the estimate moves.</p>
    <h2>The talk's bounds</h2>
    <p>Let $L$ be the greatest length of a gradient, and $\varepsilon$ a relative error. The
    probability that $\hat{\lambda}_k$ is off by that much falls exponentially with $N$. With
    $r = N \lambda_k \varepsilon^2 / (4 L^2)$, it is at most</p>
    $$k \, e^{-r \lambda_k / \lambda_1} + (m - k + 1) \, e^{-r}$$
    <p>So small eigenvalues need many runs, but more inputs cost only a logarithm. Up to a constant,
    it is enough to take</p>
    $$N = \frac{L^2 \lambda_1 \,\ln\,m}{\lambda_k^2 \, \varepsilon^2}$$
    <p>A subspace is well determined if a gap follows it. With the $\varepsilon$ that $N$ runs give
    for $k = 1$, its error is probably at most</p>
    $$\frac{4 \lambda_1 \varepsilon}{\lambda_n - \lambda_{n+1}}$$
    """
    notice = (
        (
            "Eigenvalues",
            "Just 28 gradients give each to about a factor of 2, even the smallest.",
        ),
        (
            "Error of the subspace",
            "It dips at a gap. The bootstrap finds the dip without the truth.",
        ),
        ("The table", "The bounds hold, but ask for far more runs than were needed."),
    )
    question = """Choose “Gap after 3”, with 28 gradients. Which subspace is known best? Would the
    bound have told you?"""
    answer = """The one with $n = 3$, just before the gap: it is off by about 0.002. Its bound is
    above 1, and so says nothing. Choose $n$ by the gap, and judge it by the bootstrap."""

    def __init__(self, session: Session, key: str) -> None:
        super().__init__(session, key)
        spectra = self._spectra = Spectra(
            session,
            "gradients",
            self._show,
            "The talk's bounds beside what happened",
            "The talk leaves a constant open in the number of runs; here it is 1. "
            "A bound of 1 or more on a probability or a distance says nothing.",
        )
        self.lay_out([spectra.quadratic.widget, spectra.sampling], spectra.rows, HEIGHTS)
        self._show()
        self.keep(**spectra.settings)

    def _show(self) -> None:
        sampled = self._spectra.sample()
        known = sampled.quadratic.eigenvalues, sampled.quadratic.lipschitz
        n_runs = sampled.estimate.n_runs
        probabilities = miss_probability(*known, n_runs, _ACCURACY)[:SHOWN]
        needed, distances = runs_needed(*known, _ACCURACY), distance_bound(*known, n_runs)
        rows = {
            "Eigenvalue's error": [f"{error:.1%}" for error in sampled.relative_errors],
            f"Bound on the probability of a {_ACCURACY:.0%} error": [
                f"{p:.3g}" for p in probabilities
            ],
            f"Runs the bound asks for, at ε = {_ACCURACY:.0%}": [
                f"{n:.3g}" for n in needed[:SHOWN]
            ],
            "Subspace's error": [f"{distance:.3g}" for distance in sampled.distances],
            "Bound on it": [f"{bound:.3g}" for bound in distances[:SHOWN]],
        }
        self._spectra.tabulate("k or n", rows)
