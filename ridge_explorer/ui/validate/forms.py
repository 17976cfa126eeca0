"""Which n and degree the data ask for, and whether more runs would help."""

from collections.abc import Callable
from html import escape
from typing import Any

from ridge_explorer import limits
from ridge_explorer.plots.diagnostics import error_map, learning_plot
from ridge_explorer.state.session import Session
from ridge_explorer.subspace.dimension import by_bootstrap, by_energy, by_gap, top_inputs
from ridge_explorer.subspace.estimate import SubspaceEstimate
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
        self._analysis: object = None
        self._n = NumberField("Directions n", 1, 1, 1)
        self._degree = NumberField("Degree", 3, 1, limits.DEGREE, 90)
        self._automatic = button(
            "Let the surrogate choose", lambda: session.change(dimension=None, degree=None)
        )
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
        follow(session, "validate", self._refresh, "study")

    def _adopt(self, dimension: int, degree: int) -> None:
        self._session.look(dimension=dimension, degree=degree)
        self._session.change(dimension=dimension, degree=degree)

    def _refresh(self) -> None:
        session = self._session
        study, view = session.study, session.view
        analysis, executor = study.analysis(), session.executor
        self._automatic.disabled = (
            study.settings.degree is None and study.settings.dimension is None
        )
        self._n.param.update(value=view.dimension or 1, end=len(analysis.runs.domain.names))
        self._degree.value = view.degree
        if analysis is self._analysis:
            return
        self._analysis = analysis

        def ask(
            name: str,
            work: Callable[[], Any],
            show: Callable[[Any], None],
            say: Callable[[str], None],
        ) -> None:
            say(f"{name}…")
            session.jobs.run(name, work, show, say, remembered=True)

        self.errors.show(None)
        self.learning.show(None)
        self._votes.object = ""
        ask("Reading the spectrum", analysis.subspace, self._show_votes, self._say_votes)
        ask("Trying other starts", analysis.start_warning, self._show_flag, self._flag.say)
        ask(
            "Comparing forms",
            lambda: analysis.error_grid(executor),
            self._show_errors,
            self.errors.say,
        )
        ask(
            "Trying fewer runs",
            lambda: analysis.learning_curve(executor),
            self._show_curve,
            self.learning.say,
        )

    def _say_votes(self, sentence: str) -> None:
        self._votes.object = escape(sentence)

    def _show_votes(self, estimate: SubspaceEstimate) -> None:
        rules = {"Eigenvalue gap": by_gap, "Bootstrap": by_bootstrap, "Energy": by_energy}
        votes = {name: rule(estimate) for name, rule in rules.items()}
        agreed = len({vote.dimension for vote in votes.values()}) == 1
        shares = top_inputs(estimate, self._session.study.analysis().runs.domain.names, 5)
        lines = [f"<b>Matter most:</b> {escape(shares)}."]
        lines += [
            f"<b>{name}: n = {vote.dimension}</b>, {escape(vote.reason)}."
            for name, vote in votes.items()
        ]
        lines.append("All three agree." if agreed else "⚠ They disagree, so go by the heat map.")
        self._votes.object = "".join(f'<p style="margin: 4px 0">{line}</p>' for line in lines)

    def _show_flag(self, warning: str | None) -> None:
        self._flag.say(
            f"⚠ {warning}"
            if warning
            else "Fits from other subspaces found none that is clearly better."
        )

    def _show_errors(self, cells: tuple[Cell, ...]) -> None:
        if not cells:
            self.errors.say("There are too few runs to compare any polynomials.")
            return

        def tapped(degree: float, dimension: float) -> None:
            form = round(dimension), round(degree)
            if form in {(cell.dimension, cell.degree) for cell in cells}:
                self._adopt(*form)

        figure, best = error_map(cells), simplest_adequate(cells)
        on_tap(figure, tapped)
        self.errors.show(figure)
        self.errors.say(
            f"The simplest adequate polynomial has n = {best.dimension} and degree {best.degree}, "
            f"with error {best.error:.3g} of the output's spread. A click "
            "replaces the surrogate in use, which may be better."
        )

    def _show_curve(self, curve: tuple[CurvePoint, ...]) -> None:
        self.learning.show(learning_plot(curve) if curve else None)
        self.learning.say(more_runs_advice(curve))
