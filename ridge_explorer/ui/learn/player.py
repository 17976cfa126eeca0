"""Moves a slider by itself, until the user touches anything."""

import panel as pn
import param

from ridge_explorer.ui.workarounds import Script

PLAY_BUTTON = "play-button"
"""The CSS class of the one control whose touch does not stop the player."""


class Player(Script):
    """The browser moves the slider. Values from the server could cross the user's on the way."""

    frames = param.List(doc="The values to go through. It is empty when nothing is playing.")
    target = param.String(doc="The tag by which the browser finds the slider.")

    _esm = """
    export function render({model}) {
      let playing = new AbortController()
      const stop = () => { playing.abort(); model.frames = [] }
      model.on("remove", () => playing.abort())
      model.on("frames", async () => {
        playing.abort()
        if (!model.frames.length) return
        const {signal} = playing = new AbortController()
        const slider = [...Bokeh.documents[0].all_models].find((m) => m.tags.includes(model.target))
        const touched = (event) => {
          if (!event.composedPath().some((el) => el.classList?.contains("play-button"))) stop()
        }
        for (const kind of ["pointerdown", "keydown"])
          addEventListener(kind, touched, {capture: true, signal})
        for (const value of model.frames) {
          slider.value = value
          await new Promise((done) => setTimeout(done, 70))
          await serverIsBusy()  // A slow server sets the pace, and gets no backlog.
          if (signal.aborted) return
        }
        stop()
      })
    }
    """

    def __init__(self, slider: pn.widgets.IntSlider, name: str) -> None:
        super().__init__(target=name, width=0, height=0, margin=0)
        slider.tags = [name]
