"""What the report says of the pinned designs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from ridge_explorer.errors import InputError
from ridge_explorer.plots.design.optimum import TradeOffPlot
from ridge_explorer.plots.tables import table_html
from ridge_explorer.report.figures import Captioned
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.decisions import describe_conditions
from ridge_explorer.study.designs import extrapolates, predicted
from ridge_explorer.study.probability import probability, scatter_around
from ridge_explorer.study.study import Study


def reported(study: Study) -> list[Analysis]:
    """The chosen output, and those that the objective or a pinned design is about."""
    if not (study.output and study.pinned):
        return []
    objective, analyses = study.document.asked(study.output).objective, []
    named = (name for design in study.pinned for name in design.predictions)
    for name in dict.fromkeys([*study.search(objective).analyses, *named]):
        with suppress(InputError):  # It may no longer be an output, or have enough runs.
            study.analysis(name).surrogate()
            analyses.append(study.analysis(name))
    return analyses


def predictions_table(study: Study, analyses: Sequence[Analysis]) -> str:
    """What the present models predict, whatever was predicted when a design was pinned."""
    designs, rows = predicted(study.pinned, analyses), []
    for name in (str(analysis.output) for analysis in analyses):
        known = (design.predictions.get(name) for design in designs)
        texts = ("{:.4g} ({:.4g} to {:.4g})".format(*ends) if ends else "" for ends in known)
        rows.append([name, *texts, _span(study, name)])
    if analyses:
        rows.append(["Extrapolates", *(extrapolates(design, analyses) for design in designs), ""])
    return table_html(["", *(design.label for design in designs), "The runs span"], rows)


def inputs_table(study: Study) -> str:
    designs = study.pinned
    inputs = dict.fromkeys(name for design in designs for name in design.inputs)
    rows = ([n, *(d.inputs.get(n, "") for d in designs), _span(study, n)] for n in inputs)
    return table_html(["", *(design.label for design in designs), "The runs span"], rows)


def event_sentences(study: Study) -> Iterator[str]:
    """The probability that was asked for, if any."""
    event = [c for c in study.document.asked(study.output).event if c.output in study.outputs]
    if event:
        with suppress(InputError):
            found = probability([(c, study.analysis(c.output)) for c in event])
            yield f"The probability that {describe_conditions(event)} is {found}"


def yield_sentences(study: Study) -> Iterator[str]:
    """Each pinned design's yield, if there are tolerances and constraints."""
    search, found = study.search(study.document.asked(study.output).objective), None
    for design in study.pinned if search.tolerances and search.conditions else ():
        with suppress(InputError):  # It may lack an input.
            scatter = scatter_around(search.main, design.inputs, search.tolerances)
            found = probability(search.conditions, scatter)
            met = describe_conditions(search.objective.constraints)
            yield f"{design.label}: the yield against {met} is {found.describe()}."
    yield from [found.assumption] if found else ()


def trade_off_plots(study: Study) -> Iterator[Captioned]:
    """One plot, if designs are pinned and the objective has a constraint that can be met."""
    if not (study.output and study.pinned):
        return
    search, dataset = study.search(study.document.asked(study.output).objective), study.dataset
    first = next(iter(search.objective.constraints), None)
    if first is None or first.output == study.output:
        return
    plot, pair = TradeOffPlot(), (first.output, study.output)
    with suppress(InputError):
        sentence = plot.show(search.trade_off(), dataset.labels, [*map(dataset.heading, pair)])
        known = (d.predictions for d in predicted(study.pinned, [*map(study.analysis, pair)]))
        stars = [[ends[name][0] for name in pair] for ends in known if len(ends) == 2]
        plot.mark(first.value, np.array(stars))
        yield "The trade-off", f"{sentence} Stars are the pinned designs.", plot.figure


def _span(study: Study, name: str) -> str:
    """What the real runs reached, to judge a design against."""
    table = study.dataset.table
    rows = study.analysis(name if name in study.outputs else None).runs.rows
    values = table[name].values[rows] if name in table.names and not table[name].text else None
    return "" if values is None else f"{values.min():.4g} to {values.max():.4g}"
