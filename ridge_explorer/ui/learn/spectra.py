"""Lessons 3 and 4 share this: a quadratic's estimates beside the truth, over a table."""

from collections.abc import Callable

from ridge_explorer.experiments.sampled_spectra import (
    SHOWN,
    TALK_RUNS,
    SampledSpectrum,
    sample_spectrum,
)
from ridge_explorer.models.quadratic import QUADRATICS
from ridge_explorer.plots.lessons.spectra import SpectraPlots
from ridge_explorer.plots.tables import table_html
from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.controls import choice, count, draw_again, side_by_side, stepped
from ridge_explorer.ui.parts import Card, box, heading, markup
from ridge_explorer.ui.wiring import on_move

HEIGHTS = "minmax(225px, 1fr) auto"
_RUNS = (10, 14, 20, TALK_RUNS, 50, 100, 200, 500, 1000, 2000, 5000)


class Spectra:
    """`change` is called when a control moves, and should call `sample` and `tabulate`."""

    def __init__(
        self,
        session: Session,
        name: str,
        change: Callable[[], None],
        title: str,
        meaning: str,
        marked: int = 1,
    ) -> None:
        self._plots = SpectraPlots(name)
        self._seed, self._marked = count(0, change), count(marked, self._mark, range(1, SHOWN + 1))
        self.quadratic = choice({key: each.title for key, each in QUADRATICS.items()}, change)
        self._runs = stepped("Gradients N", TALK_RUNS, {f"{n:,}": n for n in _RUNS}, change)
        self.sampling = side_by_side(self._runs.widget, draw_again("Draw other runs", self._seed))
        self.settings = {
            "spectrum": self.quadratic,
            "runs": self._runs,
            "draw": self._seed,
            "k": self._marked,
        }
        self._spectrum = Card(
            session,
            "Eigenvalues: drag the line",
            "Crosses are the eigenvalues of A²/3. The band is the range of 300 estimates from the "
            "same gradients redrawn at random, which needs no knowledge of the truth.",
            self._plots.spectrum.figure,
            lines=2,
        )
        self._distance = Card(
            session,
            "Error of the subspace",
            "The sine of the largest angle between two subspaces. Crosses compare the estimate "
            "with the truth; the line and band compare it with its bootstrap replicates.",
            self._plots.distance.figure,
            lines=2,
        )
        self._table = markup(margin=(2, 10, 8, 10))
        below = box(heading(title, meaning), self._table, sizing_mode="stretch_width")
        self.rows = [[self._spectrum.layout, self._distance.layout], [below]]
        for plot in (self._plots.spectrum, self._plots.distance):
            on_move(
                plot.divider,
                lambda n: self._marked.widget.param.update(value=min(max(n, 1), SHOWN)),
            )

    def sample(self, step: float | None = None) -> SampledSpectrum:
        quadratic, n_runs = QUADRATICS[self.quadratic.value], self._runs.value
        self._sampled = sample_spectrum(quadratic, n_runs, seed=self._seed.value, step=step)
        self._plots.show(self._sampled)
        self._mark()
        return self._sampled

    def tabulate(self, corner: str, rows: dict[str, list[str]]) -> None:
        header = [corner, *map(str, range(1, SHOWN + 1))]
        self._table.object = table_html(header, ([name, *cells] for name, cells in rows.items()))

    def _mark(self) -> None:
        n, sampled = self._marked.value, self._sampled
        estimate, true = sampled.estimate, sampled.quadratic.eigenvalues
        lower, upper = estimate.eigenvalue_range[n - 1]
        self._plots.mark(n)
        self._spectrum.say(
            f"Eigenvalue {n} is {true[n - 1]:.4g}, estimated as "
            f"{estimate.eigenvalues[n - 1]:.4g}. The bootstrap range "
            f"{'holds' if lower <= true[n - 1] <= upper else 'misses'} the truth."
        )
        self._distance.say(
            f"At n = {n} the gap is a factor of {true[n - 1] / true[n]:,.0f}. "
            f"The subspace is off by {sampled.distances[n - 1]:.3g}; the bootstrap "
            f"expects {estimate.distance_range[n - 1, 1]:.3g}."
        )
