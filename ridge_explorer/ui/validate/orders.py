"""How the paper's polynomials compare with the model in use, and whether more runs would help."""

from functools import partial

from ridge_explorer import limits
from ridge_explorer.numerics.arrays import standard_deviation
from ridge_explorer.plots.diagnostics import error_map, learning_plot
from ridge_explorer.state.result import Result
from ridge_explorer.state.session import Session
from ridge_explorer.study import diagnostics, edits
from ridge_explorer.surrogate.diagnostics import (
    CurvePoint,
    OrderError,
    more_runs_advice,
    simplest_adequate,
)
from ridge_explorer.ui.number_field import NumberField
from ridge_explorer.ui.parts import Card, Text, hint
from ridge_explorer.ui.wiring import button, follow, on_tap

_AS_GOOD = 1.1


class OrderCards:
    """These take many fits, so they wait for the model to be `judged` and its inputs `ranked`.

    They then run one at a time, the quickest first. Taking turns, all would finish late.
    """

    def __init__(self, session: Session, judged: Result, ranked: Result) -> None:
        self._session, self._judged, self._ranked = session, judged, ranked
        self._n = NumberField("Directions n", 1, 1, 1)
        self._degree = NumberField("Degree", 3, 1, limits.DEGREE, 90)
        self._automatic = button("Let the surrogate choose", lambda: self._set_order(None, None))
        adopt = button(
            "Use this polynomial", lambda: self._adopt(self._n.value, self._degree.value)
        )
        meaning = hint(
            "The surrogate is chosen from the runs. These controls replace it, on every page, with "
            "the paper's plain polynomial of this many directions and this degree."
        )
        self.controls = [self._n, self._degree, adopt, self._automatic, meaning]
        self.errors = Card(
            session,
            "Would a least-squares polynomial do?",
            "The held-out error of the paper's least-squares polynomial ridge, in the output's "
            "units. The framed cell is the simplest within 10% of the best. A click on a cell "
            "replaces the surrogate with that polynomial.",
            None,
            lines=2,
        )
        self.learning = Card(
            session,
            "Would more runs help?",
            "A learning curve: the held-out error of the automatically chosen surrogate when it is "
            "given fewer of the runs.",
            None,
            lines=2,
        )
        self.flag = Text(visible=False)
        labels = "Trying other starts", "Comparing polynomials", "Trying fewer runs"
        self._starts, self._cells, self._curve = map(session.result, labels)
        self._starts.watch(self._show_flag)
        self.errors.depend_on(self._cells, self._show_errors, lambda: self.errors.show(None))
        self.learning.depend_on(self._curve, self._show_curve, lambda: self.learning.show(None))
        for earlier in ranked, self._starts, self._cells:
            earlier.param.watch(lambda *_: self._refresh(), ["status", "value"])
        judged.watch(self._refresh)
        judged.watch(self._show_order)
        follow(session, "validate", self._show_order, "analysis", "view")

    def _adopt(self, dimension: int, degree: int) -> None:
        self._session.look(dimension=dimension, degree=degree)
        self._set_order(dimension, degree)

    def _set_order(self, dimension: int | None, degree: int | None) -> None:
        session, order = self._session, {"dimension": dimension, "degree": degree}
        session.edit("Choose the model", edits.set_model, session.output, **order)

    def _show_order(self) -> None:
        analysis, view = self._session.analysis, self._session.view
        self._automatic.disabled = not (analysis.model.degree or analysis.model.dimension)
        judged, most = self._judged.value, analysis.runs.domain.size
        suggested = min(judged[0].validation.suggested_dimension, most) if judged else 1
        self._n.param.update(value=view.dimension or suggested, end=most)
        self._degree.value = view.degree

    def _refresh(self) -> None:
        analysis, executor = self._judged.request, self._session.executor
        due = bool(self._judged.value) and self._ranked.request is analysis
        for earlier, result, work in (
            (self._ranked, self._starts, partial(diagnostics.start_warning, analysis)),
            (self._starts, self._cells, partial(diagnostics.error_grid, analysis, executor)),
            (self._cells, self._curve, partial(diagnostics.learning_curve, analysis, executor)),
        ):
            if due := due and earlier.status in {"done", "failed"}:
                result.ask(analysis, work)
            else:
                result.clear()
        for card, result in (self.errors, self._cells), (self.learning, self._curve):
            if result.status == "idle":
                card.say("This is computed after the cards before it.")

    @property
    def _scale(self) -> float:
        return float(standard_deviation(self._judged.value[0].actual))

    def _show_flag(self) -> None:
        self.flag.say(f"⚠ {self._starts.value}")
        self.flag.pane.visible = bool(self._starts.value)

    def _show_errors(self, cells: tuple[OrderError, ...]) -> str:
        if not cells:
            self.errors.show(None)
            return "There are too few runs to compare any polynomials."

        def tapped(degree: float, dimension: float) -> None:
            order = round(dimension), round(degree)
            if order in {(cell.dimension, cell.degree) for cell in cells}:
                self._adopt(*order)

        figure, best = error_map(cells, self._scale), simplest_adequate(cells)
        on_tap(figure, tapped)
        self.errors.show(figure)
        error, in_use = self._scale * best.error, self._judged.value[0].validation.rmse
        answer = "No" if error > _AS_GOOD * in_use + 1e-9 * self._scale else "Yes"
        return (
            f"{answer}. The framed polynomial, of n = {best.dimension} and degree {best.degree}, "
            f"misses by {error:.3g}, and the surrogate in use by {in_use:.3g}."
        )

    def _show_curve(self, curve: tuple[CurvePoint, ...]) -> str:
        self.learning.show(learning_plot(curve, self._scale) if curve else None)
        return more_runs_advice(curve)
