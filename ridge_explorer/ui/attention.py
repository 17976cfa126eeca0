"""What the user must look at before trusting a verdict: unsure roles, and wild runs."""

from functools import partial

import panel as pn

from ridge_explorer.data.names import listing
from ridge_explorer.state.session import Session
from ridge_explorer.study import edits
from ridge_explorer.ui.parts import Text
from ridge_explorer.ui.wiring import button, follow, leave_out


def attention(session: Session, page: str) -> pn.Row:
    """A line with buttons, which shows only while there is something to settle."""
    line = pn.Row(sizing_mode="stretch_width", visible=False, styles={"flex-shrink": "0"})
    shown: object = None

    def text(sentence: str) -> pn.pane.HTML:
        return Text(f"⚠ {sentence}", align="center", styles={"font-weight": "600"}).pane

    def show() -> None:
        nonlocal shown
        dataset, wild = session.study.dataset, session.analysis.wild
        if shown == (shown := (dataset.warnings, wild)):
            return
        if dataset.warnings:
            roles = f"The inputs are taken to be {listing(dataset.inputs)}." * bool(dataset.inputs)
            warnings = " ".join(warning.message for warning in dataset.warnings)
            confirm = partial(session.edit, "Confirm the roles", edits.confirm_roles)
            line.objects = [
                text(
                    f"Are the columns' roles right? The verdict waits for that. {warnings} {roles}"
                ),
                button("These roles are right", confirm, variant="contained", align="center"),
                button("Change them", partial(setattr, session, "page", "data"), align="center"),
            ]
        elif wild:
            leave = button("Leave out", partial(leave_out, session, wild.rows))
            line.objects = [text(wild.message), leave]
        line.visible = bool(dataset.warnings or wild)

    follow(session, page, show, "study")
    return line
