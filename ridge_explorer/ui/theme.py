"""The light and the dark look, of the widgets and of the plots."""

from functools import cache

from bokeh.themes import Theme

HEADER = "#1f5f8b"
WIDGETS = {
    mode: {
        "palette": {"primary": {"main": colour}},
        "typography": {"button": {"textTransform": "none"}},
    }
    for mode, colour in (("light", HEADER), ("dark", "#3d8fc6"))
}


@cache
def plot_theme(dark: bool) -> Theme:
    """Left to Material, plots would lose their axes, and be drawn once unstyled and then again."""
    paper, ink, muted = (
        ("#121212", "#f2f2f2", "#c4c4c4") if dark else ("#ffffff", "#111", "#505050")
    )
    rule = "#88888840"

    def text(prefix: str, colour: str, pixels: int) -> dict[str, str]:
        look = {"color": colour, "font_size": f"{pixels}px", "font_style": "normal"}
        return {f"{prefix}_text_{name}": value for name, value in look.items()}

    ticks = text("major_label", muted, 12)
    lines = {"axis_line_color": "#888", "major_tick_line_color": "#888", "major_tick_in": 0}
    clear = {"background_fill_color": paper, "background_fill_alpha": 0.7}
    styles = {
        "Plot": {
            "background_fill_color": paper,
            "border_fill_color": paper,
            "outline_line_color": None,
        },
        "Axis": ticks
        | text("axis_label", ink, 13)
        | lines
        | {"minor_tick_line_color": None, "axis_label_standoff": 1},
        "Grid": {"grid_line_color": rule},
        "Legend": text("label", ink, 13) | clear | {"border_line_color": None},
        "BaseColorBar": ticks | text("title", ink, 13) | clear,
        "Title": {"text_color": ink},
    }
    return Theme(json={"attrs": styles})
