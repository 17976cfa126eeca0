"""The frame around the pages, and its ties to the browser's URL, theme and lifetime."""

import posixpath
from concurrent.futures import Executor
from importlib import import_module
from urllib.parse import urlencode

import panel as pn
import panel_material_ui as mui
import param
from panel.io.resources import LOCAL_DIST
from panel.util import edit_readonly

from ridge_explorer.state.keeping import new_token
from ridge_explorer.state.session import PAGES
from ridge_explorer.state.visit import Visit
from ridge_explorer.study.study import Record
from ridge_explorer.ui import theme
from ridge_explorer.ui.bridge import COOKIE, Bridge
from ridge_explorer.ui.page_thread import PageThread
from ridge_explorer.ui.parts import SHRINKS
from ridge_explorer.ui.process import set_up
from ridge_explorer.ui.record import RecordControls
from ridge_explorer.ui.status import banner, progress
from ridge_explorer.ui.wiring import Control, Tabs, follow

_HEADER_TABS = {
    "& .MuiTab-root, & .MuiTab-root.Mui-selected": {
        "color": "white",
        "fontSize": "1rem",
        "textTransform": "none",
    },
    "& .MuiTabs-indicator": {"backgroundColor": "white", "height": "4px"},
}


class Shell(mui.Page):
    def _param_change(self, *events: param.parameterized.Event) -> None:
        """Passing on the unused busy flag would walk the whole document twice per widget event."""
        if wanted := [event for event in events if event.name != "busy"]:
            super()._param_change(*wanted)


def create_app(opening: Record | None = None, executor: Executor | None = None) -> mui.Page:
    """The app for one visitor, opened on `opening` or else on the airfoil."""
    pn.extension(disconnect_notification="The connection was lost. Reload to carry on.")
    document, keeper = pn.state.curdoc, set_up()
    if document.session_context.server_context is None:
        return mui.Page()  # `--warm` and `--dev` run the app once with no server.
    # Panel sets this as it writes the HTML. If another process did, styles would come from a CDN.
    document.template_variables["dist_url"] = posixpath.join(pn.state.rel_path or "", LOCAL_DIST)
    browser = pn.state.cookies.get(COOKIE, "")
    browser = browser if len(browser) == len(new_token()) else new_token()
    query = {
        key: values[0].decode(errors="replace") for key, values in pn.state.session_args.items()
    }
    visit = Visit(keeper, browser, query, PageThread(document), opening, executor)
    session = visit.session
    pn.state.on_session_destroyed(lambda _: visit.close())

    bridge = Bridge(cookie=browser, height=0, width=0, margin=0)
    session.param.watch(lambda event: bridge.save(*event.new) if event.new else None, "download")
    session.dark = query.get("theme") == "dark"
    follow(
        session, None, lambda: setattr(document, "theme", theme.plot_theme(session.dark)), "dark"
    )
    tabs = Tabs(items=[page.capitalize() for page in PAGES], sx=_HEADER_TABS, margin=(0, 24))
    navigation = Control(tabs, lambda index: setattr(session, "page", PAGES[index]), on="active")
    body = pn.Column(sizing_mode="stretch_both", styles=SHRINKS | {"overflow-y": "auto"})
    pages: dict[str, pn.Column] = {}

    def turn() -> None:
        if session.page not in pages:
            module = import_module(f"ridge_explorer.ui.{session.page}.page")
            layout = getattr(module, f"{session.page.capitalize()}Page")(session).layout
            layout.styles = layout.styles | SHRINKS
            pages[session.page] = layout
            body.append(layout)
        for name, layout in pages.items():
            layout.visible = name == session.page
        navigation.widget.active = PAGES.index(session.page)

    def write_url(*_: object) -> None:
        bridge.query = urlencode(visit.query | ({"theme": "dark"} if session.dark else {}))

    follow(session, None, turn, "page")
    record = RecordControls(visit)
    Control(bridge, lambda _: record.close(), on="escape")
    Control(bridge, lambda _: session.tell(""), on="escape")
    floating = pn.Column(banner(session), progress(session), record.panel, bridge)
    floating.param.update(sizing_mode="fixed", width=0, height=0)
    app = Shell(
        title="Ridge Explorer",
        header=[pn.Row(tabs, pn.HSpacer(), *record.buttons, sizing_mode="stretch_width")],
        main=[body, floating],
        theme_config=theme.WIDGETS,
        dark_theme=session.dark,
        sx={"& .MuiAppBar-root": {"background": theme.HEADER}},
        busy_indicator=None,
        site_url="",
    )
    with edit_readonly(app):
        app.busy = False  # Its link to Panel's global state would keep the visit alive for ever.
    Control(app, lambda dark: setattr(session, "dark", dark), on="dark_theme")
    visit.param.watch(write_url, "query")
    session.param.watch(write_url, "dark")
    write_url()
    return app


def serve(opening: Record | None, executor: Executor | None, port: int, show: bool) -> None:
    """Serve the app on loopback until interrupted."""
    pn.serve(
        {"/": lambda: create_app(opening, executor)},
        address="127.0.0.1",
        port=port,
        websocket_origin=[f"127.0.0.1:{port}", f"localhost:{port}"],
        show=show,
        title="Ridge Explorer",
    )
