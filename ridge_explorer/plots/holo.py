"""HoloViews figures, which suit results that arrive once, as the product's Bokeh figures."""

import holoviews as hv
import holoviews.plotting.bokeh  # Registers the backend and its options.

from ridge_explorer.plots.canvas import Figure, finish, label_axes


def rendered(element: hv.core.Dimensioned, name: str, x_label: str, y_label: str) -> Figure:
    """Users' names are only ever the labels given here, never names of dimensions."""
    element = element.opts(default_tools=[], show_title=False, backend="bokeh")
    plot = hv.render(element, "bokeh", theme=None)  # Any theme would replace the whole page's.
    plot.update(name=name, sizing_mode="stretch_both", width=None, height=None)
    finish(plot)
    label_axes(plot, x_label, y_label)
    return plot
