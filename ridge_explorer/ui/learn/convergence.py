"""Lesson 5: Figure 2, on the study that is open."""

from collections.abc import Iterator
from functools import partial

from ridge_explorer.errors import InputError
from ridge_explorer.experiments.convergence import Errors, convergence
from ridge_explorer.plots.lessons.convergence import ConvergencePlot
from ridge_explorer.state.session import Session
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.ui.learn.lesson import Lesson, count, draw_again, growing, stepped
from ridge_explorer.ui.parts import Card, Text, toolbar
from ridge_explorer.ui.wiring import output_select


class ConvergenceLesson(Lesson):
    question = "How fast does the estimate converge?"
    text = """
    <p>C is a mean, so its estimate from N random gradients improves as Monte Carlo does,
    whatever the number of inputs:</p>
    <p class="formula">error ∝ 1 / √N</p>
    <p>The estimate from all the study's gradients stands in for the truth. Each draw takes N of
    them at random, with replacement. Equation (30) averages the eigenvalues' relative errors,
    and the subspaces' distances over all dimensions.</p>
    """
    to_try = """check that 100 times the gradients buy one digit. With one draw, see how far
    the slope strays. Your own table works too: open it on the Data page."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._seed = count(0, self.opened)
        self._errors = session.result("Drawing gradients")
        self._repeats = stepped("Draws", 20, {str(n): n for n in (1, 5, 20, 50)}, self.opened)
        self._source = Text(margin=(4, 10))
        self._plots = (
            ConvergencePlot("convergence-eigenvalues", "Mean relative error", 0),
            ConvergencePlot("convergence-subspaces", "Mean subspace distance", 1),
        )
        self._cards = (
            Card(
                session,
                "Error of the eigenvalues",
                "The paper's Figure 2a. Squares use the table's first N runs, as the paper does, "
                "up to half of the table.",
                self._plots[0].figure,
                lines=2,
            ),
            Card(
                session,
                "Error of the subspaces",
                "The paper's Figure 2b. A distance cannot pass 1, so with few gradients, or with "
                "nearly equal eigenvalues, the line is flatter.",
                self._plots[1].figure,
                lines=2,
            ),
        )
        again = draw_again("Draw again", self._seed)
        controls = [
            self._source.pane,
            self._repeats.widget,
            toolbar(output_select(session, "learn"), again),
        ]
        self.lay_out(controls, [[card.layout for card in self._cards]])
        self._errors.watch(self._show)
        self.share(self._repeats, self._seed)

    def opened(self) -> None:
        analysis = self.session.analysis
        request = analysis, self._repeats.widget.value, analysis.seed + self._seed.widget.value
        self._errors.ask(request, partial(_stages, *request))

    def _show(self) -> None:
        results = self._errors.value or ()
        for card, plot in zip(self._cards, self._plots, strict=True):
            sentence = plot.show(results)
            card.say(self._errors.error or sentence)
        compared = f" Eigenvalues compared: {results[0].n_compared}." if results else ""
        self._source.say(f"Data: {self.session.study.title}.{compared}")


def _stages(analysis: Analysis, repeats: int, seed: int) -> Iterator[tuple[Errors, ...]]:
    gradients, usable = analysis.runs.gradients, analysis.with_gradients()
    if gradients is None or not len(usable):
        raise InputError("This study uses no gradients. Open one that does on the Data page.")
    return analysis.cache.stream(
        ("convergence", repeats, seed),
        lambda: growing(convergence(gradients[usable], repeats=repeats, seed=seed)),
    )
