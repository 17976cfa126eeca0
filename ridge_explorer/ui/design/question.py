"""What the Design page's tabs have in common."""

from collections.abc import Callable, Sequence

import numpy as np
import panel as pn

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.state.result import Result
from ridge_explorer.state.screen import Answer
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.maps import DesignMap
from ridge_explorer.ui.design.review import Review

PAGE = "design"


class Question:
    """A tab. `draw` runs when the model is new, `mark` whenever anything else changes."""

    key: str
    title: str
    layout: pn.Column
    finding: Result
    leads = False
    """Whether a suggested design becomes the current one, if the user has none."""

    def __init__(self, review: Review) -> None:
        self.review, self.session = review, review.session
        self.map: DesignMap = review.map.value

    def draw(self) -> None:
        """Show `self.map`."""

    def mark(self) -> None:
        """Show the selection, the current design, and what the study's document says."""

    @property
    def current(self) -> tuple[float, ...]:
        """The sliders' design in physical units; at first the centre of the bounds."""
        domain, wanted = self.map.domain, self.session.what_if
        if wanted and np.isfinite(domain.normalise(np.array(wanted))).all():
            return wanted
        return self.physical(domain.centre)

    @property
    def point(self) -> Array:
        return self.map.domain.normalise(np.array(self.current))

    def physical(self, point: Array) -> tuple[float, ...]:
        domain = self.map.domain
        return tuple(domain.encode(domain.decode(domain.physical(point))).tolist())

    def sliders_at(self, design: Design) -> tuple[float, ...] | None:
        """The design as `Session.what_if` holds one, unless it lacks an input."""
        x = self.map.domain.encode(design.inputs)
        return tuple(x.tolist()) if np.isfinite(x).all() else None

    def run_at(self, row: int) -> tuple[float, ...] | None:
        """The inputs of a table row, if they are all usable."""
        domain, table = self.map.domain, self.map.analysis.dataset.table
        (inputs,) = domain.read((table[name] for name in domain.names), np.array([row]))
        return tuple(inputs.tolist()) if (np.abs(domain.normalise(inputs)) < 1e6).all() else None

    @property
    def answer(self) -> Answer | None:
        return self.session.answers.get(self.key)

    @property
    def designs(self) -> Sequence[Design]:
        return self.answer.designs if self.answer else ()

    def finds_designs(self, label: str) -> None:
        """Set up `finding`, for a tab that calls `find` or `suggest`."""

        def changed(_: object) -> None:
            if designs := self.finding.value:
                if self._asked or not self.answer:
                    self.found(Answer(tuple(designs), self._objective))
                if self._asked or (self.leads and not self.session.what_if):
                    self.session.what_if = self.sliders_at(designs[0])
                self.finding.clear()
            if self.review.ready and self.map is self.review.map.value:
                self.mark()

        self.finding, self._asked = self.review.result(label), False
        self.finding.param.watch(changed, "status")

    def find(self, work: Callable[[], list[Design]]) -> None:
        """Replace this tab's designs by those that `work` gives."""
        if not self.review.ready:
            self.session.tell(self.review.map.message)
            return
        self._objective, self._asked = self.review.objective, True
        self.finding.ask(object(), work, cached=False)
        self.session.answers = {k: a for k, a in self.session.answers.items() if k != self.key}

    def suggest(self, work: Callable[[], list[Design]], *request: object) -> None:
        """`find` without being asked, if the tab has no designs. The study stays as it is."""
        if not self.answer and (self.finding.status == "idle" or not self._asked):
            self._objective, self._asked = self.review.objective, False
            frozen = self.session.study.document.frozen
            self.finding.ask((self._objective, frozen, *request), work, cached=False)

    def found(self, answer: Answer) -> None:
        self.session.answers = self.session.answers | {self.key: answer}
