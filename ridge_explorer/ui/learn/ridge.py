"""Lesson 1: what a ridge is."""

from ridge_explorer.experiments.sweep import SHAPES, shape_sweep
from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.lesson import Lesson, choice
from ridge_explorer.ui.learn.turntable import Turntable
from ridge_explorer.ui.parts import toolbar


class RidgeLesson(Lesson):
    question = "What is a ridge?"
    text = """
    <p>A ridge function changes along a few directions and is flat along all the others:</p>
    <p class="formula">f(x) = g(U<sup>T</sup>x)</p>
    <p>Seen from the right angle, its runs fall on one curve, and the inputs collapse to one
    number. From any other angle they are a cloud.</p>
    <p>With many inputs nobody can search by hand, so we ask the gradients. The <b>active
    direction</b> is the first eigenvector of</p>
    <p class="formula">C = mean of ∇f ∇f<sup>T</sup></p>
    <p>and each eigenvalue λ is the mean squared slope along its eigenvector.</p>
    """
    to_try = """turn the direction until the cloud is a curve, and compare your angle with the
    active one. Then look for such an angle for ‖x‖²."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        table = self._table = Turntable(session, "ridge", angle=110, reach=2.5, trap=False)
        self._shape = choice({name: name for name in SHAPES}, self._show)
        buttons = toolbar(table.play, table.to_active)
        self.lay_out([self._shape.widget, table.angle.widget, buttons], table.rows)
        self._show()
        self.share(self._shape, table.angle)

    def _show(self) -> None:
        sweep = shape_sweep(self._shape.widget.value)
        first, second = sweep.eigenvalues.round(12)
        self._table.to_active.disabled = not sweep.has_direction
        meaning = "The dashed line is the active direction."
        if not sweep.has_direction:
            meaning = "They are equal, so no direction is active."
        self._table.show(sweep, f"The eigenvalues of C are {first:.3g} and {second:.3g}. {meaning}")
