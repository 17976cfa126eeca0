"""The buttons, and the frame in which one panel at a time is open."""

from functools import partial
from typing import Any

import panel as pn

from ridge_explorer.state import opening
from ridge_explorer.state.session import Session
from ridge_explorer.ui.header.notes import notes_panel
from ridge_explorer.ui.header.sharing import share_panel
from ridge_explorer.ui.header.studies import StudiesPanel
from ridge_explorer.ui.parts import reveal
from ridge_explorer.ui.wiring import button, follow

_PANEL = {
    "position": "fixed",
    "top": "66px",
    "right": "10px",
    "max-height": "calc(100vh - 76px)",
    "overflow-y": "auto",
    "z-index": "1300",
    "padding": "6px",
    "border": "1px solid #8886",
    "border-radius": "8px",
    "box-shadow": "0 4px 16px #0005",
    "background": "var(--mui-palette-background-paper)",
    "color": "var(--mui-palette-text-primary)",
}


class HeaderButtons:
    """`buttons` go in the header, and `panel`, which they open, over the page."""

    def __init__(self, session: Session) -> None:
        self._session, self._open = session, ""
        self._contents: dict[str, Any] = {}
        self.panel = pn.Column(width=470, visible=False, styles=_PANEL)
        light = {"color": "light", "align": "center"}
        studies, notes, share = (
            button(name, partial(self._toggle, name), **light)
            for name in ("Studies", "Notes and files", "Share")
        )
        copy = button("Following: take a copy", partial(opening.take_copy, session), **light)
        following = pn.Row(align="center")
        self.buttons = [studies, notes, share, following]

        def show() -> None:
            label = "Sharing" if session.token else "Share"
            share.param.update(visible=not session.following, label=label)
            reveal(following, session.following, copy)

        follow(session, None, show, "following", "token")

    def open(self, name: str) -> None:
        session, contents = self._session, self._contents
        if name == "Share":
            session.share(True)
        if name not in contents:
            contents[name] = self._build(name)
        elif name == "Studies":
            contents[name].refresh()
        close = button("Close", self.close, variant="text", align="end")
        self._open = name
        self.panel.param.update(objects=[pn.panel(contents[name]), close], visible=True)

    def close(self) -> None:
        self._open, self.panel.visible = "", False

    def _build(self, name: str) -> Any:
        if name == "Studies":
            return StudiesPanel(self._session, opened=self.close)
        return (share_panel if name == "Share" else notes_panel)(self._session)

    def _toggle(self, name: str) -> None:
        if self._open == name:
            self.close()
        else:
            self.open(name)
