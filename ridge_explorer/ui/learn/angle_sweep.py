"""Lessons 1 and 2 share this: a direction in the plane, turned by hand or by itself."""

import numpy as np

from ridge_explorer.experiments.sweep import Sweep, whole_degrees
from ridge_explorer.plots.lessons.sweep import SweepPlots
from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.controls import slider
from ridge_explorer.ui.learn.player import PLAY_BUTTON, Player
from ridge_explorer.ui.parts import Card, toolbar
from ridge_explorer.ui.wiring import button, on_move

_DESCENT_FRAMES = 30
_CARDS = {
    "The function: drag to turn": "Colour is the value of f. The solid orange line is your "
    "direction, and the dashed red one the active direction: that of the largest mean squared "
    "slope.",
    "Its shadow along your direction": "400 random runs, placed by their coordinate along the "
    "direction. The conditional mean averages f across the direction; no other curve does better.",
    "The error at every angle: drag the line": "R is half the mean squared distance from f to its "
    "conditional mean, for Gaussian inputs. It is equation (11).",
    "Close up, around 90°": "The basin holds the angles from which small downhill steps end "
    "where they do from the active direction.",
}


class AngleSweep:
    """Call `show` with a sweep before anything else. With `trap`, it can also descend."""

    def __init__(
        self, session: Session, name: str, angle: int, half_width: float, trap: bool
    ) -> None:
        self._plots, self._trail = SweepPlots(name, half_width, trap), np.empty(0)
        self.angle = slider("Angle α in degrees", angle, (0, 180), self._draw)
        self._player = player = Player(self.angle.widget, f"{name}-angle")
        play = button("Play", self._play, variant="contained", width=70, css_classes=[PLAY_BUTTON])
        player.param.watch(lambda e: setattr(play, "label", "Pause" if e.new else "Play"), "frames")
        self._to_active = button("Go to active", lambda: self._turn_to(self._sweep.active))
        descend = [button("Descend", self._descend)] if trap else []
        self.buttons = toolbar(play, self._to_active, *descend, player)
        figures = self._plots.plane, self._plots.shadow, *(e.figure for e in self._plots.errors)
        self._cards = [
            Card(session, *words, figure, lines=2)
            for words, figure in zip(_CARDS.items(), figures, strict=False)
        ]
        layouts = [card.layout for card in self._cards]
        self.rows = [layouts[:2], layouts[2:]]
        for plot in self._plots.errors:
            on_move(plot.divider, self._turn_to)
        session.param.watch(lambda *_: setattr(player, "frames", []), ["page", "lesson"])

    def show(self, sweep: Sweep, sentence: str) -> None:
        """`sentence` goes over the function's plot."""
        self._sweep, self._trail = sweep, np.empty(0)
        self._to_active.disabled = not sweep.has_direction
        self._cards[0].say(sentence)
        for card, verdict in zip(self._cards[2:], verdicts(sweep), strict=False):
            card.say(verdict)
        self._plots.show(sweep)
        self._draw()

    def _descend(self) -> None:
        path = self._trail = self._sweep.descent(self.angle.value)
        shown = np.linspace(0, len(path) - 1, min(len(path), _DESCENT_FRAMES)).astype(int)
        self._player.frames = [whole_degrees(angle) for angle in path[shown]]
        self._draw()

    def _play(self) -> None:
        turn = [(self.angle.value + step) % 180 for step in range(1, 181)]
        self._player.frames, self._trail = [] if self._player.frames else turn, np.empty(0)

    def _turn_to(self, angle: float) -> None:
        self.angle.widget.value = min(round(angle), 180)

    def _draw(self) -> None:
        """A descent's trail stays for as long as the angle is on it."""
        sweep, angle = self._sweep, self.angle.value
        if angle % 180 not in map(whole_degrees, self._trail):
            self._trail = np.empty(0)
        self._plots.turn(sweep, angle, self._trail)
        self._cards[1].say(
            f"At α = {angle}° the error is R = {sweep.error(angle):.4g}. "
            "The curve is the conditional mean μ."
        )


def verdicts(sweep: Sweep) -> tuple[str, ...]:
    """A sentence on the best direction, and one on a descent from the active direction."""
    if not sweep.has_direction:
        return (f"Every direction leaves R = {sweep.errors[0]:.3g}: there is no ridge to find.",)
    least, end = sweep.errors.min(), sweep.descent(sweep.active)[-1]
    active = sweep.error(round(sweep.active))
    best = (
        f"The optimum is at {sweep.optimum}°, where R is {round(least, 4):.4g}. The gradients "
        f"point to {whole_degrees(sweep.active)}°, where it is {round(active, 4):.4g}."
    )
    if np.isclose(sweep.error(end), least):
        works = "Small steps from the active direction reach the optimum: the heuristic works."
        return best, f"{works} Its basin is shaded."
    return best, (
        f"Small steps from the active direction end at {whole_degrees(end)}°: the heuristic fails. "
        f"Its basin, shaded, is {180 * sweep.basin[1:].mean():.0f}° wide."
    )
