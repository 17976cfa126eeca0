"""Lesson 6: Figures 4 to 6, on the study that is open."""

from collections.abc import Sequence
from functools import partial

from ridge_explorer.experiments import starts
from ridge_explorer.plots.lessons.start_grid import StartGridPlot, cell_at
from ridge_explorer.state.session import Session
from ridge_explorer.state.start_grid import Grid, experiment_view, grid_stages, visit_cell
from ridge_explorer.ui.learn.controls import choice, stepped
from ridge_explorer.ui.learn.lesson import PAPER, Lesson
from ridge_explorer.ui.parts import Card, toolbar
from ridge_explorer.ui.wiring import on_tap, output_select, stop_button

_FEW_GRADIENTS = 10


class StartsLesson(Lesson):
    title = "Does the start matter?"
    source = f"section 4.2 and Figures 4 to 6 of {PAPER}"
    text = r"""
    <p>This lesson uses the open study: at first, the drag of an airfoil with 18 shape inputs. Run
    $i$ has inputs $x_i$ and output $f_i$. We fit a ridge: a polynomial $p$ of $n$ weighted sums of
    the inputs, whose weights are the columns of a matrix $U$. The <b>residual</b> is the sum over
    the training runs</p>
    $$\sum_i \left( f_i - p(U^{T} x_i) \right)^2 \tag{29}$$
    <p>The paper's <b>Algorithm 2</b> lowers it by two steps in turn, 20 times over:</p>
    <ol><li>Hold $U$, and fit $p$ by least squares.</li>
    <li>Hold $p$, and turn $U$ a little way downhill.</li></ol>
    <p>It needs a first $U$. The <b>active</b> start takes the first $n$ eigenvectors of the matrix
    $C$ of lesson 1. The <b>identity</b> start takes the first $n$ inputs, and a <b>random</b> start
    takes any $n$ directions.</p>
    <p>The <b>test error</b> is the mean relative miss on $M$ runs that the fit has not seen:</p>
    $$\frac{1}{M} \sum_{j=1}^{M} \frac{| f_j - p(U^{T} x_j) |}{| f_j |} \tag{32}$$
    """
    notice = (
        (
            "Residuals",
            "Each cell is one $n$ and one degree of $p$, and lower is better. On the "
            "airfoil the red curve starts near or below the others' ends. Click a cell to see the "
            "same fits in Explore, and press the browser's Back button to return. Explore takes "
            "this lesson's settings only for that visit.",
        ),
        (
            "Test error",
            "With few runs, a high degree from a poor start tests badly. With more "
            "runs, the starts draw together.",
        ),
    )
    question = """Gradients are expensive. If the active start may use only 10 of them, does it
    still begin ahead of the others?"""
    answer = """For the airfoil's drag it does, in all 16 cells. A start need only be roughly right,
    because the fit corrects it."""

    def __init__(self, session: Session, key: str) -> None:
        super().__init__(session, key)
        self._grid = session.result("Comparing starts")
        self._plot = StartGridPlot("starts")
        on_tap(self._plot.figure, self._open_cell)
        self._measure = choice({"residuals": "Residuals", "test": "Test error"}, self.opened)
        few = {str(_FEW_GRADIENTS): f"{_FEW_GRADIENTS} gradients"}
        self._gradients = choice({"all": "All gradients"} | few, self.opened)
        self._random = stepped("Random starts", 10, {str(n): n for n in (1, 3, 10)}, self.opened)
        self._card = Card(
            session,
            "Every n and degree, from every start",
            "Residuals are the paper's Figure 4, or Figure 5 with 10 gradients. The test error is "
            "its Figure 6, with the random starts averaged. A fit is left out if it has too few "
            "runs, or if n is not below the number of inputs. A fit that is exact to five digits "
            "is drawn at that level, since what lies below it is rounding.",
            self._plot.figure,
            lines=2,
        )
        controls = [control.widget for control in (self._measure, self._gradients, self._random)]
        actions = toolbar(output_select(session, "learn"), stop_button(self._grid))
        self.lay_out([*controls, actions], [[self._card.layout]])
        self._card.depend_on(self._grid, self._draw, lambda: self._plot.show_residuals(()))
        self.keep(measure=self._measure, gradients=self._gradients, random=self._random)

    def opened(self) -> None:
        session, analysis = self.session, self.session.analysis
        enough = len(analysis.with_gradients()) > _FEW_GRADIENTS
        self._gradients.widget.disabled = not enough
        few = _FEW_GRADIENTS if enough and self._gradients.value != "all" else None
        view = experiment_view(analysis, few, self._random.value)
        request = analysis, view, self._measure.value == "test"
        self._grid.ask(request, partial(grid_stages, *request, session.executor))

    def _draw(self, grid: Grid) -> str:
        self._plot.name_cells(grid.orders)
        testing = self._grid.request[2]
        if testing:
            self._plot.show_errors(grid.cells, grid.sizes)
        else:
            self._plot.show_residuals(grid.cells)
        if not grid.cells:
            return "Fitting…"
        n_runs = grid.cells[-1].n_runs
        cells = [cell for cell in grid.cells if cell.n_runs == n_runs]
        data = f"{self.session.study.title}, {n_runs:,} training runs."
        return f"{data} {_ranking(cells, testing)}"

    def _open_cell(self, x: float, y: float) -> None:
        if self._grid.value and (cell := cell_at(x, y)) in self._grid.value.orders:
            visit_cell(self.session, self._grid.request[1], *cell)


def _ranking(cells: Sequence[starts.Cell | starts.ErrorCell], testing: bool) -> str:
    standings = [starts.standing(cell.final) for cell in cells]
    words = {"ahead": "lowest", "level": "tied with the best other (to 1%)", "behind": "beaten"}
    ends = ", ".join(f"{w} in {standings.count(k)}" for k, w in words.items() if k in standings)
    if testing:
        return f"Of {len(cells)} cells, the active start's test error is {ends}."
    first = [cell.residuals[:, 0] for cell in cells if isinstance(cell, starts.Cell)]
    begins = sum(starts.standing(residuals) == "ahead" for residuals in first)
    return f"The active start begins lowest in {begins} of {len(cells)} cells, and ends {ends}."
