"""A table of designs, to choose from, pin and download."""

from collections.abc import Iterable, Sequence

import panel_material_ui as mui

from ridge_explorer import limits
from ridge_explorer.state.session import Session
from ridge_explorer.study.bench import Bench, designs_csv
from ridge_explorer.study.study import Design
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.lists import RowTable
from ridge_explorer.ui.parts import Text, box, heading, toolbar
from ridge_explorer.ui.wiring import button, download_button

MOST_COLUMNS = 100


class DesignList:
    """Choosing a row makes it the current design."""

    def __init__(self, question: Question, title: str, *actions: mui.Button) -> None:
        self._question, session = question, question.session
        self._designs: Sequence[Design] = ()
        self._bench: Bench | None = None
        self._text, self._table = Text(), RowTable(pick=self._pick)
        self._buttons = [
            *(actions or [button("Pin this design", self._pin)]),
            download_button(session, "Download CSV", "designs.csv", self._csv),
        ]
        meaning = (
            "Ranges are the surrogate's 90% intervals. A design extrapolates if no run is near it, "
            "and its interval may then not hold. Choose a row to see it on the plots and in What "
            "if. Pinned designs are saved with the study and appear in the report."
        )
        bar = toolbar(heading(title, meaning), *self._buttons)
        self.layout, self.say = box(bar, self._text.pane, self._table), self._text.say

    @property
    def chosen(self) -> Design | None:
        return self._designs[self._table.chosen[0]] if self._table.chosen else None

    def show(self, designs: Sequence[Design]) -> bool:
        """Returns whether the designs or the surrogates differ from those shown before."""
        bench, current = self._question.bench, self._question.session.what_if
        changed = list(designs) != list(self._designs) or bench is not self._bench
        self._designs, self._bench = designs, bench
        if changed:
            inputs, outputs = bench.domain.names[:MOST_COLUMNS], list(bench.responses)
            header = [
                "Design",
                *map(bench.title, outputs),
                "Extrapolates",
                *map(bench.title, inputs),
            ]
            rows = (
                [
                    design.label,
                    *(interval_text(design.predictions.get(name)) for name in outputs),
                    doubt,
                    *(design.inputs.get(name, "") for name in inputs),
                ]
                for design, doubt in zip(designs, bench.doubts(designs), strict=True)
            )
            self._table.fill(header if designs else [], rows)
        self._table.chosen = [
            k for k, d in enumerate(designs) if tuple(d.inputs.values()) == current
        ]
        self._buttons[0].disabled, self._buttons[-1].disabled = not self._table.chosen, not designs
        return changed

    def _csv(self) -> bytes:
        designs = self._designs
        return designs_csv(designs, self._question.bench.doubts(designs))

    def _pick(self, position: int, _: bool) -> None:
        session, inputs = self._question.session, self._designs[position].inputs
        if tuple(inputs) == session.study.analysis().runs.domain.names:
            session.what_if = tuple(inputs.values())
        else:
            self._table.chosen, self._buttons[0].disabled = [position], False

    def _pin(self) -> None:
        if self.chosen:
            pin(self._question.session, self.chosen)


def pin(session: Session, design: Design) -> None:
    plain = Design(design.label, design.inputs, design.predictions)
    if len(session.pinned) >= limits.DESIGNS:
        session.tell(f"At most {limits.DESIGNS} designs can be pinned. Unpin some first.")
    elif all(plain.inputs != other.inputs for other in session.pinned):
        session.pinned = (*session.pinned, plain)


def interval_text(prediction: Iterable[float] | None) -> str:
    return "" if prediction is None else "{} ({})".format(*prediction_texts(*prediction))


def prediction_texts(value: float, lower: float, upper: float) -> tuple[str, str]:
    """Four significant digits, or up to eight if it takes more to tell the ends apart."""
    digits = next((d for d in range(4, 9) if f"{lower:.{d}g}" != f"{upper:.{d}g}"), 4)
    return f"{value:.{digits}g}", f"{lower:.{digits}g} to {upper:.{digits}g}"
