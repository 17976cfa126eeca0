"""Lesson 1: what a ridge is."""

from ridge_explorer.experiments.sweep import shape_sweep
from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.angle_sweep import AngleSweep
from ridge_explorer.ui.learn.controls import choice
from ridge_explorer.ui.learn.lesson import PAPER, Lesson


class RidgeLesson(Lesson):
    title = "What is a ridge?"
    source = f"sections 1 to 3 of {PAPER}"
    text = r"""
    <p>Let $f$ be an output of two Gaussian inputs $x = (x_1, x_2)$. Choose a direction
    $u = (\cos\,\alpha, \sin\,\alpha)$ by its angle $\alpha$. A run's coordinate along it is
    $y = u^{T} x$. We call $f$ a <b>ridge function</b> if, for some $u$ and some curve $g$,</p>
    $$f(x) = g(u^{T} x)$$
    <p>It is then flat across $u$, like a long mountain ridge, and one number does the work of all
    the inputs.</p>
    <p>Write $\mathbb{E}$ for the mean over the inputs. For any direction, the best curve is the
    <b>conditional mean</b> $\mu$, the mean of $f$ over all runs with the same $y$. The <b>error</b>
    $R$ is half of the mean square that it misses:</p>
    $$\mu(y) = \mathbb{E}[\, f \mid u^{T} x = y \,] \tag{7}$$
    $$R = \tfrac{1}{2} \, \mathbb{E}[(f - \mu)^2] \tag{11}$$
    <p>With many inputs nobody can try every direction, so we ask the gradient $\nabla f$, the
    column of the slopes of $f$. The <b>active direction</b> is the first eigenvector of</p>
    $$C = \mathbb{E}[\nabla f \, \nabla f^{T}] \tag{22}$$
    <p>Each eigenvalue, $\lambda_1 \ge \lambda_2$, is the mean squared slope along its
    eigenvector.</p>
    """
    notice = (
        (
            "The function",
            "A ridge has straight, parallel bands, which the dashed active direction crosses. The "
            "orange line is your direction.",
        ),
        ("Its shadow", "The cloud of runs narrows as you turn towards the active direction."),
        ("The error at every angle", "For a ridge, $R$ falls to zero at the red triangle."),
    )
    question = """For which of the three functions can you turn the cloud into one curve, and at
    what angle? How do the eigenvalues tell you without any turning?"""
    answer = r"""Only for the ridge, at 37°, and only there is $\lambda_2 = 0$. The near ridge has a
    small $\lambda_2$, and leaves a thin band at 127°. The bowl $x_1^2 + x_2^2$ has equal
    eigenvalues, and looks the same from every angle."""

    def __init__(self, session: Session, key: str) -> None:
        super().__init__(session, key)
        view = self._view = AngleSweep(session, key, angle=110, half_width=2.5, trap=False)
        self._shape = choice({"ridge": "Ridge", "near": "Near ridge", "bowl": "Bowl"}, self._show)
        self.lay_out([self._shape.widget, view.angle.widget, view.buttons], view.rows)
        self._show()
        self.keep(function=self._shape, angle=view.angle)

    def _show(self) -> None:
        sweep = shape_sweep(self._shape.value)
        first, second = sweep.eigenvalues.round(12)
        meaning = "The dashed line is the active direction."
        if not sweep.has_direction:
            meaning = "They are equal, so no direction is active."
        self._view.show(sweep, f"The eigenvalues of C are {first:.3g} and {second:.3g}. {meaning}")
