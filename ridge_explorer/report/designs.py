"""What the report says of the pinned designs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from ridge_explorer.errors import InputError
from ridge_explorer.plots.design.optimum import TradeOffPlot
from ridge_explorer.plots.tables import table_html
from ridge_explorer.report.figures import Captioned
from ridge_explorer.study.bench import Bench
from ridge_explorer.study.study import Aim, Design, Record, Study


def bench_for(record: Record) -> Bench | None:
    """The surrogates to judge the pinned designs by, if there are any of both."""
    return Bench(record.study) if record.pinned and record.study.settings.output else None


def predictions_table(designs: Sequence[Design], study: Study, bench: Bench | None) -> str:
    def prediction(design: Design, output: str) -> str:
        known = design.predictions.get(output)
        return "{:.4g} ({:.4g} to {:.4g})".format(*known) if known else ""

    outputs = dict.fromkeys(name for design in designs for name in design.predictions)
    rows = [[name, *(prediction(d, name) for d in designs), _span(study, name)] for name in outputs]
    if bench:
        rows.append(["Extrapolates", *bench.doubts(designs), ""])
    return table_html(["", *(design.label for design in designs), "The runs span"], rows)


def inputs_table(designs: Sequence[Design], study: Study) -> str:
    inputs = dict.fromkeys(name for design in designs for name in design.inputs)
    rows = ([n, *(d.inputs.get(n, "") for d in designs), _span(study, n)] for n in inputs)
    return table_html(["", *(design.label for design in designs), "The runs span"], rows)


def other_verdicts(record: Record) -> Iterator[str]:
    """A sentence for each further output that the designs are predicted on."""
    study = record.study
    for name in study.dataset.outputs:
        if name != study.settings.output and any(name in d.predictions for d in record.pinned):
            with suppress(InputError):  # It may no longer have enough runs.
                analysis = study.analysis(name)
                yield analysis.validation().summary(analysis.runs.label)


def trade_off_plots(record: Record, bench: Bench | None) -> Iterator[Captioned]:
    """One plot, if designs are pinned and the aim has a limit on another output that can be met."""
    if bench is None:
        return
    study = record.study
    aim = bench.applicable(record.aims.get(bench.output, Aim()))
    if not aim.limits or aim.limits[0][0] == bench.output:
        return
    limited, _, limit = aim.limits[0]
    plot, pair = TradeOffPlot(), (limited, bench.output)
    known = [d.predictions for d in record.pinned if d.predictions.keys() >= {*pair}]
    with suppress(InputError):
        sentence = plot.show(bench.trade_off(aim), study.dataset.labels, [*map(bench.title, pair)])
        plot.mark(limit, np.array([[predicted[name][0] for name in pair] for predicted in known]))
        yield "The trade-off", f"{sentence} Stars are the pinned designs.", plot.figure


def _span(study: Study, name: str) -> str:
    """What the real runs reached, to judge a design against."""
    table = study.dataset.table
    rows = study.analysis(name if name in study.dataset.outputs else None).runs.rows
    values = table[name].values[rows] if name in table.names else None
    return "" if values is None else f"{values.min():.4g} to {values.max():.4g}"
