"""A table of designs, to choose from, pin and download."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import panel_material_ui as mui

from ridge_explorer import limits
from ridge_explorer.data.domain import Value
from ridge_explorer.data.writing import text_like
from ridge_explorer.plots.names import broken
from ridge_explorer.state.session import Session
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.designs import designs_csv, extrapolates, predicted
from ridge_explorer.study.pins import pin_named
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.lists import RowTable
from ridge_explorer.ui.parts import Text, box, heading, toolbar
from ridge_explorer.ui.wiring import button, download

MOST_COLUMNS = 100


class DesignList:
    """A chosen row is the current design. `actions` replace the Pin button, and `more` follow it.

    The predictions are the present models', but for those that a pending run was proposed with.
    """

    def __init__(
        self, question: Question, title: str, *actions: mui.Button, more: Sequence[Any] = ()
    ) -> None:
        self._question = question
        self._designs: Sequence[Design] = ()
        self._all: Sequence[Design] = ()
        self._shown: object = None
        self._text, self._table = Text(), RowTable(pick=self._pick)
        self._buttons = [
            *(actions or [button("Pin this design", self._pin)]),
            *more,
            button("Download CSV", self._download),
        ]
        meaning = (
            "Ranges are the model's 90% intervals. A design extrapolates if no run is near it, "
            "and its interval may then not hold. Choose a row to see it on the plots and in What "
            "if. Pinned designs are saved with the study and appear in the report."
        )
        bar = toolbar(heading(title, meaning), *self._buttons)
        self.layout, self.say = box(bar, self._text.pane, self._table), self._text.say

    @property
    def chosen(self) -> Design | None:
        """The design of the chosen row, or else the only one."""
        rows = self._table.chosen or [0] * (len(self._designs) == 1)
        return self._designs[rows[0]] if rows else None

    def show(self, designs: Sequence[Design]) -> None:
        question, analyses = self._question, self._question.review.analyses
        self._all, designs = designs, designs[: limits.DESIGNS]
        if self._shown != (self._all, analyses):
            self._shown, self._designs = (
                (self._all, analyses),
                [
                    replace(now, predictions=now.predictions | then.predictions) if then.id else now
                    for then, now in zip(designs, predicted(designs, analyses), strict=True)
                ],
            )
            dataset, said = analyses[0].dataset, (n for d in self._designs for n in d.predictions)
            named = dict.fromkeys([*(str(a.output) for a in analyses), *said])
            outputs = [name for name in named if name in dataset.outputs]
            inputs = question.map.domain.names[:MOST_COLUMNS]
            header = [*map(dataset.heading, outputs), "Extrapolates", *map(dataset.heading, inputs)]
            far = [extrapolates(design, analyses).partition(": ") for design in self._designs]
            rows = (
                [
                    f"Run {design.id}" if design.id else broken(design.label, 50),
                    *(interval_text(design.predictions.get(name)) for name in outputs),
                    verdict,
                    *(text_like(design.inputs.get(n, ""), dataset.table[n]) for n in inputs),
                ]
                for design, (verdict, _, _) in zip(self._designs, far, strict=True)
            )
            note = f"The CSV has all {len(self._all):,}." * (len(self._all) > len(designs))
            reasons = "; ".join(dict.fromkeys(reason for _, _, reason in far if reason))
            note = f"Take care: {reasons}. {note}" if reasons else note
            self._table.fill(["Design", *header] if designs else [], rows, note)
        current = question.session.what_if
        chosen = (k for k, d in enumerate(designs) if current and question.sliders_at(d) == current)
        self._table.chosen = list(chosen)
        self._buttons[0].disabled, self._buttons[-1].disabled = not self.chosen, not designs

    def _download(self) -> None:
        make = partial(designs_csv, self._all, self._question.review.analyses)
        download(self._question.session, "designs.csv", make)

    def _pick(self, position: int, _: bool) -> None:
        if inputs := self._question.sliders_at(self._designs[position]):
            self._question.session.what_if = inputs
        else:
            self._table.chosen, self._buttons[0].disabled = [position], False

    def _pin(self) -> None:
        if self.chosen:
            answer = self._question.answer
            pin(self._question.session, self.chosen, answer.objective.locked if answer else {})


def pin(session: Session, design: Design, locked: Mapping[str, Value]) -> None:
    session.edit("Pin a design", pin_named, design, locked)


def interval_text(prediction: Iterable[float] | None) -> str:
    return "" if prediction is None else "{} ({})".format(*prediction_texts(*prediction))


def prediction_texts(value: float, lower: float, upper: float) -> tuple[str, str]:
    digits = digits_for(lower, upper)
    return f"{value:.{digits}g}", f"{lower:.{digits}g} to {upper:.{digits}g}"


def digits_for(lower: float, upper: float) -> int:
    """Four significant digits, or up to eight if it takes more to tell the ends apart."""
    return next((d for d in range(4, 9) if f"{lower:.{d}g}" != f"{upper:.{d}g}"), 4)
