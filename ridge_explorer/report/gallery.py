"""The report's plots, each with a sentence on how to read it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import numpy as np
from bokeh.document import Document
from bokeh.embed import components
from bokeh.resources import Resources

from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.canvas import Figure
from ridge_explorer.plots.design.loop import FrontPlot, ProgressPlot
from ridge_explorer.plots.design.optimum import TradeOffPlot
from ridge_explorer.plots.outputs.overview import OverviewPlot
from ridge_explorer.plots.validation import ValidationPlots
from ridge_explorer.report.curves import curve_plots
from ridge_explorer.report.decision import Candidate, Decision
from ridge_explorer.report.figures import Captioned, captioned
from ridge_explorer.report.markup import heading, paragraph
from ridge_explorer.report.scope import Scope
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.curve_analysis import CurveAnalysis
from ridge_explorer.study.designs import Search
from ridge_explorer.study.held_out import held_out
from ridge_explorer.study.overview import overview
from ridge_explorer.study.standing import standing

_HEIGHT, _MOST_INPUTS = 225, 18
_SHARP = "window.devicePixelRatio = Math.max(window.devicePixelRatio, 2)"
"""Bokeh draws at this many pixels to the page's one, and a printer shows them all."""
_OF_A_CURVE = re.compile(r"curve-\d+(-along|-predicted)?")
_READINGS = {
    "Sobol indices": (
        "Which inputs drive {}",
        "A longer bar is an input that causes more of the variation.",
    ),
    "Shapley effects": (
        "Which of the related inputs drive {}",
        "Some inputs vary together, and this shares out their effect.",
    ),
    "Main effects": (
        "How {} responds to its main inputs",
        "Each panel moves one input and averages over the others. A flat line means no effect.",
    ),
    "Predicted against actual": (
        "How well {} is predicted",
        "Each dot is a run held back from the model. On the dashed line, it was predicted exactly.",
    ),
}
"""The plots that come before the appendix, with a plain title and how to read them."""


class Gallery:
    """`main` and `technical` are the plots' HTML, and `scripts` draw them."""

    def __init__(self, scope: Scope, decision: Decision) -> None:
        study, label = scope.study, scope.study.analysis().runs.label
        main = [*_of_decision(scope, decision), *_overview(scope)]
        modelled = study.output not in scope.unmodelled
        shown = (chosen.called, chosen.design) if (chosen := decision.choice) else None
        own = list(captioned(study, study.view) if modelled else ())
        own += curve_plots(study, shown)
        first = {plot[0]: plot for plot in reversed(own)}
        main += (_explained(first[kind], label) for kind in _READINGS if kind in first)
        for name, analysis in scope.analyses.items():
            if name != study.output:
                sentence, *_ = (plots := ValidationPlots()).show(held_out(analysis))
                sentence += f" {scope.caution([name])}"
                plot = "Predicted against actual", sentence, plots.against
                main.append(_explained(plot, analysis.runs.label))
        main += (plot for plot in own if _OF_A_CURVE.fullmatch(plot[2].name))
        technical = [plot for plot in own if all(plot[2] is not figure for *_, figure in main)]
        figures = [_for_paper(figure) for *_, figure in (*main, *technical)]
        script, places = _embedded(figures) if figures else ("", ())
        self.main = list(_sections(main, places[: len(main)]))
        self.technical = list(_sections(technical, places[len(main) :]))
        # Bokeh's `file_html` would also link to the scripts of every Panel model that is loaded.
        library = Resources("inline", components=["bokeh"]).js_raw
        self.scripts = [*(f"<script>{code}</script>" for code in (_SHARP, *library)), script]


def _embedded(figures: list[Figure]) -> tuple[str, Sequence[str]]:
    """Left to itself, Bokeh would go through all the earlier figures as it adds each one."""
    document = Document()
    with document.models.freeze():
        for figure in figures:
            document.add_root(figure)
    return components(figures)


def _explained(plot: Captioned, label: str) -> Captioned:
    (title, reading), (_, sentence, figure) = _READINGS[plot[0]], plot
    return title.format(label), f"{reading} {sentence}", figure


def _for_paper(figure: Figure) -> Figure:
    figure.update(sizing_mode="stretch_width", height=max(_HEIGHT, figure.min_height or 0))
    figure.toolbar.autohide = True
    return figure


def _sections(plots: Iterable[Captioned], places: Iterable[str]) -> Iterator[str]:
    for (title, sentence, _), place in zip(plots, places, strict=True):
        yield f"<section>{heading(title, 3)}{paragraph(sentence)}{place}</section>"


def _overview(scope: Scope) -> Iterator[Captioned]:
    analyses: list[Analysis | CurveAnalysis] = [*scope.analyses.values()]
    analyses += map(scope.study.curve, scope.study.curves)
    if len(analyses) > 1:
        *_, found = overview(analyses)
        peaks = np.nan_to_num(found.totals).max(axis=0)
        drawn = np.sort(np.argsort(-peaks, kind="stable")[:_MOST_INPUTS])
        names, totals = [found.inputs[k] for k in drawn], found.totals[:, drawn]
        (plot := OverviewPlot()).show(names, found.outputs, totals, found.trusts)
        plot.figure.min_height = 130 + 22 * len(analyses)
        reading = "A darker cell is an input (above) that causes more of an output's variation."
        reading += f" The {len(drawn)} that matter most are drawn." * (len(drawn) < len(peaks))
        yield "Which inputs drive which outputs", f"{reading} {found.describe()}", plot.figure


def _of_decision(scope: Scope, decision: Decision) -> Iterator[Captioned]:
    if not (search := scope.search):
        return
    runs = standing(search)
    if search.objective.second:
        front, masks = FrontPlot(), (runs.done, runs.feasible)
        front.show(runs.values, masks, runs.best, runs.labels, runs.headings)
        front.mark(marks := _marks(decision.designs, runs.outputs))
        said = "Dots are runs that meet the requirements, and rings are runs that do not. "
        said += "Squares are the runs that no other beats in both outputs."
        if len(marks):
            said += f" Diamonds are the shortlisted designs. {scope.caution(search.analyses)}"
        yield "The choice between the two objectives", said, front.figure
    else:
        with suppress(InputError):  # The models may find nothing that meets the constraints.
            yield from _trade_off(scope, search, decision)
    if len(runs.batch_ends) > 1:
        progress, states = ProgressPlot(), (runs.done, runs.feasible, runs.failed)
        parts = runs.best_so_far, states, runs.batch_ends, runs.labels, runs.headings[0]
        progress.show(runs.values[:, 0], *parts)
        said = f"The line is the best result so far that meets the requirements. {runs.sentence}"
        said += " Crosses are failed runs." * bool(runs.failed.any())
        yield "How the search went", said, progress.figure


def _trade_off(scope: Scope, search: Search, decision: Decision) -> Iterator[Captioned]:
    first, output = next(iter(search.objective.constraints), None), str(search.main.output)
    if first is None or first.output == output or not decision.designs:
        return
    plot, pair = TradeOffPlot(), (first.output, output)
    plot.show(search.trade_off(), scope.dataset.labels, [*map(scope.heading, pair)])
    starred = [design for design in [decision.choice or decision.best] if design]
    plot.mark(first.value, _marks(starred, pair))
    said = (
        f"What the limit on {first.output} (dashed) costs: the solid line is the best {output} "
        "that the models predict as that limit moves. Dots are runs, and squares are the runs that "
        "no other beats in both."
    )
    said += " The line holds the fixed inputs, and the runs do not." * bool(search.locked)
    said += "".join(f" The star is {design.called}." for design in starred)
    said += f" {scope.caution(search.analyses)}"
    yield "The trade-off", said, plot.figure


def _marks(designs: Iterable[Candidate], outputs: Iterable[str]) -> Array:
    """A row for each design that has a prediction of both outputs."""
    values = np.reshape([[*map(design.value, outputs)] for design in designs], (-1, 2))
    return values[np.isfinite(values).all(axis=1)]
