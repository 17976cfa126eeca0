"""The cards of the spectrum, the subspace distance and the weights."""

import panel as pn

from ridge_explorer.plots.spectrum import DistancePlot, SpectrumPlot
from ridge_explorer.plots.weights import WeightsPlot
from ridge_explorer.state.session import Session
from ridge_explorer.state.subspaces import Subspace
from ridge_explorer.ui.parts import CORNER, Card, reveal
from ridge_explorer.ui.wiring import button, follow, on_move

_AT_ONCE = 4


class SubspaceCards:
    """`place` is the tab that they are on, and `prefix` begins their figures' names."""

    def __init__(self, session: Session, found: Subspace, place: str, prefix: str = "") -> None:
        self._found = found
        self._spectrum = SpectrumPlot(f"{prefix}spectrum")
        self._distance = DistancePlot(f"{prefix}distance")
        self._weights = WeightsPlot(f"{prefix}weights")
        self._first = 0
        self._marked: object = None
        self._next = button("Next 4", self._next_directions, variant="text", margin=0)
        self._corner = pn.Row(styles=CORNER)
        self.spectrum = Card(
            session,
            "Eigenvalues: drag to choose n",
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
            on_move(plot.divider, found.choose)
        found.estimate.watch(self._draw)
        found.suggestion.param.watch(lambda _: self._draw(), "value")
        found.warning.param.watch(lambda _: self._mark(), "value")
        follow(session, place, self._mark, "view")

    def _draw(self) -> None:
        self._marked = None
        if estimate := self._found.estimate.value:
            self._spectrum.show(estimate, self._found.suggestion.value)
            self._distance.show(estimate)
            self._mark()
            return
        for plot in (self._spectrum, self._distance, self._weights):
            plot.clear()
        for card in (self.spectrum, self.distance, self.weights):
            card.say(self._found.estimate.message)

    def _mark(self) -> None:
        found, estimate = self._found, self._found.estimate.value
        if not estimate:
            return
        n, warning = min(found.dimension, len(found.names)), found.warning.value or ""
        self._first = self._first if self._first < n else 0
        if self._marked == (estimate, n, self._first, warning):
            return
        self._marked = estimate, n, self._first, warning
        directions = range(self._first, min(n, self._first + _AT_ONCE))
        caution = warning and f"⚠ {warning} "
        self.spectrum.say(caution + self._spectrum.mark(estimate, n, found.suggestion.value))
        self.distance.say(self._distance.mark(estimate, n))
        self.weights.say(caution + self._weights.show(estimate, found.names, directions))
        reveal(self._corner, n > _AT_ONCE, self._next)

    def _next_directions(self) -> None:
        self._first += _AT_ONCE
        self._mark()
