"""The header's buttons for the record of a review: notes, files to keep, and sharing."""

from collections.abc import Callable
from urllib.parse import urlsplit

import panel as pn
import panel_material_ui as mui

from ridge_explorer import limits
from ridge_explorer.report.exports import python_file, workbook
from ridge_explorer.report.page import report
from ridge_explorer.state.session import Session
from ridge_explorer.state.visit import Visit
from ridge_explorer.study.file import SUFFIX, from_bytes, to_bytes
from ridge_explorer.study.study import Record
from ridge_explorer.ui.notes_field import NotesField
from ridge_explorer.ui.parts import Text, heading, reveal, toolbar
from ridge_explorer.ui.wiring import Control, button, download_button, follow, upload_button

_PANEL = {
    "position": "fixed",
    "top": "66px",
    "right": "10px",
    "z-index": "1300",
    "padding": "6px",
    "border": "1px solid #8886",
    "border-radius": "8px",
    "box-shadow": "0 4px 16px #0005",
    "background": "var(--mui-palette-background-paper)",
    "color": "var(--mui-palette-text-primary)",
}


class RecordControls:
    """`buttons` go in the header, and `panel`, which they open, over the page."""

    def __init__(self, visit: Visit) -> None:
        self._visit, session = visit, visit.session
        self._contents: dict[str, pn.Column] = {}
        self._open = ""
        self.panel = pn.Column(width=470, visible=False, styles=_PANEL)
        light = {"color": "light", "align": "center"}
        record = button("Notes and files", lambda: self._toggle("record"), **light)
        share = button("Share", lambda: self._toggle("share"), **light)
        copy = button("Following: take a copy", visit.take_copy, **light)
        following = pn.Row(align="center")
        self.buttons = [record, share, following]

        def show(*_: object) -> None:
            share.param.update(
                visible=not session.following, label="Sharing" if visit.sharing else "Share"
            )
            reveal(following, session.following, copy)

        follow(session, None, show, "following")
        visit.param.watch(show, "sharing")

    def close(self) -> None:
        self._open, self.panel.visible = "", False

    def _toggle(self, name: str) -> None:
        self._open = "" if self._open == name else name
        if self._open == "share":
            self.panel.objects = [self._share(), self._close_button()]
        elif self._open:
            if name not in self._contents:
                self._contents[name] = _record(self._visit.session)
            self.panel.objects = [self._contents[name], self._close_button()]
        self.panel.visible = bool(self._open)

    def _close_button(self) -> mui.Button:
        return button("Close", self.close, variant="text", align="end")

    def _share(self) -> pn.Column:
        self._visit.share()
        here = urlsplit(pn.state.location.href)
        link = here._replace(query=f"follow={self._visit.sharing.token}", fragment="").geturl()

        def stop() -> None:
            self._visit.stop_sharing()
            self.close()

        return pn.Column(
            heading("Share this review"),
            Text(
                "Anyone with this link follows your page, n, selection and designs, and can take "
                "a copy of the data. They cannot change what you see."
            ).pane,
            Text(
                link,
                css_classes=["share-link"],
                styles={"user-select": "all", "font-weight": "bold"},
            ).pane,
            button("Stop sharing", stop),
            sizing_mode="stretch_width",
        )


def _record(session: Session) -> pn.Column:
    field = NotesField(sizing_mode="stretch_width", margin=6)
    notes = Control(field, lambda text: setattr(session, "notes", text[: limits.NOTE_CHARACTERS]))

    def save(label: str, filename: str, write: Callable[[Record], bytes]) -> mui.Button:
        return download_button(session, label, filename, lambda: write(session.record()))

    follow(session, None, lambda: notes.show(session.notes), "notes")
    return pn.Column(
        field,
        heading("Study"),
        toolbar(
            save("Save study", f"study{SUFFIX}", to_bytes),
            upload_button(
                "Open study",
                lambda files: session.open(lambda: from_bytes(files[0][1])),
                accept=SUFFIX,
            ),
            save("Report", "report.html", report),
        ),
        heading("Surrogate"),
        toolbar(
            save("As Python", "surrogate.py", python_file),
            save("As a spreadsheet", "surrogate.xlsx", workbook),
        ),
        Text(
            f"After this tab closes, the server keeps its study for {limits.KEPT_HOURS} hours."
        ).pane,
        sizing_mode="stretch_width",
    )
