"""What the Design page's views have in common."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import panel as pn
import param

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.state.session import Session
from ridge_explorer.study.bench import Answer, Bench
from ridge_explorer.study.study import Aim

PAGE = "design"
_FITTING = "Fitting the surrogates"


class Review(param.Parameterized):
    """The surrogates of the session's study, and what has been asked of them."""

    bench = param.Parameter(doc="A `Bench`, or a sentence that says why there is none yet.")

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._asked: set[str] = set()

    @property
    def aim(self) -> Aim:
        """The session's aim for the chosen output."""
        aim = self.session.aims.get(self.session.study.settings.output, Aim())
        return self.bench.applicable(aim) if isinstance(self.bench, Bench) else aim

    @aim.setter
    def aim(self, aim: Aim) -> None:
        if output := self.session.study.settings.output:
            self.session.aims = self.session.aims | {output: aim}

    def refit(self) -> None:
        study, jobs = self.session.study, self.session.jobs
        jobs.drop(*self._asked)
        self.bench = f"{_FITTING}…"
        jobs.run(_FITTING, lambda: Bench(study), self._fitted, self._fitted)

    def ask(
        self,
        name: str,
        work: Callable[[], Any],
        deliver: Callable[[Any], None],
        fail: Callable[[str], None],
    ) -> None:
        """Run a job whose result is wanted only while the study stays as it is."""
        study = self.session.study

        def delivered(result: Any) -> None:
            if self.session.study is study:
                deliver(result)

        if isinstance(self.bench, Bench):
            self._asked.add(name)
            self.session.jobs.run(name, work, delivered, fail)
        else:
            self.session.tell(self.bench)

    def _fitted(self, bench: Bench | str) -> None:
        self.bench = bench


class Question:
    """A view. `draw` runs when the surrogates are new, `mark` whenever anything else changes."""

    key: str
    title: str
    layout: pn.Column

    def __init__(self, review: Review) -> None:
        self.review, self.session = review, review.session
        self.bench: Bench = review.bench

    def draw(self) -> None:
        """Show `self.bench`."""

    def mark(self) -> None:
        """Show the selection, the current design, the proposed and pinned ones, and the aim."""

    @property
    def current(self) -> tuple[float, ...]:
        """The sliders' design in physical units; at first the centre of the bounds."""
        domain, wanted = self.bench.domain, self.session.what_if
        if wanted and np.isfinite(domain.normalise(np.array(wanted))).all():
            return wanted
        return self.bench.physical(np.zeros(len(domain.names)))

    @property
    def point(self) -> Array:
        return self.bench.domain.normalise(np.array(self.current))

    @property
    def answers(self) -> list[Answer]:
        return [design for design in self.session.designs if design.question == self.key]

    def propose(
        self, job: str, label: str, find: Callable[[], Array], say: Callable[[str], None]
    ) -> None:
        """Replace this question's designs by the normalised ones that `find` gives."""
        bench, aim = self.bench, self.review.aim

        def work() -> list[Answer]:
            points = find()
            labels = [
                f"{label} ({k + 1})" if len(points) > 1 else label for k in range(len(points))
            ]
            designs = map(bench.design, labels, points)
            return [Answer(**vars(design), question=self.key, aim=aim) for design in designs]

        def fail(sentence: str) -> None:
            self._answer([])
            say(sentence)

        self._answer([])
        say(f"{job}…")
        self.review.ask(job, work, self._answer, fail)

    def _answer(self, answers: Iterable[Answer]) -> None:
        found = tuple(answers)
        others = (design for design in self.session.designs if design.question != self.key)
        current = tuple(found[0].inputs.values()) if found else self.session.what_if
        self.session.param.update(designs=(*others, *found), what_if=current)
