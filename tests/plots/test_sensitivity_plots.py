import re
from dataclasses import replace

import numpy as np
import pytest
from bokeh.document import Document
from bokeh.models import PlainText

from ridge_explorer.data.domain import Density, Domain
from ridge_explorer.plots.dimension import DimensionPlot
from ridge_explorer.plots.main_effects import MainEffectsPlot
from ridge_explorer.plots.sobol import PairsPlot, SobolPlot
from ridge_explorer.plots.spectrum import DistancePlot, SpectrumPlot
from ridge_explorer.sensitivity.analysis import sensitivity
from ridge_explorer.sensitivity.spectrum import model_subspace
from ridge_explorer.subspace.dimension import Suggestion
from tests.sensitivity.known import alike, answer, exactly, ishigami, noise


def test_bars_are_ranked_cut_and_hatched():
    found, plot = exactly(lambda z: z @ np.arange(12.0), alike(12)), SobolPlot(most=3)
    assert plot.show(found, np.arange(12) == 10).endswith("The 3 largest of 12 are drawn.")
    assert plot.drawn.tolist() == [9, 10, 11]
    assert plot.source.data["total"] == pytest.approx(np.array([81, 100, 121]) / 506)
    assert plot.source.data["hatch"] == [" ", "/", " "]


def test_the_strongest_pair_is_named():
    assert PairsPlot().show(exactly(ishigami, alike(5))) == (
        "Interactions cause 24% of the variance. The strongest pair is x1 × x3, with 24%."
    )


@pytest.mark.parametrize(
    "density",
    [Density("uniform", 101300, 101350), Density("uniform", -3, 8), Density("loguniform", 1e-6, 1)],
)
def test_main_effect_ticks_stand_at_their_physical_values(density):
    plot = MainEffectsPlot()
    plot.show(exactly(lambda z: z[:, 0], Domain(("$$p$$",), (density,))), "f")
    names, values = (axis.major_label_overrides for axis in plot.figure.above + plot.figure.below)
    assert [(type(name), name.text) for name in names.values()] == [(PlainText, "$$p$$")]
    written = [float(label.text.replace("−", "-")) for label in values.values()]
    scale, drawn = np.log if density.logarithmic else np.array, plot.source.data
    assert written[0] < written[1]
    assert np.interp(scale(written), scale(drawn["x"]), drawn["place"]) == pytest.approx([*values])


def test_every_plot_says_when_the_model_is_poor_and_can_be_cleared():
    useless, constant = sensitivity(*noise()), exactly(lambda z: 0 * z[:, 0], alike(2))
    doubtful = replace(exactly(ishigami, alike(5)), poor=True)
    for plot, *label in ((SobolPlot(),), (PairsPlot(),), (MainEffectsPlot(), "f")):
        assert "too poorly" in plot.show(useless, *label)
        assert plot.show(constant, *label) == "No input changes the output."
        assert "The model is poor" in plot.show(doubtful, *label)
        document = Document()
        document.add_root(plot.figure)
        assert plot.figure.name in str(document.to_json())
        plot.clear()
        assert not any(len(column) for column in plot.source.data.values())


def test_the_curve_and_the_spectrum_suggest_the_validations_n():
    validation, estimate = answer("ishigami")[0].validation, model_subspace(*answer("ishigami"))
    curve, moves = DimensionPlot(), []
    assert curve.show(validation, "y") == validation.ridge_sentence("y")
    assert curve.source.data["r2"] == pytest.approx(validation.r2_by_dimension)
    curve.mark(validation, 2)
    assert (curve.divider.span.location, curve._suggested.text) == (2, "suggested n = 3")
    curve.divider.on_move(moves.append)
    curve.divider.span.location = 1
    assert moves == [1]
    spectrum = SpectrumPlot()
    for suggestion in (Suggestion(1, "why"), Suggestion(5, "why"), None):
        spectrum.show(estimate, suggestion)
        said = re.findall(r"Suggested n = (\d): why", spectrum.mark(estimate, 2, suggestion))
        assert said == ([str(suggestion.dimension)] if suggestion else [])
    assert DistancePlot().mark(estimate, 1).startswith("Uncertainty in the model turns")
