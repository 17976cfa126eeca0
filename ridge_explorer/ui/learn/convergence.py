"""Lesson 5: Figure 2, on the study that is open, or on the airfoil if that has no gradients."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate

from ridge_explorer.experiments.convergence import Errors, convergence
from ridge_explorer.plots.lessons.convergence import ConvergencePlot
from ridge_explorer.state.session import Session
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.sources import demo
from ridge_explorer.ui.learn.controls import count, draw_again, stepped
from ridge_explorer.ui.learn.lesson import PAPER, Lesson
from ridge_explorer.ui.parts import Card, Text, toolbar
from ridge_explorer.ui.wiring import output_select


class ConvergenceLesson(Lesson):
    title = "How fast does the estimate converge?"
    source = f"section 4.2 and Figure 2 of {PAPER}"
    text = r"""
    <p>The matrix $C$ of lesson 1 is a mean. Like any mean of $N$ random samples, its estimate from
    $N$ gradients has an error in proportion to $1 / \sqrt{N}$, whatever the number $m$ of inputs.
    On logarithmic axes that is a line of slope −½.</p>
    <p>This lesson uses the open study: at first, the drag of an airfoil with 18 shape inputs. All
    its gradients together stand in for the truth, with eigenvalues $\lambda_k$. A <b>draw</b> takes
    $N$ of them at random, allowing repeats, and gives estimates $\hat{\lambda}_k$.</p>
    <p>Let $d_k$ be the sine of the largest angle between the true and the estimated subspace of the
    first $k$ eigenvectors. The plots show two mean errors:</p>
    $$\frac{1}{m} \sum_{k=1}^{m} \frac{| \lambda_k - \hat{\lambda}_k |}{\lambda_k}
    \quad \text{and} \quad \frac{1}{m - 1} \sum_{k=1}^{m-1} d_k \tag{30}$$
    <p>Your own table works too, if it has gradients. Open it on the Data page.</p>
    """
    notice = (
        (
            "Error of the eigenvalues",
            "Single draws scatter, but their mean follows the dashed line. Squares "
            "use the table's first $N$ runs instead of a draw.",
        ),
        ("Error of the subspaces", "It starts flatter, because a sine cannot pass 1."),
    )
    question = """How many times more gradients make the eigenvalues ten times as accurate? Could
    you have told from one draw? Set Draws to 1, and press Draw again a few times."""
    answer = """About 100 times more: from $N = 100$ to the last point, the error falls nearly
    tenfold. With one draw the slope strays well away from −½, so one experiment is weak
    evidence of a rate."""

    def __init__(self, session: Session, key: str) -> None:
        super().__init__(session, key)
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
        self.keep(draws=self._repeats, draw=self._seed)

    def opened(self) -> None:
        analysis = self.session.analysis
        request = analysis, self._repeats.value, analysis.seed + self._seed.value
        self._errors.ask(request, partial(_stages, *request))

    def _show(self) -> None:
        results = self._errors.value or ()
        for card, plot in zip(self._cards, self._plots, strict=True):
            sentence = plot.show(results)
            card.say(self._errors.error or sentence)
        compared = f" Eigenvalues compared: {results[0].n_compared}." if results else ""
        title, own = self.session.study.title, len(self.session.analysis.with_gradients())
        data = (
            f"Data: {title}." if own else f"Data: the airfoil's drag, as {title} has no gradients."
        )
        self._source.say(data + compared)


def _stages(analysis: Analysis, repeats: int, seed: int) -> Iterator[tuple[Errors, ...]]:
    gradients, usable = analysis.runs.gradients, analysis.with_gradients()
    if gradients is None or not len(usable):
        return _stages(demo("airfoil").analysis(), repeats, seed)
    results = convergence(gradients[usable], repeats=repeats, seed=seed)
    return analysis.cache.stream(
        ("convergence", repeats, seed), lambda: accumulate((result,) for result in results)
    )
