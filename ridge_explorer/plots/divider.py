"""A vertical line that is dragged, clicked or stepped with the arrow keys along whole numbers."""

from collections.abc import Callable

from bokeh.models import CustomJS, Span

from ridge_explorer.plots.canvas import ORANGE, Figure, on_key

# Snapping in the browser moves the line at once, and sends one update per step.
_SNAP = """
const [lowest, highest, offset, unit] = span.tags
if (span.visible && Number.isFinite(x))
  span.location =
    offset + unit * Math.min(highest, Math.max(lowest, Math.round((x - offset) / unit)))
"""
_KEYS = """
const step = {ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1}[event.key]
if (!step) return
event.preventDefault()
const x = span.location + step * span.tags[3]
"""


class Divider:
    """It stands at offset + unit · value. The unit is 1 unless `scale` sets another."""

    def __init__(self, plot: Figure, description: str, offset: float = 0.0) -> None:
        self._offset, self._unit, self._placed = offset, 1.0, 0
        self.span = Span(dimension="height", line_color=ORANGE, line_width=4, line_alpha=0.8)
        self.span.update(visible=False, location=offset, tags=[0, 0, offset, 1], level="underlay")
        plot.add_layout(self.span)
        follow = CustomJS(args={"span": self.span}, code="const x = cb_obj.x" + _SNAP)
        for event in ("panstart", "pan", "panend", "tap"):
            plot.js_on_event(event, follow)
        plot.toolbar.active_drag = None
        plot.stylesheets = [".bk-Canvas { cursor: ew-resize; }"]
        on_key(plot, description, _KEYS + _SNAP, span=self.span)

    def scale(self, offset: float, unit: float) -> None:
        self._offset, self._unit = offset, unit

    def place(self, value: int | None, lowest: int, highest: int) -> None:
        """Show the line at `value`, or hide it for None. This does not count as a move."""
        self.span.update(
            visible=value is not None, tags=[lowest, highest, self._offset, self._unit]
        )
        if value is not None:
            self._placed = min(value, highest)
            self.span.location = self._offset + self._unit * self._placed

    def fix(self) -> None:
        """Hold the line where it is, in a figure with nothing behind it to follow."""
        self.place(self._placed, self._placed, self._placed)

    def on_move(self, callback: Callable[[int], None]) -> None:
        """Hear the user's moves. Bokeh also reports `place`, sometimes late."""

        def moved(_: str, __: float, ___: float) -> None:
            location = self.span.location
            steps = (
                (location - self._offset) / self._unit if isinstance(location, int | float) else -1
            )
            if -0.5 < steps < 1e6 and round(steps) != self._placed:
                self._placed = round(steps)
                callback(self._placed)

        self.span.on_change("location", moved)
