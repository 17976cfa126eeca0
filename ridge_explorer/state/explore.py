"""The results that Explore draws, kept in step with the session."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import param

from ridge_explorer.numerics.polynomials import count_terms
from ridge_explorer.ridge.race import Race
from ridge_explorer.state.session import Session
from ridge_explorer.study import shadows
from ridge_explorer.study.fits import Fits
from ridge_explorer.subspace.dimension import by_gap
from ridge_explorer.subspace.estimate import SubspaceEstimate

SPECTRUM, FITTING, SHADOWS = "Estimating the subspace", "Fitting", "Drawing the shadows"
AHEAD, VERDICT = "Preparing other n", "Judging the ridge"
_REPLAY_SECONDS = 0.6


class Exploration(param.Parameterized):
    """Each result is None while it is awaited, or a sentence that says why there is none."""

    estimate = param.Parameter()
    race = param.Parameter()
    shadows = param.Parameter()
    validation = param.Parameter()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._asked: dict[str, object] = {}
        session.param.watch(self._forget, "study")

    def refresh(self) -> None:
        """Ask for whatever no longer matches the session."""
        session = self.session
        study, view, jobs = session.study, session.view, session.jobs
        analysis = study.analysis()
        if self._changed(SPECTRUM, (analysis, view.gradient_runs)):
            jobs.drop(SHADOWS, AHEAD)
            self._asked.pop(SHADOWS, None)
            self.param.update(estimate=None, shadows=None)
            work = partial(analysis.subspace_stages, view.gradient_runs)
            jobs.run(SPECTRUM, work, self._estimated, self._setter("estimate"), remembered=True)
        if self._changed(VERDICT, study):
            self.validation, show = None, self._setter("validation")
            jobs.run(
                VERDICT, partial(study.validation, session.executor), show, show, remembered=True
            )
        self._refresh_fits()

    def restart(self) -> None:
        self._asked.pop(FITTING, None)
        self.session.look(started=True)
        self.session.iteration = None
        self.refresh()

    def _forget(self, change: param.parameterized.Event) -> None:
        """Drop other data's work at once, even while no page is asking for the new."""
        if change.old.analysis() is not change.new.analysis():
            self._asked.clear()
            self.session.jobs.drop(SPECTRUM, FITTING, SHADOWS, AHEAD, VERDICT)
            self.param.update(estimate=None, race=None, shadows=None, validation=None)

    def _estimated(self, estimate: SubspaceEstimate) -> None:
        self.estimate = estimate
        self._refresh_fits()

    def _refresh_fits(self) -> None:
        session = self.session
        if session.view.dimension is None and isinstance(self.estimate, SubspaceEstimate):
            session.look(dimension=by_gap(self.estimate).dimension)
        fits = Fits(session.study.analysis(), session.view)
        if self._changed(FITTING, fits.view.started and (fits.analysis, fits.race_key)):
            self.race = None
            session.jobs.drop(FITTING)
            if fits.view.started:
                session.jobs.run(FITTING, partial(_live, fits), self._raced, self._race_ended)
        if isinstance(self.estimate, SubspaceEstimate):
            self._refresh_shadows(fits)
        elif isinstance(self.estimate, str):
            self.shadows = self.estimate

    def _raced(self, race: Race) -> None:
        self.race = race
        self._refresh_fits()

    def _race_ended(self, sentence: str) -> None:
        """Curves that were stopped stay, to be looked at."""
        if not isinstance(self.race, Race):
            self.race = sentence

    def _refresh_shadows(self, fits: Fits) -> None:
        session, race = self.session, self.race
        if isinstance(race, Race):
            start = min(session.start, len(race.fits) - 1)
            steps, wanted = race.fits[start].steps, session.iteration
            iteration = len(steps) - 1 if wanted is None else min(wanted, len(steps) - 1)
            shown = steps[iteration]
            work = partial(shadows.during_race, fits, race, start, iteration)
        else:
            shown, work = None, partial(shadows.before_fitting, fits)
        if self._changed(SHADOWS, (fits.analysis, fits.key, fits.view.companions, shown)):
            show = self._setter("shadows")
            session.jobs.run(SHADOWS, work, show, show, remembered=True)
        basis = replace(fits.view, dimension=None, started=False)
        if fits.analysis.runs.values is not None and self._changed(AHEAD, (fits.analysis, basis)):
            session.jobs.run(AHEAD, partial(_look_ahead, fits), _ignore, _ignore, remembered=True)

    def _changed(self, job: str, request: object) -> bool:
        changed = self._asked.get(job) != request
        self._asked[job] = request
        return changed

    def _setter(self, name: str) -> partial[None]:
        return partial(setattr, self, name)


def _live(fits: Fits) -> Iterator[Race]:
    """The race as it is computed. One that is already known is played back, for the audience."""
    if known := fits.analysis.memo.finished().get(fits.race_key):
        for iteration in range(known.length):
            yield known.until(iteration)
            time.sleep(_REPLAY_SECONDS / known.length)
    yield from fits.race()


def _look_ahead(fits: Fits) -> None:
    """Compute the shadows that a drag of the divider is likely to ask for."""
    for n in range(1, min(len(fits.analysis.runs.domain.names), 10) + 1):
        if count_terms(n, fits.view.degree) * len(fits.split[0]) > 1e7:
            return
        shadows.before_fitting(Fits(fits.analysis, replace(fits.view, dimension=n)))


def _ignore(_: object) -> None:
    return
