"""The cards of the spectrum, the subspace distance and the weights."""

import panel as pn

from ridge_explorer.plots.spectrum import DistancePlot, SpectrumPlot
from ridge_explorer.plots.weights import WeightsPlot
from ridge_explorer.state.explore import Exploration
from ridge_explorer.subspace.estimate import SubspaceEstimate
from ridge_explorer.ui.parts import Card, reveal
from ridge_explorer.ui.wiring import button, follow, on_move

_AT_ONCE = 4


class SubspaceCards:
    def __init__(self, exploration: Exploration) -> None:
        self._exploration, session = exploration, exploration.session
        self._spectrum = SpectrumPlot()
        self._distance = DistancePlot()
        self._weights = WeightsPlot()
        self._first = 0
        self._marked: tuple[SubspaceEstimate | None, int, int] = None, 0, 0
        self._next = button("Next 4", self._next_directions, variant="text", margin=0)
        self._corner = pn.Row(styles={"position": "absolute", "top": "0", "right": "4px"})
        self.spectrum = Card(
            session,
            "Eigenvalues: drag the line to choose n",
            "Each eigenvalue is the mean squared slope of the output along one direction; their "
            "sum is the gradient energy. The first n directions span the active subspace. The "
            "band is the range over bootstrap replicates: estimates from runs redrawn at random. "
            "Without gradients, the slopes are the surrogate's and the band is its uncertainty.",
            self._spectrum.figure,
        )
        self.distance = Card(
            session,
            "How well is the subspace known?",
            "The distance between the subspace and its bootstrap replicates is the sine of the "
            "largest angle between them: 0 is the same subspace, 1 a right angle. The line is the "
            "mean and the band the range.",
            self._distance.figure,
        )
        self.weights = Card(
            session,
            "Weights of the active directions",
            "A direction is a weighted sum of the inputs, each first scaled to its range. Inputs "
            "with weights near zero hardly matter to it. Pale bars are bootstrap ranges. A fit "
            "turns these directions, so its shadows differ. Validate ranks the inputs.",
            self._weights.figure,
            self._corner,
        )
        for plot in (self._spectrum, self._distance):
            on_move(plot.divider, lambda n: session.look(dimension=n))
        exploration.estimate.watch(self._draw)
        for result in exploration.suggestion, exploration.verdict:
            result.param.watch(lambda _: self._draw(), "value")
        follow(session, "explore", self._mark, "view")

    def _draw(self) -> None:
        self._marked = None, 0, 0
        if estimate := self._exploration.estimate.value:
            self._spectrum.show(estimate, self._exploration.suggestion.value)
            self._distance.show(estimate)
            self._mark()
            return
        for plot in (self._spectrum, self._distance, self._weights):
            plot.clear()
        for card in (self.spectrum, self.distance, self.weights):
            card.say(self._exploration.estimate.message)

    def _mark(self) -> None:
        session, estimate = self._exploration.session, self._exploration.estimate.value
        names = self._exploration.analysis.runs.domain.coordinates
        n = min(session.view.dimension or 1, len(names))
        self._first = self._first if self._first < n else 0
        if not estimate or self._marked == (estimate, n, self._first):
            return
        self._marked = estimate, n, self._first
        directions = range(self._first, min(n, self._first + _AT_ONCE))
        suggestion, verdict = self._exploration.suggestion.value, self._exploration.verdict.value
        caution = f"⚠ {verdict[1]} " if verdict and verdict[1] else ""
        self.spectrum.say(caution + self._spectrum.mark(estimate, n, suggestion))
        self.distance.say(self._distance.mark(estimate, n))
        self.weights.say(caution + self._weights.show(estimate, names, directions))
        reveal(self._corner, n > _AT_ONCE, self._next)

    def _next_directions(self) -> None:
        self._first += _AT_ONCE
        self._mark()
