"""Lesson 2: the counterexample of the paper's section 4.1."""

import numpy as np
import panel_material_ui as mui

from ridge_explorer.experiments.counterexample import counterexample_sweep
from ridge_explorer.models.counterexample import Counterexample
from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.lesson import Lesson, slider, stepped
from ridge_explorer.ui.learn.turntable import Turntable
from ridge_explorer.ui.parts import toolbar
from ridge_explorer.ui.wiring import Control, button

_FREQUENCIES = {f"{k / 4:g}π": k / 4 for k in range(1, 49)}


class CounterexampleLesson(Lesson):
    question = "Can the active direction be wrong?"
    text = """
    <p class="formula">f = a x₁ + sin(ω x₂)</p>
    <p>A fast ripple is steep but small. Gradients see its slope and choose x₂ once ω²/2 passes
    a², though a ridge along x₁ misses far less. The paper's <b>heuristic</b>, to start from the
    active direction and go downhill, can then fail.</p>
    <p>For a = 5 and ω = 10π, λ₁ is 50π² = 493.48. The paper prints 526.4: its 101 quadrature
    nodes are too far apart to follow the ripple.</p>
    """
    to_try = """descend from 88°, then from 85°. Lower ω until the heuristic works."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        table = self._table = Turntable(session, "counterexample", angle=45, reach=0.5, trap=True)
        self._slope = slider("Slope a", 5, (1, 25), self._show)
        self._frequency = stepped("Frequency ω", 10.0, _FREQUENCIES, self._show)
        switch = mui.Switch(label="The paper's quadrature", size="small", margin=(0, 16))
        self._paper = Control(switch, lambda _: self._show())
        buttons = toolbar(table.play, table.to_active, button("Descend", table.descend))
        sliders = (control.widget for control in (table.angle, self._slope, self._frequency))
        self.lay_out([*sliders, switch, buttons], table.rows)
        self._show()
        self.share(self._slope, self._frequency, self._paper, table.angle)

    def _show(self) -> None:
        f = Counterexample(self._slope.widget.value, np.pi * self._frequency.widget.value)
        sweep = exact = counterexample_sweep(f)
        source = "The eigenvalues of C are"
        remark = "The dashed line is the active direction."
        if self._paper.widget.value:
            sweep, source = counterexample_sweep(f, as_in_paper=True), "The paper's 101 nodes give"
            miss = np.abs(sweep.errors - exact.errors).max()
            remark = f"Its 301 nodes for R are off by up to {miss:.3g}."
        first, second = sweep.eigenvalues
        self._table.show(sweep, f"{source} {first:.5g} and {second:.5g}. {remark}")
