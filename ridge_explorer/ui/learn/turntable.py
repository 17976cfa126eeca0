"""Lessons 1 and 2 share this: a direction in the plane, turned by hand or by itself."""

from collections.abc import Iterable, Iterator

import numpy as np
import panel as pn

from ridge_explorer.experiments.sweep import Sweep
from ridge_explorer.plots.lessons.sweep import SweepPlots
from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.lesson import slider
from ridge_explorer.ui.parts import Card
from ridge_explorer.ui.updates import together
from ridge_explorer.ui.wiring import button, on_move

_FRAME_MS, _DESCENT_FRAMES = 80, 30
_CARDS = {
    "The function: drag to turn": "Colour is the value of f. The solid orange line is your "
    "direction, and the dashed red one the active direction: that of the largest mean squared "
    "slope.",
    "Its shadow along your direction": "400 random runs, placed by their coordinate along the "
    "direction. The conditional mean averages f across the direction; no other curve does better.",
    "The error at every angle: drag the line": "R is half the mean squared distance from f to its "
    "conditional mean, for standard Gaussian inputs. It is the paper's equation (11).",
    "Close up, around 90°": "The basin holds the angles from which small downhill steps end "
    "where they do from the active direction.",
}


class Turntable:
    """Call `show` with a sweep before anything else."""

    def __init__(self, session: Session, name: str, angle: int, reach: float, trap: bool) -> None:
        self._plots, self._trail = SweepPlots(name, reach, trap), np.empty(0)
        self._frames: Iterator[float] = iter(())
        self._clock = pn.state.add_periodic_callback(self._advance, _FRAME_MS, start=False)
        self.angle = slider("Angle α in degrees", angle, (0, 180), self._slid)
        self.play = button("Play", self._play, variant="contained", width=70)
        self.to_active = button("Go to active", lambda: self._turn_to(self._sweep.active))
        figures = self._plots.plane, self._plots.shadow, *(e.figure for e in self._plots.errors)
        self._cards = [
            Card(session, *words, figure, lines=2)
            for words, figure in zip(_CARDS.items(), figures, strict=False)
        ]
        layouts = [card.layout for card in self._cards]
        self.rows = [layouts[:2], layouts[2:]]
        for plot in self._plots.errors:
            on_move(plot.divider, self._turn_to)
        session.param.watch(lambda *_: self._halt(), ["page", "lesson"])

    def show(self, sweep: Sweep, sentence: str) -> None:
        """`sentence` goes over the function's plot."""
        self._sweep = sweep
        self._cards[0].say(sentence)
        for card, verdict in zip(self._cards[2:], _verdicts(sweep), strict=False):
            card.say(verdict)
        self._plots.show(sweep)
        self._slid()

    def descend(self) -> None:
        path = self._trail = self._sweep.descent(self.angle.widget.value)
        self._run(path[np.linspace(0, len(path) - 1, min(len(path), _DESCENT_FRAMES)).astype(int)])

    def _play(self) -> None:
        if self._clock.running:
            self._halt()
        else:
            self._run((self.angle.widget.value + np.arange(1, 181)) % 180)

    def _run(self, angles: Iterable[float]) -> None:
        self._frames, self.play.label = iter(angles), "Pause"
        if not self._clock.running:
            self._clock.start()

    def _advance(self) -> None:
        with together():
            if (angle := next(self._frames, None)) is None:
                self._halt()
            else:
                self.angle.show(round(angle))
                self._draw()

    def _halt(self) -> None:
        if self._clock.running:
            self._clock.stop()
            self.play.label = "Play"

    def _turn_to(self, angle: float) -> None:
        self.angle.show(min(round(angle), 180))
        self._slid()

    def _slid(self) -> None:
        self._halt()
        self._trail = np.empty(0)
        self._draw()

    def _draw(self) -> None:
        sweep, angle = self._sweep, self.angle.widget.value
        self._plots.turn(sweep, angle, self._trail)
        self._cards[1].say(
            f"At α = {angle}° the error is R = {sweep.error(angle):.4g}. "
            "The curve is the conditional mean μ."
        )


def _verdicts(sweep: Sweep) -> tuple[str, ...]:
    """A sentence on the best direction, and one on a descent from the active direction."""
    if not sweep.has_direction:
        return (f"Every direction leaves R = {sweep.errors[0]:.3g}: there is no ridge to find.",)
    least, end = sweep.errors.min(), sweep.descent(sweep.active)[-1]
    active = sweep.error(round(sweep.active))
    best = (
        f"The optimum is at {sweep.optimum:.0f}°, where R is {round(least, 4):.4g}. The gradients "
        f"point to {sweep.active:.0f}°, where it is {round(active, 4):.4g}."
    )
    if np.isclose(sweep.error(end), least):
        return best, "Small steps from the active direction reach the optimum: the heuristic works."
    return best, (
        f"Small steps from the active direction end at {end:.0f}°: the heuristic fails. "
        f"Its basin, shaded, is {180 * sweep.basin[1:].mean():.0f}° wide."
    )
