"""The cards of the residual curves and the two shadow plots."""

import panel as pn

from ridge_explorer.plots.curves import CurvesPlot
from ridge_explorer.plots.runs import SELECTING
from ridge_explorer.plots.shadows import ShadowPlots
from ridge_explorer.plots.unfinished import MEANING
from ridge_explorer.state.explore import Exploration
from ridge_explorer.study.unfinished import unfinished
from ridge_explorer.ui.parts import Card, reveal
from ridge_explorer.ui.wiring import Control, corner_select, follow, link_selection, on_move, on_tap

_WAITING = "This needs the inputs, an output and its active subspace."


class CurvesCard:
    def __init__(self, exploration: Exploration) -> None:
        self._exploration, session = exploration, exploration.session
        self._plot, self._previewed, self._sentence = CurvesPlot(), None, ""
        self._corner = pn.Row(styles={"position": "absolute", "top": "2px", "right": "0"})
        self._start = Control(corner_select(105), lambda start: setattr(session, "start", start))
        self.card = Card(
            session,
            "Does the start matter?",
            "A ridge is a polynomial of n directions. Each curve improves one from a different "
            "starting subspace: the active one, the first n inputs (identity), or random ones. "
            "Algorithm 2 refits the polynomial and turns the subspace in alternation; variable "
            "projection does both at once. The residual is the sum of squared misses. "
            "Click a curve to see its fit, and drag along it.",
            self._plot.figure,
            self._corner,
        )
        on_move(self._plot.divider, lambda iteration: setattr(session, "iteration", iteration))
        on_tap(self._plot.figure, self._tapped, drags=True)
        exploration.multistart.watch(self._draw)
        exploration.starts.watch(self._draw)
        follow(session, "explore/one", self._mark, "start", "iteration")

    def _tapped(self, x: float, y: float) -> None:
        if self._exploration.multistart.value and (start := self._plot.nearest(x, y)) is not None:
            self._exploration.session.start = start

    def _draw(self) -> None:
        result, view = self._exploration.multistart, self._exploration.session.view
        multistart = result.value
        reveal(self._corner, bool(multistart), self._start.widget)
        if multistart:
            alternating = view.method == "alternating"
            sentence = self._plot.show(
                multistart, view.iterations if alternating else multistart.length or 1
            )
            self.card.say(f"{'Algorithm 2' if alternating else 'Variable projection'}. {sentence}")
            self._mark()
        elif starts := self._exploration.starts.value:
            if starts is not self._previewed:
                self._sentence = self._plot.show_starts(starts)
            self.card.say(result.message or f"{self._sentence} Press Start fits to improve each.")
        else:
            self._plot.clear()
            self.card.say(result.message or self._exploration.starts.message or _WAITING)
        self._previewed = None if multistart else self._exploration.starts.value

    def _mark(self) -> None:
        multistart, session = self._exploration.multistart.value, self._exploration.session
        if multistart:
            self._plot.mark(session.start, session.iteration)
            options = {start.label: k for k, start in enumerate(multistart.starts)}
            self._start.show(min(session.start, len(options) - 1), options=options)


class ShadowCards:
    def __init__(self, exploration: Exploration) -> None:
        self._exploration, session = exploration, exploration.session
        self._plots = ShadowPlots()
        self.line = Card(
            session,
            "Shadow along one direction",
            "Every run's output against one weighted sum of its inputs. A thin band means that "
            "this one number decides the output. Held-out runs were not used in the fit, and the "
            "error is their root mean square miss. A companion is a separate fit with this "
            f"plot's number of directions. {MEANING} {SELECTING}",
            self._plots.line,
        )
        self.plane = Card(
            session,
            "Shadow along two directions",
            "Every run placed by two weighted sums of its inputs and coloured by its output, with "
            "the fit's contours. Smooth colour means that two numbers decide the output.",
            self._plots.plane,
        )
        link_selection(session, "explore/one", self._plots.runs)
        self._colour_by = session.view.colour_by
        exploration.shadows.watch(self._draw)
        follow(session, "explore/one", self._recolour, "view")
        follow(session, "explore/one", self._mark_unfinished, "study")
        exploration.estimate.param.watch(lambda _: self._draw(), "error")

    def _recolour(self) -> None:
        if self._colour_by != (wanted := self._exploration.session.view.colour_by):
            self._colour_by = wanted
            self._draw()

    def _mark_unfinished(self) -> None:
        exploration, session = self._exploration, self._exploration.session
        if exploration.shadows.value and exploration.analysis is session.analysis:
            for places in unfinished(session.analysis, session.study.document.proposed):
                self._plots.show_unfinished(*places)

    def _draw(self) -> None:
        exploration = self._exploration
        if shown := exploration.shadows.value:
            self._plots.show(
                shown.rows,
                exploration.analysis.dataset.labels,
                shown.values,
                shown.held_out,
                shown.line,
                shown.plane,
                exploration.analysis.runs.label,
                exploration.analysis.dataset.colouring(self._colour_by, shown.rows),
            )
            self._mark_unfinished()
            captions = shown.captions
        else:
            self._plots.clear()
            captions = (exploration.shadows.message or exploration.estimate.message,) * 2
        self.line.say(captions[0])
        self.plane.say(captions[1])
