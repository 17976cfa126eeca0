"""Which n and degree the data ask for, and whether more runs would help."""

from html import escape

from ridge_explorer import limits
from ridge_explorer.plots.diagnostics import error_map, learning_plot
from ridge_explorer.state.session import Session
from ridge_explorer.study import edits
from ridge_explorer.subspace.dimension import by_bootstrap, by_energy, by_gap, top_inputs
from ridge_explorer.surrogate.diagnostics import (
    Cell,
    CurvePoint,
    more_runs_advice,
    simplest_adequate,
)
from ridge_explorer.ui.number_field import NumberField
from ridge_explorer.ui.parts import Card, Text, box, heading, markup
from ridge_explorer.ui.wiring import button, follow, on_tap


class FormCards:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._n = NumberField("Directions n", 1, 1, 1)
        self._degree = NumberField("Degree", 3, 1, limits.DEGREE, 90)
        self._automatic = button("Let the surrogate choose", lambda: self._set_order(None, None))
        adopt = button(
            "Use this polynomial", lambda: self._adopt(self._n.value, self._degree.value)
        )
        self.controls = [self._n, self._degree, adopt, self._automatic]
        self.errors = Card(
            session,
            "Which polynomial is enough?",
            "The held-out error of the paper's plain polynomial ridge, over the output's standard "
            "deviation: 0 is perfect, 1 no better than the mean. The framed cell is the simplest "
            "within 10% of the best. Click a cell to make it the surrogate.",
            None,
        )
        self.learning = Card(
            session,
            "Would more runs help?",
            "A learning curve: the held-out error of the automatically chosen surrogate when it is "
            "given fewer of the runs. The spread is the output's standard deviation.",
            None,
        )
        self._votes, self._flag = markup(), Text()
        self.opinions = box(
            heading(
                "Which inputs, and how many directions?",
                "An input's share is of the mean squared gradient; What can we freeze?, on the "
                "Design page, charts them all. Then three readings of the spectrum: the largest "
                "drop between eigenvalues, the subspace that moves least when runs are redrawn, "
                "and the share of the mean squared gradient.",
            ),
            self._votes,
            self._flag.pane,
            styles={"overflow-y": "auto"},
        )
        labels = "Reading the spectrum", "Trying other starts", "Comparing polynomials"
        self._spectrum, self._starts, self._cells = map(session.result, labels)
        self._curve = session.result("Trying fewer runs")
        self._spectrum.watch(self._show_votes)
        self._starts.watch(self._show_flag)
        self.errors.depend_on(self._cells, self._show_errors, lambda: self.errors.show(None))
        self.learning.depend_on(self._curve, self._show_curve, lambda: self.learning.show(None))
        follow(session, "validate", self._refresh, "analysis")

    def _adopt(self, dimension: int, degree: int) -> None:
        self._session.look(dimension=dimension, degree=degree)
        self._set_order(dimension, degree)

    def _set_order(self, dimension: int | None, degree: int | None) -> None:
        session, order = self._session, {"dimension": dimension, "degree": degree}
        session.edit("Choose the model", edits.set_model, session.output, **order)

    def _refresh(self) -> None:
        session = self._session
        analysis, view, executor = session.analysis, session.view, session.executor
        self._automatic.disabled = not (analysis.model.degree or analysis.model.dimension)
        self._n.param.update(value=view.dimension or 1, end=len(analysis.runs.domain.names))
        self._degree.value = view.degree
        self._spectrum.ask(analysis, analysis.subspace)
        self._starts.ask(analysis, lambda: analysis.start_warning() or "")
        self._cells.ask(analysis.cache, lambda: analysis.error_grid(executor))
        self._curve.ask(analysis.cache, lambda: analysis.learning_curve(executor))

    def _show_votes(self) -> None:
        if not (estimate := self._spectrum.value):
            self._votes.object = escape(self._spectrum.message)
            return
        rules = {"Eigenvalue gap": by_gap, "Bootstrap": by_bootstrap, "Energy": by_energy}
        votes = {name: rule(estimate) for name, rule in rules.items()}
        agreed = len({vote.dimension for vote in votes.values()}) == 1
        shares = top_inputs(estimate, self._spectrum.request.runs.domain.names, 5)
        lines = [f"<b>Matter most:</b> {escape(shares)}."]
        lines += [
            f"<b>{name}: n = {vote.dimension}</b>, {escape(vote.reason)}."
            for name, vote in votes.items()
        ]
        lines.append("All three agree." if agreed else "⚠ They disagree, so go by the heat map.")
        self._votes.object = "".join(f'<p style="margin: 4px 0">{line}</p>' for line in lines)

    def _show_flag(self) -> None:
        warning, none = (
            self._starts.value,
            "Fits from other subspaces found none that is clearly better.",
        )
        self._flag.say(f"⚠ {warning}" if warning else self._starts.message or none)

    def _show_errors(self, cells: tuple[Cell, ...]) -> str:
        if not cells:
            self.errors.show(None)
            return "There are too few runs to compare any polynomials."

        def tapped(degree: float, dimension: float) -> None:
            form = round(dimension), round(degree)
            if form in {(cell.dimension, cell.degree) for cell in cells}:
                self._adopt(*form)

        figure, best = error_map(cells), simplest_adequate(cells)
        on_tap(figure, tapped)
        self.errors.show(figure)
        return (
            f"The simplest adequate polynomial has n = {best.dimension} and degree {best.degree}, "
            f"with error {best.error:.3g} of the output's spread. A click "
            "replaces the surrogate in use, which may be better."
        )

    def _show_curve(self, curve: tuple[CurvePoint, ...]) -> str:
        self.learning.show(learning_plot(curve) if curve else None)
        return more_runs_advice(curve)
