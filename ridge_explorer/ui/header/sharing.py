"""The link on which others follow one study."""

import panel as pn
import param

from ridge_explorer.state.session import Session
from ridge_explorer.ui.parts import Text, heading
from ridge_explorer.ui.wiring import button, follow
from ridge_explorer.ui.workarounds import Script

_STYLE = """
div { display: grid; grid-template-columns: 1fr auto; gap: 6px 10px; font-size: 13px; }
b { user-select: all; overflow-wrap: anywhere; }
p { grid-column: 1 / -1; margin: 0; }
button { align-self: center; padding: 5px 12px; font: inherit; cursor: pointer; background: none;
  color: var(--mui-palette-primary-main); border: 1px solid; border-radius: 4px; }
"""
_WHAT_IS_SHARED = (
    "Anyone with this link sees this one study: all its runs, its notes, its models and its "
    "designs. They follow your page and selection, and can download the study or take a copy, "
    "which stays theirs. They cannot change it, and see none of your other studies. The link works "
    "until you stop sharing, also after you close this tab."
)


class Link(Script):
    """The browser knows the address that reaches the server, and has the clipboard."""

    token = param.String()

    _stylesheets = [_STYLE]  # noqa: RUF012
    _esm = """
    export function render({model}) {
      const box = document.createElement("div")
      const [link, copy, caution] = ["b", "button", "p"].map((tag) =>
        box.appendChild(document.createElement(tag)))
      const show = () => {
        link.textContent = `${location.origin}${location.pathname}?follow=${model.token}`
        copy.textContent = "Copy"
      }
      copy.onclick = async () => {
        getSelection().selectAllChildren(link)
        // Browsers offer the clipboard on HTTPS and loopback only.
        await (navigator.clipboard?.writeText(link.textContent) ?? document.execCommand("copy"))
        copy.textContent = "Copied"
      }
      if (/^(localhost|127\\.[\\d.]+|\\[::1\\])$/.test(location.hostname))
        caution.textContent = "⚠ This link works only on this computer. To reach others, serve " +
          "the app on your network, as the manual's page on serving describes."
      model.on("token", show)
      show()
      return box
    }
    """


def share_panel(session: Session) -> pn.Column:
    link, said = Link(sizing_mode="stretch_width", margin=(6, 10)), Text()
    act = button("Stop sharing", lambda: session.share(not session.token))

    def show() -> None:
        link.param.update(token=session.token or "", visible=bool(session.token))
        said.say(_WHAT_IS_SHARED if session.token else "This study is not shared.")
        act.label = "Stop sharing" if session.token else "Start sharing"

    follow(session, None, show, "token")
    return pn.Column(heading("Share this study"), said.pane, link, act, sizing_mode="stretch_width")
