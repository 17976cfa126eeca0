"""How the chosen output is treated, and what was noticed about its runs."""

import sys
from functools import partial
from html import escape
from typing import get_args

import panel as pn
import panel_material_ui as mui

from ridge_explorer.data.findings import Finding
from ridge_explorer.data.roles import parse_rows
from ridge_explorer.data.runs import GradientUnits
from ridge_explorer.data.writing import number_text
from ridge_explorer.errors import InputError
from ridge_explorer.state.session import Session
from ridge_explorer.study import edits
from ridge_explorer.surrogate.estimators import ESTIMATORS
from ridge_explorer.ui.number_field import parse_number
from ridge_explorer.ui.parts import Text, box, heading, markup, toolbar
from ridge_explorer.ui.wiring import (
    LEAVE_OUT,
    SMALL,
    Control,
    button,
    follow,
    leave_out,
    output_select,
)

_SUSPECT = {"outside", "outliers", "dominant", "duplicates", "wild"}


class ChecksCard:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._change = partial(session.edit, "Change a setting", edits.set_settings)
        self._found = session.result("Checking the runs")

        def choice(label: str, name: str, options: list[str]) -> Control:
            select = mui.Select(label=label, options=options, width=135, **SMALL)
            return Control(select, lambda value: self._change(**{name: value}))

        self._estimator = choice("Estimator", "estimator", list(ESTIMATORS))
        self._units = choice("Gradient units", "gradient_units", list(get_args(GradientUnits)))
        self._log = Control(mui.Switch(label="Logarithm", **SMALL), self._set_log)
        self._failed = Control(
            mui.TextInput(label="Failure value", width=130, **SMALL), self._set_failed
        )
        rows = mui.TextInput(label="Runs left out", placeholder="15:16, B-40", width=150, **SMALL)
        self._excluded = Control(rows, self._set_excluded)
        self._findings = pn.Column(sizing_mode="stretch_width")
        controls = self._log, self._failed, self._excluded, self._estimator, self._units
        self.layout = box(
            heading(
                "Output and checks",
                "The estimator gives the spectrum and directions. Auto takes the runs' gradients "
                "or, without any, those of the surrogate. Physical gradients are per unit of each "
                "input, normalised ones per half of its range.",
            ),
            self._findings,
            toolbar(output_select(session, "data"), *(control.widget for control in controls)),
            styles={"overflow-y": "auto"},
        )
        self._found.watch(self._list)
        follow(session, "data", self._show, "analysis", "refused")

    def _show(self) -> None:
        analysis = self._session.analysis
        settings = analysis.settings
        self._estimator.show(settings.estimator)
        self._units.show(settings.gradient_units, visible=analysis.runs.check is not None)
        self._log.show(analysis.model.log, disabled=analysis.output is None)
        self._failed.show("" if settings.failed is None else number_text(settings.failed))
        self._excluded.show(analysis.dataset.named_runs(analysis.dataset.left_out_rows))
        self._found.ask(analysis, lambda: (analysis, analysis.findings()))

    def _list(self) -> None:
        if self._found.value is None:
            self._findings.objects = [Text(self._found.message).pane]
            return
        analysis, findings = self._found.value
        runs = analysis.runs
        counts = (
            f"{len(runs.rows):,} runs used, {len(runs.failed_rows):,} failed, "
            f"{len(analysis.dataset.left_out):,} left out."
        )
        lines = [Text(counts, styles={"font-weight": "600"}).pane, *map(self._line, findings)]
        if runs.check:
            verdict, *evidence = map(escape, runs.check.evidence)
            summary = f"<summary>Gradient check: {runs.check.units}. {verdict}</summary>"
            lines.append(markup(f"<details>{summary}{'<br>'.join(evidence)}</details>"))
        self._findings.objects = lines

    def _line(self, finding: Finding) -> pn.Row:
        session = self._session
        line = pn.Row(Text(f"⚠ {finding.message}").pane, sizing_mode="stretch_width")
        if finding.value is not None:
            line.append(button("Mark as failed", partial(self._change, failed=finding.value)))
        elif finding.kind in _SUSPECT:
            line.append(button("Leave out", partial(leave_out, session, finding.rows)))
        return line

    def _set_log(self, on: bool) -> None:
        self._session.edit("Take the logarithm", edits.set_model, self._session.output, log=on)

    def _set_failed(self, text: str) -> None:
        try:
            largest = sys.float_info.max
            value = parse_number(text, "The failure value", largest) if text.strip() else None
        except InputError as error:
            self._session.refuse(str(error))
        else:
            self._change(failed=value)

    def _set_excluded(self, text: str) -> None:
        try:
            rows = parse_rows(text, self._session.study.dataset.labels, names_first=True)
        except InputError as error:
            self._session.tell(str(error))
        else:
            self._session.edit(LEAVE_OUT, edits.set_left_out, rows)
