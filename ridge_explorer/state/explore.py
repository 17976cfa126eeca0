"""The results that Explore draws, kept in step with the session."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ridge_explorer.errors import InputError
from ridge_explorer.numerics.polynomials import count_terms
from ridge_explorer.ridge.multistart import Multistart
from ridge_explorer.state.session import Session
from ridge_explorer.study import shadows, statements
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.fits import Fits
from ridge_explorer.subspace.estimate import PROVISIONAL

_REPLAY_SECONDS = 0.6


class Exploration:
    """Every result here is of `analysis`, which is therefore what a view takes its names from."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.analysis: Analysis = session.analysis
        self.estimate = session.result("Estimating the subspace")
        self.multistart = session.result("Fitting")
        self.starts = session.result("Trying the starts")
        self.shadows = session.result("Fitting the first ridge")
        self.suggestion = session.result("Choosing n")
        self.verdict = session.result("Fitting the model and validating it on held-out runs")
        self.warning = session.result(self.verdict.label)
        self._ahead = session.result("Preparing other n")
        session.param.watch(lambda _: self._forget(), "analysis")
        for result in self.estimate, self.multistart, self.suggestion:
            result.param.watch(lambda _: self._refresh_fits(), "value")

    @property
    def names(self) -> tuple[str, ...]:
        return self.analysis.runs.domain.coordinates

    @property
    def dimension(self) -> int:
        return self.session.view.dimension or 1

    def choose(self, dimension: int) -> None:
        self.session.look(dimension=dimension)

    def refresh(self) -> None:
        """Ask for whatever no longer matches the session."""
        self._forget()
        analysis, gradient_runs = self.analysis, self.session.view.gradient_runs
        self.estimate.ask(
            (analysis, gradient_runs), partial(analysis.subspace_stages, gradient_runs)
        )
        executor = self.session.executor
        for result, work in (
            (self.suggestion, partial(analysis.suggestion, executor)),
            (self.verdict, partial(_verdict, analysis, executor)),
            (self.warning, partial(statements.caution, [analysis] * analysis.from_model)),
        ):
            result.ask(analysis, partial(_after_provisional, analysis, work))
        self._refresh_fits()

    def restart(self) -> None:
        self.multistart.clear()
        self.session.look(dimension=self.session.view.dimension or 1)
        self.session.look(started=True)
        self.session.iteration = None
        self.refresh()

    def _forget(self) -> None:
        """Drop other data's work at once, even while no page is asking for the new."""
        if self.analysis is not self.session.analysis:
            for result in (
                self.estimate,
                self.multistart,
                self.starts,
                self.shadows,
                self.suggestion,
                self.verdict,
                self.warning,
                self._ahead,
            ):
                result.clear()
            self.analysis = self.session.analysis

    def _refresh_fits(self) -> None:
        session, analysis, estimate = self.session, self.analysis, self.estimate.value
        if analysis is not session.analysis:
            return
        if session.view.dimension is None and self.suggestion.value:
            session.look(dimension=self.suggestion.value.dimension)
        fits = Fits(analysis, session.view)
        if fits.view.started:
            self.multistart.ask(fits.multistart_key, partial(_live, fits), cached=False)
        else:
            self.multistart.clear()
        if estimate and estimate.estimator == PROVISIONAL:
            self.shadows.ask(estimate, partial(shadows.provisional, fits))
        elif estimate:
            self._refresh_shadows(fits)
        else:
            self.shadows.clear()
            self.starts.clear()

    def _refresh_shadows(self, fits: Fits) -> None:
        session = self.session
        if multistart := self.multistart.value:
            start = min(session.start, len(multistart.fits) - 1)
            steps, wanted = multistart.fits[start].steps, session.iteration
            iteration = len(steps) - 1 if wanted is None else min(wanted, len(steps) - 1)
            shown = steps[iteration]
            work = partial(shadows.during_fits, fits, multistart, start, iteration)
        else:
            shown, work = None, partial(shadows.before_fitting, fits)
        self.shadows.ask((fits.key, fits.view.companions, shown), work, keep=True)
        if fits.analysis.runs.values is not None:
            any_n = replace(fits.view, dimension=None, started=False)
            self.starts.ask(fits.starts_key, fits.at_the_starts)
            self._ahead.ask(any_n, partial(_look_ahead, fits))


def _after_provisional(analysis: Analysis, work: Callable[[], object]) -> object:
    """The first picture would otherwise share its core with the search for a model."""
    if analysis.from_model and not analysis.fitted:
        with suppress(InputError):
            analysis.provisional_subspace()
    return work()


def _verdict(analysis: Analysis, executor: Executor | None) -> str:
    sentence = analysis.validation(executor).summary(analysis.runs.label)
    if analysis.surrogate().logged_inputs.any():
        plain = "The plots here take the inputs as they are."
        sentence += f" {statements.logarithms_sentence(analysis)} {plain}"
    return sentence


def _live(fits: Fits) -> Iterator[Multistart]:
    """The fits as they are computed. Those that are already known are played back."""
    if known := fits.analysis.cache.peek(fits.multistart_key):
        for iteration in range(known.length):
            yield known.until(iteration)
            time.sleep(_REPLAY_SECONDS / known.length)
    yield from fits.multistart()


def _look_ahead(fits: Fits) -> None:
    """Compute the shadows that a drag of the divider is likely to ask for."""
    for n in range(1, min(fits.analysis.runs.domain.size, 10) + 1):
        if count_terms(n, fits.view.degree) * len(fits.split[0]) > 1e7:
            return
        shadows.before_fitting(Fits(fits.analysis, replace(fits.view, dimension=n)))
