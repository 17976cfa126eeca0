"""The frame around the pages, and its ties to the browser's address, theme and lifetime.

A request for the page gets the bare frame. The rest is built when a browser says hello, so that
a crawler or a health check costs next to nothing, and is put in once the frame has been drawn.
"""

import hashlib
import posixpath
from concurrent.futures import Executor
from functools import partial
from importlib import import_module
from urllib.parse import urlencode

import panel as pn
import panel_material_ui as mui
import param
from bokeh.document import Document
from panel.io.resources import LOCAL_DIST
from panel.util import edit_readonly

from ridge_explorer.state.address import SAID, address_of, open_address, return_to
from ridge_explorer.state.library import Library
from ridge_explorer.state.live import Live
from ridge_explorer.state.session import Session
from ridge_explorer.state.study_file import StudyFile
from ridge_explorer.study.study import Study
from ridge_explorer.ui import theme
from ridge_explorer.ui.bridge import Bridge
from ridge_explorer.ui.browser_workarounds import BrowserWorkarounds
from ridge_explorer.ui.header.buttons import HeaderButtons
from ridge_explorer.ui.header.notes import draft_key
from ridge_explorer.ui.page_thread import PageThread
from ridge_explorer.ui.parts import LOW_WINDOW, SHRINKS, show_only
from ridge_explorer.ui.process import set_up
from ridge_explorer.ui.status import banners, progress
from ridge_explorer.ui.wiring import Control, button, follow
from ridge_explorer.ui.workarounds import QuietPage, Tabs

Opening = Study | StudyFile | None
"""What the server was started on."""

_ORDER = "data", "explore", "validate", "design", "learn"
_CHECK_MILLISECONDS = 500
_HEADER_TABS = {
    "& .MuiTab-root, & .MuiTab-root.Mui-selected": {
        "color": "white",
        "fontSize": "1rem",
        "textTransform": "none",
    },
    "& .MuiTabs-indicator": {"backgroundColor": "white", "height": "4px"},
}


class Shell:
    """One browser tab. `app` is what is served."""

    session: Session

    def __init__(
        self, document: Document, library: Library, opening: Opening, executor: Executor | None
    ) -> None:
        self._document, self._opening = document, opening
        self._schedule = PageThread(document)
        self._library, self._executor, self._user = library, executor, pn.state.user
        self._pages: dict[str, pn.Column] = {}
        self._bridge = Bridge(
            hello=lambda *said: self._schedule(partial(self._hello, *said)),
            back=lambda query: self._schedule(lambda: return_to(self.session, query)),
            ping=lambda number: self._schedule(partial(self._ping, number)),
            escape=self._escape,
            leave=self._leave,
            recover=self._recover,
        )
        self._header = pn.Row(sizing_mode="stretch_width", css_classes=["card"])
        self._body = pn.Column(sizing_mode="stretch_both", styles=SHRINKS | {"overflow-y": "auto"})
        self._floating = pn.Column(sizing_mode="fixed", width=0, height=0)
        self._buttons: HeaderButtons | None = None
        self.app = QuietPage(
            title="Ridge Explorer",
            header=[self._header],
            main=[
                self._body,
                self._floating,
                self._bridge,
                BrowserWorkarounds(height=0, width=0, margin=0),
            ],
            theme_config=theme.WIDGETS,
            dark_theme=pn.state.session_args.get("theme") == [b"dark"],
            sx={
                "& .MuiAppBar-root": {"background": theme.HEADER},
                LOW_WINDOW: {"& .MuiToolbar-root": {"minHeight": "48px"}},
            },
            busy_indicator=None,
            site_url="",
        )
        with edit_readonly(self.app):
            self.app.busy = False  # Its link to Panel's global state would keep it alive for ever.
        document.theme = theme.plot_theme(self.app.dark_theme)

    def _hello(self, secret: str, query: dict[str, str]) -> None:
        """Studies belong to whoever is logged in, or else to the browser that has this secret."""
        if hasattr(self, "session"):
            return
        logged_in = self._user not in {None, "guest"}
        browser = hashlib.sha256(str(secret).encode(errors="replace")).hexdigest()[:32]
        owner = f"user {self._user}" if logged_in else f"browser {browser}"
        session = self.session = Session(self._library, owner, self._schedule, self._executor)
        session.dark = self.app.dark_theme
        self._document.on_session_destroyed(lambda _: session.close())
        session.param.watch(self._first_study, "study")
        self._put(self._body, *banners(session))
        self._progress = progress(session)
        self._put(self._header, self._progress)
        opening = self._opening
        if isinstance(opening, StudyFile):
            session.file, opening = opening, opening.latest
        open_address(session, {str(k): str(v) for k, v in query.items()}, opening)

    def _put(self, place: pn.layout.ListLike, *content: pn.viewable.Viewable) -> None:
        self._schedule.once_loaded(partial(place.extend, content))

    def _first_study(self, event: param.parameterized.Event) -> None:
        if event.old is None:
            self._schedule(self._build)

    def _build(self) -> None:
        session, bridge = self.session, self._bridge
        tabs = Tabs(items=[page.capitalize() for page in _ORDER], sx=_HEADER_TABS, margin=(0, 24))
        Control(tabs, lambda index: setattr(session, "page", _ORDER[index]), on="active")
        Control(self.app, lambda dark: setattr(session, "dark", dark), on="dark_theme")
        self._buttons = HeaderButtons(session)
        live = [self._follow_file(session.file)] if session.file else []
        row = [tabs, self._progress, *live, *self._buttons.buttons]
        self._schedule.once_loaded(partial(setattr, self._header, "objects", row))
        self._put(self._floating, self._buttons.panel)

        def write_address() -> None:
            query = address_of(session) | ({"theme": "dark"} if session.dark else {})
            bridge.param.update(query=urlencode(query), draft_key=draft_key(session))

        def recolour(_: object) -> None:
            self._document.theme = theme.plot_theme(session.dark)

        def save(event: param.parameterized.Event) -> None:
            if event.new:
                bridge.send(filename=event.new[0], content=event.new[1])

        self._schedule.once_loaded(lambda: follow(session, None, write_address, *SAID, "dark"))
        follow(session, None, lambda: setattr(tabs, "active", _ORDER.index(session.page)), "page")
        session.param.watch(recolour, "dark")
        session.param.watch(save, "download")
        session.param.watch(lambda _: self._schedule.once_loaded(self._end), "ended")
        self._schedule(lambda: follow(session, None, self._turn, "page"))

    def _follow_file(self, file: StudyFile) -> mui.Button:
        """Returns the button that pauses this, which appears once the file has changed."""
        live = Live(self.session, file)
        pause = button(
            "", lambda: setattr(live, "paused", not live.paused), color="light", align="center"
        )

        def show(*_: object) -> None:
            label = "Paused: go live" if live.paused else "Live: pause"
            pause.param.update(label=label, visible=live.updated)

        show()
        live.param.watch(show, ["updated", "paused"])
        self._document.add_periodic_callback(
            lambda: self._schedule(live.check), _CHECK_MILLISECONDS
        )
        return pause

    def _turn(self) -> None:
        page = self.session.page
        if page not in self._pages:
            module = import_module(f"ridge_explorer.ui.{page}.page")
            built = getattr(module, f"{page.capitalize()}Page")(self.session)
            self._pages[page] = built.layout
            if last := getattr(built, "last_step", None):  # In a message of its own.
                self._schedule.once_loaded(partial(self._schedule, last))
        self._schedule.once_loaded(partial(show_only, self._body, self._pages[page]))

    def _end(self) -> None:
        """The same address then says why, and the browser holds nothing of the study."""
        self.session.close()
        self._body.visible = self._floating.visible = False
        self._bridge.send(reload=True)

    def _ping(self, number: int) -> None:
        busy = not self._pages or bool(self.session.jobs.active or self._schedule.busy)
        self._bridge.send(pong=number, busy=busy)

    def _leave(self) -> None:
        """Bokeh keeps a session for half a minute more, and nobody waits for its results."""
        if self._buttons:
            self.session.stop_waiting()

    def _escape(self) -> None:
        if self._buttons:
            self._buttons.close()
            self.session.tell("")

    def _recover(self, base: str, text: str) -> None:
        if self._buttons:
            self.session.type_notes(str(base), str(text))
            self._buttons.open("Notes and files")


def create_app(opening: Opening = None, executor: Executor | None = None) -> mui.Page:
    """The app for one visitor, opened on `opening` or else on the airfoil."""
    pn.extension()
    document, library = pn.state.curdoc, set_up()
    if document.session_context.server_context is None:
        return mui.Page()  # `--warm` and `--dev` run the app once with no server.
    # Panel sets this as it writes the HTML. If another process did, styles would come from a CDN.
    document.template_variables["dist_url"] = posixpath.join(pn.state.rel_path or "", LOCAL_DIST)
    document.config.update(reconnect_session=False, notify_connection_status=False)  # See `Bridge`.
    return Shell(document, library, opening, executor).app


def serve(opening: Opening, executor: Executor | None, port: int, show: bool) -> None:
    """Serve the app on loopback until interrupted."""
    pn.serve(
        {"/": lambda: create_app(opening, executor)},
        address="127.0.0.1",
        port=port,
        websocket_origin=[f"127.0.0.1:{port}", f"localhost:{port}"],
        show=show,
        title="Ridge Explorer",
    )
