"""Slides 18 to 25 of the talk: Explore's bootstrap plots, with the truth drawn over them."""

import numpy as np
from bokeh.models import BoxAnnotation, LegendItem

from ridge_explorer.experiments.sampled_spectra import SHOWN, SampledSpectrum
from ridge_explorer.plots.canvas import ACTIVE, INK
from ridge_explorer.plots.lessons.traces import Trace, legend_above
from ridge_explorer.plots.spectrum import BandPlot


class SpectraPlots:
    """The axes stay fixed, so that a change of the controls is seen as a movement."""

    def __init__(self, name: str) -> None:
        self.spectrum = BandPlot(f"{name}-spectrum", "Index k", "Eigenvalue")
        self.distance = BandPlot(f"{name}-distance", "Dimension n", "Subspace distance")
        self._eigenvalues = _truth(self.spectrum, "estimate")
        self._distances = _truth(self.distance, "bootstrap mean")
        self._noise = BoxAnnotation(top=1, fill_color=ACTIVE, fill_alpha=0.12, visible=False)
        self.spectrum.figure.add_layout(self._noise)

    def show(self, sampled: SampledSpectrum) -> None:
        estimate, index = sampled.estimate, np.arange(1, SHOWN + 1)
        lower, upper = estimate.eigenvalue_range[:SHOWN].T
        self.spectrum.draw(estimate.eigenvalues[:SHOWN], lower, upper, SHOWN)
        lower, mean, upper = estimate.distance_range.T
        self.distance.draw(mean, lower, upper, SHOWN)
        self._eigenvalues.set(index, sampled.quadratic.eigenvalues[:SHOWN])
        self._distances.set(index, sampled.distances)
        self._noise.update(top=max(sampled.floor, 1e-7), visible=sampled.floor > 1e-7)
        self.spectrum.figure.y_range.update(start=1e-7, end=1e4)
        self.distance.figure.y_range.update(start=1e-5, end=2)

    def mark(self, dimension: int) -> None:
        for plot in (self.spectrum, self.distance):
            plot.divider.place(dimension, 1, SHOWN)


def _truth(plot: BandPlot, estimated: str) -> Trace:
    band, *estimate = plot.figure.renderers
    truth = Trace(plot.figure, "true").dots(marker="x", size=13, line_width=2, **INK)
    plot.figure.legend[0].items += [
        LegendItem(label=estimated, renderers=estimate),
        LegendItem(label="bootstrap range", renderers=[band]),
    ]
    legend_above(plot.figure)
    return truth
