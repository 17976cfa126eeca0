"""Lesson 6's grid on a study. A cell's residuals are the fits that Explore makes for that view."""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ridge_explorer.experiments import starts
from ridge_explorer.state.session import Session
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.fits import Fits
from ridge_explorer.study.settings import RANGES, View

_PAPER_RUNS = 1_000
_OF_A_FIT = "gradient_runs", "train_percent", "method", "iterations", "descent_steps", "n_random"


@dataclass(frozen=True, eq=False)
class Grid:
    sizes: list[int]
    """The numbers of training runs."""
    orders: list[tuple[int, int]]
    """The (dimension, degree) pairs that can be fitted."""
    cells: tuple[Any, ...] = ()
    """Those that are finished."""


def experiment_view(analysis: Analysis, gradient_runs: int | None, n_random: int) -> View:
    """The paper's settings, with as near to its 1,000 training runs as Explore can go."""
    share = round(100 * _PAPER_RUNS / len(analysis.runs.rows))
    percent = min(max(share, RANGES["train_percent"][0]), View.train_percent)
    return View(gradient_runs=gradient_runs, train_percent=percent, n_random=n_random)


def visit_cell(session: Session, experiment: View, dimension: int, degree: int) -> None:
    """Show a cell's fits in Explore, whose own settings return when the user leaves that page.

    A setting that the user changes in the meantime stays as they leave it.
    """
    own, history = session.view, session.history
    lent = {name: getattr(experiment, name) for name in _OF_A_FIT}
    lent |= {"dimension": dimension, "degree": degree}
    session.look(**lent)
    session.look(started=True, tab="one")
    session.param.update(page="explore", start=0, iteration=None)

    def give_back(_: object) -> None:
        session.param.unwatch(watcher)
        if session.history is history:
            untouched = (name for name in lent if getattr(session.view, name) == lent[name])
            session.look(**{name: getattr(own, name) for name in untouched}, started=False)

    watcher = session.param.watch(give_back, "page")


def grid_stages(
    analysis: Analysis, view: View, testing: bool, executor: Executor | None
) -> Iterator[Grid]:
    """The grid of residuals, or of test errors, as it fills in."""
    fits = Fits(analysis, view)

    def stages() -> Iterator[Grid]:
        points, values = analysis.samples
        if testing:  # A table may be sorted, so its first rows are no fair sample.
            used = np.random.default_rng(analysis.seed).permutation(len(points))[: 20 * _PAPER_RUNS]
            sizes = starts.training_sizes(len(used) // 2)
            eigenvectors = analysis.subspace(view.gradient_runs).eigenvectors
        else:
            used = fits.split[0]
            sizes, eigenvectors = [len(used)], fits.eigenvectors()
        cells = (starts.error_grid if testing else starts.start_grid)(
            points[used],
            values[used],
            eigenvectors,
            seed=analysis.seed,
            executor=executor,
            n_random=view.n_random,
        )
        yield (grid := Grid(sizes, starts.model_orders(sizes[-1], points.shape[1])))
        for cell in cells:
            yield (grid := replace(grid, cells=(*grid.cells, cell)))

    return analysis.cache.stream(("start grid", fits.multistart_key, testing), stages)
