"""A line that names the runs whose output is wild, with a button to leave them out."""

import panel as pn

from ridge_explorer.state.session import Session
from ridge_explorer.ui.parts import Text
from ridge_explorer.ui.wiring import button, follow, leave_out


def wild_runs(session: Session, page: str) -> pn.Row:
    line = pn.Row(sizing_mode="stretch_width", visible=False, styles={"flex-shrink": "0"})

    def show() -> None:
        if wild := session.analysis.wild:
            text = Text(f"⚠ {wild.message}", align="center", styles={"font-weight": "600"})
            line.objects = [text.pane, button("Leave out", lambda: leave_out(session, wild.rows))]
        line.visible = bool(wild)

    follow(session, page, show, "analysis")
    return line
