"""The list of a user's stored studies."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

import panel as pn
import panel_material_ui as mui

from ridge_explorer.state import opening
from ridge_explorer.state.library import latest
from ridge_explorer.state.session import Session
from ridge_explorer.store.database import Entry
from ridge_explorer.study.saving.file import file_name
from ridge_explorer.ui.lists import RowTable
from ridge_explorer.ui.parts import Text, heading, toolbar
from ridge_explorer.ui.wiring import SMALL, Control, button, download, follow


class StudiesPanel(pn.viewable.Viewer):
    def __init__(self, session: Session, opened: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._opened = session, opened
        self._entries: list[Entry] = []
        self._chosen = session.history.id
        self._listing = session.result("Listing your studies")
        self._table, self._status, self._question = RowTable(pick=self._pick), Text(), Text()
        self._table.param.update(sizing_mode="stretch_width", height=210)
        name = mui.TextInput(label="Name", width=300, **SMALL)
        self._name = Control(name, lambda _: None)
        self._actions = [
            button("Open", self._for_chosen(self._open), variant="contained"),
            button("Copy", self._for_chosen(self._copy)),
            button("Download", self._for_chosen(self._download)),
            button("Delete", self._for_chosen(self._ask)),
            button("Rename", self._for_chosen(self._rename)),
        ]
        self._confirm = pn.Column(
            self._question.pane,
            toolbar(
                button("Delete for good", self._for_chosen(self._delete), color="error"),
                button("Keep it", self._mark),
            ),
            sizing_mode="stretch_width",
        )
        self._layout = pn.Column(
            heading("Your studies"),
            self._status.pane,
            self._table,
            toolbar(*self._actions[:-1]),
            toolbar(name, self._actions[-1]),
            self._confirm,
            sizing_mode="stretch_width",
        )
        self._listing.watch(self._show)
        follow(session, None, self.refresh, "stored", "token")

    def __panel__(self) -> pn.Column:
        return self._layout

    def refresh(self) -> None:
        library, owner = self._session.library, self._session.owner

        def work() -> tuple[list[Entry], float]:
            return library.entries(owner), library.store.used(owner)

        self._listing.ask(object(), work, cached=False, keep=True)

    def _show(self) -> None:
        if not self._listing.value:
            self._status.say(self._listing.message)
            return
        (self._entries, used), session = self._listing.value, self._session
        whose = "your login" if session.owner.startswith("user") else "this browser"
        self._status.say(
            f"These belong to {whose}, and take {used / 1e6:,.1f} of "
            f"{session.library.store.quota / 1e6:,.0f} MB."
            if self._entries
            else "You have none yet. Upload a table on the Data page, or change a demo."
        )
        rows = (
            [
                entry.title + " (open)" * (entry.id == session.history.id),
                f"{entry.n_runs:,}",
                f"{datetime.fromtimestamp(entry.modified):%Y-%m-%d %H:%M}",
                "shared" if entry.token else "",
            ]
            for entry in self._entries
        )
        self._table.fill(["Study", "Runs", "Changed", ""] if self._entries else [], rows)
        self._mark()

    def _pick(self, position: int, _: bool) -> None:
        self._chosen = self._entries[position].id
        self._mark()

    def _mark(self) -> None:
        self._table.chosen = [k for k, e in enumerate(self._entries) if e.id == self._chosen]
        self._name.show(next((self._entries[k].title for k in self._table.chosen), ""))
        self._confirm.visible = False
        for control in (*self._actions, self._name.widget):
            control.disabled = not self._table.chosen

    def _for_chosen(self, action: Callable[[Entry], None]) -> Callable[[], None]:
        return lambda: action(self._entries[self._table.chosen[0]]) if self._table.chosen else None

    def _change(self, label: str, work: Callable[[], None]) -> None:
        self._session.jobs.start(label, work, lambda _: self.refresh())

    def _open(self, entry: Entry) -> None:
        opening.open_stored(self._session, entry.id)
        self._opened()

    def _copy(self, entry: Entry) -> None:
        self._change("Copying", partial(self._session.library.copy, entry.owner, entry.id))

    def _rename(self, entry: Entry) -> None:
        title = self._name.widget.value
        self._change(
            "Renaming", partial(self._session.library.rename, entry.owner, entry.id, title)
        )

    def _download(self, entry: Entry) -> None:
        find = partial(self._session.library.owned, entry.owner, entry.id)
        download(self._session, file_name(entry.title), lambda: latest(find()).to_bytes())

    def _ask(self, entry: Entry) -> None:
        self._question.say(f"Delete “{entry.title}”, with its runs and notes? There is no Undo.")
        self._confirm.visible = True

    def _delete(self, entry: Entry) -> None:
        self._change("Deleting", partial(self._session.library.delete, entry.owner, entry.id))
