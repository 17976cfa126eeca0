"""Explore: a tab for one output, for several, for all, and for curves."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import get_args

import panel as pn

from ridge_explorer.state import opening
from ridge_explorer.state.session import Session
from ridge_explorer.study.settings import Tab
from ridge_explorer.study.sources import DEMOS
from ridge_explorer.ui.attention import attention
from ridge_explorer.ui.parts import Text, show_only
from ridge_explorer.ui.wiring import Control, follow, upload_button
from ridge_explorer.ui.workarounds import Tabs

_TABS: tuple[Tab, ...] = get_args(Tab)
_TITLES = ["One output", "Several outputs", "Overview", "Curves"]
_LOW = {
    "minHeight": 0,
    "& .MuiTabs-root": {"minHeight": 0},
    "& .MuiTab-root": {"minHeight": 0, "padding": "6px 12px", "textTransform": "none"},
}


class ExplorePage:
    """A tab is built when it is first opened."""

    def __init__(self, session: Session) -> None:
        self._session, self._views = session, dict[str, pn.Column]()
        self._begun: set[Tab] = set()
        self._tabs = Tabs(items=_TITLES, sx=_LOW, margin=(0, 6), height=30)
        Control(self._tabs, lambda k: session.look(tab=_TABS[k]), on="active")
        self.layout = pn.Column(
            pn.Row(self._tabs, _welcome(session), sizing_mode="stretch_width"),
            attention(session, "explore"),
            sizing_mode="stretch_both",
        )
        self.last_step = self._build(session.view.tab)
        follow(session, "explore", self._turn, "view")

    def _build(self, tab: Tab) -> Callable[[], None]:
        """Add a tab, and return what puts in the cards that it still lacks."""
        self._begun.add(tab)  # Building one can change the view, and so come back here.
        built = import_module(f"ridge_explorer.ui.explore.{tab}").View(self._session)
        self._views[tab] = built.layout
        return getattr(built, "add_cards", lambda: None)

    def _turn(self) -> None:
        tab = self._session.view.tab
        if tab not in self._begun:
            self._build(tab)()
        self._tabs.active = _TABS.index(tab)
        if tab in self._views:
            show_only(self.layout, self._views[tab])


def _welcome(session: Session) -> pn.Row:
    """Where to drag and how to bring runs, for as long as a demo is only being looked at."""
    hint = Text(
        "This is a demo. Drag an orange line, or",
        margin=0,
        align="center",
        styles={"text-align": "right"},
    )
    upload = upload_button(
        "bring your own runs",
        partial(opening.upload, session),
        variant="text",
        margin=(0, 8, 0, 0),
        sx={"fontSize": "13px", "paddingTop": 0, "paddingBottom": 0},
        align="center",
    )
    line = pn.Row(hint.pane, upload, sizing_mode="stretch_width", height=30)

    def show() -> None:
        line.visible = session.study.dataset.demo in DEMOS and not (
            session.stored or session.following
        )

    follow(session, "explore", show, "study", "stored", "following")
    return line
