"""What only the browser can do: keep a cookie and the address, save a file, and reconnect."""

from collections.abc import Callable
from typing import Any

import param

from ridge_explorer.ui.messages import Talking


class Bridge(Talking):
    """Calls `hello(secret, query)` first, `back(query)` for Back and Forward, `escape()` for that
    key, `recover(base, text)` for notes that never reached the disk, `ping(number)` every few
    seconds, and `leave()` as the page closes.

    Bokeh's own reconnection gives up within a minute, and its token expires five minutes after the
    page opened. So once the server answers again the page reloads, and the store has its state.
    """

    query = param.String(doc="The address's. Only another page, tab or output is a step for Back.")
    draft_key = param.String(doc="Where the browser keeps notes until they are on disk.")
    greeting = param.List(doc="The browser's secret and the address's query, said twice.")

    _priority_changes = ["greeting"]  # noqa: RUF012

    _esm = """
    function secret() {
      const random = () => [...crypto.getRandomValues(new Uint8Array(16))]
        .map((byte) => byte.toString(16).padStart(2, "0")).join("")
      const value = document.cookie.match(/(?:^|; )ridge_explorer=([\\w-]{32})/)?.[1] ?? random()
      const secure = location.protocol == "https:" ? "; Secure" : ""
      document.cookie = `ridge_explorer=${value}; path=/; max-age=34560000; SameSite=Lax${secure}`
      return value
    }

    function watchConnection(model) {
      const banner = Object.assign(document.createElement("div"), {role: "alert", textContent:
        "Offline: the server cannot be reached. Notes that you type are kept, and the page " +
        "reconnects by itself."})
      banner.style.cssText = `position: fixed; inset: auto 0 0; z-index: 2000; padding: 14px;
        background: #b3261e; color: white; font: bold 16px sans-serif; text-align: center`
      const waiting = new Map()
      let lost = false, count = 0
      // It resolves to whether the server still has work to do for this page.
      const ping = window.serverIsBusy = () => new Promise((resolve) => {
        waiting.set(++count, {resolve, sent: performance.now()})
        model.send_msg(["ping", count])
      })
      const show = () => {
        const [oldest] = waiting.values()
        const offline = lost || performance.now() - oldest?.sent > 8000
        offline ? document.body.append(banner) : banner.remove()
      }
      const retry = () => fetch(location.pathname.replace(/\\/?$/, "/metadata"), {
        cache: "no-store", redirect: "manual", signal: AbortSignal.timeout(5000),
      }).then(({status}) => status < 500 ? location.reload() : Promise.reject())
        .catch(() => setTimeout(retry, 1000))
      Bokeh.documents[0].on_event("connection_lost", () => {
        if (!lost) setTimeout(retry, 500)
        lost = true
        show()
      })
      setInterval(() => { show(); if (!lost && !waiting.size) ping() }, 3000)
      model.on("msg:custom", ({pong, busy}) => {
        waiting.get(pong)?.resolve(busy)
        if (waiting.delete(pong)) show()
      })
    }

    function keepAddress(model) {
      const read = (query) => Object.fromEntries(new URLSearchParams(query))
      const moves = (query) => {
        const to = read(query), from = read(location.search), differs = (k) => to[k] != from[k]
        return ["page", "tab", "question", "lesson"].some(differs)
          || differs("output") && !["study", "data"].some(differs)
      }
      let written = false, returning = 0, late = null, timer = 0
      const write = (query, how = "replaceState") => {
        clearTimeout(timer)
        late = null
        history[how](null, "", `?${query}`)
      }
      model.on("query", () => {
        if (returning) return
        const {query} = model, moved = moves(query)
        if (written && moved && read(location.search).page) {
          if (late) write(late)
          write(query, "pushState")
        } else if (written && !moved && read(query).page == "learn") {
          // A lesson's slider changes it faster than Safari allows, which is 100 times in 30 s.
          if (!late) timer = setTimeout(() => write(late), 350)
          late = query
        } else write(query)
        written = true
      })
      addEventListener("popstate", async () => {
        clearTimeout(timer)
        late = null
        returning++  // Until the server has caught up, what it says is of an earlier step.
        model.send_msg(["back", read(location.search)])
        await serverIsBusy()
        if (!--returning && !moves(model.query)) write(model.query)
      })
    }

    // Whoever chose a session's id can join it, so this browser's studies must stay out of one.
    const joinable = new URLSearchParams(location.search).has("bokeh-session-id")

    // The first greeting lets the server build the page while the browser is still starting. It is
    // lost if Bokeh is not yet listening.
    function greet(model, time) {
      const query = Object.fromEntries(new URLSearchParams(location.search))
      if (!joinable) model.greeting = [secret(), query, time]
    }

    export const initialize = ({model}) => greet(model, "first")

    export function render({model}) {
      if (joinable) return location.replace(location.pathname)
      watchConnection(model)
      greet(model, "second")
      keepAddress(model)
      model.on("draft_key", () => {
        const draft = JSON.parse(localStorage.getItem(model.draft_key))
        if (draft) model.send_msg(["recover", draft.base, draft.text])
      })
      addEventListener("pagehide", () => model.send_msg(["leave"]))
      addEventListener("keydown", ({key}) => { if (key == "Escape") model.send_msg(["escape"]) })
      model.on("msg:custom", ({filename, content, reload}) => {
        if (reload) location.reload()
        if (!filename) return
        const link = document.createElement("a")
        link.href = URL.createObjectURL(new Blob([content]))
        link.download = filename
        link.click()
        setTimeout(() => URL.revokeObjectURL(link.href), 60000)
      })
    }
    """

    def __init__(self, hello: Callable[..., None], **listeners: Callable[..., None]) -> None:
        super().__init__(listeners, height=0, width=0, margin=0)
        self.param.watch(lambda event: hello(*event.new[:2]), "greeting")

    def send(self, **message: Any) -> None:
        """`filename` and `content` to save, `pong` and `busy` to answer a ping, or `reload`."""
        self._send_msg(message)
