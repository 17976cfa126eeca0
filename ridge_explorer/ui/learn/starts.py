"""Lesson 6: Figures 4 to 6, on the study that is open."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any

import numpy as np

from ridge_explorer.experiments import starts
from ridge_explorer.plots.lessons.start_grid import StartGridPlot, cell_at
from ridge_explorer.state.session import Session
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.ui.learn.lesson import Lesson, choice, growing, stepped
from ridge_explorer.ui.parts import Card, Text, toolbar
from ridge_explorer.ui.wiring import on_tap, output_select, stop_button

_FEW_GRADIENTS, _PAPER_RUNS = 10, 1_000


class StartsLesson(Lesson):
    question = "Does the start matter?"
    text = """
    <p>Algorithm 2 fits a polynomial p and turns its subspace U, in alternation, to lower</p>
    <p class="formula">Σ (f<sub>i</sub> − p(U<sup>T</sup>x<sub>i</sub>))²</p>
    <p>It only goes downhill, and slowly. Each cell starts it from the active subspace, from the
    first n inputs (identity) and from random subspaces. The test error is the mean of
    |f − p| / |f| over runs not used in the fit.</p>
    """
    to_try = """use only 10 gradients: is the active start still ahead? Click a cell to open it
    in Explore."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._cells = session.result("Comparing starts")
        self._plot = StartGridPlot("starts")
        on_tap(self._plot.figure, self._open_cell)
        self._testing = choice({"Residuals": False, "Test error": True}, self.opened)
        few = f"{_FEW_GRADIENTS} gradients"
        self._few = choice({"All gradients": False, few: True}, self.opened)
        self._random = stepped("Random starts", 10, {str(n): n for n in (1, 3, 10)}, self.opened)
        self._source = Text(margin=(4, 10))
        self._card = Card(
            session,
            "Every n and degree, from every start",
            "Residuals are the paper's Figure 4, or Figure 5 with 10 gradients, on up to 1,000 "
            "runs. The test error is its Figure 6, with the random starts averaged. A fit is "
            "left out if it has too few runs, or if n is not below the number of inputs.",
            self._plot.figure,
            lines=2,
        )
        controls = [control.widget for control in (self._testing, self._few, self._random)]
        actions = toolbar(output_select(session, "learn"), stop_button(self._cells))
        self.lay_out([self._source.pane, *controls, actions], [[self._card.layout]])
        self._card.depend_on(self._cells, self._draw, lambda: self._plot.show_residuals(()))
        self.share(self._testing, self._few, self._random)

    def opened(self) -> None:
        session, analysis = self.session, self.session.analysis
        self._few.widget.disabled = len(analysis.with_gradients()) <= _FEW_GRADIENTS
        few = self._few.widget.value and not self._few.widget.disabled
        self._gradient_runs = _FEW_GRADIENTS if few else None
        testing = self._testing.widget.value
        request = analysis, testing, self._gradient_runs, self._random.widget.value
        runs = analysis.runs
        self._sizes = starts.training_sizes(len(runs.rows) // 2)
        n_runs = self._sizes[-1] if testing else min(len(runs.rows), _PAPER_RUNS)
        self._forms = starts.forms(n_runs, runs.domain.size)
        self._plot.name_cells(self._forms)
        self._source.say(f"Data: {session.study.title}, {n_runs:,} training runs.")
        self._cells.ask(request, partial(_stages, *request, session.executor))

    def _draw(self, cells: Sequence[Any]) -> str:
        testing = self._cells.request[1]
        sentence = self._show_errors(cells) if testing else self._show_residuals(cells)
        return sentence if cells else "Fitting…"

    def _show_residuals(self, cells: Sequence[starts.Cell]) -> str:
        self._plot.show_residuals(cells)
        begins, ends = (sum(_leads(cell.residuals[:, k]) for cell in cells) for k in (0, -1))
        return (
            f"The active start begins lowest in {begins} of {len(cells)} cells, and ends lowest, "
            f"or within 1% of it, in {ends}."
        )

    def _show_errors(self, cells: Sequence[starts.ErrorCell]) -> str:
        self._plot.show_errors(cells, self._sizes)
        latest = [cell for cell in cells if cell.n_runs == cells[-1].n_runs]
        wins = sum(_leads(list(cell.errors.values())) for cell in latest)
        return (
            f"With {latest[0].n_runs if latest else 0:,} training runs the active start tests "
            f"best, or within 1% of it, in {wins} of {len(latest)} cells."
        )

    def _open_cell(self, x: float, y: float) -> None:
        if (cell := cell_at(x, y)) in self._forms:
            self.session.look(dimension=cell[0], degree=cell[1], gradient_runs=self._gradient_runs)
            self.session.look(started=True, method="alternating")
            self.session.page = "explore"


def _leads(scores: Sequence[float] | np.ndarray) -> bool:
    """Whether the first score, which is the active start's, is within 1% of the lowest."""
    return bool(scores[0] <= 1.01 * min(scores))


def _stages(
    analysis: Analysis,
    testing: bool,
    gradient_runs: int | None,
    n_random: int,
    executor: Executor | None,
) -> Iterator[tuple]:
    def cells() -> Iterator[tuple]:
        points, values = analysis.samples
        # A table may be sorted, so its first rows are no fair sample.
        order = np.random.default_rng(analysis.seed).permutation(len(points))
        used = order[: 20 * _PAPER_RUNS if testing else _PAPER_RUNS]
        eigenvectors = analysis.subspace(gradient_runs).eigenvectors
        fit = starts.error_grid if testing else starts.start_grid
        return growing(
            fit(
                points[used],
                values[used],
                eigenvectors,
                seed=analysis.seed,
                executor=executor,
                n_random=n_random,
            )
        )

    key = "start grid", analysis.estimator, testing, gradient_runs, n_random
    return analysis.cache.stream(key, cells)
