"""The reference page: Material, two plots, and a drag that replaces 2,000 points."""

import numpy as np
import panel as pn
import panel_material_ui as mui
from bokeh.models import ColumnDataSource
from bokeh.plotting import figure

rng = np.random.default_rng(0)


def points():
    return {"x": rng.uniform(size=2000), "y": rng.uniform(size=2000)}


source = ColumnDataSource(points())
handle, cloud = (
    figure(name="handle", tools="", height=350),
    figure(name="cloud", tools="", height=350),
)
handle.line([0, 1], [0, 1])
cloud.scatter("x", "y", source=source)
handle.on_event("pan", lambda _: source.update(data=points()))
mui.Page(title="Reference", main=[pn.Row(handle, cloud)]).servable()
